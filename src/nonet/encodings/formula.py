"""A CNF under construction, and what its variables mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import count

import numpy as np

from nonet.encodings.at_most_one import SCHEMES
from nonet.encodings.clauses import Clauses, RepeatedPattern, grouped
from nonet.limits import check_candidates, check_clauses
from nonet.model.arrays import CandidateArrays, Integers


class Formula:
    """Clauses over DIMACS literals. Variables 1 to `cell_variables` each put one digit in one cell.

    What is already decided has no variable of its own: its literal is `true` or `-true`.
    Both may be used like any other literal, and `add` simplifies them away.
    """

    def __init__(
        self, candidates: CandidateArrays, amo: str = "auto", check: Callable[[], None] = lambda: None
    ) -> None:
        check_candidates(len(candidates.indices))
        self.candidates = candidates
        self.layout = candidates.layout
        self.box = self.layout.box
        self.size = self.layout.digit_count
        self.amo = amo
        self.cell_variables = self.variable_count = len(candidates.indices)
        self._grid_variables = self.cell_variables
        if self.layout.has_extra_cells:
            self._grid_variables = int(np.searchsorted(candidates.indices, len(self.layout.grid.positions)))
        self.prefers_false = False
        """A hint for the solver: most variables are false, so guessing false pays."""
        self.check = check
        self._patterns: list[RepeatedPattern] = []
        self._in_patterns = 0
        self._listed: list[Sequence[int]] = []
        self._guards: tuple[int, ...] = ()
        self._true = 0
        if self.cell_variables < len(candidates.decided) * self.size:
            self._define_true()  # Now, so that `literal` never adds a clause behind a solver's back.

    @property
    def clauses(self) -> Clauses:
        """The clauses so far."""
        return Clauses([*self._patterns, tuple(self._listed)])

    @property
    def true(self) -> int:
        """A literal that always holds."""
        return self._true or self._define_true()

    def new_variable(self) -> int:
        """A variable that no clause has used yet."""
        self.variable_count += 1
        return self.variable_count

    def literal(self, index: int, digit: int) -> int:
        """The literal for "the cell at `index` holds `digit`"."""
        if variable := self._variables_of(index).get(digit):
            return variable
        return self.true if digit and self.candidates.decided[index] == digit else -self.true

    def digits(self, index: int) -> list[int]:
        """The digits that the cell at `index` may hold, rising."""
        decided = int(self.candidates.decided[index])
        return [decided] if decided else list(self._variables_of(index))

    def add(self, clause: Iterable[int]) -> None:
        """Require at least one of these literals."""
        literals = (*clause, *self._guards)
        if self._true:
            if self._true in literals:
                return
            if -self._true in literals:
                literals = tuple(literal for literal in literals if literal != -self._true)
        self._listed.append(literals)
        if not len(self._listed) % 4096:
            self._check_growth()

    def at_most_one(self, literals: Iterable[int]) -> None:
        """Forbid any two of these literals, by the formula's at-most-one scheme."""
        possible = [literal for literal in literals if literal != -self._true]
        if self._true in possible:
            possible.remove(self._true)
            for literal in possible:
                self.add([-literal])
        elif len(possible) > 1:
            for clause in SCHEMES[self.amo](possible, self.new_variable):
                self.add(clause)

    def exactly_one(self, literals: Iterable[int]) -> None:
        """Require one of these literals, and forbid any two."""
        listed = list(literals)
        self.add(listed)
        self.at_most_one(listed)

    @contextmanager
    def guarded(self, *selectors: int) -> Iterator[None]:
        """Clauses added within this block bind only while all the selectors are true."""
        outer = self._guards
        self._guards = (*outer, *(-selector for selector in selectors))
        try:
            yield
        finally:
            self._guards = outer

    def add_groups(
        self, keys: Integers, literals: Integers, *, at_least_one: bool = True, at_most_one: bool = True
    ) -> None:
        """In bulk: constrain each group of literals that have the same key."""
        for positions in grouped(keys):
            table = literals[positions]
            groups, length = table.shape
            if at_least_one:
                self.add_pattern(np.arange(1, length + 1)[None], table)
            if at_most_one and length > 1:
                patterns, extra = _at_most_one_patterns(self.amo, length)
                table = np.hstack([table, self.new_variables(groups * extra).reshape(groups, extra)])
                for pattern in patterns:
                    self.add_pattern(pattern, table)

    def add_pattern(self, pattern: Integers, table: Integers) -> None:
        """In bulk: the clauses of `pattern` for each row of `table`, with `k` for the row's kth literal."""
        self._patterns.append(RepeatedPattern(pattern, table, self._guards))
        self._in_patterns += len(self._patterns[-1])
        self._check_growth()

    def new_variables(self, number: int) -> Integers:
        """In bulk: that many new variables."""
        self.variable_count += number
        return np.arange(self.variable_count - number + 1, self.variable_count + 1, dtype=np.int32)

    def chosen(self, model: Iterable[int]) -> list[int]:
        """The grid's variables that a model makes true. Their negations, as a clause, block that grid."""
        last = self._grid_variables
        return [literal for literal in model if 0 < literal <= last]

    def decode(self, model: Iterable[int]) -> list[int]:
        """The cells that a model stands for, extra ones included, and 0 where it chooses no digit."""
        last = self.cell_variables
        return self.candidates.filled(np.array([true for true in model if 0 < true <= last], np.intp) - 1)

    def _check_growth(self) -> None:
        self.check()
        check_clauses(self._in_patterns + len(self._listed))

    def _define_true(self) -> int:
        self._true = self.new_variable()
        self._listed.append((self._true,))
        return self._true

    def _variables_of(self, index: int) -> dict[int, int]:
        variables = self._cell_tables[index]
        if variables is None:
            start, end = np.searchsorted(self.candidates.indices, np.array([index, index + 1], np.int32))
            digits = (self.candidates.digits[start:end] + 1).tolist()
            variables = self._cell_tables[index] = dict(zip(digits, count(int(start) + 1)))
        return variables

    @cached_property
    def _cell_tables(self) -> list[dict[int, int] | None]:
        """Each cell's variable for each open digit, filled in as cells are asked about."""
        return [None] * len(self.candidates.decided)


@lru_cache(maxsize=512)
def _at_most_one_patterns(amo: str, length: int) -> tuple[list[Integers], int]:
    """A scheme's clauses over literals 1 to `length`, a pattern for each width; and its number of extras."""
    extras = count(length + 1)
    by_width: dict[int, list[Sequence[int]]] = {}
    for clause in SCHEMES[amo](range(1, length + 1), extras.__next__):
        by_width.setdefault(len(clause), []).append(clause)
    return [np.array(clauses, np.int16) for clauses in by_width.values()], next(extras) - length - 1
