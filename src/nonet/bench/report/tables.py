"""A report's figures as tables of plain text, ready for any layout."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import inf
from statistics import fmean, geometric_mean, median
from typing import NamedTuple

from nonet.bench.report.intervals import Ratio, fewest_cases, ratios
from nonet.bench.report.ranking import Ranking, Standing
from nonet.bench.report.summary import ALL_SETS, Report
from nonet.bench.results import COUNTERS, FAILED, PHASES, SOLVED, TIMED_OUT, UNSUPPORTED, WRONG
from nonet.bench.sweep import matches

_CLAUSES = (
    "Clauses are those that the solver was given. A reused sat solver holds the formula of the empty board, "
    "each clause once, and assumes the givens. nonet encode writes one puzzle's formula, with any repeats."
)


class Table(NamedTuple):
    """The first column names the row, and the others hold figures."""

    key: str
    """What a document refers to it by. It is safe in a LaTeX label."""
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    verdict: str = ""
    footer: Sequence[str] = ()
    """A last row that is set apart from the others."""


def every_table(report: Report, *, details: bool) -> Iterator[Table]:
    for ranking in report.rankings:
        yield from tables(report, ranking, details=details)
    if len(report.rankings) > 1:
        yield overview(report)
    yield from group_tables(report)


def tables(report: Report, ranking: Ranking, *, details: bool) -> Iterator[Table]:
    """The tables for one set."""
    title, key = report.title(ranking), _key(report, ranking)
    yield _ranking_table(report, ranking)
    if changes := list(_changes(report, ranking)):
        headers = ("backend", "PAR-2 in A", "PAR-2", "over A", "95% CI", "change")
        yield Table(f"{key}:change", f"{title}: change from run A", headers, changes)
    if details:
        yield _phases(report, ranking)
        yield _effort(report, ranking)


def overview(report: Report) -> Table:
    """Every backend on every set. Those that took all of the sets come first, best first."""
    by_set = [{one.backend: one for one in ranking.standings} for ranking in report.rankings]
    rows = []
    for backend in {backend: None for standings in by_set for backend in standings}:
        own = [standings[backend] for standings in by_set if backend in standings]
        mean = geometric_mean(one.ratio.value for one in own)
        cells = [_par2(standings[backend]) if backend in standings else "-" for standings in by_set]
        solved = sum(one.statuses[SOLVED] for one in own)
        overall = amount(mean) if solved and len(own) == len(by_set) else "-"
        name = report.labels[backend] + " WRONG" * any(one.statuses[WRONG] for one in own)
        rows.append((-len(own), mean, [name, *cells, str(solved), overall]))
    return Table(
        ALL_SETS,
        f"All sets: PAR-2, {report.kind}",
        ("backend", *map(report.title, report.rankings), "solved", "x best"),
        [row for *_, row in sorted(rows)],
        "Here x best is the geometric mean over the sets, for a backend that took them all.",
    )


def group_tables(report: Report) -> Iterator[Table]:
    """For each feature: who wins each of its groups, and every backend's PAR-2 there."""
    for feature, rankings in report.groups.items():
        key = f"by:{re.sub('[^a-z0-9]+', '-', feature.lower())}"
        yield Table(
            key,
            f"By {feature}: winners, {report.kind}",
            (feature, "puzzles", "winner", "PAR-2", "runner-up", "x best", "95% CI"),
            [[ranking.set, f"{len(ranking.cases):,}", *_podium(report, ranking)] for ranking in rankings],
            "A win could be chance if its interval holds 1, or is missing for want of puzzles.",
        )
        by_group = [{one.backend: _par2(one) for one in ranking.standings} for ranking in rankings]
        shown = [backend for backend in report.labels if any(backend in group for group in by_group)]
        rows = [[report.labels[one], *(group.get(one, "-") for group in by_group)] for one in shown]
        heads = ["backend", *(ranking.set for ranking in rankings)]
        if len(rankings) > len(shown):  # A page has room for fifty rows, and not for fifty columns.
            heads, *rows = map(list, zip([feature, *heads[1:]], *rows, strict=True))
        yield Table(f"{key}:par2", f"By {feature}: PAR-2", tuple(heads), rows)


def _podium(report: Report, ranking: Ranking) -> list[str]:
    best, *others = ranking.standings
    if report.alarms or not best.statuses[SOLVED]:
        return ["no verdict" if report.alarms else "none", "-", "-", "-", ""]
    second = (report.labels[others[0].backend], *_ratio_cells(others[0].ratio)) if others else ("-", "-", "")
    return [report.labels[best.backend], _par2(best), *second]


def mean_when_solved(standing: Standing, field: str) -> float | None:
    """A figure's mean for a puzzle. Timeouts are left out, since they show the limit and not the work."""
    solved = [result for result in standing.results if result.status == SOLVED]
    if not solved:
        return None
    return float(sum(getattr(result, field) for result in solved) / sum(result.puzzles for result in solved))


def duration(seconds: float | None) -> str:
    """Three significant figures in a fitting unit. Nothing, or nothing known, is a dash."""
    if not seconds:
        return "-"
    for unit, scale in (("ns", 1e9), ("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return _three_figures(seconds * scale) + unit
    return _three_figures(seconds) + "s"


def amount(value: float | None) -> str:
    if not value:
        return "-"
    for suffix, scale in (("", 1), ("k", 1e3), ("M", 1e6)):
        if value / scale < 999.5:
            return _three_figures(value / scale) + suffix
    return _three_figures(value / 1e9) + "G"


def _three_figures(value: float) -> str:
    return (
        f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}" if value >= 0.1 else f"{value:.2g}"
    )


def _ranking_table(report: Report, ranking: Ranking) -> Table:
    batched = report.settings.mode == "throughput"

    def time(standing: Standing, seconds: float, least: float) -> str:
        if seconds < inf:
            return duration(seconds)
        if _failures(standing) or batched:
            return "failed" if _failures(standing) else "-"
        return f">{least:g}s" if least == ranking.timeout else f">{duration(least)}"

    def row(standing: Standing) -> list[str]:
        statuses = standing.statuses
        rate = amount(1 / standing.par2) if standing.times.max() < inf else "-"
        return [
            report.labels[standing.backend] + " WRONG" * bool(statuses[WRONG]),
            str(statuses[SOLVED]),
            str(statuses[TIMED_OUT]),
            str(_failures(standing)),
            time(standing, standing.median, median(standing.least)),
            rate
            if batched
            else time(standing, standing.percentile(95), standing.percentile(95, standing.least)),
            _par2(standing),
            *(("-", "") if _always_failed(standing) else _ratio_cells(standing.ratio)),
        ]

    puzzles = int(ranking.weights.sum())
    spread = "per s" if batched else "p95"
    return Table(
        _key(report, ranking),
        f"{report.title(ranking)}: {puzzles:,} puzzle{'s' * (puzzles != 1)}, {report.kind}",
        ("backend", "solved", "timed out", "failed", "median", spread, "PAR-2", "x best", "95% CI"),
        [row(standing) for standing in ranking.standings],
        _verdict(report, ranking),
        row(ranking.virtual_best) if len(ranking.standings) > 1 else (),
    )


def _key(report: Report, ranking: Ranking) -> str:
    return f"set:{report.slug(ranking)}"


def _failures(standing: Standing) -> int:
    return sum(standing.statuses[status] for status in (FAILED, WRONG, UNSUPPORTED))


def _always_failed(standing: Standing) -> bool:
    return _failures(standing) == standing.statuses.total()


def _par2(standing: Standing) -> str:
    return "failed" if _always_failed(standing) else duration(standing.par2)


def _ratio_cells(ratio: Ratio) -> tuple[str, str]:
    return amount(ratio.value), "-".join(map(amount, ratio.interval or ()))


def _verdict(report: Report, ranking: Ranking) -> str:
    best, *others = ranking.standings
    name = report.labels[best.backend]
    if report.alarms:
        return "No verdict, since the run has wrong answers or disagreements."
    if not best.statuses[SOLVED]:
        return "Nothing was solved."
    if not others:
        return ""
    if len(ranking.cases) < (fewest := fewest_cases(ranking.comparisons)):
        kind = "batches" if report.settings.mode == "throughput" else "puzzles"
        return f"{name} leads, but it takes {fewest} {kind} to tell a lead from chance."
    close = [report.labels[standing.backend] for standing in others if not standing.ratio.is_clear]
    if not close:
        return f"{name} is best, and every interval excludes a tie."
    rivals = ", ".join(close[:3]) + (f" and {len(close) - 3} more" if len(close) > 3 else "")
    return f"{name} leads, but its lead over {rivals} could be chance."


def _changes(report: Report, ranking: Ranking) -> Iterator[list[str]]:
    """Each backend of a later run against itself in the first."""
    by_name = {standing.backend: standing for standing in ranking.standings}
    pairs = [
        (by_name[report.tags[0] + spec], by_name[tag + spec])
        for spec in report.runs[0].backends
        for tag in report.tags[1:]
        if {report.tags[0] + spec, tag + spec} <= by_name.keys()
    ]
    for before, after in pairs:
        [ratio] = ratios([after.sample], before.sample, len(pairs))
        change = "unclear" if not ratio.is_clear else "faster" if ratio.value < 1 else "slower"
        times = duration(before.par2), duration(after.par2)
        yield [report.labels[after.backend], *times, *_ratio_cells(ratio), change]


def _phases(report: Report, ranking: Ranking) -> Table:
    rows = [
        [
            report.labels[standing.backend],
            *(duration(mean_when_solved(standing, phase)) for phase in (*PHASES, "cpu_seconds")),
            duration(fmean(result.startup_seconds for result in standing.results)),
            duration(fmean(result.launch_seconds for result in standing.results)),
        ]
        for standing in ranking.standings
    ]
    launch = "is not counted either" if report.settings.mode == "throughput" else "is part of set-up"
    return Table(
        f"{_key(report, ranking)}:phases",
        f"{report.title(ranking)}: mean time of a solved puzzle, by phase",
        ("backend", "set-up", "encoding", "search", "CPU", "start-up", "launch"),
        rows,
        f"A worker's start-up is not counted. The launch of an outside program {launch}.",
    )


def _effort(report: Report, ranking: Ranking) -> Table:
    rows = []
    for standing in ranking.standings:
        peak = max(result.peak_bytes for result in standing.results)
        counters = (amount(mean_when_solved(standing, counter)) for counter in COUNTERS)
        rows.append([report.labels[standing.backend], *counters, f"{peak / 2**20:.0f} MB" if peak else "-"])
    has_sat = any(matches("sat", spec) for run in report.runs for spec in run.backends)
    return Table(
        f"{_key(report, ranking)}:effort",
        f"{report.title(ranking)}: mean effort on a solved puzzle",
        ("backend", *COUNTERS, "peak memory"),
        rows,
        _CLAUSES if has_sat else "",
    )
