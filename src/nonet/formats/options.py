"""How to read the input, as the caller says or a note in the input does."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import NamedTuple

from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.layout import MAX_SIZE, Box, Layout, Position
from nonet.layout_specs import resolved, stated

LayoutLike = Layout | str | Iterable[Position] | None
"""A Layout, a spec such as `samurai`, or the corners of overlapping 9x9 grids."""


class Options(NamedTuple):
    box: Box | None = None
    format: str | None = None
    alphabet: str | None = None
    layout: Layout | str | None = None
    """A layout other than an ordinary square, or its spec."""
    answer_column: str | None = None
    """The column or key to take answers from, in lower case."""
    answer_alphabet: str | None = None
    """The symbols of the answers, where they are not those of the puzzles."""
    as_answers: bool = False
    """Whether the input holds answers to puzzles that are kept elsewhere."""
    judging: bool = False
    """Whether the answers will be judged, so that it must be clear which they are."""
    exporting: bool = False
    """Whether an answer will be passed on as the solution, which a model's prediction must not be."""
    keeps_fields: bool = False
    """Whether a Record keeps the row or object that it came from."""
    timeout: float | None = None
    """The seconds that reading one puzzle may take."""

    @property
    def size(self) -> int | None:
        """The side that the box or the alphabet implies."""
        if self.box:
            return self.box[0] * self.box[1]
        return len(alphabets.symbols_of(self.alphabet)) if self.alphabet else None

    @property
    def allows_classics(self) -> bool:
        """Whether 81 digits and dots are no more and no less than a classic 9x9."""
        is_9x9 = self.box in (None, (3, 3)) and not self.layout
        return is_9x9 and not self.alphabet and self.format in (None, "line", "csv")

    def noting(self, notes: Options) -> Options:
        """These options, with the gaps filled from notes in the input."""
        if not any(notes):
            return self
        return self._replace(
            box=self.box or notes.box,
            alphabet=self.alphabet or notes.alphabet,
            layout=self.layout or notes.layout,
        )

    def for_one_grid(self) -> Options:
        """The options for a field, which holds one grid and nothing beside it."""
        return Options(self.box, "pencilmarks" if self.format == "pencilmarks" else None, *self[2:4])


def shape_options(box: Box | None, layout: LayoutLike, alphabet: str | None) -> Options:
    """A caller's arguments, checked. A layout that is an ordinary square becomes its box."""
    if alphabet is not None:
        alphabets.symbols_of(alphabet := str(alphabet))
    if box is not None:
        try:
            rows, columns = map(operator.index, box)
        except (TypeError, ValueError):
            raise ParseError("box must be two whole numbers: (rows, columns)") from None
        if min(rows, columns) < 1 or rows * columns > MAX_SIZE:
            raise ParseError(f"boxes of {rows}x{columns} tile no grid with a side from 1 to {MAX_SIZE}")
        box = rows, columns
    if layout is None:
        return Options(box, alphabet=alphabet)
    shape = resolved(spec := stated(layout))
    if box not in (None, shape.box):
        raise ParseError("a layout has its own boxes; state others in it, as in 6x8:box=2x4")
    return Options(shape.box, alphabet=alphabet) if shape.is_square else Options(None, None, alphabet, spec)
