"""A damaged puzzle is reported, and never reads as another."""

import json
import re

import pytest
from support import P, S, changed
from written_forms import FORMS, HOLLOW, SMALL, Q, nested, rows, text

from nonet import Board, NonetWarning, ParseError
from nonet.formats import records_in_text


@pytest.mark.parametrize("form", ["rows", "open", "framed", "titled", "sheet", "tabs", "every cell ruled"])
def test_a_grid_with_a_row_missing_borrows_none(outcomes, form):
    lines = FORMS[form](P).splitlines()
    for index in (
        index for index, line in enumerate(lines) if re.search(r"[1-9]", line) and "Grid" not in line
    ):
        cut = 2 if form == "every cell ruled" else 1
        first, *others = outcomes(text(lines[:index] + lines[index + cut :]) + "\n" + FORMS[form](Q))
        assert "8 rows of 9 cells found, 9 rows expected" in first
        assert others == [Q]


@pytest.mark.parametrize("row", range(9))
def test_a_short_row_is_named(outcomes, row):
    lines = rows()
    lines[row] = lines[row][:-1]
    message = f"line 1: row {row + 1} (line {row + 1}) has 8 cells, 9 expected"
    assert outcomes(text([*lines, "Grid 2", *rows(Q)])) == [message, Q]


def test_damaged_labels_do_not_make_a_10x10(outcomes):
    (message,) = outcomes(FORMS["data frame"](P).replace(",0,1,", ",a,1,", 1))
    assert message.startswith("line 1: ")


def test_a_puzzle_in_pieces_is_not_replaced_by_its_answer(outcomes):
    (message,) = outcomes(f"{P[:40]} {P[41:]}:1:{S}")
    assert "an answer with no puzzle" in message


def test_a_row_too_many(outcomes):
    assert outcomes(text([*rows(), rows()[0]])) == ["line 1: 10 rows of 9 cells found, 9 rows expected"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (P[:-1], "80 cells found, 81 expected"),
        (P + "1", "82 cells found, 81 expected"),
        (P[:64], "64 cells found, 81 expected"),
        (P[:20], "20 cells found, 81 expected"),
        (P[:9], "9 cells found, 81 expected"),
        ("123", "3 cells found, 81 expected"),
        (changed(P, 2, 3, "Z"), "r2c3: 'Z' is neither a blank nor in 1-9"),
        (changed(P, 2, 3, "\0"), r"r2c3: '\x00'"),
        (f"{P[:-1]},{S}", "80 cells found, 81 expected"),
        ("5.3E+80", "spreadsheet has rounded"),
        (f"5,30070E+80;{S}", "spreadsheet has rounded"),
        (Q.replace(".", "0")[2:].replace("0", "1", 1), "leading zeros"),
        ("not a puzzle", "'not a puzzle' is not a puzzle"),
        ("!!!", "'!!!' is not a puzzle"),
        ("\0\1\2" * 9, r"'\x00\x01"),
        ("[bold]", "line 2: "),
        ("garbage", "'garbage' is not a puzzle"),
        ("\x1b[31mred", r"'\x1b[31mred' is not a puzzle"),
        ("error: unreadable", "is not a puzzle"),
        ("[1, 2", "is missing"),
        ('{"puzzle": "', "is missing"),
    ],
)
def test_a_bad_line_in_a_list_is_one_failure(outcomes, line, cause):
    first, bad, again, last = outcomes(text([P, line, line, Q]))
    assert (first, last) == (P, Q)
    assert bad.startswith("line 2: ") and cause in bad
    assert again.startswith("line 3: ")


def test_a_short_first_line_borrows_nothing(outcomes):
    assert outcomes(text([P[:-1], P])) == ["line 1: 80 cells found, 81 expected", P]


def test_a_smaller_board_in_a_list_may_be_a_cut_line():
    _, small = records_in_text(text([P, SMALL]))
    assert str(small.board) == SMALL
    assert "cut short" in small.warnings[0]


@pytest.mark.parametrize("header", ["", "puzzle,solution\n"])
@pytest.mark.parametrize("puzzle", ["", "0", "oops", P[:-3], f"{P[:40]} {P[41:]}", "5.3E+80"])
def test_an_answer_is_never_taken_for_its_lost_puzzle(outcomes, header, puzzle):
    first, bad, last = outcomes(f"{header}{P},{S}\n{puzzle},{S}\n{Q},{S}\n")
    assert (first, last) == (P, Q)
    assert bad.startswith("line ")


def test_a_second_puzzle_on_a_line_is_not_dropped_silently():
    with pytest.warns(NonetWarning, match="taken for an answer"):
        Board.parse(f"{P} {Q}")


def test_a_word_in_a_sheet_is_named(outcomes):
    (message,) = outcomes(text(rows(P, "", ",")).replace(",9,8,", ",#REF!,8,"))
    assert message.startswith("line 1: r3c2: '#REF")


def test_a_sheet_whose_empty_rows_are_unclear(outcomes):
    (message,) = outcomes(text(["," * 8, *rows(HOLLOW, "", ",")]))
    assert "unclear which empty rows" in message


def test_a_doubled_digit_among_blanks_is_no_pencilmark():
    lines = rows(P, ".", " ")
    lines[0] = "53" + lines[0][1:]
    with pytest.raises(ParseError, match=r"r1c1: '53'.*--format pencilmarks"):
        Board.parse(text(lines))
    assert str(Board.parse(text(lines), format="pencilmarks")) == "[35]" + P[1:]


def test_a_cut_json_line_spares_the_next(outcomes):
    whole = json.dumps(nested())
    bad, *others = outcomes(text([whole[:100], whole, whole]))
    assert bad.startswith("line 1: ") and others == [P, P]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(nested()[:8]), "8 rows of 9 cells"),
        (json.dumps(nested()).replace("5", "12", 1), "r1c1: 12 is not a digit"),
        (json.dumps(nested()).replace("5", "true", 1), "r1c1: expected a digit or a blank, found bool"),
        (json.dumps(nested()).replace("5", "5.5", 1), "r1c1: expected a digit or a blank, found '5.5'"),
        (json.dumps({"answer": S}), "no puzzle under a key"),
        ('{"puzzle": 5.3e80}', "spreadsheet has rounded"),
        ("[]", "not a puzzle|empty"),
        (P + "\n" + Q, "line 2: a second puzzle"),
        ("hello", "line 1: 'hello' is not a puzzle"),
        ("", "is empty"),
    ],
)
def test_refusals(content, cause):
    with pytest.raises(ParseError, match=cause):
        Board.parse(content)


def test_a_whole_puzzle_where_rows_were_asked_for(outcomes):
    assert "where a row is expected" in outcomes(text([f":0000:x:{P}:::", P]), format="rows")[1]


def test_a_control_character_in_yaml_gets_a_message_of_one_line():
    with pytest.raises(ParseError, match=r"broken YAML: unacceptable character[^\n]*\Z"):
        Board.parse(f"{P[:10]}\0{P[11:]}\n", format="yaml")
