"""Every rule is in an editor's table, is stated there by other rules, or is refused by name."""

import pytest
from rule_cases import CASES, Draw
from rule_examples import examples

import nonet
from nonet import Board, Layout, ParseError, rules
from nonet.formats import write
from nonet.formats.editors import fpuzzles_rules, sudokumaker_rules
from nonet.formats.editors.iss import item_types
from nonet.formats.editors.sudokumaker import read_document

WITH_EXTRA_CELLS = {
    "ChaosArrow": [rules.ChaosArrow((1, 1)), rules.ChaosConstruction()],
    "ChaosConstruction": [rules.ChaosConstruction()],
    "ChaosCount": [rules.ChaosCount((1, 1)), rules.ChaosConstruction()],
    "Doppelganger": [rules.Doppelganger()],
    "ExtraCells": [rules.ExtraCells([(6, 0)])],
}
ON_ONE_TO_NINE = [
    rules.DutchFlatmates(),
    rules.Entropic([(0, 0), (0, 1)]),
    rules.GlobalEntropy(),
    rules.GlobalEntropy([[1, 4, 7], [2, 5, 8], [3, 6, 9]]),
    rules.Jigsaw(Layout.square(9).boxes),
    rules.NonConsecutive(),
    rules.PillArrow([(1, 0), (2, 0)], [(0, 0), (0, 1)]),
]
IN_FPUZZLES = {kind.__name__ for key in fpuzzles_rules.KEYS.values() for kind in key.kinds}
IN_FPUZZLES |= {"GreaterThan", "Jigsaw", "Windoku"}
WITH_LIMITS_IN_FPUZZLES = {"AntiRatio", "Lockout", "Modular", "NonConsecutive"}


def test_every_rule_is_tried_here():
    assert {*CASES, *WITH_EXTRA_CELLS} == set(rules.__all__) - {"Rule", "primitives"}


def rows_and_columns(size):
    draw = Draw(0, size)
    return [tuple(line[::way]) for line in draw.rows + draw.columns for way in (1, -1)]


@pytest.mark.parametrize("name", CASES)
@pytest.mark.filterwarnings("ignore:.*the pill at")
def test_fpuzzles_keeps_a_rule_or_refuses_it_by_name(name):
    for board, _, obeying in examples(name, 4) + examples(name, 6):
        try:
            link = write(board, "link")
        except ParseError as error:
            assert str(board.rules[0]) in str(error)
            if name in ("Skyscraper", "XSum"):
                assert board.rules[0].cells not in rows_and_columns(board.size)
            else:
                assert name not in IN_FPUZZLES - WITH_LIMITS_IN_FPUZZLES
            continue
        assert {solution.cells for solution in nonet.iter_solutions(Board.parse(link))} == obeying


@pytest.mark.parametrize("name", WITH_EXTRA_CELLS)
def test_rules_with_extra_cells_go_into_iss_and_not_into_fpuzzles(name):
    layout = Layout.rectangle(4, 4, box=(2, 2), digits=range(5) if name == "Doppelganger" else None)
    board = Board([0] * 16, layout=layout, rules=WITH_EXTRA_CELLS[name])
    assert Board.parse(write(board, "iss")) == board
    with pytest.raises(ParseError) as caught:
        write(board, "fpuzzles")
    assert ("only ordinary square" if name == "Doppelganger" else str(board.rules[0])) in str(caught.value)


@pytest.mark.parametrize("name", [name for name, item_type in item_types.TYPES.items() if item_type.kinds])
def test_each_iss_type_that_names_a_rule_is_written_and_reads_back(name):
    """test_iss_writing.py checks the solutions of every rule, whichever way it is written."""
    kinds = [kind.__name__ for kind in item_types.TYPES[name].kinds]
    candidates = [[CASES[kind](Draw(seed, 6))[0]] for kind in kinds if kind in CASES for seed in range(20)]
    candidates += [WITH_EXTRA_CELLS[kind] for kind in kinds if kind in WITH_EXTRA_CELLS]
    candidates += [[rule] for rule in ON_ONE_TO_NINE if type(rule).__name__ in kinds]
    for listed in candidates:
        size = 9 if listed[0] in ON_ONE_TO_NINE else 6
        digits = range(name != "Doppelganger", size + 1)
        layout = Layout.rectangle(size, size, box=(size // 3, 3), digits=digits)
        text = write(Board([0] * size**2, layout=layout, rules=listed), "iss")
        if name in [item.partition("~")[0] for item in text.split(".")]:
            assert type(listed[0]) in map(type, Board.parse(text).rules)
            return
    pytest.fail("no rule is written as this type")


@pytest.mark.parametrize("number", sudokumaker_rules.TYPES)
def test_each_sudokumaker_type_may_leave_out_its_fields(number):
    board = read_document({"formatVersion": "1.5.0", "puzzle": {"constraints": [{"type": number}]}}).board
    assert not board.unapplied and bool(board.rules) == (number in (10, 11, 12, 13, 15))
