"""The parts of a file that may be rules, but that nonet cannot apply."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nonet.layout import Position, cell_name
from nonet.messages import quoted

PROSE = "rules in prose"
LINE = "drawn line"
DOT = "drawn dot"
"""A small shape between cells."""
SHAPE = "drawn shape"
TEXT = "drawn text"
CAGE = "drawn cage"
SHADING = "shading"
CAGE_LABEL = "cage label"
UNKNOWN_FIELD = "unknown field"
"""Of a rule that is applied without it."""
_KINDS_NAMED = 5


class UnappliedPart(NamedTuple):
    """Prose, a drawing that belongs to no rule, a field that is not understood, or the like."""

    kind: str
    """What messages call it: `drawn line`, `cage label`, `field`."""
    text: str = ""
    """The prose, the label, or the name of the field."""
    cells: tuple[Position, ...] = ()
    """Where it is drawn. For a line, in path order."""
    source: str = ""
    """JSON from which the format that it came in can write it again."""

    @property
    def colours(self) -> tuple[str, ...]:
        """Those of a drawing, as `#00ff00`. In each editor's data, that of a line or a filling is first."""
        return tuple(re.findall(r'"(#(?:[0-9a-f]{3,4}){1,2})"', self.source.lower()))

    def __str__(self) -> str:
        text = f" {quoted(' '.join(self.text.split()))}" if self.text else ""
        return self.kind + text + (f" at {cell_name(self.cells[0])}" if self.cells else "")


def summary(parts: Sequence[UnappliedPart]) -> str:
    """The parts for a message. Of several drawings of one kind, the first stands for all."""
    firsts: dict[object, UnappliedPart] = {}
    counts = Counter(firsts.setdefault(part.kind if part.cells else part, part) for part in parts)
    names = [f"{part} and {count - 1} more" if count > 1 else str(part) for part, count in counts.items()]
    others = len(names) - _KINDS_NAMED
    return ", ".join(names[:_KINDS_NAMED]) + (f" and {others} others" if others > 0 else "")
