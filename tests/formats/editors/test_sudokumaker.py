import json
from urllib.parse import quote

import pytest

import nonet
from nonet import Board, Layout, ParseError, UnappliedRules, rules
from nonet.formats import records_in_text
from nonet.formats.editors import lzstring, writing
from nonet.formats.editors.links import read_link
from nonet.formats.editors.sudokumaker import read_document
from nonet.formats.results import Record

BOXES = {"type": 1, "regions": [0, 0, 1, 1] * 2 + [2, 2, 3, 3] * 2}
TOP, LEFT = [(0, column) for column in range(4)], [(row, 0) for row in range(4)]
A, B, C, D = TOP
E, F = (1, 0), (1, 1)


def document(*constraints, version="1.5.0", **fields):
    return {
        "formatVersion": version,
        "puzzle": {"size": 4, "cells": [], "constraints": [BOXES, *constraints], **fields},
    }


def link(value):
    return "https://sudokumaker.app/?puzzle=" + quote(lzstring.compress(json.dumps(value)).replace("/", "-"))


def dots(kind, value, edge=1, **fields):
    return {"type": kind, "clues": [{"edge": edge, "value": value}], **fields}


def outside(kind, outer_cell, value, **fields):
    return {"type": kind, "clues": [{"outerCell": outer_cell, "value": value, **fields}, {"outerCell": 2}]}


def test_links_files_and_objects_agree():
    cells = [{"value": 1, "given": True}, {"value": 2}, None, {"candidates": 6}]
    value = document(
        {"type": 13}, {"type": 1000, "disabled": True}, cells=cells, name="A “knight’s” tale", author="B"
    )
    board = Board([1] + [0] * 15, rules=[rules.AntiKnight()])
    assert Board.parse(value) == board
    for text in (
        link(value),
        link(value)[8:],
        link(value).partition("=")[2],
        json.dumps(value, ensure_ascii=False),
        json.dumps(value, indent=2, ensure_ascii=False),
    ):
        [record] = records_in_text(text)
        assert (record.board, record.author, record.warnings) == (board, "B", ())


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        ({"type": 11}, [rules.Diagonal(rising=True)]),
        ({"type": 14}, [rules.DisjointGroups()]),
        ({"type": 16, "groups": [6, 24]}, [rules.GlobalEntropy([[1, 2], [3, 4]])]),
        ({"type": 102, "cells": [0, 1]}, [rules.Maximum([A, B])]),
        (dots(200, 2, edge=4), [rules.Difference([A, E], 2)]),
        (dots(202, 5, negative=[5]), [rules.XV([A, B], 5), rules.AntiSum(5, exempt=[(A, B)])]),
        ({"type": 300, "thermometers": [[0, 1]], "slow": True}, [rules.SlowThermo([A, B])]),
        ({"type": 301, "cages": [{"cells": [0, 1], "value": 0}]}, [rules.Cage([A, B])]),
        ({"type": 302, "groups": [[1, 4]]}, [rules.SameDigits([[B], [E]])]),
        ({"type": 303, "clues": [{"corner": 6, "digits": [1]}]}, [rules.Quadruple([A, B, E, F], [1])]),
        ({"type": 303, "clues": [{"corner": 1, "digits": [1]}]}, [rules.Contains([A, B], [1])]),
        ({"type": 304, "cages": [{"cells": [0, 1], "value": "1203"}]}, [rules.LookAndSay([A, B], "1203")]),
        ({"type": 306, "cells": [0, 5]}, [rules.CountingCircles([A, F])]),
        (
            {"type": 400, "lines": [[0, 1], [3, 7], [1, 5]]},
            [rules.Renban([A, B, B, F]), rules.Renban([D, (1, 3)])],
        ),
        ({"type": 404, "lines": [[1, 2, 3]]}, [rules.RegionSumLine([B, C, D])]),
        ({"type": 404, "lines": [[1, 2], [2, 3], [1, 0]]}, [rules.EqualSums([[A, B], [C, D]])]),
        ({"type": 404, "lines": [[1, 2, 5]], "singleRegionTotals": True}, [rules.EqualSums([[B, F], [C]])]),
        ({"type": 405, "lines": [[0, 1, 2]]}, [rules.SequenceLine([A, B, C])]),
        ({"type": 406, "lines": [[0, 1]], "groups": [10, 20]}, [rules.GroupCycle([A, B], [[1, 3], [2, 4]])]),
        ({"type": 407, "lines": [[0, 1, 2]]}, [rules.Lockout([A, B, C], gap=2)]),
        (
            {"type": 408, "bulbsWithArrows": [{"bulbCells": [1, 0], "arrows": [[1, 2, 3]]}]},
            [rules.PillArrow([C, D], [A, B])],
        ),
        (outside(500, 3, 5, diagonal=1), [rules.LittleKiller([B, E], 5)]),
        (outside(501, 1, 0), [rules.Sandwich(LEFT, 0)]),
        (outside(503, 11, 2), [rules.Skyscraper(TOP[::-1], 2)]),
        (outside(504, 6, 3), [rules.NumberedRoom(TOP, 3)]),
    ],
)
def test_constraints_become_rules(constraint, expected):
    assert Board.parse(document(constraint)) == Board([0] * 16, rules=expected)


@pytest.mark.parametrize(
    ("dot", "ban", "is_lifted"),
    [
        (dots(200, 1), {"type": 15}, True),
        (dots(200, 2), {"type": 15}, False),
        (dots(201, 2), {"type": 15}, True),
        (dots(201, 3), {"type": 15}, False),
        (dots(201, 2, overrideNegativeDifferences=False), {"type": 15}, False),
        (dots(200, 3), {"type": 201, "negative": [2]}, True),
        (dots(200, 3, overrideNegativeRatios=False), {"type": 201, "negative": [2]}, False),
        (dots(202, 5), {"type": 202, "negative": [5, 10]}, False),
    ],
)
def test_which_dots_lift_a_negative_rule(dot, ban, is_lifted):
    assert Board.parse(document(ban, dot)).rules[-1].exempt == (((A, B),) if is_lifted else ())


def test_a_custom_grid():
    puzzle = {
        "type": "custom",
        "width": 3,
        "height": 2,
        "minDigit": 0,
        "maxDigit": 4,
        "cells": [{"value": 0, "given": True}],
    }
    free = Board.parse({"formatVersion": "1.5.0", "puzzle": puzzle})
    assert free == Board([1] + [0] * 5, layout=Layout.rectangle(2, 3, digits=range(5), lines=False))
    puzzle |= {"minDigit": 2, "cells": [], "constraints": [{"type": 2003}]}
    assert nonet.count_solutions({"formatVersion": "1.5.0", "sudoku": puzzle}) == 12


def test_in_the_oldest_files_zero_is_no_clue():
    old = document(outside(502, 1, 0), version="1.0.0", cells=[{"value": 0, "given": True}])
    assert Board.parse(old) == Board([0] * 16)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (document({"type": 100, "cells": [16]}), "cell 16 is off a 4x4 grid"),
        (document(dots(200, 1, edge=0)), "edge 0 is off"),
        (document(outside(502, 0, 3)), "does not look into the grid"),
        (document(cells=[{"value": 5, "given": True}]), "r1c1: 5 is not a digit from 1 to 4"),
        (document(version="2.0.0"), "version 1 of SudokuMaker's format"),
    ],
)
def test_damaged_input_is_an_error(value, message):
    with pytest.raises(ParseError, match=message):
        Board.parse(link(value))


def points(*places):
    return [{"x": x, "y": y} for x, y in places]


def symbol(x, y, **look):
    return {"type": 2002, "params": [{}, look], "symbols": [[x, y, 1]]}


@pytest.mark.parametrize(
    ("constraint", "description", "cells"),
    [
        (
            {"type": 1000, "definition": {"name": "Hid\x1b", "code": "exit()"}},
            r"JavaScript rule 'Hid\x1b'",
            [],
        ),
        ({"type": 777, "name": "New"}, "unknown type '777'", []),
        ({"type": 301, "cages": [], "allowRepeats": True}, "unknown field 'allowRepeats'", []),
        ({"type": 301, "cages": [{"cells": [], "unique": False}]}, "unknown field 'unique'", []),
        ({"type": 301, "cages": [{"cells": [0], "value": "<3"}]}, "an unknown form of 'type 301'", []),
        ({"type": 406, "lines": [[0, 1]], "groups": [6, 12]}, "an unknown form of 'type 406'", []),
        ({"type": 15, "solverIgnored": True}, "constraint drawn but not enforced 'type 15'", []),
        (
            {"type": 300, "thermometers": [[1, 0]], "solverIgnored": True},
            "constraint drawn but not enforced 'thermo, type 300' at r1c2",
            [B, A],
        ),
        ({"type": 2000, "lines": [points((1.5, 0.5), (1.6, 0.6), (0.5, 1.5))]}, "drawn line at r1c2", [B, E]),
        ({"type": 2001, "cages": [{"value": "7", "cells": [0, 4]}]}, "drawn cage '7' at r1c1", [A, E]),
        (symbol(1, 0.5, type="ellipse", rx=0.2), "drawn dot at r1c1", [A, B]),
        (symbol(1.5, 0.5, type="ellipse", rx=0.2), "drawn shape at r1c2", [B]),
        (symbol(1, 1, type="text", text="?"), "drawn text '?' at r1c1", [A, B, E, F]),
    ],
)
def test_what_cannot_be_applied_is_an_unapplied_part(constraint, description, cells):
    board = read_document(document(constraint)).board
    [part] = board.unapplied_parts
    assert (str(part), [*part.cells], board.applied) == (description, cells, Board([0] * 16))
    for writer in writing.write_fpuzzles, writing.write_iss:
        with pytest.raises(UnappliedRules, match="--applied-only"):
            writer(Record(board))


def test_prose_and_fog_go_into_other_editors():
    record = read_document(document({"type": 4000, "cells": [1]}, comment="Corners\nare odd."))
    assert record.board.unapplied == ("rules in prose 'Corners are odd.'",)
    for writer in writing.write_sudokupad, writing.write_iss_link:
        again = read_link(writer(record))
        assert (again.board, again.extras) == (record.board, {"foglight": ["R1C2"]})


def test_entries_and_centre_marks_are_progress():
    cells = [{"value": 1, "given": True}, {"value": 2}, {"candidates": 24}, {"cornerPencilMarks": 8}]
    record = read_document(document(cells=cells))
    assert (str(record.board), str(record.progress)) == ("1" + "." * 15, "12[34]" + "." * 13)


@pytest.mark.parametrize(("groups", "count"), [([2, 4, 8, 16, 32], 240), ([2, 4, 8, 16, 0], 0)])
def test_with_more_groups_than_cells_a_square_has_digits_of_different_groups(groups, count):
    value = document(
        {"type": 2003}, {"type": 16, "groups": groups}, type="custom", width=4, height=4, maxDigit=5
    )
    assert nonet.count_solutions(Board.parse(value), limit=1000) == count


def test_published_links(shared):
    lines = (shared / "corpus" / "variants" / "sudokumaker.jsonl").read_text(encoding="utf-8").splitlines()
    for row in map(json.loads, lines):
        board = Board.parse(row["input"])
        assert any("JavaScript" in part for part in board.unapplied) == (1000 in row["types"])
        assert not any("unknown" in part.kind for part in board.unapplied_parts)
        if row["checked"] == "unique":
            assert "".join(nonet.solve(board.applied, unique=True).rows()) == row["solution"]
