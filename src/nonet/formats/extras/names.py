"""What the name of a key, a column or a variable says about its value, and what variants are called."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    BOX = auto()
    BOX_HEIGHT = auto()
    BOX_WIDTH = auto()
    VARIANT = auto()
    KIND = auto()
    """May name a variant, or else a grade or a source."""
    SWITCH = auto()
    """The name is that of a variant, and the value turns it on or off."""
    EXTRA_REGIONS = auto()
    REGIONS = auto()
    GROUPS = auto()
    """Regions, if the value is large enough to cover the board."""
    TOTALS = auto()
    CAGES = auto()
    RULES = auto()
    CLUES = auto()
    DRAWINGS = auto()
    MARKS = auto()
    CELL_LISTS = auto()
    """Lists of cells under a name that does not say what they are."""
    REMARK = auto()
    """Free text that mentions a variant."""
    GIVENS = auto()
    EDITABLE = auto()
    """A mask of the cells that are not givens."""
    PROGRESS = auto()


AREA_ROLES = (Role.REGIONS, Role.GROUPS, Role.CAGES, Role.TOTALS, Role.EXTRA_REGIONS)

RULE_BY_VARIANT = {
    "x|xs|diagonals?|diag|diagonalx": "Diagonal",
    "windoku|hyper|nrc|fourbox": "Windoku",
    "antiknight|knights?move": "AntiKnight",
    "antiking|kings?move|touchless": "AntiKing",
    "nonconsecutive|anticonsecutive": "NonConsecutive",
    "disjoint(?:groups?|sets?)?": "DisjointGroups",
}
"""Variants that need no clues, so that the name alone gives the rule."""
JIGSAW = "jigsaw|irregular|squiggly|nonomino|geometric"
KILLER = "killer|sumdoku"
_CLUES = (
    "thermo|arrow|kropki|sandwich|whisper|renban|palindrome|inequalit|greaterthan|comparison|futoshiki|"
    "skyscraper|littlekiller|quadruple|oddeven|evenodd|parity|consecutive|xsum|lessthan|betweenline|fortress"
)
ANY_VARIANT = (
    f"{_CLUES}|{JIGSAW}|{KILLER}|diagonal|windoku|hyper|knight|antiking|disjoint|sudokux|xsudoku|"
    "samurai|gattai|butterfly|twodoku|asterisk|girandola|argyle|cent(?:er|re)dot|toroidal|"
    "kenken|calcudoku|mathdoku|colou?rsudoku|latin|kakuro|antiqueen"
)
_BOX = "(?:box|block|subgrid|subsquare|region)"
_ROLES = {
    f"box|subgrid|{_BOX}(?:size|shape|dims?|dimensions)": Role.BOX,
    f"{_BOX}(?:rows|height|h|y)|rows(?:per|in){_BOX}|subrows": Role.BOX_HEIGHT,
    f"{_BOX}(?:cols|columns|width|w|x)|(?:cols|columns)(?:per|in){_BOX}|subcols": Role.BOX_WIDTH,
    "(?:puzzle|sudoku|game)?(?:variante?s?|variations?)(?:name|type)?": Role.VARIANT,
    "(?:puzzle|sudoku|game|grid|board|sub)?(?:type?|tipo|kind|mode|category|genre|style|tags)|"
    "flavou?r|family|options|modifiers": Role.KIND,
    "(?:is|has|use|with)?(?:diag|diagonals?|windoku|hyper|(?:anti)?(?:knight|king)s?(?:move)?|antiqueen|"
    "(?:non|anti)consecutive|disjoint(?:groups|sets)?|xsudoku|sudokux|toroidal|latin(?:square)?|noboxes)"
    "(?:sudoku|rule|constraints?)?|isx|(?:is|has)(?:jigsaw|irregular|killer|samurai)": Role.SWITCH,
    "(?:extra|additional)(?:regions?|zones?|areas?|houses?|groups?)|windows": Role.EXTRA_REGIONS,
    "(?:cage|killer)?(?:sums|totals)|cage(?:sum|total|values?|targets?)|total|sum": Role.TOTALS,
    ".*cage.*|killer": Role.CAGES,
    "(?!time).*(?:region|zone|jigsaw|irregular).*": Role.REGIONS,
    "(?:area|group|block|box|boxe|piece|house|colou?r|sector|shape|layout|nonominoe?)"
    "s?(?:map|ids?)?": Role.GROUPS,
    "(?:extra)?(?:rules?|ruleset|rulestext|constraints?)": Role.RULES,
    f"(?:{_CLUES})[a-z]*|(?:odd|even|shaded)(?:s|cells)?|(?:black|white)?dots|xv|vx|clones?": Role.CLUES,
    "visualelements|circles|walls|borders|edges|signs|greater|outside(?:clues)?": Role.DRAWINGS,
    "candidates|pencilmarks|eliminations|eliminated|excluded|exclusions|forbidden|domains|possibilities|"
    "linesaboutcells": Role.MARKS,
    "(?:initial|original|start|starting)(?:board|grid|puzzle|state)?|"
    "(?:is)?(?:givens?|fixed|locked|readonly|prefilled)(?:cells|mask)?": Role.GIVENS,
    "(?:is)?(?:editable|mutable)(?:cells|mask)?": Role.EDITABLE,
    "(?:current|player|user)(?:board|grid|state|entries)?|state|progress|entries": Role.PROGRESS,
}
_ABOUT_SOLVING = "step|move|hint|trace|history|path|action|log|technique|deduction|solution|answer|undo|redo"


@lru_cache(maxsize=1024)
def role_of(name: str) -> Role | None:
    key = squeezed(name[:80])
    return next((role for pattern, role in _ROLES.items() if re.fullmatch(pattern, key)), None)


@lru_cache(maxsize=1024)
def is_about_solving(name: str) -> bool:
    """Whether a field records how a puzzle was solved. Its lists of cells are then no clues."""
    return re.search(_ABOUT_SOLVING, squeezed(name[:80])) is not None


def squeezed(name: str) -> str:
    """One spelling for `anti_knight`, `Anti-Knight` and `antiKnight`."""
    return re.sub(r"[\W_]+", "", name.lower())
