"""One CP-SAT search, in a thread of its own so that the caller still feels Ctrl-C and its deadline.

The caller keeps the time. Given a limit of its own, CP-SAT may give up seconds early on a large model.
"""

from __future__ import annotations

import sys
from collections.abc import Generator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from ortools.sat.python.cp_model_helper import (
    CpModelProto,
    CpSolverResponse,
    CpSolverStatus,
    SatParameters,
    SolutionCallback,
    SolveWrapper,
)

from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.solvers.cpsat.parameters import copied
from nonet.solvers.protocol import Stats

_QUICK_SECONDS = 0.1
_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.2
"""How long to wait for a stopped search. CP-SAT hardly looks at its limits while it loads a huge model."""


def assignments(
    model: CpModelProto, parameters: SatParameters, deadline: Deadline, stats: Stats, *, is_small: bool
) -> Generator[list[int]]:
    """The values of all the variables: in one solution, or in each if the parameters say to enumerate."""
    response = _quick_try(model, parameters, stats) if is_small else None
    if response is None:
        response = yield from _in_a_thread(model, parameters, deadline, stats)
    if response.status == CpSolverStatus.MODEL_INVALID:
        raise BackendError(f"cpsat refused the model or its parameters: {response.solution_info}")
    if response.status == CpSolverStatus.INFEASIBLE:
        return
    if parameters.enumerate_all_solutions:
        if response.status == CpSolverStatus.OPTIMAL:
            return
    elif response.status != CpSolverStatus.UNKNOWN:
        yield list(response.solution)
        return
    raise BackendError("cpsat stopped before it had an answer, at a limit set by one of its parameters")


def _quick_try(model: CpModelProto, parameters: SatParameters, stats: Stats) -> CpSolverResponse | None:
    """A moment's search in the caller's thread, since starting another adds half to a 9x9's time."""
    if parameters.enumerate_all_solutions or parameters.log_search_progress or parameters.num_workers != 1:
        return None
    solver = SolveWrapper()
    hurried = copied(parameters)
    hurried.max_time_in_seconds = _QUICK_SECONDS
    solver.set_parameters(hurried)
    response: CpSolverResponse = solver.solve(model)
    if response.status == CpSolverStatus.UNKNOWN:
        return None
    stats.decisions += response.num_branches
    stats.conflicts += response.num_conflicts
    return response


def _in_a_thread(
    model: CpModelProto, parameters: SatParameters, deadline: Deadline, stats: Stats
) -> Generator[list[int], None, CpSolverResponse]:
    search = _Search(model, parameters)
    try:
        search.thread.start()
        while isinstance(event := search.next_event(deadline), list):
            yield event
            search.resume.put(True)
    finally:
        search.stop()
        stats.decisions += search.decisions
        stats.conflicts += search.conflicts
    if isinstance(event, Exception):
        raise BackendError(f"cpsat failed: {event}") from event
    return event


class _Search(SolutionCallback):
    """The solver's side. It pauses at each solution until the caller asks for another."""

    def __init__(self, model: CpModelProto, parameters: SatParameters) -> None:
        super().__init__()
        self.events: SimpleQueue[list[int] | CpSolverResponse | Exception] = SimpleQueue()
        self.resume: SimpleQueue[bool] = SimpleQueue()
        self.decisions = self.conflicts = 0
        self.solver = SolveWrapper()
        self.solver.set_parameters(parameters)
        if parameters.log_search_progress:
            self.solver.add_log_callback(lambda line: print(line, file=sys.stderr))
        self.thread = Thread(
            target=self._solve, args=(model, parameters.enumerate_all_solutions), name="cpsat", daemon=True
        )

    def next_event(self, deadline: Deadline) -> list[int] | CpSolverResponse | Exception:
        while True:
            deadline.check()
            with suppress(Empty):
                return self.events.get(timeout=_POLL_SECONDS)

    def stop(self) -> None:
        # A thread that wakes while Python shuts down is killed inside C++ frames, which aborts.
        if self.thread.is_alive() and not sys.is_finalizing():
            self.solver.stop_search()
            self.resume.put(False)
            self.thread.join(_GRACE_SECONDS)

    def OnSolutionCallback(self) -> None:
        self.events.put(list(self.Response().solution))  # type: ignore[no-untyped-call]
        if not self.resume.get():
            self.resume.put(False)  # In case another solution arrives before the search stops.

    def _solve(self, model: CpModelProto, listing: bool) -> None:
        if listing:
            self.solver.add_solution_callback(self)
        try:
            response = self.solver.solve(model)
            self.decisions, self.conflicts = response.num_branches, response.num_conflicts
        except Exception as error:
            response = error
        if listing:
            self.solver.clear_solution_callback(self)
        self.events.put(response)
