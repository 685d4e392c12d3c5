"""Rules and puzzles in words."""

import re
from dataclasses import dataclass

import pytest
from rule_cases import CASES, Draw
from rule_examples import BOXLESS

from nonet import Board, Layout, describe, rules
from nonet.layout import cell_name
from nonet.layout_specs import layout_from
from nonet.rules import Rule, primitives
from nonet.rules.description import named_cells
from nonet.unapplied import LINE, PROSE, UnappliedPart

A, B, C, D = TOP = [(0, column) for column in range(4)]
EMPTY = Board([0] * 16)


def kinds_in(board):
    return describe(board).splitlines()[1:]


def clues_in(board):
    return describe(board, clues=True).split("\n\n")[-1].splitlines()


@pytest.mark.parametrize("name", CASES)
def test_different_rules_are_told_apart_and_no_cell_is_left_out(name):
    told = {}
    for seed in range(12):
        rule, _ = CASES[name](Draw(seed, 6))
        board = Board([0] * 36, rules=[rule])
        text = describe(board, clues=True)
        assert told.setdefault(text, rule) == rule or name == "Repeated"
        assert "not put this rule into words" not in text
        if not name.startswith(("Anti", "Non", "Repeated")):
            assert {*map(cell_name, named_cells(rule, board))} <= {*re.findall(r"r\d+c\d+", text)}


def test_a_long_line_is_listed_whole():
    snake = [(row, column if row % 2 else 8 - column) for row in range(9) for column in range(9)]
    [clue] = clues_in(Board([0] * 81, rules=[rules.Whisper(snake, gap=1)]))
    assert clue.partition(": ")[2] == " ".join(map(cell_name, snake)) + "."


def test_each_kind_is_told_once():
    listed = [rules.Cage([A, B], 3), rules.And([rules.Cage([C, D], 7)]), rules.Diagonal()]
    names = [
        line.partition(":")[0] for line in kinds_in(EMPTY.with_rules(*listed, rules.Diagonal(rising=True)))
    ]
    assert names == ["Killer cage", "Diagonals"]


@pytest.mark.parametrize(
    ("size", "rule", "words"),
    [
        (9, rules.Whisper(TOP), "at least 5"),
        (6, rules.Whisper(TOP), "at least 3"),
        (9, rules.Whisper(TOP, gap=4), "at least 4"),
        (9, rules.Lockout(TOP), "at least 4"),
        (4, rules.Sandwich(TOP, 2), "between the 1 and the 4"),
        (9, rules.Entropic(TOP), "(1 2 3), (4 5 6) and (7 8 9)"),
        (9, rules.DutchFlatmates(), "Every 5 has a 1 just above it or a 9"),
        (9, rules.AntiRatio(3), "3 times the other."),
        (9, rules.AntiXV(exempt=[(A, B)]), "but for the exempt pairs"),
    ],
)
def test_a_sentence_has_the_numbers_of_its_board(size, rule, words):
    assert words in describe(Board([0] * size**2, rules=[rule]))


def test_a_player_learns_whether_all_dots_are_given():
    board = EMPTY.with_rules(rules.Difference([A, B]))
    assert "Not every such pair" in describe(board)
    strict = describe(board.with_rules(rules.NonConsecutive(exempt=[(A, B)])))
    assert "Not every" not in strict and "unless a white dot joins them" in strict


def test_an_option_does_not_pass_for_a_rule():
    board = EMPTY.with_rules(rules.Or([rules.AntiKing(), rules.And([rules.Odd([A]), rules.AntiSum(5)])]))
    assert all(", as an option:" in line for line in kinds_in(board)[1:])
    assert clues_in(board) == ["Choice: (Anti-king) or (All of: (Odd cell: r1c1) and (Anti-sum, total 5))."]


def test_rules_with_hidden_cells_say_where_those_are():
    chaos = Board([0] * 16, layout=BOXLESS, rules=[rules.ChaosConstruction(), rules.ChaosCount(A, [B, C])])
    assert "6 columns to its right" in clues_in(chaos)[0]
    assert clues_in(chaos)[1] == "Region count: cell r1c1; cells r1c2 r1c3."
    zeros = Layout.rectangle(4, 4, box=(2, 2), digits=range(5))
    assert "each row (r1c13 r1c14" in clues_in(Board([0] * 16, layout=zeros, rules=[rules.Doppelganger()]))[0]


def test_layouts_givens_and_pencilmarks():
    layout = layout_from("small-samurai").with_houses({"the corners": [A, (9, 9)]})
    count = len(layout.positions)
    board = Board([4] + [0] * (count - 1), layout=layout, candidates=[None, [1, 3]] + [None] * (count - 2))
    text = describe(board, clues=True)
    for words in ("5 grids of 4x4", "r4c4, r7c1", "the corners: r1c1 r10c10", "4 . . . # # .", "r1c2: 1 3."):
        assert words in text
    free = Board([1, 0, 0, 2], layout=layout_from("2x2:digits=0-3:lines=no"))
    assert describe(free) == "Put a digit from 0 to 3 in every cell. Rows and columns may repeat digits."
    assert clues_in(free)[1:] == ["Row 1: 0 .", "Row 2: . 1"]


def test_unapplied_parts_are_told():
    board = EMPTY.with_unapplied(UnappliedPart(PROSE, "Lines are magic."), UnappliedPart(LINE, cells=(A, B)))
    assert "Lines are magic." in describe(board) and "drawn line." in describe(board)
    assert "drawn line at r1c1 r1c2." in describe(board, clues=True)


@dataclass(frozen=True)
class Unjudged(Rule):
    def violations(self, board):
        return ()

    def primitives(self, board):
        return [primitives.AllDifferent(getattr(self, "path", (A, (1, 2))))]


@dataclass(frozen=True)
class OneOf(Unjudged):
    """The path's ends are one of
    the `ends`.

    A note for programmers.
    """

    path: tuple
    ends: tuple
    name: str


@dataclass(frozen=True)
class FarApart(Unjudged):
    """Equal digits are so many steps apart."""

    steps: int

    def is_global_rule(self):
        return True


class Falling(rules.Thermo):
    """Digits fall along the line."""


@pytest.mark.parametrize(
    ("rule", "kind", "clue"),
    [
        (
            OneOf((A, B), (1, 2), "Al"),
            "One of: The path's ends are one of the ends.",
            "One of, ends 1 2, name Al: path r1c1 r1c2.",
        ),
        (Unjudged(), "Unjudged: Its setter has not put this rule into words.", "Unjudged: r1c1 r2c3."),
        (Falling(TOP[:2]), "Falling: Digits fall along the line.", "Falling: r1c1 r1c2."),
        (FarApart(3), "Far apart, steps 3: Equal digits are so many steps apart.", "Row 4: . . . ."),
    ],
)
def test_a_rule_of_your_own(rule, kind, clue):
    board = EMPTY.with_rules(rule)
    assert kinds_in(board) == [kind] and clues_in(board)[-1] == clue


def test_a_table_that_clues_share_is_listed_once():
    lines = (rules.Pairwise.where(cells, lambda a, b: a != b, range(1, 10)) for cells in (TOP[:2], TOP[2:]))
    first, second, table = clues_in(Board([0] * 81, rules=lines))
    assert "pairs in table 1" in first and "pairs in table 1" in second
    assert table.startswith("Table 1: (1 2) (1 3)") and table.count("(") == 72
