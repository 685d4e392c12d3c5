from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import P, S, changed

import nonet
from nonet import Board


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        (P, []),
        (S, []),
        (changed(P, 1, 3, "1"), []),
        ("11" + "." * 79, ["1 at r1c1 and r1c2 (row 1, box 1)"]),
        (changed(S, 1, 1, "3"), ["3 at r1c1 and r1c2 (row 1, box 1)", "3 at r1c1 and r9c1 (column 1)"]),
        (changed(S, 9, 9, "1"), ["1 at r9c7 and r9c9 (row 9, box 9)", "1 at r5c9 and r9c9 (column 9)"]),
        (changed(P, 1, 3, "6"), ["6 at r1c3 and r2c1 (box 1)"]),
    ],
)
def test_clashes_say_where(grid, expected):
    assert [str(clash) for clash in nonet.find_clashes(grid)] == expected
    assert nonet.is_valid(grid) == (not expected)


def test_right_totals_are_not_enough():
    assert not nonet.is_valid("5" * 81)
    assert not nonet.is_solution("5" * 81, "." * 81)
    assert len(nonet.find_clashes("5" * 81)) == 27


def test_any_answer_that_obeys_the_rules_and_givens_is_right():
    puzzle = ".....1..1.43.31."
    assert nonet.is_solution("2431312412434312", puzzle)
    assert nonet.is_solution("3421213412434312", puzzle)
    assert not nonet.is_solution("1234341221434321", puzzle)


@pytest.mark.parametrize("answer", [P, changed(S, 1, 3, "."), changed(S, 1, 3, "1"), "1234341221434321"])
def test_wrong_answers(answer):
    assert not nonet.is_solution(answer, P)


def test_pencilmarks_bind_givens_and_answers():
    marks = [None, None, {1, 2}] + [None] * 78
    assert not nonet.is_solution(S, Board(Board.parse(P).cells, candidates=marks))
    (clash,) = nonet.find_clashes(Board(Board.parse(S).cells, candidates=marks))
    assert clash.cells == ((0, 2),)


@given(st.sampled_from([(2, 2), (2, 3), (3, 2), (3, 3), (1, 5), (4, 5)]), st.data())
def test_clashing_pairs_match_a_plain_comparison(box, data):
    height, width = box
    size = height * width
    positions = st.tuples(st.integers(0, size - 1), st.integers(0, size - 1))
    filled = data.draw(st.dictionaries(positions, st.sampled_from([1, 2, size]), max_size=8))
    expected = {
        (a, b)
        for a, b in combinations(sorted(filled), 2)
        if filled[a] == filled[b]
        and (
            a[0] == b[0] or a[1] == b[1] or (a[0] // height, a[1] // width) == (b[0] // height, b[1] // width)
        )
    }
    board = Board([filled.get(divmod(index, size), 0) for index in range(size * size)], box=box)
    assert {pair for clash in nonet.find_clashes(board) for pair in combinations(clash.cells, 2)} == expected
