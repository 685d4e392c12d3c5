"""Encodings by name: the built-in ones, registered ones, and other packages' entry points."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from nonet.encodings.formula import Formula
from nonet.errors import BackendError

if TYPE_CHECKING:
    from nonet.encodings.rules.numbers import Number

Encoding = Callable[[Formula], None]
SumEncoding = Callable[[Formula, Sequence["Number"], int], None]
Function = TypeVar("Function")

DEFAULT_SUMS = "sets"
"""No SumEncoding, since it looks at which cells must differ. See `rules/linear.py`."""

_registered: dict[tuple[str, str], Any] = {}
"""By group and name."""


class Registry(Generic[Function]):
    """The functions of one kind. `group` is that of their entry points."""

    def __init__(self, kind: str, group: str, module: str, built_in: Sequence[str]) -> None:
        self._kind, self._group, self._module, self.built_in = kind, group, module, built_in

    def register(self, name: str, function: Function) -> None:
        if name in self.built_in:
            raise BackendError(f"{name!r} is the name of a built-in {self._kind}")
        _registered[self._group, name] = function

    def names(self) -> list[str]:
        registered = (name for group, name in _registered if group == self._group)
        return list(dict.fromkeys([*self.built_in, *registered, *_entry_points(self._group)]))

    def get(self, name: str) -> Function:
        """Raises BackendError if there is none of this name."""
        function: Function
        if name in self.built_in:
            function = resolve_name(f"{self._module}:{name}")
        elif (self._group, name) in _registered:
            function = _registered[self._group, name]
        elif name in _entry_points(self._group):
            try:
                function = _entry_points(self._group)[name].load()
            except (ImportError, AttributeError) as error:
                raise BackendError(f"{self._kind} {name!r} is not available: {error}") from error
        else:
            raise BackendError(self.unknown(name))
        return function

    def unknown(self, name: str) -> str:
        return f"unknown {self._kind} {name!r}; choose from {', '.join(self.names())}"


ENCODINGS: Registry[Encoding] = Registry(
    "encoding", "nonet.encodings", "nonet.encodings.classic", ("minimal", "efficient", "extended", "triad")
)
SUMS: Registry[SumEncoding] = Registry(
    "encoding of sums",
    "nonet.sums",
    "nonet.encodings.rules.sums",
    (DEFAULT_SUMS, "order", "adder", "bdd", "totalizer", "seqcounter", "sortnetwrk"),
)


def register_encoding(name: str, encoding: Encoding) -> None:
    """Add an encoding: a function that states the rules of cells, rows, columns and boxes in a Formula."""
    ENCODINGS.register(name, encoding)


def register_sums(name: str, encoding: SumEncoding) -> None:
    """Add an encoding of sums: `encoding(formula, terms, total)` makes the terms add up to the total."""
    SUMS.register(name, encoding)


def encoding_names() -> list[str]:
    """Every known encoding."""
    return ENCODINGS.names()


def get_sums(name: str) -> SumEncoding | None:
    """The encoding of sums of this name, or None for the default."""
    return None if name == DEFAULT_SUMS else SUMS.get(name)


@cache
def _entry_points(group: str) -> Mapping[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=group)}
