import re
from xml.etree import ElementTree

import pytest
from support import P

from nonet import ParseError, hint, render, steps

SVG = "{http://www.w3.org/2000/svg}"
NEEDS_A_CHAIN = ".76....8........3...96.2..4.824.395.3..5.............7.6.7..4.....38..71........."


def elements(svg, tag, **attributes):
    found = ElementTree.fromstring(svg).iter(SVG + tag)
    return [each for each in found if attributes.items() <= each.attrib.items()]


def cell_of(circle):
    return float(circle.get("cy")) // 100, float(circle.get("cx")) // 100


def test_a_chain_shows_its_links_and_what_it_removes():
    step = next(step for step in steps(NEEDS_A_CHAIN) if len(step.links) > 2)
    svg = render(step)
    assert svg == step._repr_svg_()
    arcs = elements(svg, "polyline", stroke="#7a35c9")
    assert [not arc.get("stroke-dasharray") for arc in arcs] == [link.is_strong for link in step.links]
    *struck, _in_the_legend = elements(svg, "circle", fill="#ffb3b3")
    assert sorted(map(cell_of, struck)) == sorted(cell for cell, _ in step.eliminations)


def test_a_hidden_single_needs_no_candidates():
    digits = [text.text for text in elements(render(hint(P)), "text") if text.text.isdigit()]
    assert len(digits) == 81 - P.count(".") + 1


def test_a_walkthrough_is_one_page_with_every_step():
    page = render(steps(P), to="html", title="</title><script>alert(1)</script>")
    assert page.count("<svg") == page.count("<section") == P.count(".") + 2
    assert page.count("<script") == 1
    assert set(re.findall(r"(?:href|src)=.(.)", page)) == {"#"}
    assert "8 has only one place in box 2, so r1c6 is 8." in page
    with pytest.raises(ParseError, match="walk-through"):
        render(P, to="html")


def test_ordinary_pencil_marks_are_drawn():
    texts = elements(render(P, show="pencilmarks"), "text")
    assert [text.text for text in texts[:7]] == ["5", "3", "1", "2", "4", "2", "6"]


def test_an_innie_shows_its_house_cages_and_cell():
    cages = ".Cage~10~R1C1~R1C2~R1C3.Cage~20~R2C1~R2C2~R2C3.Cage~8~R3C1~R3C2.Cage~9~R9C1~R9C2"
    svg = render(hint(cages))
    tints = [len(elements(svg, "polygon", fill=tint)) for tint in ("#fff8d9", "#c9f0cf")]
    assert tints == [8, 1] and len(elements(svg, "polyline", stroke="#e07b00")) == 3
