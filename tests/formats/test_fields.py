"""What stands beside a grid is harmless, applied or an unapplied part. It is never dropped in silence."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from support import P, S, changed
from written_forms import Q, nested, rows, text

from nonet import Board, rules
from nonet.formats import Failure, records, records_in_text, write
from nonet.formats.fields.keys import KEYS

SIX = "1....6" + "." * 24 + "2....5"
JIGSAW = "1...........2..."
MAP = "1112132233243444"
REGIONS = [[divmod(at, 4) for at in range(16) if MAP[at] == label] for label in "1234"]
WITH_REGIONS = Board(Board.parse(JIGSAW).cells, box=(1, 4), rules=[rules.Jigsaw(sorted(REGIONS))])
CAGE_MAP = "AABBCDDECFFEGGHH"
TOTALS = dict(zip("ABCDEFGH", [3, 7, 5, 5, 5, 5, 7, 3], strict=True))
CAGES = [([divmod(at, 4) for at in range(16) if CAGE_MAP[at] == label], TOTALS[label]) for label in TOTALS]
KILLER = Board([0] * 16, rules=[rules.Cage(*cage) for cage in CAGES])
DIAGONAL = Board.parse(P).with_rules(rules.Diagonal(), rules.Diagonal(rising=True))


def read(content, **options):
    """Each puzzle's Board and warnings, or its message. The fast path must not change them."""
    found = [], []
    for blocks, kept in enumerate(found):
        for entry in records_in_text(content, blocks=bool(blocks), **options):
            for item in entry.records() if hasattr(entry, "records") else [entry]:
                kept.append(str(item.error) if isinstance(item, Failure) else (item.board, *item.warnings))
    assert found[0] == found[1]
    return found[0]


def as_table(*objects):
    writer = csv.DictWriter(out := io.StringIO(), objects[0])
    writer.writeheader()
    writer.writerows(objects)
    return out.getvalue()


def as_lines(*objects):
    return text(map(json.dumps, objects))


both_kinds = pytest.mark.parametrize("write", [as_table, as_lines])


@pytest.mark.parametrize(
    "header",
    [
        "6 3 2",
        "3 2",
        "3x2",
        "6 6 3 2",
        "6\n3\n2",
        "6,3,2",
        "box: 3x2",
        "# box size = 3 x 2",
        "box_height = 3;\nbox_width = 2;",
    ],
)
def test_a_header_gives_the_boxes_of_every_grid_under_it(header):
    grid = text(rows(SIX, "0", " ", side=6))
    assert read(f"{header}\n{grid}\n{grid}") == [(Board.parse(SIX, box=(3, 2)),)] * 2
    assert read(f"{header}\n{grid}", box=(2, 3)) == [(Board.parse(SIX),)]


@pytest.mark.parametrize("header", ["6 6", "6\n1", "6", "1 6"])
def test_other_headers_leave_the_boxes(header):
    assert read(text([header, *rows(SIX, "0", " ", side=6)])) == [(Board.parse(SIX),)]


def test_a_header_with_its_columns_first_is_told_by_the_givens():
    grid = changed(SIX.ljust(81, "."), 2, 5, "1")[:36]  # r3c2 shares a box of 3x2 with r1c1.
    ((board, warning),) = read(text(["6 3 2", *rows(grid, side=6)]))
    assert board.box == (2, 3) and "2 rows of 3" in warning


def test_other_numbers_are_no_boxes():
    assert read(text(["Book 3, puzzle 2", *rows(SIX, side=6)])) == [(Board.parse(SIX),)]


@pytest.mark.parametrize(
    "unit",
    [
        lambda words: text([words, *rows(), ""]),
        lambda words: text([f"# {words}", "by someone", *rows(), ""]),
        lambda words: text([f"# {words}", P]),
        lambda words: f"{P} # {words}\n",
        lambda words: f"{words},{P},{S}\n",
        lambda words: as_lines({"puzzle": P, "source": words}),
    ],
)
def test_words_in_titles_and_comments_are_harmless(unit):
    assert read("".join(map(unit, ["Sudoku-A"] * 12 + ["Sudoku-X", "Sudoku-A"]))) == [(Board.parse(P),)] * 14


def test_a_mention_of_a_variant_that_was_read_is_harmless():
    assert read(text(["Jigsaw Sudoku", *rows(JIGSAW, side=4), *rows(MAP, side=4)])) == [(WITH_REGIONS,)]


def test_a_table_is_not_taken_for_its_first_column():
    assert read(as_table({"url": "https://example.org/7", "puzzle": P})) == [(Board.parse(P),)]


@both_kinds
@pytest.mark.parametrize(
    "fields",
    [
        {"box": "3x2"},
        {"boxSize": [3, 2]},
        {"block_rows": 3, "block_cols": 2},
        {"box_width": 2.0},
        {"rows_per_box": 3},
        {"subgrid": "3x2"},
        {"regions": "112233" * 3 + "445566" * 3},
    ],
)
def test_fields_give_the_boxes(write, fields):
    assert read(write({"puzzle": SIX, **fields})) == [(Board.parse(SIX, box=(3, 2)),)]


@both_kinds
@pytest.mark.parametrize(
    "fields",
    [
        {"variant": "diagonal"},
        {"Type": "X-Sudoku"},
        {"variants": ["classic", "Sudoku X"]},
        {"is_diagonal": True},
        {"isDiagonal": "yes"},
        {"options": ["diagonal"]},
        {"variant": {"name": "x"}},
        {"rules": "diagonal"},
        {"constraints": {"diagonal": True, "antiKnight": False}},
        {
            "meta": {
                "source": "a long way from here, and long enough for anyone to look in",
                "kind": "diagonal",
            }
        },
    ],
    ids=str,
)
def test_a_named_variant_is_applied(write, fields):
    assert read(write({"puzzle": P, **fields})) == [(DIAGONAL,)]


@both_kinds
def test_a_variant_among_many_classics_is_not_missed(write):
    kinds = ["classic", "", "standard"] * 10 + ["windoku + anti-king", "classic"]
    found = read(write(*({"puzzle": P, "solution": S, "type": kind} for kind in kinds)))
    assert [len(board.rules) for (board,) in found] == [0] * 30 + [2, 0]


@both_kinds
@pytest.mark.parametrize("name", ["regions", "zones", "jigsaw_layout", "layout"])
@pytest.mark.parametrize(
    "value",
    [
        MAP,
        MAP.translate(str.maketrans("1234", "dcba")),
        [int(label) - 1 for label in MAP],
        [list(map(int, row)) for row in rows(MAP, side=4)],
        rows(MAP, side=4),
        [float(label) for label in MAP],
        {f"r{at // 4 + 1}c{at % 4 + 1}": MAP[at] for at in reversed(range(16))},
        REGIONS,
        [[f"r{row + 1}c{column + 1}" for row, column in cells] for cells in REGIONS],
    ],
    ids=str,
)
def test_regions_of_any_type(write, name, value):
    assert read(write({"puzzle": JIGSAW, name: value})) == [(WITH_REGIONS,)]


@both_kinds
@pytest.mark.parametrize(
    "fields",
    [
        {"cages": [{"cells": cells, "sum": total} for cells, total in CAGES]},
        {
            "killer_cages": [
                {"result": total, "indices": [[row + 1, column + 1] for row, column in cells]}
                for cells, total in CAGES
            ]
        },
        {"cages": [[total, [4 * row + column for row, column in cells]] for cells, total in CAGES]},
        {"cage_map": CAGE_MAP, "sums": TOTALS, "variant": "killer"},
        {"cages": rows(CAGE_MAP, side=4), "totals": list(TOTALS.values())},
    ],
)
def test_cages(write, fields):
    assert read(write({"puzzle": "." * 16, **fields})) == [(KILLER,)]
    assert read(as_lines(fields)) == [(KILLER,)]


@both_kinds
@pytest.mark.parametrize(
    "fields",
    [
        {"variant": "killer"},
        {"variant": "Jigsaw Sudoku"},
        {"variant": "moon"},
        {"type": "arrow sudoku"},
        {"regions": "1122" * 20},
        {"regions": ["EU", "US"]},
        {"regions": True},
        {"zones": [[1, 2], [3]]},
        {"cages": "10:r1c1,r1c2"},
        {"cages": [[1]]},
        {"cages": [{"cells": [[1, 1], [1, 2]], "sum": 8}]},
        {"cages": [{"cells": [0, 1], "target": 8, "op": "*"}]},
        {"sums": [3, 7]},
        {"thermometers": [[0, 1, 2]]},
        {"arrows": "r1c1 r1c2"},
        {"diagonal": "main"},
        {"antiBishop": True},
        {"category": "NRC"},
        {"task": "killer_sudoku"},
        {"tags": ["easy", "diagonal"]},
        {"jaulas": [[8, [0, 1]]]},
        {"kaefige": [{"zellen": [[0, 0], [0, 1]], "summe": 8}]},
        {"anything": [[1] * 9] * 9},
        {"groups": [[2, 3], [5, 6]]},
        {"eliminations": ["r1c3-4"]},
        {"visual_elements": '[{"type": "line"}]'},
    ],
    ids=str,
)
def test_what_may_be_a_rule_is_an_unapplied_part(write, fields):
    (name,), harmless = fields, dict.fromkeys(fields, "")
    found = read(write(*({"puzzle": P, **(fields if number % 7 == 6 else harmless)} for number in range(21))))
    assert {board.applied for (board,) in found} == {Board.parse(P)}
    assert [len(board.unapplied) for (board,) in found] == ([0] * 6 + [1]) * 3
    assert found[6][0].unapplied[0].lower().startswith(f"the field '{name.lower()}")


@both_kinds
def test_prose_is_an_unapplied_part_whatever_it_says(write):
    texts = [
        "Normal Sudoku rules apply.",
        "Digits on a line increase. " * 3,
        "Digits on a line increase. " * 4,
    ]
    boards = [board for (board,) in read(write(*({"puzzle": P, "rules": text} for text in texts)))]
    assert len(set(boards)) == 3 and all(board.unapplied[0].startswith("rules in prose") for board in boards)


@both_kinds
def test_a_box_that_cannot_be_is_an_error(write):
    assert "do not tile" in read(write({"puzzle": P, "box": "2x3"}))[0]


@both_kinds
def test_ordinary_data_sets_stay_quiet(write):
    fields = {
        "id": 7,
        "source": "forum",
        "rating": 2.5,
        "clues": 30,
        "givens": 30,
        "difficulty": "killer",
        "type": "easy",
        "tags": ["x-wing", "diagonal symmetry"],
        "note": "a complex sudoku, or a sudoku x-wing drill",
        "steps": [{"cells": [[0, 2], [0, 3]], "value": 4}],
        "category": "king",
        "symmetry": "diagonal",
        "region": "Europe",
        "timezone": "UTC",
        "shape": [9, 9],
        "box_size": 3,
        "variant": "classic",
        "diagonal": False,
        "cages": [],
        "group": 3,
        "mask": "10" * 40 + "1",
        "moves": [[0, 2, 4], [0, 3, 6]],
        "prediction": "1" * 81,
        "total": 12,
        "rules": "Classic.",
        "name": "Windoku 12",
        "prompt": "Solve this. Both diagonals hold each digit once.",
        "map": "1112132233243444",
        "visual_elements": "[]",
        "state": "new",
        "num_regions": 9,
    }
    assert read(write(*[{"puzzle": P, "solution": S, **fields}] * 3)) == [(Board.parse(P),)] * 3


def test_a_wrapper_speaks_for_its_puzzles():
    for puzzles in ([P, P], [{"grid": nested()}] * 2):
        for indent in (None, 1):
            assert read(json.dumps({"variant": "x", "puzzles": puzzles}, indent=indent)) == [(DIAGONAL,)] * 2
    assert read(json.dumps({"puzzles": [{"grid": P}], "variant": "x"}, indent=1)) == [(DIAGONAL,)]
    late = read(json.dumps({"puzzles": [{"grid": P}] * 1000, "variant": "x"}, indent=1))
    assert "above 'variant' were read without it" in late[-1]


@pytest.mark.parametrize(
    "content",
    [
        text(["4 4", *rows(JIGSAW, "-", " ", 4), *rows(MAP, "", " ", 4)]),
        text(
            [
                *rows(JIGSAW, side=4),
                "",
                "Regions",
                *rows(MAP.translate(str.maketrans("1234", "ABCD")), side=4),
            ]
        ),
        text([*rows(MAP.translate(str.maketrans("1234", "0123")), "", ",", 4), "", *rows(JIGSAW, side=4)]),
        text([JIGSAW, MAP]),
        text([f"{JIGSAW} {MAP}"]),
        text([f"{JIGSAW},{MAP.translate(str.maketrans('1234', 'abcd'))}"]),
        text([json.dumps([JIGSAW, MAP])]),
        text(["[Puzzle]", *rows(JIGSAW, side=4), "[Layout]", *rows(MAP, side=4)]),
        text([f"puzzle: {JIGSAW}", f"regions: {MAP}"]),
        text(
            [
                f"start = {[list(row) for row in rows(JIGSAW, side=4)]};",
                f"region = [|{'|'.join(rows(MAP, '', ',', 4))}|];",
            ]
        ),
    ],
)
def test_a_region_map_beside_a_grid(content):
    assert read(content) == [(WITH_REGIONS,)]
    assert read(f"{content}\n{content}") == [(WITH_REGIONS,)] * 2


def test_a_map_under_a_puzzle_and_its_solution():
    solved = "1" + "3" * 11 + "2333"
    found = read(text([*rows(JIGSAW, side=4), "", *rows(solved, side=4), "", *rows(MAP, side=4)]))
    assert [board.rules for (board,) in found] == [WITH_REGIONS.rules] * 2


def test_a_map_under_one_of_many_grids():
    bands = "".join(str(row) * 9 for row in range(1, 10))
    found = read(text(row for grid in [*[P, Q] * 10, bands, P] for row in [*rows(grid), ""]))
    assert [board.box for (board,) in found] == [(3, 3)] * 19 + [(1, 9), (3, 3)]


@pytest.mark.parametrize(
    "totals",
    [
        text(f"{label} = {total}" for label, total in TOTALS.items()),
        "Sums\n3 7 5 5 5 5 7 3\n",
        "3 . 7 .\n5 5 . 5\n. 5 . .\n7 . 3 .\n",
    ],
)
def test_a_killer_as_a_map_and_totals(totals):
    assert read(text([*rows(CAGE_MAP, side=4), "", totals])) == [(KILLER,)]


def test_a_killer_as_lines_of_cells():
    lines = [
        f"{total}: " + " ".join(f"r{row + 1}c{column + 1}" for row, column in cells) for cells, total in CAGES
    ]
    assert read(text(lines)) == read(text([*rows("." * 16, side=4), "", *lines])) == [(KILLER,)]


def test_other_lines_about_cells_are_reported():
    ((board,),) = read(text([*rows(), "r1c3 > r1c4", "r1c3<>4"]))
    assert board.unapplied == ("the field 'lines about cells'",)


def test_a_map_of_extra_regions_is_no_second_puzzle():
    windows = "." * 9 + ".111.222." * 3 + "." * 9 + ".333.444." * 3 + "." * 9
    ((board,),) = read(text([*rows(), "", *rows(windows)]))
    assert board.unapplied == ("the field 'region map'",)


@pytest.mark.parametrize(
    "content",
    [
        f"{P} variant=x",
        f"{P} # Variant: diagonal",
        text(["puzzle sudoku", "options diagonals", *rows()]),
        f"{P} diagonal=1",
        text(["# diagonal: true", P]),
        f"solve({nested()}, variant='x')",
        text([f"puzzle: {P}", "variants:", "  - diagonal"]),
    ],
)
def test_a_variant_named_in_plain_text(content):
    assert read(content) == [(DIAGONAL,)]
    assert read(text([f"{Q} # easy"] * 3 + [f"{P} # variant: x"]))[-1] == (DIAGONAL,)


def test_a_killer_in_a_model_file():
    numbers = [[ord(label) - 64 for label in row] for row in rows(CAGE_MAP, side=4)]
    assert read(f"letting cage be {numbers}\nletting total be {list(TOTALS.values())}\n") == [(KILLER,)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (text(rows(CAGE_MAP, side=4)), "cages"),
        (text([*rows(CAGE_MAP, side=4), "A = 3"]), "'B' has no total"),
        (json.dumps([{"sum": 3, "cells": [[0, 0], [0, 1]]}, {"sum": 7, "cells": [[0, 2]]}]), "cages"),
        (f"regions: {MAP}\n", "regions"),
    ],
)
def test_a_part_of_a_puzzle_is_one_refusal(content, words):
    (message,) = read(content)
    assert words in message


def test_a_field_at_the_head_of_a_list_holds_for_all():
    first, second = read(text(["# variant: diagonal", P, P]))
    assert first == (DIAGONAL,)
    assert second[0] == DIAGONAL and "above an earlier puzzle" in second[1]
    assert read(text(["variant: x", *rows(), "variant: classic", *rows()])) == [
        (DIAGONAL,),
        (Board.parse(P),),
    ]


PLAYED = changed(P, 1, 3, "4")


@pytest.mark.parametrize(
    "content",
    [
        as_lines({"puzzle": P, "current": PLAYED}),
        as_lines({"board": nested(PLAYED), "initial": nested()}),
        as_lines({"grid": PLAYED, "fixed": [cell != "." for cell in P]}),
        as_lines({"grid": PLAYED, "locked": [int(cell != ".") for cell in P]}),
        as_lines({"grid": PLAYED, "editable": [cell == "." for cell in P]}),
        as_lines({"board": PLAYED, "clues": P}),
        text([*rows(), "Progress:", *rows(PLAYED)]),
    ],
)
def test_a_players_grid_is_progress(content):
    (record,) = records_in_text(content)
    assert (str(record.board), str(record.progress)) == (P, PLAYED)


@pytest.mark.parametrize(("blank", "hole"), ["..", "0."])
def test_a_samurai_is_no_21x21(blank, hole):
    canvas = [row.ljust(21, hole) for row in rows(P, blank)] + [hole * 21] * 12
    (message,) = read(text(canvas))
    assert "--layout samurai" in message
    assert read(text(canvas), box=(3, 7))[0][0].size == 21


@pytest.mark.parametrize("mark", ["#N/A", "#REF!", "#DIV/0!", "#WERT!", "#¡VALOR!"])
def test_a_spreadsheets_error_is_named(mark):
    for between in (",", "\t", " ", ";"):
        for at in (0, 40, 80):
            cells = [*P[:at].replace(".", "0"), mark, *P[at + 1 :].replace(".", "0")]
            (message,) = read(text(between.join(cells[start : start + 9]) for start in range(0, 81, 9)))
            assert f"r{at // 9 + 1}c{at % 9 + 1}: '{mark}' is a spreadsheet's mark" in message
    for lines in (
        [mark, P],
        [P, mark],
        [f"{mark},{S}", f"{P},{S}"],
        ["puzzle,solution", f"{mark},{S}", f"{P},{S}"],
    ):
        found = read(text(lines))
        assert len(found) == 2 and any(mark in item for item in found if isinstance(item, str))


def workbook(table, **more_sheets):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for sheet, content in [
        (book.active, table),
        *((book.create_sheet(name), more_sheets[name]) for name in more_sheets),
    ]:
        for row in content:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def test_a_sheet_of_regions_belongs_to_the_sheet_before_it():
    (record,) = records(workbook([*map(list, rows(JIGSAW, side=4))], Regions=[*map(list, rows(MAP, side=4))]))
    assert record.board == WITH_REGIONS


def test_formulas_without_values_are_named():
    grid = nested(P, None)
    grid[0][0], grid[8][8] = "=2+3", "=3*3"
    (failure,) = records(workbook(grid))
    assert "the formulas in A1, I9 have no stored value" in str(failure.error)
    (failure,) = records(workbook([["=1+1"] * 9] * 9))
    assert "A1, B1" in str(failure.error)


def test_formulas_in_another_column_are_harmless():
    (record,) = records(workbook([["puzzle", "length"], [P, "=LEN(A2)"]]))
    assert (str(record.board), record.warnings) == (P, ())


def test_a_dict_is_read_as_its_json_is():
    assert Board.parse({"grid": JIGSAW, "regions": REGIONS}) == WITH_REGIONS
    assert Board.parse({"grid": P, "variant": "killer"}).unapplied == ("the field 'variant: killer'",)


@pytest.mark.parametrize("mode", [{}, {"mode": None}])
def test_overlapping_grids_without_their_mode_are_refused(mode):
    grids = {name: {"grid": nested(P)} for name in ("primary", "secondary")}
    (message,) = read(json.dumps({"grids": grids} | mode))
    assert "these grids need a mode" in message


def test_the_manual_lists_every_key_that_changes_a_puzzle():
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(\w+)`", manual.partition("## Keys")[2].partition("\n## ")[0]))
    changing = {key for role in KEYS.keys() - {"clues", "tags", "note"} for key in KEYS[role].split()}
    assert listed - {"true"} == changing


@pytest.mark.parametrize("note", ["box=3x2", "layout=samurai", "alphabet=A-F"])
@pytest.mark.parametrize("comment", ["I tried {}", '"so, {}, then"', "{} is wrong"])
def test_a_note_among_the_words_of_a_field_changes_nothing(note, comment):
    assert read(f"puzzle,comment\n{SIX},{comment.format(note)}\n") == [(Board.parse(SIX),)]


@pytest.mark.parametrize("row", ["{} box=3x2,words here", "{},box=3x2", "# box=3x2\n{},words here"])
def test_a_note_of_its_own_holds_in_a_table(row):
    assert read(f"puzzle,comment\n{row.format(SIX)}\n") == [(Board.parse(SIX, box=(3, 2)),)]


def test_version_1_keeps_its_texts_and_reads_an_answer_beside_them():
    stored = json.loads(write(Board.parse(P), "json", title="Monday", author="Ann"))
    [record] = records_in_text(json.dumps(stored | {"solution": S}))
    assert (stored["version"], record.title, record.author) == (1, "Monday", "Ann")
    assert (record.board, record.answer) == (Board.parse(P), Board.parse(S))
    [record] = records_in_text(write(Board.parse(P), "json", rules_text="As usual."))
    assert (record.board, record.rules_text) == (Board.parse(P), "As usual.")
