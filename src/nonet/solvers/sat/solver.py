"""The one way that nonet uses PySAT: an incremental solver that obeys a deadline and Ctrl-C.

Many of the bundled solvers cannot be interrupted. So a search runs in this process only on a small formula
and under a budget of conflicts. One that outlasts it starts again in a child process, which can be killed.
Conflicts decide that and not the clock, so results repeat. Going on here, budget after budget, would be
slower: each call resets the solver's schedules.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from threading import active_count
from time import perf_counter, sleep
from typing import TYPE_CHECKING, Any, Self

import pysolvers

from nonet.deadline import Deadline
from nonet.encodings.clauses import Clauses
from nonet.errors import BackendError, DiedIdle
from nonet.solvers.protocol import Stats, choice
from nonet.solvers.sat.bundled import SOLVERS, BundledSolver, Outcome
from nonet.solvers.sat.shuffle import Shuffle

if TYPE_CHECKING:
    from nonet.runtime.remote import Remote

_SAFE_CONFLICTS = ((12_000, 4000), (25_000, 2500), (50_000, 1000))
"""For a formula of up to so many clauses: the conflicts that may be spent in this process."""
_SAFE_CONFLICTS_IF_UNPUNCTUAL = ((25_000, 1000),)
_CLAUSES_AT_ONCE = 30_000
_SECONDS_BETWEEN_PAUSES, _PAUSE_SECONDS = 0.02, 0.0002
_last_pause = 0.0


def solver_names() -> list[str]:
    """The solvers in this build of PySAT."""
    return [name for name, traits in SOLVERS.items() if hasattr(pysolvers, f"{traits.prefix}_new")]


class Solver:
    """Any bundled solver, behind the same calls. Use it in a `with` block, from one thread at a time.

    Literals are plain ints. It stays usable after a TimeLimit or Ctrl-C, but may forget what it learned.
    `isolated` goes to a child process at once, which suits a search that is known to be long.
    `options` are for CaDiCaL 1.5.3 and later; other solvers ignore them. With a `seed`, the solver
    meets the first `clauses` in a random order and under random names, which the caller never sees.
    """

    def __init__(
        self,
        name: str = "cadical195",
        clauses: Iterable[Sequence[int]] = (),
        *,
        proof: bool = False,
        isolated: bool = False,
        options: Mapping[str, int] | None = None,
        seed: int | None = None,
    ) -> None:
        self.name = choice("sat", "solver", name, solver_names())
        self._traits = SOLVERS[name]
        if proof and not self._traits.proof:
            raise BackendError(f"{name} cannot write a proof")
        self.isolated = isolated or not self._traits.budget
        self.weight = 0
        """The number of clauses, with a long one from `add` counting as several."""
        self.model: list[int] = []
        """After True: the literals that hold, up to the highest variable in any clause."""
        self.core: list[int] = []
        """After False: assumptions that cannot all hold, not always a minimal set."""
        self._settings = name, proof, dict(options or {})
        self._seed = seed
        self._shuffle: Shuffle | None = None
        self._local: BundledSolver | None = None
        self._remote: Remote | None = None
        self._parts: list[Clauses | Sequence[Sequence[int]]] = []
        self._parts_loaded = 0
        self._phases: list[int] = []
        self._phases_loaded = False
        self.extend(clauses)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, clause: Iterable[int]) -> None:
        """Add one clause."""
        literals = tuple(clause)
        self._parts.append((literals,))
        self.weight += 1 + len(literals) // 8  # Thousands of blocking clauses make simplifying slow.

    def extend(self, clauses: Iterable[Sequence[int]]) -> None:
        """Add many clauses, such as `formula.clauses`."""
        part = clauses if isinstance(clauses, Clauses) else list(map(tuple, clauses))
        self._parts.append(part)
        self.weight += len(part)

    def set_phases(self, literals: Iterable[int]) -> None:
        """Suggest values to try first. Kissat and CaDiCaL 1.0.3 take no notice."""
        self._phases, self._phases_loaded = list(literals), False

    def solve(
        self,
        deadline: Deadline,
        assumptions: Iterable[int] = (),
        *,
        conflicts: int | None = None,
        stats: Stats | None = None,
    ) -> bool | None:
        """Whether the clauses and assumptions can all hold; None if about `conflicts` did not settle it.

        Raises TimeLimit when the deadline passes.
        """
        if conflicts is not None and not self._traits.budget:
            raise BackendError(f"{self.name} cannot limit its conflicts")
        self.model, self.core = [], []
        request = deadline, list(assumptions), conflicts, stats or Stats()
        try:
            with suppress(DiedIdle):
                return self._solve(*request)
            self.close()
            return self._solve(*request)
        except BaseException:
            self.close()  # It may have stopped halfway through loading.
            raise

    def proof(self, deadline: Deadline | None = None) -> list[str]:
        """After False, with `proof=True`: the lines of a DRUP proof. They may lack the empty clause."""
        if not self._settings[1] or not (self._local or self._remote):
            raise BackendError("there is no proof: it takes proof=True and a finished search")
        return list(self._call(deadline or Deadline(), "proof"))

    def close(self) -> None:
        """Free the native solver, and end the child process if there is one."""
        remote, self._remote, self._local = self._remote, None, None
        self._parts_loaded, self._phases_loaded = 0, False
        if remote is not None:
            remote.close()

    def _solve(
        self, deadline: Deadline, assumptions: list[int], conflicts: int | None, stats: Stats
    ) -> bool | None:
        if not self.isolated:
            safe = self._safe_conflicts()
            if safe and conflicts is not None and conflicts <= safe:
                return self._search(deadline, assumptions, conflicts, stats)
            if safe and (status := self._search(deadline, assumptions, safe, stats)) is not None:
                return status
            self.close()
            self.isolated = True
        return self._search(deadline, assumptions, conflicts, stats)

    def _safe_conflicts(self) -> int:
        """A budget that takes a fifth of a second at worst, so that a deadline or Ctrl-C can wait for it."""
        budgets = _SAFE_CONFLICTS if self._traits.punctual else _SAFE_CONFLICTS_IF_UNPUNCTUAL
        for most_clauses, conflicts in budgets:
            if self.weight <= most_clauses:
                return conflicts
        return 0

    def _search(
        self, deadline: Deadline, assumptions: list[int], conflicts: int | None, stats: Stats
    ) -> bool | None:
        start = perf_counter()
        self._load(deadline)
        loaded = perf_counter()
        stats.setup_seconds += loaded - start
        try:
            budget = None if conflicts is None else min(max(conflicts, 1), 2**31 - 1)
            outcome: Outcome = self._call(deadline, "solve", self._renamed(assumptions), budget)
        finally:
            stats.search_seconds += perf_counter() - loaded
        status, literals, decisions, conflicts_met, propagations = outcome
        if status is None and conflicts is None:
            raise BackendError(f"{self.name} stopped without an answer")
        stats.decisions += decisions
        stats.conflicts += conflicts_met
        stats.propagations += propagations
        if self._shuffle:
            literals = self._shuffle.restored(literals)
        self.model, self.core = (literals, []) if status else ([], literals)
        return status

    def _load(self, deadline: Deadline) -> None:
        """Start a solver if there is none, and give it the clauses and phases that it lacks."""
        if self._seed is not None and self._shuffle is None:
            self._shuffle = Shuffle(self._parts[0], self._seed, deadline.check)
            self._parts[0] = self._shuffle.clauses
        if self.isolated and self._remote is None:
            from nonet.runtime.remote import Remote

            self._remote = Remote(self.name, BundledSolver, bare=True)
            self._remote.create(deadline.check, *self._settings)
        elif not self._traits.incremental or not (self._local or self._remote):
            self._parts_loaded = 0
            if self._remote:
                self._remote.create(deadline.check, *self._settings)
            else:
                self._local = BundledSolver(*self._settings)
        if self._parts_loaded < len(self._parts):
            for batch in _batches(chain.from_iterable(self._parts[self._parts_loaded :])):
                self._call(deadline, "add", [*map(self._shuffle.renamed, batch)] if self._shuffle else batch)
            self._parts_loaded = len(self._parts)
        if self._phases and not self._phases_loaded:
            self._call(deadline, "set_phases", self._renamed(self._phases))
            self._phases_loaded = True

    def _renamed(self, literals: list[int]) -> list[int]:
        return self._shuffle.renamed(literals) if self._shuffle else literals

    def _call(self, deadline: Deadline, method: str, *arguments: Any) -> Any:
        deadline.check()
        if self._remote is not None:
            return self._remote.call(deadline.check, method, *arguments)
        if not self._traits.interrupt:
            _let_threads_run()
        return getattr(self._local, method)(*arguments)


NewSolver = Callable[..., Solver]
"""Solver, with its name and seed already given."""


def _let_threads_run() -> None:
    """Pause now and then for other threads, such as one that would cancel.

    Python asks for the GIL only when it has been held for 5 ms on end. Between short searches that hold it,
    NumPy lets it go for an instant, which restarts that count and is over before a waiting thread wakes.
    """
    global _last_pause
    if perf_counter() - _last_pause > _SECONDS_BETWEEN_PAUSES and active_count() > 1:
        sleep(_PAUSE_SECONDS)
        _last_pause = perf_counter()


def _batches(clauses: Iterable[Sequence[int]]) -> Iterator[list[Sequence[int]]]:
    remaining = iter(clauses)
    while batch := list(islice(remaining, _CLAUSES_AT_ONCE)):
        yield batch
