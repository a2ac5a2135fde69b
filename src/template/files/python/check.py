"""Reads a program's output, and exits with 42 to accept it or 43 to reject it."""

import sys
from pathlib import Path
from typing import NoReturn

input_file, answer_file, feedback = map(Path, sys.argv[1:4])


def reject(reason: str) -> NoReturn:
    (feedback / "teammessage.txt").write_text(reason)
    sys.exit(43)


count, *numbers = map(int, input_file.read_text().split())
try:
    position = int(sys.stdin.read())
except ValueError:
    reject("expected one integer")
if not 1 <= position <= count:
    reject("there is no such position")
if numbers[position - 1] != max(numbers):
    reject("there is a larger number")
sys.exit(42)
