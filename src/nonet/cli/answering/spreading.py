"""Where the puzzles of a list are answered: in this process, in child processes, or on a cluster."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, groupby
from time import perf_counter

from nonet.cli.answering.printer import Answered
from nonet.deadline import Deadline
from nonet.formats import Block
from nonet.formats.results import Entry, one_at_a_time, puzzle_count
from nonet.limits import thread_count

Answers = Callable[[Entry], Iterable[Answered]]

_PUZZLES_A_TASK = 64
_SECONDS_BEFORE_SPREADING = 0.3
"""About what it takes to start the children."""
_LEAST_SECONDS_A_PUZZLE = 0.002
"""A quicker puzzle is answered in the time that it takes to send."""


def on_cluster(
    address: str, entries: Iterable[Entry], there: Answers, *, in_bulk: bool
) -> Generator[Answered]:
    """`there` is pickled, and so is the list that it returns. It takes whole Blocks if it works `in_bulk`."""
    from nonet.runtime.workers import ordered_map

    tasks = entries if in_bulk else _in_small_blocks(entries)
    with closing(ordered_map(there, tasks, Deadline(), scheduler=address)) as results:
        yield from chain.from_iterable(results)


def on_cores(
    cores: int | None, entries: Iterable[Entry], here: Answers, there: Answers, *, in_bulk: bool
) -> Generator[Answered]:
    """Puzzle by puzzle in children: at once if `cores` is given, and otherwise once that is seen to pay.

    Blocks that are answered `in_bulk` stay here, since the C++ has threads for them.
    """
    spent, answered = 0.0, 0

    def is_slow() -> bool:
        return bool(cores) or spent > max(_SECONDS_BEFORE_SPREADING, answered * _LEAST_SECONDS_A_PUZZLE)

    with ExitStack() as stack:
        workers = None
        for is_bulk, run in groupby(entries, lambda entry: in_bulk and isinstance(entry, Block)):
            if is_bulk:
                yield from chain.from_iterable(map(here, run))
                continue
            waiting = one_at_a_time(run)
            for entry in waiting:
                if is_slow() and thread_count(cores) > 1:
                    from nonet.runtime.processes import Processes
                    from nonet.runtime.workers import map_on

                    workers = workers or stack.enter_context(closing(Processes(thread_count(cores))))
                    with closing(map_on(workers, there, chain([entry], waiting), Deadline())) as results:
                        yield from chain.from_iterable(results)
                    break
                started, answers = perf_counter(), list(here(entry))
                spent, answered = spent + perf_counter() - started, answered + 1
                yield from answers


def _in_small_blocks(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, Block):
            for start in range(0, puzzle_count(entry), _PUZZLES_A_TASK):
                yield entry.part(start, start + _PUZZLES_A_TASK)
        else:
            yield entry
