# Memoised search over tuples of row lengths.
import sys
from functools import cache


@cache
def wins(bar: tuple[int, ...]) -> bool:
    if not bar:
        return True
    for i in reversed(range(len(bar))):
        for j in reversed(range(bar[i])):
            bitten = tuple(min(length, j) for length in bar[i:]) if j else ()
            if not wins(bar[:i] + bitten):
                return True
    return False


sys.setrecursionlimit(10_000)
for line in sys.stdin:
    rows = tuple(int(word) for word in line.split() if word != "0")
    print("N" if wins(rows) else "P")
