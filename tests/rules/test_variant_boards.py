"""Rules as a user meets them: clashes on partly filled grids, bad arguments, and other sizes."""

import doctest
import runpy
from itertools import product
from pathlib import Path

import pytest
from support import rule_backends, was_raised_in

import nonet
from nonet import Board, ParseError, rules
from nonet.solvers.protocol import ALL_PRIMITIVES

ROOT = Path(__file__).parents[2]
ROW = [(0, column) for column in range(9)]
SLANT = [(0, 2), (1, 3), (2, 4), (3, 5), (4, 6), (5, 7), (6, 8)]
BACKENDS = pytest.mark.parametrize("backend", rule_backends())


def top_row(text, *with_rules):
    return Board.parse(text.ljust(81, ".")).with_rules(*with_rules)


@pytest.mark.parametrize(
    ("rule", "fine", "broken", "message"),
    [
        (rules.Cage(ROW[:3], 10), "7", "8", "cage 10 (r1c1 r1c2 r1c3) is broken at r1c1"),
        (rules.Cage(ROW[:3], 24), "7", "6", "cage 24"),
        (rules.Thermo(ROW[:4]), "3..6", "3..5", "thermo (r1c1 r1c2 r1c3 r1c4) is broken at r1c1 and r1c4"),
        (rules.Thermo(ROW[:4]), "6", "7", "is broken at r1c1"),
        (rules.Arrow(ROW[:4]), "6.3", "4.3", "arrow"),
        (rules.PillArrow(ROW[2:5], ROW[:2]), "2", "3", "pill arrow from r1c1 r1c2"),
        (rules.Renban(ROW[:3]), "1.3", "1.4", "renban"),
        (rules.Between(ROW[:4]), "2.4", "2.1", "between"),
        (rules.Lockout(ROW[:4]), "2..6", "2..5", "lockout"),
        (rules.Sandwich(ROW, 0), "19", "1.9", "sandwich 0 (r1c1 r1c2 r1c3 ... r1c9)"),
        (rules.XSum(ROW, 10), "34", "38", "X sum 10"),
        (rules.Skyscraper(ROW, 2), "19", "123", "skyscraper 2"),
        (rules.Skyscraper(ROW, 4), "...9", "..9", "skyscraper 4"),
        (rules.LittleKiller(SLANT, 10), "..4", "..5", "little killer 10"),
        (rules.Contains(ROW[:3], [1, 2]), "5", "56", "contains 1,2"),
        (rules.ColumnIndexer(ROW[:1]), "3.1", "3.2", "column indexer"),
        (rules.NonConsecutive(exempt=[ROW[:2]]), "12", ".12", "non consecutive is broken at r1c2 and r1c3"),
    ],
)
def test_a_partly_filled_grid_is_judged_and_the_rule_named(rule, fine, broken, message):
    assert nonet.is_valid(top_row(fine, rule))
    [clash] = nonet.find_clashes(top_row(broken, rule))
    assert clash.rule == rule
    assert message in str(clash)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rules.Thermo([(0, 0), (0, 9)]), "r1c10 is off a 9x9 board"),
        (lambda: rules.Clone([(0, 0)], [(-1, 0)]), "r0c1 is off"),
        (lambda: rules.AntiXV(exempt=[[(8, 8), (9, 8)]]), "r10c9 is off"),
        (lambda: rules.Jigsaw([[(0, 0)], [(9, 9)]]), "r10c10 is off"),
        (lambda: rules.Odd((0, 0)), r"expected a list of \(row, column\) pairs"),
        (lambda: rules.Cage([(0, 0), (0, 0)], 3), "r1c1 is listed twice"),
        (lambda: rules.Cage(ROW, "45"), "cage: bad total"),
        (lambda: rules.Cage([], 3), "at least 1 cell"),
        (lambda: rules.Sum(ROW, 3, weights=[1]), "9 cells and 1 weights"),
        (lambda: rules.Sum(ROW[:1], 3, weights=[10**30]), "weights are limited"),
        (lambda: rules.Ratio(ROW[:3]), "needs 2 cells, not 3"),
        (lambda: rules.XV(ROW[:2], 7), "10 for an X or 5 for a V"),
        (lambda: rules.Sandwich(ROW[:8], 3), "a whole row or column"),
        (lambda: rules.LittleKiller(SLANT[1:], 9), "a whole diagonal"),
        (lambda: rules.Quadruple(ROW[:4], [1]), "2x2 square"),
        (lambda: rules.Contains(ROW, [10]), "10 is not a digit from 1 to 9"),
        (lambda: rules.BoxIndexer(ROW, regions=[ROW[:8]]), "in no region of 9 cells"),
    ],
)
def test_a_bad_rule_is_a_parse_error(make, message):
    with pytest.raises(ParseError, match=message):
        top_row("", make())


@pytest.mark.parametrize("rule", [rules.DisjointGroups(), rules.Windoku(), rules.RegionSumLine(ROW[:3])])
def test_a_rule_about_boxes_needs_boxes(rule):
    with pytest.raises(ParseError, match="boxes"):
        Board([0] * 49, rules=[rule])


def test_windoku_has_four_windows():
    windows = [part.cells for part in rules.Windoku().primitives(top_row(""))]
    assert [(cells[0], cells[-1]) for cells in windows] == [
        ((top, left), (top + 2, left + 2)) for top, left in product([1, 5], repeat=2)
    ]


@BACKENDS
@pytest.mark.parametrize(
    "rule", [rules.Cage(ROW[:2], 10**30), rules.Sum(ROW[:2], -(10**30)), rules.Renban(SLANT + ROW)]
)
def test_an_impossible_rule_means_no_solution(backend, rule):
    assert nonet.count_solutions(top_row("", rule), backend=backend) == 0


@BACKENDS
def test_a_sum_over_most_of_the_board(backend):
    cells = list(product(range(8), range(9)))[2:]
    solution = nonet.solve(top_row("", rules.Sum(cells, 8 * 45 - 4)), backend=backend, timeout=60)
    assert sorted(solution.cells[:2]) == [1, 3]


def nearly_full(size, blank_rows):
    """A patterned grid, and the same with its top rows blank."""
    height, width = Board([0] * size**2).box
    full = Board((r % height * width + r // height + c) % size + 1 for r, c in product(range(size), repeat=2))
    return full, full.with_cells([0] * size * blank_rows + list(full.cells[size * blank_rows :]))


@BACKENDS
@pytest.mark.parametrize("size", [12, 20, 30])
def test_rules_hold_on_larger_boards(backend, size):
    full, board = nearly_full(size, 2)
    row = [(0, column) for column in range(size)]
    below = [(1, column) for column in range(size)]
    board = board.with_rules(
        rules.Sandwich(row, sum(range(2, size))),
        rules.Skyscraper(row, size),
        rules.XSum(below, sum(full[cell] for cell in below[: full[1, 0]])),
        rules.Cage(row[3:11], sum(range(4, 12))),
        rules.Renban(row[2:8]),
        rules.Between(row[1:6]),
        rules.Sum([*row[:4], *below[:4]], 10 + sum(full[cell] for cell in below[:4])),
        rules.ExtraRegion(row),
    )
    assert list(nonet.iter_solutions(board, backend=backend)) == [board.with_cells(full.cells)]


@BACKENDS
def test_a_pill_joins_the_figures_of_large_digits(backend):
    _, board = nearly_full(12, 2)
    # r1c1 and r1c12 are 1 and 12, which spell 112: two rows of 78, less 44.
    shaft = [(row, column) for row in (2, 3) for column in range(12)]
    spare = next(
        cells
        for cells in product(shaft[:12], repeat=4)
        if len({*cells}) == 4 and sum(board[c] for c in cells) == 42
    )
    shaft = [cell for cell in shaft if cell not in spare and not (cell[0] == 3 and board[cell] == 2)]
    solution = nonet.solve(board.with_rules(rules.PillArrow(shaft, [(0, 0), (0, 11)])), backend=backend)
    assert f"{solution[0, 0]}{solution[0, 11]}" == "112"


@BACKENDS
def test_a_1x1_board_takes_rules(backend):
    cell = [(0, 0)]
    fitting = [
        rules.AntiKnight(),
        rules.Diagonal(),
        rules.XSum(cell, 1),
        rules.Skyscraper(cell, 1),
        rules.Cage(cell, 1),
    ]
    assert nonet.count_solutions(Board([0], rules=fitting), backend=backend) == 1
    assert nonet.count_solutions(Board([0], rules=[rules.Even(cell)]), backend=backend) == 0


def test_time_can_run_out_while_a_huge_rule_is_encoded(counting_clock):
    board = Board([0] * 49**2, rules=[rules.Between(list(product(range(49), repeat=2)))])
    with pytest.raises(nonet.TimeLimit) as caught:
        nonet.solve(board, timeout=0.02)
    assert was_raised_in(caught, "model/compiler.py")


def test_the_manual_is_true():
    pages = [ROOT / "docs" / name for name in ("variants.md", "general-rules.md", "shapes.md")]
    for path in pages:
        results = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
        assert results.attempted and not results.failed
    page = "".join(path.read_text("utf-8") for path in pages)
    assert [name for name in [*rules.__all__, *ALL_PRIMITIVES] if f"`{name}" not in page] == []


def test_the_example_rule_runs_on_both_backends(capsys):
    example = ROOT / "examples" / "own_rule.py"
    runpy.run_path(str(example), run_name="__main__")
    assert capsys.readouterr().out == "sat 24\ncpsat 24\n"
    assert example.read_text("utf-8").split('"""\n\n', 1)[1] in (ROOT / "docs" / "variants.md").read_text(
        "utf-8"
    )


def test_sums_that_crowd_each_other():
    """Alone, each diagonal has room to spare. Together they take the highest digits of three boxes."""
    diagonals = [[(row, (row + shift) % 9) for row in range(9)] for shift in (0, 1, 8)]
    # Three boxes hold 7 of these cells, for at most 42 each, and six hold one.
    assert nonet.count_solutions(top_row("", *map(rules.Sum, diagonals, [61, 60, 60])), timeout=60) == 0
    assert nonet.count_solutions(top_row("", *map(rules.Sum, diagonals, [59, 59, 59])), limit=1) == 1
