from itertools import product
from urllib.parse import quote

import pytest
from support import P, S

import nonet
from nonet import Board, Layout, ParseError, rules
from nonet.formats import records_in_text

ROW = [(0, column) for column in range(9)]
COLUMN = [(row, 2) for row in range(9)]
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
LAYOUT = "AAABABBBCCDDCCDD"
REGIONS = [[divmod(index, 4) for index in range(16) if LAYOUT[index] == name] for name in "ABCD"]


def only(cell, *digits):
    return rules.AllowedDigits([cell], digits)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".AntiKnight.", [rules.AntiKnight()]),
        (".Diagonal~1.Diagonal~-1", [rules.Diagonal(rising=True), rules.Diagonal()]),
        (".Windoku.DisjointSets", [rules.Windoku(), rules.DisjointGroups()]),
        (".Cage~10~R1C1~r1c2.Cage~0~R1C3", [rules.Cage(ROW[:2], 10), rules.Cage(ROW[2:3])]),
        (".Cage~10~R1C1~R1C2~R1C2", [rules.Cage(ROW[:2]), rules.Sum([*ROW[:2], ROW[1]], 10)]),
        (".Sum~-3_=_2_-1~R1C1~R1C2", [rules.Sum(ROW[:2], -3, weights=[2, -1])]),
        (
            ".Whisper~R1C1~R1C2.Whisper~4~R1C2~R1C3",
            [rules.Whisper(ROW[:2], gap=5), rules.Whisper(ROW[1:3], gap=4)],
        ),
        (
            ".Modular~2~R1C1~R1C2.Lockout~3~R1C1~R1C2",
            [rules.Modular(ROW[:2], modulus=2), rules.Lockout(ROW[:2], gap=3)],
        ),
        (".PillArrow~2~R1C2~R1C1~R1C3~R1C4", [rules.PillArrow(ROW[2:4], ROW[:2])]),
        (".X~R1C1~R1C2~R1C3", [rules.XV(ROW[:2], 10), rules.XV(ROW[1:3], 10)]),
        (".GreaterThan~R1C2~R1C1~R1C3", [rules.GreaterThan(ROW[1::-1]), rules.GreaterThan(ROW[1:3])]),
        (".AntiConsecutive.WhiteDot~R1C1~R1C2", [rules.NonConsecutive(), rules.Difference(ROW[:2])]),
        (
            ".StrictKropki.BlackDot~R1C1~R1C2",
            [rules.Ratio(ROW[:2]), rules.NonConsecutive(exempt=[ROW[:2]]), rules.AntiRatio(exempt=[ROW[:2]])],
        ),
        (".V~R1C1~R1C2.StrictXV", [rules.XV(ROW[:2], 5), rules.AntiXV(exempt=[ROW[:2]])]),
        (".Quad~R1C1~1~1~2", [rules.Quadruple(SQUARE, [1, 1, 2])]),
        (".ContainAtLeast~1_2~R1C1~R1C2~R1C3", [rules.Contains(ROW[:3], [1, 2])]),
        (".SameValues~2~R1C1~R1C2~R2C1~R2C2", [rules.SameDigits([SQUARE[:2], SQUARE[2:]])]),
        (".Indexing~C~R1C1.Indexing~R~R1C2", [rules.ColumnIndexer(ROW[:1]), rules.RowIndexer(ROW[1:2])]),
        (".Sandwich~0~C3", [rules.Sandwich(COLUMN, 0)]),
        (".XSum~R1~~20.Skyscraper~C3~4~", [rules.XSum(ROW[::-1], 20), rules.Skyscraper(COLUMN, 4)]),
        (".LittleKiller~5~R8C1", [rules.LittleKiller([(7, 0), (8, 1)], 5)]),
        (".LittleKiller~5~R1C2", [rules.LittleKiller([(0, 1), (1, 0)], 5)]),
        (".LittleKiller~5~R2C9", [rules.LittleKiller([(1, 8), (0, 7)], 5)]),
        (".LittleKiller~5~R9C8", [rules.LittleKiller([(8, 7), (7, 8)], 5)]),
        (".GlobalEntropy", [rules.GlobalEntropy()]),
        (".SumLine~9~R1C1~R1C2~LOOP.SearchPriority~3~R1C1", [rules.SumLine(ROW[:2], 9, loop=True)]),
        (".EqualSum~R1C1~-~R1C2~R1C3", [rules.EqualSums([ROW[:1], ROW[1:3]])]),
        (".FullRank~C3~7.FullRankTies~any", [rules.FullRank(COLUMN, 7, ties=True)]),
        (".FullRankTies~none.LookAndSay~03~R1C1", [rules.NoRankTies(), rules.LookAndSay(ROW[:1], "03")]),
        (".Regex~WzEyNDU3OF0qMy4q~R1C1~~R1C2", [rules.Regex([cell], "[124578]*3.*") for cell in ROW[:2]]),
        (
            ".Pair~EAEBEAAQAAAAE~_a%20label~R1C1~R1C2",
            [rules.Pairwise.where(ROW[:2], lambda a, b: max(a, b) == 3 * min(a, b), range(1, 10))],
        ),
        (".Replicate~G~R1C2.X~R1C2~R1C3.End", [rules.XV(ROW[2:4], 10), rules.XV(ROW[3:5], 10)]),
        (
            ".Or.~R1C1_1.~R1C1_2~R1C2_3.End",
            [rules.Or([only(ROW[0], 1), rules.And([only(ROW[0], 2), only(ROW[1], 3)])])],
        ),
        (
            ".~VB4_1_2.Var~A.Var~B~label~2x2.Thermo~VA~VB2",
            [
                rules.ExtraCells([(11, 0)]),
                rules.ExtraCells([(14, 0), (14, 1), (15, 0), (15, 1)]),
                only((15, 1), 1, 2),
                rules.Thermo([(11, 0), (14, 1)]),
            ],
        ),
        (
            ".ChaosConstruction.ChaosArrow~R1C3~1~CC3~CC2~-~CC3~CC4.AllDifferent~CC1~CC2",
            [
                rules.ChaosConstruction(),
                rules.ChaosArrow(ROW[2], [ROW[2:0:-1], ROW[2:4]], offset=1),
                rules.ExtraRegion([(0, 11), (0, 12)]),
            ],
        ),
        ("# A note\n.Thermo~R1C1\n  ~R1C2\n\n.AntiKing\n", [rules.Thermo(ROW[:2]), rules.AntiKing()]),
    ],
)
def test_items_become_rules(text, expected):
    assert Board.parse(text) == Board([0] * 81, rules=expected)


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (".Shape~6x8", Layout.rectangle(6, 8, box=(2, 4))),
        (".Shape~6x4", Layout.rectangle(6, 4, box=(3, 2))),
        (".Shape~4x7~0-6", Layout.rectangle(4, 7, digits=range(7))),
        (".Shape~6x6~9.RegionSize~9", Layout.rectangle(6, 6, box=(3, 3), digits=range(1, 10))),
        (".Shape~9x9~0-1~Raw", Layout.rectangle(9, 9, digits=range(2), lines=False)),
    ],
)
def test_shapes(text, layout):
    assert Board.parse(text).layout == layout


def test_a_given_0_is_a_digit():
    assert Board.parse(".Shape~2x2~0-1.~R1C2_0~R2C1_0").rows() == [".0", "0."]


def test_an_automaton_reads_each_of_its_lines():
    board = Board.parse(".Shape~1x4~~Raw.NFA~QO_XqA~_even~R1C1~R1C2~_again~R1C2~R1C3~R1C4")
    even = {line for line in product(range(1, 5), repeat=4) if sum(line[:2]) % 2 == sum(line[1:]) % 2 == 0}
    assert {solution.cells for solution in nonet.iter_solutions(board)} == even


def test_givens_are_intersected():
    assert str(Board.parse(".~R1C1_1_2.~R1C1_2_3~R1C2_3_4.Shape~4x4")) == "2[34].............."
    assert nonet.count_solutions(Board.parse(".~R1C1_1.~R1C1_2")) == 0
    assert Board.parse(".Shape~16x16.~RaCg_12")[9, 15] == 12


def test_region_sums_follow_the_jigsaw_only_without_boxes():
    text = f".RegionSumLine~R1C3~R1C4.Shape~4x4.Jigsaw~4x4~{LAYOUT}"
    assert Board.parse(text).rules[1] == rules.RegionSumLine(ROW[2:4])
    expected = [rules.Jigsaw(REGIONS), rules.RegionSumLine(ROW[2:4], regions=REGIONS)]
    assert Board.parse(text + ".NoBoxes") == Board([0] * 16, box=(1, 4), rules=expected)


@pytest.mark.parametrize(
    "text", [".XYZ.AntiKing", ".Wobble", ".Wobble.~R1C1_5", ".Wobble\n.Cage~3~R1C1~R1C2"]
)
def test_a_text_is_iss_though_it_starts_with_an_unknown_type(text):
    assert Board.parse(text).unapplied[0].startswith("unknown type")


def test_several_puzzles_in_one_text_give_a_warning():
    with pytest.warns(nonet.NonetWarning, match="look like several"):
        Board.parse(".AntiKing.~R1C1_1\n.AntiKing.~R1C1_2\n")


def link(text):
    return f"https://sigh.github.io/Interactive-Sudoku-Solver/?q={quote(text)}"


def test_sections_of_other_forms_combine():
    assert Board.parse(f"{P}\n\n.AntiKing") == Board.parse(P).with_rules(rules.AntiKing())
    assert Board.parse(link(S)) == Board.parse(S)
    assert str(Board.parse(link("12......." + "123456789" * 80))) == "[12]" + "." * 80
    jigsaw = Board.parse(link("1" + "." * 15 + LAYOUT))
    assert jigsaw == Board([1] + [0] * 15, box=(1, 4), rules=[rules.Jigsaw(REGIONS)])


def test_killer_strings():
    rows = [rules.Cage([(row, column) for column in range(9)], 45) for row in range(2, 9)]
    short = Board.parse("3A<<<<<<<" + "0`^^^^^^^" + "j<<<<<<<<" * 7)
    assert short.rules[:1] + short.rules[2:] == (rules.Cage([(0, 0), (1, 1)], 3), rules.Cage([(1, 0)]), *rows)
    long = Board.parse("3x3:d:k:" + f"{17 * 256}:" * 2 + f"{17 * 256 + 1}:" * 2 + "5:" * 77)
    assert long.rules == (
        rules.Diagonal(rising=True),
        rules.Diagonal(),
        rules.Cage(ROW[:2], 17),
        rules.Cage(ROW[2:4], 17),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".Or.~R1C1_1", r"item 1 \(Or\): no End closes it"),
        (".~R1C1_1.End", r"item 2 \(End\): it closes no group"),
        (".Or.NoBoxes.End", "cannot stand within Or"),
        (".StrictXV.Or.X~R1C1~R1C2.End", "leaves StrictXV undefined"),
        (".Or" * 17 + ".End" * 17, "deeper than the limit of 16"),
        (".Replicate~______" * 6 + ".~R1C1_1" + ".End" * 6, "over the limit of 50,000 items"),
        (".Replicate~C.~R1C9_1.End", r"item 2 \(Given\): a copy of R1C9 is outside"),
        (".Var~A.Replicate~B.~VA_1.End", "a copy of VA is outside"),
        (".Thermo~R1C1~VA", "no item declares the cell VA"),
        (".Var~A~~99x99", "over the limit of 4,096"),
        (".ChaosCount~R1C1~0~R1C2", "must be CC cells"),
        (".PairX~C~R1C1~R1C2", "the same both ways"),
        (".NFA~QO~R1C1", "ends too early"),
        (".Regex~!~R1C1", "expected a code in Base64"),
        (".Shape~4x4.Regex~NQ~R1C1", "5 is not a digit from 1 to 4"),
        (".Shape~6x6.GlobalEntropy", "needs the digits 1 to 9"),
        (".Shape~6x6.Shape~4x4", "gives both 6x6 and 4x4"),
        (".Thermo~R1C1~RaC1", r"item 1 \(Thermo\): r10c1 is off a 9x9 board"),
        (".Quad~R9C9~1", "is off a 9x9 board"),
        (".Cage~ten~R1C1", "expected a whole number, found 'ten'"),
        (".~R1C1_0", "0 is not a digit from 1 to 9"),
        (".Shape~6x17", "expected a grid of up to 16x16"),
        (".Shape~9x9~0-7", "needs 9 to 16 digits, not 8"),
        (".Shape~9x9~~Raw.AntiKing", "which a Raw grid lacks"),
        (".X~R1C1~R2C2", "no two of its cells are neighbours"),
        (".LittleKiller~5~R2C2", "not on the edge"),
        (".Sandwich~5~R10", "expected a row or column"),
        (".Jigsaw~AB", "2 characters for 81 cells"),
        (".AntiKnight~2", "takes no arguments"),
        (".Renban~R1C2~R3C2~R1C4~R1C2", r"item 1 \(Renban\): r1c2 is listed twice"),
        (".Lockout~0~R1C1~R2C2~R1C1", "r1c1 is listed twice"),
        (".SumLine~3~R1C2~R1C2~R3C3~LOOP", "r1c2 is listed twice"),
        (".RellikCage~0~R2C1", r"item 1 \(RellikCage\): its total is 0"),
        (".ChaosConstruction.ChaosArrow~R3C1~~CC9~CC1~CC12~-~CC9~CC1", "its arms share a cell"),
        ("j<<<<<<<<" * 8 + "j<<<<<<<>", "r9c9: '>' points off the board"),
        ("j<<<<<<<<" * 8 + "j<<<<<<><", "r9c8: its pointers run in a circle"),
        ("j<<<<<<<<" * 8 + "j<<<<<<<", "81 characters, and this one has 80"),
        ("3x3::k:" + "768:" * 80, "81 numbers, and this one has 80"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(text, message):
    with pytest.raises(ParseError, match=message):
        Board.parse(text)


@pytest.mark.parametrize(
    ("text", "count", "warning"),
    [
        (".NoBoxes.Jigsaw~AAAA000000000000.RegionSumLine~R1C1~R2C1~R3C1", 96, None),
        (".NoBoxes.RegionSumLine~R1C1~R2C1~R3C1", 576, "says nothing"),
        (".Sandwich~0~R1.Sandwich~5~R1", 48, "last clue there wins"),
        (".Sandwich~5~R1.Sandwich~5~R1", 48, None),
        (".XSum~R1~1~10.XSum~R1~3~", 12, "last clue there wins"),
        (".Skyscraper~C1~1~.Skyscraper~C1~4~", 12, "last clue there wins"),
        (".LittleKiller~3~R1C2.LittleKiller~7~R1C2", 48, "last clue there wins"),
        (".Quad~R1C1~1~1.Quad~R1C1~2", 288, "last clue there wins"),
        (".Lockout~0~R1C1~R2C2~R3C3", 96, None),
        (".Whisper~~R1C1~R1C2", 288, None),
        (".Cage~~R1C1~R2C3", 144, None),
        ("~5.Windoku.~R3C1_3~R3C3_4~R3C2_5~R2C1_4", 558, "says nothing"),
        ("~5.RegionSize~4.Windoku.~R3C1_3~R3C3_4~R3C2_5~R2C1_4", 414, None),
        ("~0-3.SumLine~5~R3C2~R2C1~LOOP", 24, None),
        (".GreaterThan~R1C2~R1C1~R1C2~R2C2", 96, None),
        (".Or.Skyscraper~C1~~.~R1C1_1.End", 72, None),
    ],
)
def test_counts_are_those_of_iss(text, count, warning):
    (record,) = records_in_text(f".Shape~4x4{text}")
    assert nonet.count_solutions(record.board, limit=1000) == count
    assert [warning in message for message in record.warnings] == [True] * bool(warning)
