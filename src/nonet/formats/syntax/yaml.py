"""The reader of YAML, through PyYAML's safe loader."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from nonet.errors import ParseError
from nonet.formats.limits import MAX_ALIASES, MAX_NESTING, MAX_RECORD
from nonet.formats.source.lines import Line, plain
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.literals import raw_of
from nonet.formats.syntax.raw import Item, Items

_HEAD = 2**12
_KEY = r"""["']?(\w[\w +\\-]*?)["']?:(?:\s.*)?"""
_ANY_LINE = rf"(?:[\s#%].*|```\w*|- .*|-|---|\.\.\.|{_KEY})?\s*"
_ROWS = r"""(?imx)^[ ]*-[ ]+(?:
    \[ [\s\["']* [\w.]+ ["']? ,                              # - [5, 3, ...
  | (?:-[ ]+)+ ["']?[\w.]+["']? \n                           # - - 5
  | \d \n [ ]*-[ ]\d \n                                      # - 5
  | ["']?[0-9._*x]{4,35}["']? [ ]*(?:\#.*)? \n [ ]*-[ ]      # - 53..7....
  | ["'][0-9A-P._ ]{4,35}["'] \n                             # - "5 3 . ...
  | (?:[0-9.][ ]){8}[0-9.] \n [ ]*-[ ](?:[0-9.][ ]){8}       # - 5 3 0 ...
)"""
_LIST = r"(?m)^ *(?:\w+: *\n *- |- +\w+:\s)"
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


def read(context: Context, first: Line) -> Items | None:
    """Claims an input that is YAML with a list in it. Rows of cells may start with a dash too."""
    if context.given.format != "yaml":
        head = plain(context.lines.buffer[:_HEAD].decode(errors="replace")).expandtabs(2).splitlines()
        text = "\n".join([*head, ""])
        keys = re.findall(r"""(?m)^[ -]*(\w+):(?: +["'|]?[0-9.]{16}| *[|>]?\n)""", text)
        has_puzzle = re.search(_LIST, text) and "puzzle" in map(context.role_of, keys)
        if not (has_puzzle or re.search(_ROWS, text)) or not all(
            re.fullmatch(_ANY_LINE, one) for one in head[:-1]
        ):
            return None
    context.lines.put_back([first])
    return (_item(context, document) for document in _documents(context))


def _item(context: Context, document: list[Line]) -> Item:
    import yaml

    text = "\n".join(line.text for line in document)
    try:
        events = [*yaml.parse(text, yaml.SafeLoader)]
        if sum(isinstance(event, yaml.AliasEvent) for event in events) > MAX_ALIASES:
            raise ParseError(f"this YAML has more aliases than the limit of {MAX_ALIASES}")
        return raw_of(document[0].number, _value(yaml.compose(text, yaml.SafeLoader), [MAX_RECORD], 0))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" on line {document[min(mark.line, len(document) - 1)].number}" if mark else ""
        problem = str(getattr(error, "problem", error)).partition("\n")[0]
        return context.failure(document[0], f"broken YAML{where}: {problem}")
    except RecursionError:
        return context.failure(document[0], _too_deep())
    except ParseError as error:
        return context.failure(document[0], error)


def _value(node: Any, allowance: list[int], depth: int) -> Any:
    """A node as JSON would have it. YAML's own types would make an octal number of the row 000000100."""
    allowance[0] -= len(node.value) + 16
    if depth > MAX_NESTING:
        raise _too_deep()
    if allowance[0] < 0:
        raise ParseError(f"with its aliases, one puzzle is over the limit of {MAX_RECORD >> 20} MiB")
    if node.id == "sequence":
        return [_value(item, allowance, depth + 1) for item in node.value]
    if node.id == "mapping":
        fields = {str(key.value): _value(item, allowance, depth + 1) for key, item in node.value}
        return fields.pop("<<") | fields if isinstance(fields.get("<<"), dict) else fields
    if node.style:
        return node.value
    return (
        int(node.value)
        if re.fullmatch("0|-?[1-9][0-9]{0,2}", node.value)
        else _WORDS.get(node.value.lower(), node.value)
    )


def _too_deep() -> ParseError:
    return ParseError(f"this YAML is nested deeper than the limit of {MAX_NESTING}")


def _documents(context: Context) -> Iterator[list[Line]]:
    """The lines up to each `---`. Each object in a list of puzzles is a document too, so that it streams."""
    document: list[Line] = []
    length, item_indent = 0, None
    for line in context.lines:
        text = line.text.expandtabs(2).rstrip()
        indent = len(text) - len(text.lstrip()) if re.fullmatch(f" *- +{_KEY}", text) else None
        is_listing = all(context.role_of(one.text) in ("puzzle", "collection") for one in document)
        if item_indent is None and indent is not None and is_listing:
            item_indent, document = indent, []
        if text in ("---", "...") or (indent is not None and indent == item_indent):
            if document:
                yield document
            document, length, item_indent = [], 0, indent
        if text not in ("---", "...") and not text.startswith(("%", "```", "#")) and (text or document):
            document.append(Line(line.number, text))
            if (length := length + len(text)) > MAX_RECORD:
                raise context.lines.too_large(document[0])
    if document:
        yield document
