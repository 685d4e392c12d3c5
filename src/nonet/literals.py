"""The names that arguments take, as types. A test holds each to the table that acts on it."""

from typing import Literal

Grade = Literal["easy", "medium", "hard", "expert", "extreme"]
Symmetry = Literal["none", "rotate180", "rotate90", "mirror", "flip", "diagonal", "antidiagonal"]
Kind = Literal[
    "classic", "killer", "jigsaw", "x", "anti-knight", "killer+x",
    "thermo", "arrow", "kropki", "xv", "sandwich", "little-killer", "whisper", "renban",
    "twodoku", "twodoku-mirrored", "twin-side", "butterfly", "flower", "samurai", "small-samurai",
    "sohei", "windmill", "gattai-8", "shogun", "sumo", "clueless-1", "clueless-2",
]  # fmt: skip
"""Any other mixture is typed as a tuple of these."""
ClueName = Literal[
    "given", "cage", "thermo", "arrow", "kropki", "xv", "sandwich", "little-killer", "whisper", "renban"
]
ReadFormat = Literal["line", "rows", "grid", "csv", "pencilmarks", "json", "yaml", "iss"]
WriteFormat = Literal[
    "line", "rows", "grid", "csv", "pencilmarks", "json", "iss", "iss-link", "fpuzzles", "link", "sudokupad"
]
