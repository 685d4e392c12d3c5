"""The `minizinc` backend: the model that `nonet encode` writes, on any solver that MiniZinc has."""

from __future__ import annotations

import json
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter
from typing import Any

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings.minizinc import PRIMITIVES, excluding, minizinc_lines
from nonet.errors import BackendError
from nonet.runtime.child import Child
from nonet.solvers.commands import find_command
from nonet.solvers.protocol import Backend, Capabilities, Digits, Stats, choice, switch, up_to

_FIRST_BATCH, _GROWTH = 512, 8
"""A longer listing starts over with a larger batch, so that no program stays paused."""
_SECONDS_TO_LIST_SOLVERS = 30
_COUNTERS = {
    "flatBoolVars": "variables",
    "flatIntVars": "variables",
    "flatBoolConstraints": "clauses",
    "flatIntConstraints": "clauses",
    "nodes": "decisions",
    "failures": "conflicts",
    "propagations": "propagations",
}

Grid = tuple[int, ...]


class MiniZincBackend(Backend):
    name = "minizinc"
    summary = "Any solver that MiniZinc has installed"
    capabilities = Capabilities(primitives=PRIMITIVES, layouts=True)

    def __init__(self, *, solver: str = "", free: str = "false", command: str = "minizinc") -> None:
        self._label, self._command = find_command(self.name, command, "minizinc")
        solvers = _solvers(self._label, *self._command)
        if not solvers:
            raise BackendError("minizinc: MiniZinc has no solver installed")
        self._solver = solvers[choice(self.name, "solver", solver or next(iter(solvers)), solvers)]
        self._can_list = "-n" in self._solver.get("stdFlags", ())
        self._command += ["--solver", self._solver["id"], "--statistics", "--output-mode", "json"]
        if switch(self.name, "free", free):
            self._command.append("--free-search")

    @classmethod
    def choices(cls) -> dict[str, Sequence[str]]:
        label, command = find_command(cls.name, "minizinc", "minizinc")
        return {"solver": list(_solvers(label, *command))}

    def version(self) -> str:
        return f"{self._solver['name']} {self._solver['version']}"

    def search(self, board: Board, limit: int | None, deadline: Deadline, stats: Stats) -> Iterator[Digits]:
        return up_to(limit, self._grids(board, limit, deadline, stats))

    def _grids(self, board: Board, limit: int | None, deadline: Deadline, stats: Stats) -> Generator[Grid]:
        """A solver that cannot list solutions runs once for each, with the earlier ones excluded."""
        started = perf_counter()
        lines = list(minizinc_lines(board, deadline.check))
        stats.encode_seconds += perf_counter() - started
        seen: set[Grid] = set()
        batch = _FIRST_BATCH
        while True:
            batch = min(batch, limit or batch)
            flags = ["--num-solutions", str(batch)] if self._can_list and batch > 1 else []
            output = self._run(lines, flags, deadline, stats)
            known = len(seen)
            for grid in _grids_in(output, board):
                deadline.check()
                if grid not in seen:
                    seen.add(grid)
                    yield grid
                    if not self._can_list:
                        lines.append(excluding(board, grid))
            if re.search(r"^=====(=====|UNSATISFIABLE=====)\s*$", output, re.MULTILINE):
                return
            if len(seen) == known:
                raise BackendError(f"{self._label} stopped without an answer")
            batch *= _GROWTH

    def _run(self, lines: Sequence[str], flags: Sequence[str], deadline: Deadline, stats: Stats) -> str:
        started = perf_counter()
        with TemporaryDirectory(prefix="nonet-") as folder:
            model = Path(folder, "puzzle.mzn")
            model.write_text("\n".join(lines), encoding="utf-8")
            output = _output_of(self._label, [*self._command, *flags, str(model)], deadline, [folder])
        figures = dict(re.findall(r"^%%%mzn-stat: (\w+)=([0-9.e+-]+)\s*$", output, re.MULTILINE))
        for figure, counter in _COUNTERS.items():
            setattr(stats, counter, getattr(stats, counter) + int(float(figures.get(figure, 0))))
        flattening, search = (float(figures.get(name, 0)) for name in ("flatTime", "solveTime"))
        stats.encode_seconds += flattening
        stats.search_seconds += search
        stats.setup_seconds += max(0.0, perf_counter() - started - flattening - search)
        return output


def _grids_in(output: str, board: Board) -> Iterator[Grid]:
    for found in re.finditer(r'"x" *: *(\[[][0-9,\s]*\])', output):
        rows = json.loads(found[1])
        yield tuple(rows[row][column] for row, column in board.layout.positions)


@cache
def _solvers(label: str, *command: str) -> dict[str, Any]:
    """By the end of their ids, the default first. Left out are those that open a window or lack a library."""
    output = _output_of(label, [*command, "--solvers-json"], Deadline(_SECONDS_TO_LIST_SOLVERS))
    try:
        listed = sorted(json.loads(output), key=lambda one: not one.get("extraInfo", {}).get("isDefault"))
        usable = (one for one in listed if not (one.get("isGUIApplication") or one.get("requiredFlags")))
        return {one["id"].rpartition(".")[2]: one for one in usable}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BackendError(f"{label} did not list its solvers as MiniZinc does") from None


def _output_of(label: str, command: Sequence[str], deadline: Deadline, scratch: Sequence[str] = ()) -> str:
    # MiniZinc puts its solver in a process group of its own, so it has to be asked to end that.
    with (
        TemporaryFile() as output,
        closing(
            Child(label, command, scratch=scratch, is_asked_first=True, stdin=DEVNULL, stdout=output)
        ) as child,
    ):
        if child.wait_for(child.process.wait, deadline.check):
            raise child.failure()
        output.seek(0)
        return output.read().decode(errors="replace")
