"""What a terminal shows, drawn with rich. Import this only once there is a terminal: rich is slow to load."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from rich.console import Console, RenderableType
from rich.progress_bar import ProgressBar
from rich.segment import Segments
from rich.spinner import Spinner
from rich.text import Text

from nonet.board import Board
from nonet.cli.output.messages import escaped, plural
from nonet.formats import alphabets
from nonet.geometry import Position

GIVEN = "bold"
FOUND = "cyan"
MARKED = "bold red reverse"
"""Reversed, so that it still stands out under NO_COLOR."""
FAINT = "dim"

_BAR_WIDTH = 24
_LINES = ("─", "│", "┌┬┐", "├┼┤", "└┴┘")
_ASCII_LINES = ("-", "|", "+++", "+++", "+++")


def grid(
    board: Board,
    *,
    puzzle: Board | None = None,
    marked: Collection[Position] = (),
    labels: Mapping[Position, str] | None = None,
    alphabet: str | None = None,
) -> Text:
    """A drawn grid. Digits that `puzzle` does not give are set apart from those that it does.

    `marked` cells stand out, and `labels` take the place of their cells' digits, as candidates do.
    """
    size, marked = board.size, set(marked)
    symbols = [".", *alphabets.symbols_for(alphabet or alphabets.own_alphabet(size), size)]
    givens = (puzzle or board).cells
    cells = []
    for index, digit in enumerate(board.cells):
        position = divmod(index, size)
        label = labels.get(position) if labels else None
        style = GIVEN if givens[index] else FOUND if digit or label else FAINT
        cells.append((escaped(label or symbols[digit]), MARKED if position in marked else style))
    return _framed(cells, size, (size, size) if 1 in board.box else board.box)


def _framed(cells: Sequence[tuple[str, str]], size: int, box: tuple[int, int]) -> Text:
    height, width = box
    widths = [max(len(label) for label, _ in cells[column::size]) for column in range(size)]
    across, down, *corners = _ASCII_LINES if _console().options.ascii_only else _LINES
    stretches = [across * (sum(widths[left : left + width]) + width + 1) for left in range(0, size, width)]
    top, middle, bottom = (marks[0] + marks[1].join(stretches) + marks[2] for marks in corners)
    text = Text(no_wrap=True, overflow="ignore")
    for row in range(size):
        if row % height == 0:
            text.append(f"{middle if row else top}\n", FAINT)
        for column, (label, style) in enumerate(cells[row * size : (row + 1) * size]):
            if column % width == 0:
                text.append(f"{down} ", FAINT)
            text.append(label.rjust(widths[column]), style)
            text.append(" ")
        text.append(f"{down}\n", FAINT)
    text.append(bottom, FAINT)
    return text


def rendered(pictures: Iterable[RenderableType]) -> bytes:
    """The bytes that put these on the terminal, one below another."""
    console = _console()
    with console.capture() as capture:
        for picture in pictures:
            console.print(escaped(picture) if isinstance(picture, str) else picture, crop=False)
    return capture.get().encode(console.encoding, errors="backslashreplace")


def progress_line(label: str, done: int, fraction: float | None, seconds: float) -> str:
    """One frame of the progress line, cut to the terminal's width."""
    console = _console(stderr=True)
    line = Text.assemble(_spinner().render(seconds), f" {label} ")  # type: ignore[arg-type]
    figures = [plural(done, "puzzle")] if done else []
    figures.append(_clock(seconds))
    if fraction:
        bar = ProgressBar(total=1, completed=fraction, width=_BAR_WIDTH)
        line.append_tokens((segment.text, segment.style) for segment in console.render(bar))
        line.append(f" {fraction:.0%}  ")
        figures.append(f"about {_clock(seconds * (1 - fraction) / fraction)} left")
    line.append("  ".join(figures), FAINT)
    line.truncate(console.width - 1)
    with console.capture() as capture:
        console.print(Segments(line.render(console)), end="")
    return capture.get()


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


@cache
def _spinner() -> Spinner:
    return Spinner("line" if _console(stderr=True).options.ascii_only else "dots", style=FOUND)


@cache
def _console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
