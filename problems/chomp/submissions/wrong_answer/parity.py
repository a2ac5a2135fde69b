# The small P-positions all have an odd number of cells.
import sys

for line in sys.stdin:
    cells = sum(map(int, line.split()))
    print("P" if cells % 2 == 1 else "N")
