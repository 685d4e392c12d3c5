import pickle

import pytest
from support import P, S, changed

from nonet import Board, TimeLimit, count_solutions, explain, generate, is_valid, solve
from nonet.rules import Cage, Diagonal, Thermo

BACKENDS = ["auto", "sat:solver=minisat22,encoding=minimal", "sat:solver=kissat404", "cpsat", "backtrack"]


def without(board, *, cell=None, marks=None, rule=None):
    positions = [divmod(index, board.size) for index in range(len(board.cells))]
    restrictions = board.candidates or [None] * len(positions)
    return Board(
        [0 if position == cell else board[position] for position in positions],
        box=board.box,
        candidates=[None if at == marks else kept for at, kept in zip(positions, restrictions, strict=True)],
        rules=[other for other in board.rules if other != rule],
    )


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_conflict_leaves_out_givens_that_play_no_part(backend):
    conflict = explain("12345678.........9" + "." * 63, backend=backend)
    assert conflict.cells == (*((0, column) for column in range(6)), (1, 8))
    assert conflict.rules == conflict.pencilmarks == ()
    assert conflict.suspects == conflict.cells
    assert str(conflict) == "r1c1=1, r1c2=2, r1c3=3, r1c4=4, r1c5=5, r1c6=6, r2c9=9"
    assert pickle.loads(pickle.dumps(conflict)) == conflict


@pytest.mark.parametrize("puzzle", [P, S, "." * 81, "."])
def test_a_solvable_puzzle_has_no_conflict(puzzle):
    assert explain(Board([0]) if puzzle == "." else puzzle) is None


def test_a_typo_is_the_suspect():
    assert explain(changed(P, 1, 3, "1")).suspects == ((0, 2),)


def test_a_clash_is_a_conflict_of_two():
    assert explain("11" + "." * 79).cells == ((0, 0), (0, 1))
    fives = explain("5" * 81)
    assert (len(fives.cells), fives.suspects) == (2, ())


def test_rules_alone_can_conflict():
    cage, thermo = Cage([(0, 0), (0, 1)], 17), Thermo([(0, 0), (1, 0), (2, 0)])
    conflict = explain(Board.parse("." * 80 + "1").with_rules(Diagonal(), cage, thermo))
    assert (conflict.cells, conflict.rules, conflict.suspect_rules) == ((), (cage, thermo), (cage, thermo))


@pytest.mark.parametrize(("backend", "count"), [("auto", 150), ("cpsat", 12), ("backtrack", 60)])
def test_conflicts_are_minimal_and_suspects_complete(backend, count, random_4x4s, brute_force):
    explained = 0
    for board in random_4x4s(count, variants=backend != "backtrack"):
        conflict = explain(board, backend=backend)
        assert (conflict is None) == bool(brute_force(board))
        if conflict is None:
            continue
        explained += 1
        alone = conflict.board
        assert alone.cells == tuple(d * (divmod(i, 4) in conflict.cells) for i, d in enumerate(board.cells))
        assert alone.rules == conflict.rules
        assert not brute_force(alone)
        assert all(brute_force(without(alone, cell=cell)) for cell in conflict.cells)
        assert all(brute_force(without(alone, marks=cell)) for cell in conflict.pencilmarks)
        assert all(brute_force(without(alone, rule=rule)) for rule in conflict.rules)
        cells = [divmod(index, 4) for index in range(16)]
        assert conflict.suspects == tuple(cell for cell in cells if brute_force(without(board, cell=cell)))
        assert conflict.suspect_rules == tuple(r for r in board.rules if brute_force(without(board, rule=r)))
    assert explained > count // 5


@pytest.mark.parametrize("size", [12, 18])
def test_a_typo_in_a_larger_board(size):
    puzzle = generate(size, seed=1, minimal=False)
    solution = solve(puzzle).cells
    index, typo = next(
        (index, board)
        for index, given in enumerate(puzzle.cells)
        for digit in range(1, size + 1)
        if not given and digit != solution[index]
        if is_valid(board := puzzle.with_cells([*puzzle.cells[:index], digit, *puzzle.cells[index + 1 :]]))
    )
    conflict = explain(typo)
    assert divmod(index, size) in conflict.suspects
    assert count_solutions(conflict.board) == 0
    assert all(count_solutions(without(conflict.board, cell=c), limit=1) for c in conflict.cells[:3])


def test_out_of_time_is_not_an_answer():
    with pytest.raises(TimeLimit):
        explain(changed(P, 1, 3, "1"), timeout=0)
