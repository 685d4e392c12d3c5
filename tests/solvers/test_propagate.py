"""What is particular to the engine. Its answers are tested with those of every other backend."""

import signal
import subprocess
import sys
import threading
from dataclasses import dataclass
from itertools import islice

import pytest
from support import is_available, wait_until_searching, was_raised_in

import nonet
from nonet import BackendError, Board, Layout, TimeLimit
from nonet.rules import AntiKnight, Cage, Diagonal, Rule, Thermo, primitives
from nonet.solvers import Deadline, Stats, get_backend

pytestmark = pytest.mark.skipif(not is_available("propagate"), reason="needs the C++ engine")

EMPTY = Board([0] * 81)
ROW = [(0, column) for column in range(16)]
# Thirty-one cells of a row share thirty digits, which guessing never sees.
PIGEONS = "nonet.Board([0] * 4096, candidates=[range(1, 31)] * 31 + [None] * 4065)"


def test_solutions_are_listed_lazily():
    first = [*islice(nonet.iter_solutions(EMPTY.with_rules(Diagonal()), backend="propagate"), 3000)]
    assert len(set(first)) == 3000


def test_it_takes_64_digits_and_refuses_more():
    def strip(digits):
        return Board([0] * 2 * digits, layout=Layout.rectangle(2, digits))

    assert max(nonet.solve(strip(64), backend="propagate").cells) == 64
    with pytest.raises(BackendError, match="at most 64 digits"):
        nonet.solve(strip(65), backend="propagate")


def test_it_reports_its_effort():
    stats = Stats()
    board = EMPTY.with_rules(AntiKnight())
    assert len([*get_backend("propagate").search(board, 5, Deadline(), stats)]) == 5
    assert min(stats.decisions, stats.search_seconds, stats.encode_seconds) > 0


def test_a_count_that_runs_out_of_time_gives_a_lower_bound(counting_clock):
    with pytest.raises(TimeLimit, match="at least") as caught:
        nonet.count_solutions(EMPTY.with_rules(Diagonal()), limit=10**15, backend="propagate", timeout=0.02)
    assert caught.value.found > 0


def test_other_threads_run_during_a_search_and_can_end_it():
    """Python never takes the GIL from the searching thread here, so the search has to let it go."""
    deadline, is_searching = Deadline(), threading.Event()
    board, interval = eval(PIGEONS), sys.getswitchinterval()
    stopper = threading.Thread(target=lambda: is_searching.wait() and deadline.cancel())
    stopper.start()
    sys.setswitchinterval(1000)
    try:
        is_searching.set()
        with pytest.raises(nonet.Cancelled) as caught:
            next(get_backend("propagate").search(board, 1, deadline, Stats()))
    finally:
        sys.setswitchinterval(interval)
        stopper.join()
    assert was_raised_in(caught, "solvers/propagate/slices.py")


def test_ctrl_c_ends_a_search():
    code = f"import nonet; board = {PIGEONS}; print(flush=True); nonet.solve(board, backend='propagate')"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        wait_until_searching(child.pid)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_of_variants_and_other_sizes_is_solved_in_order(threads):
    plain = [nonet.generate(6, seed=seed) for seed in range(6)]
    boards = [*plain, *(board.with_rules(Cage(ROW[:2], 7)) for board in plain)]
    result = nonet.solve_many(boards, threads=threads)
    expected = [[*islice(nonet.iter_solutions(board, backend="sat"), 2)] for board in boards]
    assert result.counts.tolist() == [*map(len, expected)]
    assert result.solutions.tolist() == [[*found[0].cells] if found else [0] * 36 for found in expected]


def test_a_contradiction_that_guessing_overlooks_is_found():
    """Nine cells of a row share eight digits."""
    marks = [range(1, 9)] * 9 + [None] * 135
    board = Board([0] * 144, candidates=marks, rules=[Thermo([(11, 0), (11, 1)])])
    assert nonet.count_solutions(board, timeout=60) == 0


@dataclass(frozen=True)
class Unchecked(Rule):
    """A user's rule that skips the check of its primitives."""

    primitive: object

    def check_fits(self, board):
        pass

    def violations(self, board):
        return []

    def primitives(self, board):
        return [self.primitive]


@pytest.mark.parametrize(
    "primitive",
    [
        primitives.Linear(ROW[:2], "7"),
        primitives.Linear(ROW[:2], 3, [1.5, 1]),
        primitives.Linear(ROW[:2], 3, [1]),
        primitives.Connected([(0, 0), (0, 0)], [1]),
        primitives.Partition(ROW[:4], ROW[:4], 2),
        primitives.Partition(ROW[:2], ROW[2:3], 1),
        primitives.Runs((0, 0), (0, 1), [ROW[2:4]], None),
    ],
    ids=repr,
)
def test_a_malformed_model_is_an_error(primitive):
    with pytest.raises(BackendError, match="cannot take this board"):
        nonet.solve(Board([0] * 16, rules=[Unchecked(primitive)]), backend="propagate")


def test_auto_hands_on_a_board_that_is_beyond_the_engine():
    board = Board([0] * 16, rules=[Unchecked(primitives.Linear(ROW[:2], 2**50 + 2, [2**50, 1]))])
    with pytest.raises(BackendError, match="a weight is 0 or too large"):
        nonet.solve(board, backend="propagate")
    assert nonet.count_solutions(board) == 24


def test_redundant_rules_are_those_that_can_go_alone():
    puzzle = nonet.generate(6, seed=3, rules=[Diagonal()])
    solution = nonet.solve(puzzle)
    spare = Cage(ROW[:6], 21)
    assert nonet.redundant_rules(puzzle.with_rules(spare)) == [spare]
    assert nonet.redundant_rules(solution) == [Diagonal()]


@pytest.mark.parametrize("size", [4, 6, 12])
def test_a_board_that_falls_at_once_gets_the_same_verdicts_as_from_a_search(size):
    puzzle = nonet.generate(size, seed=1)
    given = next(index for index, digit in enumerate(puzzle.cells) if digit)
    several = puzzle.with_cells(digit * (index != given) for index, digit in enumerate(puzzle.cells))
    for board in (puzzle, several):
        assert nonet.solve(board) == next(nonet.iter_solutions(board))
    with pytest.raises(nonet.MultipleSolutions):
        nonet.solve(several, unique=True)
    with pytest.raises(nonet.Unsolvable, match="clash"):
        nonet.solve(puzzle.with_cells([1, 1, *puzzle.cells[2:]]))
    with pytest.raises(TimeLimit):
        nonet.solve(puzzle, timeout=0)


@pytest.mark.parametrize(
    "layout", [Layout.square(6), Layout.overlapping([(0, 0), (2, 2)], 4)], ids=["6", "twins"]
)
def test_the_quick_check_agrees_with_the_validator(layout):
    full = nonet.solve(Board([0] * len(layout.positions), layout=layout))
    puzzle = nonet.minimize(full, seed=1)
    answers = [
        full.with_cells([*full.cells[:index], digit, *full.cells[index + 1 :]])
        for index in range(len(full.cells))
        for digit in range(full.size + 1)
    ]
    answers.append(full.with_cells(digit % full.size + 1 for digit in full.cells))
    expected = [nonet.is_solution(answer, puzzle) for answer in answers]
    assert nonet.check_many(answers, [puzzle] * len(answers)).tolist() == expected
    assert sum(expected) == len(full.cells)


@pytest.mark.parametrize("size", [10, 12, 16])
def test_counts_on_boards_large_enough_for_hidden_pairs(size):
    puzzle = nonet.generate(size, seed=size, backend="sat" if size < 16 else "auto")
    for index in [index for index, digit in enumerate(puzzle.cells) if digit][:3]:
        loose = puzzle.with_cells(digit * (place != index) for place, digit in enumerate(puzzle.cells))
        counts = {nonet.count_solutions(loose, limit=40, backend=name) for name in ("propagate", "sat")}
        assert len(counts) == 1 and min(counts) > 1
