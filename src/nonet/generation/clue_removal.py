"""Taking givens away from a puzzle while it keeps its one solution.

The result depends only on the order in which the givens are tried, and so not on the backend.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from nonet.generation.givens import Givens
from nonet.generation.seeds import Chance
from nonet.generation.symmetry import Group
from nonet.solvers import batch
from nonet.solvers.probing import Cells, Prober, kernel_for
from nonet.solvers.protocol import Backend, Deadline

_GROUPS_PUT_BACK = 3


class Job(NamedTuple):
    """A puzzle with one solution, and groups of its givens in the order to try them."""

    cells: Cells
    order: Sequence[Group]


def thin(prober: Prober, jobs: Sequence[Job], floor: int = 0, *, search: bool = True) -> list[Cells]:
    """Each job's puzzle without every group that could go when its turn came, but never under `floor` givens.

    Without `search` a given goes only if it follows from the others at a glance.
    """
    kernel = kernel_for(prober.backend, prober.board)
    if not kernel or not search or prober.board.candidates is not None:
        return [_thin_one(prober, job, floor, search) for job in jobs]
    if len(jobs) == 1:
        prober.deadline.check()
        return [kernel.thin(*jobs[0], floor)]
    return _thin_in_step(kernel, jobs, floor, prober.deadline)


def variation(grid: Cells, cells: Cells, groups: Sequence[Group], chance: Chance) -> Job:
    """A puzzle with a few more givens from its solution. The old ones are tried first, so some may now go."""
    order = chance.shuffled(groups)
    put_back = [group for group in order if not cells[group[0]]][:_GROUPS_PUT_BACK]
    fuller = list(cells)
    for group in put_back:
        for index in group:
            fuller[index] = grid[index]
    return Job(fuller, [group for group in order if cells[group[0]]] + put_back)


def redundant(prober: Prober) -> list[int]:
    """The index of each given that the prober's board, which has one solution, could do without."""
    givens = Givens(prober.board.cells, prober.board.box)
    found = []
    for index, digit in enumerate(prober.board.cells):
        if digit:
            prober.deadline.check()
            givens.take(index)
            if _follows(prober, givens, index, digit):
                found.append(index)
            givens.put(index, digit)
    return found


def _follows(prober: Prober, givens: Givens, index: int, digit: int, search: bool = True) -> bool:
    return givens.force(index, digit) or (search and prober.avoiding(givens.cells, index, [digit]) is None)


def _thin_one(prober: Prober, job: Job, floor: int, search: bool) -> Cells:
    givens = Givens(job.cells, prober.board.box)
    for group in job.order:
        prober.deadline.check()
        if givens.count - len(group) < floor:
            continue
        taken = [(index, givens.take(index)) for index in group]
        if not all(_follows(prober, givens, index, digit, search) for index, digit in taken):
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
