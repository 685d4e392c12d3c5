"""A primitive made ready for one board, and the three simplest kinds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from nonet.encodings.rules.gates import Gates
from nonet.encodings.rules.numbers import Number, add_up

Masks = Sequence[int]
"""For each cell of a constraint, the digits that it may hold."""


class Constraint(ABC):
    cells: Sequence[int]

    needed = 0
    """The digits that the last `narrowed` found to be in the cells, one way or another."""

    @abstractmethod
    def narrowed(self, masks: Masks) -> Masks | None:
        """The masks less some digits that cannot work, or None if nothing can. They only ever shrink.

        It may overlook things while a cell is open, but not once all are decided.
        """

    @abstractmethod
    def write(self, gates: Gates) -> None:
        """Add the clauses."""


class Consequence(Constraint):
    """A constraint that can be the consequence of a condition."""

    @abstractmethod
    def write(self, gates: Gates, unless: Sequence[int] = ()) -> None:
        """Add clauses that bind unless one of these literals holds."""


class Restriction(Consequence):
    """A cell holds one of some digits."""

    def __init__(self, cell: int, mask: int) -> None:
        self.cells = (cell,)
        self.mask = mask

    def narrowed(self, masks: Masks) -> Masks | None:
        return (masks[0] & self.mask,) if masks[0] & self.mask else None

    def write(self, gates: Gates, unless: Sequence[int] = ()) -> None:
        [cell] = self.cells
        if unless:
            gates.add((*unless, *gates.choices(cell, self.mask)))
        else:
            for literal in gates.choices(cell, ~self.mask):
                gates.add((-literal,))


class Presence(Constraint):
    """Each of some digits is in at least so many of the cells."""

    def __init__(self, cells: Sequence[int], times: Mapping[int, int]) -> None:
        self.cells = cells
        self._times = times
        self.needed = sum(1 << (digit - 1) for digit in times)

    def narrowed(self, masks: Masks) -> Masks | None:
        spare = sum(1 for mask in masks if mask & self.needed) - sum(self._times.values())
        if spare < 0:
            return None
        if not spare:
            masks = [mask & self.needed or mask for mask in masks]
        for digit, times in self._times.items():
            bit = 1 << (digit - 1)
            places = sum(1 for mask in masks if mask & bit)
            if places < times:
                return None
            if places == times:
                masks = [mask & bit or mask for mask in masks]
        return masks

    def write(self, gates: Gates) -> None:
        for digit, times in self._times.items():
            places = gates.places(self.cells, digit)
            if times == 1:
                gates.add(places)
            elif times > len(places):
                gates.add(())
            else:
                add_up(gates, [Number([0, 1], [place], gates.true) for place in places], times, len(places))


class Conditional(Constraint):
    """Where all of some restrictions are met, another constraint holds."""

    def __init__(self, conditions: Sequence[Restriction], then: Consequence) -> None:
        self.cells = [*(condition.cells[0] for condition in conditions), *then.cells]
        self._conditions = conditions
        self._then = then

    def narrowed(self, masks: Masks) -> Masks | None:
        doubtful = []
        for place, condition in enumerate(self._conditions):
            if not masks[place] & condition.mask:
                return masks
            if masks[place] & ~condition.mask:
                doubtful.append(place)
        if len(doubtful) > 1:
            return masks
        count = len(self._conditions)
        consequence = self._then.narrowed(masks[count:])
        if not doubtful:
            return None if consequence is None else [*masks[:count], *consequence]
        narrowed = list(masks)
        if consequence is None:
            narrowed[doubtful[0]] &= ~self._conditions[doubtful[0]].mask
        return narrowed

    def write(self, gates: Gates) -> None:
        if all(gates.mask(condition.cells[0]) & condition.mask for condition in self._conditions):
            unless = [-gates.is_in(condition.cells[0], condition.mask) for condition in self._conditions]
            self._then.write(gates, [literal for literal in unless if literal != -gates.true])
