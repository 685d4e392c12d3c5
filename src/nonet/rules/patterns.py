"""Regular expressions over digits: their syntax, a direct matcher, and their automata."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, NoReturn

from nonet.errors import ParseError
from nonet.rules.base import EMPTY

MAX_SYMBOLS = 4096
"""The most symbols in a pattern, once repeats such as `{3}` are written out."""
MAX_DEPTH = 32

_TOKEN = re.compile(r"\[[^]]*]|\{[^}]*}|.")
_COUNTS = re.compile(r"\{(\d{1,9})(?:(,)(\d{0,9}))?}", re.ASCII)
_SHORT_COUNTS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}


class Symbol(NamedTuple):
    digits: frozenset[int]
    is_negated: bool = False

    def matches(self, digit: int) -> bool:
        return (digit in self.digits) != self.is_negated


class Series(NamedTuple):
    parts: tuple[Node, ...]


class Options(NamedTuple):
    parts: tuple[Node, ...]


class Repeat(NamedTuple):
    part: Node
    least: int
    most: int | None


Node = Symbol | Series | Options | Repeat


@lru_cache(maxsize=64)
def parsed(pattern: str) -> Node:
    """The syntax tree. Raises ParseError for a bad pattern, or one over the limits."""
    parser = _Parser("".join(pattern.split()))
    tree = parser.options(0)
    if parser.tokens:
        parser.fail("this ) closes nothing")
    if _written_out_size(tree) > MAX_SYMBOLS:
        raise ParseError(
            f"with its repeats written out, the pattern is over the limit of {MAX_SYMBOLS:,} symbols"
        )
    return tree


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > 16 * MAX_SYMBOLS:
            raise ParseError(f"the pattern is over the limit of {16 * MAX_SYMBOLS:,} characters")
        self._length = len(text)
        if text.rfind("[") > text.rfind("]") or text.rfind("{") > text.rfind("}"):
            raise ParseError("the pattern has a [ or { that is not closed")
        self.tokens = [*_TOKEN.finditer(text)][::-1]

    def options(self, depth: int) -> Node:
        options: list[list[Node]] = [[]]
        while self._next() not in ("", ")"):
            if self._next() == "|":
                self.tokens.pop()
                options.append([])
            else:
                options[-1].append(self._repeated(depth))
        return Options(tuple(Series(tuple(parts)) for parts in options))

    def fail(self, cause: str) -> NoReturn:
        place = self.tokens[-1].start() if self.tokens else self._length
        raise ParseError(f"character {place + 1} of the pattern: {cause}")

    def _next(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def _repeated(self, depth: int) -> Node:
        node = self._group(depth + 1) if self._next() == "(" else self._symbol(self._next())
        self.tokens.pop()
        while (token := _SHORT_COUNTS.get(self._next(), self._next())).startswith("{"):
            if not (counts := _COUNTS.fullmatch(token)):
                self.fail(f"expected {{n}}, {{n,}} or {{n,m}}, found {token!r:.20}")
            least = int(counts[1])
            most = int(counts[3]) if counts[3] else None if counts[2] else least
            if most is not None and most < least:
                self.fail(f"{token} counts backwards")
            node = Repeat(node, least, most)
            if _depth(node) + depth > MAX_DEPTH:
                self.fail(f"groups and repeats are nested deeper than the limit of {MAX_DEPTH}")
            self.tokens.pop()
        return node

    def _group(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            self.fail(f"groups and repeats are nested deeper than the limit of {MAX_DEPTH}")
        self.tokens.pop()
        node = self.options(depth)
        if not self.tokens:
            self.fail("a ( is not closed")
        return node

    def _symbol(self, token: str) -> Symbol:
        if token == ".":
            return Symbol(frozenset(), is_negated=True)
        if not token.startswith("["):
            return Symbol(frozenset([self._digit(token[0])]))
        digits: set[int] = set()
        for low, high in re.findall(r"(.)(?:-(.))?", token[1:-1].removeprefix("^")):
            if not (span := range(self._digit(low), self._digit(high or low) + 1)):
                self.fail(f"{low}-{high} runs backwards")
            digits.update(span)
        if not digits:
            self.fail(f"{token} lists no digit")
        return Symbol(frozenset(digits), token.startswith("[^"))

    def _digit(self, symbol: str) -> int:
        if not (symbol.isascii() and symbol.isalnum()):
            self.fail(f"expected a digit, found {symbol!r}")
        return int(symbol, 36)


def _depth(node: Node) -> int:
    if isinstance(node, Symbol):
        return 0
    if isinstance(node, Repeat):
        return 1 + _depth(node.part)
    return isinstance(node, Options) + max(map(_depth, node.parts), default=0)


def _written_out_size(node: Node) -> int:
    if isinstance(node, Symbol):
        return 1
    if isinstance(node, Repeat):
        return _written_out_size(node.part) * (node.most or node.least + 1)
    return max(1, sum(map(_written_out_size, node.parts)))


def digits_named(node: Node) -> Iterator[int]:
    if isinstance(node, Symbol):
        yield from node.digits
    else:
        for part in [node.part] if isinstance(node, Repeat) else node.parts:
            yield from digits_named(part)


def may_match(tree: Node, digits: Sequence[int]) -> bool:
    """Whether the whole line matches, where EMPTY matches any symbol. Sets of places in it are bit masks."""
    places_of: dict[Symbol, int] = {}
    repeat_ends: dict[tuple[int, int], int] = {}

    def ends(node: Node, starts: int) -> int:
        if isinstance(node, Symbol):
            if node not in places_of:
                places_of[node] = sum(1 << at for at, d in enumerate(digits) if d == EMPTY or node.matches(d))
            return (starts & places_of[node]) << 1
        if isinstance(node, Series):
            for part in node.parts:
                starts = starts and ends(part, starts)
            return starts
        found = 0
        if isinstance(node, Options):
            for part in node.parts:
                found |= ends(part, starts)
            return found
        while starts:  # The ends are cached for each start, so that nested repeats take polynomial time.
            starts ^= (start := starts & -starts)
            if (id(node), start) not in repeat_ends:
                repeat_ends[id(node), start] = repeated(node, start)
            found |= repeat_ends[id(node), start]
        return found

    def repeated(node: Repeat, starts: int) -> int:
        for _ in range(node.least):
            starts = ends(node.part, starts)
        found = starts
        for _ in range(len(digits) if node.most is None else node.most - node.least):
            if not (starts := ends(node.part, starts) & ~found):
                break
            found |= starts
        return found

    return bool(ends(tree, 1) >> len(digits))


class PatternAutomaton:
    """A state is a mask of the pattern's symbols that may come next. Bit 0 says that the line may end."""

    def __init__(self, tree: Node, digits: range) -> None:
        self._digits = digits
        self._matched: list[list[int]] = [[]]
        self._following = [0]
        self.start = self._before(tree, 1)

    @property
    def state_count(self) -> int:
        return len(self._following)

    @property
    def move_count(self) -> int:
        """An upper bound, since each optional part of a pattern may have a move to all the later ones."""
        return sum(state.bit_count() for state in {self.start, *self._following}) * len(self._digits)

    def targets(self, state: int) -> dict[int, list[int]]:
        """For each digit, the state after each symbol that may match it next."""
        targets: dict[int, list[int]] = {}
        while state:
            state ^= 1 << (number := state.bit_length() - 1)
            for digit in self._matched[number]:
                targets.setdefault(digit, []).append(self._following[number])
        return targets

    def _before(self, node: Node, after: int) -> int:
        """The state before this part of the pattern, given the state after it."""
        if isinstance(node, Symbol):
            return self._new_symbol([*filter(node.matches, self._digits)], after)
        if isinstance(node, Series):
            for part in reversed(node.parts):
                after = self._before(part, after)
            return after
        if isinstance(node, Options):
            state = 0
            for part in node.parts:
                state |= self._before(part, after)
            return state
        state = self._loop(node.part, after) if node.most is None else after
        for _ in range((node.most or node.least) - node.least):
            state = self._before(node.part, state) | after
        for _ in range(node.least):
            state = self._before(node.part, state)
        return state

    def _loop(self, part: Node, after: int) -> int:
        # A placeholder stands for the loop's own first state until that is known.
        placeholder = self._new_symbol([], 0)
        state = self._before(part, placeholder) & ~placeholder | after
        for number in range(placeholder.bit_length(), len(self._following)):
            if self._following[number] & placeholder:
                self._following[number] = self._following[number] & ~placeholder | state
        return state

    def _new_symbol(self, digits: list[int], following: int) -> int:
        self._matched.append(digits)
        self._following.append(following)
        return 1 << len(self._following) - 1
