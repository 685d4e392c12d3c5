"""The named values beside a grid, where that is no ordinary square."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nonet.errors import ParseError
from nonet.formats.extras.names import Role, role_of, squeezed
from nonet.layout import Layout
from nonet.layout_specs import ALIASES, NAMED, described, spec_of
from nonet.messages import quoted

_NAMES = {squeezed(name): ALIASES.get(name, name) for name in (*NAMED, *ALIASES)}
_NAMING_KEYS = ("layout", "variant", "type", "kind", "mode")
_NEEDS_A_SQUARE = (
    None,
    Role.BOX,
    Role.BOX_HEIGHT,
    Role.BOX_WIDTH,
    Role.REGIONS,
    Role.GROUPS,
    Role.CAGES,
    Role.TOTALS,
)


def layout_among(fields: Mapping[str, Any]) -> str | None:
    """The layout that a field names, as `"variant": "Samurai Sudoku"` does."""
    return next(filter(None, (_layout_called(fields.get(key)) for key in _NAMING_KEYS)), None)


def beyond_layout(fields: Mapping[str, Any], layout: Layout) -> dict[str, Any]:
    """The fields that do more than restate the layout. Those that are read only on a square are refused."""
    box = "{}x{}".format(*layout.box), list(layout.box)
    kept = {}
    for name, value in fields.items():
        called = _layout_called(value)
        if (called and called == spec_of(layout.grid)) or (role_of(name) is Role.BOX and value in box):
            continue
        if role_of(name) in _NEEDS_A_SQUARE:
            raise ParseError(
                f"{quoted(name)} is not read on the layout {described(layout)}; use nonet's JSON"
            )
        kept[name] = value
    return kept


def _layout_called(value: Any) -> str | None:
    return _NAMES.get(squeezed(value).replace("sudoku", "")) if isinstance(value, str) else None
