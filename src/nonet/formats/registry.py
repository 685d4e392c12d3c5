"""The one table of formats. It serves detection, `--format`, `--to` and the names of output files.

Readers and writers are named and not imported, so a format costs nothing until it is met.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib import import_module
from typing import Any, Literal, NamedTuple

Scope = Literal["file", "text", "lines", "line", "object"]
"""What a format's `claims` is shown, and what its reader takes.

file    The first bytes. `reading` opens such files.
text    The first lines. The reader takes a Context and the first line, and reads to the end.
lines   Each line in turn. The reader takes a Context and the line, and gives None if it is not its own.
line    Each line in turn. The reader takes the line's text, and gives a Record.
object  Each object of JSON or YAML. The reader takes it, and gives a Record.
"""


class Format(NamedTuple):
    name: str
    scope: Scope | None = None
    claims: str | Callable[[Any], object] = ""
    """A pattern for the start of the input, or a test of it."""
    reader: str = ""
    writer: str = ""
    """Turns a Record into text. Pictures, models and data sets have none, as they are made from more."""
    suffixes: str = ""
    is_list: bool = True
    """Whether, after a puzzle on one line, the next line is expected to be another."""


OWN_FORMAT = "nonet-board"
_LINK = (
    r"(?i:https?://|www\.|fpuz|f-puzzles\.com/|sudokupad\.app/|sigh\.github\.io/|sudokuwiki\.org/"
    r"|sudokumaker\.app/|puzz\.link/|pzv\.jp/)|N4Ig"
)
_ANY_LINK = r"(?i:https?://|www\.|[a-z.-]+\.[a-z]{2,5}/)"
_ISS = (
    # An item with arguments, perhaps after some without; or only such items, which no row of a grid is.
    r"\.[. ]*(?:(?:[A-Za-z]\w*[. ]+)*(?:[A-Za-z]\w*~|~[RrVCD]|Anti|DisjointSets|NoBoxes|Strict|Windoku)"
    r"|(?:(?:Or|[A-Z][a-z]\w+)(?:[. ]+|\s*$))+\s*$)"
)
# `3x3:` and 81 digits is a labelled line. Solo parts any two digits with `_`.
_SOLO = r"[0-9]{1,2}(?:x[0-9]{1,2}|(?=[xk]*j))(?:[a-z][a-z0-9]{0,9})?(?:#[0-9]+|:(?!.*[0-9]{4})[a-z0-9_,]+)$"
_PZPR_LINK = r"[^?\s]{0,40}(?:puzz\.link|pzv\.jp|pzprxs|pzplus)[^?]*\?"
_XML = r"(?i)<(?:\?xml|opensudoku|ksudoku|!--|!doctype)"
_JSON = ".json .jsonl .ndjson"
_SAMURAI_GRIDS = {"nw", "ne", "center", "sw", "se"}


def is_iss(head: str) -> bool:
    return ("~" in head or re.search(r"\.[A-Z][a-z]", head) is not None) and bool(
        re.search(rf"(?m)^[ \t]*{_ISS}", head) and not head.lstrip().startswith(("{", "[", "<"))
    )


def _is_killer_string(text: str) -> bool:
    # A few stray arrows are more likely a quoted or mistyped classic grid.
    return text.startswith(("3x3::k:", "3x3:d:k:")) or (
        len(text) < 200 and sum(map(text.count, "<>^`")) > 9 and text[0] not in "<>"
    )


def _is_npz(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04") and b".npy" in head


def _is_fpuzzles(value: Mapping[Any, Any]) -> bool:
    """Other JSON may have a `grid` too, but not one of objects."""
    grid = value.get("grid")
    return isinstance(grid, list) and any(isinstance(row, list) and dict in map(type, row) for row in grid)


def _is_sudokumaker(value: Mapping[Any, Any]) -> bool:
    puzzle = value.get("puzzle", value.get("sudoku")) if "formatVersion" in value else None
    return isinstance(puzzle, Mapping) and not {"cells", "constraints"}.isdisjoint(puzzle)


def _is_yen_doku(value: Mapping[Any, Any]) -> bool:
    """Its `mode` may be lost, but these grids overlap all the same."""
    return isinstance(grids := value.get("grids"), Mapping) and (
        str(value.get("mode")).startswith(("samurai", "twin"))
        or grids.keys() in ({"primary", "secondary"}, _SAMURAI_GRIDS)
    )


def _is_gnome(value: Mapping[Any, Any]) -> bool:
    first = cells[0] if isinstance(cells := value.get("cells"), list) and cells else None
    return isinstance(first, dict) and {"position", "fixed"} <= first.keys()


# In the order in which they are asked.
FORMATS = (
    Format("npy", "file", lambda head: head.startswith(b"\x93NUM"), suffixes=".npy"),
    Format("npz", "file", _is_npz, suffixes=".npz"),
    Format("parquet", "file", lambda head: head.startswith(b"PAR1\x15"), suffixes=".parquet"),
    Format("xlsx", "file", lambda head: head.startswith(b"PK\x03\x04"), suffixes=".xlsx"),
    Format("iss", "text", is_iss, "programs.whole_texts:read_iss", "editors.writing:write_iss", ".iss"),
    Format("yaml", "text", r"(?s).*- ", "syntax.yaml:read", suffixes=".yaml .yml"),
    Format("xml", "lines", _XML, "programs.xml_games:read", suffixes=".xml"),
    Format("csv", "lines", "", "syntax.tables:TableReader", "export.text:write_csv", ".csv"),
    Format("janko", "lines", "(?i)begin$", "programs.janko:read"),
    Format("canvas", "lines", "", "syntax.canvases:read"),
    Format("facts", "lines", r"#const |[a-z]\w*\(", "programs.facts:read", is_list=False),
    Format("field", "lines", r"(?s).{1,60}?(?:[:=]| be )|puzzle s|options ", "syntax.beside:read_field"),
    Format("remark", "lines", r"""["#%/[`]|(?i:sep=)""", "syntax.other_lines:RemarkReader"),
    Format("json", "lines", r"[\[{(]", "syntax.literals:read_data", "programs.nonet_json:write", _JSON),
    Format("statement", "lines", r"[^\[{(]*[\[{(]", "syntax.literals:read_statement", is_list=False),
    Format("hodoku", "line", r":[\w-]*:[\w-]*:(?:\+?[0-9.]){81}(?::|$)", "programs.hodoku:read"),
    Format("solo", "line", rf"{_SOLO}|{_ANY_LINK}\S*puzzles/js/solo\.html#", "programs.solo:read"),
    Format("pzpr-link", "line", _PZPR_LINK, "programs.pzpr:read_link"),
    Format("pzpr", "lines", r"pzprv3(?:\.1)?(?:/|$)", "programs.pzpr:read_save"),
    Format("web", "lines", rf"{_ANY_LINK}|[A-Z]9B[0-9a-z]{{162}}$|SCv\d", "programs.web:read"),
    Format("link", "line", _LINK, "editors.links:read_link", "editors.writing:write_link"),
    Format("killer", "line", _is_killer_string, "editors.iss.reader:read_iss"),
    Format("late-iss", "lines", _ISS, "programs.whole_texts:read_iss"),
    Format("map", "lines", "", "syntax.beside:read_map"),
    Format("cell-lines", "lines", r"[\d\s:=,]*[rR][0-9]{1,3}[cC][0-9]", "syntax.beside:read_cell_lines"),
    Format("line", "lines", "", "syntax.one_line:ListReader", "export.text:write_line"),
    Format("program", "lines", r"[^\[{(]*[\[{(]", "syntax.literals:read_in_program", is_list=False),
    Format("rows", "lines", "", "syntax.grids:read", "export.text:write_rows", ".sdk"),
    Format("nonet", "object", lambda value: value.get("format") == OWN_FORMAT, "programs.nonet_json:read"),
    Format("sudokumaker", "object", _is_sudokumaker, "editors.sudokumaker:read_document"),
    Format("yen-doku", "object", _is_yen_doku, "programs.yen_doku:read"),
    Format("fpuzzles", "object", _is_fpuzzles, "editors.fpuzzles:read_object",
           "editors.writing:write_fpuzzles", _JSON),
    Format("gnome", "object", _is_gnome, "programs.gnome:read"),
    Format("grid", writer="export.text:write_grid"),
    Format("pencilmarks", writer="export.text:write_pencilmarks"),
    Format("sudokupad", writer="editors.writing:write_sudokupad"),
    Format("iss-link", writer="editors.writing:write_iss_link"),
    Format("svg", suffixes=".svg"),
    Format("pdf", suffixes=".pdf"),
    Format("html", suffixes=".html .htm"),
    Format("dimacs", suffixes=".cnf"),
    Format("lp", suffixes=".lp"),
    Format("opb", suffixes=".opb"),
    Format("minizinc", suffixes=".mzn"),
    Format("latex", suffixes=".tex"),
)  # fmt: skip
BY_NAME = {format.name: format for format in FORMATS}

GRID_HINTS = ("line", "rows", "grid", "csv", "pencilmarks")
"""As `--format`, these settle how cells are read. The others of READABLE allow only their own reader."""
READABLE = (*GRID_HINTS, "json", "yaml", "iss")
WRITABLE = (
    *GRID_HINTS,
    *(format.name for format in FORMATS if format.writer and format.name not in GRID_HINTS),
)


@cache
def load(name: str) -> Any:
    """A format's reader or writer."""
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"nonet.formats.{module}"), attribute)


@cache
def claimants(*scopes: Scope) -> list[tuple[Format, Callable[[Any], object]]]:
    """The formats of these scopes in order, each with its test."""
    return [
        (format, partial(re.match, format.claims) if isinstance(format.claims, str) else format.claims)
        for format in FORMATS
        if format.scope in scopes
    ]


def claimant(scope: Scope, input: Any) -> Format | None:
    return next((format for format, claims in claimants(scope) if claims(input)), None)


def suffix_of(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def named_by(path: str) -> list[str]:
    """The formats that a file's name promises: none for a name such as `out.txt`."""
    return [format.name for format in FORMATS if suffix_of(path) in format.suffixes.split()]
