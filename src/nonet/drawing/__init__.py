"""Pictures of boards. A Figure is laid out as plain shapes, which are then written as SVG or PDF."""

from nonet.board import Board
from nonet.drawing.figure import Figure
from nonet.drawing.svg import svg_document

__all__ = ["Figure", "svg_document", "to_svg"]


def to_svg(board: Board) -> str:
    """One board, with any clashes marked."""
    return svg_document([Figure(board)])
