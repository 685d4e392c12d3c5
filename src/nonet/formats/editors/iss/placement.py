"""Where ISS lets an item stand, and how items at one place bear on each other."""

from nonet import rules

OUTSIDE_CLUES = frozenset(
    ["FullRank", "HiddenSkyscraper", "LittleKiller", "NumberedRoom", "Sandwich", "Skyscraper", "XSum"]
)
_ON_ROWS_AND_COLUMNS = frozenset([
    "AntiKing", "AntiKnight", "ChaosConstruction", "Diagonal", "DisjointSets", "Doppelganger", "FullRankTies",
    "Jigsaw", "NoBoxes", "RegionSameValues", "RegionSize", "Windoku",
])  # fmt: skip
NOT_ON_RAW_GRIDS = _ON_ROWS_AND_COLUMNS | OUTSIDE_CLUES | {"Indexing"}
OUTERMOST_ONLY = _ON_ROWS_AND_COLUMNS | {
    "AntiConsecutive", "AntiTaxicab", "ChaosArrow", "ChaosCount", "ConnectedValues", "DutchFlatmates",
    "GlobalEntropy", "GlobalMod", "Shape", "StrictKropki", "StrictXV", "Var",
}  # fmt: skip
"""ISS allows these in no group."""
MARKS = {"StrictKropki": ("WhiteDot", "BlackDot"), "StrictXV": ("X", "V")}
"""The marks that exempt a pair of neighbours from each strict rule."""
ONE_TO_A_PLACE = (
    rules.FullRank, rules.HiddenSkyscraper, rules.LittleKiller, rules.NumberedRoom, rules.Quadruple,
    rules.Sandwich, rules.Skyscraper, rules.XSum,
)  # fmt: skip
"""In ISS, one of these replaces an earlier one of its kind at the same place."""
