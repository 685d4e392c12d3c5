"""Blocks of puzzles that have unapplied parts, answered in bulk where the applied rules settle them."""

from __future__ import annotations

from collections.abc import Iterator

from nonet.deadline import Deadline
from nonet.formats import Block, Record
from nonet.native.packed import check_grids
from nonet.solvers import get_backend
from nonet.solvers.batch import solve_grids


def settled_runs(block: Block, threads: int | None, deadline: Deadline) -> Iterator[Block | Record]:
    """The runs of settled puzzles as plain Blocks, and each other puzzle by itself with its parts."""
    _, counts = solve_grids(get_backend("auto"), block.cells, 2, threads, deadline)
    agrees = check_grids(block.answers, block.cells) if block.answers else b"\1" * len(counts)
    start = 0
    for stop in (
        *(offset for offset, count in enumerate(counts) if count != 1 or not agrees[offset]),
        len(counts),
    ):
        if start < stop:
            yield block.part(start, stop)._replace(unapplied=None)
        yield from block.part(stop, stop + 1).records()
        start = stop + 1
