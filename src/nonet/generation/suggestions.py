"""Clues that would make a draft unique, or narrow it most.

The draft's solutions are listed once, and each place for a clue sorts them by what the clue would say there.
Where they are too many to list, a sample ranks the clues, and the most promising are counted.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import ParseError
from nonet.generation.clues import CLUE_KINDS, GIVEN, Clue, ClueKind, Label
from nonet.generation.room import room_for, room_taken
from nonet.generation.seeds import SeededRandom
from nonet.masks import mask_digits
from nonet.messages import quoted
from nonet.model import CandidateGrid, Model
from nonet.solvers import checked
from nonet.solvers.probing import open_prober
from nonet.solvers.protocol import Backend, Digits

MOST_LISTED = 5000
_SAMPLE = 200
_MOST_COUNTED = 60
_MOST_CELLS = 3
"""Of a suggested line or cage."""
_USUAL = ("given", "kropki", "cage")
_OTHER_NAMES = {"digit": "given", "dot": "kropki", "killer": "cage", "thermometer": "thermo"}


class Suggestion(NamedTuple):
    clue: Clue
    solutions: int | None
    """How many the draft has with the clue. None if they were not counted to the end."""

    def __str__(self) -> str:
        left = "many" if self.solutions is None else f"{self.solutions:,}"
        return f"{self.clue}: {'unique' if self.solutions == 1 else f'{left} solutions'}"


def kinds_called(names: str | Iterable[str]) -> list[ClueKind]:
    found: list[ClueKind] = []
    for name in (re.split("[,+]", names) if isinstance(names, str) else [*names]) or [""]:
        plain = re.sub("[ _]", "-", str(name).strip().lower())
        plain = re.sub("(?<=ch)es$|s$", "", plain)
        if not (kinds := CLUE_KINDS.get(_OTHER_NAMES.get(plain, plain))):
            raise ParseError(
                f"no kind of clue is called {quoted(str(name).strip())}; choose from {', '.join(CLUE_KINDS)}"
            )
        found += kinds
    return [*dict.fromkeys(found)]


def suggestions(
    backend: Backend, draft: Board, kinds: Sequence[ClueKind] | None, deadline: Deadline
) -> Iterator[Suggestion]:
    """Those that leave the fewest solutions first, and among equals by the order of the kinds.

    The usual kinds are givens, dots, cages and whatever others the draft has.
    """
    if kinds is None:
        used = {type(rule) for rule in draft.rules}
        own = [name for name, family in CLUE_KINDS.items() if any(kind.rule in used for kind in family)]
        kinds = kinds_called([*_USUAL, *own])
    total = checked.count(backend, draft, MOST_LISTED + 1, deadline)
    if not total:
        raise checked.unsolvable(draft)
    if total == 1:
        return iter(())
    if total > MOST_LISTED:
        return _from_a_sample(backend, draft, kinds, deadline)
    solutions = sorted(solution.cells for solution in checked.solutions(backend, draft, total, deadline))
    return _fewest_first(Suggestion(*each) for each in _tallies(draft, solutions, kinds, deadline))


def _fewest_first(found: Iterable[Suggestion]) -> Iterator[Suggestion]:
    """A unique one does not wait for the others."""
    others = []
    for suggestion in found:
        if suggestion.solutions == 1:
            yield suggestion
        else:
            others.append(suggestion)
    yield from sorted(others, key=lambda suggestion: suggestion.solutions or MOST_LISTED)


def _tallies(
    draft: Board, solutions: Sequence[Digits], kinds: Sequence[ClueKind], deadline: Deadline
) -> Iterator[tuple[Clue, int]]:
    """Each clue for which there is room, and that some solutions obey but not all, with their number."""
    layout, taken = draft.layout, room_taken(draft)
    faces = [0, *layout.digits]
    columns = {
        cell: [*map(faces.__getitem__, column)]
        for cell, column in zip(layout.positions, zip(*solutions, strict=True), strict=True)
    }
    settled = {cell for cell, column in columns.items() if len(set(column)) == 1}
    for kind in kinds:
        for cells in kind.shapes(draft, lambda cells: len(cells) <= _MOST_CELLS):
            if settled.issuperset(cells) or not taken.isdisjoint(room_for(kind.rule, cells)):
                continue
            deadline.check()
            tally: dict[Label | None, int] = {}
            for digits, times in Counter(zip(*map(columns.__getitem__, cells), strict=True)).items():
                label = kind.label(digits, layout)
                tally[label] = tally.get(label, 0) + times
            for label, times in tally.items():
                if label is not None and times < len(solutions):
                    yield Clue(kind, cells, label), times


def _from_a_sample(
    backend: Backend, draft: Board, kinds: Sequence[ClueKind], deadline: Deadline
) -> Iterator[Suggestion]:
    tallies = _tallies(draft, _sample(backend, draft, deadline), kinds, deadline)
    ranked = sorted(tallies, key=lambda tally: tally[1])

    def counted(place: int, clue: Clue, times: int) -> Suggestion:
        # A given that only one of the sample obeys may be unique, however far down it stands.
        if place >= _MOST_COUNTED and not (clue.kind is GIVEN and times == 1):
            return Suggestion(clue, None)
        count = checked.count(backend, clue.added_to(draft), MOST_LISTED, deadline)
        return Suggestion(clue, count if count < MOST_LISTED else None)

    return _fewest_first(counted(place, *tally) for place, tally in enumerate(ranked))


def _sample(backend: Backend, draft: Board, deadline: Deadline) -> Sequence[Digits]:
    """Solutions that lie far apart, and between them show every digit that a cell can hold."""
    rng, digits = SeededRandom("sample"), range(1, draft.size + 1)
    masks = CandidateGrid(Model(draft, deadline.check, rules=())).masks
    wanted = [
        (index, digit)
        for index, given in enumerate(draft.cells)
        if not given
        for digit in mask_digits(masks[index])
    ]
    found: set[tuple[int, ...]] = set()
    seen: set[tuple[int, int]] = set()
    with closing(open_prober(backend, draft, deadline, keep_givens=True)) as prober:
        for index, digit in rng.shuffled(wanted):
            if len(found) < _SAMPLE or (index, digit) not in seen:
                prober.prefer([1 << rng.pick(digits) >> 1 for _ in draft.cells])
                if grid := prober.avoiding(draft.cells, index, [other for other in digits if other != digit]):
                    found.add(tuple(grid))
                    seen.update(enumerate(grid))
    return sorted(found)
