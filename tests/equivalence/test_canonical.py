import random
from collections import Counter
from itertools import chain, permutations, product

import numpy as np
import pytest

import nonet
from nonet import Board, rules
from nonet.generation import complete_grid, random_fill, shuffled
from nonet.native import symmetries

# Stored by users, so these never change.
KNOWN = [
    (
        "45.....6......17..8...............92....7.1..5...36..........58..1..7............",
        "................12..1..3..4.....1.3..5....6...7..4.8......7.......59...7..3......",
        1,
    ),
    (
        "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79",
        "........1.....2.34156...27......8.......51..232974......16..9....34..7..28.91.45.",
        1,
    ),
    (
        "587439621216785493934612758758394162621857349493126875162578934875943216349261587",
        "123456789456789123789123456231564897564897231897231564312645978645978312978312645",
        648,
    ),
    ("." * 81, "." * 81, 3_359_232),
    ("7" + "." * 80, "." * 80 + "1", 3_359_232 // 81),
    ("5" * 81, "1" * 81, 3_359_232),
    ("99" + "." * 79, "." * 79 + "11", 20_736),
]
PUZZLE = KNOWN[1][0]

needs_cpp = pytest.mark.skipif(not symmetries.IS_BUILT, reason="the C++ was not built")


def line_orders(size, span):
    runs = [list(permutations(range(start, start + span))) for start in range(0, size, span)]
    return [list(chain(*order)) for arranged in permutations(runs) for order in product(*arranged)]


def by_definition(board):
    size, (height, width) = board.size, board.box
    grid = np.reshape(board.cells, (size, size))
    readings = Counter()
    for turned in [grid.tolist(), grid.T.tolist()][: 1 + (height == width or 1 in board.box)]:
        for rows, columns in product(line_orders(size, height), line_orders(size, width)):
            labels = {0: 0}
            cells = (turned[row][column] for row in rows for column in columns)
            readings[tuple(labels.setdefault(digit, len(labels)) for digit in cells)] += 1
    return min(readings), readings[min(readings)]


def awkward_grids(count, seed):
    """Of every density: parts of solutions, of very regular grids and of Latin squares, and mere noise."""
    chance = np.random.default_rng(seed)
    regular = np.array(Board.parse(KNOWN[2][0]).cells)
    latin = np.add.outer(range(9), range(9)).ravel() % 9 + 1
    grids = []
    for number in range(count):
        noise = chance.integers(1, chance.integers(2, 11), 81)
        solved = complete_grid(seed=f"{seed}/{number}").cells
        grid = [solved, solved, solved, regular, latin, noise][number % 6]
        grids.append(grid * (chance.random(81) < chance.choice([0.03, 0.1, 0.2, 0.3, 0.5, 0.9, 1, 1])))
    return np.array(grids, np.uint8)


@pytest.mark.parametrize(("puzzle", "form", "count"), KNOWN)
def test_known_forms(either_way, puzzle, form, count):
    assert nonet.canonical(puzzle) == nonet.canonical(form) == form
    assert nonet.automorphisms(puzzle) == count


@pytest.mark.parametrize("box", [(1, 1), (1, 3), (2, 2), (1, 4), (2, 3), (3, 2)])
def test_small_boards_against_the_definition(box):
    size, chance = box[0] * box[1], random.Random(1)
    boards = [random_fill(size, share, seed=2, box=box) for share in (0, 0.1, 0.3, 0.6, 1)]
    boards += [Board(chance.choices(range(top + 1), k=size * size), box=box) for top in (1, size)]
    for board in boards:
        assert (nonet.canonical(board).cells, nonet.automorphisms(board)) == by_definition(board)


def test_the_two_classes_of_4x4_grids():
    grids = list(nonet.iter_solutions("." * 16))
    forms = Counter("".join(map(str, form)) for form in nonet.canonical_many(grids))
    assert forms == {"1234341221434321": 96, "1234341223414123": 192}


@needs_cpp
def test_cpp_agrees_with_python(monkeypatch):
    grids = awkward_grids(120, seed=1)
    natively = nonet.canonical_many(grids).tolist(), [*map(nonet.automorphisms, grids[:48])]
    monkeypatch.setattr(symmetries, "IS_BUILT", False)
    assert natively == (nonet.canonical_many(grids).tolist(), [*map(nonet.automorphisms, grids[:48])])


@needs_cpp
def test_the_portable_build_agrees():
    grids = awkward_grids(300, seed=2)
    results = [(np.empty_like(grids), np.empty(len(grids), np.int64)) for _ in range(2)]
    for portable, result in enumerate(results):
        assert symmetries.extension.minimize(grids, *result, 2**60, portable) == len(grids)
    np.testing.assert_equal(*results)


@needs_cpp
def test_copies_share_a_form_on_any_number_of_threads():
    originals = [random_fill(9, share, seed=seed) for seed in range(50) for share in (0.25, 0.4, 1)]
    [copies] = nonet.shuffle_many(originals * 60, seed=3)
    expected = np.tile(nonet.canonical_many(originals), (60, 1))
    for threads in (1, 3):
        assert (nonet.canonical_many(copies, threads=threads) == expected).all()


@pytest.mark.parametrize("box", [(2, 4), (2, 5), (3, 4), (1, 7)])
def test_other_shapes(box):
    board = random_fill(box[0] * box[1], 0.5, seed=1, box=box)
    form = nonet.canonical(board)
    assert form.box == box
    assert form.cells < board.cells
    assert nonet.canonical(shuffled(board, 1)) == form


def test_equivalence():
    assert nonet.are_equivalent(PUZZLE, shuffled(Board.parse(PUZZLE), 1))
    assert not nonet.are_equivalent(PUZZLE, "." + PUZZLE[1:])
    assert not nonet.are_equivalent("." * 16, "." * 81)
    assert not nonet.are_equivalent(Board(bytes(36), box=(2, 3)), Board(bytes(36), box=(3, 2)))


def test_the_result_has_the_form_given():
    form = Board.parse(KNOWN[1][1])
    nested = np.reshape(Board.parse(PUZZLE).cells, (9, 9))
    assert nonet.canonical(PUZZLE.replace(".", "0")) == str(form)
    assert nonet.canonical(Board.parse(PUZZLE).rows()) == form.rows()
    assert nonet.canonical(nested.tolist()) == np.reshape(form.cells, (9, 9)).tolist()
    assert nonet.canonical(nested).shape == (9, 9)
    assert nonet.canonical_many(nested[None]).tolist() == [list(form.cells)]
    assert nonet.canonical_many([]).shape == (0, 81)


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        (Board.parse(PUZZLE).with_rules(rules.AntiKing()), "variant rules"),
        (Board.parse("[12]" + PUZZLE[1:]), "pencilmarks"),
        (Board(bytes(24), layout=nonet.Layout.rectangle(4, 6)), "layout"),
        (Board(bytes(28), layout=nonet.Layout.overlapping([(0, 0), (2, 2)], 4)), "layout"),
        (Board(bytes(16), layout=nonet.Layout.square(4).with_houses({"pair": [(0, 0), (3, 3)]})), "layout"),
        (Board(bytes(81), layout=nonet.Layout.rectangle(9, 9, box=(3, 3), digits=range(9))), "layout"),
        (Board(bytes(81), layout=nonet.Layout.rectangle(9, 9, box=(3, 3), lines=False)), "layout"),
        (Board(bytes(256)), "16x16"),
        (Board(bytes(144), box=(2, 6)), "boxes of 2x6"),
    ],
)
def test_refusals(board, reason):
    for ask in (nonet.canonical, nonet.automorphisms, lambda one: nonet.are_equivalent(PUZZLE, one)):
        with pytest.raises(nonet.ParseError, match=reason):
            ask(board)
    with pytest.raises(nonet.ParseError, match=reason):
        nonet.canonical_many([board])


def test_a_batch_names_the_puzzle_at_fault():
    with pytest.raises(nonet.ParseError, match=r"puzzle 2: .* pencilmarks"):
        nonet.canonical_many([PUZZLE, "[12]" + PUZZLE[1:]])
    with pytest.raises(nonet.ParseError, match="puzzle 2 has boxes of 1x9, but the first has 3x3"):
        nonet.canonical_many([PUZZLE, Board(bytes(81), box=(1, 9))])
    with pytest.raises(ValueError, match="threads"):
        nonet.canonical_many([PUZZLE], threads=0)


def test_timeout(either_way, counting_clock):
    with pytest.raises(nonet.TimeLimit):
        nonet.canonical_many(np.ones((10**5, 81), np.uint8), timeout=0.005)


def test_published_vectors(either_way, shared):
    vectors = [line.split() for line in (shared / "corpus/rated/minlex_vectors.txt").read_text().splitlines()]
    for puzzle, form, count in vectors[:: 1 if symmetries.IS_BUILT else 7]:
        assert (nonet.canonical(puzzle), nonet.automorphisms(puzzle)) == (form, int(count))


@needs_cpp
def test_the_17_clue_list(shared):
    puzzles = [board.cells for board in nonet.read(shared / "corpus/17_clue_49158.txt")]
    [copies] = nonet.shuffle_many(np.array(puzzles, np.uint8), seed=1)
    assert len({*map(bytes, nonet.canonical_many(copies))}) == 49_158
    classes = Counter(map(bytes, nonet.canonical_many(nonet.solve_many(copies).solutions)))
    assert (len(classes), max(classes.values())) == (46_301, 29)
