"""What a terminal shows, drawn with rich. Import this only once there is a terminal: rich is slow to load."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from rich import progress
from rich.console import Console, RenderableType
from rich.text import Text

from nonet.board import Board
from nonet.formats import alphabets
from nonet.layout import Layout, Position
from nonet.messages import printable

GIVEN = "bold"
FOUND = "cyan"
MARKED = "bold red reverse"
"""Reversed, so that it still stands out under NO_COLOR."""
FAINT = "dim"

_BAR_WIDTH = 24
_JOINTS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"
"""By the walls that meet: 1 from above, 2 from below, 4 from the left and 8 from the right."""
_ASCII_JOINTS = " |||-+++-+++-+++"
_UPRIGHT, _LEVEL = 3, 12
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
        cells[position] = printable(label or symbols[digit]), MARKED if position in marked else style
    text = _framed(cells, _areas(board), board.layout)
    if lists_rules:
        text.append("".join(f"\n{line}" for line in rule_lines(board)))
    return text


def rule_lines(board: Board) -> list[str]:
    """What the grid does not show of a board's rules, several to a line."""
    if not board.rules and board.layout.is_square:
        return []
    from nonet.rules.captions import captions

    names = [*map(printable, captions(board))]
    if len(names) > _MOST_RULES_LISTED:
        names[_MOST_RULES_LISTED:] = [f"{len(names) - _MOST_RULES_LISTED:,} more, which nonet render draws"]
    lines: list[str] = []
    for name in names:
        if lines and len(lines[-1]) + len(name) + 2 <= _console().width:
            lines[-1] += f"; {name}"
        else:
            lines.append(name)
    return lines


def _areas(board: Board) -> dict[Position, object]:
    """For each cell, a value that it shares with the neighbours from which no wall parts it."""
    regions: Sequence[Sequence[Position]] = board.layout.boxes
    if board.rules:
        from nonet.drawing.regions import walled_regions

        regions = walled_regions(board)
    numbers: dict[Position, list[int]] = {position: [] for position in board.layout.positions}
    for number, region in enumerate(regions):
        for position in region:
            numbers[position].append(number)
    return dict(numbers)


def _framed(
    cells: Mapping[Position, tuple[str, str]], areas: Mapping[Position, object], layout: Layout
) -> Text:
    """Only the gaps between rows or columns that have a wall somewhere take up room."""
    joints = _ASCII_JOINTS if _console().options.ascii_only else _JOINTS
    rows, columns = range(layout.height + 1), range(layout.width + 1)
    left_walls = {(y, x) for y in rows for x in columns if areas.get((y, x - 1)) != areas.get((y, x))}
    top_walls = {(y, x) for y in rows for x in columns if areas.get((y - 1, x)) != areas.get((y, x))}
    walled_rows, walled_columns = {y for y, _ in top_walls}, {x for _, x in left_walls}
    widths = [max(len(cells.get((y, x), " ")[0]) for y in rows) for x in columns]

    def ruling(y: int) -> Text:
        parts = []
        for x in columns:
            stroke = joints[_LEVEL * ((y, x) in top_walls)]
            if x in walled_columns:
                walls = (
                    (y - 1, x) in left_walls,
                    (y, x) in left_walls,
                    (y, x - 1) in top_walls,
                    (y, x) in top_walls,
                )
                parts += [joints[sum(wall << bit for bit, wall in enumerate(walls))], stroke]
            parts.append(stroke * (widths[x] + 1))
        return Text("".join(parts).rstrip(), FAINT)

    def row(y: int) -> Text:
        text = Text()
        for x in columns:
            if x in walled_columns:
                text.append(f"{joints[_UPRIGHT * ((y, x) in left_walls)]} ", FAINT)
            label, style = cells.get((y, x), ("", ""))
            text.append(label.rjust(widths[x]), style)
            text.append(" ")
        text.rstrip()
        return text

    lines: list[Text] = []
    for y in rows:
        lines += [ruling(y)] if y in walled_rows else []
        lines += [row(y)] if y < layout.height else []
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)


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
