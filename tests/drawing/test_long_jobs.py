"""Drawing many puzzles, or a huge one, within a timeout and in little memory."""

import tracemalloc
from itertools import product, repeat
from xml.etree import ElementTree

import pytest
from support import P

import nonet
from nonet import Board, TimeLimit, rules
from nonet.drawing import Figure
from nonet.drawing.svg import svg_parts


@pytest.mark.parametrize("to", ["svg", "pdf"])
def test_a_timeout_covers_drawing(to):
    everywhere = rules.BoxIndexer(list(product(range(100), repeat=2)))
    for puzzles in (repeat(P), [Board.parse(P)] * 50_000, Board(bytes(10_000), rules=[everywhere])):
        with pytest.raises(TimeLimit):
            nonet.render(puzzles, to=to, timeout=0.01)


def test_an_svg_of_many_puzzles_needs_far_less_memory_than_its_text():
    figures = [Figure(Board.parse(P))] * 300
    tracemalloc.start()
    try:
        length = sum(map(len, svg_parts(figures)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < length / 2


def test_late_figures_are_drawn_like_early_ones():
    groups = ElementTree.fromstring(nonet.render([P] * 40)).findall("{*}g")
    assert len({group.get("transform") for group in groups}) == 40
    assert len({b"".join(map(ElementTree.tostring, group)) for group in groups}) == 1
