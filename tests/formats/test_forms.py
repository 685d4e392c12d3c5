"""Every way of writing a puzzle down reads as that puzzle."""

import json

import pytest
from support import P, S, changed
from written_forms import FORMS, HOLLOW, Q, drawn, nested, rows, starred, text

from nonet import Board, ParseError
from nonet.formats import records_in_text


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("grid", [P, HOLLOW], ids=["usual", "empty rows"])
def test_each_form(outcomes, form, grid):
    assert outcomes(FORMS[form](grid)) == [grid]
    assert str(Board.parse(FORMS[form](grid))) == grid


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("between", ["", "\n"])
def test_each_form_twice(outcomes, form, between):
    assert outcomes(FORMS[form](P) + between + FORMS[form](Q)) == [P, Q]


def test_captions_and_statistics_in_a_list(outcomes):
    assert outcomes(text(["My list 2", P, "Number of Guesses: 0", "-" * 30, "Puzzle 2", "", Q])) == [P, Q]


@pytest.mark.parametrize("header", ["", "quizzes,solutions\n"])
def test_stored_answers(header):
    good, short = records_in_text(f"{header}{P},{S}\n{Q},{S[:-1]}\n")
    assert (str(good.answer), good.answer_error) == (S, None)
    assert (str(short.board), short.answer) == (Q, None)
    assert "80 cells found" in str(short.answer_error)


@pytest.mark.parametrize("answer", [S, f"{S}.0", f"{S[0]}.{S[1:]}E+80", f'"{int(S):,}"'])
def test_an_answer_printed_as_a_number_and_a_missing_one(answer):
    good, missing = records_in_text(f"{P},{answer}\n{Q},NaN\n")
    assert (str(good.answer), str(missing.answer_error)) == (S, "the answer is missing")


@pytest.mark.parametrize(
    "title",
    [
        "Sunday's puzzle no. 12 (2024)",
        "01/02/2024",
        "[1] Easy",
        "Sudoku, easy",
        "pack_2024_v2.txt",
        "a3f5" * 16,
    ],
)
@pytest.mark.parametrize("form", ["line", "rows", "framed", "sheet", "pretty json"])
def test_digits_in_a_title_are_no_cells(outcomes, title, form):
    assert outcomes(f"{title}\n{FORMS[form](P)}") == [P]


def test_an_answer_before_its_puzzle():
    (record,) = records_in_text(f"{S},{P}")
    assert (str(record.board), str(record.answer)) == (P, S)


def test_a_note_over_two_lines_in_a_table(outcomes):
    assert outcomes(f'puzzle,note\n{P},"two\nlines"\n{Q},"stray\n{P},x\n') == [P, Q, P]


def test_titles_and_places():
    found = records_in_text(text(["Warm-up", *rows(), "", f"{Q} # second"]), name="mine")
    assert [(record.title, str(record.place)) for record in found] == [
        ("Warm-up", "mine, line 2"),
        ("second", "mine, line 12"),
    ]


def test_spacer_rows_and_margins_in_a_sheet(outcomes):
    spacer = "," * 8
    sheet = rows(P, "", ",")
    assert outcomes(text(["Title", spacer, *sheet, *[spacer] * 40])) == [P]
    assert outcomes(text([*sheet[:4], spacer, *sheet[4:]])) == [P]
    assert outcomes(text([*sheet, spacer, *rows(HOLLOW, "", ",")])) == [P, HOLLOW]
    assert outcomes(text([spacer + ",", *("," + row for row in sheet)])) == [P]
    assert outcomes(text(row + ",,," for row in sheet)) == [P]


def test_later_states_of_a_puzzle(outcomes):
    played = changed(P, 1, 3, "4")
    assert outcomes("\n".join(map(starred, [P, played, Q]))) == [P, Q]
    assert outcomes(text([*rows(), "Solution:", *rows(S)])) == [P]
    assert outcomes("\n".join(drawn(grid, ruling="------|-------|------") for grid in (P, S))) == [P]
    assert outcomes(text([*rows(), "", *rows(S)])) == [P, S]


def test_pencilmarks_are_constraints():
    marks = [cell if cell != "." else "123456789" for cell in P]
    marks[2], marks[3] = "*124", "26#"
    grid = text(" ".join(marks[start : start + 9]) for start in range(0, 81, 9))
    assert str(Board.parse(grid)) == "53[124][26]" + P[4:]
    (saved,) = records_in_text(grid.replace("7 123456789", "7 u8", 1))
    assert (str(saved.board), str(saved.progress)) == (P, "53[124][26]78" + P[6:])


def test_a_character_for_each_candidate():
    line = "1.3......" + "....5...." + "." * 9 + "123456789" * 78
    assert str(Board.parse(line)) == "[13]5[]" + "." * 78
    with pytest.raises(ParseError, match="r1c1: each candidate"):
        Board.parse("3" + line[1:])
    assert Board.parse("1" + "." * 728).size == 27


def test_opensudoku(outcomes):
    saved = "".join(f"{cell}|0|0|" if cell != "." else "4|0|1|" for cell in Q)
    games = [P.replace(".", "0"), "12", f"version: 3&#10;{saved}"]
    document = text(
        ["<opensudoku>", "<name>1 2</name>", *(f'<game data="{g}"/>' for g in games), "</opensudoku>"]
    )
    assert outcomes(document) == [P, "line 4: 2 cells found, 81 expected", Q]


def test_collections_in_json(outcomes):
    for puzzles in ([P, Q], [nested(P), nested(Q)], [rows(P), rows(Q)], [{"grid": P}, {"grid": nested(Q)}]):
        for indent in (None, 1):
            assert outcomes(json.dumps(puzzles, indent=indent)) == [P, Q]
            assert outcomes(json.dumps({"name": "two", "puzzles": puzzles}, indent=indent)) == [P, Q]
