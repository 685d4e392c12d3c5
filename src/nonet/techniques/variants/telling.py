"""The parts of a sentence that all the variant techniques share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

from nonet.masks import mask_digits
from nonet.techniques.grid import Finding, Mark, SolvingGrid, Unit, bit, cell_set, members
from nonet.techniques.step import listed
from nonet.techniques.variants.cases import Case, Marks, merged, union
from nonet.techniques.variants.clues import Clue
from nonet.techniques.variants.grid import Lead, VariantGrid

_MOST_CELLS_QUOTED = 4
_MOST_CELLS_LISTED = 3


def finding(
    lead: Lead,
    reason: str,
    clues: Sequence[Clue],
    *,
    cells: int | None = None,
    pattern: Sequence[Mark] = (),
    units: Sequence[Unit] = (),
    conclusion: str = "",
) -> Finding:
    """The lead in words. Unless `cells` says otherwise, it rests on all the cells of its clues."""
    grid = clues[0].grid
    eliminations = grid.eliminations(lead)
    own = (1 << len(grid.board.cells)) - 1
    return Finding(
        reason,
        pattern,
        eliminations,
        lead.placements,
        [*dict.fromkeys([*(unit for clue in clues for unit in clue.units), *units])],
        conclusion=conclusion or concluded(grid, lead.placements, eliminations),
        where=listed(dict.fromkeys(clue.where for clue in clues)),
        cells=members(own & (union(clue.area for clue in clues) if cells is None else cells)),
        rules=[*{id(rule): rule for clue in clues for rule in clue.rules}.values()],
        areas=[members(area & own) for clue in clues for area in clue.areas],
    )


def concluded(
    grid: SolvingGrid, placements: Sequence[Mark], eliminations: Sequence[Mark], *, only_losses: bool = False
) -> str:
    """A move in few clauses, each about as many cells as it is true of."""
    lost: Marks = {}
    for cell, digit in eliminations:
        lost[cell] = lost.get(cell, 0) | bit(digit)
    left = {cell: grid.masks[cell] & ~mask for cell, mask in lost.items()}
    options = [("cannot be", mask, ~mask) for mask in {*lost.values(), union(lost.values())}]
    options += [("must be", mask, mask) for mask in {*left.values(), union(left.values())} if not only_losses]
    clauses = [(cell, f"{grid.named(1 << cell)} is {grid.shown(digit)}") for cell, digit in placements]
    while lost:
        scope = {
            (verb, digits): [cell for cell in lost if not left[cell] & ~kept and not lost[cell] & kept]
            for verb, digits, kept in sorted(options)
        }
        verb, digits = max(scope, key=lambda option: (len(scope[option]), -option[1].bit_count(), option))
        cells = scope[verb, digits]
        clauses.append(
            (len(grid.masks) + min(cells), f"{grid.named(cell_set(cells))} {verb} {either(grid, digits)}")
        )
        lost = {cell: mask for cell, mask in lost.items() if cell not in cells}
    return joined([clause for _, clause in sorted(clauses)])


def elsewhere(grid: SolvingGrid, eliminations: Sequence[Mark], cells: int) -> str:
    """`no other cell of row 1 can be 8 or 9`, if these cells do just that, and a list would be long."""
    losers = cell_set(cell for cell, _ in eliminations)
    digits = union(bit(digit) for _, digit in eliminations)
    houses = [unit for unit in grid.units_around(cells) if unit.cells & losers]
    others = union(unit.cells for unit in houses) & ~cells
    scopes = [(others, f"no other cell of {listed(houses, 'or')}")] if houses else []
    scopes.append((grid.seeing(cells), f"no cell that sees {grid.named(cells)}"))
    for scope, words in scopes if losers.bit_count() > _MOST_CELLS_LISTED else ():
        if sorted(eliminations) == grid.marks(scope, digits):
            return f"{words} can be {either(grid, digits)}"
    return concluded(grid, (), eliminations, only_losses=True)


def confined(grid: VariantGrid, lead: Lead, held: Marks) -> str:
    """A move as the digits that each cell is held to, whether or not those are all among its marks."""
    placed, cells_with = dict(lead.placements), defaultdict[str, int](int)
    for cell in held:
        if grid.cells_with(lead.gone) >> cell & 1:
            digits = described(grid, held[cell], lost=grid.masks[cell] & ~held[cell])
            if cell in placed and held[cell].bit_count() > 1:
                digits += f", and of its marks only {grid.shown(placed[cell])} fits"
            cells_with[digits] |= 1 << cell
    verbs = {digits: "are" if cells.bit_count() > 1 else "is" for digits, cells in cells_with.items()}
    return joined([f"{grid.named(cells)} {verbs[digits]} {digits}" for digits, cells in cells_with.items()])


def described(grid: VariantGrid, mask: int, *, lost: int = 0) -> str:
    """`3 or 5`, `at least 4` or `2 to 4`. Of a mask with nearly every digit, it says which are `lost`."""
    digits = mask_digits(mask)
    low, high = grid.shown(digits[0]), grid.shown(digits[-1])
    if len(digits) > 2 and high - low < len(digits) < grid.board.size:
        return (
            f"at most {high}"
            if digits[0] == 1
            else f"at least {low}"
            if mask >> grid.board.size - 1
            else f"{low} to {high}"
        )
    others = grid.every_digit ^ mask
    if others and len(digits) > 2 * others.bit_count():
        return f"not {either(grid, lost or others)}"
    return either(grid, mask)


def either(grid: SolvingGrid, mask: int) -> str:
    """`1, 2 or 4`, or with a long run `1 or 3 to 7`."""
    names: list[object] = []
    for _, run in groupby(enumerate(mask_digits(mask)), lambda pair: pair[1] - pair[0]):
        digits = [grid.shown(digit) for _, digit in run]
        names += [f"{digits[0]} to {digits[-1]}"] if len(digits) > 3 else digits
    return listed(names, "or")


def joined(phrases: Sequence[str]) -> str:
    """Phrases that have commas of their own are set apart by semicolons."""
    *others, last = phrases
    if len(others) > 1 and any("," in phrase for phrase in phrases):
        return f"{'; '.join(others)}; and {last}"
    is_long = any(word in phrase for phrase in others for word in (" and ", " or ")) or " and " in last
    return f"{', '.join(others)}{',' * is_long} and {last}" if others else last


def argued(clue: Clue, follows: Callable[[Marks], bool], what: str) -> tuple[str, list[Mark]]:
    """The clue's statement, the marks without which `what` would not follow, and `what`."""
    facts, pattern = marks_needed(clue, follows)
    if not what:
        return clue.statement() + (f", with {facts}" if facts else ""), pattern
    return f"{clue.statement()}{f'; with {facts}, that' if facts else ', which'} {what}", pattern


def listing_cases(
    clue: Clue, cases: Sequence[Case], follows: Callable[[Sequence[Case]], bool]
) -> tuple[str, list[Mark]]:
    """`argued`, for the summary of these cases and whatever else `follows` from them."""
    summary = clue.summary(cases)

    def is_same(marks: Marks) -> bool:
        others = clue.cases(marks)
        return bool(others and clue.summary(others) == summary and follows(others))

    return argued(clue, is_same, f"leaves {'only ' * (len(cases) == 1)}{summary}" if summary else "")


def bears_out(grid: VariantGrid, lead: Lead, cases: Sequence[Case]) -> bool:
    """Whether these cases alone give what the lead says of their cells."""
    left = merged(cases)
    if lead.placements:
        return all(left[cell] == bit(digit) for cell, digit in lead.placements)
    return not any(left.get(cell, 0) & bit(digit) for cell, digit in grid.listing(lead.gone))


def marks_needed(clue: Clue, follows: Callable[[Marks], bool]) -> tuple[str, list[Mark]]:
    """`no 1 left and only 4 or 5 in r1c2`: what is still needed of the marks once they are given digits back.

    A digit that is placed in the clue itself goes without saying.
    """
    grid = clue.grid
    marks = {cell: mask for cell, mask in clue.marks.items() if grid.unsolved >> cell & 1}
    hidden = {cell: mask for cell, mask in clue.marks.items() if cell not in marks}
    placed = cell_set(clue.placed)
    seen = {cell: union(grid.masks[other] for other in members(placed & grid.peers[cell])) for cell in marks}
    fullest = {cell: grid.every_digit ^ seen[cell] for cell in marks}

    def give_back(digits: int, cells: Sequence[int]) -> bool:
        wider = marks | {cell: marks[cell] | fullest[cell] & digits for cell in cells}
        if is_enough := wider == marks or follows(wider | hidden):
            marks.update(wider)
        return is_enough

    if give_back(-1, [*marks]):
        return "", []
    absent = union(fullest.values()) & ~union(marks.values()) if len(marks) > 1 else 0
    by_size = sorted(marks, key=lambda cell: -marks[cell].bit_count())
    narrow = sorted(cell for cell in by_size if not give_back(~absent, [cell]))
    absent = union(digit for digit in map(bit, mask_digits(absent)) if not give_back(digit, [*marks]))
    facts = [f"no {either(grid, absent)} left"] if absent else []
    pattern = grid.marks(cell_set(narrow))
    if len(narrow) > _MOST_CELLS_QUOTED:
        return joined([*facts, f"the marks of {grid.named(cell_set(narrow))}"]), pattern
    cells_with: dict[str, int] = {}
    for cell in narrow:
        lacking = map(bit, mask_digits(fullest[cell] & ~marks[cell] & ~absent))
        needed = union(digit for digit in lacking if not give_back(digit, [cell]))
        is_shorter = needed.bit_count() < grid.masks[cell].bit_count() + (needed.bit_count() < 3)
        fact = f"no {either(grid, needed)}" if is_shorter else f"only {either(grid, grid.masks[cell])}"
        cells_with[fact] = cells_with.get(fact, 0) | 1 << cell
    facts += (
        f"{fact} in {grid.named(cells, 'or' if fact.startswith('no') else 'and')}"
        for fact, cells in cells_with.items()
    )
    return joined(facts), pattern
