"""Alternating inference chains and loops, on the links that the grid has now.

Two candidates are weakly linked if they cannot both be true, and strongly if they cannot both be false.
A chain starts and ends with a strong link, so one of its ends is true.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise, product
from math import inf
from typing import NamedTuple

from nonet.techniques.grid import Finding, Mark, SolvingGrid, Unit, bit, cell_set, members
from nonet.techniques.step import listed


def length_surcharge(length: int) -> int:
    """The tenths that Sudoku Explainer adds: one for each of 4, 6, 8, 12, 16, 24, ... below `length - 2`."""
    tenths = 0
    while length - 2 > (4, 6)[tenths % 2] << tenths // 2:
        tenths += 1
    return tenths


class LinkKinds(NamedTuple):
    """The links that a chain may use besides weak ones in houses, and the tenths this adds to its rating."""

    strong_in_houses: bool
    strong_in_cells: bool
    weak_in_cells: bool
    loop_surcharge: int
    chain_surcharge: int | None


ONE_DIGIT = LinkKinds(True, False, False, 0, 1)
BIVALUE = LinkKinds(False, True, False, 0, None)  # Its open chains are rated as mixed ones.
MIXED = LinkKinds(True, True, True, 5, 5)


class _Outcome(IntEnum):
    """Of two equally complex chains, the earlier outcome wins.

    So a solve never takes a placement: the same links give an elimination that leaves a single.
    """

    ELIMINATION = 0
    LOOP = 1
    PLACEMENT = 2


class Links:
    """The links of one kind. Each goes both ways."""

    def __init__(self, grid: SolvingGrid, kind: LinkKinds) -> None:
        self.weak: dict[Mark, set[Mark]] = {}
        for cell, digit in grid.marks(grid.unsolved):
            grid.check()
            rivals = {(peer, digit) for peer in members(grid.peers[cell] & grid.places[digit])}
            self.weak[cell, digit] = rivals.union(grid.marks(1 << cell, ~bit(digit) * kind.weak_in_cells))
        pairs = [grid.marks(1 << cell) for cell in members(grid.with_count(2) * kind.strong_in_cells)]
        for unit, digit in product(grid.full_units if kind.strong_in_houses else (), grid.all_digits):
            if (places := grid.places[digit] & unit.cells).bit_count() == 2:
                pairs.append(grid.marks(places, bit(digit)))
        self.strong: dict[Mark, set[Mark]] = defaultdict(set)
        for first, second in pairs:
            self.strong[first].add(second)
            self.strong[second].add(first)


class Implications:
    """What follows from one assumption, breadth first. The levels are true and false by turns."""

    def __init__(self, links: Links, start: Mark, is_true: bool) -> None:
        self._links = (links.weak, links.strong) if is_true else (links.strong, links.weak)
        self._levels = [{start}]
        self._seen: tuple[set[Mark], set[Mark]] = {start}, set()

    def level(self, distance: int) -> set[Mark]:
        """The candidates that are first decided this many links away."""
        while (depth := len(self._levels)) <= distance and self._levels[-1]:
            links, seen = self._links[(depth - 1) % 2], self._seen[depth % 2]
            reached = set[Mark]().union(*(links.get(mark, ()) for mark in self._levels[-1])) - seen
            seen |= reached
            self._levels.append(reached)
        return self._levels[min(distance, len(self._levels) - 1)]

    def path_to(self, end: Mark, distance: int) -> list[Mark]:
        path = [end]
        for depth in reversed(range(distance)):
            path.append(min(self._levels[depth] & self._links[depth % 2][path[-1]]))
        return path[::-1]


def chain(grid: SolvingGrid) -> Iterator[Finding]:
    """The shortest chain or loop between each two candidates, the easiest first."""
    kinds = ONE_DIGIT, BIVALUE, MIXED
    links = [Links(grid, kind) for kind in kinds]
    by_start = [{start: Implications(own, start, False) for start in sorted(own.strong)} for own in links]
    plan = []
    for number, kind in enumerate(kinds):
        for count in range(4, 2 * len(by_start[number]) + 1, 2):
            # As in Sudoku Explainer, the candidate that a chain settles adds to its length at both ends.
            options = [(_Outcome.LOOP, kind.loop_surcharge, count)]
            if kind.chain_surcharge is not None:
                options.append((_Outcome.ELIMINATION, kind.chain_surcharge, count + 2))
                options.append((_Outcome.PLACEMENT, kind.chain_surcharge, count + 2 * (count == 4)))
            for outcome, base, complexity in options:
                plan.append((base + length_surcharge(complexity), complexity, number, outcome, count))
    too_long = [inf] * len(kinds)
    for surcharge, _, number, outcome, count in sorted(plan):
        if count >= too_long[number]:
            continue
        for start, implications in by_start[number].items():
            grid.check()
            for finding in _findings(grid, links[number], start, implications, outcome, count):
                yield finding._replace(surcharge=surcharge)
        if not any(implications.level(count - 1) for implications in by_start[number].values()):
            too_long[number] = count


def _findings(
    grid: SolvingGrid, links: Links, start: Mark, implications: Implications, outcome: _Outcome, count: int
) -> Iterator[Finding]:
    """The chains of so many candidates from this start that have this outcome."""
    ends = implications.level(count - 1)
    if outcome is _Outcome.PLACEMENT:
        if start in ends:
            yield _chain_to_itself(grid, implications.path_to(start, count - 1))
        return
    for end in sorted(end for end in ends if end > start):
        if outcome is _Outcome.LOOP and end in links.weak[start]:
            path = implications.path_to(end, count - 1)
            if cleared := _cleared_by_loop(grid, path):
                yield _loop(grid, path, cleared)
        elif outcome is _Outcome.ELIMINATION and (cleared := sorted(links.weak[start] & links.weak[end])):
            yield _chain(grid, implications.path_to(end, count - 1), cleared)


def _cleared_by_loop(grid: SolvingGrid, path: Sequence[Mark]) -> list[Mark]:
    """Either all of a loop's even candidates are true, or all of its odd ones."""
    seen = [[0] * len(grid.places) for _ in range(2)]
    outside = grid.unsolved
    for place, (cell, digit) in enumerate(path):
        seen[place % 2][digit] |= grid.peers[cell]
        outside &= ~(1 << cell)
    both = ((digit, seen[0][digit] & seen[1][digit] & outside) for digit in grid.all_digits)
    return sorted(mark for digit, cells in both for mark in grid.marks(cells, bit(digit)))


def _loop(grid: SolvingGrid, path: Sequence[Mark], cleared: Sequence[Mark]) -> Finding:
    even, odd = (listed(statement(grid, mark) for mark in path[first::2]) for first in (0, 1))
    name = "X-cycle" if _is_one_digit(path) else "XY-cycle" if _is_bivalue(path) else "continuous loop"
    links = _alternating([*path, path[0]])
    return Finding(
        f"around a closed loop, either {even}, or else {odd}", path, cleared, links=links, name=name
    )


def _chain(grid: SolvingGrid, path: Sequence[Mark], cleared: Sequence[Mark]) -> Finding:
    pair = grid.masks[path[0][0]]
    if _is_one_digit(path) and pair.bit_count() == 2 and all(grid.masks[cell] == pair for cell, _ in path):
        return _remote_pair(grid, path, pair)
    name, units = _name_and_houses(grid, path)
    if units:
        first, second, third, fourth = (grid.layout.name_of(cell) for cell, _ in path)
        reason = (
            f"{grid.shown(path[0][1])} is in {first} or {second} in {units[0]}, "
            f"and in {third} or {fourth} in {units[1]}; "
            f"{second} and {third} see each other, which puts it in {first} or {fourth}"
        )
    else:
        ends = " or ".join(statement(grid, mark) for mark in (path[0], path[-1]))
        reason = f"{_walked_through(grid, path)}; that means {ends}"
    return Finding(reason, path, cleared, units=units, links=_alternating(path), name=name)


def _chain_to_itself(grid: SolvingGrid, path: Sequence[Mark]) -> Finding:
    name = "X-chain" if _is_one_digit(path) else "alternating inference chain"
    reason = f"{_walked_through(grid, path)} after all"
    return Finding(reason, path, placements=path[:1], links=_alternating(path), name=name)


def _walked_through(grid: SolvingGrid, path: Sequence[Mark]) -> str:
    follows = listed(statement(grid, mark, place % 2 == 0) for place, mark in enumerate(path[1:]))
    return f"if {statement(grid, path[0], False)}, then {follows}"


def _remote_pair(grid: SolvingGrid, path: Sequence[Mark], pair: int) -> Finding:
    cells = [cell for cell, _ in path]
    names = [*map(grid.layout.name_of, cells)]
    return Finding(
        f"{listed(names)} are each {grid.spelled(pair, 'or')} and each sees the next, "
        f"which gives {names[0]} and {names[-1]} one of each",
        grid.marks(cell_set(cells)),
        grid.marks(grid.seeing(cell_set([cells[0], cells[-1]])), pair),
        links=_alternating(path),
        name="remote pair",
    )


def _name_and_houses(grid: SolvingGrid, path: Sequence[Mark]) -> tuple[str, list[Unit]]:
    """The name that players give a chain; and for four candidates of one digit, their two houses."""
    cells = [cell for cell, _ in path]
    if _is_one_digit(path):
        if len(path) > 4:
            return "X-chain", []
        first, between, second = (grid.units_around(1 << a | 1 << b) for a, b in pairwise(cells))
        places = grid.places[path[0][1]]
        one, other = (
            [unit for unit in units if unit.is_full and (unit.cells & places).bit_count() == 2][-1]
            for units in (first, second)
        )
        if one.is_line and other.is_line:
            if one.house.kind == other.house.kind and any(unit.is_line for unit in between):
                return "skyscraper", [one, other]
            if one.house.kind != other.house.kind and not all(unit.is_line for unit in between):
                return "two-string kite", [one, other]
        return "turbot fish", [one, other]
    if _is_bivalue(path) and path[0][1] == path[-1][1]:
        return "XY-chain", []
    is_w = len(path) == 6 and cells[0] == cells[1] and cells[4] == cells[5] and _is_one_digit(path[1:5])
    return "W-wing" if is_w and path[0][1] == path[5][1] else "alternating inference chain", []


def _is_one_digit(path: Sequence[Mark]) -> bool:
    return len({digit for _, digit in path}) == 1


def _is_bivalue(path: Sequence[Mark]) -> bool:
    """Whether every strong link is inside a cell."""
    return all(first[0] == second[0] for first, second in zip(path[::2], path[1::2], strict=True))


def _alternating(path: Sequence[Mark]) -> list[tuple[Mark, Mark, bool]]:
    return [(a, b, place % 2 == 0) for place, (a, b) in enumerate(pairwise(path))]


def statement(grid: SolvingGrid, mark: Mark, is_true: bool = True) -> str:
    """`r1c1 is 5`, or `r1c1 is not 5`."""
    return f"{grid.layout.name_of(mark[0])} is {'' if is_true else 'not '}{grid.shown(mark[1])}"
