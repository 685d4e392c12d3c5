import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from rule_cases import CASES, Draw

import nonet
from nonet import Board, Layout, NonetWarning, ParseError, render, rules, unapplied
from nonet.drawing.sudokupad import sudokupad_link
from nonet.formats import records_in_text
from nonet.formats.editors import lzstring
from nonet.formats.results import Record
from nonet.unapplied import UnappliedPart

pytestmark = pytest.mark.filterwarnings("ignore:the link has no")

ROW = [(0, column) for column in range(4)]
CHAOS = rules.ChaosConstruction()
WITH_EXTRA_CELLS = {
    "ChaosArrow": [CHAOS, rules.ChaosArrow((1, 1))],
    "ChaosConstruction": [CHAOS],
    "ChaosCount": [CHAOS, rules.ChaosCount((1, 1))],
    "Doppelganger": [rules.Doppelganger()],
    "ExtraCells": [rules.ExtraCells([(7, 0)])],
}


def test_every_rule_has_a_look_of_its_own():
    boards = {name: Board([0] * 36, rules=[case(Draw(name, 6))[0]]) for name, case in CASES.items()}
    wider = Layout.rectangle(4, 4, box=(2, 2), digits=range(5))
    boards |= {name: Board([0] * 16, layout=wider, rules=listed) for name, listed in WITH_EXTRA_CELLS.items()}
    assert set(boards) == set(rules.__all__) - {"Rule", "primitives"}
    bare = [Board([0] * 36), Board([0] * 16, layout=wider)]
    assert len({*map(render, [*boards.values(), *bare])}) == len(boards) + 2


def test_rules_on_the_same_cells_look_different():
    pictures = {}
    for name in rules.__all__:
        for arguments in ((), (3,), ([3],), ("13",), ([[1, 3], [2, 4]],)):
            try:
                pictures[name] = render(Board([0] * 16, rules=[getattr(rules, name)(ROW, *arguments)]))
            except (TypeError, ParseError):
                continue
            break
    assert len(set(pictures.values())) == len(pictures) > 40


@pytest.mark.parametrize("shape", ["zero", "wide", "free"])
def test_every_rule_is_drawn_on_other_layouts(shape):
    for name, case in CASES.items():
        draw = Draw(name, shape)
        bare = Board([0] * len(draw.all), layout=draw.layout)
        try:
            board = bare.with_rules(case(draw)[0])
        except ParseError:
            continue
        assert render(board) != render(bare), name
        assert 'stroke-width="0"' not in render(board), name


def test_a_rule_with_no_mark_gets_a_line_and_a_caption():
    svg = render(Board([0] * 16, rules=[rules.Regex(ROW, "1.*")]))
    assert 'points="50,50 150,50 250,50 350,50"' in svg
    assert "regex" in svg


def test_digits_from_zero_and_extra_cells_are_shown_at_face_value():
    layout = Layout.rectangle(1, 2, digits=range(2))
    board = Board([1, 0], layout=layout, rules=[rules.ExtraCells([(3, 0)]), rules.Clone([(3, 0)], [(0, 1)])])
    svg = render(board, show="solution")
    assert (svg.count(">0<"), svg.count(">1<"), svg.count(">2<"), svg.count(">r4c1<")) == (1, 2, 0, 1)


def test_a_jigsaw_has_walls_as_thick_as_its_frame():
    svg = render(nonet.generate(kind="jigsaw", size=6, seed=1))
    widths = re.findall(r'<polygon [^>]*stroke-width="([0-9.]+)"', svg)
    assert widths == ["7"] * 7


def test_a_solved_chaos_construction_shows_its_regions():
    board = Board([0] * 16, box=(1, 4), rules=[CHAOS])
    assert render(board, show="solution").count("<polygon") == render(board).count("<polygon") + 4


def test_a_sudokupad_link_has_drawings_for_the_keys_that_sudokupad_does_not_show():
    added = [rules.Lockout(ROW), rules.DoubleArrow(ROW), rules.RowIndexer(ROW[:1])]
    board = Board([0] * 16, candidates=[[1, 2]] + [None] * 15, rules=added)
    link = sudokupad_link(Record(board))
    puzzle = json.loads(lzstring.decompress(unquote(link.partition("/fpuzzles")[2])))
    assert [len(puzzle[key]) for key in ("line", "circle", "rectangle")] == [2, 2, 3]
    assert puzzle["grid"][0][0]["centerPencilMarks"] == [1, 2]
    [record] = records_in_text(link)
    assert record.board == board and not any("ignored" in warning for warning in record.warnings)


def test_a_sudokupad_link_draws_what_f_puzzles_cannot_hold():
    board = nonet.generate(kind="small-samurai", seed=1).with_rules(rules.Cage(ROW[:2], 3))
    with pytest.warns(NonetWarning, match="does not read back"):
        link = sudokupad_link(Record(board))
    payload = link.removeprefix("https://sudokupad.app/scl").partition("?")[0]
    puzzle = json.loads(lzstring.decompress(unquote(payload)))
    shown = ["".join(cell.get("value", ".") for cell in row) for row in puzzle["cells"]]
    assert shown == [row.replace("#", ".") for row in board.rows()]
    assert puzzle["metadata"]["norowcol"] and puzzle["cages"][0]["value"] == "3"
    assert (len(puzzle["regions"]), len(puzzle["cages"])) == (len(board.layout.boxes), 41)


PARTS = [
    UnappliedPart(unapplied.PROSE, "Lines rise."),
    UnappliedPart("unknown key", "antiBishop"),
    UnappliedPart(unapplied.LINE, cells=tuple(ROW)),
    UnappliedPart(unapplied.DOT, cells=((1, 0), (1, 1))),
    UnappliedPart(unapplied.SHAPE, cells=((2, 2),)),
    UnappliedPart(unapplied.TEXT, "<b>", ((-1, 0),)),
    UnappliedPart(unapplied.CAGE, "7", ((3, 0), (3, 1))),
    UnappliedPart(unapplied.CAGE_LABEL, ">6", ((3, 3),)),
    UnappliedPart(unapplied.SHADING, cells=((2, 0),)),
]


@pytest.mark.parametrize("part", PARTS, ids=str)
def test_a_picture_names_an_unapplied_part_and_draws_its_cells(part):
    def drawn(part):
        root = ElementTree.fromstring(render(Board([0] * 16).with_unapplied(part)))
        return [element.text for element in root.iter() if element.text and element.text.strip()], len(
            [*root.iter()]
        )

    texts, count = drawn(part)
    assert "not applied" in " ".join(texts) and part.kind in " ".join(texts)
    assert not part.cells or count > drawn(part._replace(cells=((99, 99),)))[1]
    assert not (part.cells and part.text) or part.text in texts


def test_a_drawn_link_shows_unapplied_parts_and_keeps_the_solution_and_the_fog():
    solution = nonet.solve(Board([0] * 16))
    record = Record(Board([0] * 16).with_unapplied(*PARTS), answer=solution, extras={"fogofwar": ["R1C1"]})
    with pytest.warns(NonetWarning, match="does not read back"):
        payload = sudokupad_link(record).removeprefix("https://sudokupad.app/scl").partition("?")[0]
    puzzle = json.loads(lzstring.decompress(unquote(payload)))
    assert re.fullmatch("Lines rise.\n\nnot applied.*antiBishop.*drawn line.*", puzzle["metadata"]["rules"])
    assert [[0.5, column + 0.5] for column in range(4)] in [line["wayPoints"] for line in puzzle["lines"]]
    assert puzzle["metadata"]["solution"] == str(solution)
    assert puzzle["foglight"] == [[0, 0], [0, 1], [1, 0], [1, 1]]
