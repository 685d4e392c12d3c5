"""The reader of YAML's block style: keys and dashes, nested by their indentation."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from nonet.errors import ParseError
from nonet.formats.context import PUZZLE_NAMES, Context, Items
from nonet.formats.files.lines import Line
from nonet.formats.limits import MAX_NESTING, MAX_RECORD
from nonet.formats.structured import values
from nonet.formats.structured.brackets import unescaped, value_in

_KEY = r"""["']?(\w[\w +\\-]*?)["']?:(?: +(?:&\w+ *)?+(.*))?"""
_ANY_LINE = rf"(?:[\s#%].*|```\w*|- .*|-|---|\.\.\.|{_KEY})?\s*"
_ITEM = rf"""(?imx)^[ ]*-[ ]+(?:
    \[ [\s\["']* [\w.]+ ["']? ,                              # - [5, 3, ...
  | (?:-[ ]+)+ ["']?[\w.]+["']? \n                           # - - 5
  | \d \n [ ]*-[ ]\d \n                                      # - 5
  | ["']?[0-9._*x]{{4,35}}["']? [ ]*(?:\#.*)? \n [ ]*-[ ]      # - 53..7....
  | ["'][0-9A-P._ ]{{4,35}}["'] \n                            # - "5 3 . ...
  | (?:[0-9.][ ]){{8}}[0-9.] \n [ ]*-[ ](?:[0-9.][ ]){{8}}      # - 5 3 0 ...
  | (?:\w+:.*\n[ ]+)*? (?:{"|".join(PUZZLE_NAMES)}):\s   # - puzzle: ...
)"""
_PUZZLE = rf"""(?im)^ *(?:{"|".join(PUZZLE_NAMES)}): +["']?[0-9.]{{16}}"""
_LIST = r"(?m)^ *\w+: *\n *- "
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


def is_yaml(head: str) -> bool:
    """Whether a file that starts so is YAML with a list in it. Rows of cells may start with a dash too."""
    lines = head.expandtabs(2).splitlines()
    is_shaped = all(re.fullmatch(_ANY_LINE, line) for line in lines[:-1])
    text = "\n".join([*lines, ""])
    return is_shaped and bool(re.search(_ITEM, text) or (re.search(_PUZZLE, text) and re.search(_LIST, text)))


def read_yaml(context: Context) -> Items:
    """Every puzzle in the input."""
    for document in _documents(context):
        start = document[0]
        try:
            value = _node(document, 0)
            if document:
                raise ParseError(f"line {document[0].number} is out of place in this YAML")
        except ParseError as error:
            yield context.failure(start, error)
            continue
        for puzzle in values.puzzles_in(value, context.given):
            yield context.item(start, values.read_value, puzzle, context.options, context.read_field)


def _documents(context: Context) -> Iterator[deque[Line]]:
    """The lines up to each `---`. Each object in a list of puzzles is a document too, so that it streams."""
    document: deque[Line] = deque()
    length, item_indent = 0, None
    for line in context.lines:
        text = re.sub(r"(?:^|\s)#[^'\"]*$|^\s*#.*", "", line.text.expandtabs(2)).rstrip()
        is_item = re.fullmatch(f" *- +{_KEY}", text) is not None
        if (
            is_item
            and item_indent is None
            and all(
                re.fullmatch(r"(?i)(?:puzzle|quizze|grid|board|sudoku|game)s:", one.text) for one in document
            )
        ):
            item_indent, document = _indent(text), deque()
        if text in ("---", "...") or (is_item and _indent(text) == item_indent):
            if document:
                yield document
            document, length, item_indent = deque(), 0, item_indent if is_item else None
        if text and text not in ("---", "...") and not text.startswith(("%", "```")):
            document.append(line._replace(text=text))
            if (length := length + len(text)) > MAX_RECORD:
                raise context.lines.too_large(document[0])
    if document:
        yield document


def _node(lines: deque[Line], depth: int) -> Any:
    """Takes the list, object or scalar that starts on the first line."""
    if depth > MAX_NESTING:
        raise ParseError(f"this YAML is nested deeper than the limit of {MAX_NESTING}")
    indent = _indent(lines[0].text)
    if _is_item(lines[0].text):
        items = []
        while lines and _indent(lines[0].text) == indent and _is_item(lines[0].text):
            line = lines.popleft()
            if line.text[indent + 1 :]:
                lines.appendleft(line._replace(text=line.text.replace("-", " ", 1)))
            items.append(_node(lines, depth + 1) if lines and _indent(lines[0].text) > indent else None)
        return items
    fields = {}
    while lines and _indent(lines[0].text) == indent and (key := re.fullmatch(_KEY, lines[0].text[indent:])):
        lines.popleft()
        opens = lines and (
            _indent(lines[0].text) > indent or (_indent(lines[0].text) == indent and _is_item(lines[0].text))
        )
        fields[key[1]] = (
            _node(lines, depth + 1) if opens and not key[2] else _scalar(key[2] or "", lines, indent + 1)
        )
    return fields or _scalar(lines.popleft().text.strip(), lines, indent)


def _scalar(start: str, lines: deque[Line], indent: int) -> Any:
    """A value, with the lines under it that have at least this indentation."""
    texts = [] if re.fullmatch("[|>][+-]?", start) else [start]
    while lines and _indent(lines[0].text) >= indent:
        texts.append(lines.popleft().text.strip())
    text = "\n".join(texts).strip()
    if text[:1] in ("[", "{", '"', "'"):
        return value_in(text) if text[0] in "[{" else unescaped(re.sub(r"\\\n", "", text[1:-1]))
    return int(text) if re.fullmatch("0|[1-9][0-9]{0,2}", text) else _WORDS.get(text.lower(), text)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip(" "))


def _is_item(text: str) -> bool:
    return text.lstrip(" ")[:2] in ("-", "- ")
