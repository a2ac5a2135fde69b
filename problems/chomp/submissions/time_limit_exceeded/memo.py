# Memoised search over tuples of row lengths.
import sys

sys.setrecursionlimit(10000)
memo = {(): True}


def wins(bar):
    if bar not in memo:
        memo[bar] = any(
            not wins(bar[:i] + tuple(min(length, j) for length in bar[i:] if j))
            for i in range(len(bar))
            for j in range(bar[i])
        )
    return memo[bar]


for line in sys.stdin:
    print("N" if wins(tuple(int(word) for word in line.split() if word != "0")) else "P")
