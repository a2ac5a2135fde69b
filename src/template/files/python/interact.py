"""Talks to a program, and exits with 42 to accept it or 43 to reject it."""

import sys
from pathlib import Path
from typing import NoReturn

input_file, answer_file, feedback = map(Path, sys.argv[1:4])


def reject(reason: str) -> NoReturn:
    (feedback / "teammessage.txt").write_text(reason)
    sys.exit(43)


count, *numbers = map(int, input_file.read_text().split())
print(count, flush=True)
for _ in range(count + 1):
    try:
        kind, word = sys.stdin.readline().split()
        position = int(word)
    except ValueError:
        reject("expected `? i` or `! i`")
    if kind not in ("?", "!") or not 1 <= position <= count:
        reject("expected `? i` or `! i`, with i from 1 to n")
    if kind == "!":
        if numbers[position - 1] != max(numbers):
            reject("there is a larger number")
        sys.exit(42)
    print(numbers[position - 1], flush=True)
reject("too many questions")
