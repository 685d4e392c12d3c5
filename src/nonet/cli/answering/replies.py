"""What a command has to say about a puzzle, in each of the ways that it may be asked to say it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from nonet.cli import status
from nonet.cli.output.messages import describe
from nonet.formats import Record
from nonet.formats.outcomes import error_fields, outcome_of
from nonet.messages import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from nonet.validator import Clash


class Reply(NamedTuple):
    """The result for one puzzle."""

    outcome: str
    """One word, such as `solved`: the `status` under --json."""
    line: str
    """For a pipe or a file."""
    fields: Mapping[str, Any] = {}
    """What --json adds to the place and the outcome."""
    status: int = 0
    picture: Callable[[], Sequence[RenderableType]] | None = None
    """Makes what a terminal shows in place of the line."""
    notice: str | None = None
    """For standard error. The same notice for many puzzles is summed up."""
    error: str | None = None
    """For standard error, every time: why the command could not do its job on this puzzle."""


class Bulk(NamedTuple):
    """The result for a whole Block, with no Python step for each puzzle. Puzzles go by their offsets."""

    outcome: str
    lines: Callable[[int, int], bytes]
    """The lines for the puzzles from one offset up to another."""
    fields: Callable[[int], Mapping[str, Any]] = lambda _: {}
    """What --json adds for one puzzle."""
    exceptions: Iterable[int] = ()
    """The puzzles, in order, to which none of this applies: they are answered one at a time."""
    notice: str = ""
    noticed: bytes = b""
    """One byte a puzzle: 1 if the notice is about it."""


class BulkOutput(NamedTuple):
    """The finished output for a stretch of a Block that has no exception."""

    outcome: str
    text: bytes
    puzzles: int
    notice: str
    noticed: bytes


def offsets_of(value: int, flags: bytes) -> Iterator[int]:
    """Where a byte occurs, with no Python step for the bytes between."""
    offset = flags.find(value)
    while offset >= 0:
        yield offset
        offset = flags.find(value, offset + 1)


def failed(error: BaseException, cause: str | None = None) -> Reply:
    """The reply for a puzzle that ended in this error."""
    cause = cause or describe(error)
    line = f"error: {printable(cause)}"
    return Reply(outcome_of(error), line, error_fields(error, cause), status.of(error), error=cause)


def picture_of_clashes(record: Record, clashes: Sequence[Clash], *captions: str) -> list[RenderableType]:
    """The puzzle with its clashing cells marked."""
    from nonet.cli.output.terminal import grid

    marked = [cell for clash in clashes for cell in clash.cells]
    return [grid(record.board, marked=marked, alphabet=record.alphabet), *captions]
