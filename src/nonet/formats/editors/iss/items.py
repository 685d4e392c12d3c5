"""The syntax of ISS's text: items with arguments, some of which hold other items."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple

from nonet.errors import ParseError
from nonet.formats.editors.iss import compact
from nonet.formats.editors.values import located
from nonet.formats.registry import is_iss
from nonet.rules.logic import MAX_NESTING

Arguments = list[str]

GROUPS = ("Or", "And", "Replicate")


class Item(NamedTuple):
    number: int
    name: str
    arguments: Arguments
    members: list[Item]
    """What stands between the opener of a group and its `End`."""

    def located(self) -> AbstractContextManager[None]:
        """Errors within this block name the item."""
        return located(f"item {self.number} ({repr(self.name)[1:-1]:.30})")


def items_in(text: str) -> list[Item]:
    """The outermost items of all the sections of a text without comments."""
    outermost: list[Item] = []
    open_groups: list[Item] = []
    for number, (name, *arguments) in enumerate(_split(text), 1):
        item = Item(number, name or "Given", arguments, [])
        if name != "End":
            (open_groups[-1].members if open_groups else outermost).append(item)
            open_groups += [item] if name in GROUPS else []
        elif open_groups and not any(arguments):
            open_groups.pop()
        else:
            raise ParseError(
                f"item {number} (End): it {'takes no arguments' if open_groups else 'closes no group'}"
            )
        if len(open_groups) > MAX_NESTING:
            raise ParseError(
                f"item {number} ({name}): groups are nested deeper than the limit of {MAX_NESTING}"
            )
    if open_groups:
        with open_groups[-1].located():
            raise ParseError("no End closes it")
    if not outermost:
        raise ParseError("the ISS text holds no puzzle")
    return outermost


def every_item(items: Iterable[Item]) -> Iterator[Item]:
    """The items and all that they hold, in the order of the text."""
    for item in items:
        yield item
        yield from every_item(item.members)


def written_item(name: str, *arguments: object) -> str:
    """`.Cage~3~R1C1~R1C2`."""
    return "." + "~".join([name, *map(str, arguments)])


def written_group(name: str, members: Iterable[str]) -> str:
    return f".{name}{''.join(members)}.End"


def padded(arguments: Arguments, count: int) -> Arguments:
    """Exactly so many arguments. Those that are left out are empty."""
    if any(arguments[count:]):
        raise ParseError(f"it takes {f'at most {count}' if count else 'no'} argument{'s' * (count != 1)}")
    return (arguments + [""] * count)[:count]


def _split(text: str) -> Iterator[Arguments]:
    for section in filter(str.strip, re.split(r"\n\s*\n", text)):
        squeezed = "".join(section.split())
        is_dotted = squeezed.startswith(".") and ("~" in squeezed or is_iss(squeezed))
        dotted = squeezed if is_dotted else compact.dotted(squeezed)
        yield from (item.split("~") for item in dotted.split(".") if item)
