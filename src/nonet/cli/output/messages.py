"""Diagnostics: one line each, on standard error, with the user's text kept as text."""

from __future__ import annotations

import sys
from contextlib import suppress

from nonet.cli.output.progress import cleared
from nonet.messages import printable


def note(message: str) -> None:
    """Say something on standard error. Losing that stream is no reason to lose the answers."""
    if sys.stderr is None:
        return
    with cleared(), suppress(OSError):
        sys.stderr.write(f"nonet: {printable(message)}\n")
        sys.stderr.flush()


def describe(error: BaseException) -> str:
    """An error's place and cause, without Python's trimmings."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        cause = error.strerror[0].lower() + error.strerror[1:]
        return cause if error.filename is None else f"{error.filename}: {cause}"
    return str(error)


def plural(number: int, noun: str) -> str:
    """`1 puzzle`, `2,000 puzzles`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
