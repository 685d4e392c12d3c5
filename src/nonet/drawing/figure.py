"""One board, laid out with its digits, markings, title and legend."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from nonet import validator
from nonet.board import Board
from nonet.deadline import paced
from nonet.drawing.grid_lines import grid_lines
from nonet.drawing.highlights import Highlights, highlighted
from nonet.drawing.lettering import Lettering
from nonet.drawing.markings import THICK, Markings
from nonet.drawing.marks import LegendEntry, shaded
from nonet.drawing.monochrome import Swatches, in_greys, lettered, swatch_of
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
    text_width,
)
from nonet.drawing.surroundings import surroundings
from nonet.drawing.text import fitted, shown, wrapped
from nonet.drawing.unapplied import unapplied_marks, visible_cells
from nonet.formats import alphabets
from nonet.layout import Layout, Position
from nonet.rules import ExtraRegion, Jigsaw, Rule, Windoku
from nonet.rules.description import kinds
from nonet.rules.logic import in_force

_FOUND = "#1f66c7"
_WRONG, _WRONG_TINT, _WRONG_LINE = "#c81e2b", "#fde1e1", "#f3a0a0"
_MARGIN = 0.3
_CAPTION = 0.31
_LEADING = 1.25
_MOST_TITLE_LINES = 8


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
    in_miniature: bool = False
    """For a book's answers: larger digits, no legend, and of the rules only the regions."""
    highlights: Highlights | None = None
    caption: str | None = None
    """Sentences below the grid. A line break starts a new paragraph."""
    is_described: bool = False
    """Whether the caption tells the rules, so that the legend need only name them."""
    in_print: Callable[[str], str] | None = None
    """For a book, which tells the rules itself: one ink, and a short legend in the words that this gives."""
    in_own_colours: bool = False
    """For a player, whose rules speak of "the orange lines": unapplied drawings keep their colours in SVG."""


def laid_out(figure: Figure, check: Callable[[], None] = lambda: None) -> Scene:
    """`check` is called often, and may raise to stop the work."""
    board = figure.board
    clashes = list(paced(validator.clashes(board), check))
    marked = {*figure.marked, *(cell for clash in clashes for cell in clash.cells)}
    marked_rules = {*figure.marked_rules, *(clash.rule for clash in clashes)}
    shapes = [*shaded(sorted(marked), _WRONG_TINT, Layer.HIGHLIGHT), *grid_lines(board.layout.base)]
    keys: dict[LegendEntry, bool] = {}
    markings = Markings(board, large_totals=bool(figure.in_print))
    for rule in _regions(board) if figure.in_miniature else board.rules:
        is_marked = rule in marked_rules
        for part in paced(markings.draw(rule), check):
            if isinstance(part, LegendEntry):
                keys[part] = keys.get(part, False) or is_marked
            else:
                shapes.append(_reddened(part) if is_marked else part)
    if figure.in_print and len(keys) == 1 and not markings.undrawn and len(kinds(board.rules, board)) == 1:
        keys.clear()  # There is nothing to tell apart.
    lettering = Lettering(symbols_of(figure), markings.has_corner_labels, figure.in_miniature)
    highlights = highlighted(figure.highlights, lettering) if figure.highlights else ()
    unapplied = () if figure.in_miniature else paced(unapplied_marks(board, figure.in_own_colours), check)
    for part in (*surroundings(board, figure.solution), *highlights, *unapplied):
        if isinstance(part, LegendEntry):
            keys[part] = False
        else:
            shapes.append(part)
    shapes += paced(_digits(figure, marked, lettering), check)
    shapes += [Circle(Layer.MARKS, centre(cell), 0.41, _WRONG, 0.04) for cell in figure.ringed]
    if not figure.in_print:
        keys = keys if figure.is_described else {_in_full(key): is_marked for key, is_marked in keys.items()}
        return _captioned(shapes, figure, keys, Swatches())
    keys = {key._replace(text=figure.in_print(key.text)): False for key in keys if not figure.in_miniature}
    tags, swatches = ([], Swatches()) if figure.in_miniature else lettered(shapes, keys)
    shapes = [*map(_heavier, shapes)] if figure.in_miniature else shapes
    scene = _captioned(shapes + tags, figure, keys, swatches)
    return scene._replace(shapes=[*map(in_greys, scene.shapes)])


def symbols_of(figure: Figure) -> Sequence[str]:
    """Sums and differences are hard to read off letters, so a variant has numbers."""
    return alphabets.symbols_on(figure.board.layout, figure.alphabet, as_numbers=bool(figure.board.rules))


def _regions(board: Board) -> list[Rule]:
    return [rule for rule in in_force(board.rules) if isinstance(rule, ExtraRegion | Jigsaw | Windoku)]


def _heavier(shape: Shape) -> Shape:
    """Boxes have to show in a small grid too."""
    return shape._replace(width=1.5 * THICK) if isinstance(shape, Path) and shape.width == THICK else shape


def _in_full(key: LegendEntry) -> LegendEntry:
    return key._replace(text=f"{key.text}: {key.meaning}") if key.meaning else key


def _captioned(
    shapes: list[Shape], figure: Figure, keys: dict[LegendEntry, bool], swatches: Swatches
) -> Scene:
    layout = figure.board.layout
    scale = _scale(layout)
    points = [shape.at for shape in shapes if isinstance(shape, Label)]
    points += (
        centre(cell) for part in figure.board.unapplied_parts for cell in visible_cells(part, figure.board)
    )
    xs, ys = zip(*points, (0.5, 0.5), strict=True)
    (left, right), (top, bottom) = _extent(xs, layout.width), _extent(ys, layout.height)
    if figure.title:
        lines, size = fitted(figure.title, 0.42 * scale, right - left, _MOST_TITLE_LINES)
        top -= 0.75 * scale + _LEADING * size * (len(lines) - 1)
        for number, line in enumerate(lines):
            middle = (left + right) / 2, top + 0.28 * scale + _LEADING * size * number
            shapes.append(Label(middle, line, size, bold=True))
    legend = list(_legend(keys, swatches, layout.width, bottom, scale))
    if legend:
        bottom = max(shape.at[1] for shape in legend if isinstance(shape, Label)) + 0.15 * scale
    for paragraph in (figure.caption or "").splitlines():
        for line in wrapped(shown(paragraph), _CAPTION * scale, layout.width):
            bottom += 0.46 * scale
            shapes.append(Label((0, bottom - 0.1 * scale), line, _CAPTION * scale, centred=False))
    margin = margin_of(layout)
    ordered = sorted(shapes + legend, key=_depth)
    return Scene(ordered, left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin)


def margin_of(layout: Layout) -> float:
    """The empty border of a scene, in cells."""
    return _MARGIN * _scale(layout)


def _scale(layout: Layout) -> float:
    """Captions grow with a large board, which will be shown smaller."""
    return max(1, layout.width / 12)


def _extent(places: Sequence[float], size: int) -> tuple[float, float]:
    """From where to where the grid and any clues outside it run, along one axis."""
    low, high = min(places), max(places)
    return low - 0.35 if low < 0 else 0, high + 0.35 if high > size else size


def _depth(shape: Shape) -> tuple[int, float]:
    """The order of drawing: by layer, and among lines the widest first, so that none hides another."""
    if isinstance(shape, Label) or shape.layer is not Layer.LINES:
        return shape.layer, 0
    return shape.layer, -(shape.width or 1)


def _digits(figure: Figure, marked: Collection[Position], lettering: Lettering) -> Iterator[Shape]:
    board = figure.board
    candidates = figure.candidates or board.candidates
    for index, digit in enumerate((figure.solution or board).cells):
        cell = board.layout.positions[index]
        if digit:
            given = bool(board.cells[index])
            colour = _WRONG if cell in marked else INK if given or figure.in_print else _FOUND
            yield lettering.digit(cell, digit, colour, bold=given)
        elif candidates:
            colour = INK if figure.highlights or figure.in_print else _FOUND
            yield from (lettering.candidate(cell, each, colour) for each in sorted(candidates[index] or ()))


def _reddened(shape: Shape) -> Shape:
    if isinstance(shape, Label):
        return shape if shape.fill == PAPER else shape._replace(fill=_WRONG, bold=True)
    stroke = shape.stroke and (
        PAPER if shape.stroke == PAPER else _WRONG if shape.width < 0.1 else _WRONG_LINE
    )
    fills = {None: None, PAPER: PAPER, INK: _WRONG}
    fill = fills.get(shape.fill, _WRONG_TINT if shape.layer is Layer.SHADING else _WRONG_LINE)
    return shape._replace(stroke=stroke, width=shape.width and max(shape.width, 0.035), fill=fill)


def _legend(
    keys: dict[LegendEntry, bool], swatches: Swatches, room: float, top: float, scale: float
) -> Iterable[Shape]:
    """The keys, flowing in lines under the grid. `keys` says of each whether its rule is in a conflict."""
    x, y = 0.0, top + 0.42 * scale
    for key, is_marked in keys.items():
        swatch = scale * (0.88 if key.colour in swatches.widths else 0.36 if key.colour else 0)
        lines, size = fitted(key.text, 0.27 * scale, room - swatch)
        width = room if len(lines) > 1 else swatch + text_width("".join(lines), size)
        if x and x + width > room:
            x, y = 0, y + 0.4 * scale
        if key.colour:
            yield from swatch_of(key.colour, (x + 0.13 * scale, y), scale, swatches)
        for number, line in enumerate(lines):
            y += _LEADING * size * bool(number)
            yield Label((x + swatch, y), line, size, _WRONG if is_marked else FAINT, centred=False)
        x += width + 0.3 * scale
