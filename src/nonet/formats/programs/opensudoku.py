"""A game in OpenSudoku's XML."""

from __future__ import annotations

import re

from nonet.errors import ParseError
from nonet.formats.building.cells import build
from nonet.formats.fields.applying import with_fields
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.syntax.one_line import cells_in
from nonet.formats.syntax.raw import Cells
from nonet.formats.syntax.xml import Element
from nonet.messages import quoted


def read_game(game: Element, options: Options) -> Record:
    fields = dict(game.attributes)
    return with_fields(_read_data(fields.pop("data", ""), options), fields, options)


def _read_data(data: str, options: Options) -> Record:
    """A saved game has a value, notes and an editable flag for each cell. Only fixed cells are givens."""
    saved = re.fullmatch(r"(?s)\s*version: (\d{1,9})\s+(.*)", data)
    if not saved:
        return build(cells_in("".join(data.split()), options), options)
    if int(saved[1]) > 3:
        raise ParseError(f"saved games of version {saved[1]} are newer than those nonet reads")
    fields = saved[2].strip().removesuffix("|").split("|")
    if len(fields) != 81 * 3:  # Version 2 puts a second bar after a note.
        fields = [field for field in fields if field]
    if len(fields) != 81 * 3:
        raise ParseError(
            f"this saved game has {len(fields)} fields, and 243 are expected: three for each of 81 cells"
        )
    if strays := set(fields[2::3]) - {"0", "1"}:
        raise ParseError(f"a cell's editable flag is {quoted(min(strays))}, not 0 or 1")
    givens = [
        value if editable == "0" else "0" for value, editable in zip(fields[::3], fields[2::3], strict=True)
    ]
    return build(Cells(givens), options).with_entries(build(Cells(fields[::3]), options).board.cells)
