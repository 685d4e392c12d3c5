"""What a terminal shows, drawn with rich. Import this only once there is a terminal: rich is slow to load."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from rich import progress
from rich.console import Console, RenderableType
from rich.text import Text

from nonet.board import Board
from nonet.cli.output.frames import ASCII, FAINT, UNICODE, Pen, framed, walled_cages
from nonet.formats import alphabets
from nonet.layout import Position
from nonet.messages import printable

GIVEN = "bold"
FOUND = "cyan"
MARKED = "bold red reverse"
"""Reversed, so that it still stands out under NO_COLOR."""

_BAR_WIDTH = 24
_MOST_RULES_LISTED = 100


def grid(
    board: Board,
    *,
    puzzle: Board | None = None,
    marked: Collection[Position] = (),
    labels: Mapping[Position, str] | None = None,
    alphabet: str | None = None,
    lists_rules: bool = True,
) -> Text:
    """A drawn grid over its rules. Digits that `puzzle` does not give are set apart from those that it does.

    `marked` cells stand out, and `labels` take the place of their cells' digits, as candidates do.
    """
    marked, symbols = set(marked), [".", *alphabets.symbols_on(board.layout, alphabet)]
    givens = (puzzle or board).cells
    cells = {}
    for position, digit, given in zip(board.layout.positions, board.cells, givens, strict=True):
        label = labels.get(position) if labels else None
        style = GIVEN if given else FOUND if digit or label else FAINT
        cells[position] = Text.assemble(
            (printable(label or symbols[digit]), MARKED if position in marked else style)
        )
    text = framed(cells, board, pen())
    if lists_rules:
        text.append("".join(f"\n{line}" for line in rule_lines(board)))
    return text


def pen() -> Pen:
    return ASCII if _console().options.ascii_only else UNICODE


def fits(text: Text) -> bool:
    return max(map(len, text.plain.splitlines())) <= _console().width


def rule_lines(board: Board) -> list[str]:
    """What the grid does not show of a board's rules, several to a line."""
    if not board.rules and board.layout.is_square:
        return []
    from nonet.rules.captions import captions

    names = [*map(printable, captions(board, besides=walled_cages(board)))]
    if len(names) > _MOST_RULES_LISTED:
        names[_MOST_RULES_LISTED:] = [f"{len(names) - _MOST_RULES_LISTED:,} more, which nonet render draws"]
    lines: list[str] = []
    for name in names:
        if lines and len(lines[-1]) + len(name) + 2 <= _console().width:
            lines[-1] += f"; {name}"
        else:
            lines.append(name)
    return lines


def rendered(pictures: Iterable[RenderableType]) -> bytes:
    """The bytes that put these on the terminal, one below another."""
    console = _console()
    with console.capture() as capture:
        for picture in pictures:
            console.print(printable(picture) if isinstance(picture, str) else picture, crop=False)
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
