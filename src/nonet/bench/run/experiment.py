"""A run from start to finish: settings in, results out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime

from nonet.bench import journal
from nonet.bench.groups import check_feature
from nonet.bench.results import Host, Result, Run
from nonet.bench.run.progress import live_progress
from nonet.bench.run.puzzles import PuzzleSet, load_sets
from nonet.bench.run.runner import run_locally, run_on_cluster
from nonet.bench.settings import Settings
from nonet.bench.sweep import contenders
from nonet.solvers.plugins import load_plugins


def prepare(settings: Settings, group_by: Sequence[str] = ()) -> tuple[Run, list[PuzzleSet]]:
    """A run with no results yet, and its puzzles. Mistakes in the settings surface here."""
    load_plugins(settings.plugins)
    backends = contenders(settings.backends)
    sets = load_sets(settings)
    features = [each for one in sets for each in one.features] if settings.puzzles_a_case == 1 else []
    for feature in group_by:
        check_feature(feature, [each["rules"] for each in features])
    started = datetime.now(UTC).isoformat(timespec="seconds")
    return Run(settings, [one.record(settings) for one in sets], backends, started), sets


def conduct(
    run: Run,
    sets: Sequence[PuzzleSet],
    *,
    workers: int,
    scheduler: str | None,
    out: str | None,
    resume: bool,
    on_result: Callable[[Result], None],
) -> None:
    """Fill `run` with results, saving each to `out` as it arrives."""
    with ExitStack() as stack:
        saved = None if out is None else stack.enter_context(journal.recording(out, run, resume=resume))
        if len(run.results) == run.expected:
            return
        sets = sets[: len(run.sets)]
        advance = stack.enter_context(live_progress(run))

        def deliver(host: Host, results: list[Result]) -> None:
            if host not in run.hosts:
                run.hosts.append(host)
                if saved:
                    saved.add_host(host)
            if saved:
                saved.add_results(results)
            run.results += results
            advance(results)
            for result in results:
                on_result(result)

        if scheduler is None:
            run_locally(run, sets, workers, deliver)
        else:
            run_on_cluster(run, sets, scheduler, deliver)
