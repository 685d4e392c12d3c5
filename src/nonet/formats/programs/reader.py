"""Which program's format a line starts. Every line passes through here, so each test is cheap."""

from __future__ import annotations

import re
from collections.abc import Callable

from nonet.formats.cells import Options
from nonet.formats.context import Context, Items
from nonet.formats.files.lines import Line
from nonet.formats.results import Record

_LINK = r"(?i)https?://|www\.|[a-z.-]+\.[a-z]{2,5}/"


def read_program(context: Context, line: Line) -> Items | None:
    """Claims a link with a grid in it, a Solo game ID, a HoDoKu line, a puzz.link save, or facts."""
    text, options = line.text.strip(), context.options
    read: Callable[[str, Options], Record] | None
    if text.startswith(":"):
        from nonet.formats.programs import hodoku

        read = hodoku.read if hodoku.claims(text) else None
    elif "/" in text and re.match(_LINK, text):
        from nonet.formats.programs import pzpr, web

        read = pzpr.read_link if re.fullmatch(pzpr.LINK, text) else web.read if web.claims(text) else None
        if not read and "puzzles/js/solo.html#" in text:
            from urllib.parse import unquote

            return read_program(context, line._replace(text=unquote(text.partition("#")[2])))
    elif text[:1].isdigit() and (":" in text or "#" in text):
        from nonet.formats.programs import solo

        read = solo.read if solo.claims(text) else None
    else:
        return _read_document(context, line._replace(text=text))
    if not read:
        return None
    context.in_list = True
    return iter([context.item(line, read, text, options)])


def _read_document(context: Context, line: Line) -> Items | None:
    text = line.text
    if context.is_one_a_line:
        return None
    if text.startswith("pzprv3"):
        from nonet.formats.programs import pzpr

        read = pzpr.read_save if re.fullmatch(pzpr.SAVE, text) else None
    elif not context.found and ((")" in text and text[0].islower()) or text.startswith("#const")):
        from nonet.formats.programs import facts

        read = facts.read if re.fullmatch(facts.START, text) else None
    else:
        return None
    return iter([context.item(line, read, line, context.lines, context.options)]) if read else None
