import os
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice, product

import pytest
from support import P, S, all_4x4_grids, changed

import nonet
from nonet import BackendError, Board, TimeLimit
from nonet.encodings.at_most_one import SCHEMES
from nonet.generation import random_fill, shuffled
from nonet.native import kernel, packed
from nonet.solvers import Deadline, Stats, checked
from nonet.solvers.registry import new_backend
from nonet.solvers.sat import session, solver_names

ENCODINGS = ["minimal", "efficient", "extended", "triad"]
TWO_SOLUTIONS = changed(P, 3, 8, ".")
NO_SOLUTION = changed(P, 1, 3, "1")
EMPTY = Board([0] * 16)


def combinations():
    """Each encoding with each scheme, the solvers taking turns. All three crossed take minutes."""
    pairs = list(product(ENCODINGS, SCHEMES))
    if os.environ.get("NONET_TEST_EXHAUSTIVE"):
        return product(solver_names(), pairs)
    return zip(cycle(solver_names()), pairs)


@pytest.mark.parametrize("spec", [f"sat:solver={s},encoding={e},amo={a}" for s, (e, a) in combinations()])
def test_the_empty_4x4_has_288_solutions(spec):
    assert nonet.count_solutions(EMPTY, backend=spec) == 288


@pytest.mark.parametrize("solver", solver_names())
@pytest.mark.parametrize("options", ["reuse=true", "reuse=false,reduce=false"])
def test_every_solver_tells_none_from_one_and_two(solver, options, capfd):
    spec = f"sat:solver={solver},{options}"
    assert [nonet.count_solutions(p, backend=spec) for p in (NO_SOLUTION, P, TWO_SOLUTIONS)] == [0, 1, 2]
    assert capfd.readouterr() == ("", "")


def test_kissat_finds_a_solution_that_takes_a_child_and_some_conflicts(monkeypatch):
    monkeypatch.setattr("nonet.solvers.sat.solver._SAFE_CONFLICTS", ())
    board = random_fill(16, 0.4, seed=1)
    assert nonet.is_solution(nonet.solve(board, backend="sat:solver=kissat404,encoding=minimal"), board)


@pytest.mark.parametrize("size", [1, 2, 6, 12, 16, 25])
def test_other_sizes(size):
    board = random_fill(size, 0.55, seed=1)
    assert nonet.is_solution(nonet.solve(board, backend="sat"), board)


def test_a_reused_solver_keeps_nothing_of_earlier_boards():
    backend = new_backend("sat")
    chance = random.Random(1)
    for _ in range(100):
        cells = [digit * (chance.random() < 0.2) for digit in chance.choice(all_4x4_grids())]
        banned = chance.randint(1, 4)
        board = Board(cells, candidates=[{1, 2, 3, 4} - {banned}] + [None] * 15)
        expected = sum(
            grid[0] != banned and all(given in (0, digit) for given, digit in zip(cells, grid, strict=True))
            for grid in all_4x4_grids()
        )
        next(islice(nonet.iter_solutions(board, backend=backend), chance.randrange(4), None), None)
        assert nonet.count_solutions(board, backend=backend) == expected


def test_a_time_limit_does_not_reach_the_next_board():
    backend = new_backend("sat")
    nonet.solve(P, backend=backend)
    with pytest.raises(TimeLimit):
        next(backend.search(Board.parse(P), 1, Deadline(0), Stats()))
    with pytest.raises(TimeLimit):
        nonet.count_solutions("." * 81, limit=10**9, backend=backend, timeout=0.05)
    assert nonet.solve(P, backend=backend, unique=True) == S


def test_a_board_too_hard_for_the_shared_solver_gets_its_own(monkeypatch):
    monkeypatch.setattr(session, "_FIRST_TRY_CONFLICTS", 1)
    monkeypatch.setattr(session, "_MOST_CONFLICTS", 1)
    backend = new_backend("sat:encoding=minimal")
    for seed in range(10):
        board = random_fill(9, 0.33, seed=seed)
        expected = nonet.count_solutions(board, limit=20, backend="backtrack")
        assert nonet.count_solutions(board, limit=20, backend=backend) == expected


def test_listings_can_be_interleaved():
    first, second = (nonet.iter_solutions(EMPTY, backend="sat") for _ in range(2))
    pairs = list(zip(first, second, strict=True))
    for side in (0, 1):
        assert sorted(pair[side].cells for pair in pairs) == sorted(all_4x4_grids())


@pytest.mark.parametrize("solver", ["cadical153", "glucose4"])
def test_threads_share_a_backend(solver):
    backend = new_backend(f"sat:solver={solver}")
    boards = [shuffled(Board.parse(p), seed) for seed in range(60) for p in (NO_SOLUTION, P, TWO_SOLUTIONS)]
    with ThreadPoolExecutor(6) as threads:
        counts = list(threads.map(lambda board: nonet.count_solutions(board, backend=backend), boards))
    assert counts == [0, 1, 2] * 60


def test_reuse_is_bounded(monkeypatch):
    monkeypatch.setattr(session, "_MOST_ADDED_CLAUSES", 200)
    backend = new_backend("sat")
    listings = [nonet.iter_solutions(EMPTY, backend=backend) for _ in range(30)]
    assert all(next(listing) for listing in listings)
    listings.clear()
    assert len(backend._sessions._idle[2, 2]) == 8
    for _ in range(300):
        assert nonet.count_solutions(".....1..1.43.31.", backend=backend) == 2
    assert max(idle._solver.weight for idle in backend._sessions._idle[2, 2]) < 700


def test_without_reuse_the_same_board_gives_the_same_solution():
    assert len({nonet.solve("." * 81, backend="sat:reuse=false") for _ in range(3)}) == 1


def test_stats_are_those_of_one_search():
    def cost(backend, puzzle):
        stats = Stats()
        checked.count(backend, Board.parse(puzzle), 1, Deadline(), stats)
        return stats

    shared = new_backend("sat")
    assert cost(shared, "." * 81).decisions > 20
    assert cost(shared, S).decisions == 0
    fresh = cost(new_backend("sat:reuse=false,reduce=false,amo=pairwise"), P)
    assert (fresh.variables, fresh.clauses) == (729, 11988 + 30)
    assert min(fresh.setup_seconds, fresh.encode_seconds, fresh.search_seconds) > 0


@pytest.mark.parametrize("option", ["solver", "encoding", "amo", "reuse", "reduce"])
def test_a_bad_option_lists_the_good_ones(option):
    with pytest.raises(BackendError, match=f"unknown {option} 'x'; choose from "):
        nonet.solve(P, backend=f"sat:{option}=x")


@pytest.mark.parametrize("conflicts", [1, 1000])
def test_a_line_gets_the_verdict_of_its_board(monkeypatch, conflicts):
    monkeypatch.setattr(session, "_FIRST_TRY_CONFLICTS", conflicts)
    monkeypatch.setattr(session, "_MOST_CONFLICTS", conflicts)
    backend = new_backend("sat")
    for seed in range(8):
        unique = str(nonet.generate(seed=seed))
        assert nonet.solve(unique, backend=backend) == nonet.solve(unique, backend="backtrack")
        assert nonet.is_solution(nonet.solve(TWO_SOLUTIONS, backend=backend), TWO_SOLUTIONS)
        with pytest.raises(nonet.MultipleSolutions):
            nonet.solve(unique.replace(unique.strip(".")[0], ".", 1), unique=True, backend=backend)
        for impossible in (NO_SOLUTION, "55" + "." * 79):
            with pytest.raises(nonet.Unsolvable):
                nonet.solve(impossible, backend=backend)


def test_a_wrong_answer_to_a_line_is_caught(monkeypatch):
    monkeypatch.setattr(session, "model_digits", lambda *_: bytes(Board.parse(S).cells[::-1]))
    with pytest.raises(nonet.WrongAnswer):
        nonet.solve(P, backend=new_backend("sat"))


@pytest.mark.parametrize("why_missing", [None, "it was hidden by a test"])
def test_a_model_is_read_alike_with_and_without_the_kernel(monkeypatch, why_missing):
    monkeypatch.setattr(kernel, "WHY_MISSING", why_missing or kernel.WHY_MISSING)
    for size in (1, 4, 6, 9):
        cells = nonet.solve(Board(bytes(size * size)), backend="backtrack").cells
        holding = {index * size + digit for index, digit in enumerate(cells)} | {size**3 + 1}
        model = [variable if variable in holding else -variable for variable in range(1, size**3 + 3)]
        assert packed.model_digits(model, size) == bytes(cells)
