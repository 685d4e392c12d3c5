"""Small boards for each rule, with the solutions that brute force finds."""

import random
from functools import cache
from itertools import combinations, islice, permutations, product, takewhile

from rule_cases import CASES, Draw
from support import all_4x4_grids, is_connected

import nonet
from nonet import Board, Layout
from nonet.rules import ChaosArrow, ChaosConstruction, ChaosCount, Clone, ExtraRegion, GreaterThan, SameDigits

CELLS = list(product(range(4), repeat=2))
BOXLESS = Layout.square(4, (1, 4))
NEVER_OBEYED = set(product(["AntiKing", "AntiTaxicab"], [4, "zero"]))


def completions(cells, draw):
    """The grids that keep these ranks and repeat none in a house, by brute force."""
    if 0 not in cells:
        yield cells
        return
    index = cells.index(0)
    seen = {cells[row * draw.width + column] for row, column in draw.peers[draw.all[index]]}
    for rank in range(1, draw.n + 1):
        if rank not in seen:
            yield from completions((*cells[:index], rank, *cells[index + 1 :]), draw)


def by_position(grid, draw):
    return {cell: draw.digits[rank - 1] for cell, rank in zip(draw.all, grid, strict=True)}


def partly_erased(grid, draw):
    """The grid less as many digits as leave it a few dozen completions."""
    for index in draw.sample(range(len(grid)), len(grid)):
        fewer = (*grid[:index], 0, *grid[index + 1 :])
        if len(list(islice(completions(fewer, draw), 65))) > 64:
            break
        grid = fewer
    return grid


@cache
def examples(name, shape):
    """Boards with their classic completions, and those that obey the rule: some, but not all."""
    found = []
    for seed in range(300):
        draw = Draw(f"{name} {shape} {seed}", shape)
        rule, holds = CASES[name](draw)
        board, grids = Board([0] * len(draw.all), layout=draw.layout, rules=[rule]), all_4x4_grids()
        if shape not in (4, "zero"):
            planted = next(nonet.iter_solutions(board), None)
            if planted is None:
                continue
            board = board.with_cells(partly_erased(planted.cells, draw))
            grids = list(completions(board.cells, draw))
        obeying = {grid for grid in grids if holds(by_position(grid, draw))}
        if 0 < len(obeying) < len(grids) or (name, shape) in NEVER_OBEYED:
            found.append((board, grids, obeying))
        if len(found) == 2:
            return found
    raise AssertionError(f"too few telling examples of {name}")


@cache
def tilings(cells=frozenset(CELLS)):
    """Every way to cut the cells into connected fours."""
    if not cells:
        return [()]
    first, *others = sorted(cells)
    pieces = ((first, *rest) for rest in combinations(others, 3) if is_connected([first, *rest]))
    return [(piece, *rest) for piece in pieces for rest in tilings(cells - {*piece})]


@cache
def constructions():
    """Each Latin square, with each of its divisions as a map from cells to the numbers of their regions."""
    squares = [()]
    for _ in range(4):
        rows = [*permutations((1, 2, 3, 4))]
        squares = [s + row for s in squares for row in rows if all(row[k] not in s[k::4] for k in range(4))]
    return [
        (square, {cell: number for number, piece in enumerate(tiling) for cell in piece})
        for square in squares
        for tiling in tilings()
        if all(len({square[4 * row + column] for row, column in piece}) == 4 for piece in tiling)
    ]


def random_clue(draw):
    """A rule on regions, and a test of a grid and its division."""
    cell, other = draw.sample(CELLS, 2)
    row, column = cell
    labels = [ChaosConstruction.label_of(place, BOXLESS) for place in (cell, other)]
    offset = draw.choice([0, 0, 1])

    def counts(arms):
        def holds(grid, region):
            runs = (takewhile(lambda place: region[place] == region[cell], arm) for arm in arms)
            return grid[4 * row + column] + offset == 1 + sum(len([*run]) for run in runs)

        return holds

    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    rays = [[p for k in (1, 2, 3) if (p := (row + k * a, column + k * b)) in CELLS] for a, b in steps]
    around = [[(r, c)] for r, c in CELLS if max(abs(r - row), abs(c - column)) == 1]
    listed = draw.sample(CELLS, 6)
    pair = [ChaosConstruction.label_of(place, BOXLESS) for place in listed[:2]]
    return draw.choice(
        [
            (ChaosArrow(cell, offset=offset), counts(rays)),
            (ChaosArrow(cell, [[cell, *ray] for ray in rays[:2]], offset=offset), counts(rays[:2])),
            (ChaosCount(cell, offset=offset), counts(around)),
            (ChaosCount(cell, [cell, *listed], offset=offset), counts([[place] for place in listed])),
            (ExtraRegion(labels), lambda _, region: region[cell] != region[other]),
            (Clone(labels[:1], labels[1:]), lambda _, region: region[cell] == region[other]),
            (
                SameDigits([labels, pair]),
                lambda _, region: (
                    sorted(map(region.get, [cell, other])) == sorted(map(region.get, listed[:2]))
                ),
            ),
            # A label is only a name, so some naming puts any two regions in this order.
            (GreaterThan(labels), lambda _, region: region[cell] != region[other]),
        ]
    )


@cache
def random_construction(seed):
    draw = random.Random(seed)
    clues = dict(random_clue(draw) for _ in range(draw.randint(2, 4)))
    while sum(isinstance(rule, GreaterThan) for rule in clues) > 1:
        clues.popitem()
    givens = [0] * 16
    for index in draw.sample(range(16), 3):
        givens[index] = constructions()[seed][0][index]
    expected = {
        grid
        for grid, region in constructions()
        if all(given in (0, digit) for given, digit in zip(givens, grid, strict=True))
        and all(holds(grid, region) for holds in clues.values())
    }
    return Board(givens, layout=BOXLESS, rules=[ChaosConstruction(), *clues]), sorted(expected)
