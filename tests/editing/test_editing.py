import pytest
from rule_cases import CASES, Draw
from web_server import LINED, LINED_SOLUTION, fpuzzles

import nonet
from nonet import Board, Layout, ParseError, rules
from nonet.editing.catalogue import kind_named, rule_kinds
from nonet.editing.drafts import can_be_placed_again, edited, with_boxes
from nonet.editing.meanings import lookalikes, with_meaning, without_parts

EMPTY = Board([0] * 16)
TOP = [(0, 0), (0, 1), (0, 2), (0, 3)]


def placed(name, *selection, board=EMPTY, **texts):
    return kind_named(name).rule(selection, texts, board)


def test_every_rule_is_offered_but_those_that_need_more_than_cells_and_values():
    left_out = {"And", "Or", "Repeated", "Pairwise", "StateMachine", "ExtraCells", "Rule", "primitives"}
    assert set(rules.__all__) - set(rule_kinds()) == left_out
    assert all(kind.summary.endswith(".") for kind in rule_kinds().values())


@pytest.mark.parametrize("name", sorted(rule_kinds().keys() & CASES.keys()))
def test_a_rule_is_made_again_from_its_cells_and_typed_values(name):
    kind = kind_named(name)
    for seed in range(5):
        rule, _ = CASES[name](Draw(seed, 6))
        derived = {"exempt": (), "regions": None} if name != "Jigsaw" else {}
        expected = vars(rule) | {key: value for key, value in derived.items() if hasattr(rule, key)}
        assert vars(kind.rule(kind.selection_of(rule), kind.texts_of(rule), Board([0] * 36))) == expected


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [
        ("Sandwich", [(1, 3)], [(1, 3), (1, 2), (1, 1), (1, 0)]),
        ("Sandwich", [(0, 0), (0, 1)], TOP),
        ("Sandwich", [(0, -1)], TOP),
        ("LittleKiller", [(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 3)]),
    ],
)
def test_an_outside_clue_needs_only_the_start_of_its_line(name, start, line):
    assert placed(name, start, total="5") == getattr(rules, name)(line, 5)


def test_digits_need_spaces_only_where_one_may_have_two_figures():
    assert placed("Contains", TOP, digits="12, 4").digits == (1, 2, 4)
    assert placed("Contains", TOP, digits="12, 4", board=Board([0] * 256)).digits == (12, 4)


@pytest.mark.parametrize(
    ("name", "selection", "texts", "message"),
    [
        ("Cage", [], {}, "select them first"),
        ("Cage", [TOP], {"total": "ten"}, "cage: total: 'ten' is not a whole number"),
        ("Sum", [TOP], {}, "needs a value for 'total'"),
        ("Clone", [TOP], {}, "cells, copy"),
        ("ChaosCount", [TOP], {}, "one cell, not 4"),
        ("Sandwich", [[(0, 0)]], {"total": "5"}, "the next along its line"),
        ("Sandwich", [[(1, 1), (1, 2)]], {"total": "5"}, "next to the clue"),
        ("Or", [TOP], {}, "no rule that can be placed"),
    ],
)
def test_what_cannot_be_placed_is_explained(name, selection, texts, message):
    with pytest.raises(ParseError, match=message):
        placed(name, *selection, **texts)


def test_a_dot_is_exempt_from_the_negative_rule_for_as_long_as_it_stands():
    dot, negative = rules.Difference(TOP[:2]), rules.NonConsecutive()
    both = edited(edited(EMPTY, add=[negative]), add=[dot])
    assert both == EMPTY.with_rules(dot, rules.NonConsecutive(exempt=[TOP[:2]]))
    assert both == edited(edited(EMPTY, add=[dot]), add=[negative])
    assert edited(both, remove=[dot]) == EMPTY.with_rules(negative)


def test_an_edit_exempts_no_mark_that_the_puzzle_did_not():
    board = EMPTY.with_rules(rules.Ratio(TOP[:2]), rules.NonConsecutive())
    assert edited(board, add=[rules.Odd(TOP[:1])]) == board.with_rules(rules.Odd(TOP[:1]))


def test_a_rule_with_more_to_it_than_cells_and_values_cannot_be_placed_again():
    dot, negative = rules.Ratio(TOP[:2]), rules.NonConsecutive(exempt=[TOP[:2]])
    assert can_be_placed_again(negative, EMPTY.with_rules(dot, negative))
    assert not can_be_placed_again(negative, EMPTY.with_rules(negative))


def test_regions_take_their_cells_from_the_boxes_and_a_region_sum_line_follows():
    first, second = [(0, 0), (0, 1), (0, 2), (1, 0)], [(0, 3), (1, 1), (1, 2), (1, 3)]
    boxed = board = EMPTY.with_rules(rules.RegionSumLine(TOP))
    for region in first, second:
        board = edited(board, add=[placed("Jigsaw", region)])
    regions = [first, second, *EMPTY.layout.boxes[2:]]
    expected = [rules.Jigsaw(regions), rules.RegionSumLine(TOP, regions=regions)]
    assert board == Board([0] * 16, box=(1, 4), rules=expected)
    assert with_boxes(board, True) == boxed
    assert with_boxes(EMPTY, False).layout == Layout.square(4, (1, 4))
    with pytest.raises(ParseError, match="up to 4 cells, not 5"):
        edited(EMPTY, add=[placed("Jigsaw", [*TOP, (1, 0)])])


def test_drawings_with_a_meaning_settle_the_puzzle():
    board = Board.parse(LINED)
    line, cage = lookalikes(board)
    assert line.parts[0].colours == ("#00ff00",)
    board = with_meaning(with_meaning(board, line, kind_named("Thermo"), {}), cage, kind_named("Cage"), {})
    assert not board.unapplied
    assert str(nonet.solve(board, unique=True)) == LINED_SOLUTION


def test_only_drawings_that_look_alike_share_a_meaning():
    lines = [
        {"lines": [["R1C1", "R1C4"], ["R2C1", "R3C2"]], "outlineC": "#00FF00"},
        {"lines": [["R4C1", "R4C2"]], "outlineC": "#FF00FF"},
    ]
    board = Board.parse(fpuzzles("." * 16, line=lines, solution=[*map(int, LINED_SOLUTION)]))
    green, purple = lookalikes(board)
    board = with_meaning(board, green, kind_named("Whisper"), {"gap": "2"})
    assert board.rules == (rules.Whisper(TOP, gap=2), rules.Whisper([(1, 0), (2, 1)], gap=2))
    assert board.unapplied_parts == purple.parts and board.stored_solution
    assert without_parts(board, purple.parts) == board.applied


def test_shaded_areas_are_a_rule_each_and_counting_circles_one_for_all():
    grid = [[{"c": "#aaaaaa"} if row != 1 and column < 2 else {} for column in range(4)] for row in range(4)]
    circles = [{"cells": [cell], "width": 0.8} for cell in ("R1C4", "R3C3")]
    board = Board.parse(fpuzzles("." * 16, circle=circles))
    [drawn] = lookalikes(board)
    assert with_meaning(board, drawn, kind_named("CountingCircles"), {}).rules == (
        rules.CountingCircles([(0, 3), (2, 2)]),
    )
    board = Board.parse({"size": 4, "grid": grid})
    [shading] = lookalikes(board)
    areas = [rule.cells for rule in with_meaning(board, shading, kind_named("ExtraRegion"), {}).rules]
    assert areas == [((0, 0), (0, 1)), ((2, 0), (2, 1), (3, 0), (3, 1))]
