"""One CP-SAT search, in a thread of its own so that the caller can wait for it a moment at a time.

It imports nothing of nonet, so that a child process starts quickly.
"""

from __future__ import annotations

import sys
from queue import Empty, SimpleQueue
from threading import Thread

from ortools.sat.python.cp_model_helper import (
    CpModelProto,
    CpSolverResponse,
    SatParameters,
    SolutionCallback,
    SolveWrapper,
)

Effort = tuple[int, int, int]
"""Decisions, conflicts and propagations."""
Report = tuple[str, list[int], Effort, str]
"""The name of a status, or `PAUSED`; a solution's values; the effort so far; a remark."""
PAUSED = "PAUSED"
"""A listing has found a solution, and goes on when it is next asked."""


def report_of(response: CpSolverResponse, status: str | None = None) -> Report:
    propagations = response.num_binary_propagations + response.num_integer_propagations
    effort = response.num_branches, response.num_conflicts, propagations
    return status or response.status.name, list(response.solution), effort, response.solution_info


class Search(SolutionCallback):
    def __init__(self, model: CpModelProto, parameters: SatParameters) -> None:
        super().__init__()
        self.effort: Effort = 0, 0, 0
        """Known once the search has ended."""
        self._events: SimpleQueue[Report | str | Exception] = SimpleQueue()
        self._resume: SimpleQueue[bool] = SimpleQueue()
        self._is_paused = False
        self._solver = SolveWrapper()
        self._solver.set_parameters(parameters)
        if parameters.log_search_progress:
            self._solver.add_log_callback(self._events.put)
        self._thread = Thread(
            target=self._solve, args=(model, parameters.enumerate_all_solutions), name="cpsat", daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def next_event(self, seconds: float | None) -> Report | str | None:
        """A report, a line of the log, or None if neither came in time."""
        if self._is_paused:
            self._is_paused = False
            self._resume.put(True)
        try:
            event = self._events.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(event, Exception):
            raise event
        self._is_paused = isinstance(event, tuple) and event[0] == PAUSED
        return event

    def stop(self) -> None:
        """Return once the search has ended."""
        if not sys.is_finalizing():  # By then a thread that wakes would be killed inside C++.
            self._solver.stop_search()
            self._resume.put(False)
            if self._thread.is_alive():
                self._thread.join()

    def OnSolutionCallback(self) -> None:
        self._events.put(report_of(self.Response(), PAUSED))  # type: ignore[no-untyped-call]
        if not self._resume.get():
            self._resume.put(False)  # In case another solution arrives before the search stops.

    def _solve(self, model: CpModelProto, listing: bool) -> None:
        outcome: Report | Exception
        if listing:
            self._solver.add_solution_callback(self)
        try:
            outcome = report_of(self._solver.solve(model))
            self.effort = outcome[2]
        except Exception as error:
            outcome = error
        if listing:
            self._solver.clear_solution_callback(self)
        self._events.put(outcome)


class TextSearch:
    """A Search for a child process. CP-SAT's model and parameters cannot be pickled, so they come as text."""

    def __init__(self, parameters: str) -> None:
        self._model, self._parameters = CpModelProto(), SatParameters()
        self._parameters.parse_text_format(parameters)
        self._search: Search | None = None

    def add(self, part: str) -> None:
        if not self._model.merge_text_format(part):
            raise ValueError("CP-SAT cannot read the text of its own model")

    def next_event(self) -> Report | str | None:
        if self._search is None:
            self._search = Search(self._model, self._parameters)
            self._search.start()
        return self._search.next_event(None)
