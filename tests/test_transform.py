from dataclasses import dataclass, replace

import pytest
from rule_cases import CASES, Draw

import nonet
from nonet import Board, ParseError, rules
from nonet.generation import shuffled

NOT_TURNED = ("BoxIndexer", "ColumnIndexer", "RowIndexer", "DutchFlatmates")


@pytest.mark.parametrize("name", [name for name in CASES if not name.endswith(NOT_TURNED)])
def test_a_rule_moves_with_its_board(name):
    rule, _ = CASES[name](Draw(name, 4))
    board = Board([1, *[0] * 15], rules=[rule])
    solutions = set(nonet.iter_solutions(board))
    for seed in range(4):
        assert {shuffled(grid, seed) for grid in solutions} == set(
            nonet.iter_solutions(shuffled(board, seed))
        )


@dataclass(frozen=True)
class Pointing(rules.Cage):
    target: tuple[int, int] = (0, 0)


class MovablePointing(Pointing):
    def transformed(self, transform, board):
        return replace(self, cells=transform.moved(self.cells), target=transform.moved([self.target])[0])


def test_a_users_rule_moves_only_if_it_says_how():
    with pytest.raises(ParseError, match="cannot be turned"):
        shuffled(Board([0] * 16, rules=[Pointing([(0, 0)])]), 1)
    copies = [
        shuffled(Board([0] * 16, rules=[MovablePointing([(0, 0)])]), seed).rules[0] for seed in range(9)
    ]
    assert all(copy.cells == (copy.target,) for copy in copies)
    assert len(set(copies)) > 1
