"""The kernel on each instruction set, against backends that share no code with it."""

import os
import signal
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from support import P, S, is_available, wait_until_searching

import nonet
from nonet import Board
from nonet.solvers import Deadline, Stats, get_backend

BUILDS = [spec for isa in ("avx512", "avx2", "portable") if is_available(spec := f"native:isa={isa}")]
LIMIT = 5

each_build = pytest.mark.parametrize("build", BUILDS)


@cache
def puzzles():
    """Minimal puzzles: as they are, less a clue, and with a wrong clue that need not clash."""
    chance = np.random.default_rng(9)
    grids = []
    for seed in range(150):
        unique = np.array(nonet.generate(seed=seed).cells, np.uint8)
        grids.append(unique)
        for digit in (0, 0, *chance.integers(1, 10, size=6)):
            grid = unique.copy()
            grid[chance.choice(np.flatnonzero(unique == 0 if digit else unique))] = digit
            grids.append(grid)
    return np.array(grids)


@cache
def counts_by_sat():
    return nonet.solve_many(puzzles(), limit=LIMIT, backend="sat").counts.tolist()


@pytest.mark.skipif(not os.environ.get("CI"), reason="only CI is sure to have a compiler")
def test_the_kernel_was_built():
    assert "native:isa=portable" in BUILDS


@each_build
@pytest.mark.parametrize("threads", [1, 3])
def test_batches_count_as_sat_does(build, threads):
    assert {0, 1, 2, LIMIT} <= set(counts_by_sat())
    result = nonet.solve_many(puzzles(), limit=LIMIT, threads=threads, backend=build)
    assert result.counts.tolist() == counts_by_sat()
    for puzzle, answer, count in zip(puzzles(), result.solutions, result.counts, strict=True):
        assert nonet.is_solution(Board(answer), Board(puzzle)) if count else not answer.any()


@each_build
def test_single_searches_count_as_sat_does(build):
    assert [nonet.count_solutions(Board(p), limit=LIMIT, backend=build) for p in puzzles()] == counts_by_sat()


@each_build
def test_the_first_solution_depends_on_the_puzzle_alone(build):
    reference = nonet.solve_many(puzzles(), backend="native:isa=portable", threads=1)
    for size in (1, 7, 17, 33, 130):
        part = nonet.solve_many(puzzles()[5 : 5 + size], backend=build)
        assert (part.solutions == reference.solutions[5 : 5 + size]).all()
    for number in np.flatnonzero(reference.counts == 2)[:100]:
        board, expected = Board(puzzles()[number]), Board(reference.solutions[number])
        assert nonet.solve(board, backend=build) == expected
        assert nonet.solve(str(board), backend=build) == str(expected)


@each_build
def test_pencilmark_solutions_match_backtracking(build):
    chance = np.random.default_rng(2)
    counts = set()
    for spare in np.linspace(0.25, 0.45, 30):
        allowed = chance.random((81, 9)) < spare
        allowed[np.arange(1, 81), [int(digit) - 1 for digit in S[1:]]] = True
        board = Board([0] * 81, candidates=[np.flatnonzero(row) + 1 for row in allowed])
        expected = set(nonet.iter_solutions(board, backend="backtrack"))
        assert set(nonet.iter_solutions(board, backend=build)) == expected
        counts.add(min(len(expected), 2))
    assert counts == {0, 1, 2}


@each_build
def test_a_long_listing_has_no_repeat_or_gap(build):
    board = Board.parse("." * 36 + S[36:])
    listed = list(nonet.iter_solutions(board, backend=build))
    assert len(listed) > 500
    assert len(set(listed)) == nonet.count_solutions(board, limit=10**6, backend="sat")
    assert nonet.solve_many([board] * 40, limit=10**6, backend=build).counts.tolist() == [len(listed)] * 40


@each_build
def test_three_digits_for_two_cells_are_not_searched_for_ever(build):
    """1, 5 and 6 must all go in r7c5 and r9c5, which propagation cannot see."""
    puzzle = Board.parse(".....5.8....6.1..2............5........1.6...........553....861........4.........")
    stats = Stats()
    assert get_backend(build).count(puzzle, 2, Deadline(60), stats) == 0
    assert stats.decisions < 20_000
    assert nonet.solve_many([puzzle, P] * 40, backend=build, timeout=60).counts.tolist() == [0, 1] * 40


@pytest.mark.skipif(not BUILDS, reason="the kernel is not built")
@pytest.mark.parametrize(
    "call",
    [
        "count_solutions('.' * 81, limit=10**18, backend='native')",
        "solve_many(['.' * 81] * 999, limit=10**18, threads=2)",
    ],
)
def test_ctrl_c_stops_the_kernel(call):
    program = f"from nonet import count_solutions, solve_many; print(flush=True); {call}"
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        wait_until_searching(child.pid)
        child.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in child.communicate(timeout=20)[1]
        finally:
            child.kill()


def test_everything_works_without_the_kernel():
    program = f"""
import sys
sys.modules["nonet.native._classic9"] = None
import nonet
print(nonet.solve({P!r}), nonet.solve_many([{P!r}]).counts, nonet.check_many([{S!r}, {P!r}], [{P!r}] * 2))
nonet.solve({P!r}, backend="native")
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == f"{S} [1] [ True False]\n"
    assert "BackendError: backend 'native' is not available: the C++ kernel was not built" in result.stderr


@each_build
@pytest.mark.parametrize("options", [{}, {"symmetry": "rotate90"}, {"symmetry": "flip", "clues": 34}])
def test_thinning_agrees_with_backtracking(build, options):
    for seed in range(5):
        expected = nonet.generate(seed=seed, backend="backtrack", **options)
        assert nonet.generate(seed=seed, backend=build, **options) == expected
