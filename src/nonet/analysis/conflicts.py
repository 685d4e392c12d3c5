"""Why a puzzle has no solution: a minimal set of its parts that cannot hold together."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from nonet import validator
from nonet.board import Board
from nonet.deadline import Deadline
from nonet.layout import Position, cell_name
from nonet.model import Model
from nonet.solvers import checked
from nonet.solvers.protocol import Backend, Prober, SatSettings

if TYPE_CHECKING:
    from nonet.rules import Rule

_LARGEST_SMALL_BOARD = 16
_LARGEST_FOR_CORES = 49
"""Cores take a variable for every digit in every cell: 117,649 of them here, and 16 million at 256."""


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """Parts of a puzzle that cannot hold together, though they can once any one of them is left out."""

    cells: tuple[Position, ...]
    """The givens."""
    rules: tuple[Rule, ...]
    """The extra rules. Rows, columns and boxes always hold, and so do rules that add cells."""
    pencilmarks: tuple[Position, ...]
    """The cells whose candidate restrictions take part."""
    suspects: tuple[Position, ...]
    """Each given whose removal alone makes the whole puzzle solvable. A single typo is among these."""
    suspect_rules: tuple[Rule, ...]
    """Each rule whose removal alone does so."""
    board: Board
    """The conflict alone, as a puzzle."""
    corrections: Mapping[Position, int] = field(default_factory=dict, compare=False)
    """If asked for: the right digit for each suspect whose removal leaves exactly one solution."""

    def __str__(self) -> str:
        face_value = self.board.layout.face_value
        return ", ".join(
            [
                *(f"{cell_name(cell)}={face_value(self.board[cell])}" for cell in self.cells),
                *(f"the candidates of {cell_name(cell)}" for cell in self.pencilmarks),
                *map(str, self.rules or self._needed_rules_with_cells()),
            ]
        )

    def _needed_rules_with_cells(self) -> list[Rule]:
        """The rules that add cells (as a chaos construction does), unless two equal givens are to blame."""
        if not self.board.rules or _equal_givens(self.board):
            return []
        from nonet.rules import ExtraCells

        return [rule for rule in self.board.rules if type(rule) is not ExtraCells]


class _Part(NamedTuple):
    kind: Literal["given", "marks", "rule"]
    number: int
    """A cell's index, or a rule's place in the board's list."""


_Refuter = Callable[[Sequence[_Part]], Collection[_Part] | None]
"""None if the parts can hold together; else some of them that cannot."""


def find_conflict(backend: Backend, board: Board, deadline: Deadline) -> Conflict | None:
    """A minimal conflict, or None if the board has a solution."""
    board = checked.settle(board, deadline)
    with closing(_Solvability(backend, board, deadline)) as is_solvable:
        return _conflict(backend, board, deadline, is_solvable)


class _Solvability:
    """Whether some parts can hold together. A run of questions that differ only in givens shares a prober."""

    def __init__(self, backend: Backend, board: Board, deadline: Deadline) -> None:
        self._backend, self._board, self._deadline = backend, board, deadline
        self._others: set[_Part] | None = None
        self._prober: Prober | None = None

    def __call__(self, parts: Collection[_Part]) -> bool:
        board, others = _board_of(self._board, parts), {part for part in parts if part.kind != "given"}
        if others != self._others:
            self.close()
        elif board.rules and not self._prober:
            self._prober = self._backend.incremental_prober(board, self._deadline, keep_givens=False)
        self._others = others
        if self._prober and not all(board.cells):
            return self._prober.avoiding(board.cells, board.cells.index(0), []) is not None
        return checked.count(self._backend, board, 1, self._deadline) > 0

    def close(self) -> None:
        if self._prober:
            self._prober.close()
        self._prober = None


def _conflict(
    backend: Backend, board: Board, deadline: Deadline, is_solvable: _Solvability
) -> Conflict | None:
    everything = _parts_of(board)
    if is_solvable(everything):
        return None
    conflict: Sequence[_Part] = _equal_givens(board)
    if not conflict:
        conflict = everything
        if board.size > _LARGEST_SMALL_BOARD:
            conflict = _shrunk(conflict, _refuted_by_singles(board, deadline))
        suits_cores = board.size <= _LARGEST_FOR_CORES and board.expanded is board
        if suits_cores and (settings := backend.settings_for_cores(board)):
            with _refuted_by_cores(settings, board, deadline) as test:
                conflict = _shrunk(conflict, test)
        else:
            if board.expanded is not board:
                # Leave out the rules first. All of them with only a few givens are as hard as the puzzle.
                conflict = sorted(conflict, key=lambda part: part.kind == "rule")
            conflict = _shrunk(conflict, lambda parts: None if is_solvable(parts) else set(parts))
    # A part whose removal makes the whole puzzle solvable is in every conflict, and so in this one.
    suspects = [
        part
        for part in conflict
        if part.kind != "marks" and is_solvable([other for other in everything if other != part])
    ]

    def cells(parts: Sequence[_Part], kind: str) -> tuple[Position, ...]:
        return tuple(sorted(board.layout.positions[part.number] for part in parts if part.kind == kind))

    def rules(parts: Sequence[_Part]) -> tuple[Rule, ...]:
        return tuple(board.rules[part.number] for part in sorted(parts) if part.kind == "rule")

    return Conflict(
        cells=cells(conflict, "given"),
        rules=rules(conflict),
        pencilmarks=cells(conflict, "marks"),
        suspects=cells(suspects, "given"),
        suspect_rules=rules(suspects),
        board=_board_of(board, conflict),
    )


def conflict_fields(conflict: Conflict) -> dict[str, object]:
    """The conflict as JSON data."""
    return {
        "cells": [*map(cell_name, conflict.cells)],
        "rules": [*map(str, conflict.rules)],
        "pencilmarks": [*map(cell_name, conflict.pencilmarks)],
        "suspects": [*map(cell_name, conflict.suspects)],
        "suspect_rules": [*map(str, conflict.suspect_rules)],
        "corrections": {
            cell_name(cell): conflict.board.layout.face_value(digit)
            for cell, digit in conflict.corrections.items()
        },
    }


def with_corrections(conflict: Conflict, backend: Backend, board: Board, deadline: Deadline) -> Conflict:
    corrections = {}
    for cell, index in zip(conflict.suspects, board.layout.indices(conflict.suspects), strict=True):
        without = board.with_cells([*board.cells[:index], 0, *board.cells[index + 1 :]])
        if len(found := list(checked.solutions(backend, without, 2, deadline))) == 1:
            corrections[cell] = found[0][cell]
    return replace(conflict, corrections=corrections)


def _parts_of(board: Board) -> list[_Part]:
    return [
        *(_Part("rule", number) for number, rule in enumerate(board.rules) if not _adds_cells(rule, board)),
        *(_Part("marks", index) for index, marks in enumerate(board.candidates or ()) if marks is not None),
        *(_Part("given", index) for index, digit in enumerate(board.cells) if digit),
    ]


def _board_of(board: Board, parts: Collection[_Part]) -> Board:
    """The board with only these of its parts."""
    numbers: dict[str, set[int]] = {"given": set(), "marks": set(), "rule": set()}
    for kind, number in parts:
        numbers[kind].add(number)
    return Board(
        [digit if index in numbers["given"] else 0 for index, digit in enumerate(board.cells)],
        layout=board.layout.base,
        candidates=board.candidates
        and [marks if index in numbers["marks"] else None for index, marks in enumerate(board.candidates)],
        rules=[
            rule
            for number, rule in enumerate(board.rules)
            if number in numbers["rule"] or _adds_cells(rule, board)
        ],
    )


def _adds_cells(rule: Rule, board: Board) -> bool:
    return any(rule.extra_cells(board.layout.grid))


def _equal_givens(board: Board) -> list[_Part]:
    """Two equal givens in a house of a square board, if any. They are a minimal conflict as they stand."""
    clash = board.layout.is_square and next(validator.clashes(Board(board.cells, box=board.box)), None)
    return [_Part("given", index) for index in board.layout.indices(clash.cells[:2])] if clash else []


def _shrunk(parts: Sequence[_Part], test: _Refuter) -> Sequence[_Part]:
    """A minimal subset of the parts that the test still refutes. All of them if it refutes none."""
    core = test(parts)
    if core is None:
        return parts
    needed: list[_Part] = []
    untried = [part for part in parts if part in core]
    stride = 1
    while untried:
        kept = untried[:-stride]
        core = test(needed + kept)
        if core is not None:
            untried = [part for part in kept if part in core]
            if len(untried) == len(kept):  # The core was no help, so try to leave out more at once.
                stride = max(1, min(2 * stride, len(untried)))
        elif stride > 1:
            stride //= 2
        else:
            needed.append(untried.pop())
    return needed


def _refuted_by_singles(board: Board, deadline: Deadline) -> _Refuter:
    """A test without search, for large boards, where finding that parts can hold together is slow."""
    return lambda parts: (
        None if Model(_board_of(board, parts), deadline.check, rules=()).reduced_masks() else set(parts)
    )


@contextmanager
def _refuted_by_cores(settings: SatSettings, board: Board, deadline: Deadline) -> Iterator[_Refuter]:
    """One SAT solver, with an assumption for each part."""
    from nonet.encodings.encoder import add_rules, encode
    from nonet.solvers.sat import Solver
    from nonet.solvers.sat.probing import decoded

    name, encoding = settings
    blank = _board_of(board, [])
    formula = encode(blank, encoding=encoding, reduced=False, check=deadline.check)
    selectors = {}
    for part in _parts_of(board):
        kind, number = part
        if kind == "given":
            selectors[part] = formula.literal(number, board.cells[number])
            continue
        selectors[part] = formula.new_variable()
        with formula.guarded(selectors[part]):
            if kind == "rule":
                add_rules(formula, blank, [board.rules[number]])
            elif board.candidates:
                for digit in set(range(1, board.size + 1)).difference(board.candidates[number] or ()):
                    formula.add([-formula.literal(number, digit)])

    def test(parts: Sequence[_Part]) -> Collection[_Part] | None:
        if solver.solve(deadline, [selectors[part] for part in parts]):
            decoded(formula, solver, _board_of(board, parts))
            return None
        core = set(solver.core)
        return {part for part in parts if selectors[part] in core}

    with Solver(name, formula.clauses) as solver:
        yield test
