"""A backend of your own: Knuth's Algorithm X, with Sudoku as an exact cover.

nonet compare --plugin examples/own_backend.py -b cover -b cover:order=falling -b backtrack
"""

from collections.abc import Iterator
from itertools import islice

from nonet import BackendError, Board
from nonet.solvers import Backend, Capabilities, Deadline, Stats, register_backend

Move = tuple[int, int]
"""A cell's index, and a digit for it."""
Need = tuple[object, ...]
"""Something that exactly one move of a solution provides, such as "a 5 in row 2"."""


class CoverBackend(Backend):
    name = "cover"
    summary = "Exact cover by Algorithm X"
    capabilities = Capabilities(pencilmarks=False)

    def __init__(self, *, order: str = "rising") -> None:
        if order not in ("rising", "falling"):
            raise BackendError(f"cover: order must be rising or falling, not {order!r}")
        self._falling = order == "falling"

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[list[int]]:
        provides = _moves(board)
        providers: dict[Need, set[Move]] = {}
        for move, needs in provides.items():
            for need in needs:
                providers.setdefault(need, set()).add(move)

        def covers(unmet: dict[Need, set[Move]], cells: list[int]) -> Iterator[list[int]]:
            deadline.check()
            if not unmet:
                yield cells
                return
            moves = min(unmet.values(), key=len)
            stats.decisions += len(moves) > 1
            for index, digit in sorted(moves, reverse=self._falling):
                met = provides[index, digit]
                ruled_out = set().union(*(unmet[need] for need in met))
                rest = {need: others - ruled_out for need, others in unmet.items() if need not in met}
                yield from covers(rest, [*cells[:index], digit, *cells[index + 1 :]])

        return islice(covers(providers, list(board.cells)), limit)


def _moves(board: Board) -> dict[Move, list[Need]]:
    height, width = board.box
    moves: dict[Move, list[Need]] = {}
    for index, given in enumerate(board.cells):
        row, column = divmod(index, board.size)
        units = [("row", row), ("column", column), ("box", row // height, column // width)]
        for digit in [given] if given else range(1, board.size + 1):
            moves[index, digit] = [("cell", index), *((*unit, digit) for unit in units)]
    return moves


register_backend("cover", CoverBackend)
