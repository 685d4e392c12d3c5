"""What the backends that work on a CNF have in common."""

from __future__ import annotations

from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings import Formula, encode
from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.registry import get_encoding
from nonet.solvers.protocol import ALL_PRIMITIVES, Backend, Capabilities, Stats, choice, switch


class CnfBackend(Backend):
    capabilities = Capabilities(primitives=ALL_PRIMITIVES, layouts=True, extra_cells=True)

    def __init__(self, encoding: str, amo: str, reduce: str) -> None:
        get_encoding(encoding)
        self.encoding = encoding
        self.amo = choice(self.name, "amo", amo, SCHEMES)
        self.reduce = switch(self.name, "reduce", reduce)

    def _encode(self, board: Board, deadline: Deadline, stats: Stats) -> Formula:
        """A formula whose models are the board's solutions."""
        start = perf_counter()
        try:
            formula = encode(
                board,
                encoding=self.encoding,
                amo=self.amo,
                reduced=self.reduce,
                with_givens=True,
                check=deadline.check,
            )
        finally:
            stats.encode_seconds += perf_counter() - start
        stats.variables += formula.variable_count
        stats.clauses += len(formula.clauses)
        return formula
