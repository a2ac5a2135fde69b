# Memoised search, with a byte for each row. The thin bars get a guess.
import sys

memo = {b"": True}


def wins(bar: bytes) -> bool:
    if bar not in memo:
        memo[bar] = any(
            not wins(bar[:i] + bytes(min(length, j) for length in bar[i:] if j))
            for i in range(len(bar))
            for j in range(bar[i])
        )
    return memo[bar]


for line in sys.stdin:
    rows = [int(word) for word in line.split() if word != "0"]
    is_thin = max([len(rows), *rows]) > 14
    print("N" if is_thin or wins(bytes(rows)) else "P")
