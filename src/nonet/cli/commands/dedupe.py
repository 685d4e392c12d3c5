"""`nonet dedupe`: a file without the puzzles that are shuffled copies of earlier ones."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from nonet.api.copies import ARRAY_FORMATS, Copy
from nonet.cli import options, status
from nonet.cli.input.arguments import STANDARD_INPUT, Inputs
from nonet.cli.output.files import Output, open_output
from nonet.cli.output.messages import describe, note, plural
from nonet.cli.output.names import refuse_other_formats
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.progress import Progress
from nonet.cli.output.streams import as_file
from nonet.cli.status import UsageError
from nonet.equivalence.repeats import Sieve, Sifted
from nonet.formats import Block, Failure, Place, Record
from nonet.formats.outcomes import about_puzzle, json_lines
from nonet.formats.reading import applied
from nonet.formats.registry import named_by
from nonet.formats.results import Entry, puzzle_count
from nonet.solvers.config import choose_backend

_EPILOG = """\
Puzzles are the same if one turns into the other by renaming digits, reordering
bands, stacks and the lines within them, and transposing. The first of each
class is kept, with its line or row untouched. So is one that cannot be read or
compared, such as a variant; it is named, and the exit status is not 0.

examples:
  nonet dedupe puzzles.csv -o distinct.csv
  nonet dedupe test.parquet --against train.parquet -o clean.parquet
  nonet dedupe test.csv --against train.csv --solutions --list"""

_MOST_NAMED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("puzzles", nargs="*", metavar="FILE", help="a file of puzzles, or - for standard input (the default)")
    add("--against", action="append", default=[], metavar="FILE", help="also drop what occurs in this file")
    add("--solutions", action="store_true", help="compare the solution grids, not the puzzles")
    add("--list", action="store_true", help="only list the repeats, and exit with 1 if there are any")
    add("--json", action="store_true", help="--list as JSON Lines")
    options.add_to(parser)
    add("--column", action="append", default=[], metavar="NAME", help="an .npz array with a row a puzzle")
    add("--whole", action="append", default=[], metavar="NAME", help="an .npz array to copy as it is")
    options.add_output(parser, "csv", "json", "rows", *ARRAY_FORMATS)
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_threads(parser)
    options.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    paths, is_listing = args.puzzles or ["-"], args.list or args.json
    _check_files(args, paths, is_listing)
    inputs = Inputs(args, paths)
    sieve = Sieve(choose_backend(args.backend) if args.solutions else None, args.threads, args.timeout)
    with (
        open_output(args.output) as output,
        Progress("comparing", enabled=not inputs.are_being_typed) as progress,
    ):
        report = _Report(sieve, progress)
        kept = None if is_listing else _copy(args, inputs, output)
        if args.against:
            for _ in report.sifted(Inputs(args, args.against).read(titles=False)):
                pass
            sieve.end_reference()
        entries = _copied(kept, paths, args) if kept else inputs.read(titles=False)
        for sifted in report.sifted(entries):
            if kept:
                kept.write(sifted.entry, sifted.repeats)
                report.name_some(sifted)
            else:
                report.list_all(sifted, output, as_json=args.json)
            report.count(sifted)
    report.sum_up(args.against, is_listing)
    return max(report.status, status.REFUTED if is_listing and report.repeats else status.DONE)


def _copy(args: argparse.Namespace, inputs: Inputs, output: Output) -> Copy:
    has_rows = dict.fromkeys(args.column, True) | dict.fromkeys(args.whole, False)
    return Copy(
        as_file(output), named_by(args.output or ""), args.to, inputs.options, args.encoding, has_rows
    )


def _copied(copy: Copy, paths: list[str], args: argparse.Namespace) -> Iterator[Entry]:
    is_checked = False
    for path in paths:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            entries = copy.entries(file, STANDARD_INPUT if path == "-" else path)
            for entry in map(applied, entries) if args.applied_only else entries:
                if args.output and not copy.is_untouched and not is_checked:
                    refuse_to_replace(paths, [args.output])
                    is_checked = True
                yield entry


def _check_files(args: argparse.Namespace, paths: list[str], is_listing: bool) -> None:
    if is_listing and args.to:
        raise UsageError("--to does not go with --list")
    if is_listing:
        refuse_other_formats(args.output or "", *["json"] * args.json)
    elif {*ARRAY_FORMATS} & {*named_by(args.output or "")} and len(paths) > 1:
        raise UsageError(f"{args.output} can be written only from one file of its kind")
    if [*paths, *args.against].count("-") > 1:
        raise UsageError("standard input can be read only once")
    for path in paths + args.against:
        if path != "-":
            os.stat(path)  # Unlike other commands, this one takes no puzzle as an argument.
    if must_stay := args.against + paths * (is_listing or len(paths) > 1):
        refuse_to_replace(must_stay, [args.output])


class _Report:
    def __init__(self, sieve: Sieve, progress: Progress) -> None:
        self._sieve, self._progress = sieve, progress
        self.status = status.DONE
        self.repeats = self._distinct = self._in_reference = self._failed = 0

    def sifted(self, entries: Iterable[Entry]) -> Iterator[Sifted]:
        """What became of each puzzle that could be read. Faults go to standard error."""
        for entry in entries:
            if isinstance(entry, Failure):
                self._fail(str(entry.error), entry.error)
                continue
            for warning in entry.warnings if isinstance(entry, Record) else ():
                note(f"{entry.place}: warning: {warning}")
            for sifted in self._sieve.sift(entry):
                if sifted.error:
                    self._fail(f"{sifted.entry.place}: {describe(sifted.error)}", sifted.error)
                yield sifted
            self._progress.advance(puzzle_count(entry))

    def count(self, sifted: Sifted) -> None:
        self.repeats += len(sifted.repeats)
        self._distinct += 0 if sifted.error else puzzle_count(sifted.entry) - len(sifted.repeats)
        self._in_reference += self._sieve.count_in_reference(sifted.firsts)

    def name_some(self, sifted: Sifted) -> None:
        for _, (place, first) in zip(range(self.repeats, _MOST_NAMED), self._pairs(sifted), strict=False):
            note(f"{place}: dropped, the same as {first}")

    def list_all(self, sifted: Sifted, output: Output, *, as_json: bool) -> None:
        if not as_json:
            return output.write(
                "".join(f"{place}: the same as {first}\n" for place, first in self._pairs(sifted))
            )
        return output.write(
            json_lines(
                about_puzzle(place, None, "repeat", {"first": {"file": first.file, "line": first.line}})
                for place, first in self._pairs(sifted)
            )
        )

    def sum_up(self, against: list[str], is_listing: bool) -> None:
        found = plural(self.repeats - self._in_reference, "repeat")
        if against:
            found += f" and {self._in_reference:,} also in {' or '.join(against)}"
        summary = (
            f"{plural(self._distinct, 'distinct puzzle')}; {'found' if is_listing else 'dropped'} {found}"
        )
        if self._failed:
            summary += f"; {self._failed:,} could not be compared"
        note(summary + ("; --list names them all" if self.repeats > _MOST_NAMED and not is_listing else ""))

    def _pairs(self, sifted: Sifted) -> Iterator[tuple[Place, Place]]:
        entry = sifted.entry
        for offset, first in zip(sifted.repeats, sifted.firsts, strict=True):
            yield (
                entry.place_of(offset) if isinstance(entry, Block) else entry.place,
                self._sieve.place_of(first),
            )

    def _fail(self, message: str, error: BaseException) -> None:
        note(message)
        self._failed += 1
        self.status = max(self.status, status.of(error))
