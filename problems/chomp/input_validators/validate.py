#!/usr/bin/env python3
"""Exits with 42 if standard input keeps to the Chomp statement, else with 43."""

import re
import sys

NUMBER = rb"(?:0|[1-9][0-9]{0,9})"
LINE = re.compile(NUMBER + rb"(?: " + NUMBER + rb"){0,499}")
MOST_BYTES = 100_000
MOST_POSITIONS = 10
TINY_CELLS = 12


class Invalid(Exception):
    """The input breaks a promise of the statement."""


def require(holds: bool, promise: str) -> None:
    if not holds:
        raise Invalid(promise)


def is_within_limits(rows: list[int]) -> bool:
    height, width = len(rows), max(rows, default=0)
    short, long = sorted((height, width))
    is_hook = all(length == 1 for length in rows[1:])
    return (
        long <= 14
        or (long <= 500 and (short <= 3 or is_hook))
        or (height <= 2 and width <= 10**9)
    )


def validate(data: bytes) -> None:
    require(len(data) <= MOST_BYTES, "the input is short")
    require(data.endswith(b"\n"), "the input ends with a line feed")
    lines = data[:-1].split(b"\n")
    require(len(lines) <= MOST_POSITIONS, f"at most {MOST_POSITIONS} positions")
    for line in lines:
        require(bool(LINE.fullmatch(line)), "a line is 1 to 500 plain numbers")
        rows = [int(word) for word in line.split()]
        require(rows == sorted(rows, reverse=True), "row lengths never rise")
        require(
            is_within_limits([length for length in rows if length > 0]),
            "a position fits one of the groups",
        )
        require(
            len(lines) == 1 or sum(rows) <= TINY_CELLS,
            f"several positions have at most {TINY_CELLS} cells each",
        )


def main() -> int:
    try:
        validate(sys.stdin.buffer.read(MOST_BYTES + 1))
    except Invalid as promise:
        print(f"expected: {promise}", file=sys.stderr)
        return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
