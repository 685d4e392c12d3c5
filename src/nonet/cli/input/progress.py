"""Puzzles from one place and a player's grids from another, for `--progress`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from nonet.analysis.progress import progress_options
from nonet.cli.input.arguments import Inputs
from nonet.cli.output.messages import note
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.status import UsageError
from nonet.errors import ParseError
from nonet.formats import Failure, Record
from nonet.formats.results import Entry, located, one_at_a_time


class ProgressInputs(Inputs):
    """The puzzles, with the k-th grid of `--progress` in place of any entries saved with puzzle k."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._grids = None if args.progress is None else Inputs(args, [args.progress])
        self._ahead: Iterator[Entry] | None = None
        super().__init__(args)
        refuse_to_replace([*(args.puzzles or ["-"]), *filter(None, [args.progress])], [args.output])
        if self._grids and self._grids.uses_standard_input and self.uses_standard_input:
            raise UsageError("the puzzles and the progress cannot both come from standard input")

    def read(self, *, titles: bool) -> Iterator[Entry]:
        if self._ahead is not None:
            return self._ahead
        puzzles = one_at_a_time(super().read(titles=titles))
        return puzzles if self._grids is None else self._paired(puzzles)

    @property
    def has_one(self) -> bool:
        return len(self._first_two) == 1

    def only(self) -> Record:
        """The puzzle, for output that shows just one."""
        if not self._first_two:
            raise ParseError("no puzzle found")
        record, *others = self._first_two
        if others:
            raise UsageError(located(others[0].place, "a second puzzle, but this output shows only one"))
        if isinstance(record, Failure):
            raise ParseError(located(record.place, record.cause))
        for warning in record.warnings:
            note(located(record.place, f"warning: {warning}"))
        return record

    @cached_property
    def _first_two(self) -> list[Record | Failure]:
        """`read` will still give them, since a pipe cannot be read again."""
        entries = one_at_a_time(self.read(titles=True))
        start = list(islice(entries, 2))
        self._ahead = chain(start, entries)
        return start

    def include(self, file: str | int) -> bool:
        return super().include(file) or (self._grids is not None and self._grids.include(file))

    def _paired(self, puzzles: Iterator[Record | Failure]) -> Iterator[Entry]:
        if (first := next(puzzles, None)) is None:
            return
        options = progress_options(first)._asdict() if isinstance(first, Record) else {}
        grids = one_at_a_time(Inputs(self._args, [self._args.progress], **options).read(titles=False))
        for puzzle in chain([first], puzzles):
            if (grid := next(grids, None)) is None:
                raise ParseError(located(puzzle.place, "--progress has fewer grids than there are puzzles"))
            if isinstance(puzzle, Failure):
                yield puzzle
            elif isinstance(grid, Failure):
                yield Failure.at(puzzle.place, f"the progress: {located(grid.place, grid.cause)}")
            else:
                yield puzzle._replace(progress=grid.progress or grid.board)
        if extra := next(grids, None):
            raise ParseError(located(extra.place, "--progress has more grids than there are puzzles"))


def add_progress(parser: argparse.ArgumentParser) -> None:
    """--progress, for ProgressInputs."""
    parser.add_argument(
        "--progress",
        metavar="GRID",
        help="the player's grid, or a file with one for each puzzle; it may have pencil marks",
    )
