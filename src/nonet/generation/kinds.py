"""The kinds of puzzle that `generate` makes, beyond givens on a fixed board."""

from __future__ import annotations

from functools import partial

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError, Unreachable
from nonet.generation import generator, recipes
from nonet.generation.recipes import Recipe
from nonet.generation.seeds import SeededRandom
from nonet.generation.symmetry import symmetry_images
from nonet.layout_specs import NAMED, layout_from
from nonet.solvers.protocol import Backend

KINDS = ("classic", "killer", "jigsaw", *NAMED)
_SIZES = range(4, 13)
"""The sides that a killer or a jigsaw may have. On a larger one, a single search can take minutes."""
_GRIDS_TRIED = 200


def recipe(
    kind: str | None, blank: Board, symmetry: str | None, clues: int | None, minimal: bool | None, hard: bool
) -> Recipe:
    """`recipes.recipe` for a kind of puzzle."""
    name = "classic" if kind is None else str(kind).strip().lower()
    if name not in KINDS:
        raise ParseError(f"no kind of puzzle is called {kind!r:.40}; choose from {', '.join(KINDS)}")
    if name == "classic":
        return recipes.recipe(blank, symmetry, clues, minimal, hard)
    if hard or not blank.layout.is_square or blank.candidates:
        raise ParseError(f"a {name} takes neither hard, nor the shape or pencilmarks of another puzzle")
    if name in NAMED:
        layout = layout_from(name)
        if blank.box not in (layout.box, (3, 3)):
            raise ParseError("the grids of a {} have boxes of {}x{}".format(name, *layout.box))
        blank = Board(bytes(len(layout.positions)), layout=layout, rules=blank.rules)
        return recipes.recipe(blank, symmetry, clues, minimal, hard)
    if blank.size not in _SIZES:
        raise ParseError(f"the size of a {name} must be from {_SIZES[0]} to {_SIZES[-1]}, not {blank.size}")
    if name == "killer" and (clues or minimal is not None):
        raise ParseError("a killer has no givens, so it takes neither clues nor minimal")
    plain = recipes.recipe(blank, symmetry, None, minimal, hard)._replace(
        clues=0 if name == "killer" else clues, kind=name
    )
    return plain._replace(
        maker=partial(_killer, symmetry) if name == "killer" else partial(_jigsaw, symmetry, clues, minimal)
    )


def _killer(
    symmetry: str | None, recipe: Recipe, rng: SeededRandom, backend: Backend, deadline: Deadline
) -> Board:
    from nonet.generation.killers import killer

    images = symmetry_images(symmetry, recipe.blank.layout.base)
    for _ in range(_GRIDS_TRIED):
        grid = generator.random_solution(recipe.blank, rng, backend, deadline)
        if puzzle := killer(recipe.blank, grid, images, rng, backend, deadline):
            return puzzle
    raise Unreachable(f"none of {_GRIDS_TRIED} grids made a killer with one solution")


def _jigsaw(
    symmetry: str | None,
    clues: int | None,
    minimal: bool | None,
    recipe: Recipe,
    rng: SeededRandom,
    backend: Backend,
    deadline: Deadline,
) -> Board:
    from nonet.generation.jigsaws import jigsaw

    boxed = recipe.blank
    for _ in range(_GRIDS_TRIED):
        grid = generator.random_solution(boxed, rng, backend, deadline)
        if regions := jigsaw(boxed.layout.base, grid, rng, deadline):
            blank = Board(boxed.cells, box=(1, boxed.size), rules=[regions, *boxed.rules])
            if fault := validator.fault(grid, blank):
                raise ParseError(f"these rules depend on the boxes, which a jigsaw lacks: {fault}")
            return generator.puzzle_for(
                grid, recipes.recipe(blank, symmetry, clues, minimal, False), rng, backend, deadline
            )
    raise Unreachable(f"none of {_GRIDS_TRIED} grids could be cut into a jigsaw")
