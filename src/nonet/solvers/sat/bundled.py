"""One PySAT solver, with a workaround for each way in which PySAT can crash or ignore a request.

It imports nothing of nonet, so that a child process starts quickly.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from operator import call, sub
from typing import Any, NamedTuple


class SolverTraits(NamedTuple):
    """What a bundled solver can do."""

    prefix: str
    """How its functions begin in PySAT's extension module."""
    proof: bool = True
    phases: bool = True
    budget: bool = True
    punctual: bool = True
    """Whether it stops soon after its budget. Others wait for a restart, which may be seconds away."""
    interrupt: bool = True
    incremental: bool = True
    """Whether it survives a second call, and heeds assumptions."""


SOLVERS = {
    "cadical103": SolverTraits("cadical103", interrupt=False, phases=False),
    "cadical153": SolverTraits("cadical153", interrupt=False),
    "cadical195": SolverTraits("cadical195", interrupt=False),
    "cadical300": SolverTraits("cadical300", interrupt=False),
    "ergo": SolverTraits("ergo"),
    "gluecard3": SolverTraits("gluecard3", punctual=False),
    "gluecard4": SolverTraits("gluecard41", punctual=False),
    "glucose3": SolverTraits("glucose3", punctual=False),
    "glucose4": SolverTraits("glucose41", punctual=False),
    "glucose42": SolverTraits("glucose421", punctual=False),
    "kissat404": SolverTraits("kissat404", interrupt=False, phases=False, proof=False, incremental=False),
    "lingeling": SolverTraits("lingeling", interrupt=False, budget=False),
    "maplechrono": SolverTraits("maplechrono", punctual=False),
    "maplecm": SolverTraits("maplecm", punctual=False),
    "maplesat": SolverTraits("maplesat"),
    "mergesat3": SolverTraits("mergesat3", proof=False),
    "minicard": SolverTraits("minicard", proof=False),
    "minisat22": SolverTraits("minisat22", proof=False),
    "minisat-gh": SolverTraits("minisatgh", proof=False),
    "minisatep": SolverTraits("minisatep", proof=False),
}

Outcome = tuple[bool | None, list[int], int, int, int]
"""Satisfiable (None: the budget ran out); the model or the core; its decisions, conflicts, propagations."""


_FREED_WITH_THEIR_PROOF_FILE = ("cadical", "ergo", "lingeling")


class _CalledWhenDropped(partial[Any]):
    """A destructor with no Python code in it, so that Ctrl-C cannot land there.

    Python discards what a destructor raises, and PySAT's own, once interrupted, frees its solver twice.
    """

    __del__ = partial.__call__


@cache
def _without_destructor(kind: type) -> type:
    return type(kind.__name__, (kind,), {"__del__": object.__init__})  # A built-in that does nothing.


class BundledSolver:
    """A solver in this process. Nothing can stop `solve` but its budget."""

    def __init__(self, name: str, proof: bool, options: dict[str, int]) -> None:
        import pysolvers
        from pysat.solvers import Solver

        self._traits = traits = SOLVERS[name]
        new = _without_destructor(Solver)
        self._solver = (new(name, with_proof=True) if proof else new(name)).solver
        handle = next(value for value in vars(self._solver).values() if type(value).__name__ == "PyCapsule")
        self._own(handle, getattr(pysolvers, f"{traits.prefix}_del"))
        if options and name.startswith("cadical") and hasattr(self._solver, "configure"):
            self._solver.configure(options)
        # Two calls go straight to the extension module. Adding clauses is several times faster that way.
        # Solving can be told that this is not the main thread, where PySAT would install a SIGINT handler
        # that jumps out of native code, sometimes aborts, and leaves Ctrl-C blocked.
        self._add = partial(getattr(pysolvers, f"{traits.prefix}_add_cl"), handle)
        solve = getattr(pysolvers, f"{traits.prefix}_solve{'_lim' if traits.budget else ''}")
        self._solve = partial(solve, handle)
        self._totals = 0, 0, 0
        self._is_empty = True

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self._is_empty = False
        deque(map(self._add, clauses), maxlen=0)

    def set_phases(self, literals: list[int]) -> None:
        if self._traits.phases:
            self._solver.set_phases(literals)

    def solve(self, assumptions: list[int], conflicts: int | None) -> Outcome:
        if self._is_empty and not assumptions:
            return True, [], 0, 0, 0  # MapleSAT would crash.
        status = self._solver.status = self._search(assumptions, conflicts)
        literals: list[int] = []
        if status:
            literals = self._solver.get_model()  # Now, since CaDiCaL aborts once a clause has been added.
        elif status is False and assumptions:
            self._solver.prev_assumps = assumptions
            literals = (self._solver.get_core() or []) if self._traits.incremental else assumptions
        before = self._totals
        if self._traits.incremental:
            totals = self._solver.accum_stats()
            self._totals = totals["decisions"], totals["conflicts"], totals["propagations"]
        decisions, conflicts_met, propagations = map(sub, self._totals, before)
        return status, literals, decisions, conflicts_met, propagations

    def proof(self) -> list[str]:
        return list(self._solver.get_proof())

    def _own(self, handle: object, free: Callable[..., None]) -> None:
        """Take over from PySAT the freeing of the solver, and then the closing of its proof file."""
        proof_file = getattr(self._solver, "prfile", None)
        takes_file = self._traits.prefix.startswith(_FREED_WITH_THEIR_PROOF_FILE)
        steps: list[Callable[[], None]] = [
            partial(free, handle, proof_file) if takes_file else partial(free, handle)
        ]
        if proof_file:
            steps.append(proof_file.close)
        self._solver.__class__ = _without_destructor(self._solver.__class__)
        self._release = _CalledWhenDropped(list, map(call, steps))

    def _search(self, assumptions: list[int], conflicts: int | None) -> bool | None:
        traits = self._traits
        if not traits.budget:
            return bool(self._solve(assumptions, 0))
        if conflicts is not None:
            self._solver.conf_budget(conflicts)
        elif traits.incremental:
            self._solver.conf_budget(-1)  # Some solvers keep the last budget. Kissat would read this as 0.
        if traits.interrupt:
            status: bool | None = self._solve(assumptions, 0, 1)  # The 1 releases the GIL.
            return status
        if traits.incremental:
            sign = self._solve(assumptions, 0)
        else:
            self.add([literal] for literal in assumptions)
            sign = self._solve(0)
        return None if sign == 0 else bool(sign > 0)
