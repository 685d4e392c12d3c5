from collections import Counter

import numpy as np
import pytest

import nonet
from nonet import Board, rules
from nonet.generation import complete_grid, random_fill, shuffled
from nonet.native import symmetries

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"


@pytest.mark.parametrize("box", [(3, 3), (2, 2), (2, 3), (3, 2), (1, 5), (4, 4)])
def test_puzzles_and_solutions_move_together(either_way, box):
    size = box[0] * box[1]
    puzzle, solution = random_fill(size, 0.5, seed=1, box=box), complete_grid(size, seed=1, box=box)
    puzzles, solutions = nonet.shuffle_many([puzzle] * 20, [solution] * 20, seed=1)
    assert len({*map(bytes, puzzles)}) == 20
    for moved, answer in zip(puzzles.tolist(), solutions.tolist(), strict=True):
        assert nonet.is_solution(Board(answer, box=box), Board(moved, box=box))
    if size < 16:
        assert nonet.are_equivalent(Board(puzzles[7].tolist(), box=box), puzzle)


def test_a_seed_gives_the_same_copies_every_way(monkeypatch):
    grids = np.tile(np.array(Board.parse(PUZZLE).cells, np.uint8), (14_000, 1))
    [copies] = nonet.shuffle_many(grids, seed="friday", threads=1)
    assert (
        str(Board(copies[-1].tolist()))
        == ".1..7.2...7243..58.3..6.9...63...7952.4..5...8.............2......65.1245..9.3..."
    )
    assert (nonet.shuffle_many(grids, seed="friday", threads=3)[0] == copies).all()
    assert (nonet.shuffle_many(grids[:5], seed="friday")[0] == copies[:5]).all()
    assert (nonet.shuffle_many(grids[:5], seed="monday")[0] != copies[:5]).any()
    assert (nonet.shuffle_many(grids[:5])[0] != nonet.shuffle_many(grids[:5])[0]).any()
    monkeypatch.setattr(symmetries, "IS_BUILT", False)
    assert (nonet.shuffle_many(grids, seed="friday")[0] == copies).all()


def test_every_member_of_a_class_is_as_likely():
    [copies] = nonet.shuffle_many(np.tile(Board.parse("1234341223414123").cells, (192 * 400, 1)), seed=1)
    counts = Counter(map(bytes, copies))
    assert len(counts) == 192
    assert 320 < min(counts.values()) < max(counts.values()) < 480


def test_refusals():
    with pytest.raises(nonet.ParseError, match="1 grids of 81 cells do not pair with 2 puzzles"):
        nonet.shuffle_many([PUZZLE] * 2, [PUZZLE])
    with pytest.raises(nonet.ParseError, match=r"puzzle 2: .* variant rules"):
        nonet.shuffle_many([PUZZLE, Board.parse(PUZZLE).with_rules(rules.AntiKing())])
    with pytest.raises(nonet.ParseError, match=r"puzzle 1: .* layout"):
        nonet.shuffle_many([Board(bytes(28), layout=nonet.Layout.overlapping([(0, 0), (2, 2)], 4))])
    with pytest.raises(nonet.ParseError, match="layout"):
        nonet.shuffle_many(
            [Board(bytes(81), layout=nonet.Layout.rectangle(9, 9, box=(3, 3), digits=range(9)))]
        )
    with pytest.raises(nonet.ParseError, match="put it in a list"):
        nonet.shuffle_many(PUZZLE)
    assert [array.shape for array in nonet.shuffle_many([], [])] == [(0, 81)] * 2


def test_one_puzzle_is_shuffled_in_any_form():
    board = Board.parse(PUZZLE)
    copy = shuffled(board, 1)
    assert shuffled(PUZZLE, 1) == str(copy)
    assert shuffled(board.rows(), 1) == copy.rows()
    assert shuffled(np.array(board.cells), 1).tolist() == list(copy.cells)
    with pytest.raises(nonet.ParseError):
        shuffled(None)
