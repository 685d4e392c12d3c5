"""Replies on their way out: drawn, as lines or as JSON, with the diagnostics and the exit status."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nonet.cli import status
from nonet.cli.answering.replies import BulkOutput, Reply, offsets_of
from nonet.cli.output.files import Output
from nonet.cli.output.messages import note, plural
from nonet.cli.output.progress import is_terminal
from nonet.formats import Place
from nonet.formats.outcomes import about_puzzle
from nonet.formats.results import located

_NOTICES_SHOWN = 10


class Answered(NamedTuple):
    """A reply, and the puzzle or run of puzzles that it is about."""

    reply: Reply | BulkOutput
    place: Place
    title: str | None = None
    warnings: Sequence[str] = ()
    lines_each: int = 1

    @property
    def puzzles(self) -> int:
        return self.reply.puzzles if isinstance(self.reply, BulkOutput) else 1

    @property
    def lines(self) -> int:
        return self.puzzles * self.lines_each


class Printer:
    """Writes each reply as it comes, and keeps the totals."""

    def __init__(self, output: Output, *, as_json: bool) -> None:
        self.status = status.DONE
        self.outcomes: Counter[str] = Counter()
        self.drawing = output.is_terminal and not as_json
        self._output = output
        self._as_json = as_json
        self._notices: Counter[str] = Counter()

    def add(self, answered: Answered) -> None:
        reply, place, title, warnings, lines_each = answered
        self.outcomes[reply.outcome] += answered.puzzles
        if isinstance(reply, BulkOutput):
            self._output.write(reply.text)
            offsets = offsets_of(1, reply.noticed)
            places = (Place(place.file, place.line + offset * lines_each) for offset in offsets)
            self._notice(reply.notice, places, reply.noticed.count(1))
            return
        self.status = max(self.status, reply.status)
        for warning in warnings:
            note(located(place, f"warning: {warning}"))
        self._write(reply, place, title)
        if reply.error:
            note(located(place, reply.error))
        if reply.notice:
            self._notice(reply.notice, [place], 1)

    def finish(self) -> None:
        """Sum up the notices that were held back."""
        for notice, times in self._notices.items():
            if times > _NOTICES_SHOWN:
                note(f"{plural(times - _NOTICES_SHOWN, 'more puzzle')}: {notice}")

    def _write(self, reply: Reply, place: Place, title: str | None) -> None:
        if self._as_json:
            self._output.json(about_puzzle(place, title, reply.outcome, reply.fields))
        elif self.drawing and reply.picture:
            heading = located(place, title or "").removesuffix(": ")
            pictures = reply.picture()
            if heading and len(pictures) == 1 and isinstance(pictures[0], str):
                self._output.show(f"{heading}: {pictures[0]}")
            else:
                self._output.show(*([heading] if heading else []), *pictures)
        elif not reply.error:
            self._output.line(reply.line)
        elif not (self._output.is_terminal and is_terminal(sys.stderr)):
            self._output.failure(reply.line)  # Unless the same screen is about to show the error.

    def _notice(self, notice: str, places: Iterable[Place], times: int) -> None:
        for _, place in zip(range(_NOTICES_SHOWN - self._notices[notice]), places, strict=False):
            note(located(place, notice))
        self._notices[notice] += times
