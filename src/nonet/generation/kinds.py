"""The kinds of puzzle that `generate` makes, and their mixtures."""

from __future__ import annotations

import re

from nonet.board import Board
from nonet.errors import ParseError, Unreachable
from nonet.generation import recipes
from nonet.generation.recipes import Design, Recipe
from nonet.layout_specs import NAMED, layout_from
from nonet.messages import quoted

WITH_CLUES = ("thermo", "arrow", "kropki", "xv", "sandwich", "little-killer", "whisper", "renban")
"""Keys of `CLUE_KINDS`, named here so that making a classic puzzle imports no rule."""
KINDS = ("classic", "killer", "jigsaw", *WITH_CLUES, "x", "anti-knight", *NAMED)
_SIZES = range(4, 13)
"""The sides that a kind with clues or regions may have. On a larger one, a single search can take minutes."""


def names_in(kind: str | None) -> list[str]:
    """The parts of a kind such as `killer+x`, in one order however they were given. A classic has none."""
    parts = (
        [] if kind is None else [re.sub("[ _]", "-", part.strip()) for part in str(kind).lower().split("+")]
    )
    for name in parts:
        if name not in KINDS:
            raise ParseError(
                f"no kind of puzzle is called {quoted(name)}; "
                f"choose from {', '.join(KINDS)}, or join some as in killer+x"
            )
    return [name for name in KINDS[1:] if name in parts]


def recipe(
    kind: str | None, blank: Board, symmetry: str | None, clues: int | None, minimal: bool | None, hard: bool
) -> Recipe:
    """`recipes.recipe` for a kind of puzzle."""
    if not (names := names_in(kind)):
        return recipes.recipe(blank, symmetry, clues, minimal, hard)
    name = "+".join(names)
    if hard or not blank.layout.is_square or blank.candidates:
        raise ParseError(
            f"the kind {name} takes neither hard, nor the shape or pencilmarks of another puzzle"
        )
    if names[-1] in NAMED:
        blank = _laid_out(blank, names.pop(), names)
        if not names:
            return recipes.recipe(blank, symmetry, clues, minimal, hard)
    design = Design(
        "jigsaw" in names, "killer" in names, [*filter(WITH_CLUES.__contains__, names)], symmetry, minimal
    )
    if (design.has_clues or design.has_regions) and blank.size not in _SIZES:
        raise ParseError(
            f"the size of the kind {name} must be from {_SIZES[0]} to {_SIZES[-1]}, not {blank.size}"
        )
    if design.has_cages:
        if clues or minimal is not None:
            raise ParseError("a killer has no givens, so it takes neither clues nor minimal")
        clues = 0
    elif clues is not None and not blank.rules and clues < (fewest := _fewest_givens(design, blank.size)):
        raise Unreachable(f"the kind {name} needs {fewest} or more givens to have one solution")
    return recipes.recipe(_with_fixed_rules(blank, names), symmetry, clues, minimal, hard, design)._replace(
        kind=name
    )


def _fewest_givens(design: Design, size: int) -> int:
    """Without clues, two digits that are never given can trade places; on some lines, high and low can."""
    return size - 1 if not design.clue_names else int({"whisper", "renban"}.issuperset(design.clue_names))


def _laid_out(blank: Board, name: str, others: list[str]) -> Board:
    layout = layout_from(name)
    if blank.box not in (layout.box, (3, 3)):
        raise ParseError("the grids of a {} have boxes of {}x{}".format(name, *layout.box))
    for other in others:
        if other in (*NAMED, "jigsaw", "x", "sandwich", "little-killer"):
            raise ParseError(f"the kinds {other} and {name} do not go together")
    return Board(bytes(len(layout.positions)), layout=layout, rules=blank.rules)


def _with_fixed_rules(blank: Board, names: list[str]) -> Board:
    from nonet.rules import AntiKnight, Diagonal, Rule

    fixed: dict[str, list[Rule]] = {"x": [Diagonal(), Diagonal(rising=True)], "anti-knight": [AntiKnight()]}
    return blank.with_rules(
        *(rule for name in names for rule in fixed.get(name, ()) if rule not in blank.rules)
    )
