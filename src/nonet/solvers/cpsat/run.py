"""Where a CP-SAT search runs, so that a deadline or Ctrl-C leaves nothing of it running.

CP-SAT looks at no limit while it loads a model. So only a model that loads quickly is searched in this
process, and any other in a child that can be killed. The caller keeps the time: given a limit of its own,
CP-SAT may give up seconds early on a large model.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import blake2b
from itertools import chain, islice

from ortools.sat.python.cp_model_helper import CpModelProto, SatParameters, SolveWrapper

from nonet.deadline import Deadline
from nonet.errors import BackendError, DiedIdle, NonetError
from nonet.runtime.shutdown import finished_before_exit
from nonet.solvers.cpsat.parameters import copied
from nonet.solvers.cpsat.search import PAUSED, Effort, Report, Search, TextSearch, report_of
from nonet.solvers.cpsat.writer import WrittenModel
from nonet.solvers.protocol import Stats

_QUICK_SECONDS = 0.1
_POLL_SECONDS = 0.02
_HEAVIEST_IN_PROCESS = 20_000
"""A model of this `weight` loads in about a fifth of a second, which is what a child takes to start."""
_TEXTS_AT_ONCE = 2000

NextEvent = Callable[[], Report | str | None]


def assignments(
    model: WrittenModel, parameters: SatParameters, deadline: Deadline, stats: Stats, *, is_small: bool
) -> Generator[list[int]]:
    """The values of all the variables: in one solution, or in each if the parameters say to enumerate."""
    report = _quick_try(model.proto, parameters, stats) if is_small else None
    if report is None:
        report = yield from _search(model, parameters, deadline, stats)
    status, values, _, remark = report
    if status == "MODEL_INVALID":
        raise BackendError(f"cpsat refused the model or its parameters: {remark}")
    if status == "INFEASIBLE":
        return
    if parameters.enumerate_all_solutions:
        if status == "OPTIMAL":
            return
    elif status != "UNKNOWN":
        yield values
        return
    raise BackendError("cpsat stopped before it had an answer, at a limit set by one of its parameters")


def _quick_try(model: CpModelProto, parameters: SatParameters, stats: Stats) -> Report | None:
    """A moment's search in the caller's thread, since starting another adds half to a 9x9's time."""
    if parameters.enumerate_all_solutions or parameters.log_search_progress or parameters.num_workers != 1:
        return None
    solver = SolveWrapper()
    hurried = copied(parameters)
    hurried.max_time_in_seconds = _QUICK_SECONDS
    solver.set_parameters(hurried)
    with finished_before_exit():
        status, _, effort, _ = report = report_of(solver.solve(model))
    if status == "UNKNOWN":
        return None
    _count(effort, stats)
    return report


def _count(effort: Effort, stats: Stats) -> None:
    stats.decisions += effort[0]
    stats.conflicts += effort[1]
    stats.propagations += effort[2]


def _search(
    model: WrittenModel, parameters: SatParameters, deadline: Deadline, stats: Stats
) -> Generator[list[int], None, Report]:
    """Yield the solutions of a listing, and return the last report.

    If the child dies while the caller holds a solution, another starts over and passes those already given.
    """
    place = _in_a_thread if model.weight <= _HEAVIEST_IN_PROCESS else _in_a_child
    given: set[bytes] = set()
    while True:
        known = len(given)
        try:
            with place(model.proto, parameters, deadline, stats) as next_event:
                while not isinstance(event := next_event(), tuple) or event[0] == PAUSED:
                    if isinstance(event, str):
                        print(event, file=sys.stderr)
                    elif event and (place is _in_a_thread or _is_new(event[1], given)):
                        yield event[1]
                    deadline.check()
                return event
        except DiedIdle:
            if len(given) == known:
                raise


def _is_new(values: list[int], given: set[bytes]) -> bool:
    """Remembers a digest, since only a large model goes to a child."""
    known = len(given)
    given.add(blake2b(repr(values).encode(), digest_size=16).digest())
    return len(given) > known


@contextmanager
def _in_a_thread(
    model: CpModelProto, parameters: SatParameters, deadline: Deadline, stats: Stats
) -> Iterator[NextEvent]:
    search = Search(model, parameters)
    with finished_before_exit(search.stop):
        try:
            with finished_before_exit():  # A search that has not started cannot be waited for.
                search.start()
            yield partial(search.next_event, _POLL_SECONDS)
        except (NonetError, MemoryError):
            raise
        except Exception as error:
            raise BackendError(f"cpsat failed: {error}") from error
        finally:
            search.stop()
            _count(search.effort, stats)


@contextmanager
def _in_a_child(
    model: CpModelProto, parameters: SatParameters, deadline: Deadline, stats: Stats
) -> Iterator[NextEvent]:
    from nonet.runtime.remote import Remote

    effort = 0, 0, 0

    def next_event() -> Report | str:
        nonlocal effort
        event: Report | str = remote.call(deadline.check, "next_event")
        if not isinstance(event, str):
            effort = event[2]
        return event

    remote = Remote("cpsat", TextSearch, bare=True)
    try:
        remote.create(deadline.check, str(parameters))
        for part in _as_text(model, deadline):
            remote.call(deadline.check, "add", part)
        yield next_event
    finally:
        remote.close()
        _count(effort, stats)


def _as_text(model: CpModelProto, deadline: Deadline) -> Iterator[str]:
    """The model in parts, since printing the whole of a large one would keep a deadline waiting."""

    def printed(field: str) -> Iterator[str]:
        for message in getattr(model, field):
            deadline.check()
            yield f"{field} {{{message}}}"

    texts = chain(printed("variables"), printed("constraints"))
    while part := "".join(islice(texts, _TEXTS_AT_ONCE)):
        yield part
