import pytest
from support import P, S, available_backends, changed

import nonet
from nonet import Board, count_solutions, minimize, redundant_clues, true_candidates
from nonet.generation import complete_grid
from nonet.solvers import get_backend

NEEDED = {(2, 2), (2, 7), (3, 4), (4, 8), (5, 4), (6, 6), (6, 7), (8, 7)}
_BOARDS_FOR = {"auto": 120, "propagate": 120, "sat": 30, "backtrack": 40}
SMALL_BOARD_BACKENDS = [(name, _BOARDS_FOR.get(name, 8)) for name in available_backends() if name != "native"]


def givens(board):
    return [divmod(index, board.size) for index, digit in enumerate(board.cells) if digit]


def within_reach(backend, boards):
    return [board for board in boards if get_backend(backend).capabilities.refusal(board) is None]


def blanked(board, cell):
    return board.with_cells(d * (divmod(i, board.size) != cell) for i, d in enumerate(board.cells))


@pytest.mark.parametrize(("backend", "count"), SMALL_BOARD_BACKENDS)
def test_true_candidates_match_brute_force(backend, count, random_4x4s, brute_force):
    for board in within_reach(backend, random_4x4s(count, variants=backend != "backtrack")):
        grids = brute_force(board)
        assert true_candidates(board, backend=backend) == [{grid[i] for grid in grids} for i in range(16)]


@pytest.mark.parametrize("backend", ["auto", "sat"])
def test_true_candidates_of_a_9x9_match_its_solutions(backend):
    puzzle = P[:63] + "." * 18
    grids = [solution.cells for solution in nonet.iter_solutions(puzzle)]
    assert len(grids) > 10
    assert true_candidates(puzzle, backend=backend) == [set(digits) for digits in zip(*grids, strict=True)]


@pytest.mark.parametrize("size", [1, 9, 16])
def test_an_empty_board_takes_two_solutions_at_most(size):
    class Counting(type(get_backend("auto"))):
        name, searches = "counting", 0

        def search(self, *arguments):
            self.searches += 1
            return super().search(*arguments)

    backend = Counting()
    assert true_candidates(Board([0] * size**2), backend=backend) == [set(range(1, size + 1))] * size**2
    assert backend.searches == 1


@pytest.mark.parametrize("backend", available_backends())
def test_the_redundant_clues_of_a_known_puzzle(backend):
    expected = [cell for cell in givens(Board.parse(P)) if cell not in NEEDED]
    assert redundant_clues(P, backend=backend) == expected
    assert len(expected) == 22


@pytest.mark.parametrize(("backend", "count"), SMALL_BOARD_BACKENDS)
def test_redundancy_and_minimality_match_brute_force(backend, count, random_4x4s, brute_force):
    boards = within_reach(backend, random_4x4s(4 * count, variants=backend != "backtrack"))
    unique = [board for board in boards if len(brute_force(board)) == 1]
    assert unique
    for seed, board in enumerate(unique):
        spare = [cell for cell in givens(board) if len(brute_force(blanked(board, cell))) == 1]
        assert redundant_clues(board, backend=backend) == spare
        minimal = minimize(board, seed=seed, backend=backend)
        assert brute_force(minimal) == brute_force(board)
        assert set(givens(minimal)) <= set(givens(board))
        assert all(len(brute_force(blanked(minimal, cell))) > 1 for cell in givens(minimal))


def test_minimizing_depends_on_the_seed_and_not_on_the_backend():
    assert len({minimize(P, seed=1, backend=backend) for backend in available_backends()}) == 1
    assert len({minimize(S, seed=seed) for seed in (None, 1, 2)}) == 3


def test_minimizing_keeps_a_symmetry():
    cells = minimize(S, seed=1, symmetry="rotate180").cells
    assert [*map(bool, cells)] == [*map(bool, cells[::-1])]
    assert count_solutions(Board(cells)) == 1
    assert cells.count(0) > 40


def test_a_board_too_large_for_a_full_formula():
    grid = complete_grid(26, seed=1)
    puzzle = grid
    for cell in [cell for cell in givens(grid) if grid[cell] < 3]:
        if count_solutions(sparser := blanked(puzzle, cell), limit=2) == 1:
            puzzle = sparser
    needed = set(givens(puzzle)) - set(redundant_clues(puzzle))
    assert needed >= {cell for cell in givens(puzzle) if puzzle[cell] < 3} != set()
    assert all(count_solutions(blanked(puzzle, cell), limit=2) == 2 for cell in sorted(needed)[:5])


@pytest.mark.parametrize("function", [redundant_clues, minimize])
def test_the_puzzle_has_to_be_unique(function):
    with pytest.raises(nonet.MultipleSolutions):
        function(changed(P, 3, 8, "."))
    with pytest.raises(nonet.Unsolvable):
        function(changed(P, 1, 3, "1"))


@pytest.mark.parametrize("function", [true_candidates, redundant_clues, minimize])
def test_out_of_time_is_not_an_answer(function):
    with pytest.raises(nonet.TimeLimit):
        function(P, timeout=0)
