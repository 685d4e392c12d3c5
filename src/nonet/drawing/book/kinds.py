"""What a book calls each kind of puzzle, and which of its rules a chapter can tell once for all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from nonet.board import Board
from nonet.drawing.figure import Figure, symbols_of
from nonet.layout_specs import NAMED, spec_of
from nonet.rules.base import CellsRule
from nonet.rules.description import PENCILMARKS, grid_sentence, kinds
from nonet.rules.wording import Wording

VARIETY = "Variety Sudoku"
_MOST_FAMILIES_NAMED = 3
_FAMILIES = {
    **dict.fromkeys(["Killer cage", "Cage without a total"], "Killer"),
    **dict.fromkeys(["White dot", "Black dot", "Numbered white dot", "Numbered black dot"], "Kropki"),
    **dict.fromkeys(["Odd cell", "Even cell"], "Odd-even"),
    **dict.fromkeys(["Arrow", "Pill arrow"], "Arrow"),
    **dict.fromkeys(["Rising diagonal", "Falling diagonal", "Diagonals"], "Diagonal"),
    "Thermometer": "Thermo",
    "X or V": "XV",
    "Greater-than sign": "Greater-than",
}
"""Any other kind goes by its own name."""


def families(board: Board) -> list[str]:
    """`Killer` for its cages, `Samurai` for its layout."""
    names = [kind.name.partition(",")[0] for kind in kinds(board.rules, board)]
    found = sorted({_FAMILIES.get(name) or _title(name.partition(" line")[0]) for name in names})
    found += ["Pencilmark"] * bool(board.candidates)
    spec = None if board.layout.is_square else spec_of(board.layout.base)
    return [*found, spec.capitalize()] if spec and spec in NAMED else found


def _title(name: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in name.split())


def heading_of(board: Board) -> str:
    """`Classic Sudoku`, `6x6 Sudoku`, `Diagonal + Killer Sudoku`."""
    names, layout = families(board), board.layout
    if len(names) > _MOST_FAMILIES_NAMED:
        return VARIETY
    is_size_known = (layout.height, layout.width) == (9, 9) or "".join(names[-1:]).lower() in NAMED
    size = "" if is_size_known else f"{layout.height}x{layout.width}"
    kind = f"{size} {' + '.join(names)}".strip()
    return f"{kind or 'Classic'} Sudoku"


def sentences(figure: Figure) -> list[Wording]:
    """All that a player must be told. The first is about the grid, and has no name."""
    board = figure.board
    grid = Wording("", grid_sentence(board.layout.base, symbols_of(figure)))
    return [grid, *[PENCILMARKS] * bool(board.candidates), *kinds(board.rules, board)]


def marked_sentences(board: Board) -> list[Wording]:
    """Those that explain a marking, and so do no harm beside a puzzle without it."""
    return kinds([rule for rule in board.rules if isinstance(rule, CellsRule)], board)


def shared_sentences(figures: Sequence[Figure]) -> list[Wording]:
    """Those that hold for all the puzzles; or tell of the grid, or of a marking, as most of them have it."""
    counts = Counter(sentence for figure in figures for sentence in sentences(figure))
    names = Counter(sentence.name for sentence in counts)
    marked = {sentence for figure in figures for sentence in marked_sentences(figure.board)}

    def is_shared(sentence: Wording) -> bool:
        if not sentence.name:
            return 2 * counts[sentence] > len(figures)
        is_unmistakable = sentence in marked and names[sentence.name] == 1
        return counts[sentence] >= len(figures) / (2 if is_unmistakable else 1)

    return sorted(filter(is_shared, counts), key=lambda sentence: bool(sentence.name))
