"""What follows from one assumption, found breadth first. A conclusion keeps its first derivation.

A *literal* says of a candidate that it is true (twice its number) or false (one more).
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from nonet.techniques.grid import Mark, SolvingGrid, Unit, bit, members

# Of two houses that give the same conclusion, the earlier here is credited with it.
_ORDER_OF_HOUSES = {"box": 0, "region": 1, "row": 2, "column": 3}


class Choice(NamedTuple):
    """A cell, or a digit in a full house: exactly one of its members is true."""

    cells: int
    digits: int
    unit: Unit | None
    members: list[int]


class Lemma(NamedTuple):
    """Why a branch removed candidates that no true one sees: a pattern, or an inner chain."""

    name: str
    absent: frozenset[Mark]
    """It relies on none of these being a candidate."""
    cleared: Iterable[Mark]
    complexity: int = 0
    identity: Hashable = None
    """The same for the same inner chain in another branch."""


class CandidateGraph:
    """A grid's candidates by number, and how they bear on each other.

    Without `uses_cells`, each digit is on its own.
    """

    def __init__(self, grid: SolvingGrid, *, uses_cells: bool = True) -> None:
        self.grid = grid
        self.marks = [
            (cell, digit)
            for cell, digit in grid.marks(grid.unsolved)
            if grid.masks[cell] != bit(digit) or grid.peers[cell] & grid.places[digit]
        ]
        self.number_of = {mark: number for number, mark in enumerate(self.marks)}
        self.choices: list[Choice] = []
        self.choices_of: list[list[int]] = []
        self.rivals: list[list[int]] = []
        """For each candidate, those that it rules out."""
        known: dict[tuple[int, int], int] = {}
        for number, (cell, digit) in enumerate(self.marks):
            grid.check()
            units = sorted(grid.units_of[cell], key=lambda unit: _ORDER_OF_HOUSES.get(unit.house.kind, 1))
            own = [Choice(1 << cell, -1, None, [])] if uses_cells else []
            own += [Choice(unit.cells, bit(digit), unit, []) for unit in units if unit.is_full]
            for choice in own:
                if known.setdefault(choice[:2], len(self.choices)) == len(self.choices):
                    choice.members.extend(self._numbers(choice.cells, choice.digits))
                    self.choices.append(choice)
            self.choices_of.append([*dict.fromkeys(known[choice[:2]] for choice in own)])
            rivals = [rival for choice in self.choices_of[-1] for rival in self.choices[choice].members]
            rivals += self._numbers(grid.peers[cell] & grid.places[digit], bit(digit))
            self.rivals.append([rival for rival in dict.fromkeys(rivals) if rival != number])

    def _numbers(self, cells: int, digits: int) -> list[int]:
        return [self.number_of[mark] for mark in self.grid.marks(cells, digits)]


class Branch:
    """The literals that follow from one, up to the first contradiction.

    In a dynamic branch a false candidate is really removed, which can leave singles that the grid lacks.
    """

    def __init__(self, graph: CandidateGraph, assumption: int, *, is_dynamic: bool) -> None:
        self.graph, self.assumption, self._is_dynamic = graph, assumption, is_dynamic
        self.support = {assumption: 1 << assumption}
        """For each literal reached, in order, those that it rests on, itself included, as bits."""
        self.causes: dict[int, int | Choice | Lemma] = {}
        """Why each literal holds: a choice with no other member, a true literal that sees it, a lemma."""
        self.contradiction: int | None = None
        """The last literal, if it was reached after its opposite."""
        self._left = [len(choice.members) for choice in graph.choices]
        self._removed: set[int] = set()
        self._waiting = deque([assumption // 2] if assumption % 2 else [])
        if assumption % 2 == 0:
            self._clear_rivals(assumption)
        self.run()

    def run(self) -> None:
        """Go on until nothing more follows."""
        choices, choices_of = self.graph.choices, self.graph.choices_of
        while self._waiting and self.contradiction is None:
            number, made_true = self._waiting.popleft(), []
            for index in choices_of[number]:
                if self._left[index] == 2 and self.contradiction is None:
                    made_true += self._make_last_true(choices[index], number)
                self._left[index] -= self._is_dynamic
            if self._is_dynamic:
                self._removed.add(number)
            for literal in made_true:
                self._clear_rivals(literal)

    def add(self, lemma: Lemma) -> None:
        number_of, support = self.graph.number_of, 0
        for number in self._removed.intersection(map(number_of.get, lemma.absent)):
            support |= self.support[2 * number + 1]
        for number in map(number_of.__getitem__, lemma.cleared):
            if 2 * number + 1 not in self.support:
                self._reach(2 * number + 1, lemma, support)
                self._waiting.append(number)

    def grid(self) -> SolvingGrid:
        """The grid without the candidates that this branch has removed."""
        return self.graph.grid.without(self.graph.marks[number] for number in self._removed)

    def lemmas_under(self, literal: int) -> list[Lemma]:
        causes = map(self.causes.get, members(self.support[literal]))
        return [cause for cause in causes if isinstance(cause, Lemma)]

    def _make_last_true(self, choice: Choice, number: int) -> list[int]:
        """Without candidate `number` the choice has one member left. Returns its literal, if new."""
        [last] = (other for other in choice.members if other != number and other not in self._removed)
        if 2 * last in self.support:
            return []
        support = 0
        for other in choice.members:
            support |= 0 if other == last else self.support[2 * other + 1]
        self._reach(2 * last, choice, support)
        return [2 * last]

    def _clear_rivals(self, literal: int) -> None:
        for rival in self.graph.rivals[literal // 2]:
            if 2 * rival + 1 not in self.support and self.contradiction is None:
                self._reach(2 * rival + 1, literal, self.support[literal])
                self._waiting.append(rival)

    def _reach(self, literal: int, cause: int | Choice | Lemma, support: int) -> None:
        self.support[literal] = support | 1 << literal
        self.causes[literal] = cause
        if literal ^ 1 in self.support:
            self.contradiction = literal
