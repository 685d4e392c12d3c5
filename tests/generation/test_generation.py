import hashlib
from statistics import median

import pytest
from support import P, S, all_4x4_grids, available_backends, rule_backends

import nonet
from nonet import Board, Unreachable, count_solutions, generate, is_solution, redundant_clues, solve
from nonet.generation import complete_grid, generate_many, generator, random_fill, shuffled
from nonet.rules import AntiKnight, Cage, Diagonal, Jigsaw, Thermo
from nonet.solvers import Deadline, Stats, get_backend

IMAGES = {
    "rotate180": lambda row, column: (8 - row, 8 - column),
    "rotate90": lambda row, column: (column, 8 - row),
    "mirror": lambda row, column: (row, 8 - column),
    "flip": lambda row, column: (8 - row, column),
    "diagonal": lambda row, column: (column, row),
    "antidiagonal": lambda row, column: (8 - column, 8 - row),
}
needs_kernel = pytest.mark.skipif("native" not in available_backends(), reason="too slow without the kernel")


def clues(board):
    return len(board.cells) - board.cells.count(0)


def guesses(board):
    stats = Stats()
    list(get_backend("backtrack").search(board, 2, Deadline(), stats))
    return stats.decisions


@pytest.mark.parametrize(
    ("size", "box"), [(1, None), (2, None), (5, None), (6, None), (6, (3, 2)), (9, None), (12, None)]
)
def test_puzzles_are_unique_and_minimal(size, box):
    for puzzle in generate_many(3, size, seed=1, box=box):
        assert (puzzle.size, puzzle.box) == (size, box or Board([0] * size**2).box)
        assert count_solutions(puzzle, backend="sat") == 1
        assert redundant_clues(puzzle, backend="sat") == []


def test_minimal_by_brute_force(brute_force):
    for rules in ([], [Diagonal()], [Thermo([(0, 0), (1, 1), (2, 2)]), Cage([(3, 0), (3, 1)], 5)]):
        for puzzle in generate_many(8, 4, seed=2, rules=rules):
            assert puzzle.rules == tuple(rules)
            assert len(brute_force(puzzle)) == 1
            for index in (index for index, digit in enumerate(puzzle.cells) if digit):
                cells = [*puzzle.cells[:index], 0, *puzzle.cells[index + 1 :]]
                assert len(brute_force(puzzle.with_cells(cells))) > 1


def test_a_seed_gives_the_same_16x16_twice():
    first, second = generate(16, seed=7), generate(16, seed=7)
    assert first == second
    assert count_solutions(first, limit=2) == 1


def test_seeded_output_never_changes():
    assert (
        str(generate(seed=1))
        == "....81....627.......9....2.....94.8...3..8.5..9.5...3......5....4....3.7.7....49."
    )
    assert str(generate(6, seed="word", rules=[Diagonal()])) == ".....6...2....4.1...2.......5...5..."
    assert (
        str(shuffled(Board.parse(P), 1))
        == ".4.3...8..8.7...9..2.5..4.3...8..612...64..7...8.13...9.3.8.....17....3..6....125"
    )
    assert hashlib.sha256(str(random_fill(25, 0.45, seed=1)).encode()).hexdigest()[:16] == "4f3d818126208383"


@pytest.mark.parametrize("backend", available_backends())
def test_the_backend_makes_no_difference(backend):
    assert generate(seed=3, backend=backend) == generate(seed=3)


@pytest.mark.parametrize("backend", rule_backends())
def test_the_backend_makes_no_difference_under_rules(backend):
    assert generate(6, seed=3, rules=[AntiKnight()], backend=backend) == generate(
        6, seed=3, rules=[AntiKnight()]
    )


@pytest.mark.parametrize("options", [{}, {"symmetry": "rotate90"}, {"clues": 29, "symmetry": "mirror"}])
def test_a_puzzle_does_not_depend_on_how_many_are_made(options):
    many = list(generate_many(20, seed=5, **options))
    assert len(set(many)) == 20
    assert many[0] == generate(seed=5, **options)
    assert many[:3] == list(generate_many(3, seed=5, **options))


def test_no_seed_gives_a_new_puzzle():
    assert generate() != generate()


@pytest.mark.parametrize("symmetry", IMAGES)
def test_symmetry(symmetry):
    puzzle = generate(seed=1, symmetry=symmetry)
    cells = [divmod(index, 9) for index in range(81)]
    assert all(bool(puzzle[cell]) == bool(puzzle[IMAGES[symmetry](*cell)]) for cell in cells)
    assert count_solutions(puzzle) == 1
    assert nonet.minimize(puzzle, symmetry=symmetry) == puzzle


@pytest.mark.parametrize(
    ("size", "target", "symmetry", "expected"),
    [
        (9, 81, None, 81),
        (9, 22, None, 22),
        (9, 31, "rotate180", 31),
        (9, 35, "rotate90", 33),
        (4, 4, None, 4),
        (25, 380, None, 380),
    ],
)
def test_a_clue_target_is_met(size, target, symmetry, expected):
    puzzle = generate(size, seed=1, clues=target, symmetry=symmetry)
    assert clues(puzzle) == expected
    assert count_solutions(puzzle, limit=2) == 1


def test_a_minimal_puzzle_under_a_target():
    for puzzle in generate_many(5, seed=1, clues=23, minimal=True):
        assert clues(puzzle) <= 23
        assert redundant_clues(puzzle) == []


def test_an_impossible_target_is_refused_at_once():
    with pytest.raises(Unreachable, match="at least 17 clues"):
        generate(clues=16, timeout=0)
    with pytest.raises(Unreachable, match="symmetry allows only 4"):
        generate(6, clues=7, symmetry="rotate90", timeout=0)


def test_a_search_for_a_target_gives_up(monkeypatch, counting_clock):
    monkeypatch.setattr(generator, "_GRIDS_TRIED", 1)
    with pytest.raises(Unreachable, match=r"no puzzle with 1 clue.*the fewest was \d"):
        generate(4, seed=1, clues=1, rules=[Diagonal()])
    monkeypatch.setattr(generator, "PATIENCE", 0)
    with pytest.raises(Unreachable, match="set a longer timeout"):
        generate(seed=1, clues=17)
    with pytest.raises(nonet.TimeLimit):
        generate(seed=1, clues=17, timeout=0.05)


def test_easy_puzzles_take_no_guess():
    assert {guesses(puzzle) for puzzle in generate_many(10, seed=1, minimal=False)} == {0}


def test_a_large_board_says_that_it_is_not_minimal(counting_clock):
    with pytest.warns(nonet.NonetWarning, match="minimal 36x36"):
        puzzle = generate(36, seed=1)
    assert count_solutions(puzzle, limit=2) == 1
    assert puzzle == generate(36, seed=1, minimal=False)
    with pytest.raises(nonet.TimeLimit):
        generate(36, seed=1, minimal=True, timeout=0.1)


@needs_kernel
def test_a_hard_puzzle_takes_far_more_search_in_any_disguise():
    puzzle = generate(seed=1, hard=True)
    assert str(puzzle) == "..4..8.....9.3.1.....1.9..8...7..5...85....3.4.3...9..34..2..65..6.8....2......4."
    assert redundant_clues(puzzle) == []
    usual = median(guesses(other) for other in generate_many(21, seed=1))
    assert median(guesses(shuffled(puzzle, seed)) for seed in range(5)) > 10 * max(usual, 1)


@needs_kernel
def test_one_seed_gives_other_answers_under_other_settings():
    settings = [{}, {"clues": 30}, {"clues": 31}, {"minimal": False}, {"hard": True}, {"kind": "killer"}]
    settings += [{"symmetry": name} for name in IMAGES]
    assert len({solve(generate(seed=1, **each)).cells for each in settings}) == len(settings)


def test_a_jigsaw():
    layout = ["AAABB", "AABBB", "CCDDD", "CCEDD", "CEEEE"]
    regions = [[(r, c) for r in range(5) for c in range(5) if layout[r][c] == name] for name in "ABCDE"]
    assert redundant_clues(generate(5, seed=1, rules=[Jigsaw(regions)])) == []


def test_rules_that_no_grid_obeys():
    with pytest.raises(nonet.Unsolvable, match="no grid obeys"):
        generate(4, rules=[Cage([(0, 0), (0, 1)], 3), Cage([(0, 2), (0, 3)], 3)])


@pytest.mark.parametrize(
    "options",
    [
        {"size": 0},
        {"size": 257},
        {"box": (2, 3)},
        {"symmetry": "spiral"},
        {"clues": -1},
        {"clues": 82},
        {"hard": True, "size": 6},
        {"hard": True, "clues": 30},
    ],
)
def test_bad_options(options):
    with pytest.raises(nonet.ParseError):
        generate(**options)


@pytest.mark.parametrize("box", [(1, 1), (1, 7), (7, 1), (2, 3), (3, 2), (3, 3), (5, 7), (10, 10)])
def test_complete_grids_of_any_shape(box):
    grid = complete_grid(box[0] * box[1], seed=1, box=box)
    assert 0 not in grid.cells
    assert nonet.is_valid(grid)


def test_every_4x4_grid_can_come_out():
    assert {complete_grid(4, seed=seed).cells for seed in range(4000)} == set(all_4x4_grids())


def test_a_fill_ratio():
    board = random_fill(16, 0.45, seed=1)
    assert clues(board) == 115
    assert is_solution(complete_grid(16, seed=1), board)
    for ratio in (-0.1, 1.1, float("nan")):
        with pytest.raises(nonet.ParseError, match="from 0 to 1"):
            random_fill(9, ratio)


def test_a_symmetric_copy_has_the_same_solution_in_the_same_disguise():
    copies = [shuffled(Board.parse(P), seed) for seed in range(20)]
    assert len(set(copies)) == 20
    for seed, copy in enumerate(copies):
        assert solve(copy, unique=True) == shuffled(Board.parse(S), seed)
    oblong = generate(6, seed=1)
    assert all(solve(shuffled(oblong, s), unique=True) == shuffled(solve(oblong), s) for s in range(10))


def test_a_symmetric_copy_keeps_pencilmarks(random_4x4s, brute_force):
    for seed, board in enumerate(random_4x4s(40, variants=False)):
        expected = {shuffled(Board(grid), seed).cells for grid in brute_force(board)}
        assert set(brute_force(shuffled(board, seed))) == expected


def test_a_copy_of_a_variant_keeps_its_rule(rule, brute_force):
    blank = Board([0] * 16, rules=[rule])
    if "Indexer" in type(rule).__name__:
        with pytest.raises(nonet.ParseError, match="cannot be turned"):
            shuffled(blank, 1)
        return
    for seed in range(4):
        expected = {shuffled(blank.with_cells(grid), seed).cells for grid in brute_force(blank)[:6]}
        copies = brute_force(shuffled(blank, seed))
        assert len(copies) == len(brute_force(blank))
        assert expected <= set(copies)


def test_a_variant_has_eight_orientations():
    puzzle = Board.parse(P).with_rules(Cage([(0, 0), (0, 1)], 8))
    assert len({shuffled(puzzle, seed) for seed in range(60)}) == 8
