"""A report for a terminal, a spreadsheet, Markdown or LaTeX. In each, names stay text."""

from __future__ import annotations

import csv
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from math import inf
from statistics import fmean

from rich import box
from rich.console import RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from nonet.bench.report.ranking import Ranking, Standing
from nonet.bench.report.summary import Report
from nonet.bench.report.tables import Table, every_table, mean_when_solved
from nonet.bench.results import PHASES, STATUSES
from nonet.messages import printable

CSV_VERSION = 1
_FIRST_COUNTERS = ("variables", "clauses", "decisions", "conflicts")
"""Columns keep their places, so later ones go at the end."""
_WIDTH = 80
_MOST_LINES = 20
_HEADER_WIDTH = 12
_NAME_WIDTH = 12
"""A wider name is folded before its table is split."""

_LATEX = {
    **{symbol: "\\" + symbol for symbol in "#$%&_{}"},
    **{symbol: f"{{{symbol}}}" for symbol in "[]*"},  # After a line break, these would be its arguments.
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "µ": r"$\mu$",
}


def for_terminal(report: Report, *, details: bool) -> Iterator[RenderableType]:
    for table in every_table(report, details=details):
        yield Text(printable(table.title), "bold")
        yield from _terminal_tables(table)
        if table.verdict:
            yield Text(printable(table.verdict))
        yield Text()
    yield from (Text(printable(line), "dim") for line in report.conditions)
    yield from (Text(printable(line), "yellow") for line in first_few(report.notes))
    yield from (Text("\n".join(lines), "yellow") for lines in tracebacks(report))
    yield from (Text(printable(line), "bold white on red") for line in first_few(report.alarms))


def first_few(lines: Sequence[str]) -> list[str]:
    others = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"... and {others:,} more."] if others > 0 else list(lines)


def tracebacks(report: Report) -> Iterator[list[str]]:
    """Each as printable lines, under the name of its backend."""
    for label, traceback in report.tracebacks.items():
        yield [printable(line) for line in (f"{label} raised:", *traceback.rstrip().split("\n"))]


def _terminal_tables(table: Table) -> Iterator[RichTable]:
    """The table, or if it has too many columns for a terminal, its parts from left to right."""
    headers = [re.sub("(?<=[:,])", " ", printable(header)) for header in table.headers]
    headers = list(map(_folded, headers))
    headers = [header.replace("timed out", "timed\nout") for header in headers]
    rows = [headers, *(list(map(printable, row)) for row in (*table.rows, table.footer) if row)]
    widths = [
        max(len(line) for cell in cells for line in cell.split("\n")) for cells in zip(*rows, strict=True)
    ]
    parts = [[0]]
    for column in range(1, len(widths)):
        taken = min(widths[0], _NAME_WIDTH) + sum(widths[other] + 1 for other in (*parts[-1][1:], column))
        if taken > _WIDTH:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        some = [[row[column] for column in part] for row in rows]
        yield _drawn(some[0], some[1:], [widths[column] for column in part], has_footer=bool(table.footer))


def _folded(header: str) -> str:
    """In narrow lines, which break a word only if it is very long."""
    longest = max(map(len, header.split()), default=0)
    return textwrap.fill(header, min(max(longest, _HEADER_WIDTH), 2 * _HEADER_WIDTH))


def _drawn(headers: list[str], rows: list[list[str]], widths: list[int], *, has_footer: bool) -> RichTable:
    roomy = sum(widths) + 2 * len(widths) <= _WIDTH
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, int(roomy)))
    drawn.add_column(headers[0], overflow="fold")
    for header in headers[1:]:
        drawn.add_column(Text(header), justify="right", no_wrap=True)
    for row in rows:
        drawn.add_row(*map(Text, row), style="italic" if has_footer and row is rows[-1] else None)
    return drawn


def markdown(report: Report, *, details: bool) -> str:
    def text(raw: str) -> str:
        # The second and third branches keep `:smile:`, mail addresses and web addresses from being rewritten.
        return re.sub(r"[\\`*_\[\]<>|&~$#@!]|:(?=\S)|(?<=www)\.", r"\\\g<0>", printable(raw))

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(text, cells))} |"

    blocks = [f"**{text(alarm)}**" for alarm in first_few(report.alarms)]
    for table in every_table(report, details=details):
        rule = "| --- |" + " ---: |" * (len(table.headers) - 1)
        rows = map(line, filter(None, [*table.rows, table.footer]))
        blocks += [f"### {text(table.title)}", "\n".join([line(table.headers), rule, *rows])]
        blocks += [text(table.verdict)] if table.verdict else []
    blocks.append("\n".join(f"- {text(one)}" for one in [*report.conditions, *first_few(report.notes)]))
    for lines in tracebacks(report):
        fence = "`" * max(3, 1 + max(line.count("`") for line in lines))
        blocks.append("\n".join([fence, *lines, fence]))
    return "\n\n".join(blocks) + "\n"


def latex(report: Report, *, details: bool) -> str:
    """Tables that need no package."""

    def text(raw: str) -> str:
        # pdfLaTeX stops at any character that its fonts lack, so those are spelled out.
        spelled = re.sub("[^ -~µÀ-ÏÑ-Ýß-ïñ-ý]", lambda match: ascii(match[0])[1:-1], raw)
        return "".join(_LATEX.get(symbol, symbol) for symbol in spelled)

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(text, cells)) + r" \\"

    lines = [f"% {text(one)}" for one in [*report.conditions, *first_few(report.notes)]]
    lines += [rf"\par\textbf{{{text(alarm)}}}" for alarm in first_few(report.alarms)]
    for table in every_table(report, details=details):
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{text(f'{table.title}. {table.verdict}'.strip())}}}",
            rf"\label{{tab:{table.key}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(table.headers) - 1)}}}",
            r"\hline",
            line(table.headers),
            r"\hline",
            *map(line, table.rows),
            r"\hline",
            *([line(table.footer), r"\hline"] if table.footer else []),
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def spreadsheet(report: Report) -> str:
    """A row for each backend on each set or group, unrounded. A cell is empty if its figure is unknown."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    times = ("median_seconds", "p95_seconds", "par2_seconds", "ratio", "ratio_low", "ratio_high")
    outcomes = ("solved", "timed_out", "failed", "wrong", "unsupported")
    conditions = ("version", "set", "backend", "task", "mode", "solvers", "timeout_seconds")
    later: tuple[str, ...] = (
        "set_label",
        "label",
        "cpu_seconds",
        "wall_seconds",
        "launch_seconds",
        "disturbed",
    )
    later += ("propagations", "group")
    writer.writerow((*conditions, *outcomes, *times, *PHASES, *_FIRST_COUNTERS, "peak_bytes", *later))
    for feature, rankings in [("", report.rankings), *report.groups.items()]:
        for ranking in rankings:
            for standing in (*ranking.standings, ranking.virtual_best):
                writer.writerow(map(_cell, _figures(report, ranking, standing, feature)))
    return buffer.getvalue()


def _figures(report: Report, ranking: Ranking, standing: Standing, feature: str) -> Iterator[object]:
    own = [run for tag, run in zip(report.tags, report.runs, strict=True) if standing.backend.startswith(tag)]
    solvers = " and ".join(sorted({run.settings.solvers for run in own or report.runs}))
    yield from (CSV_VERSION, "" if feature else ranking.set, standing.backend)
    yield from (report.settings.task, report.settings.mode, solvers, ranking.timeout)
    yield from (standing.statuses[status] for status in STATUSES)
    yield from (standing.median, standing.percentile(95), standing.par2, standing.ratio.value)
    yield from standing.ratio.interval or (None, None)
    yield from (mean_when_solved(standing, field) for field in (*PHASES, *_FIRST_COUNTERS))
    yield max(result.peak_bytes for result in standing.results)
    yield from ("" if feature else report.title(ranking), report.labels[standing.backend])
    yield from (mean_when_solved(standing, field) or None for field in ("cpu_seconds", "wall_seconds"))
    yield fmean(result.launch_seconds for result in standing.results)
    yield sum(result.disturbed or result.retaken for result in standing.results)
    yield mean_when_solved(standing, "propagations") or None
    yield f"{feature}={ranking.set}" if feature else ""


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return None if value == inf else value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text  # Not a formula.
