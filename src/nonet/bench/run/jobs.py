"""The units of work that travel to a worker."""

from __future__ import annotations

import platform
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from nonet.bench.results import Result
from nonet.bench.settings import Settings
from nonet.board import Board

if TYPE_CHECKING:
    from nonet.bench.run.features import Features


@dataclass(frozen=True, slots=True)
class Case:
    """What is timed in one piece: a puzzle, or a batch of them when timing throughput."""

    number: int
    name: str
    boards: tuple[Board, ...]
    features: Features


@dataclass(frozen=True)
class Job:
    """Cases of one set for one backend. A job gets a new worker process, and so starts cold."""

    settings: Settings
    set: str
    backend: str
    repeat: int
    cases: tuple[Case, ...]
    solvable: bool
    """Whether each puzzle is known to have a solution, so that finding none is a wrong answer."""
    warm_up: bool = True

    def only(self, numbers: Container[int]) -> Job:
        """The same job, cut down to these cases."""
        return replace(self, cases=tuple(case for case in self.cases if case.number in numbers))

    def result(self, case: Case, status: str, seconds: float = 0.0, message: str = "") -> Result:
        cells = sum(len(board.cells) for board in case.boards)
        empty = sum(board.cells.count(0) for board in case.boards)
        return Result(
            set=self.set,
            case=case.number,
            name=case.name,
            puzzles=len(case.boards),
            size=max(board.size for board in case.boards),
            fill=round(1 - empty / cells, 4),
            backend=self.backend,
            repeat=self.repeat,
            host=_host_name(),
            status=status,
            seconds=seconds,
            message=message,
            **case.features,
        )


_host_name = cache(platform.node)
