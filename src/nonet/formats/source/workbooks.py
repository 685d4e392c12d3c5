"""The sheets of an xlsx workbook as CSV, so that they are read like any other spreadsheet."""

from __future__ import annotations

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from nonet.formats.limits import MAX_UNPACKED, USUAL_SIDES
from nonet.formats.source.formulas import Unvalued, has_formulas
from nonet.formats.source.lines import InputError
from nonet.layout import MAX_SIZE
from nonet.messages import printable

_MAX_ROWS = 2**20  # Excel's own limit.


def sheets(
    chunks: Iterable[bytes], name: str, unvalued: Unvalued, is_map: Callable[[str], bool]
) -> Iterator[tuple[str, Iterator[bytes]]]:
    """The name and the lines of each visible sheet. `is_map` tells by its name if one adds to the last."""
    packed = io.BytesIO()
    too_large = InputError.of(name, f"is a workbook over the limit of {MAX_UNPACKED >> 20} MiB")
    for chunk in chunks:
        packed.write(chunk)
        if packed.tell() > MAX_UNPACKED:
            raise too_large
    try:
        with zipfile.ZipFile(packed) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError.of(
                    name, "is a zip archive but no xlsx workbook; unpack it, or save it as CSV"
                )
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise too_large
            for part in archive.namelist():
                with archive.open(part) as member:
                    if b"<!DOCTYPE" in member.read(2**16).replace(b"\0", b"") and part.endswith(
                        (".xml", ".rels")
                    ):
                        raise InputError.of(name, "declares XML entities, which can expand without limit")
            formulas = _load(packed, name, values=False) if has_formulas(archive) else None
        workbook = _load(packed, name, values=True)
    except InputError:
        raise
    except Exception as error:  # zipfile and openpyxl raise errors of every kind on a damaged file.
        raise _damaged(name, error) from None

    def lines_of(group: list[Any]) -> Iterator[bytes]:
        unvalued.cells.clear()
        for sheet in group:
            if sheet is not group[0]:
                yield f"\n{sheet.title}\n".encode(errors="replace")
            yield from _csv(unvalued.rows(sheet, formulas and formulas[sheet.title]), name)

    for group in _with_their_maps(workbook.worksheets, is_map):
        yield f"{name}[{group[0].title}]" if len(workbook.worksheets) > 1 else name, lines_of(group)


def _with_their_maps(worksheets: Iterable[Any], is_map: Callable[[str], bool]) -> list[list[Any]]:
    """Each visible sheet, with those after it that are called `Regions`, `Cages` or the like."""
    groups: list[list[Any]] = []
    for sheet in worksheets:
        if sheet.sheet_state != "visible":
            continue
        if groups and is_map(sheet.title):
            groups[-1].append(sheet)
        else:
            groups.append([sheet])
    return groups


def _load(packed: io.BytesIO, name: str, *, values: bool) -> Any:
    try:
        from openpyxl import load_workbook
    except ImportError:
        raise InputError.of(
            name, 'is an xlsx workbook, which needs openpyxl: in the clone of nonet, pip install ".[xlsx]"'
        ) from None
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which hold no cells.
        return load_workbook(packed, read_only=True, data_only=values)


def _csv(values: Iterator[Iterable[Any]], name: str) -> Iterator[bytes]:
    try:
        rows = map(_fields, islice(values, _MAX_ROWS))
        first = list(islice(rows, 2 * MAX_SIZE))
        width = min(_pad_to_square(first), MAX_SIZE + 1)  # A stray cell far to the right widens no row.
        for row in chain(first, rows):
            csv.writer(line := io.StringIO()).writerow(row + [""] * (width - len(row)))
            yield line.getvalue().encode(errors="replace")
    except Exception as error:
        raise _damaged(name, error) from None


def _fields(values: Iterable[Any]) -> list[str]:
    texts = ["" if value is None else str(value) for value in values]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _pad_to_square(rows: list[list[str]]) -> int:
    """A workbook stores no empty last row or column. Restore those of a lone grid, and return the width."""
    width = max(map(len, rows), default=0)
    while rows and not rows[-1] and len(rows) < 2 * MAX_SIZE:
        rows.pop()
    cells = [cell for row in rows for cell in row]
    if (
        len(rows) > MAX_SIZE
        or not all(len(cell) < 4 or cell[0] == "#" for cell in cells)
        or {"0", "."} & set(cells)
    ):
        return width
    side = max(width, len(rows))
    if side in (7, 8) and "9" in cells:
        side = 9
    if side not in USUAL_SIDES or min(width, len(rows)) < side - 2:
        return width
    rows += [[] for _ in range(side - len(rows))]
    return side


def _damaged(name: str, error: Exception) -> InputError:
    return InputError.of(name, f"is a damaged xlsx workbook: {printable(str(error)[:80])}")
