"""A report as one HTML file that runs no script and loads nothing."""

from __future__ import annotations

import html
import json
import os
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from nonet.bench.report.exports import first_few, tracebacks
from nonet.bench.report.plots import Plot, hardness_plots, overall_plots, set_plots
from nonet.bench.report.summary import Report
from nonet.bench.report.tables import Table, group_tables, overview, tables
from nonet.messages import printable

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TERMS = (
    "A puzzle's time is the median of its repeats.",
    "x best is a backend's PAR-2 over the lowest. Its interval is from a paired permutation test.",
    "The intervals of a table hold together with 95% confidence, and allow for drift between processes.",
    "A time is wall time, less any wait for a core that other processes held.",
    "The virtual best takes the quickest backend for each puzzle.",
)


def page(report: Report) -> str:
    with open(os.path.join(os.path.dirname(__file__), "page.css"), encoding="utf-8") as file:
        style = file.read()
    head = [
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        "<title>nonet compare</title>",
        f"<style>\n{style}</style>",
    ]
    return "\n".join([*head, "<main>", *_body(report), "</main>", "</html>", ""])


def _body(report: Report) -> Iterator[str]:
    yield "<h1>nonet compare</h1>"
    if report.alarms:
        yield f'<div class="alarm" role="alert">This run failed.{_list(first_few(report.alarms))}</div>'
    yield _list([f"Timed: {report.kind}.", *report.conditions])
    if report.notes:
        yield f'<div class="notes">{_list(first_few(report.notes))}</div>'
    for lines in tracebacks(report):
        yield "<pre>{}</pre>".format(html.escape("\n".join(lines)))
    if len(report.rankings) > 1:
        yield _table(overview(report))
    yield from map(_figure, overall_plots(report))
    yield from map(_table, group_tables(report))
    for ranking in report.rankings:
        *leading, phases, effort = tables(report, ranking, details=True)
        yield _tag("h2", report.title(ranking))
        yield from map(_table, leading)
        yield from map(_figure, set_plots(report, ranking))
        yield f"<details><summary>Phases and effort</summary>{_table(phases)}{_table(effort)}</details>"
    if report.rankings:
        yield "<h2>Hardness by fill ratio</h2>"
        yield from map(_figure, hardness_plots(report))
    yield "<h2>Method</h2>"
    yield _list(_TERMS)
    for tag, run in zip(report.tags, report.runs, strict=True):
        facts: dict[str, object] = {
            "started": run.started,
            "settings": asdict(run.settings),
            "backends": run.backends,
        }
        facts |= {"sets": [asdict(one) for one in run.sets], "hosts": [asdict(one) for one in run.hosts]}
        listing = html.escape(json.dumps(facts, indent=2))
        yield f"<details><summary>{tag}Settings and versions</summary><pre>{listing}</pre></details>"


def _table(table: Table) -> str:
    def row(cells: Sequence[str], kind: str = "td") -> str:
        return f"<tr>{_tag('th', cells[0])}{''.join(_tag(kind, cell) for cell in cells[1:])}</tr>"

    parts = [
        '<div class="scrolls"><table>',
        _tag("caption", table.title),
        f"<thead>{row(table.headers, 'th')}</thead>",
        "<tbody>",
        *map(row, table.rows),
        "</tbody>",
        f"<tfoot>{row(table.footer)}</tfoot>" if table.footer else "",
        "</table></div>",
        _tag("p", table.verdict) if table.verdict else "",
    ]
    return "\n".join(filter(None, parts))


def _figure(plot: Plot) -> str:
    source = "data:image/svg+xml;base64," + b64encode(plot.image("svg")).decode()
    image = f'<img alt="{html.escape(plot.caption)}" src="{source}">'
    return f'<figure id="{plot.name}">{image}{_tag("figcaption", plot.caption)}</figure>'


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', line) for line in lines)}</ul>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(printable(text))}</{name}>"
