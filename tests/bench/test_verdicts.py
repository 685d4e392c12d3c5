"""The statistics, on seeded made-up timings; and what a worker makes of its clocks."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from support import STORED, P

from nonet.bench.report.ranking import DRIFT_IN_TURNS, rank
from nonet.bench.results import Result

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows who held a timing up")


def made_up(chance, paces, puzzles=50, luck=0.1):
    """Puzzles of very uneven hardness, a drift for each process, and luck for each timing."""
    hardness = [chance.lognormvariate(-9, 0.7) for _ in range(puzzles)]
    results = []
    for backend, pace in enumerate(paces):
        drift = chance.lognormvariate(0, 0.02)
        for case, typical in enumerate(hardness):
            seconds = typical * pace * drift * chance.lognormvariate(0, luck)
            results.append(Result("set", case, "", 1, 9, 0.3, str(backend), 0, "", "solved", seconds))
    return results


def ranked(results):
    return rank(results, 10, len({result.backend for result in results}), DRIFT_IN_TURNS).standings


def false_winners(copies, puzzles, luck, runs):
    chance = random.Random(1)
    tables = (ranked(made_up(chance, [1] * copies, puzzles, luck)) for _ in range(runs))
    return sum(any(standing.ratio.is_clear for standing in table) for table in tables)


def test_two_copies_are_called_different_in_at_most_5_runs_of_100():
    assert false_winners(2, puzzles=50, luck=0.1, runs=100) <= 5


def test_the_risk_holds_for_many_copies_on_few_and_wild_timings():
    """A risk of 5% gives over 15 in 200 once in twenty seeds. Without the correction there are over 30."""
    assert false_winners(4, puzzles=12, luck=0.6, runs=200) <= 15


def test_a_true_gap_is_found():
    chance = random.Random(2)
    for _ in range(25):
        best, slow = ranked(made_up(chance, [1, 1.3]))
        assert (best.backend, slow.ratio.is_clear) == ("0", True)


def test_more_backends_widen_every_interval():
    results = made_up(random.Random(3), [1, 1.15])
    two, twenty = (rank(results, 10, entrants, DRIFT_IN_TURNS).standings[1].ratio for entrants in (2, 20))
    assert two.value == twenty.value and two.is_clear and not twenty.is_clear


def test_a_real_heavy_tail_counts_in_full():
    results = made_up(random.Random(4), [1, 0.5])
    for result in results[50::5]:
        result.seconds *= 100
    best, tailed = ranked(results)
    assert best.backend == "0" and tailed.ratio.value > 5 and tailed.ratio.is_clear


def test_a_lead_that_rests_on_doubtful_timings_is_not_called_real():
    results = made_up(random.Random(5), [1, 2])
    assert ranked(results)[1].ratio.is_clear
    for result in results[:50]:
        result.doubt_seconds = 2 * result.seconds
    assert not ranked(results)[1].ratio.is_clear


@pytest.fixture
def timing(compare, saved):
    def of(*backend):
        Path("p.txt").write_text(P)
        compare("p.txt", *backend, "--timeout", 100, "--out", "run.jsonl")
        return saved()[0]

    return of


@linux_only
@pytest.mark.parametrize(
    ("script", "milliseconds", "disturbed", "retaken"),
    [
        pytest.param(
            "wall=100,cpu=50,queued=50", 50, True, False, id="time that went to others is taken off"
        ),
        pytest.param("wall=100,cpu=1,sleeps=1", 100, False, False, id="a backend's own waiting counts"),
        pytest.param("wall=100,cpu=1,sleeps=1,queued=30", 70, True, False, id="both at once"),
        pytest.param("wall=5,cpu=5", 5, False, False, id="a quick backend's bad luck is not retaken away"),
        pytest.param(
            "wall=5,cpu=0.8,queued=4.2", 0.5, False, True, id="a quick one that was held up is retaken"
        ),
    ],
)
def test_what_a_timing_counts(timing, script, milliseconds, disturbed, retaken):
    result = timing("--plugin", Path(__file__).with_name("scripted.py"), "-b", f"scripted:{script}")
    assert result["seconds"] * 1000 == pytest.approx(milliseconds)
    assert (result["disturbed"], result["retaken"]) == (disturbed, retaken)


@linux_only
def test_the_real_clocks_show_that_another_process_held_the_core(timing, faulty):
    spin = "import os\nos.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\nwhile True: pass"
    with subprocess.Popen([sys.executable, "-S", "-c", spin]) as rival:
        try:
            result = timing(*faulty("fault=share_a_core"))
        finally:
            rival.kill()
    assert result["disturbed"] and result["seconds"] < result["wall_seconds"]


def test_a_run_of_the_first_release_says_that_it_has_no_cpu_times(compare):
    assert "no CPU time" in compare("--report", STORED / "results-1.jsonl").words
