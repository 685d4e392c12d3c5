"""Boards other than 9x9: their alphabets and boxes, and what settles a doubt about either."""

import pytest
from support import P
from written_forms import SMALL, rows, text

from nonet import Board, NonetWarning, ParseError
from nonet.formats import records_in_text


def sixteen(symbols, blank, keep=lambda index, digit: index % 7 < 4):
    digits = [(row * 4 + row // 4 + column) % 16 + 1 for row in range(16) for column in range(16)]
    digits = [digit if keep(index, digit) else 0 for index, digit in enumerate(digits)]
    return Board(digits), [symbols[digit - 1] if digit else blank for digit in digits]


@pytest.mark.parametrize(
    ("symbols", "blank", "name"),
    [
        ("0123456789ABCDEF", ".", "0-F"),
        ("0123456789abcdef", "*", "0-F"),
        ("123456789ABCDEFG", "0", None),
        ("ABCDEFGHIJKLMNOP", "-", "A-P"),
        ("abcdefghijklmnop", ".", "A-P"),
        ([str(n) for n in range(1, 17)], "0", "1-16"),
        ([f"{n:02}" for n in range(1, 17)], "..", "1-16"),
        ([str(n) for n in range(16)], ".", "0-15"),
    ],
)
def test_alphabets(symbols, blank, name):
    board, cells = sixteen(symbols, blank)
    for between in ["", " ", ","] if isinstance(symbols, str) else [" ", ","]:
        lines = [between.join(cells[start : start + 16]) for start in range(0, 256, 16)]
        for content in (text(lines), between.join(cells)):
            (record,) = records_in_text(content)
            assert (record.board, record.alphabet) == (board, name)


def test_a_zero_that_may_be_a_blank():
    board, cells = sixteen("123456789ABCDEFG", "0", lambda index, digit: digit < 16 and index % 3)
    with pytest.raises(ParseError, match=r"--alphabet 1-G .* --alphabet 0-F"):
        Board.parse("".join(cells))
    assert Board.parse("".join(cells), alphabet="1-G") == board


def test_an_alphabet_of_the_callers():
    word = P.translate(str.maketrans("123456789", "SUDOKWARE"))
    for content in (word, text(rows(word.lower())), text(rows(word, ".", " "))):
        assert str(Board.parse(content, alphabet="SUDOKWARE")) == P


def test_sixteen_lines_of_sixteen(outcomes):
    assert outcomes(text([SMALL] * 16)) == [SMALL] * 16
    sparse = text(("." * row + "1").ljust(16, ".") for row in range(16))
    (message,) = outcomes(sparse)
    assert "--format line" in message
    assert len(outcomes(sparse, format="line")) == len(outcomes(sparse, box=(2, 2))) == 16
    assert outcomes(sparse, format="rows") == outcomes(sparse, box=(4, 4)) == [sparse.replace("\n", "")]


def test_small_puzzles_beside_answers_and_labels():
    first, second = records_in_text(f"{SMALL},2431312412434312\n{SMALL} easy")
    assert (str(first.board), str(first.answer), second.title) == (SMALL, "2431312412434312", "easy")


def test_boxes_as_they_are_drawn():
    lines = ["1 . | . . | . .", ". . | . . | . .", ". . | 2 . | . .", "----+-----+----"] * 2
    assert Board.parse(text(lines)).box == (3, 2)
    assert Board.parse(text(lines), box=(2, 3)).box == (2, 3)


def test_boxes_that_would_fit_better_are_named_but_not_assumed():
    line = "1......." + "1" + "." * 27
    with pytest.warns(NonetWarning, match="--box 3x2"):
        assert Board.parse(line).box == (2, 3)
