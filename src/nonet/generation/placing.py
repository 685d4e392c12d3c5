"""Lines, dots and outside clues that are true of a grid, laid so that none covers or crosses another."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from itertools import pairwise
from math import ceil

from nonet.board import Board
from nonet.generation.clues import CLUE_KINDS, Clue, ClueKind, Shape
from nonet.generation.room import Room, room_for, room_taken
from nonet.generation.seeds import SeededRandom
from nonet.rules import Rule

_FEWEST_OF_A_KIND = 3
_CHANCE = 1.5
"""Added at random to a clue's appeal, up to this much."""
_COST_OF_A_BEND, _COST_OF_A_SLANT = 0.2, 0.1


class Clues:
    """Clues of the named kinds: a `share` of those for which there is room.

    The more `gentleness`, from 0 to 1, the more it prefers those that tell much.
    """

    def __init__(
        self,
        blank: Board,
        grid: Sequence[int],
        names: Sequence[str],
        share: float,
        gentleness: float,
        rng: SeededRandom,
    ) -> None:
        self._blank, self._share, self._rng = blank, share, rng
        self._pools = [
            [
                each
                for kind in CLUE_KINDS[name]
                for each in _true_clues(kind, blank, grid, max(0, 2 * gentleness - 1))
            ]
            for name in names
        ]
        self._laid: list[list[Clue]] = [[] for _ in names]

    def rules(self) -> list[Rule]:
        in_order = (sorted(clues, key=lambda clue: clue.cells) for clues in self._laid)
        return [rule for clues in in_order for clue in clues if (rule := clue.rule)]

    def lay(self, cells: Collection[int]) -> bool:
        """New clues in place of those on these cells. False if some kind found no room."""
        freed = {*map(self._blank.layout.positions.__getitem__, cells)}
        kept = [[clue for clue in clues if freed.isdisjoint(clue.cells)] for clues in self._laid]
        taken = room_taken(self._blank).union(*(_room(clue) for clues in kept for clue in clues))
        added: list[list[Clue]] = [[] for _ in kept]
        # The kinds take turns, so that each gets some of the best places.
        turns = [(new, self._fitting(pool, taken)) for new, pool in zip(added, self._pools, strict=True)]
        while turns:
            new, fitting = turn = turns.pop(0)
            if clue := next(fitting, None):
                new.append(clue)
                turns.append(turn)
        self._laid = [
            old + new[: max(ceil(self._share * len(new)), _FEWEST_OF_A_KIND - len(old))]
            for old, new in zip(kept, added, strict=True)
        ]
        return all(self._laid)

    def loosened(self) -> Clues:
        """A copy in which a clue is shorter, or else gone. Each kind keeps enough to earn its name."""
        place, gone = self._rng.pick(
            [(place, clue) for place, clues in enumerate(self._laid) for clue in clues]
        )
        kept = [clue for clue in self._laid[place] if clue is not gone]
        ends = gone.cells[1:], gone.cells[:-1]
        shorter = [clue for clue, _ in self._pools[place] if clue.cells in ends]
        if shorter or len(kept) < _FEWEST_OF_A_KIND:
            kept.append(self._rng.pick(shorter or [gone]))
        looser = copy(self)
        looser._laid = [*self._laid[:place], kept, *self._laid[place + 1 :]]
        return looser

    def _fitting(self, pool: Sequence[tuple[Clue, float]], taken: Room) -> Iterator[Clue]:
        """The clues for which there is still room, the most appealing first. Each takes its room."""
        for clue, _ in sorted(pool, key=lambda each: -each[1] - _CHANCE * self._rng.fraction()):
            if taken.isdisjoint(room := _room(clue)):
                taken |= room
                yield clue


def _room(clue: Clue) -> Room:
    return room_for(clue.kind.rule, clue.cells)


def _true_clues(
    kind: ClueKind, blank: Board, grid: Sequence[int], care: float
) -> Iterator[tuple[Clue, float]]:
    """Each with its appeal."""
    layout, lengths = blank.layout, kind.lengths
    face_at = dict(zip(layout.positions, map(layout.face_value, grid), strict=True)).__getitem__

    def may_grow(cells: Shape) -> bool:
        return len(cells) <= lengths[-1] and kind.may_start([*map(face_at, cells)], layout)

    for cells in kind.shapes(blank, may_grow):
        faces = [*map(face_at, cells)]
        if len(cells) in lengths and (label := kind.label(faces, layout)) is not None:
            yield Clue(kind, cells, label), care * kind.appeal(faces, layout) - _untidiness(cells)


def _untidiness(cells: Shape) -> float:
    steps = [(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(cells)]
    bends = sum(first != second for first, second in pairwise(steps))
    return _COST_OF_A_BEND * bends + _COST_OF_A_SLANT * sum(map(all, steps))
