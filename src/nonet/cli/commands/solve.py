"""`nonet solve`: a solution for each puzzle, and a word when it is not the only one."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from nonet.api.writing import written
from nonet.board import Board
from nonet.cli import options
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.printer import Answered, Printer
from nonet.cli.answering.replies import Bulk, Reply, failed, offsets_of, picture_of_clashes
from nonet.cli.input.arguments import Inputs, all_puzzles
from nonet.cli.output.files import open_output
from nonet.cli.plugins import add_plugins
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.errors import BackendError, MultipleSolutions, NonetError, TimeLimit
from nonet.formats import Block, Record
from nonet.formats.export.text import answer_line
from nonet.native.packed import CLASSIC, format_lines
from nonet.solvers import batch, checked
from nonet.solvers.config import default_spec
from nonet.solvers.plugins import load_plugins, located
from nonet.solvers.protocol import Backend
from nonet.solvers.registry import get_backend
from nonet.solvers.threads import searching_on

if TYPE_CHECKING:
    from rich.console import RenderableType

_EPILOG = """\
A terminal gets drawn grids. A pipe or file gets one line a puzzle, in order;
the line for a puzzle that fails starts with "error:".

Variants and boards up to 9x9 are searched for a second solution, and standard
error says when there is one. For larger boards that takes --unique.

examples:
  nonet solve 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79
  nonet solve puzzles.txt -o answers.txt
  nonet solve --backend sat --timeout 60 --to grid giant.txt
  nonet solve --all draft.txt | head
  cat puzzles.txt | nonet solve --unique --json"""

_NOT_UNIQUE = "more than one solution; this is not the only one"
_UNSETTLED = "solved, but out of time before it was known whether this is the only solution"
_LARGEST_SEARCHED_TWICE = 9

_load_once = cache(load_plugins)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    options.add_backend(parser)
    add_plugins(parser)
    options.add_timeout(parser)
    effort = parser.add_mutually_exclusive_group()
    effort.add_argument("--unique", action="store_true", help="fail a puzzle that has several solutions")
    effort.add_argument("--first", action="store_true", help="do not look for a second solution")
    effort.add_argument("--all", action="store_true", help="list every solution, as it is found")
    parser.add_argument(
        "--limit", type=options.at_least(1), metavar="N", help="with --all, stop at this many"
    )
    form = parser.add_mutually_exclusive_group()
    options.add_to(form)
    options.add_json(form)
    options.add_output(parser)
    options.add_threads(parser, "a hard puzzle, or a list of plain 9x9 lines")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="solve on this Dask cluster")


def run(args: argparse.Namespace) -> int:
    load_plugins(args.plugins)
    backend = get_backend(spec := args.backend or default_spec())
    if (args.unique or args.all) and not backend.capabilities.counts:
        flag = "--all" if args.all else "--unique"
        raise BackendError(f"backend {backend.name!r} gives one answer a puzzle, so it cannot take {flag}")
    if args.all:
        return _list_all(backend, args)
    if args.limit:
        raise UsageError("--limit needs --all")
    first = args.first or not backend.capabilities.counts
    plugins = located(args.plugins) if args.scheduler else ()
    solver = _Solver(spec, plugins, args.timeout, args.unique, first, args.to, args.threads)
    in_bulk = batch.batch_path(backend, CLASSIC) and solver.to in (None, "line")
    return answer_each(
        args,
        "solving",
        solver.solve,
        answer_block=solver.solve_block if in_bulk else None,
        writes_puzzles=True,
    )


def _list_all(backend: Backend, args: argparse.Namespace) -> int:
    """A line for each solution, and an empty one between puzzles."""
    if args.scheduler:
        raise UsageError("--all does not go with --scheduler")
    inputs = Inputs(args)
    if args.output and inputs.include(args.output):
        raise UsageError(f"{args.output} is being read, and its puzzles would be lost; name another file")
    with open_output(args.output) as output, suppress(BrokenPipeError):
        printer = Printer(output, as_json=args.json)
        for number, record in enumerate(all_puzzles(args)):
            if number and not (args.json or output.filters):
                output.line("")
            for reply in _each_solution(backend, args, record):
                printer.add(Answered(reply, record.place, record.title))
    return printer.status


def _each_solution(backend: Backend, args: argparse.Namespace, record: Record) -> Iterator[Reply]:
    found = 0
    try:
        for solution in checked.solutions(backend, record.board, args.limit, Deadline(args.timeout)):
            found += 1
            yield _solved(record, solution, args.to, {"number": found})
        if not found:
            raise checked.unsolvable(record.board)
    except NonetError as error:
        yield failed(error.after_finding(found) if isinstance(error, TimeLimit) else error)


def _solved(record: Record, solution: Board, to: str | None, fields: Mapping[str, object]) -> Reply:
    if to:
        return Reply("solved", written(Record(solution, alphabet=record.alphabet), to))
    line = answer_line(solution, record.alphabet)
    return Reply("solved", line, {"solution": line, **fields}, picture=partial(_picture, record, solution))


class _Solver(NamedTuple):
    """The flags, as plain values that can travel to a cluster's workers."""

    spec: str
    remote_plugins: tuple[str, ...]
    timeout: float | None
    unique: bool
    first: bool
    to: str | None
    threads: int | None

    def backend(self) -> Backend:
        _load_once(self.remote_plugins)
        return get_backend(self.spec)

    def solve(self, record: Record) -> Reply:
        with searching_on(self.threads):
            return self._solve(record)

    def _solve(self, record: Record) -> Reply:
        board = record.board
        backend, deadline = self.backend(), Deadline(self.timeout)
        worth_asking = board.size <= _LARGEST_SEARCHED_TWICE or bool(board.rules)
        if self.unique or (worth_asking and not self.first):
            solution, unique = checked.first_and_uniqueness(backend, board, deadline)
            notice = None if unique else _UNSETTLED if unique is None else _NOT_UNIQUE
        else:
            solution, unique, notice = next(checked.solutions(backend, board, 1, deadline), None), None, None
        if solution is None:
            error = checked.unsolvable(record.board)
            picture = partial(picture_of_clashes, record, error.clashes) if error.clashes else None
            return failed(error)._replace(picture=None if self.to else picture)
        if self.unique and not unique:
            raise deadline.error() if unique is None else MultipleSolutions()
        return _solved(record, solution, self.to, {"unique": unique})._replace(notice=notice)

    def solve_block(self, block: Block) -> Bulk:
        # The time for one puzzle goes to the whole block: if that is enough, no puzzle overran.
        backend, deadline, limit = self.backend(), Deadline(self.timeout), 1 if self.first else 2
        solutions, counted = batch.solve_grids(backend, block.cells, limit, self.threads, deadline)
        text, counts = format_lines(solutions), bytes(counted)

        def fields(offset: int) -> dict[str, object]:
            solution = text[82 * offset : 82 * offset + 81].decode()
            return {"solution": solution, "unique": None if self.first else counts[offset] == 1}

        failures = offsets_of(0, counts.replace(b"\2", b"\0") if self.unique else counts)
        ambiguous = counts.replace(b"\1", b"\0").replace(b"\2", b"\1")
        return Bulk(
            "solved",
            lambda start, stop: text[82 * start : 82 * stop],
            fields,
            failures,
            _NOT_UNIQUE,
            ambiguous,
        )


def _picture(record: Record, solution: Board) -> list[RenderableType]:
    from nonet.cli.output.terminal import grid

    return [grid(solution, puzzle=record.board, alphabet=record.alphabet)]
