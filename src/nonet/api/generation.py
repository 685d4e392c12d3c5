"""Making puzzles. `nonet.generation` also has boards for experiments."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from nonet.board import Board
from nonet.deadline import Timeout
from nonet.generation.boards import generate_many
from nonet.generation.seeds import Seed
from nonet.layout import Box
from nonet.literals import Grade, Kind, Symmetry
from nonet.solvers.protocol import Backend

if TYPE_CHECKING:
    from nonet.rules import Rule

__all__ = ["generate", "generate_many"]


def generate(
    size: int = 9,
    *,
    seed: Seed = None,
    box: Box | None = None,
    kind: Kind | Sequence[Kind] | None = None,
    rules: Iterable[Rule] = (),
    symmetry: Symmetry | None = None,
    clues: int | None = None,
    minimal: bool | None = None,
    hard: bool = False,
    grade: Grade | None = None,
    rating: tuple[float, float] | None = None,
    technique: str | None = None,
    backend: str | Backend | None = None,
    timeout: Timeout = None,
) -> Board:
    """A puzzle with exactly one solution. A seed, a whole number or a string, always gives the same one.

    It is minimal: no given, or with a `symmetry` no symmetric group of them, can go. Above 20x20 that takes
    `minimal=True`. `minimal=False` makes a puzzle that singles solve, quickly at any size.
    `clues` stops at that many givens, or with `minimal=True` is the most that there may be.
    `kind` is `killer`, `jigsaw`, a clue such as `thermo`, a layout such as `samurai`, or a mixture, as in
    `killer+x` or `("thermo", "arrow")`. The puzzle also obeys the fixed `rules`.
    `hard` climbs towards a classic 9x9 that takes much search.
    `grade`, `rating=(low, high)` and a `technique` that the solve must need say how hard it is for a person.
    If minimal puzzles are too hard for those, it keeps spare givens, unless `minimal=True`.
    Raises Unreachable if no such puzzle turns up.
    """
    [puzzle] = generate_many(
        1,
        size,
        seed=seed,
        box=box,
        kind=kind,
        rules=rules,
        symmetry=symmetry,
        clues=clues,
        minimal=minimal,
        hard=hard,
        grade=grade,
        rating=rating,
        technique=technique,
        backend=backend,
        timeout=timeout,
    )
    return puzzle
