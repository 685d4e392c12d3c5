"""Short forcing chains through clues: suppose a digit, and follow singles and cases to a contradiction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from nonet.techniques.grid import Finding, Mark, Unit, bit, cell_set, members
from nonet.techniques.variants.cases import union
from nonet.techniques.variants.clues import Clue, Survey
from nonet.techniques.variants.grid import Lead, VariantGrid
from nonet.techniques.variants.telling import concluded, joined

FORCING_CHAIN = "forcing chain"
_MOST_ROUNDS = 6


class _Event(NamedTuple):
    """Something that would follow. With nothing removed, it is the contradiction."""

    cause: Clue | Unit | None
    """None stands for the cell's own marks."""
    mark: Mark | None
    """The digit that it places; or the cell (with 0) or digit (with -1) that has nothing left."""
    removed: int
    rests_on: int
    """The removed candidates that it needs. For a clue, all that were gone at the time."""


_Chain = list[tuple[_Event, int]]
"""Events in order, each with those of its removals that later ones need."""


def forcing_chain(grid: VariantGrid, clues: Sequence[Clue], *, longest: int) -> Iterator[Lead]:
    """The shortest first. `longest` counts the consequences between the supposition and the contradiction."""
    surveyed = [(clue, survey) for clue in clues if not clue.has_extra_cells and (survey := clue.survey)]
    marks = sorted(grid.listing(grid.live), key=lambda mark: grid.masks[mark[0]].bit_count())
    suppositions = [_Supposition(grid, surveyed, mark) for mark in marks]
    for _ in range(min(longest + 1, _MOST_ROUNDS)):
        chains = [chain for each in suppositions if (chain := each.advance()) and len(chain) <= longest + 2]
        for chain in sorted(chains, key=len):
            mark = chain[0][0].mark
            assert mark
            lead = grid.lead(
                FORCING_CHAIN, grid.bits_of([mark]), 1 << mark[0], partial(_told, grid, chain), 0
            )
            yield lead._replace(surcharge=max(len(chain) - 4, 0))
        suppositions = [each for each in suppositions if each.fresh]


class _Supposition:
    def __init__(self, grid: VariantGrid, clues: Sequence[tuple[Clue, Survey]], mark: Mark) -> None:
        self._grid, self._clues = grid, clues
        self._events: list[_Event] = []
        self._gone = self._filled = self.fresh = 0
        self._place(None, mark, 0)

    def advance(self) -> _Chain | None:
        """One more round of consequences, and the chain if those end in a contradiction."""
        self._grid.check()
        fresh, self.fresh = self.fresh, 0
        if end := self._singles(fresh) or self._cases(fresh):
            self.fresh = 0
            return self._traced(end)
        return None

    def _place(self, cause: Unit | None, mark: Mark, rests_on: int) -> None:
        grid, (cell, digit) = self._grid, mark
        if not self._filled >> cell & 1 and not self._gone & grid.candidates(1 << cell, digit):
            self._filled |= 1 << cell
            removed = grid.candidates(1 << cell) ^ grid.candidates(
                grid.peers[cell] & grid.unsolved | 1 << cell, digit
            )
            self._record(_Event(cause, mark, removed & grid.live & ~self._gone, rests_on))

    def _record(self, event: _Event) -> None:
        self._events.append(event)
        self._gone |= event.removed
        self.fresh |= event.removed

    def _singles(self, fresh: int) -> _Event | None:
        grid, gone = self._grid, self._gone
        left = grid.live & ~gone
        for cell in members(grid.unsolved & ~grid.cells_with(left)):
            return _Event(None, (cell, 0), 0, gone & grid.candidates(1 << cell))
        hidden = []
        for digit in grid.all_digits:
            lost, places = grid.cells_with(fresh, digit), grid.cells_with(left, digit)
            for unit in grid.full_units if lost else ():
                if unit.cells & lost and not (here := unit.cells & places) & here - 1:
                    rests_on = gone & grid.candidates(unit.cells, digit)
                    if not here:
                        return _Event(unit, (-1, digit), 0, rests_on)
                    hidden.append((unit, (here.bit_length() - 1, digit), rests_on))
        for mark in grid.listing(left & grid.candidates(grid.singles_after(gone) & ~self._filled)):
            self._place(None, mark, gone & grid.candidates(1 << mark[0]))
        for single in hidden:
            self._place(*single)
        return None

    def _cases(self, fresh: int) -> _Event | None:
        for clue, survey in self._clues:
            if clue.span & fresh:
                gone = self._gone & clue.span
                if (removed := survey.agreed_without(gone)) == -1:
                    return _Event(clue, None, 0, gone)
                if removed := removed & self._grid.live & ~self._gone & ~survey.always:
                    self._record(_Event(clue, None, removed, gone))
        return None

    def _traced(self, end: _Event) -> _Chain:
        chain, needed = [(end, 0)], _grounds(end, -1)
        for event in reversed(self._events):
            if used := event.removed & needed:
                chain.append((event, used))
                needed |= _grounds(event, used)
        return chain[::-1]


def _grounds(event: _Event, used: int) -> int:
    """The removals without which the event would not have removed these."""
    if not isinstance(event.cause, Clue):
        return event.rests_on
    survey = event.cause.survey
    assert survey
    grounds = 0
    for needs, removed in zip(survey.needs, survey.removals, strict=True):
        if used & ~removed:
            starved = [need for need in needs if not need & ~event.rests_on]
            grounds |= min(starved, key=lambda need: (need & ~grounds).bit_count())
    return grounds


def _told(grid: VariantGrid, chain: _Chain, lead: Lead) -> Finding:
    placed = [event.mark for event, _ in chain[:-1] if event.mark]
    (cell, digit), *_ = placed
    (end, _), clauses = chain[-1], []
    singles = cell_set(event.mark[0] for event, _ in chain[1:-1] if event.mark and not event.cause)
    for event, used in chain[1:-1]:
        if event.mark:
            causes = [
                c.name
                for c, gone in ((e.cause, u) for e, u in chain)
                if isinstance(c, Clue) and gone & event.rests_on
            ]
            why = f"by {joined([*dict.fromkeys(causes)])}" if causes else "its last mark"
            why = f"its one place in {event.cause}" if event.cause else why
            clauses.append(f"{grid.named(1 << event.mark[0])} would be {grid.shown(event.mark[1])} ({why})")
        elif (lost := used & ~grid.candidates(singles)) and isinstance(event.cause, Clue):
            digits_in: dict[int, int] = {}
            for loser, each in grid.listing(lost):
                digits_in[loser] = digits_in.get(loser, 0) | bit(each)
            cells_with: dict[int, int] = {}
            for loser, mask in digits_in.items():
                cells_with[mask] = cells_with.get(mask, 0) | 1 << loser
            losses = [f"{grid.spelled(mask)} from {grid.named(cells)}" for mask, cells in cells_with.items()]
            opening = f"{event.cause.name} would take"
            if clauses and clauses[-1].startswith(opening):
                clauses[-1] += f", then {joined(losses)}"
            else:
                clauses.append(f"{opening} {joined(losses)}")
    if isinstance(end.cause, Clue):
        clauses.append(f"{end.cause.name} could not be filled")
    elif end.mark and end.cause:
        clauses.append(f"{end.cause} would have no place for {grid.shown(end.mark[1])}")
    elif end.mark:
        clauses.append(f"{grid.named(1 << end.mark[0])} would have no digit left")
    clues = [*dict.fromkeys(event.cause for event, _ in chain if isinstance(event.cause, Clue))]
    eliminations = [] if lead.placements else [(cell, digit)]
    emptied = [end.mark[0]] if end.mark and not end.cause else []
    return Finding(
        f"if {grid.named(1 << cell)} were {grid.shown(digit)}, then {joined(clauses)}",
        placed,
        eliminations,
        lead.placements,
        [*dict.fromkeys(event.cause for event, _ in chain if isinstance(event.cause, Unit))],
        conclusion=concluded(grid, lead.placements, eliminations),
        where=f"what follows from each mark of {grid.named(1 << cell)}",
        cells=members(
            grid.unsolved & (union(clue.area for clue in clues) | cell_set([*emptied, *dict(placed)]))
        ),
        rules=[*{id(rule): rule for clue in clues for rule in clue.rules}.values()],
        areas=[clue.cells for clue in clues],
    )
