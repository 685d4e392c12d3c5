"""The text of single cells, and what to say when there are too many or too few."""

from __future__ import annotations

import re
from math import isqrt

from nonet.errors import ParseError
from nonet.formats.alphabets import BLANKS
from nonet.layout import MAX_SIZE
from nonet.messages import quoted

SHEET_ERROR = (
    r"#(?:N/A|N/?[VDB]\b|¿?(?:NAME|NOME?|NOMBRE|NAAM)\?|¡?(?:REF|RIF|BEZUG|VERW|VALUE|VALEUR|VALORE?|WERT|WAARDE"
    r"|DIV/0|NUM|NOMBRE|ZAHL|NULL|SPILL|CALC|ERROR|FORMULA)!)"
)
"""What a spreadsheet shows for a formula without a value, in several languages. It starts like a comment."""

_ZERO_PADDED = r"0*([0-9]+?)(?:[.,]0+)?"
_DECIMAL = r"-?[0-9]+(?:\.[0-9]+[Ee]\+0[0-2]|[Ee]\+0[0-2]|(?<=-1)\.0+)"
_EXPONENT = r"(?:[0-9](?:[.,][0-9]+)?[Ee]\+?|[0-9]+[Ee]\+)[1-9][0-9]{1,2}"
_PLAIN_LINE = re.compile("[.1-9]{81}|[0-9]{81}").fullmatch


def plain_line(puzzle: object) -> str | None:
    """The commonest input as one string: 81 digits and one kind of blank, in one or nine. Else None."""
    if (
        type(puzzle) is list
        and len(puzzle) == 9
        and all(type(row) is str and len(row) == 9 for row in puzzle)
    ):
        puzzle = "".join(puzzle)
    return puzzle if type(puzzle) is str and _PLAIN_LINE(puzzle) else None


def is_square(count: int) -> bool:
    return count > 0 and isqrt(count) ** 2 == count


def is_rounded(text: str) -> bool:
    """Whether this is what a spreadsheet makes of a puzzle that it takes for a number."""
    return len(text) < 30 and re.fullmatch(_EXPONENT, text) is not None


def rounded_error(text: str) -> ParseError:
    return ParseError(
        f"{quoted(text)} is a puzzle that a spreadsheet has rounded to a number, and its digits are lost; "
        "import the original again with that column as text"
    )


def sheet_error(text: str) -> ParseError:
    return ParseError(f"{quoted(text)} is a spreadsheet's mark for a formula that has no value")


def tidy(cell: str) -> str:
    """One spelling for `5`, `05`, `5.0` and `"5"`, and for `None` and `null`."""
    cell = cell.strip(" \t\"'")
    if len(cell) < 2 or cell == "-1" or (cell.isdigit() and cell[0] != "0"):
        return cell
    if len(cell) < 12 and (number := re.fullmatch(_ZERO_PADDED, cell)):
        return number[1]
    if len(cell) < 30 and re.fullmatch(_DECIMAL, cell) and (value := float(cell)).is_integer():
        return str(int(value))
    return cell.upper() if cell.upper() in BLANKS else cell


def count_error(found: int, size: int | None) -> ParseError:
    """Too few or too many cells for a board of this side, or for the likeliest side if that is unknown."""
    if found > MAX_SIZE**2:
        return ParseError(f"over {MAX_SIZE**2} cells found; the limit is a side of {MAX_SIZE}")
    if size is None:
        size = 9 if found <= 170 else 16 if found <= 400 else round(found**0.5)
    if found == size * size:
        return ParseError(
            f"a whole {size}x{size} on one line, where a row is expected; --format line reads it"
        )
    return ParseError(f"{found} cell{'s' * (found != 1)} found, {size * size} expected")
