"""The C++ propagation engine. A search is an opaque object, for one thread at a time.

A grid is a byte for each cell, 0 for empty. Malformed input raises ValueError or TypeError.
`work` is a deterministic measure of effort, roughly in nanoseconds.
`style` is a place in `propagation.LEARNING`.
"""

from collections.abc import Callable, Sequence
from typing import Any

_Buffer = Any

def build(
    digit_count: int,
    cell_count: int,
    grid_count: int,
    houses: Sequence[Sequence[int]],
    constraints: Sequence[object],
    style: int,
    /,
) -> object:
    """A search on these constraints, which are of the classes in `nonet.model.constraints`."""

def twin(search: object, style: int, /) -> object:
    """A new search on the same constraints."""

def start(search: object, givens: bytearray, restrictions: Sequence[tuple[int, int]], holds: bool, /) -> None:
    """Begin on a puzzle, in which each restricted cell keeps only the digits of its mask.

    If it `holds`, every later puzzle has these givens and restrictions too.
    """

def prefer(search: object, masks: Sequence[int], /) -> None:
    """Have guesses try these digits first."""

def advance(
    search: object, wanted: int, work: int, keep: bool, threads: int, /
) -> tuple[int, bytes, bool, int, int, int, int]:
    """Search on. Gives the fields of `propagation.Slice`, with grids only if `keep`."""

def solve_one(search: object, work: int, puzzle: _Buffer, limit: int, /) -> bytes | None:
    """The solution, if a search for `limit` of them ends within `work` and finds one. It keeps the GIL."""

def solve_run(
    search: object, puzzles: _Buffer, answers: _Buffer, counts: _Buffer, limit: int, work: int, /
) -> int:
    """Solve puzzles until `work` is spent, and say how many. One that alone needs more gets the count -1."""

def unroller(start: object, step: object, accepts: object, branches: type, /) -> object:
    """A maker of one automaton's diagrams, for one thread."""

def unroll(unroller: object, masks: Sequence[int], check: Callable[[int], None], /) -> bytes:
    """What `diagrams.Unroller.unrolled` gives, as the bytes of a `PackedLayers`."""

def checker(digit_count: int, cell_count: int, houses: _Buffer, /) -> object:
    """A judge of grids. `houses` has 16-bit numbers: for each house its length, then its cells."""

def check(checker: object, answers: _Buffer, puzzles: _Buffer, /) -> bytearray:
    """One byte a pair: 1 if the answer is full, keeps the givens and repeats no digit in a house."""
