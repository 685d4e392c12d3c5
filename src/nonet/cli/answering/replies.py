"""What a command has to say about a puzzle, in each of the ways that it may be asked to say it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from nonet import formats
from nonet.board import Board
from nonet.cli import status
from nonet.cli.output.messages import describe, escaped
from nonet.errors import MultipleSolutions, ParseError, TimeLimit, Unsolvable
from nonet.formats import Place, Record
from nonet.geometry import cell_name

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


class Lines(NamedTuple):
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


def json_object(place: Place, title: str | None, outcome: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """What --json says about a puzzle."""
    return {"file": place.file or None, "line": place.line, "title": title, "status": outcome, **fields}


def failed(error: BaseException, cause: str | None = None) -> Reply:
    """The reply for a puzzle that ended in this error."""
    cause = cause or describe(error)
    fields: dict[str, Any] = {"error": cause}
    if isinstance(error, Unsolvable) and error.clashes:
        fields["clashes"] = clash_fields(error.clashes)
    return Reply(_outcome(error), f"error: {escaped(cause)}", fields, status.of(error), error=cause)


def written(board: Board, to: str, alphabet: str | None) -> str:
    """A board as a reply's line. One that takes several is set apart from the next by an empty one."""
    text = formats.write(board, to, alphabet=alphabet)
    return f"{text}\n" if "\n" in text else text


def grid_lines(grids: bytes) -> bytes:
    """A line of 82 bytes for each 9x9 grid."""
    try:
        from nonet.native._classic9 import format_lines
    except ImportError:
        symbols = grids.translate(bytes.maketrans(bytes(range(10)), b".123456789"))
        return b"".join(symbols[offset : offset + 81] + b"\n" for offset in range(0, len(grids), 81))
    return format_lines(grids)


def picture_of_clashes(record: Record, clashes: Sequence[Clash], *captions: str) -> list[RenderableType]:
    """The puzzle with its clashing cells marked."""
    from nonet.cli.output.terminal import grid

    marked = [cell for clash in clashes for cell in clash.cells]
    return [grid(record.board, marked=marked, alphabet=record.alphabet), *captions]


def clash_fields(clashes: Sequence[Clash]) -> list[dict[str, Any]]:
    """Clashes as --json gives them."""
    return [{"cells": [cell_name(cell) for cell in clash.cells], "reason": str(clash)} for clash in clashes]


def _outcome(error: BaseException) -> str:
    if isinstance(error, Unsolvable):
        return "clash" if error.clashes else "unsolvable"
    if isinstance(error, MultipleSolutions):
        return "multiple"
    if isinstance(error, TimeLimit):
        return "timeout"
    return "unreadable" if isinstance(error, ParseError) else "failed"
