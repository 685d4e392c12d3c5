"""The `mip` backend."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from importlib import import_module
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.model import Contradiction, Model
from nonet.model.zero_one import LINEAR_PRIMITIVES, ZeroOneProgram, after_singles, nonlinear_rule
from nonet.solvers.mip import processes
from nonet.solvers.protocol import Backend, Capabilities, Digits, Stats, choice, switch, up_to

SOLVERS = {"highs": "HiGHS", "scip": "SCIP"}

Grid = tuple[int, ...]


class _LinearCapabilities(Capabilities):
    def refusal(self, board: Board) -> str | None:
        return nonlinear_rule(board) or super().refusal(board)


class MipBackend(Backend):
    name = "mip"
    summary = "A 0-1 integer program on HiGHS or SCIP"
    capabilities = _LinearCapabilities(primitives=LINEAR_PRIMITIVES, layouts=True)

    def __init__(self, *, solver: str = "highs", reduce: str = "true") -> None:
        import_module("ortools.linear_solver")
        self._solver = choice(self.name, "solver", solver, SOLVERS)
        self._reduce = switch(self.name, "reduce", reduce)

    @classmethod
    def choices(cls) -> dict[str, Sequence[str]]:
        return {"solver": list(SOLVERS)}

    def version(self) -> str:
        from importlib.metadata import version

        return f"{SOLVERS[self._solver]} of OR-Tools {version('ortools')}"

    def search(self, board: Board, limit: int | None, deadline: Deadline, stats: Stats) -> Iterator[Digits]:
        return up_to(limit, self._grids(board, deadline, stats))

    def _grids(self, board: Board, deadline: Deadline, stats: Stats) -> Generator[Grid]:
        """Every solution. A part of the search that yields a second is split on a cell where they differ.

        So each program excludes at most one known solution, and does not grow as the listing goes on.
        """
        started = perf_counter()
        model = Model(board, deadline.check)
        stats.encode_seconds += perf_counter() - started
        if (first := self._solve(model, model.masks, None, deadline, stats)) is None:
            return
        yield first
        parts = [(model.masks, first)]
        while parts:
            masks, known = parts.pop()
            if (found := self._solve(model, masks, known, deadline, stats)) is None:
                continue
            yield found
            cell = next(cell for cell, digit in enumerate(found) if digit != known[cell])
            bit = 1 << found[cell] - 1
            parts.append(([*masks[:cell], masks[cell] ^ bit, *masks[cell + 1 :]], known))
            parts.append(([*masks[:cell], bit, *masks[cell + 1 :]], found))

    def _solve(
        self, model: Model, masks: Sequence[int], known: Grid | None, deadline: Deadline, stats: Stats
    ) -> Grid | None:
        """A solution within the masks, other than `known`."""
        deadline.check()
        started = perf_counter()
        try:
            open_masks = after_singles(model, masks) if self._reduce else masks
            program = ZeroOneProgram(model, open_masks, full=not self._reduce)
            if known is None:
                stats.variables += program.variable_count
                stats.clauses += len(program.rows)
            else:
                program.exclude(known)
        except Contradiction:
            return None
        finally:
            stats.encode_seconds += perf_counter() - started
        chosen = processes.solve(self._solver, program, deadline, stats) if program.variable_count else []
        return None if chosen is None else program.grid(chosen)
