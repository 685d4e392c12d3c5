"""What the backends that work on a CNF have in common."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings import Formula, encode
from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.registry import ENCODINGS, SUMS, get_sums
from nonet.solvers.protocol import ALL_PRIMITIVES, Backend, Capabilities, Stats, choice, switch


class CnfBackend(Backend):
    capabilities = Capabilities(primitives=ALL_PRIMITIVES, layouts=True, extra_cells=True)

    def __init__(self, encoding: str, amo: str, sums: str, reduce: str) -> None:
        ENCODINGS.get(encoding)
        get_sums(sums)
        self.encoding, self.sums = encoding, sums
        self.amo = choice(self.name, "amo", amo, SCHEMES)
        self.reduce = switch(self.name, "reduce", reduce)

    @classmethod
    def choices(cls) -> dict[str, Sequence[str]]:
        schemes = [scheme for scheme in SCHEMES if scheme != "auto"]
        return {"encoding": ENCODINGS.names(), "amo": schemes, "sums": SUMS.names()}

    def _encode(self, board: Board, deadline: Deadline, stats: Stats) -> Formula:
        """A formula whose models are the board's solutions."""
        start = perf_counter()
        try:
            formula = encode(
                board,
                encoding=self.encoding,
                amo=self.amo,
                sums=self.sums,
                reduced=self.reduce,
                with_givens=True,
                check=deadline.check,
            )
        finally:
            stats.encode_seconds += perf_counter() - start
        stats.variables += formula.variable_count
        stats.clauses += len(formula.clauses)
        return formula
