"""One board, laid out with its digits, markings, title and legend."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import isqrt
from typing import NamedTuple

from nonet import validator
from nonet.board import Board
from nonet.drawing.markings import THICK, Markings
from nonet.drawing.marks import Key, shaded
from nonet.drawing.shapes import (
    FAINT,
    INK,
    PAPER,
    Circle,
    Label,
    Layer,
    Path,
    Scene,
    Shape,
    centre,
    rectangle,
    shifted,
    text_width,
)
from nonet.errors import NonetError
from nonet.formats import alphabets
from nonet.formats.results import printable
from nonet.layout import Position
from nonet.rules import Rule

_FOUND = "#1f66c7"
_WRONG, _WRONG_TINT, _WRONG_LINE = "#c81e2b", "#fde1e1", "#f3a0a0"
_MARGIN = 0.3


class Figure(NamedTuple):
    """What to draw. Clashes among the givens are always marked."""

    board: Board
    title: str | None = None
    alphabet: str | None = None
    solution: Board | None = None
    candidates: Sequence[Collection[int] | None] | None = None
    """In place of the board's own pencilmarks."""
    marked: Collection[Position] = ()
    marked_rules: Collection[Rule] = ()
    ringed: Collection[Position] = ()


def laid_out(figure: Figure) -> Scene:
    board = figure.board
    if not board.layout.is_square:
        raise NonetError("only ordinary square grids can be drawn")
    clashes = list(validator.clashes(board))
    marked = {*figure.marked, *(cell for clash in clashes for cell in clash.cells)}
    marked_rules = {*figure.marked_rules, *(clash.rule for clash in clashes)}
    shapes = [*shaded(sorted(marked), _WRONG_TINT, Layer.HIGHLIGHT), *_grid(board)]
    keys: dict[Key, bool] = {}
    markings = Markings(board)
    for rule in board.rules:
        for part in markings.draw(rule):
            if isinstance(part, Key):
                keys[part] = keys.get(part, False) or rule in marked_rules
            else:
                shapes.append(_reddened(part) if rule in marked_rules else part)
    shapes += _digits(figure, marked, markings.has_corner_labels)
    shapes += [Circle(Layer.MARKS, centre(cell), 0.41, _WRONG, 0.04) for cell in figure.ringed]
    return _captioned(shapes, board.size, figure.title, keys)


def _captioned(shapes: list[Shape], size: int, title: str | None, keys: dict[Key, bool]) -> Scene:
    scale = max(1, size / 12)  # Captions grow with a large board, which will be shown smaller.
    xs, ys = zip(*(shape.at for shape in shapes if isinstance(shape, Label)), (0.5, 0.5), strict=True)
    (left, right), (top, bottom) = _extent(xs, size), _extent(ys, size)
    if title:
        top -= 0.75 * scale
        text, height = _fitted(printable(title), 0.42 * scale, right - left)
        shapes.append(Label(((left + right) / 2, top + 0.28 * scale), text, height, bold=True))
    legend = list(_legend(keys, size, bottom, scale))
    if legend:
        bottom = max(shape.at[1] for shape in legend if isinstance(shape, Label)) + 0.15 * scale
    margin = _MARGIN * scale
    ordered = sorted(shapes + legend, key=_depth)
    return Scene(ordered, left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin)


def _extent(places: Sequence[float], size: int) -> tuple[float, float]:
    """From where to where the grid and any clues outside it run, along one axis."""
    low, high = min(places), max(places)
    return low - 0.35 if low < 0 else 0, high + 0.35 if high > size else size


def _depth(shape: Shape) -> tuple[int, float]:
    """Layer by layer, and narrow lines over wide ones and over discs."""
    if isinstance(shape, Label) or shape.layer is not Layer.LINES:
        return shape.layer, 0
    return shape.layer, -(shape.width or 1)


def _grid(board: Board) -> Iterator[Shape]:
    size = board.size
    height, width = (size, size) if 1 in board.box else board.box
    for line in range(1, size):
        yield Path(Layer.GRID, [(0, line), (size, line)], FAINT, 0.018)
        yield Path(Layer.GRID, [(line, 0), (line, size)], FAINT, 0.018)
    yield from (Path(Layer.GRID, [(0, y), (size, y)], INK, THICK) for y in range(height, size, height))
    yield from (Path(Layer.GRID, [(x, 0), (x, size)], INK, THICK) for x in range(width, size, width))
    yield Path(Layer.GRID, rectangle((size / 2, size / 2), size, size), INK, THICK, closed=True)


def _digits(figure: Figure, marked: Collection[Position], under_labels: bool) -> Iterator[Shape]:
    board = figure.board
    # Sums and differences are hard to read off letters.
    usual = f"1-{board.size}" if board.rules else alphabets.own_alphabet(board.size)
    symbols = ["", *map(printable, alphabets.symbols_for(figure.alphabet or usual, board.size))]
    longest = len(symbols[board.size])
    size = min(0.62, 1.1 / longest) * (0.92 if under_labels else 1)
    across = isqrt(board.size - 1) + 1
    step = (0.62 if under_labels else 0.84) / across
    for index, digit in enumerate((figure.solution or board).cells):
        cell = divmod(index, board.size)
        middle = shifted(centre(cell), (0, 0.05 * under_labels))
        if digit:
            given = bool(board.cells[index])
            colour = _WRONG if cell in marked else INK if given else _FOUND
            yield Label(middle, symbols[digit], size, colour, bold=given)
        elif candidates := figure.candidates or board.candidates:
            for candidate in sorted(candidates[index] or ()):
                row, column = divmod(candidate - 1, across)
                offset = (
                    column - (across - 1) / 2,
                    row - ((board.size - 1) // across) / 2 + 0.2 * under_labels,
                )
                small = step * min(0.95, 1.5 / longest)
                yield Label(shifted(middle, offset, step), symbols[candidate], small, _FOUND)


def _reddened(shape: Shape) -> Shape:
    if isinstance(shape, Label):
        return shape if shape.fill == PAPER else shape._replace(fill=_WRONG, bold=True)
    stroke = shape.stroke and (
        PAPER if shape.stroke == PAPER else _WRONG if shape.width < 0.1 else _WRONG_LINE
    )
    fills = {None: None, PAPER: PAPER, INK: _WRONG}
    fill = fills.get(shape.fill, _WRONG_TINT if shape.layer is Layer.SHADING else _WRONG_LINE)
    return shape._replace(stroke=stroke, width=shape.width and max(shape.width, 0.035), fill=fill)


def _fitted(text: str, size: float, room: float) -> tuple[str, float]:
    """Shrink text a little to fit, and cut it short if that is not enough."""
    size = max(0.6 * size, min(size, room / text_width(text, 1.05)))
    if text_width(text, size) <= room:
        return text, size
    text = text[: int(2 * room / size)]
    while text and text_width(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text}…", size


def _legend(keys: dict[Key, bool], room: float, top: float, scale: float) -> Iterable[Shape]:
    """The keys, flowing in lines under the grid. One that is marked True takes part in a conflict."""
    x, y = 0.0, top + 0.42 * scale
    for key, is_marked in keys.items():
        swatch = 0.36 * scale if key.colour else 0
        text, size = _fitted(printable(key.text), 0.27 * scale, room - swatch)
        width = swatch + text_width(text, size)
        if x and x + width > room:
            x, y = 0, y + 0.4 * scale
        if key.colour:
            yield Circle(Layer.MARKS, (x + 0.13 * scale, y), 0.13 * scale, fill=key.colour)
        yield Label((x + swatch, y), text, size, _WRONG if is_marked else FAINT, centred=False)
        x += width + 0.3 * scale
