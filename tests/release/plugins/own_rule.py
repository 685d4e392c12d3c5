"""A variant rule of your own. It runs on `sat` and `cpsat` with no change to either."""

from dataclasses import dataclass
from itertools import product
from math import prod

import nonet
from nonet.rules import Rule, primitives


@dataclass(frozen=True)
class Product(Rule):
    """The digits in the cells multiply to the target."""

    cells: tuple[tuple[int, int], ...]
    target: int

    def violations(self, board):
        digits = [board[cell] for cell in self.cells]  # 0 where empty
        if all(digits) and prod(digits) != self.target:
            yield self.cells

    def primitives(self, board):
        rows = product(range(1, board.size + 1), repeat=len(self.cells))
        yield primitives.Table(self.cells, [row for row in rows if prod(row) == self.target])


board = nonet.Board([0] * 16).with_rules(Product(((0, 0), (0, 1), (1, 2)), 12))
for backend in ("sat", "cpsat"):
    print(backend, nonet.count_solutions(board, backend=backend))
