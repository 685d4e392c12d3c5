"""Learning and threads change how long the engine takes, and never what it finds.

fuzz/engine.cpp holds each propagator's explanations to brute force.
"""

import random
from itertools import islice

import pytest
from rule_cases import CASES, Draw
from support import is_available

import nonet
from nonet import Board, Layout, ParseError, TimeLimit, rules
from nonet.generation import complete_grid
from nonet.model import diagrams
from nonet.native import propagation
from nonet.rules.primitives import Automaton, Branches

pytestmark = pytest.mark.skipif(not is_available("propagate"), reason="needs the C++ engine")

REFERENCE, LEARNER = "propagate:learning=never", "propagate:learning=always"
EMPTY = Board([0] * 81)


@pytest.fixture
def team_sizes(monkeypatch):
    """Makes slices so short that threads join at once, and lists how many each slice was given."""
    sizes, advance = set(), propagation.extension.advance
    monkeypatch.setattr(propagation, "WORK_A_SLICE", 20_000)
    monkeypatch.setattr(propagation.extension, "advance", lambda *args: sizes.add(args[-1]) or advance(*args))
    return sizes


def planted(name, seed):
    """A 6x6 with a few givens, and up to three rules of one kind."""
    draw, grid, drawn = Draw(seed, 6), complete_grid(6, seed=seed), []
    for _ in range(60):
        try:
            rule, holds = CASES[name](draw)
        except ParseError:
            continue
        if holds(dict(zip(draw.all, grid.cells, strict=True))) and rule not in drawn:
            drawn.append(rule)
    return Board([digit * (draw.random() < 0.25) for digit in grid.cells], rules=drawn[:3] or [rule])


def killer(seed):
    """Cages of three cells along the rows, with some hundreds or thousands of solutions."""
    grid = complete_grid(seed=seed)
    cages = [[(row, column + step) for step in range(3)] for row in range(9) for column in (0, 3, 6)]
    givens = [digit * (index % 7 == 0) for index, digit in enumerate(grid.cells)]
    return Board(givens, rules=[rules.Cage(cage, sum(map(grid.__getitem__, cage))) for cage in cages[::2]])


@pytest.mark.parametrize("name", CASES)
def test_learning_loses_no_solution(name):
    for board in (planted(name, seed) for seed in range(2)):
        counts = {nonet.count_solutions(board, limit=300, backend=spec) for spec in (REFERENCE, LEARNER)}
        assert len(counts) == 1


@pytest.mark.parametrize("backend", ["auto", LEARNER])
def test_counts_and_candidates_do_not_depend_on_the_threads(backend, team_sizes):
    board = killer(1)
    count = nonet.count_solutions(board, limit=10**6, threads=1, backend=REFERENCE)
    candidates = nonet.true_candidates(board, threads=1, backend=REFERENCE)
    assert 100 < count < 10**6 and team_sizes == {1}
    for threads in (2, 5):
        options = {"threads": threads, "backend": backend}
        assert nonet.count_solutions(board, limit=10**6, **options) == count
        assert nonet.count_solutions(board, limit=count - 1, **options) == count - 1
        assert nonet.true_candidates(board, **options) == candidates
    assert team_sizes == {1, 2, 5}


def test_threads_count_a_grid_once_however_its_extra_cells_are_filled(team_sizes):
    layout = nonet.Layout.rectangle(4, 4, box=None)
    board = Board([0] * 16, layout=layout, rules=[rules.ChaosConstruction()])
    count = nonet.count_solutions(board, limit=1000, threads=1, backend=REFERENCE)
    assert count > 256
    assert nonet.count_solutions(board, limit=1000, threads=3) == count and 3 in team_sizes


def test_listing_and_seeded_work_keep_to_one_thread(team_sizes):
    """They depend on which solution comes first."""
    assert len([*islice(nonet.iter_solutions(killer(1)), 100)]) == 100
    nonet.generate(6, seed=1, kind="killer")
    nonet.estimate_solutions(Board([0] * 36, rules=[rules.Diagonal()]), seed=1)
    assert team_sizes == {1}


def test_a_timeout_ends_every_thread(team_sizes):
    with pytest.raises(TimeLimit, match="at least"):
        nonet.count_solutions(EMPTY.with_rules(rules.Diagonal()), threads=3, timeout=0.2)
    assert 3 in team_sizes


@pytest.mark.parametrize("function", [nonet.solve, nonet.count_solutions, nonet.true_candidates])
def test_no_threads_is_an_error(function):
    with pytest.raises(ValueError, match="threads"):
        function(killer(1), threads=0)


def spelled(layers):
    """The sequences of digits on a diagram's paths."""
    runs = {((), 0)} if layers else set()
    for layer in layers:
        steps = [(a, b, digit) for a, b, mask in layer for digit in (1, 2, 3) if mask >> digit - 1 & 1]
        runs = {((*run, digit), b) for run, node in runs for a, b, digit in steps if a == node}
    return {run for run, _ in runs}


@pytest.mark.parametrize("seed", range(5))
def test_the_engine_unrolls_an_automaton_as_python_does(seed):
    draw = random.Random(seed)
    outcomes = [None, *range(6), Branches((0, 3)), Branches((1, 2, 5))]
    moves = {(state, digit): draw.choice(outcomes) for state in range(6) for digit in (1, 2, 3)}
    automaton = Automaton((), 0, lambda *move: moves[move], {0, 2, 5}.__contains__)
    ours, theirs = propagation.EngineUnroller(automaton), diagrams.Unroller(automaton)
    sizes = []
    for _ in range(20):
        masks = [draw.randint(1, 7) for _ in range(draw.randint(1, 6))]
        runs = spelled(theirs.unrolled(masks, lambda _: None))
        assert spelled(ours.unrolled(masks, lambda _: None)) == runs
        sizes.append(len(runs))
    assert max(sizes) > 0


@pytest.mark.parametrize(
    ("step", "error"), [(lambda *_: 1 / 0, ZeroDivisionError), (lambda *_: [], TypeError)]
)
def test_an_error_in_a_step_reaches_the_caller(step, error):
    with pytest.raises(error):
        propagation.EngineUnroller(Automaton((), 0, step, bool)).unrolled([7, 7], lambda _: None)


@pytest.mark.parametrize("digits", [(1, 2, 3, 4), (2, 3, 5, 7)])
@pytest.mark.parametrize("seed", range(8))
def test_houses_that_pencilmarks_make_full_lose_no_solution(digits, seed):
    draw, grid = random.Random(seed), [digits[rank - 1] for rank in complete_grid(4, seed=seed).cells]
    sums = [draw.sample(range(16), count) for count in (2, 3, 11)]
    board = Board(
        [digit * (draw.random() < 0.1) for digit in grid],
        layout=Layout.rectangle(4, 4, box=(2, 2), digits=range(1, 8)),
        candidates=[digits] * 16,
        rules=[rules.Sum([divmod(at, 4) for at in cells], sum(grid[at] for at in cells)) for cells in sums],
    )
    expected = nonet.true_candidates(board, backend="sat"), nonet.count_solutions(board, backend="sat")
    for spec in (REFERENCE, LEARNER):
        assert (
            nonet.true_candidates(board, backend=spec),
            nonet.count_solutions(board, backend=spec),
        ) == expected
