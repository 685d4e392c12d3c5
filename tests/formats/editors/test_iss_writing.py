"""ISS text that nonet writes. benchmarks/iss_export.py gives it to ISS itself."""

import json
from dataclasses import dataclass

import pytest
from rule_cases import CASES
from rule_examples import examples, random_construction
from support import P, all_4x4_grids, run_nonet

import nonet
from nonet import Board, Layout, ParseError, rules
from nonet.formats import records_in_text, write
from nonet.rules import primitives

A, B, C, D = TOP = [(0, column) for column in range(4)]
BLANK = Board([0] * 16)


def solutions(board):
    return {solution.cells for solution in nonet.iter_solutions(board)}


def reread(board):
    return Board.parse(write(board, "iss"))


@pytest.mark.parametrize("name", CASES)
def test_every_rule_keeps_its_solutions(name):
    for shape in (6, "zero"):
        board, _, obeying = examples(name, shape)[0]
        try:
            assert solutions(reread(board)) == obeying, board
        except ParseError as error:
            assert name == "Or" and "connected area" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        ".Shape~9x9.Cage~10~R1C1~R1C2.Thermo~R3C1~R3C2.AntiKnight.~R1C3_2_4~R5C5_7",
        ".Shape~4x4.NoBoxes.Jigsaw~0001201122132333.RegionSumLine~R1C1~R2C1~R2C2",
        ".Shape~6x6~0-6.XSum~R3~~9.Skyscraper~C2~3~.LittleKiller~7~R2C1.Quad~R1C1~0~3",
        ".Shape~4x6.WhiteDot~R1C1~R1C2.X~R2C1~R3C1.StrictKropki.StrictXV",
        ".Shape~6x6~9.RegionSize~9.PillArrow~2~R1C1~R1C2~R2C1~R2C2~R2C3",
        ".Shape~3x5~2~Raw.Var~A~~2x2.ConnectedValues~VA~1~3.SameValues~2~R1C1~VA4",
        ".Shape~4x4.NoBoxes.ChaosConstruction.ChaosArrow~R1C1~0.ChaosCount~R2C2~1~CC1~CC2",
        ".Shape~4x4~0-4.Doppelganger.AllDifferent~DGR1~DGC1",
        ".Shape~9x9.FullRankTies~any.FullRank~R1~5~.Or.~R1C1_1.And.~R1C1_2.Arrow~R2C1~R3C1~R3C2.End.End",
        ".Shape~9x9.Pair~EAEBEAAQAAAAE~_~R1C1~R1C2~_~R2C1~R2C2.Regex~WzEyNDU3OF0qMy4q~R1C1~R2C1~~R1C2~R2C2",
    ],
)
def test_what_iss_names_is_written_by_that_name(text):
    assert write(Board.parse(text), "iss") == text


@pytest.mark.parametrize(
    "added",
    [
        [rules.XSum(TOP, 6), rules.XSum(TOP, 7)],
        [rules.Quadruple([A, B, (1, 0), (1, 1)], [d]) for d in (1, 2)] + [rules.Sandwich(TOP[::-1], 2)],
        [rules.Difference([A, (2, 2)]), rules.NonConsecutive(exempt=[(A, B), (B, C)])],
        [rules.Or([rules.XV([A, B], 5), rules.AntiKnight()]), rules.AntiXV(exempt=[(A, B)])],
        [rules.Sum([A, B, A], 1006, weights=[500, 1, 2])],
        [rules.FullRank(TOP, 5, ties=True), rules.FullRank([(row, 0) for row in range(4)], 5, ties=True)],
        [rules.ExtraCells([(0, 4), (7, 2)]), rules.Ratio([D, (0, 4)]), rules.Arrow([A, (0, 4), (7, 2)])],
        [rules.Jigsaw([[A, (1, 2), (2, 1), (3, 3)], [B, (2, 0)]])],
    ],
)
def test_rules_that_iss_would_misread_by_name_are_stated_in_general_items(added):
    board = BLANK.with_rules(*added)
    assert solutions(reread(board)) == solutions(board) != set(all_4x4_grids())


@pytest.mark.parametrize(
    ("text", "count", "avoided"),
    [
        ("4x4.Regex~KDIuKik_~R1C1~R1C2", 72, ".Regex"),  # On (2.*)? ISS also accepts what skips the 2.
        ("4x4.Between~R1C1~R1C2", 288, ".Between"),
        ("4x4~0-3.Sandwich~3~C3", 48, ".Sandwich"),
        ("2x2~3.V~R2C1~R2C2", 6, ".V~"),
        ("2x2~0-8.XSum~C1~5~", 57, ".XSum"),
        ("1x3~9~Raw.ContainAtLeast~9_7_8~R1C2~R1C3~R1C1.AntiTaxicab", 6, ".AntiTaxicab"),
        ("4x4.LookAndSay~1212~R1C1~R1C2", 144, ".LookAndSay"),
        ("4x4.Skyscraper~C1~3~5", 0, ".Or.End"),
    ],
)
def test_an_item_on_which_iss_fails_is_read_as_it_is_defined_and_written_another_way(text, count, avoided):
    board = Board.parse(f".Shape~{text}")
    assert len(solutions(board)) == count
    assert avoided not in write(board, "iss") and solutions(reread(board)) == solutions(board)


@pytest.mark.parametrize(
    "board",
    [
        Board(
            [0] * 16, layout=Layout.rectangle(4, 4, box=(2, 2), digits=range(1, 6)), rules=[rules.Windoku()]
        ),
        Board(
            [0] * 16, layout=Layout.rectangle(4, 4, digits=range(4)), rules=[rules.SumLine(TOP, 5, loop=True)]
        ),
        BLANK.with_rules(rules.Renban([A, B, A])),
        BLANK.with_rules(rules.RellikCage([A], 0)),
    ],
)
def test_a_rule_is_not_written_by_a_name_that_means_something_else_to_iss(board):
    assert type(board.rules[0]).__name__ not in write(board, "iss")


@dataclass(frozen=True)
class Stated(rules.Rule):
    """A user's rule, of which the writer needs only the primitives."""

    def violations(self, board):
        return ()

    def primitives(self, board):
        yield primitives.Table([A, B, (1, 2)], [(1, 2, 1), (3, 4, 3), (2, 1, 2)])
        yield primitives.AtLeast([(2, 0), (3, 2), (2, 0)], 4, 2)
        yield primitives.DigitSet([C, (3, 3)], [{2, 4}, {1, 3}])


def test_a_users_rule_is_written_from_its_primitives():
    expected = {
        grid
        for grid in all_4x4_grids()
        if (grid[0], grid[1], grid[6]) in [(1, 2, 1), (3, 4, 3), (2, 1, 2)]
        and grid[8] == 4
        and {grid[2], grid[15]} in ({2, 4}, {1, 3})
    }
    assert solutions(reread(BLANK.with_rules(Stated()))) == expected != set()


def test_chaos_constructions_keep_their_grids():
    for board, expected in map(random_construction, range(8)):
        assert solutions(reread(board)) == set(expected)


def test_houses_that_iss_lacks_are_listed():
    for layout in Layout.overlapping([(0, 0), (0, 2)], 4), Layout.square(6, (3, 2)):
        board = Board([0] * len(layout.positions), layout=layout)
        assert set(reread(board).layout.house_indices) == set(layout.house_indices)


def test_a_killer_with_spare_digits_has_weighted_sums_so_that_iss_assumes_no_total():
    text = ".Shape~2x2~3.Cage~4~R1C1~R1C2.Cage~2~R2C1"
    assert write(Board.parse(text), "iss").endswith(".Sum~8_=_2_2~R1C1~R1C2.Sum~4_=_2~R2C1")
    assert solutions(reread(Board.parse(text))) == solutions(Board.parse(text))


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (Board([0] * 625), "at most 16 rows"),
        (Board([0] * 153, layout=Layout.overlapping([(0, 0), (6, 6)])), "no grid with holes"),
        (BLANK.with_rules(rules.Or([rules.ConnectedArea(TOP, [1])])), r"no form for connected area 1 \(r1c1"),
        (
            BLANK.with_rules(rules.ChaosConstruction(), rules.ChaosCount(A, offset=2)),
            "no form for chaos count",
        ),
        (Board.parse(".Shape~2x4.ChaosConstruction"), "no form for chaos construction on this grid"),
        (BLANK.with_rules(rules.ExtraCells([(9, column) for column in range(990)])), "at most 1,000 cells"),
    ],
)
def test_what_iss_cannot_hold_is_refused_by_name(board, message):
    with pytest.raises(ParseError, match=message):
        write(board, "iss")


@pytest.mark.parametrize("form", ["iss", "iss-link"])
def test_the_title_author_and_rules_text_stay_text(form):
    texts = {"title": "A & B = 100% #1", "author": "Zoë +", "rules_text": "box=2x2\n\n.AntiKing\n.~R1C3_1"}
    [record] = records_in_text(write(Board.parse(P), form, **texts))
    assert record.board.applied == Board.parse(P)
    assert {key: getattr(record, key) for key in texts} == texts


def test_the_command_warns_that_several_texts_are_one_puzzle():
    result = run_nonet("convert", "--to", "iss", stdin=f"{P}\n{P}\n")
    assert result.stdout == 2 * f"{write(Board.parse(P), 'iss')}\n"
    assert "one at a time" in result.stderr
    [record] = records_in_text(result.stdout)
    assert "look like several" in record.warnings[0]


@pytest.mark.parametrize("to", ["fpuzzles", "json", "iss"])
def test_typography_in_a_title_and_rules_survives_a_file(to):
    texts = {"title": "“Don’t” — ½", "rules_text": "• 3² is “fine”…"}
    written = write(Board([0] * 16, rules=[rules.Diagonal()]), to, **texts)
    (record,) = records_in_text(
        written if to == "iss" else json.dumps(json.loads(written), ensure_ascii=False)
    )
    assert {"title": record.title, "rules_text": record.rules_text} == texts
