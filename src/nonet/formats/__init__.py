"""Reading and writing puzzles. docs/formats.md describes every form."""

from nonet.formats.reading import parse, parse_with_form, read, records, records_in_text
from nonet.formats.registry import READABLE, WRITABLE
from nonet.formats.results import Block, Failure, Place, Record
from nonet.formats.writing import write

__all__ = [
    "READABLE",
    "WRITABLE",
    "Block",
    "Failure",
    "Place",
    "Record",
    "parse",
    "parse_with_form",
    "read",
    "records",
    "records_in_text",
    "write",
]
