"""The one table of keys that mean something, and the exact names of variants. docs/formats.md lists both.

Letter case, spaces and punctuation do not count, so `antiKnight` is `anti_knight`.
"""

from __future__ import annotations

from functools import lru_cache
from string import punctuation, whitespace
from typing import TypeVar

from nonet.formats.syntax.raw import Role
from nonet.layout_specs import ALIASES, NAMED

Name = TypeVar("Name")

KEYS: dict[Role, str] = {
    # Of several keys with the same role, the earliest is used.
    "puzzle": "puzzle puzzles quiz quizzes question sudoku problem board grid input "
    "initial_board initial_grid",
    "part": "givens clues cells rows value data",
    "collection": "grids boards sudokus games items records",
    "solution": "answer answers solution solutions solved output target",
    "prediction": "prediction predictions predicted response reply completion",
    "title": "title name id",
    "givens": "initial original start given fixed locked readonly prefilled is_given is_fixed",
    "editable": "editable is_editable mutable",
    "progress": "progress current current_board current_grid player_grid user_grid entries state",
    "layout": "layout",
    "box": "box box_size box_shape block_size block_shape subgrid subgrid_size region_size",
    "box rows": "box_rows box_height block_rows block_height rows_per_box",
    "box columns": "box_cols box_columns box_width block_cols block_columns block_width cols_per_box",
    "regions": "regions region_map jigsaw jigsaw_layout zones region areas boxes blocks groups",
    "extra regions": "extra_regions extra_houses windows",
    "cages": "cages cage_map cage_ids killer_cages cage",
    "totals": "totals sums cage_sums cage_totals total sum",
    "variant": "variant variants variation type kind mode options puzzle_type sudoku_type",
    "switch": "diagonal diagonals is_diagonal windoku hyper anti_knight anti_king "
    "non_consecutive disjoint_groups",
    "rules": "rules ruleset rules_text constraints",
    "clues": "thermos thermometers arrows kropki dots sandwiches whispers renbans "
    "inequalities visual_elements",
    "nested": "meta metadata",
    "tags": "tags",
    "note": "author source url date index seed split weight score label difficulty grade level rating "
    "symmetry shape size mask steps moves hints techniques trace history unique is_unique minimal "
    "is_minimal valid is_valid correct is_correct removed removed_rules suggestions",
}
EVERYDAY = "layout region areas boxes blocks groups windows cage total sum type kind mode options state start"
"""Keys that data sets also use for other things. A value that is not understood counts as under any key."""

RULES_BY_VARIANT = {
    "Diagonal": "x diagonal diagonals",
    "Windoku": "windoku hyper nrc",
    "AntiKnight": "anti_knight knights_move",
    "AntiKing": "anti_king kings_move",
    "NonConsecutive": "non_consecutive anti_consecutive",
    "DisjointGroups": "disjoint disjoint_groups disjoint_sets",
}
"""Variants that need no clues, so that the name alone gives the rule."""
RULES_WITH_CLUES = {"Jigsaw": "jigsaw irregular squiggly nonomino", "Cage": "killer sumdoku"}
_OTHER_VARIANTS = (
    "thermo arrow kropki sandwich whisper german_whispers renban palindrome greater_than futoshiki "
    "skyscraper little_killer quadruple odd_even even_odd consecutive xv x_sums fortress asterisk "
    "girandola argyle center_dot centre_dot toroidal anti_queen kenken calcudoku mathdoku"
)
CLASSIC = frozenset({"", "classic", "standard", "normal", "regular", "plain", "vanilla", "basic", "default"})

SEPARATORS = (punctuation + whitespace.replace("\n", "")).encode()
_WITHOUT_SEPARATORS = dict.fromkeys(SEPARATORS)


def squeezed(name: str) -> str:
    return name.lower().translate(_WITHOUT_SEPARATORS)


def _by_name(table: dict[Name, str]) -> dict[str, Name]:
    return {squeezed(name): meaning for meaning, names in table.items() for name in names.split()}


_ROLES = _by_name(KEYS)
_RANKS = {name: rank for rank, name in enumerate(_ROLES)}
RULE_CALLED, CLUED_RULE_CALLED = _by_name(RULES_BY_VARIANT), _by_name(RULES_WITH_CLUES)
LAYOUT_CALLED = {squeezed(name): ALIASES.get(name, name) for name in (*NAMED, *ALIASES)}
_VARIANTS = [*RULE_CALLED, *CLUED_RULE_CALLED, *LAYOUT_CALLED, *map(squeezed, _OTHER_VARIANTS.split())]
VARIANT_NAMES = {form for name in _VARIANTS for form in (name, f"{name}sudoku", f"sudoku{name}")} - {"x"}


@lru_cache(maxsize=1024)
def role_of(key: str) -> Role | None:
    return _ROLES.get(squeezed(key)) if len(key) < 40 else None


def rank_of(key: str) -> int:
    """For choosing among keys of one role: the lower, the better."""
    return _RANKS[squeezed(key)]


def is_everyday(key: str) -> bool:
    return squeezed(key) in EVERYDAY.split()


def variant_called(text: str) -> str:
    """One spelling for `Sudoku X`, `x-sudoku` and `x`."""
    return squeezed(text).removeprefix("sudoku").removesuffix("sudoku")
