"""Formulas that a workbook holds without their results, as when a script wrote it. They are not blanks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar
from zipfile import ZipFile

from nonet.errors import ParseError
from nonet.formats.results import Failure, Gap

Item = TypeVar("Item")

_NO_STORED_VALUE = "#FORMULA!"
"""Stands in for such a formula, in the way of a spreadsheet's own errors."""
_MOST_NAMED = 12


def has_formulas(archive: ZipFile) -> bool:
    parts = (archive.read(part) for part in archive.namelist() if "sheets/" in part)
    return any(re.search(rb"<(?:\w+:)?f[ >/]", part) for part in parts)


class Unvalued:
    """The cells of a sheet, as far as it has been read, whose formulas have no stored value."""

    def __init__(self) -> None:
        self.cells: list[str] = []

    def rows(self, sheet: Any, formulas: Any | None) -> Iterator[Iterable[Any]]:
        """The sheet's values, with a mark in each such cell. `formulas` is the sheet with its formulas."""
        sheet.reset_dimensions()  # Some programs state them wrongly.
        if formulas is None:
            yield from sheet.iter_rows(values_only=True)
            return
        formulas.reset_dimensions()
        for cells, sources in zip(sheet.iter_rows(), formulas.iter_rows(), strict=True):
            values = [cell.value for cell in cells]
            for at, (cell, source) in enumerate(zip(cells, sources, strict=True)):
                # A formula that gave the empty text has no value either, but is marked as text.
                if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                    values[at] = _NO_STORED_VALUE
                    self.cells.append(source.coordinate)
            yield values

    def blamed(self, entry: Item) -> Item | Failure:
        """The entry, naming these cells if it is a failure."""
        if not isinstance(entry, Failure) or isinstance(entry, Gap) or not self.cells:
            return entry
        if _NO_STORED_VALUE in str(entry.error):
            return Failure.at(entry.place, self)
        return Failure(ParseError(f"{entry.error}; {self}"), entry.place)

    def __str__(self) -> str:
        more = len(self.cells) - _MOST_NAMED
        cells = ", ".join(self.cells[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        return f"the formulas in {cells} have no stored value; save the workbook from a spreadsheet program"
