"""Textbook matroid partition: a forest, plus need(v) - 1 edges for each number v.

Polynomial, but every step of every search looks for its cycle from scratch.
"""

import re
import sys
from collections import Counter, deque

TREE, HUB = "tree", "hub"

stones = [(int(a), int(b)) for a, b in re.findall(r"(\d+),(\d+)", sys.stdin.read())]
doubles = Counter(a for a, b in stones if a == b)
edges = [(a, b) for a, b in stones if a != b]
touching = {v: [] for stone in stones for v in stone}
for edge in edges:
    for v in edge:
        touching[v].append(edge)
quota = {v: max(1, (len(touching[v]) - doubles[v] + 1) // 2) - 1 for v in touching}
place = {}


def across(edge, v):
    return edge[0] + edge[1] - v


def parents(root):
    up = {root: None}
    stack = [root]
    while stack:
        v = stack.pop()
        for edge in touching[v]:
            if place.get(edge) == TREE and across(edge, v) not in up:
                up[across(edge, v)] = edge
                stack.append(across(edge, v))
    return up


def in_the_way(edge, where):
    """The edges of which one must leave to make room, or None if there is room."""
    if where != TREE:
        held = [other for other in touching[where] if place.get(other) == where]
        return held if len(held) == quota[where] else None
    up, v, cycle = parents(edge[0]), edge[1], []
    if v not in up:
        return None
    while up[v]:
        cycle.append(up[v])
        v = across(up[v], v)
    return cycle


def insert(start):
    pushed_by = {start: None}
    queue = deque([start])
    while queue:
        edge = queue.popleft()
        for where in (*edge, TREE):
            blockers = in_the_way(edge, where)
            if blockers is None:
                while edge:
                    place[edge], where = where, place.get(edge)
                    edge = pushed_by[edge]
                return
            for other in blockers:
                if other not in pushed_by:
                    pushed_by[other] = edge
                    queue.append(other)


def lay(root):
    up = parents(root)
    into = {v: [across(up[v], v)] if up[v] else [HUB, HUB] for v in up}
    for v in up:
        into[v] += [HUB] * doubles[v]
    for edge in edges:
        if place.get(edge) != TREE:
            v = place.get(edge, edge[1])
            into[v].append(across(edge, v))
    out = Counter(v for sources in into.values() for v in sources)
    into[HUB] = [v for v in up for _ in range(len(into[v]) - out[v])]
    tour = [HUB]
    while into[tour[-1]]:
        tour.append(into[tour[-1]].pop())
    tour.reverse()
    for a, b in zip(tour, tour[1:]):
        if HUB not in (a, b):
            yield a, b
        yield from [(b, b)] * doubles.pop(b, 0)


for edge in edges:
    insert(edge)
if len(place) < len(touching) - 1 + sum(quota.values()):
    print("false")
else:
    print("L = [" + ",".join(f"pedra({a},{b})" for a, b in lay(stones[0][0])) + "]")
