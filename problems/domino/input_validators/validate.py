#!/usr/bin/env python3
"""Checks a Domino input on standard input: exits with 42 if it is valid, else 43."""

from __future__ import annotations

import re
import sys

VALID = 42
INVALID = 43
MAX_STONES = 5000
FACT = re.compile(rb"pedra\((0|[1-9][0-9]{0,3}),(0|[1-9][0-9]{0,3})\)\.")


def find_fault(data: bytes) -> str | None:
    """Say what is wrong with the input, if anything is."""
    *lines, rest = data.split(b"\n")
    if rest:
        return "the last line has no line feed"
    if not 1 <= len(lines) <= MAX_STONES:
        return f"there are {len(lines)} lines, not 1 to {MAX_STONES}"
    seen: set[frozenset[bytes]] = set()
    for number, line in enumerate(lines, start=1):
        fact = FACT.fullmatch(line)
        if fact is None:
            return f"line {number} is not `pedra(A,B).` with A and B from 0 to 9999"
        stone = frozenset(fact.groups())
        if stone in seen:
            return f"line {number} repeats a stone"
        seen.add(stone)
    return None


def main() -> int:
    """Return the exit code."""
    fault = find_fault(sys.stdin.buffer.read())
    if fault is None:
        return VALID
    print(fault, file=sys.stderr)
    return INVALID


if __name__ == "__main__":
    sys.exit(main())
