"""Backtracking that takes the stones to come from an ordinary box, with numbers up to 6."""

import re
import sys

stones = [(int(a), int(b)) for a, b in re.findall(r"(\d+),(\d+)", sys.stdin.read())]
in_hand = [[False] * 7 for _ in range(7)]
for a, b in stones:
    in_hand[a][b] = in_hand[b][a] = True
dead_ends = set()


def lay(order, free):
    if len(order) == len(stones):
        return order
    state = (frozenset(frozenset(stone) for stone in order), tuple(sorted(free)))
    if state in dead_ends:
        return None
    for near in set(free):
        others = list(free)
        others.remove(near)
        for far in [near] if in_hand[near][near] else range(7):
            if in_hand[near][far]:
                in_hand[near][far] = in_hand[far][near] = False
                found = lay([*order, (near, far)], others + [far] * (1 + (near == far)))
                in_hand[near][far] = in_hand[far][near] = True
                if found:
                    return found
    dead_ends.add(state)
    return None


answer = lay([], [stones[0][0]] * 2)
if answer:
    print("L = [" + ",".join(f"pedra({a},{b})" for a, b in answer) + "]")
else:
    print("false")
