"""Sizes of paper, in points, and parts of a page."""

from __future__ import annotations

import re
from math import ceil
from typing import NamedTuple

from nonet.errors import ParseError
from nonet.messages import quoted

PAPERS = {
    "a4": "210x297mm",
    "letter": "8.5x11in",
    "a3": "297x420mm",
    "a5": "148x210mm",
    "a6": "105x148mm",
    "legal": "8.5x14in",
}
_POINTS = {"in": 72, "mm": 72 / 25.4, "cm": 72 / 2.54, "pt": 1}
_NUMBER = r"([0-9]{1,5}(?:[.,][0-9]{1,4})?)"
_SHORTEST_SIDE, _LONGEST_SIDE = 3 * 72, 48 * 72


def paper_size(paper: str) -> tuple[float, float]:
    """The width and height of a named paper, or of one such as `6x9`, in inches, or `182x257mm`."""
    name = "".join(str(paper).lower().split())
    if not (size := re.fullmatch(rf"{_NUMBER}[x×]{_NUMBER}({'|'.join(_POINTS)})?", PAPERS.get(name, name))):
        raise ParseError(
            f"paper must be one of {', '.join(PAPERS)}, or a width and a height as in 6x9in or 182x257mm, "
            f"not {quoted(str(paper))}"
        )
    width, height = (
        round(float(side.replace(",", ".")) * _POINTS[size[3] or "in"], 2) for side in size.groups()[:2]
    )
    if not _SHORTEST_SIDE <= min(width, height) <= max(width, height) <= _LONGEST_SIDE:
        advice = "" if size[3] else "; sizes are in inches unless they end in mm or cm"
        raise ParseError(
            f"paper {quoted(paper)}: each side must be from 3 to 48 inches (77 to 1219 mm){advice}"
        )
    return width, height


class Area(NamedTuple):
    """A part of a page, from its top left corner."""

    left: float
    top: float
    width: float
    height: float

    def slots(self, count: int, gutter: float) -> list[Area]:
        """Equal shares in rows and columns, as large as squares can be."""
        columns = max(range(1, count + 1), key=lambda n: min(self.width / n, self.height / ceil(count / n)))
        across, down = (self.width + gutter) / columns, (self.height + gutter) / ceil(count / columns)
        places = (divmod(place, columns) for place in range(count))
        return [
            Area(self.left + x * across, self.top + y * down, across - gutter, down - gutter)
            for y, x in places
        ]
