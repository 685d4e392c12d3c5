"""The reader of OpenSudoku's XML."""

from __future__ import annotations

import re
from itertools import chain

from nonet.errors import ParseError
from nonet.formats.cells import Options, build, count_error
from nonet.formats.context import Context, Items
from nonet.formats.files.lines import InputError, Line
from nonet.formats.limits import MAX_NESTING, MAX_RECORD
from nonet.formats.listings.one_line import read_run
from nonet.formats.results import Place, Record, quoted


def read_xml(context: Context, first: Line) -> Items:
    """Every `game` from here to the end of the input."""
    from xml.parsers import expat

    lines, parser = context.lines, expat.ParserCreate()
    games: list[tuple[int, str]] = []
    depth = unparsed = 0

    def fault(cause: str) -> InputError:
        return InputError(f"{Place(lines.name, first.number + parser.CurrentLineNumber - 1)}: {cause}")

    def refuse_declarations(*_: object) -> None:
        raise fault("XML entity declarations are refused, as they can expand without limit")

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, unparsed
        name = name.rpartition(":")[2].lower()
        if depth == 0 and name != "opensudoku":
            raise fault(f"the XML root is {quoted(name)}, and nonet reads only 'opensudoku'")
        depth, unparsed = depth + 1, 0
        if depth > MAX_NESTING:
            raise fault(f"XML elements are nested deeper than the limit of {MAX_NESTING}")
        if name == "game":
            games.append((first.number + parser.CurrentLineNumber - 1, attributes.get("data", "")))

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declarations
    number = first.number
    for line in chain([first._replace(text=first.text.lstrip())], lines, [None]):
        text = "\n" * (line.number - number) + line.text if line else ""
        number = line.number if line else number
        if (unparsed := unparsed + len(text)) > MAX_RECORD:
            raise fault(f"an XML element over the limit of {MAX_RECORD >> 20} MiB")
        broken = None
        try:
            parser.Parse(text, line is None)
        except expat.ExpatError as error:
            broken = fault(f"broken XML: {expat.ErrorString(error.code)}")
        for at, data in games:
            yield context.item(Line(at, ""), _read_game, data, context.options)
        games.clear()
        if broken:
            raise broken


def is_xml(text: str) -> bool:
    return text.lstrip().lower().startswith(("<?xml", "<opensudoku", "<!--", "<!doctype"))


def _read_game(data: str, options: Options) -> Record:
    """A saved game has a value, notes and an editable flag for each cell. Only fixed cells are givens."""
    saved = re.fullmatch(r"(?s)\s*version: (\d{1,9})\s+(.*)", data)
    if not saved:
        return read_run("".join(data.split()), options)
    if int(saved[1]) > 3:
        raise ParseError(f"saved games of version {saved[1]} are newer than those nonet reads")
    fields = saved[2].strip().removesuffix("|").split("|")
    if len(fields) != 81 * 3:
        raise count_error(len(fields) // 3, 9)
    if strays := set(fields[2::3]) - {"0", "1"}:
        raise ParseError(f"a cell's editable flag is {quoted(min(strays))}, not 0 or 1")
    givens = [
        value if editable == "0" else "0" for value, editable in zip(fields[::3], fields[2::3], strict=True)
    ]
    return build(givens, options).with_entries(build(fields[::3], options).board.cells)
