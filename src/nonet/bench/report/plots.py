"""Cactus, scatter and hardness plots, drawn with Matplotlib."""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from nonet.bench.report.ranking import VIRTUAL_BEST, Ranking
from nonet.bench.report.summary import ALL_SETS, Report
from nonet.bench.report.tables import duration
from nonet.messages import printable

# Okabe and Ito's colours, which stay distinct under colour blindness. Markers tell them apart in print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7F7F7F", "#8C510A")
_MARKERS = "os^Dv<>PXh*"
_MOST_POINTS = 2000
_LINES = ("-", "--", "-.")
_MOST_PANELS, _PANELS_ACROSS = 12, 3
_INCHES_A_LINE = 0.22
_FILL_STEPS = 12
_SAVING = {"svg.hashsalt": "nonet", "pdf.fonttype": 42}


class Plot(NamedTuple):
    name: str
    """Safe as the name of a file."""
    caption: str
    figure: Figure

    def image(self, kind: str) -> bytes:
        """As `svg` or `pdf`, with no date in it, so that one run always gives the same bytes."""
        buffer = io.BytesIO()
        metadata = {"Date": None, "Creator": None} if kind == "svg" else {"CreationDate": None}
        with matplotlib.rc_context(_SAVING), warnings.catch_warnings():  # type: ignore[arg-type]
            warnings.filterwarnings("ignore", "Glyph|constrained_layout")
            self.figure.savefig(buffer, format=kind, metadata=metadata)
        return buffer.getvalue()


def every_plot(report: Report) -> Iterator[Plot]:
    yield from overall_plots(report)
    for ranking in report.rankings:
        yield from set_plots(report, ranking)
    yield from hardness_plots(report)


def overall_plots(report: Report) -> Iterator[Plot]:
    if len(report.rankings) > 1 and (overall := report.overall()):
        yield Plot(f"cactus-{ALL_SETS}", *_cactus(report, overall, "All sets"))


def set_plots(report: Report, ranking: Ranking) -> Iterator[Plot]:
    name = report.slug(ranking).replace(":", "_")
    yield Plot(f"cactus-{name}", *_cactus(report, ranking, report.title(ranking)))
    if len(ranking.standings) > 1:
        yield Plot(f"scatter-{name}", *_scatter(report, ranking))


def hardness_plots(report: Report) -> Iterator[Plot]:
    """One for each size of board, over all of the sets."""
    points: dict[int, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for ranking in report.rankings:
        for standing in ranking.standings:
            for case, score in zip(ranking.cases, standing.scores, strict=True):
                points[case.size][standing.backend].append((case.fill, score))
    for size in sorted(points):
        yield Plot(f"hardness-{size}x{size}", *_hardness(report, size, points[size]))


def _cactus(report: Report, ranking: Ranking, title: str) -> tuple[str, Figure]:
    figure, axes = _chart(f"{title}: cactus plot", "puzzles solved", "time for a puzzle")
    shown = ranking.standings
    for standing in [*shown, ranking.virtual_best] if len(shown) > 1 else shown:
        order = np.argsort(standing.times)[: np.isfinite(standing.times).sum()]
        kept = _thinned(len(order))
        style: dict[str, Any] = {"color": "black", "linestyle": ":"}
        if standing.backend != VIRTUAL_BEST:
            style = _style(report.places[standing.backend], markevery=max(1, len(kept) // 12))
        axes.plot(np.cumsum(ranking.weights[order])[kept], standing.times[order][kept], **style)
    if not np.isfinite(ranking.virtual_best.times).any():
        axes.set_ylim(ranking.timeout / 100, ranking.timeout)
    axes.set_xlim(0, ranking.weights.sum() * 1.02)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _log_time(axes, "y")
    labels = [report.labels[one.backend] + " (none solved)" * math.isinf(one.times.min()) for one in shown]
    _legend(figure, axes, labels + [VIRTUAL_BEST] * (len(shown) > 1), report.absent_from([ranking]))
    caption = "Cactus plot: each backend's solved puzzles, quickest first. Lower and further right is better."
    return caption, figure


def _scatter(report: Report, ranking: Ranking) -> tuple[str, Figure]:
    best, *rivals = ranking.standings[: 1 + _MOST_PANELS]
    across = min(len(rivals), _PANELS_ACROSS)
    down = -(-len(rivals) // across)
    figure = Figure(figsize=(3 * across + 0.4, 3 * down + 0.5), layout="constrained")
    title = _text(f"{report.title(ranking)}: scatter plot", 30 * across)
    if len(rivals) < (every_rival := len(report.labels) - 2):  # The labels include the virtual best.
        title += f"\nthe closest {len(rivals)} of {every_rival} rivals"
    figure.suptitle(title, fontsize="medium", parse_math=False)
    kept = _thinned(len(ranking.cases))
    for place, rival in enumerate(rivals, 1):
        axes = figure.add_subplot(down, across, place, aspect="equal")
        both = np.concatenate([best.scores, rival.scores])
        span = both.min() / 1.5, both.max() * 1.5
        axes.plot(span, span, color="black", linewidth=0.7)
        solved = np.isfinite(best.times + rival.times)[kept]
        own = _style(report.places[rival.backend], linestyle="", alpha=0.6)
        for chosen, style in ((kept[solved], own), (kept[~solved], own | {"marker": "x"})):
            axes.plot(best.scores[chosen], rival.scores[chosen], **style)
        axes.set(xlim=span, ylim=span)
        axes.set_xlabel(_text(report.labels[best.backend], 34), parse_math=False)
        axes.set_ylabel(_text(report.labels[rival.backend], 34), parse_math=False)
        _log_time(axes, "x", ticks=4)
        _log_time(axes, "y", ticks=4)
    caption = (
        "Scatter plot: the best backend against its closest rivals, a point for each puzzle. Above the line, "
        "the best one was quicker. A cross is a puzzle that one did not solve, drawn at twice the timeout."
    )
    return caption, figure


def _hardness(report: Report, size: int, points: dict[str, list[tuple[float, float]]]) -> tuple[str, Figure]:
    figure, axes = _chart(f"{size}x{size}: hardness by fill ratio", "cells given", "median time for a puzzle")
    shown = sorted(points, key=lambda backend: float(np.mean([score for _, score in points[backend]])))
    every_fill = np.unique([fill for backend in shown for fill, _ in points[backend]])
    edges = every_fill
    if len(edges) > _FILL_STEPS:
        edges = np.linspace(every_fill[0], every_fill[-1], _FILL_STEPS, endpoint=False)
    for backend in shown:
        fills, scores = np.array(points[backend]).T
        steps = np.digitize(fills, edges)
        groups = [steps == step for step in np.unique(steps)]
        medians = [np.median(scores[group]) for group in groups]
        axes.plot([fills[group].mean() for group in groups], medians, **_style(report.places[backend]))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _log_time(axes, "y")
    absent = report.absent_from(
        one for one in report.rankings if any(case.size == size for case in one.cases)
    )
    _legend(figure, axes, [report.labels[backend] for backend in shown], absent)
    caption = "Hardness by fill ratio. A puzzle that was not solved counts as twice the timeout."
    return caption, figure


def _chart(title: str, across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    axes.set_title(_text(title, 70), fontsize="medium", parse_math=False)
    return figure, axes


def _style(place: int, **changes: Any) -> dict[str, Any]:
    """Colours and markers come round at different rates, so 88 backends all look different."""
    cycles = {"color": _COLOURS, "marker": _MARKERS}
    style = {name: cycle[place % len(cycle)] for name, cycle in cycles.items()}
    line = _LINES[place // len(_COLOURS) % len(_LINES)]
    return {**style, "linestyle": line, "markersize": 4, "linewidth": 1.3, **changes}


def _log_time(axes: Axes, which: str, ticks: int = 9) -> None:
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_view_interval()
    steps = (1,) if high / low > 10 ** (ticks / 3) else (1, 2, 5) if high / low > 4 else (1, 1.5, 2, 3, 5, 7)
    axis.set_major_locator(LogLocator(subs=steps, numticks=ticks))
    axis.set_major_formatter(FuncFormatter(lambda seconds, _: _round_duration(seconds)))
    axis.set_minor_formatter(NullFormatter())
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)


def _round_duration(seconds: float) -> str:
    return re.sub(r"(\.\d*?)0+(?=\D)", lambda match: match[1].rstrip("."), duration(seconds))


def _legend(figure: Figure, axes: Axes, labels: Sequence[str], absent: Sequence[str]) -> None:
    """Every backend is named, even one with nothing to draw, and the figure grows to hold them."""
    texts = [_text(label, 36) for label in (*labels, *(f"{label} (did not run)" for label in absent))]
    handles = [*axes.lines, *(Line2D([], [], linestyle="") for _ in absent)]
    lines = sum(text.count("\n") + 1 for text in texts)
    figure.set_figheight(max(figure.get_figheight(), _INCHES_A_LINE * (lines + 2)))
    # The labels go in afterwards, since Matplotlib drops any that starts with an underscore.
    legend = figure.legend(handles, ["x"] * len(handles), loc="outside right center", frameon=False)
    for entry, text in zip(legend.get_texts(), texts, strict=True):
        entry.set(text=text, parse_math=False)


def _text(raw: str, width: int) -> str:
    return textwrap.fill(printable(raw), width, max_lines=3, placeholder="...")


def _thinned(count: int) -> Any:
    """Evenly spread positions, few enough to keep a picture small."""
    return np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int)
