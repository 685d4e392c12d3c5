"""Boards that are no ordinary squares, against a search that uses nothing of nonet."""

import pickle
import random
from itertools import islice, product

import pytest
from support import SLOW_TO_LIST, available_backends

import nonet
from nonet import BackendError, Board, Layout, ParseError, rules
from nonet.solvers import get_backend

GENERAL = [name for name in available_backends() if get_backend(name).capabilities.layouts]
SPECS = [
    *GENERAL,
    "cpsat:reduce=false",
    *(f"sat:encoding={name},reduce=false" for name in ("minimal", "triad")),
]


def grid_houses(top, left, height, width, box):
    cells = list(product(range(top, top + height), range(left, left + width)))
    keys = [lambda r, c: r, lambda r, c: c, lambda r, c: ((r - top) // box[0], (c - left) // box[1])]
    return [[cell for cell in cells if key(*cell) == one] for key in keys for one in {key(*c) for c in cells}]


SHAPES = {
    "overlapping": (
        Layout.overlapping([(0, 0), (2, 2)], 4),
        grid_houses(0, 0, 4, 4, (2, 2)) + grid_houses(2, 2, 4, 4, (2, 2)),
    ),
    "sharing one cell": (
        Layout.overlapping([(0, 0), (3, 3)], 4),
        grid_houses(0, 0, 4, 4, (2, 2)) + grid_houses(3, 3, 4, 4, (2, 2)),
    ),
    "6x8": (Layout.rectangle(6, 8, box=(2, 4)), grid_houses(0, 0, 6, 8, (2, 4))),
    "more houses": (
        Layout.square(4).with_houses({"corners": [(0, 0), (0, 3), (3, 0)]}),
        [*grid_houses(0, 0, 4, 4, (2, 2)), [(0, 0), (0, 3), (3, 0)]],
    ),
}


def completions(givens, houses, size):
    cells = sorted({cell for house in houses for cell in house})
    peers = {cell: {other for house in houses if cell in house for other in house} for cell in cells}

    def fill(grid):
        options = {c: {*range(1, size + 1)} - {grid.get(p) for p in peers[c]} for c in cells if c not in grid}
        if not options:
            yield tuple(grid[cell] for cell in cells)
            return
        cell = min(options, key=lambda cell: len(options[cell]))
        for digit in sorted(options[cell]):
            yield from fill(grid | {cell: digit})

    return fill(givens)


def puzzles(shape):
    """Seeded boards, some with a given changed, each with all its solutions."""
    layout, houses = SHAPES[shape]
    draw = random.Random(shape)
    grid = next(completions({}, houses, layout.digit_count))
    for _ in range(12):
        cells = [digit if draw.random() < 0.5 else 0 for digit in grid]
        cells[draw.randrange(len(cells))] = draw.randint(0, layout.digit_count)
        givens = {cell: digit for cell, digit in zip(layout.positions, cells, strict=True) if digit}
        held = [[givens[cell] for cell in house if cell in givens] for house in houses]
        is_valid = all(len(set(digits)) == len(digits) for digits in held)
        found = list(islice(completions(givens, houses, layout.digit_count), 300)) if is_valid else []
        if len(found) < 300:
            yield Board(cells, layout=layout), is_valid, found


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_solution_and_no_other(shape, spec):
    counts = set()
    for board, is_valid, expected in puzzles(shape):
        assert nonet.is_valid(board) == is_valid
        if spec in SLOW_TO_LIST and len(expected) > 20:
            continue
        assert sorted(found.cells for found in nonet.iter_solutions(board, backend=spec)) == sorted(expected)
        counts.add(min(len(expected), 1))
    assert counts == {0, 1}


@pytest.mark.parametrize("shape", SHAPES)
def test_analysis_on_any_layout(shape):
    for board, _, expected in puzzles(shape):
        if expected:
            assert nonet.true_candidates(board) == [set(digits) for digits in zip(*expected, strict=True)]
            minimal = nonet.minimize(board.with_cells(expected[0]), seed=1)
            assert [*nonet.iter_solutions(minimal)] == [board.with_cells(expected[0])]
            assert nonet.solve_many([board, minimal], limit=1000).counts.tolist() == [len(expected), 1]
        else:
            assert nonet.count_solutions(nonet.explain(board).board) == 0


@pytest.mark.parametrize("spec", GENERAL)
def test_rules_reach_across_grids(spec):
    layout, houses = SHAPES["overlapping"]
    cage, thermo = [(1, 3), (2, 4), (4, 4)], [(3, 1), (4, 2), (5, 2)]
    board = Board([1, 2, 3, 4, *[0] * 24], layout=layout, rules=[rules.Cage(cage, 7), rules.Thermo(thermo)])
    grids = completions({(0, column): column + 1 for column in range(4)}, houses, 4)
    digits = [dict(zip(layout.positions, grid, strict=True)) for grid in grids]
    expected = sum(
        {grid[cell] for cell in cage} == {1, 2, 4} and grid[3, 1] < grid[4, 2] < grid[5, 2] for grid in digits
    )
    assert nonet.count_solutions(board, backend=spec) == expected > 0


def test_a_canvas_row_is_no_house_and_a_hole_is_no_cell():
    layout = SHAPES["overlapping"][0]
    board = Board([{(2, 0): 1, (2, 5): 1, (5, 5): 1}.get(at, 0) for at in layout.positions], layout=layout)
    assert board.rows() == ["....##", "....##", "1....1", "......", "##....", "##...1"]
    assert [str(clash) for clash in nonet.find_clashes(board)] == ["1 at r3c6 and r6c6 (column 4 of grid 2)"]
    assert pickle.loads(pickle.dumps(board)) == board != board.with_cells([0] * 28)
    with pytest.raises(IndexError, match="r1c5 is a hole"):
        board[0, 4]
    with pytest.raises(ParseError, match="r1c5 is a hole"):
        board.with_rules(rules.Odd([(0, 4)]))


@pytest.mark.parametrize("spec", [name for name in available_backends() if name not in GENERAL])
def test_a_backend_has_to_opt_in(spec):
    with pytest.raises(BackendError, match="only ordinary square grids"):
        nonet.solve(Board([0] * 48, layout=SHAPES["6x8"][0]), backend=spec)


def test_jigsaw_pieces_and_extra_regions_are_named_houses():
    pieces = [[divmod(at, 4) for at in range(16) if "AAABCABBCCDBCDDD"[at] == name] for name in "ABCD"]
    added = [rules.Jigsaw(pieces), rules.ExtraRegion([(0, 0), (3, 3)]), rules.Diagonal(rising=True)]
    layout = Board([0] * 16, box=(1, 4), rules=added).layout
    assert [house.name for house in layout.houses[8:]] == [
        *(f"region {number}" for number in range(1, 5)),
        "extra region",
        "the rising diagonal",
    ]
    assert layout.houses[8].indices == (0, 1, 2, 5)
    on_its_own = Board([0] * 16, layout=layout)
    assert nonet.count_solutions(on_its_own) == nonet.count_solutions(
        Board([0] * 16, box=(1, 4), rules=added)
    )


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Layout.rectangle(6, 8, box=(4, 2)), "4x2 do not tile a 6x8"),
        (lambda: Layout.overlapping([]), "one corner or more"),
        (lambda: Layout.overlapping([(0, 0), (900, 0)]), "over the limit"),
        (lambda: Layout.square(4).with_houses({"odd": [(0, 0), (4, 4)]}), "odd: r5c5 is off"),
        (lambda: Board([0] * 81, layout=Layout.square(4)), "81 cells found, 16 expected"),
    ],
)
def test_a_bad_layout_is_named(build, cause):
    with pytest.raises(ParseError, match=cause):
        build()
