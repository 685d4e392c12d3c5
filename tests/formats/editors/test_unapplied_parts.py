"""What an editor's file holds beside its rules, and what exports do with that."""

import json

import pytest

from nonet import Board, UnappliedRules, rules
from nonet.formats.editors import writing
from nonet.formats.editors.fpuzzles import read_object
from nonet.formats.editors.iss.reader import read_iss
from nonet.formats.editors.links import read_link
from nonet.formats.results import Record
from nonet.unapplied import PROSE, UnappliedPart

pytestmark = pytest.mark.filterwarnings("error", "ignore:the link has no")

A, B, C, D = TOP = [(0, column) for column in range(4)]
SOLUTION = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]
READERS = {
    writing.write_fpuzzles: lambda text: read_object(json.loads(text)),
    writing.write_link: read_link,
    writing.write_sudokupad: read_link,
    writing.write_iss: read_iss,
    writing.write_iss_link: read_link,
}
FOR_FPUZZLES, FOR_ISS = [*READERS][:3], [*READERS][3:]


def fpuzzles(first_cell=None, **keys):
    grid = [[{} for _ in range(4)] for _ in range(4)]
    grid[0][0] = first_cell or {}
    return read_object({"size": 4, "grid": grid, **keys})


def on(names, **fields):
    return [{"cells": names.split(), **fields}]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (
            {"line": [{"lines": [["R1C2", "R1C1"], ["R1C3", "R1C4"]], "outlineC": "#000"}]},
            {"drawn line at r1c2": [B, A], "drawn line at r1c3": [C, D]},
        ),
        ({"circle": on("R1C1 R1C2", width=0.3)}, {"drawn dot at r1c1": [A, B]}),
        ({"rectangle": on("R1C1", width=0.3, value="a")}, {"drawn shape 'a' at r1c1": [A]}),
        ({"text": on("R0C1", value="12")}, {"drawn text '12' at r0c1": [(-1, 0)]}),
        ({"cage": on("R1C1", value="antiqueen: true")}, {"drawn cage 'antiqueen: true' at r1c1": [A]}),
        ({"first_cell": {"c": "#A8A8A8"}}, {"shading at r1c1": [A]}),
        ({"killercage": on("R1C1 R1C2", value=">6")}, {"cage label '>6' at r1c1": [A, B]}),
        ({"killercage": on("R1C1 R1C2", value=3, unique=False)}, {"unknown field 'unique'": []}),
        ({"first_cell": {"prime": True}}, {"unknown field 'prime' at r1c1": [A]}),
        ({"chessking": True}, {"unknown key 'chessking'": []}),
        ({"sweepercell": on("R1C1")}, {"unknown key 'sweepercell'": []}),
        ({"variant": "Anti-Knight"}, {"unknown key 'variant'": []}),
        ({"antiknight": "false"}, {"an unknown form of 'antiknight'": []}),
        ({"negative": ["foo", "xv"]}, {"an unknown form of 'negative'": []}),
        ({"thermometer": on("R1C1 R1C2")}, {"an unknown form of 'thermometer'": []}),
        ({"xsum": [{"cell": "R0C1", "value": "x"}]}, {"an unknown form of 'xsum'": []}),
        (
            {"difference": on("R1C1 R1C2", value="?"), "nonconsecutive": True},
            {"an unknown form of 'difference'": []},
        ),
        (
            {"first_cell": {"centerPencilMarks": [1, 4], "cornerPencilMarks": [2]}, "ruleset": "See marks."},
            {"rules in prose 'See marks.'": [], "centre marks at r1c1": [A], "corner marks at r1c1": [A]},
        ),
    ],
)
def test_fpuzzles_parts_go_back_into_fpuzzles_and_nowhere_else(keys, expected):
    record = fpuzzles(**keys)
    board = record.board
    assert {str(part): [*part.cells] for part in board.unapplied_parts} == expected
    assert not record.warnings
    for writer in FOR_FPUZZLES:
        again = READERS[writer](writer(Record(board))).board
        assert (again, len(again.rules)) == (board, len(board.rules))
    for writer in FOR_ISS:
        with pytest.raises(UnappliedRules, match=board.unapplied_parts[-1].kind):
            writer(record)


def test_puzzles_with_different_drawings_are_unequal():
    drawings = [on("R1C1", baseC="#000"), on("R1C1", baseC="#F00"), on("R1C2", baseC="#000")]
    assert len({fpuzzles(circle=drawing).board for drawing in drawings}) == 3


def test_a_label_is_not_exported_without_its_cage():
    board = fpuzzles(killercage=on("R1C1 R1C2", value=">6")).board
    with pytest.raises(UnappliedRules, match="cage label"):
        writing.write_link(Record(board.rebuilt(board.layout, [])))


@pytest.mark.parametrize("writer", READERS)
@pytest.mark.parametrize(
    "prose", ["Normal sudoku rules apply.", " Two\n\nparagraphs \r\n.AntiKing\u2028\x1b[2J", "windoku"]
)
def test_any_prose_is_a_part_that_every_editor_keeps(writer, prose):
    record = fpuzzles(ruleset=prose, extraregion=on("R1C1 R2C3"))
    assert (record.board.unapplied_parts, record.rules_text) == ((UnappliedPart(PROSE, prose),), prose)
    text = writer(Record(record.board))
    assert READERS[writer](text).board == record.board
    assert text.replace("\n", "").isprintable()


def test_prose_in_a_cage_counts_too():
    record = fpuzzles(ruleset="Be odd.", cage=on("", value="rules: Or\nelse.") + on("", value="title: T"))
    assert (record.title, record.board.unapplied_parts[0].text) == ("T", "Be odd.\n\nOr\nelse.")


def test_entries_and_centre_marks_are_progress():
    entered, noted = fpuzzles({"value": 3}), fpuzzles({"centerPencilMarks": [1, 4]})
    assert (str(entered.progress), str(noted.progress)) == ("3" + "." * 15, "[14]" + "." * 15)
    assert entered.board == noted.board == Board([0] * 16)
    assert fpuzzles({"cornerPencilMarks": [1]}) == Record(Board([0] * 16))


@pytest.mark.parametrize(
    ("keys", "is_answer"),
    [
        ({"solution": SOLUTION}, True),
        ({"solution": [*map(str, SOLUTION)]}, True),
        ({"cage": on("", value="solution: " + "".join(map(str, SOLUTION)))}, True),
        ({"solution": [0] * 16}, False),
        ({"solution": [1] * 16}, False),
        ({"solution": [".", *SOLUTION[1:]]}, False),
        ({"solution": SOLUTION[1:]}, False),
    ],
)
def test_only_a_whole_solution_is_an_answer(keys, is_answer):
    assert fpuzzles(**keys).answer == (Board(SOLUTION) if is_answer else None)


@pytest.mark.parametrize("writer", READERS)
def test_exports_keep_the_solution_and_the_fog(writer):
    extras = {"fogofwar": ["R1C1"], "negative": ["foglight"], "cage": on("R2C2", value="FOGLIGHT")}
    record = fpuzzles(**extras | {"negative": ["xv", "foglight"]}, solution=SOLUTION)
    again = READERS[writer](writer(record))
    assert (again.board, again.answer, again.extras) == (record.board, Board(SOLUTION), extras)


@pytest.mark.parametrize(
    ("text", "applied"),
    [
        (".AntiKing.Wobble~R1C1", [rules.AntiKing()]),
        (".Wobble", []),
        (".Replicate~D.Wobble~R1C1.End", []),
        (".Or.Wobble~R1C1.~R1C1_1.End", [rules.Or([rules.And([]), rules.AllowedDigits([A], [1])])]),
    ],
)
def test_an_unknown_iss_type_is_a_part_that_forbids_nothing(text, applied):
    board = read_iss(text).board
    assert (board.unapplied, [*board.rules]) == (("unknown type 'Wobble'",), applied)
