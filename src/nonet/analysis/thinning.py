"""Taking givens away from a puzzle while it keeps its one solution.

The result depends only on the order in which the givens are tried, and so not on the backend.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from nonet.analysis.probing import Cells, Prober
from nonet.analysis.symmetry import Group
from nonet.geometry import Box, units, units_of_cells
from nonet.solvers import batch
from nonet.solvers.protocol import Backend, Deadline


class Job(NamedTuple):
    """A puzzle with one solution, and groups of its givens in the order to try them."""

    cells: Cells
    order: Sequence[Group]


class Givens:
    """The givens of a clash-free puzzle, with the set of digits that each unit holds."""

    def __init__(self, cells: Cells, box: Box) -> None:
        self.cells = [0] * len(cells)
        self.count = 0
        self._units = units(box)
        self._units_of = units_of_cells(box)
        self._every_digit = (2 << box[0] * box[1]) - 2
        self._held = [0] * len(self._units)
        for index, digit in enumerate(cells):
            if digit:
                self.put(index, digit)

    def put(self, index: int, digit: int) -> None:
        self.cells[index] = digit
        self.count += 1
        for unit in self._units_of[index]:
            self._held[unit] |= 1 << digit

    def take(self, index: int) -> int:
        digit, self.cells[index] = self.cells[index], 0
        self.count -= 1
        for unit in self._units_of[index]:
            self._held[unit] ^= 1 << digit
        return digit

    def force(self, index: int, digit: int) -> bool:
        """Whether the digit is the last one left for this empty cell, or has no other place in a unit."""
        bit = 1 << digit
        return self._seen_from(index) | bit == self._every_digit or any(
            all(
                self.cells[other] or other == index or self._seen_from(other) & bit
                for other in self._units[unit]
            )
            for unit in self._units_of[index]
        )

    def _seen_from(self, index: int) -> int:
        seen = 0
        for unit in self._units_of[index]:
            seen |= self._held[unit]
        return seen


def thin(prober: Prober, jobs: Sequence[Job], floor: int = 0, *, search: bool = True) -> list[Cells]:
    """Each job's puzzle without every group that could go when its turn came, but never under `floor` givens.

    Without `search` a given goes only if it follows from the others at a glance.
    """
    board = prober.board
    if search and board.box == (3, 3) and not board.rules and board.candidates is None:
        backend = prober.backend.for_classic_9x9()
        if batch.is_batched(backend):
            return _thin_in_step(backend, jobs, floor, prober.deadline)
    return [_thin_one(prober, job, floor, search) for job in jobs]


def _thin_one(prober: Prober, job: Job, floor: int, search: bool) -> Cells:
    givens = Givens(job.cells, prober.board.box)
    for group in job.order:
        prober.deadline.check()
        if givens.count - len(group) < floor:
            continue
        taken = [(index, givens.take(index)) for index in group]
        if not all(
            givens.force(index, digit) or (search and prober.avoiding(givens.cells, index, [digit]) is None)
            for index, digit in taken
        ):
            for index, digit in taken:
                givens.put(index, digit)
    return givens.cells


def _thin_in_step(backend: Backend, jobs: Sequence[Job], floor: int, deadline: Deadline) -> list[Cells]:
    """Each step tries the next group of every 9x9 in one call, which keeps the kernel's lanes full."""
    puzzles = [bytearray(job.cells) for job in jobs]
    for groups in zip_longest(*(job.order for job in jobs), fillvalue=()):
        trials = [puzzle[:] for puzzle in puzzles]
        for trial, group in zip(trials, groups, strict=True):
            for index in group:
                trial[index] = 0
        _, counts = batch.solve_grids(backend, b"".join(trials), 2, 1, deadline)
        puzzles = [
            trial if count == 1 and (not floor or 81 - trial.count(0) >= floor) else puzzle
            for puzzle, trial, count in zip(puzzles, trials, counts, strict=True)
        ]
    return list(puzzles)
