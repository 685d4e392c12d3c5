"""A step together with the grid in which it was found, so that it can be drawn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from nonet.analysis.snapshots import SnapshotStep
from nonet.layout import Position, cell_name
from nonet.techniques.step import listed

_MOST_NAMED = 6


@dataclass(frozen=True, kw_only=True)
class GridStep(SnapshotStep):
    """What to see in a grid, and what follows from it."""

    @property
    def where(self) -> str:
        """Where to look, without saying what for: `box 1`."""
        if self.landmark:
            return self.landmark
        names = [*map(str, self.rules), *dict.fromkeys(house.name for house in self.houses)]
        if 0 < len(names) <= _MOST_NAMED:
            return listed(names)
        if len(self.cells) <= _MOST_NAMED:
            return listed(map(cell_name, self.cells))
        targets = dict.fromkeys(cell for cell, _ in self.placements + self.eliminations)
        return f"what follows from the candidates of {listed(map(cell_name, [*targets][:_MOST_NAMED]))}"

    def to_json(self) -> str:
        """The step as one JSON object: a `version`, and the keys of a step in `nonet steps --json`."""
        from nonet.formats.outcomes import json_lines

        return json_lines([step_fields(self)]).decode().rstrip()

    def _repr_svg_(self) -> str:
        """The picture that Jupyter shows."""
        from nonet.analysis.step_pictures import step_figure
        from nonet.drawing import svg_document

        return svg_document([step_figure(self)])


def step_fields(step: GridStep) -> dict[str, Any]:
    """A step as --json writes it, with digits at face value."""

    def candidate(position: Position, digit: int) -> dict[str, Any]:
        return {"cell": cell_name(position), "digit": step.before.puzzle.layout.face_value(digit)}

    return {
        "technique": step.technique,
        "rating": step.rating,
        "where": step.where,
        "text": str(step),
        "placements": [candidate(*each) for each in step.placements],
        "eliminations": [candidate(*each) for each in step.eliminations],
        "cells": [*map(cell_name, step.cells)],
        "houses": [house.name for house in step.houses],
        "rules": [*map(str, step.rules)],
        "links": [
            {"from": candidate(*start), "to": candidate(*end), "strong": is_strong}
            for start, end, is_strong in step.links
        ],
    }
