"""Taking givens away from a puzzle while it keeps its one solution.

The result depends only on the order in which the givens are tried, and so not on the backend.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from nonet.deadline import Deadline
from nonet.generation.givens import Givens
from nonet.generation.seeds import SeededRandom
from nonet.generation.symmetry import Orbit
from nonet.native.packed import is_classic
from nonet.solvers import batch
from nonet.solvers.protocol import Backend, Digits, Prober

_ORBITS_PUT_BACK = 3


class RemovalOrder(NamedTuple):
    """A puzzle with one solution, and orbits of its givens in the order to try them."""

    cells: Digits
    orbits: Sequence[Orbit]


def remove_clues(
    prober: Prober, orders: Sequence[RemovalOrder], floor: int = 0, *, search: bool = True
) -> list[Digits]:
    """Try each orbit in turn, and remove it if the solution stays unique and `floor` givens remain.

    Without `search` a given goes only if it is a naked or hidden single without it.
    """
    path = batch.batch_path(prober.backend, prober.board.layout) if is_classic(prober.board) else None
    if not path or not search:
        return [_remove_one_by_one(prober, order, floor, search) for order in orders]
    if len(orders) == 1:
        prober.deadline.check()
        return [path.remove_clues(*orders[0], floor) or _remove_one_by_one(prober, orders[0], floor, search)]
    return _remove_in_lockstep(prober.backend, orders, floor, prober.deadline)


def variation(grid: Digits, cells: Digits, orbits: Sequence[Orbit], rng: SeededRandom) -> RemovalOrder:
    """A puzzle with a few more givens from its solution. Its old ones, which may now go, are tried first."""
    order = rng.shuffled(orbits)
    put_back = [orbit for orbit in order if not cells[orbit[0]]][:_ORBITS_PUT_BACK]
    fuller = list(cells)
    for orbit in put_back:
        for index in orbit:
            fuller[index] = grid[index]
    return RemovalOrder(fuller, [orbit for orbit in order if cells[orbit[0]]] + put_back)


def redundant(prober: Prober) -> list[int]:
    """The index of each given that the prober's board, which has one solution, could do without."""
    givens = Givens(prober.board.cells, prober.board.layout.base)
    found = []
    for index, digit in enumerate(prober.board.cells):
        if digit:
            prober.deadline.check()
            givens.take(index)
            if _is_implied(prober, givens, index, digit):
                found.append(index)
            givens.put(index, digit)
    return found


def _is_implied(prober: Prober, givens: Givens, index: int, digit: int, search: bool = True) -> bool:
    return givens.is_single(index, digit) or (
        search and prober.avoiding(givens.cells, index, [digit]) is None
    )


def _remove_one_by_one(prober: Prober, order: RemovalOrder, floor: int, search: bool) -> Digits:
    givens = Givens(order.cells, prober.board.layout.base)
    for orbit in order.orbits:
        prober.deadline.check()
        if givens.count - len(orbit) < floor:
            continue
        taken = [(index, givens.take(index)) for index in orbit]
        if not all(_is_implied(prober, givens, index, digit, search) for index, digit in taken):
            for index, digit in taken:
                givens.put(index, digit)
    return givens.cells


def _remove_in_lockstep(
    backend: Backend, orders: Sequence[RemovalOrder], floor: int, deadline: Deadline
) -> list[Digits]:
    """Each step tries the next orbit of every 9x9 in one call, which keeps the kernel's lanes full."""
    puzzles = [bytearray(order.cells) for order in orders]
    for orbits in zip_longest(*(order.orbits for order in orders), fillvalue=()):
        trials = [puzzle[:] for puzzle in puzzles]
        for trial, orbit in zip(trials, orbits, strict=True):
            for index in orbit:
                trial[index] = 0
        _, counts = batch.solve_grids(backend, b"".join(trials), 2, 1, deadline)
        puzzles = [
            trial if count == 1 and (not floor or 81 - trial.count(0) >= floor) else puzzle
            for puzzle, trial, count in zip(puzzles, trials, counts, strict=True)
        ]
    return list(puzzles)
