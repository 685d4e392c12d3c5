import pickle

import pytest
from support import P

import nonet
from nonet import Board
from nonet.formats import write


def test_what_a_board_shows():
    board = Board.parse(P)
    assert (board.size, board.box, str(board)) == (9, (3, 3), P)
    assert board.cells[:5] == (5, 3, 0, 0, 7)
    assert board.rows()[1] == "6..195..."
    assert board[1, 3] == 1
    with pytest.raises(IndexError, match="r1c10"):
        board[0, 9]


@pytest.mark.parametrize(
    ("size", "box"), [(1, (1, 1)), (6, (2, 3)), (7, (1, 7)), (12, (3, 4)), (256, (16, 16))]
)
def test_default_boxes_are_the_squarest_and_wide(size, box):
    assert Board([0] * size**2).box == box


def test_a_board_is_a_value():
    board = Board([0] * 36, box=(3, 2), candidates=[{1, 2}] + [None] * 35)
    assert {board, pickle.loads(pickle.dumps(board)), Board.parse(str(board)), eval(repr(board))} == {board}
    assert board != Board([0] * 36, box=(3, 2))
    with pytest.raises(AttributeError):
        board.cells = ()


def test_pencilmarks_that_rule_out_nothing_are_dropped():
    assert Board([1, 0, 0, 0], candidates=[{1}, {1, 2}, None, None]) == Board([1, 0, 0, 0])


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ([0] * 80, {}, "80 cells"),
        ([], {}, "0 cells"),
        ([0] * 257**2, {}, "limit of 256"),
        ([0, 5] + [0] * 14, {}, "r1c2: 5"),
        ([0] * 15 + [-1], {}, "r4c4: -1"),
        ([0.5] * 16, {}, "whole numbers"),
        ([0] * 16, {"box": (2, 3)}, "2x3"),
        ([0] * 16, {"box": (-2, -2)}, "do not tile"),
        ([0] * 16, {"candidates": [None]}, "candidates for 1"),
        ([0] * 16, {"candidates": [{7}] * 16}, "r1c1: candidate 7"),
        ([0] * 16, {"rules": ["killer"]}, "expected a rule"),
    ],
)
def test_bad_boards(cells, options, message):
    with pytest.raises(nonet.ParseError, match=message):
        Board(cells, **options)


@pytest.mark.parametrize("form", [bytes, list])
def test_other_cells_must_be_digits_of_the_board(form):
    board = Board([0] * 16)
    assert board.with_cells(form([4, *[0] * 15])).cells == (4, *[0] * 15)
    with pytest.raises(nonet.ParseError, match="r2c2: 5 is not a digit from 1 to 4"):
        board.with_cells(form([*[0] * 5, 5, *[0] * 10]))


def test_errors_survive_pickling():
    with pytest.raises(nonet.Unsolvable) as refusal:
        nonet.solve("11" + "." * 79)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (str(copy), copy.clashes) == (str(refusal.value), refusal.value.clashes)


def test_every_public_name_resolves():
    assert all(getattr(nonet, name) is not None for name in nonet.__all__)
    assert not hasattr(nonet, "slove")


def test_the_order_of_rules_does_not_matter():
    listed = [nonet.rules.Thermo([(0, 0), (0, 1)]), nonet.rules.AntiKing(), nonet.rules.Cage([(1, 1)], 2)]
    board = Board([0] * 16, rules=listed)
    assert {board, Board([0] * 16, rules=listed[::-1]), Board.parse(write(board, "link"))} == {board}
    assert board != Board([0] * 16, rules=listed[1:]) != board
