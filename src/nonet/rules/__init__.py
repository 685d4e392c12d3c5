"""Variant rules, for `board.with_rules(Cage(cells, 15), Thermo(path))`.

Cells are `(row, column)` from 0. A rule of your own derives from `Rule` and uses `primitives`.
"""

from nonet.rules import primitives
from nonet.rules.areas import ChaosArrow, ChaosConstruction, ChaosCount, ConnectedArea
from nonet.rules.base import Rule
from nonet.rules.cells import (
    BoxIndexer,
    Clone,
    ColumnIndexer,
    Contains,
    Even,
    Maximum,
    Minimum,
    Odd,
    Quadruple,
    RowIndexer,
    SameDigits,
)
from nonet.rules.extra import ExtraCells
from nonet.rules.lines import (
    Between,
    Entropic,
    Lockout,
    Modular,
    Nabner,
    Palindrome,
    Renban,
    SlowThermo,
    Thermo,
    Whisper,
)
from nonet.rules.logic import And, Or
from nonet.rules.outside import LittleKiller, Sandwich, Skyscraper, XSum
from nonet.rules.pairs import XV, AntiRatio, AntiXV, Difference, GreaterThan, NonConsecutive, Ratio
from nonet.rules.regions import AntiKing, AntiKnight, Diagonal, DisjointGroups, ExtraRegion, Jigsaw, Windoku
from nonet.rules.sums import Arrow, Cage, DoubleArrow, PillArrow, RegionSumLine, Sum, Zipper

__all__ = [
    "XV",
    "And",
    "AntiKing",
    "AntiKnight",
    "AntiRatio",
    "AntiXV",
    "Arrow",
    "Between",
    "BoxIndexer",
    "Cage",
    "ChaosArrow",
    "ChaosConstruction",
    "ChaosCount",
    "Clone",
    "ColumnIndexer",
    "ConnectedArea",
    "Contains",
    "Diagonal",
    "Difference",
    "DisjointGroups",
    "DoubleArrow",
    "Entropic",
    "Even",
    "ExtraCells",
    "ExtraRegion",
    "GreaterThan",
    "Jigsaw",
    "LittleKiller",
    "Lockout",
    "Maximum",
    "Minimum",
    "Modular",
    "Nabner",
    "NonConsecutive",
    "Odd",
    "Or",
    "Palindrome",
    "PillArrow",
    "Quadruple",
    "Ratio",
    "RegionSumLine",
    "Renban",
    "RowIndexer",
    "Rule",
    "SameDigits",
    "Sandwich",
    "Skyscraper",
    "SlowThermo",
    "Sum",
    "Thermo",
    "Whisper",
    "Windoku",
    "XSum",
    "Zipper",
    "primitives",
]
