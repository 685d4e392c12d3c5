"""Clues that compete for digits: a combination that starves a neighbour, and cages that pair up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from nonet.masks import mask_digits
from nonet.techniques.grid import Finding, Mark, Unit, bit, cell_set, members
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, union
from nonet.techniques.variants.clues import Clue, Survey
from nonet.techniques.variants.forty_five import Leftover
from nonet.techniques.variants.grid import Lead, VariantGrid
from nonet.techniques.variants.telling import bears_out, either, elsewhere, finding, joined, listing_cases

BLOCKED = "blocked combination"
KILLER_SETS = {2: "killer pair", 3: "killer triple"}

_MOST_BLOCKED = 4
"""The most cases that one sentence rules out."""
_MOST_DIGITS_SPELLED = 20
_MOST_CASES_BLOCKED, _MOST_CASES_BLOCKING = 30, 12

_Victim = int | tuple[Unit, int] | Clue
"""What a case would leave with nothing: a cell, a digit in a house, or another clue."""


def blocked(clues: Iterable[Clue], rivals: Sequence[Clue] = ()) -> Iterator[Lead]:
    """Without the cases that would starve a cell, a house or a rival, the rest agree on something."""
    surveyed = [
        (rival, survey)
        for rival in rivals
        if (survey := rival.survey) and len(survey.cases) <= _MOST_CASES_BLOCKING
    ]
    for clue in clues:
        grid = clue.grid
        grid.check()
        if not (survey := clue.survey) or not 1 < len(survey.cases) <= _MOST_CASES_BLOCKED:
            continue
        reach = union(survey.removals) & grid.live
        near = [(rival, other) for rival, other in surveyed if reach & rival.span and rival is not clue]
        victims = {
            number: victim
            for number in range(len(survey.cases))
            if (victim := _victim(grid, survey, number, near)) is not None
        }
        if not victims or not (news := _agreed(survey, victims) & grid.live & ~survey.always):
            continue
        # One point: the fewest blocked cases that settle anything, with all that they settle.
        most = min(_MOST_BLOCKED, _MOST_DIGITS_SPELLED // len(survey.cases[0].marks))
        targets = members(news & clue.span or news)
        against = [
            [number for number in victims if not survey.removals[number] >> target & 1] for target in targets
        ]
        for needed in {tuple(numbers): None for numbers in against if len(numbers) <= most}:
            gone = _agreed(survey, needed) & grid.live
            tell = partial(_told, clue, survey, {number: victims[number] for number in needed})
            yield grid.lead(
                BLOCKED,
                gone & (clue.span if news & clue.span else news),
                clue.area,
                tell,
                len(survey.cases) + 3 * len(needed),
            )


def _agreed(survey: Survey, without: Iterable[int]) -> int:
    common, skipped = -1, {*without}
    for number, removed in enumerate(survey.removals):
        common &= -1 if number in skipped else removed
    return common


def _victim(
    grid: VariantGrid, survey: Survey, number: int, rivals: Sequence[tuple[Clue, Survey]]
) -> _Victim | None:
    removed = survey.removals[number] & grid.live
    left = grid.live ^ removed
    if emptied := grid.unsolved & ~grid.cells_with(left):
        return members(emptied)[0]
    for digit in grid.all_digits:
        if lost := grid.cells_with(removed, digit):
            places = grid.places[digit] ^ lost
            for unit in grid.full_units:
                if unit.cells & lost and not unit.cells & places:
                    return unit, digit
    own = survey.needs[number]
    for rival, other in rivals:
        if removed & rival.span and not any(
            all(need & left & ~theirs for need in needs) and all(need & left & ~theirs for need in own)
            for needs, theirs in zip(other.needs, other.removals, strict=True)
        ):
            return rival
    return None


def _told(clue: Clue, survey: Survey, victims: dict[int, _Victim], lead: Lead) -> Finding:
    grid = clue.grid
    left = [case for number, case in enumerate(survey.cases) if number not in victims]
    labels_differ = len({*map(clue.label, survey.cases)}) == len(survey.cases)
    if is_plain := labels_differ and bool(clue.summary(survey.cases)):
        kept = {*map(clue.label, left)}

        def follows(cases: Sequence[Case]) -> bool:
            same = len(cases) == len(survey.cases)
            return same and bears_out(grid, lead, [case for case in cases if clue.label(case) in kept])

        reason, pattern = listing_cases(clue, survey.cases, follows)
    else:
        in_order = listed(map(grid.layout.name_of, survey.cases[0].marks))
        reason = f"{clue.statement()}, and the marks of {in_order} leave {len(survey.cases)} ways"
        pattern = grid.marks(clue.area)
    cases_of: dict[_Victim, list[str]] = {}
    for number, victim in victims.items():
        cases_of.setdefault(victim, []).append(
            (clue.label if labels_differ else clue.in_full)(survey.cases[number])
        )
    harms, cells = [], clue.area
    rivals: list[Clue] = []
    units: list[Unit] = []
    for victim, labels in cases_of.items():
        if isinstance(victim, int):
            harm = f"empty {grid.named(1 << victim)} ({either(grid, grid.masks[victim])})"
            pattern, cells = pattern + grid.marks(1 << victim), cells | 1 << victim
        elif isinstance(victim, tuple):
            unit, digit = victim
            harm = f"leave no {grid.shown(digit)} in {unit}"
            pattern, units = pattern + grid.marks(unit.cells, bit(digit)), [*units, unit]
        else:
            harm = f"clash with {_with_cases(victim)}"
            rivals, cells = [*rivals, victim], cells | victim.area
        harms.append(f"{listed(labels, 'or')} would {harm}")
    reason += f", but {joined(harms)}"
    if not is_plain and (rest := clue.summary(left)):
        reason += f", which leaves {rest}"
    return finding(lead, reason, [clue, *rivals], cells=cells, pattern=pattern, units=units)


def _with_cases(clue: Clue) -> str:
    """`the 5 cage at r1c1 (1+4 or 2+3)`."""
    summary = clue.summary(clue.survey.cases) if clue.survey else None
    return f"{_introduced(clue)} ({summary})" if summary else _introduced(clue)


def _introduced(clue: Clue) -> str:
    return (
        f"the {clue.technique} {clue.name} [{clue.statement()}]" if isinstance(clue, Leftover) else clue.name
    )


class _Holder(NamedTuple):
    """Cells of one house that hold, for each of their cases, at least these digits."""

    cells: int
    held: frozenset[int]
    clue: Clue | None = None


def killer_set(grid: VariantGrid, clues: Sequence[Clue], *, size: int) -> Iterator[Lead]:
    """So many cages or cells of a house each need one of as many digits, and so use them all."""
    for unit in grid.units:
        grid.check()
        empty = unit.cells & grid.unsolved
        holders = [holder for clue in clues if (holder := _holder(clue, empty))]
        if not holders:
            continue
        for cell in members(empty):
            if grid.masks[cell].bit_count() <= size:
                holders.append(
                    _Holder(1 << cell, frozenset(bit(digit) for _, digit in grid.marks(1 << cell)))
                )
        missing = [bit(digit) for digit in grid.all_digits if grid.places[digit] & empty]
        for digits in map(sum, combinations(missing, size)):
            needy = [holder for holder in holders if all(held & digits for held in holder.held)]
            for chosen in combinations(needy, size):
                cells = union(holder.cells for holder in chosen)
                are_apart = cells.bit_count() == sum(holder.cells.bit_count() for holder in chosen)
                if chosen[0].clue and are_apart and (cleared := grid.marks(empty & ~cells, digits)):
                    tell = partial(_told_of_set, grid, unit, chosen, digits, cleared)
                    yield grid.lead(KILLER_SETS[size], grid.bits_of(cleared), 0, tell, cells.bit_count())


def _holder(clue: Clue, house: int) -> _Holder | None:
    cells = clue.area & house
    if cells.bit_count() < 2 or not (survey := clue.survey) or len(survey.cases) > _MOST_CASES_BLOCKING:
        return None
    held = frozenset(
        union(bit(digit) for digit, where in places if not where & ~house) for places in survey.places
    )
    return _Holder(cells, held, clue) if all(held) else None


def _told_of_set(
    grid: VariantGrid,
    unit: Unit,
    holders: Sequence[_Holder],
    digits: int,
    cleared: Sequence[Mark],
    lead: Lead,
) -> Finding:
    names = []
    for cells, held, clue in holders:
        sets = ("+".join(str(grid.shown(digit)) for digit in each) for each in sorted(map(mask_digits, held)))
        names.append(f"{_introduced(clue) if clue else grid.named(cells)} ({listed(sets, 'or')})")
    cells = union(holder.cells for holder in holders)
    reason = f"in {unit}, {listed(names)} each need one of {grid.spelled(digits)}, and use them up"
    clues = [holder.clue for holder in holders if holder.clue]
    area = cells | cell_set(cell for clue in clues for cell in clue.cells)
    conclusion = elsewhere(grid, cleared, cells)
    return finding(
        lead,
        reason,
        clues,
        cells=area,
        pattern=grid.marks(cells, digits),
        units=[unit],
        conclusion=conclusion,
    )
