"""Rules on a path. Digits may repeat along it unless the rule says otherwise."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import chain, combinations, pairwise
from typing import TYPE_CHECKING, ClassVar

from nonet.errors import ParseError
from nonet.rules import relations
from nonet.rules.base import (
    EMPTY,
    Cells,
    CellsRule,
    Primitives,
    Violations,
    at_least,
    broken_pairs,
    check_digits,
    digit_sets,
    digits_in,
    faces_in,
    filled,
    ranks_of,
    repeats,
    settle,
)
from nonet.rules.primitives import Allowed, Automaton, DigitSet, Table
from nonet.rules.relations import related
from nonet.rules.wording import Wording, digit_groups

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = [
    "Between",
    "Entropic",
    "GroupCycle",
    "Lockout",
    "Modular",
    "Nabner",
    "Palindrome",
    "Renban",
    "SequenceLine",
    "SlowThermo",
    "Thermo",
    "Whisper",
]


class _Rising(CellsRule):
    _least_step: ClassVar[int]

    def violations(self, board: Board) -> Violations:
        # Less the rise that its place demands, a digit must never fall, nor leave the range that fits.
        step, digits = self._least_step, digits_in(board, self.cells)
        if all(digits) and min(map(operator.sub, digits[1:], digits), default=step) >= step:
            return
        headroom = board.size - step * (len(self.cells) - 1)
        levels = [(self.cells[place], digit - step * place) for place, digit in enumerate(digits) if digit]
        falls = [(cell, later) for (cell, level), (later, above) in pairwise(levels) if above < level]
        yield from falls or ([cell] for cell, level in levels if not 1 <= level <= headroom)

    def primitives(self, board: Board) -> Primitives:
        return related(pairwise(self.cells), relations.rising(board.size, self._least_step, board.size))


class Thermo(_Rising):
    """The digits rise from the first cell, the bulb."""

    _least_step = 1

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Thermometer", "Digits increase along a thermometer, starting from its bulb.", "from the bulb"
        )


class SlowThermo(_Rising):
    """The digits never fall from the first cell, the bulb."""

    _least_step = 0

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Slow thermometer",
            "Digits increase or stay the same along a slow thermometer, starting from its bulb.",
            "from the bulb",
        )


class Palindrome(CellsRule):
    """The line reads the same from both ends."""

    def violations(self, board: Board) -> Violations:
        mirrored = list(zip(self.cells, reversed(self.cells), strict=True))
        return broken_pairs(board, mirrored[: len(mirrored) // 2], operator.eq)

    def primitives(self, board: Board) -> Primitives:
        for place in range(len(self.cells) // 2):
            yield Table((self.cells[place], self.cells[-1 - place]), relations.rising(board.size, 0, 0))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Palindrome", "The digits on a palindrome line read the same from either end.", "from end to end"
        )


class Renban(CellsRule):
    """The digits are an unbroken run without repeats, in any order. A loop may name a cell twice."""

    def violations(self, board: Board) -> Violations:
        cells = [*dict.fromkeys(self.cells)]
        digits = [*filter(None, digits_in(board, cells))]
        if len(set(digits)) < len(digits):
            yield from repeats(board, cells)
        if digits and max(digits) - min(digits) >= len(cells):
            known = filled(board, cells)
            yield sorted([known[digits.index(min(digits))], known[digits.index(max(digits))]])

    def primitives(self, board: Board) -> Primitives:
        cells = list(dict.fromkeys(self.cells))
        yield DigitSet(cells, _runs(len(cells), board.size))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Renban line", "The digits on a renban line are consecutive, in any order, and do not repeat."
        )


@lru_cache(maxsize=32)
def _runs(length: int, size: int) -> tuple[frozenset[int], ...]:
    return tuple(frozenset(range(low, low + length)) for low in range(1, size - length + 2))


class Nabner(CellsRule):
    """Any two digits on the line differ by at least 2. A loop may name a cell twice."""

    def violations(self, board: Board) -> Violations:
        pairs = combinations(filled(board, self.cells), 2)
        return broken_pairs(board, pairs, lambda first, second: abs(first - second) > 1)

    def primitives(self, board: Board) -> Primitives:
        return related(combinations(dict.fromkeys(self.cells), 2), relations.apart(board.size, 2, board.size))

    def compact_primitives(self, board: Board) -> Primitives:
        return relations.all_related([*dict.fromkeys(self.cells)], relations.apart(board.size, 2, board.size))

    def wording(self, board: Board) -> Wording:
        return Wording("Nabner line", "No two digits anywhere on a nabner line are equal or consecutive.")


@dataclass(frozen=True)
class _WithGap(CellsRule):
    _: KW_ONLY
    gap: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "gap", at_least(0), optional=True)

    def _clue(self) -> object:
        return self.gap


class Whisper(_WithGap):
    """Successive digits differ by at least `gap`: by default half the size, rounded up."""

    def _gap(self, board: Board) -> int:
        return (board.size + 1) // 2 if self.gap is None else self.gap

    def violations(self, board: Board) -> Violations:
        gap = self._gap(board)
        return broken_pairs(board, pairwise(self.cells), lambda first, second: abs(first - second) >= gap)

    def primitives(self, board: Board) -> Primitives:
        return related(pairwise(self.cells), relations.apart(board.size, self._gap(board), board.size))

    def wording(self, board: Board) -> Wording:
        gap = self._gap(board)
        is_usual = gap == (board.size + 1) // 2
        name = "Whisper line" if is_usual else f"Whisper line of {gap}"
        line = "a whisper line" if is_usual else "such a line"
        return Wording(
            name, f"Digits next to each other on {line} differ by at least {gap}.", "from end to end"
        )


class Between(CellsRule):
    """The digits along the line lie strictly between those at its two ends."""

    _fewest_cells = 2

    def violations(self, board: Board) -> Violations:
        first, *inner, last = digits_in(board, self.cells)
        if known := [digit for digit in inner if digit]:
            low, high = min(known), max(known)
            rises = (first or 1) < low and high < (last or board.size)
            falls = (last or 1) < low and high < (first or board.size)
            if not rises and not falls:
                yield filled(board, self.cells)
        elif inner and first and last and abs(first - last) < 2:
            yield [self.cells[0], self.cells[-1]]

    def primitives(self, board: Board) -> Primitives:
        if len(self.cells) > 2:
            yield _by_the_ends(self.cells, gap=2, inside=True)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Between line",
            "Digits on a between line are larger than the digit in one of its circles, and smaller than "
            "the digit in the other.",
            "from circle to circle",
        )


class Lockout(_WithGap):
    """The other digits lie outside the range of the two ends.

    Those differ by at least `gap`: by default half the size, rounded down.
    """

    _fewest_cells = 2

    def _gap(self, board: Board) -> int:
        return board.size // 2 if self.gap is None else self.gap

    def violations(self, board: Board) -> Violations:
        ends = self.cells[0], self.cells[-1]
        digits = digits_in(board, ends)
        if all(digits) and max(digits) - min(digits) < self._gap(board):
            yield ends
        known = [digit for digit in digits if digit]
        for cell in filled(board, self.cells[1:-1]):
            if known and min(known) <= board[cell] <= max(known):
                yield filled(board, [*ends, cell])

    def primitives(self, board: Board) -> Primitives:
        yield _by_the_ends(self.cells, gap=self._gap(board), inside=False)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Lockout line",
            f"The digits in the two diamonds differ by at least {self._gap(board)}. Each digit on the line "
            "between them is smaller than both or larger than both.",
            "from diamond to diamond",
        )


def _by_the_ends(cells: Cells, *, gap: int, inside: bool) -> Automaton:
    """Reads the two ends, and then holds the other cells inside or outside their range."""
    return _ends_reader(gap, inside)._replace(cells=[cells[0], cells[-1], *cells[1:-1]])


@lru_cache(maxsize=32)
def _ends_reader(gap: int, inside: bool) -> Automaton:
    def step(ends: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
        if not ends:
            return (digit,)
        if len(ends) == 1:
            return (min(*ends, digit), max(*ends, digit)) if abs(ends[0] - digit) >= gap else None
        low, high = ends
        return ends if (low < digit < high if inside else digit < low or digit > high) else None

    return Automaton((), (), step, lambda ends: True)


class Entropic(CellsRule):
    """Any three successive digits are a low, a middle and a high one.

    If 3 does not divide the size, the low and high classes are equally large.
    """

    def violations(self, board: Board) -> Violations:
        outer = round(board.size / 3)
        ranks = enumerate(board.layout.digits, 1)
        level = {digit: (rank > outer) + (rank > board.size - outer) for rank, digit in ranks}
        return broken_pairs(
            board, relations.within(self.cells, 3), lambda first, other: level[first] != level[other]
        )

    def primitives(self, board: Board) -> Primitives:
        outer = (board.size + 1) // 3
        classes = (0,) * outer + (1,) * (board.size - 2 * outer) + (2,) * outer
        return relations.cycling(self.cells, classes, 3)

    def wording(self, board: Board) -> Wording:
        digits, outer = board.layout.digits, round(board.size / 3)
        groups = digits[:outer], digits[outer : board.size - outer], digits[board.size - outer :]
        return Wording(
            "Entropic line",
            "On an entropic line, any run of up to three cells has no two digits from the same one of "
            f"the groups {digit_groups(groups)}.",
            "from end to end",
        )


@dataclass(frozen=True)
class Modular(CellsRule):
    """Any `modulus` successive digits leave different remainders on division by it."""

    _: KW_ONLY
    modulus: int = 3

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "modulus", at_least(1))

    def _clue(self) -> object:
        return self.modulus

    def violations(self, board: Board) -> Violations:
        pairs = relations.within(self.cells, self.modulus)
        return broken_pairs(board, pairs, lambda first, second: (first - second) % self.modulus != 0)

    def primitives(self, board: Board) -> Primitives:
        classes = tuple(digit % self.modulus for digit in range(1, board.size + 1))
        return relations.cycling(self.cells, classes, self.modulus)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Modular line",
            f"On a modular line, the digits in any run of up to {self.modulus} cells leave different "
            f"remainders when divided by {self.modulus}.",
            "from end to end",
        )


@dataclass(frozen=True)
class GroupCycle(CellsRule):
    """Every digit is in one of the G groups, and any G successive digits are in different ones."""

    groups: Sequence[Sequence[int]]

    def __post_init__(self) -> None:
        settle(self, "groups", digit_sets)
        super().__post_init__()
        if not self.groups or len({*chain(*self.groups)}) < sum(map(len, self.groups)):
            raise ParseError(f"{self} needs groups of digits, with no digit in two of them")

    def _clue(self) -> object:
        return "/".join(",".join(map(str, group)) for group in self.groups)

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        check_digits(self, chain(*self.groups), board)

    def violations(self, board: Board) -> Violations:
        listed = {EMPTY, *chain(*self.groups)}
        held = zip(self.cells, faces_in(board, self.cells), strict=True)
        yield from ([cell] for cell, digit in held if digit not in listed)
        pairs = relations.within(self.cells, len(self.groups))
        yield from broken_pairs(board, pairs, lambda *pair: not any({*pair} <= {*g} for g in self.groups))

    def primitives(self, board: Board) -> Primitives:
        group_of = {digit: number for number, group in enumerate(self.groups) for digit in group}
        yield from (Allowed(cell, ranks_of(board, group_of)) for cell in self.cells)
        classes = tuple(group_of.get(digit, -1) for digit in board.layout.digits)
        yield from relations.cycling(self.cells, classes, len(self.groups))

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Cycle line",
            f"Each digit on the line is in one of the groups {digit_groups(self.groups)}. Any run of up to "
            f"{len(self.groups)} cells has no two digits from the same group.",
            "from end to end",
        )


class SequenceLine(CellsRule):
    """From each digit to the next is one constant step, which may be 0."""

    def violations(self, board: Board) -> Violations:
        known = [(place, digit) for place, digit in enumerate(digits_in(board, self.cells)) if digit]
        steps = {divmod(later - digit, to - place) for (place, digit), (to, later) in pairwise(known)}
        if len(steps) > 1 or any(remainder for _, remainder in steps):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        yield Automaton(self.cells, (), _continue_sequence, bool)

    def wording(self, board: Board) -> Wording:
        return Wording(
            "Sequence line",
            "Digits along a sequence line change by the same step each time, which may be 0.",
            "from end to end",
        )


def _continue_sequence(last_two: tuple[int, ...], digit: int) -> tuple[int, ...] | None:
    is_in_step = len(last_two) < 2 or digit == 2 * last_two[1] - last_two[0]
    return (*last_two[-1:], digit) if is_in_step else None
