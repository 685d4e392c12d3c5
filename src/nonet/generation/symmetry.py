"""Symmetries: those that a pattern of givens may have, and those that turn a puzzle into an equal one."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats.reading import parse_with_form
from nonet.generation.seeds import Seed, SeededRandom
from nonet.layout import Layout, Position
from nonet.transform import Transform, can_transpose

Orbit = tuple[int, ...]
"""The indices of cells that are given, or left empty, together."""

_IMAGES: dict[str, Callable[[int, int, int, int], list[Position]]] = {
    "none": lambda row, column, flipped, mirrored: [],
    "rotate180": lambda row, column, flipped, mirrored: [(flipped, mirrored)],
    "rotate90": lambda row, column, flipped, mirrored: [
        (column, flipped),
        (flipped, mirrored),
        (mirrored, row),
    ],
    "mirror": lambda row, column, flipped, mirrored: [(row, mirrored)],
    "flip": lambda row, column, flipped, mirrored: [(flipped, column)],
    "diagonal": lambda row, column, flipped, mirrored: [(column, row)],
    "antidiagonal": lambda row, column, flipped, mirrored: [(mirrored, flipped)],
}
"""Where a cell maps to, given its row and column counted from either end."""
SYMMETRIES = tuple(_IMAGES)


@lru_cache(maxsize=16)
def symmetry_orbits(symmetry: str | None, layout: Layout) -> tuple[Orbit, ...]:
    """The groups of cells that this symmetry maps onto each other."""
    return tuple(
        sorted({tuple(sorted(set(orbit))) for orbit in zip(*symmetry_images(symmetry, layout), strict=True)})
    )


def symmetry_images(symmetry: str | None, layout: Layout) -> list[list[int]]:
    """For each move of this symmetry, the identity first, the index to which each cell goes."""
    images = _IMAGES.get("none" if symmetry is None else symmetry)
    if images is None:
        raise ParseError(f"unknown symmetry {symmetry!r}; choose from {', '.join(SYMMETRIES)}")
    orbits = [
        [(row, column), *images(row, column, layout.height - 1 - row, layout.width - 1 - column)]
        for row, column in layout.positions
    ]
    try:
        return [*map(layout.indices, zip(*orbits, strict=True))]
    except IndexError:
        raise ParseError(f"a board of this shape cannot have the symmetry {symmetry}") from None


def shuffled(board: Any, seed: Seed = None) -> Any:
    """The same puzzle under a random symmetry: digits, lines, bands and stacks permuted, maybe transposed.

    The symmetry depends only on the seed, the boxes and the rules, so a solution can be given the same one.
    A variant is only turned or reflected, and has its digits renamed if its rules merely forbid repeats.
    The puzzle may be in any form, and the copy is in the same one.
    """
    board, in_same_form = parse_with_form(board)
    if not board.layout.is_square:
        raise ParseError("only an ordinary square grid can be shuffled")
    if board.unapplied:
        raise board.unapplied_error("cannot move that with the cells")
    choose = _variant_transform if board.rules else _classic_transform
    return in_same_form(transformed(board, choose(board, SeededRandom(seed, "copy"))))


def transformed(board: Board, transform: Transform) -> Board:
    sources, renamed = transform.sources(), [0, *transform.digits]
    candidates = board.candidates and [
        marks and [renamed[digit] for digit in marks] for marks in map(board.candidates.__getitem__, sources)
    ]
    cells = [renamed[digit] for digit in map(board.cells.__getitem__, sources)]
    rules = [rule.transformed(transform, board) for rule in board.rules]
    return Board(cells, layout=board.layout.base, candidates=candidates, rules=rules)


def _classic_transform(board: Board, rng: SeededRandom) -> Transform:
    size, (height, width) = board.size, board.box
    rows, columns = _line_order(size, height, rng), _line_order(size, width, rng)
    digits = rng.shuffled(range(1, size + 1))
    return Transform(rows, columns, rng.fraction() < 0.5 and can_transpose(board.box), digits)


def _variant_transform(board: Board, rng: SeededRandom) -> Transform:
    from nonet.rules.primitives import AllDifferent

    flips, mirrors, transposes = (rng.fraction() < 0.5 for _ in range(3))
    lines, digits = range(board.size), list(range(1, board.size + 1))
    if all(isinstance(term, AllDifferent) for rule in board.rules for term in rule.primitives(board)):
        digits = rng.shuffled(digits)
    rows, columns = lines[::-1] if flips else lines, lines[::-1] if mirrors else lines
    return Transform(rows, columns, transposes and can_transpose(board.box), digits)


def _line_order(size: int, span: int, rng: SeededRandom) -> list[int]:
    """A random order of rows or columns that keeps each run of `span` together."""
    starts = rng.shuffled(range(0, size, span))
    return [line for start in starts for line in rng.shuffled(range(start, start + span))]
