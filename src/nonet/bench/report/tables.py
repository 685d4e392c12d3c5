"""A report's figures as tables of plain text, ready for any layout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from statistics import fmean
from typing import NamedTuple

from nonet.bench.report.ranking import FEWEST_FOR_INTERVAL, Ranking, Ratio, Standing, ratios
from nonet.bench.report.summary import Report
from nonet.bench.results import COUNTERS, FAILED, PHASES, SOLVED, TIMED_OUT, UNSUPPORTED, WRONG

_DRIFT = 1.2


class Table(NamedTuple):
    """The first column names the row, and the others hold figures."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    verdict: str = ""
    footer: Sequence[str] = ()
    """A last row that is set apart from the others."""


def tables(report: Report, ranking: Ranking, *, details: bool) -> Iterator[Table]:
    """The tables for one set."""
    yield _main(report, ranking)
    if changes := list(_changes(report, ranking)):
        headers = ("backend", "PAR-2 in A", "PAR-2", "over A", "95% CI", "change")
        yield Table(f"{ranking.set}: change from run A", headers, changes)
    if details:
        yield _phases(report, ranking)
        yield _effort(report, ranking)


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


def _main(report: Report, ranking: Ranking) -> Table:
    batched = report.settings.mode == "throughput"

    def time(seconds: float) -> str:
        return duration(seconds) if seconds < inf else "-" if batched else f">{ranking.timeout:g}s"

    def row(standing: Standing) -> list[str]:
        statuses = standing.statuses
        rate = amount(1 / standing.par2) if standing.times.max() < inf else "-"
        return [
            report.labels[standing.backend] + " WRONG" * bool(statuses[WRONG]),
            str(statuses[SOLVED]),
            str(statuses[TIMED_OUT]),
            str(statuses[FAILED] + statuses[WRONG] + statuses[UNSUPPORTED]),
            time(standing.median),
            rate if batched else time(standing.percentile(95)),
            duration(standing.par2),
            *_ratio_cells(standing.ratio),
        ]

    puzzles = int(ranking.weights.sum())
    spread = "per s" if batched else "p95"
    return Table(
        f"{ranking.set}: {puzzles:,} puzzle{'s' * (puzzles != 1)}, {report.kind}",
        ("backend", "solved", "timed out", "failed", "median", spread, "PAR-2", "x best", "95% CI"),
        [row(standing) for standing in ranking.standings],
        _verdict(report, ranking),
        row(ranking.virtual_best) if len(ranking.standings) > 1 else (),
    )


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
    if len(ranking.cases) < FEWEST_FOR_INTERVAL:
        kind = "batches" if report.settings.mode == "throughput" else "puzzles"
        return f"{name} leads, but it takes {FEWEST_FOR_INTERVAL} {kind} to tell a lead from chance."
    close = [report.labels[standing.backend] for standing in others if not standing.ratio.is_clear]
    if not close and (doubt := _doubt(report, others[0].ratio)):
        return f"{name} leads. {doubt}"
    if not close:
        return f"{name} is best, and every interval excludes a tie."
    rivals = ", ".join(close[:3]) + (f" and {len(close) - 3} more" if len(close) > 3 else "")
    return f"{name} leads, but its lead over {rivals} could be chance."


def _doubt(report: Report, ratio: Ratio) -> str:
    """One repeat says nothing about the machine's drift, so its intervals leave that out."""
    if min(run.settings.repeat for run in report.runs) > 1 or not 1 / _DRIFT < ratio.value < _DRIFT:
        return ""
    return "A gap this small can come from the machine; confirm it with --repeat."


def _changes(report: Report, ranking: Ranking) -> Iterator[list[str]]:
    """Each backend of a later run against itself in the first."""
    by_name = {standing.backend: standing for standing in ranking.standings}
    for spec in report.runs[0].backends:
        before = by_name.get(report.tags[0] + spec)
        later = [by_name[tag + spec] for tag in report.tags[1:] if tag + spec in by_name]
        if before is None or not later:
            continue
        for after, ratio in zip(later, ratios(later, before, ranking.weights), strict=True):
            is_clear = ratio.is_clear and not _doubt(report, ratio)
            change = "unclear" if not is_clear else "faster" if ratio.value < 1 else "slower"
            times = duration(before.par2), duration(after.par2)
            yield [report.labels[after.backend], *times, *_ratio_cells(ratio), change]


def _phases(report: Report, ranking: Ranking) -> Table:
    rows = [
        [
            report.labels[standing.backend],
            *(duration(mean_when_solved(standing, phase)) for phase in PHASES),
            duration(fmean(result.startup_seconds for result in standing.results)),
        ]
        for standing in ranking.standings
    ]
    headers = ("backend", "set-up", "encoding", "search", "start-up (not counted)")
    return Table(f"{ranking.set}: mean time of a solved puzzle, by phase", headers, rows)


def _effort(report: Report, ranking: Ranking) -> Table:
    rows = []
    for standing in ranking.standings:
        peak = max(result.peak_bytes for result in standing.results)
        counters = (amount(mean_when_solved(standing, counter)) for counter in COUNTERS)
        rows.append([report.labels[standing.backend], *counters, f"{peak / 2**20:.0f} MB" if peak else "-"])
    headers = ("backend", *COUNTERS, "peak memory")
    return Table(f"{ranking.set}: mean effort on a solved puzzle", headers, rows)
