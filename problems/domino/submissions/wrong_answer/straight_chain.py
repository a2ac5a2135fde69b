"""Looks for one straight chain, an Euler trail, and so never uses a double's third side."""

import re
import sys
from collections import defaultdict

stones = [(int(a), int(b)) for a, b in re.findall(r"(\d+),(\d+)", sys.stdin.read())]
touching = defaultdict(list)
for index, (a, b) in enumerate(stones):
    touching[a].append((b, index))
    touching[b].append((a, index))

odd = [v for v in touching if len(touching[v]) % 2]
stack = [odd[0] if odd else stones[0][0]]
used = set()
trail = []
while stack:
    if touching[stack[-1]]:
        w, index = touching[stack[-1]].pop()
        if index not in used:
            used.add(index)
            stack.append(w)
    else:
        trail.append(stack.pop())

if len(odd) > 2 or len(used) < len(stones):
    print("false")
else:
    print("L = [" + ",".join(f"pedra({a},{b})" for a, b in zip(trail, trail[1:])) + "]")
