"""What a terminal shows, drawn with rich. Import this only once there is a terminal: rich is slow to load."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from rich import progress
from rich.console import Console, RenderableType
from rich.text import Text

from nonet.board import Board
from nonet.cli.output.messages import escaped
from nonet.formats import alphabets
from nonet.layout import Position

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
        position = board.layout.positions[index]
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


def progress_bar() -> progress.Progress:
    """It is drawn only when refreshed, and leaves nothing behind."""
    return progress.Progress(
        "{task.description}",
        progress.BarColumn(_BAR_WIDTH),
        progress.TaskProgressColumn(),
        "{task.fields[count]}",
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=_console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )


@cache
def _console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
