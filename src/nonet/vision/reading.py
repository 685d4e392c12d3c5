"""From the pixels of a page to its puzzles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import cv2
import numpy as np

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.layout import Position
from nonet.rules import Cage, Jigsaw
from nonet.vision import patches
from nonet.vision.cages import cages_of
from nonet.vision.choosing import Choice, choose, likeliest
from nonet.vision.digits import Digits, digits_of
from nonet.vision.drawings import drawn_parts, on_lines, possible_parts
from nonet.vision.grids import Grid, find_grids
from nonet.vision.network import classify
from nonet.vision.patches import Array
from nonet.vision.regions import regions_of
from nonet.vision.results import Reading

_SMALL = 0.75
"""A full grid whose side is under this share of the page's largest is the answer to some earlier puzzle."""
_USUAL_SIZES = (4, 6, 8, 9, 12, 16)


def readings_on(pixels: Array, page: int, corrects: bool, deadline: Deadline) -> Iterator[Reading]:
    """A reading of each grid on the page, those in doubt included."""
    grids = find_grids(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    sights = [sight for grid in grids if (sight := _Sight(pixels, grid)).is_sudoku]
    largest = max((sight.grid.side for sight in sights), default=0)
    for sight in sights:
        deadline.check()
        if sight.grid.side > _SMALL * largest or sight.filled < 0.8 * sight.size**2:
            yield sight.reading(page, corrects, deadline)


class _Sight:
    """All that is seen of one grid, before the rules are consulted."""

    def __init__(self, pixels: Array, grid: Grid) -> None:
        self.size, self._shape = grid.size, pixels.shape[1::-1]
        self._look(pixels, grid)
        if turns := int(self._in_cells["turn"][:, :4].sum(0).argmax()):
            self._look(pixels, grid._replace(lattice=np.rot90(grid.lattice, -turns)))
        self._at_edges = classify("edge", patches.edge_patches(self._flat).ink)
        self._cages = cages_of(self._flat, self._at_edges, self._cells.paper)
        drawn = on_lines(self.size, self._in_cells, self._at_edges, 0.9)
        self._digits = digits_of(self._flat, self._cells, self._in_cells, drawn, bool(self._cages.cells))
        self._regions = regions_of(self._flat, self._cells.paper)
        self.filled = int((self._digits.chances[:, 0] < 0.5).sum())

    def _look(self, pixels: Array, grid: Grid) -> None:
        self.grid, self._flat = grid, patches.flattened(pixels, grid.lattice)
        self._cells = patches.cell_patches(self._flat)
        self._in_cells = classify("cell", self._cells.ink)

    @property
    def is_sudoku(self) -> bool:
        """Crosswords, tables and even paragraphs have lines too, but no boxes, and few clear digits."""
        clear = (self._digits.chances[:, 1:-1].max(1) > 0.9).sum()
        if len(self._cages.cells) >= self.size and self.grid.seen > 0.9:
            return True
        if self._regions.are_drawn and self.grid.seen > 0.85:
            return bool(clear >= 0.3 * self.filled)
        return self.size in _USUAL_SIZES and bool(clear >= max(self.size, 0.6 * self.filled))

    def reading(self, page: int, corrects: bool, deadline: Deadline) -> Reading:
        count = self.size**2
        digits, first, choice = self._choices(self._digits, corrects, deadline)
        sureness = 0.99 if choice.solution else 0.8
        parts = [*drawn_parts(self._flat, self._cells.paper, self._in_cells, self._at_edges, sureness)]
        if parts and (choice.values != first.values or not choice.solution):
            choice = first  # The solver can say nothing of a puzzle whose rules it does not know.
        if choice.is_ambiguous and not choice.doubtful:
            parts += possible_parts(self._flat, self._cells.paper, [*chain(*self._cages.cells)])
        board = self._board(choice.values).with_unapplied(*parts)

        solved = choice.solution.cells if choice.solution else [0] * count
        entries = [given or digits.entry(index, solved[index]) for index, given in enumerate(board.cells)]
        played = board.with_cells(entry or 0 for entry in entries)

        cell_of = [*range(count), *(cage[0] for cage in self._cages.cells)]
        corrected = {cell_of[clue] for clue, value in enumerate(choice.values) if value != first.values[clue]}
        corrected |= {
            index
            for index, digit in enumerate(digits.chances.argmax(1))
            if entries[index] not in (digit, None)
        }
        doubtful = {cell_of[clue] for clue in choice.doubtful}
        if not choice.solution:
            if doubtful:
                clashing = [cell for clash in validator.clashes(board) for cell in clash.cells]
                doubtful.update(board.layout.indices(clashing))
            doubtful |= self._cages.unclear if self._regions.are_drawn or not corrects else {*range(count)}
        return Reading(
            board,
            progress=played if played.cells != board.cells else None,
            corrected=self._positions(corrected),
            unread=self._positions(index for index, entry in enumerate(entries) if entry is None),
            doubtful=self._positions(doubtful),
            alphabet=digits.alphabet,
            page=page,
            corners=tuple((x, y) for x, y in ((self.grid.corners + 0.5) / self._shape).tolist()),
        )

    def _choices(self, digits: Digits, corrects: bool, deadline: Deadline) -> tuple[Digits, Choice, Choice]:
        """The digits that were used, the reading by looks alone, and the one that the solver picks."""
        clues = [*digits.givens(), *self._cages.totals]
        first = likeliest(clues)
        choice = choose(clues, self._board, deadline) if corrects else first
        givens = np.count_nonzero(first.values[: self.size**2])
        if choice.is_ambiguous and digits.by_player.any() and givens < min(self.size**2 / 5, self.filled):
            # So few givens are no puzzle: it may be copied out by hand, or printed in colour.
            all_given = self._choices(digits._replace(by_player=0 * digits.by_player), corrects, deadline)
            if all_given[2].solution:
                return all_given
        return digits, first, choice

    def _board(self, values: Sequence[int]) -> Board:
        """The puzzle with a digit for each cell, and after those a total for each cage."""
        count, pieces = self.size**2, self._regions.pieces
        cages = (
            Cage(self._positions(cells), total or None)
            for cells, total in zip(self._cages.cells, values[count:], strict=True)
        )
        jigsaw = [Jigsaw([*map(self._positions, pieces)])] if pieces else []
        return Board(values[:count], box=self._regions.box, rules=[*jigsaw, *cages])

    def _positions(self, indices: Iterable[int]) -> tuple[Position, ...]:
        return tuple(divmod(index, self.size) for index in sorted(indices))
