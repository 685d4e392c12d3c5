import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from support import P, S, changed

import nonet
from nonet import Board, render
from nonet.rules import Cage, GreaterThan, Jigsaw, LittleKiller, Pairwise, Sandwich

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '</text><script>alert("&")</script>'
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")


def elements(svg, tag):
    return list(ElementTree.fromstring(svg).iter(SVG + tag))


def texts_by_cell(svg):
    """A cell is 100 units wide."""
    cells = {}
    for text in elements(svg, "text"):
        cells.setdefault((float(text.get("y")) // 100, float(text.get("x")) // 100), []).append(text)
    return cells


def as_line(svg):
    cells = texts_by_cell(svg)
    return "".join(cells[divmod(i, 9)][0].text if divmod(i, 9) in cells else "." for i in range(81))


def red_cells(svg):
    return {cell for cell, [text, *_] in texts_by_cell(svg).items() if text.get("fill") == "#c81e2b"}


def pdf_pages(pdf):
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return text.decode().split("\f")[:-1]


def test_digits_stand_in_their_cells():
    assert as_line(render(P)) == P
    assert Board.parse(P)._repr_svg_() == render(P)


def test_a_solution_sets_the_givens_apart():
    svg = render(P, show="solution")
    assert as_line(svg) == S
    assert [bool(text.get("font-weight")) for text in elements(svg, "text")] == [cell != "." for cell in P]


def test_candidates_and_pencilmarks():
    cells = texts_by_cell(render(".....1..1.43.31.", show="candidates"))
    assert [text.text for text in cells[0, 0]] == ["2", "3"]
    cells = texts_by_cell(render(Board([0] * 16, candidates=[[1, 4]] + [None] * 15)))
    assert {cell: [text.text for text in texts] for cell, texts in cells.items()} == {(0, 0): ["1", "4"]}


def test_clashes_and_conflicts_are_marked():
    assert red_cells(render(P)) == red_cells(render(P, show="conflict")) == set()
    assert red_cells(render(changed(P, 1, 3, "6"))) == {(0, 2), (1, 0)}
    typo = changed(P, 1, 3, "1")
    svg = render(typo, show="conflict")
    assert red_cells(svg) == set(nonet.explain(typo).cells)
    assert [(ring.get("cx"), ring.get("cy")) for ring in elements(svg, "circle")] == [("250", "50")]


def test_a_rule_in_a_conflict_is_marked():
    cages = Cage([(0, 0), (0, 1)], 3), Cage([(0, 2), (0, 3)], 4), Cage([(3, 0), (3, 1)], 5)
    assert red_cells(render(Board([0] * 16, rules=cages), show="conflict")) == {(0, 0), (0, 2)}


@pytest.mark.parametrize("show", ["solution", "candidates"])
def test_what_does_not_exist_is_not_drawn(show):
    with pytest.raises(nonet.Unsolvable):
        render(changed(P, 1, 3, "1"), show=show)


def test_each_rule_has_a_look_of_its_own(every_rule):
    pictures = {render(Board([0] * 16, rules=rules)) for rules in ([], *([rule] for rule in every_rule))}
    assert len(pictures) == len(every_rule) + 1
    assert elements(render(Board([0] * 16, rules=every_rule)), "polyline")


def test_a_cage_is_outlined_inside_its_cells():
    svg = render(Board([0] * 16, rules=[Cage([(0, 0), (0, 1), (1, 1)], 7)]))
    [outline] = [shape for shape in elements(svg, "polygon") if shape.get("stroke-dasharray")]
    assert outline.get("points") == "190,10 190,190 110,190 110,90 10,90 10,10"
    assert [text.text for text in texts_by_cell(svg)[0, 0]] == ["7"]


def test_a_greater_than_sign_points_at_the_smaller_digit():
    sign = elements(render(Board([0] * 16, rules=[GreaterThan([(0, 1), (0, 0)])])), "polyline")[-1]
    upper, tip, lower = (float(point.split(",")[0]) for point in sign.get("points").split())
    assert tip < upper == lower


def test_outside_clues_stay_in_the_picture_and_apart():
    rules = Sandwich([(0, column) for column in range(4)], 5), LittleKiller([(1, 0), (2, 1), (3, 2)], 9)
    svg = render(Board([0] * 16, rules=rules))
    cells = texts_by_cell(svg)
    assert (cells[0, -1][0].text, cells[-1, -2][0].text) == ("5", "9")
    left, top = map(float, re.search(r"translate\((\S+) (\S+)\)", svg).groups())
    assert left > 180 and top > 80


def test_a_jigsaw_has_borders_and_no_boxes():
    regions = [[(0, 0), (0, 1), (1, 0)], [(0, 2), (1, 2), (1, 1)], [(2, 0), (2, 1), (2, 2)]]
    svg = render(Board([0] * 9, rules=[Jigsaw(regions)]))
    assert [len(shape.get("points").split()) for shape in elements(svg, "polygon")] == [4, 6, 6, 4]
    assert {line.get("stroke-width") for line in elements(svg, "polyline")} == {"1.8"}


@pytest.mark.parametrize(("size", "last"), [(1, "1"), (16, "G"), (49, "49")])
def test_any_size(size, last):
    assert [text.text for text in elements(render(Board([size] + [0] * (size**2 - 1))), "text")] == [last]


@pytest.mark.parametrize("form", [list, tuple, iter, lambda lines: [*map(Board.parse, lines)]])
def test_several_puzzles_make_one_document(form):
    groups = elements(render(form([P, S, ".....1..1.43.31."]), title=["a", None, "c"]), "g")
    assert [len(group.findall(SVG + "text")) for group in groups] == [31, 81, 7]
    assert len({group.get("transform") for group in groups}) == 3


def test_rows_are_one_puzzle():
    cells = np.array(Board.parse(P).cells)
    assert render(Board.parse(P).rows()) == render(cells.reshape(9, 9)) == render(P)
    assert render(np.array([cells, cells])) == render([P, P])


def test_titles_stay_text():
    svg = render(P, title=MARKUP)
    assert elements(svg, "text")[-1].text == elements(svg, "title")[0].text == MARKUP
    assert not elements(svg, "script")
    assert elements(render(P, title="a\x00\ud800\n"), "title")[0].text == r"a\x00\ud800\n"


@pytest.mark.parametrize(
    "title", ["A long title " * 12 + "ends here", "ナンバープレース" * 12, "می\u200cخواهم"]
)
def test_an_svg_shows_the_whole_of_a_title(title):
    lines = elements(render(Board([0] * 81), title=title), "text")
    assert "".join(line.text for line in lines).replace(" ", "") == title.replace(" ", "")
    assert len(lines) == len({line.get("y") for line in lines})
    assert all(len(line.text) < 60 for line in lines)
    assert {line.get("direction") for line in lines} == {"rtl" if "\u200c" in title else None}


@pytest.mark.parametrize("to", ["svg", "pdf"])
def test_a_title_that_cannot_fit_is_refused(to):
    with pytest.raises(nonet.NonetError, match=r"'long long .* is too long: about \d+ of its characters fit"):
        render(P, to=to, title="long " * 1000)


def test_a_long_legend_is_wrapped():
    rule = Pairwise.where([(0, 0), (0, 1)], lambda a, b: a != b, range(1, 10))
    legend = " ".join(text.text for text in elements(render(Board([0] * 81, rules=[rule])), "text"))
    assert legend == "each step: " + " ".join(f"{a}-{b}" for a, b in rule.pairs)


@needs_poppler
def test_a_pdf_has_several_puzzles_a_page(every_rule):
    titles = [f"Nr{number}" for number in range(7)]
    pages = pdf_pages(render([P] * 6 + [Board([0] * 16, rules=every_rule)], to="pdf", title=titles))
    assert [sorted(re.findall(r"Nr\d", page)) for page in pages] == [titles[:6], titles[6:]]
    assert len(pdf_pages(render([P] * 3, to="pdf", per_page=1, paper="letter"))) == 3
    assert "é (a) \\ <b>" in pdf_pages(render(P, to="pdf", title="é (a) \\ <b>"))[0]


def test_a_pdf_is_reproducible():
    assert render(P, to="pdf") == render(P, to="pdf")


@pytest.mark.parametrize(
    ("title", "cause"),
    [("数独", "no font here has '数'"), ("סודוקו", "runs from right to left"), ("सुडोकू", "joins the letter")],
)
def test_text_that_a_pdf_cannot_set_is_refused(title, cause):
    with pytest.raises(nonet.NonetError, match=cause):
        render(P, to="pdf", title=title)
    with pytest.raises(nonet.NonetError, match=cause):
        nonet.book(["." * 81], title=title)  # Before any puzzle is solved.


def test_a_pdf_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "reportlab.pdfgen.canvas", None)
    with pytest.raises(nonet.NonetError, match=r'pip install "\.\[pdf\]"'):
        render(P, to="pdf")


@pytest.mark.parametrize(
    ("puzzles", "options", "complaint"),
    [
        ([], {}, "no puzzle"),
        ([P, P[:-1]], {}, "puzzle 2"),
        (P, {"to": "png"}, "svg, pdf"),
        (P, {"show": "all"}, "show must be"),
        (P, {"paper": "a0"}, "a4, letter"),
        (P, {"per_page": 0}, "per_page"),
        (P, {"title": ["a", "b"]}, "2 titles"),
    ],
)
def test_bad_arguments(puzzles, options, complaint):
    with pytest.raises(nonet.ParseError, match=complaint):
        render(puzzles, **options)


@needs_poppler
@pytest.mark.parametrize(("paper", "size"), [("a5", "419.53 x 595.28"), ("6x9", "432 x 648")])
def test_a_pdf_has_its_paper_and_embeds_its_fonts(paper, size):
    pdf = render([P, P], to="pdf", paper=paper, title="Café")
    about, fonts = (
        subprocess.run([tool, "-"], input=pdf, capture_output=True, check=True).stdout.decode()
        for tool in ("pdfinfo", "pdffonts")
    )
    assert size in about
    assert {line.split()[-5] for line in fonts.splitlines()[2:]} == {"yes"}


def test_overlapping_grids_are_drawn_without_their_holes():
    layout = nonet.Layout.overlapping([(0, 0), (2, 2)], 4)
    board = Board([1] + [0] * 26 + [2], layout=layout)
    assert {cell: text.text for cell, [text] in texts_by_cell(render(board)).items()} == {
        (0, 0): "1",
        (5, 5): "2",
    }
