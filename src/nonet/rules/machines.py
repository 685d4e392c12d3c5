"""Any rule that can be checked by reading a line once: a regular expression, or an automaton."""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property, lru_cache, reduce
from itertools import islice, product
from typing import TYPE_CHECKING, Any, ClassVar

from nonet.errors import ParseError
from nonet.rules import patterns
from nonet.rules.base import (
    EMPTY,
    Cells,
    CellsRule,
    Primitives,
    Violations,
    check_digits,
    digit_set,
    face_shift,
    faces_in,
    filled,
    integers,
    settle,
)
from nonet.rules.primitives import Automaton, Branches
from nonet.rules.wording import Wording

if TYPE_CHECKING:
    from nonet.board import Board

__all__ = ["Regex", "StateMachine"]

MAX_STATES = 20_000
MAX_MOVES = 500_000
MAX_MOVES_TIMES_CELLS = 5_000_000
MAX_LINES_TRIED = 1_000_000
_FEW_STATES = 300

Move = tuple[int, int, int]


class Moves(tuple[Move, ...]):
    """Checked moves, in order. Many lines share them, so they are neither checked nor hashed twice."""

    @staticmethod
    def of(values: Iterable[Any]) -> Moves:
        if isinstance(values, Moves):
            return values
        index = operator.index
        moves = {
            (index(state), index(digit), index(to)) for state, digit, to in islice(values, MAX_MOVES + 1)
        }
        if len(moves) > MAX_MOVES:
            raise ValueError(f"there are more than the limit of {MAX_MOVES:,}")
        if len({state for state, _, _ in moves}) > MAX_STATES:
            raise ValueError(f"there are more states than the limit of {MAX_STATES:,}")
        return Moves(sorted(moves))

    @cached_property
    def state_count(self) -> int:
        return len({state for state, _, _ in self})

    @cached_property
    def is_deterministic(self) -> bool:
        return len({move[:2] for move in self}) == len(self)

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Moves, (tuple(self),)


class _Exits(dict[Any, Mapping[int, Any]]):
    """For each state, what comes after each digit, found as it is needed.

    A state is a set, or a mask, of the states of a nondeterministic automaton, whose targets `find` lists.
    `join` makes the next state of those: their union, or else `Branches`.
    """

    def __init__(
        self, find: Callable[[Any], Mapping[int, Sequence[Any]]], join: Callable[[Any], Any]
    ) -> None:
        self.find = find
        self._join = join

    def __missing__(self, state: Any) -> Mapping[int, Any]:
        exits = self[state] = {
            digit: to[0] if len(to) == 1 else self._join(to) for digit, to in self.find(state).items()
        }
        return exits

    def reaches_at_most(self, start: Any, most: int) -> bool:
        states, reached = [start], {start}
        for state in states:
            states += (new := {*self[state].values()} - reached)
            reached |= new
            if len(states) > most:
                return False
        return True


def _union(states: Sequence[Any]) -> Any:
    return reduce(operator.or_, states)


def _cheaper_exits(united: _Exits, start: Any, state_count: int) -> _Exits:
    """The deterministic automaton, unless it has far more states than the nondeterministic one."""
    if united.reaches_at_most(start, max(_FEW_STATES, state_count)):
        return united
    return _Exits(united.find, lambda states: Branches(dict.fromkeys(states)))


def _check_size(rule: CellsRule, move_count: int) -> None:
    if move_count * len(rule.cells) > MAX_MOVES_TIMES_CELLS:
        raise ParseError(f"{rule}: its moves times its cells are over the limit of {MAX_MOVES_TIMES_CELLS:,}")


@dataclass(frozen=True)
class Regex(CellsRule):
    """The digits of the whole line match the pattern, in which 10 and up are letters from `A`."""

    pattern: str

    def __post_init__(self) -> None:
        if not isinstance(self.pattern, str):
            raise ParseError(f"regex: bad pattern: expected a text, found {type(self.pattern).__name__}")
        super().__post_init__()
        try:
            patterns.parsed(self.pattern)
        except ParseError as error:
            raise ParseError(f"{self}: {error}") from None

    def _clue(self) -> object:
        return ascii(self.pattern if len(self.pattern) <= 30 else f"{self.pattern[:27]}...")

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        check_digits(self, patterns.digits_named(patterns.parsed(self.pattern)), board)
        _check_size(self, _pattern_automaton(self.pattern, board.layout.digits).move_count)

    def violations(self, board: Board) -> Violations:
        if not patterns.may_match(patterns.parsed(self.pattern), faces_in(board, self.cells)):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        yield _pattern_reader(self.pattern, board.layout.digits)._replace(cells=self.cells)

    def wording(self, board: Board) -> Wording:
        letters = ", in which 10 is A, 11 is B, and so on" if board.layout.digits[-1] > 9 else ""
        return Wording(
            "Pattern line",
            f"The digits of the whole line match its regular expression{letters}.",
            "from the first cell",
        )


@lru_cache(maxsize=64)
def _pattern_automaton(pattern: str, digits: range) -> patterns.PatternAutomaton:
    return patterns.PatternAutomaton(patterns.parsed(pattern), digits)


@lru_cache(maxsize=64)
def _pattern_reader(pattern: str, digits: range) -> Automaton:
    automaton, shift = _pattern_automaton(pattern, digits), digits.start - 1
    exits = _cheaper_exits(_Exits(automaton.targets, _union), automaton.start, automaton.state_count)
    return Automaton(
        (), automaton.start, lambda state, rank: exits[state].get(rank + shift), lambda state: state & 1
    )


@dataclass(frozen=True)
class StateMachine(CellsRule):
    """The digits of the line lead from one of the `starts` to one of the `accepting` states.

    A move is `(state, digit, next state)`, and a state may have several for one digit. For each number in
    `breaks`, the machine reads the extra symbol `BREAK` after that many cells.
    """

    moves: Sequence[Move]
    accepting: Sequence[int]
    _: KW_ONLY
    starts: Sequence[int] = (0,)
    breaks: Sequence[int] = ()

    BREAK: ClassVar[int] = -2

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "moves", Moves.of)
        settle(self, "accepting", digit_set)
        settle(self, "starts", digit_set)
        settle(self, "breaks", lambda places: tuple(sorted(integers(places))))
        if not all(0 <= place <= len(self.cells) for place in self.breaks):
            raise ParseError(f"{self}: a break comes after 0 to {len(self.cells)} cells")

    @classmethod
    def from_steps(
        cls,
        cells: Cells,
        start: Hashable,
        step: Callable[[Any, int], Hashable],
        accepts: Callable[[Any], object],
        digits: Iterable[int],
    ) -> StateMachine:
        """The machine whose next state is `step(state, digit)`, or None to reject, on the board's digits."""
        cells, digits = list(cells), list(digits)
        numbers, moves = {start: 0}, []
        states, explored = [start], 0
        for _ in cells:
            for number in range(explored, explored := len(states)):
                for digit in digits:
                    if (after := step(states[number], digit)) is not None:
                        if after not in numbers:
                            numbers[after] = len(states)
                            states.append(after)
                        moves.append((number, digit, numbers[after]))
                if len(states) > MAX_STATES:
                    raise ParseError(f"state machine: there are more states than the limit of {MAX_STATES:,}")
        return cls(cells, moves, [number for number, state in enumerate(states) if accepts(state)])

    @classmethod
    def where(cls, cells: Cells, holds: Callable[..., object], digits: Iterable[int]) -> StateMachine:
        """The machine for the lines of the board's digits for which `holds(*line)`. It tries every line."""
        cells, digits = list(cells), list(digits)
        if len(digits) ** len(cells) > MAX_LINES_TRIED:
            raise ParseError(
                f"state machine: the lines to try are over the limit of {MAX_LINES_TRIED:,}; use from_steps"
            )
        # From the end, so that beginnings with the same endings share a state. State 0 accepts.
        states = [0 if holds(*line) else None for line in product(digits, repeat=len(cells))]
        numbers: dict[tuple[int | None, ...], int | None] = {(None,) * len(digits): None}
        for _ in cells:
            rows = zip(*[iter(states)] * len(digits), strict=True)
            states = [numbers.setdefault(row, len(numbers)) for row in rows]
        moves = [
            (state, digit, after)
            for row, state in numbers.items()
            for digit, after in zip(digits, row, strict=True)
            if state is not None and after is not None
        ]
        return cls(cells, moves, [0], starts=[state for state in states if state is not None])

    def check_fits(self, board: Board) -> None:
        super().check_fits(board)
        _check_size(self, len(self.moves))

    def violations(self, board: Board) -> Violations:
        symbols = faces_in(board, self.cells)
        for place in reversed(self.breaks):
            symbols.insert(place, self.BREAK)
        states, moves = set(self.starts), self.moves
        for symbol in symbols:
            low, high = (
                (symbol, symbol) if symbol != EMPTY else (board.layout.digits[0], board.layout.digits[-1])
            )
            spans = (
                moves[bisect_left(moves, (at, low)) : bisect_left(moves, (at, high + 1))] for at in states
            )
            states = {after for span in spans for _, _, after in span}
        if states.isdisjoint(self.accepting):
            yield filled(board, self.cells)

    def primitives(self, board: Board) -> Primitives:
        reader = _machine_reader(self.moves, self.starts, self.accepting, self.breaks, face_shift(board))
        yield reader._replace(cells=self.cells)

    def wording(self, board: Board) -> Wording:
        breaks = f" At a break, which follows so many cells, it reads {self.BREAK}." if self.breaks else ""
        return Wording(
            "State machine",
            "The digits of the line lead from a start state to an accepting one. A move is a state, a "
            f"digit and the next state. The start is state 0 unless others are listed.{breaks}",
            "from the first cell",
        )


@lru_cache(maxsize=64)
def _machine_exits(moves: Moves, starts: tuple[int, ...]) -> tuple[_Exits, _Exits]:
    """The machine made deterministic, for judging a grid; and whichever form is smaller, for solvers."""

    def find(states: frozenset[int]) -> dict[int, list[frozenset[int]]]:
        targets: dict[int, list[frozenset[int]]] = {}
        for state in sorted(states):
            for _, digit, after in moves[bisect_left(moves, (state,)) : bisect_left(moves, (state + 1,))]:
                targets.setdefault(digit, []).append(alone(after))
        return targets

    alone = cache(lambda state: frozenset([state]))  # Equal states that are one object compare faster.
    united = _Exits(find, _union)
    if moves.is_deterministic and len(starts) < 2:
        return united, united
    return united, _cheaper_exits(united, frozenset(starts), moves.state_count)


@lru_cache(maxsize=128)
def _machine_reader(
    moves: Moves, starts: tuple[int, ...], accepting: tuple[int, ...], breaks: tuple[int, ...], shift: int
) -> Automaton:
    (united, exits), final = _machine_exits(moves, starts), frozenset(accepting)
    if not breaks:
        return Automaton(
            (),
            frozenset(starts),
            lambda state, rank: exits[state].get(rank + shift),
            lambda state: not final.isdisjoint(state),
        )

    def past_breaks(read: int, states: frozenset[int]) -> tuple[int, frozenset[int]]:
        for _ in range(breaks.count(read)):
            states = united[states].get(StateMachine.BREAK, frozenset())
        return read, states

    def step(state: tuple[int, frozenset[int]], rank: int) -> Hashable:
        read, after = state[0] + 1, exits[state[1]].get(rank + shift)
        if type(after) is Branches:
            return Branches(past_breaks(read, branch) for branch in after)
        return after and (past_breaks(read, after) if read in breaks else (read, after))

    return Automaton(
        (), past_breaks(0, frozenset(starts)), step, lambda state: not final.isdisjoint(state[1])
    )
