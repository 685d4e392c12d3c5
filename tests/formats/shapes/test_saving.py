import io
import json

import pytest
from rule_cases import CASES, Draw
from support import P

import nonet
from nonet import Board, Layout, NonetError, ParseError, rules
from nonet.formats import records_in_text, write

FROM_ZERO = Layout.rectangle(4, 4, box=(2, 2), digits=range(4))
LAYOUTS = [
    FROM_ZERO,
    Layout.rectangle(9, 9, box=(3, 3), digits=range(9)),
    Layout.rectangle(4, 6, box=(2, 3)),
    Layout.rectangle(1, 5),
    Layout.rectangle(5, 1),
    Layout.rectangle(6, 6, box=(2, 3), digits=range(1, 13)),
    Layout.rectangle(3, 4, digits=range(2), lines=False),
    Layout.rectangle(2, 3, digits=range(40)),
    Layout.rectangle(6, 6, box=(2, 3), lines=False),
    Layout.overlapping([(0, 1), (1, 0)], 4),
]
TEXT_FORMS = ("line", "rows", "grid", "csv", "pencilmarks")


def marked(layout):
    """The lowest and highest digit as givens, and pencilmarks of none, one and two digits."""
    size, spare = layout.digit_count, len(layout.positions) - 5
    return Board(
        [1, 0, 0, 0, size] + [0] * spare,
        layout=layout,
        candidates=[None, [1], [1, size], [], [1]] + [None] * spare,
    )


@pytest.mark.parametrize("layout", LAYOUTS, ids=repr)
def test_any_layout_reads_back_in_any_form(layout):
    for board in (marked(layout), marked(layout).with_candidates(None)):
        assert Board.parse(str(board)) == board
        for form in (*TEXT_FORMS, "json"):
            classic = write(Board.parse(P), form)
            lines = "\n\n".join([classic, classic, classic, write(board, form), classic, write(board, form)])
            assert [*nonet.read(io.StringIO(lines))][3::2] == [board] * 2, form


def test_zero_is_a_digit():
    board = Board([1, 2, 0, 0] + [0] * 12, layout=FROM_ZERO, candidates=[None, None, [1, 3]] + [None] * 13)
    assert write(board) == "01[02]./..../..../.... layout=4x4:digits=0-3"
    data = json.loads(write(board, "json"))
    assert (data["grid"][0], data["candidates"][2]) == ([0, 1, None, None], [0, 2])
    assert Board.parse([[0, 1, {0, 2}, None], *[[None] * 4] * 3], layout=FROM_ZERO) == board

    answer, from_one = "0123230110323210", "1234341221434321"
    assert nonet.is_solution(answer, board)
    assert not nonet.is_solution(Board.parse(from_one), board)
    assert not nonet.is_solution(Board.parse(answer, layout=FROM_ZERO), Board([0] * 16))
    assert nonet.check_many([answer, from_one, Board.parse(from_one)], [board] * 3).tolist() == [
        True,
        False,
        False,
    ]
    assert nonet.mistakes("01..0...........", board) == [(1, 0)]
    with pytest.raises(ParseError, match="puzzle 2 is 4x4, but the first is 4x4:digits=0-3"):
        nonet.solve_many([board, "." * 16])


@pytest.mark.parametrize("name", CASES)
def test_json_holds_each_rule(name):
    draw = Draw(0, 6)
    board = Board([0] * 36, rules=[CASES[name](draw)[0]])
    assert (
        Board.parse(write(board, "json"))
        == Board.parse(json.dumps(json.loads(write(board, "json")), indent=1))
        == board
    )


def test_json_holds_houses_extra_cells_nesting_and_credits():
    rule = rules.Even([(7, 0)])
    for _ in range(16):
        rule = rules.Or([rule])
    layout = Layout.square(4).with_houses({"corners": [(0, 0), (3, 3)]})
    board = Board([0] * 16, layout=layout, rules=[rules.ExtraCells([(7, 0)]), rule])
    [record] = records_in_text(write(board, "json", title="“T”", author="A", rules_text="R"))
    assert (record.board, record.title, record.author, record.rules_text) == (board, "“T”", "A", "R")
    assert record.board.layout.houses[-1].name == "corners"
    for form in (*TEXT_FORMS, "link"):
        with pytest.raises(NonetError, match="write json"):
            write(Board([0] * 16, layout=layout), form)


def test_a_plain_square_is_still_version_1():
    assert write(Board.parse("1..." * 4), "json") == (
        '{"format":"nonet-board","version":1,"box":[2,2],"grid":[[1,0,0,0],[1,0,0,0],[1,0,0,0],[1,0,0,0]]}'
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "newer nonet"),
        ({"cages": []}, "no key 'cages'"),
        ({"layout": "4x4"}, "r1c1: 0 is not a digit from 1 to 4; a blank is null"),
        ({"layout": "4x6"}, "disagree on whether r1c5 is a cell"),
        ({"layout": {"digits": [2, 5], "box": [2, 2], "houses": []}}, "digits from 0 or 1"),
        ({"box": [1, 4]}, "'box' is not the box"),
        ({"candidates": [[0]]}, "an entry for each cell"),
        ({"rules": [{"rule": "Cage", "cells": [[0, 9]]}]}, "r1c10 is off"),
        ({"rules": [{"rule": "Wiggle"}]}, "item 1: unknown rule 'Wiggle'"),
    ],
)
def test_damaged_json_is_refused(change, message):
    with pytest.raises(ParseError, match=message):
        Board.parse(json.dumps(json.loads(write(marked(FROM_ZERO), "json")) | change))
