"""XML as a stream of `game` elements, for the programs that save their games so."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from xml.parsers import expat

from nonet.formats.limits import MAX_NESTING, MAX_RECORD
from nonet.formats.results import Place
from nonet.formats.source.lines import InputError, Line, Lines
from nonet.messages import quoted


class Element:
    def __init__(self, name: str, attributes: dict[str, str], line: int) -> None:
        self.name, self.attributes, self.line = name, attributes, line
        self.text = ""
        self.children: list[Element] = []

    def find(self, name: str) -> Iterator[Element]:
        """The elements of this name at any depth, in order."""
        for child in self.children:
            if child.name == name:
                yield child
            yield from child.find(name)


def games_in(lines: Lines, first: Line, roots: Collection[str]) -> Iterator[tuple[str, Element]]:
    """Every `game` from here to the end of the input, with the name of the root."""
    parser = expat.ParserCreate()
    games: list[Element] = []
    stack: list[Element] = []
    root, unparsed = "", 0

    def fault(cause: str) -> InputError:
        return InputError(f"{Place(lines.name, first.number + parser.CurrentLineNumber - 1)}: {cause}")

    def refuse_declarations(*_: object) -> None:
        raise fault("XML entity declarations are refused, as they can expand without limit")

    def in_game() -> bool:
        return any(element.name == "game" for element in stack)

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal root, unparsed
        element = Element(
            name.rpartition(":")[2].lower(), attributes, first.number + parser.CurrentLineNumber - 1
        )
        if (root := root or element.name) not in roots:
            raise fault(
                f"the XML root is {quoted(root)}, and nonet reads only {' and '.join(map(quoted, roots))}"
            )
        if len(stack) == MAX_NESTING:
            raise fault(f"XML elements are nested deeper than the limit of {MAX_NESTING}")
        if in_game():
            stack[-1].children.append(element)
        else:
            unparsed = 0
        stack.append(element)

    def add_text(text: str) -> None:
        if in_game():
            stack[-1].text += text

    def end(_: str) -> None:
        if (element := stack.pop()).name == "game":
            games.append(element)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = add_text, True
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
        yield from ((root, game) for game in games)
        games.clear()
        if broken:
            raise broken
