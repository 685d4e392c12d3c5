"""The answer that goes with a puzzle: which field holds it, and the grid in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats import alphabets
from nonet.formats.building.cells import build, plain_record
from nonet.formats.fields.applying import Fields
from nonet.formats.fields.keys import rank_of, role_of
from nonet.formats.fields.values import decoded
from nonet.formats.limits import MAX_NESTING, NEARLY_FULL
from nonet.formats.options import Options
from nonet.formats.results import Record
from nonet.formats.source.lines import InputError, plain
from nonet.formats.syntax.maps import scalars
from nonet.layout import Layout
from nonet.layout_specs import described
from nonet.messages import quoted

ReadValue = Callable[[Any, Options], Record]
"""Reads the one puzzle in a text, a list or an object."""
_GRID_ROLES = ("puzzle", "part", "cages")


class _MissingAnswer(ParseError):
    pass


class ShiftedAnswer(ParseError):
    """An answer that keeps its puzzle's givens once each of its digits is moved by one."""

    @classmethod
    def by(cls, shift: int, size: int) -> ShiftedAnswer:
        return cls(
            f"each digit of the answer seems one too {'high' if shift > 0 else 'low'}; if so, pass "
            f"--answer-alphabet {1 + shift}-{size + shift}, "
            f"or in Python {'subtract' if shift > 0 else 'add'} 1"
        )


def shifted_down(answer: Board, puzzle: Board) -> ShiftedAnswer | None:
    """The error for labels of a digit less one, whose zeros have been read as blanks."""
    is_low = 0 in answer.cells and puzzle.size not in answer.cells and puzzle.layout.lowest_digit
    raised = [digit + 1 for digit in answer.cells] if is_low else []
    return ShiftedAnswer.by(-1, puzzle.size) if _keeps_givens(raised, puzzle) else None


def _keeps_givens(cells: Sequence[int], puzzle: Board) -> bool:
    """Whether there are givens enough to tell, and these cells have them all."""
    kept = [given == digit for given, digit in zip(puzzle.cells, cells, strict=False) if given]
    return len(cells) == len(puzzle.cells) and len(kept) >= puzzle.size and all(kept)


def with_answer(record: Record, read: Callable[[], Board]) -> Record:
    """The record with its stored answer. An unreadable answer leaves the puzzle usable."""
    try:
        return record._replace(answer=read(), answer_error=None)
    except (ShiftedAnswer, _MissingAnswer) as error:
        return record._replace(answer=None, answer_error=error)
    except ParseError as error:
        return record._replace(answer=None, answer_error=ParseError(f"the answer cannot be read: {error}"))


def answer_keys(fields: Fields, options: Options) -> list[str]:
    """The keys that hold answers, the best first. One that the caller chose counts even if it is null."""
    if options.answer_column:
        if chosen := [key for key in fields if key.strip().lower() == options.answer_column]:
            return chosen
        listed = ", ".join(map(quoted, [*fields][:20]))
        raise InputError(f"no column or key is called {quoted(options.answer_column)}; there are {listed}")
    named = [
        key for key in fields if role_of(key) in ("solution", "prediction") and _may_be_grid(fields[key])
    ]
    return sorted(named, key=rank_of) if len(named) > 1 else named


def check_one_answer(fields: Fields, options: Options, puzzle: Board, read: ReadValue) -> None:
    """Raise if the answers are to be judged, and another field than the one that would be holds some."""
    if not options.judging or options.answer_column:
        return
    named = answer_keys(fields, options)
    others = [key for key in fields if role_of(key) is None and _holds_answer(fields[key], puzzle, read)]
    if others or len(named) > 1:
        names = " and ".join(map(quoted, named + others))
        verb = "hold answers" if len(named + others) > 1 else "holds answers, but is not named like them"
        raise InputError(f"{names} {verb}; say which to judge with --answer-column")


def read_answer(value: Any, puzzle: Record, alphabet: str | None, read: ReadValue) -> Board:
    """The grid that answers the puzzle. In a reply that is the last grid, unless it repeats the puzzle."""
    try:
        return _answer_in(value, puzzle, alphabet or puzzle.alphabet, read)
    except ParseError as error:
        if "2-10" in str(error) and _keeps_givens(
            _answer_in(value, puzzle, "2-10", read).cells, puzzle.board
        ):
            raise ShiftedAnswer.by(1, 9) from None
        raise


def _answer_in(value: Any, puzzle: Record, alphabet: str | None, read: ReadValue) -> Board:
    layout = puzzle.board.layout.grid
    options = (
        Options(layout.box, None, alphabet) if layout.is_square else Options(None, None, alphabet, layout)
    )
    value = value.decode(errors="replace") if isinstance(value, bytes) else value
    if _is_chat(value):
        value = "\n".join(_texts_in(value))
    if value is None or (isinstance(value, str) and not value.strip()):
        raise _MissingAnswer("the answer is missing")
    if isinstance(value, str) and not plain_record(value, options):
        grids, copy = _grids_in(value, layout, options), None
        for found in grids:
            if found is None:
                if any(grids):  # Alone, it gets a more exact complaint below.
                    raise ParseError("its last grid has cells missing or extra")
            elif found.cells != puzzle.board.cells:
                return found
            copy = copy or found
        if copy:
            return copy
    grid = value if isinstance(value, Board) else read(value, options).board
    if problem := mismatch(grid, puzzle.board):
        raise ParseError(problem)
    return grid


def mismatch(answer: Board, puzzle: Board) -> str | None:
    """Why the cells of these two cannot be compared, though they may be equally many."""
    own, wanted = answer.layout, puzzle.layout
    is_alike = (own.lowest_digit, own.positions) == (wanted.lowest_digit, wanted.positions)
    if is_alike or len(answer.cells) != len(puzzle.cells):
        return None
    return f"it reads as {described(own)}, but the puzzle is {described(wanted)}; add a layout= note to it"


def _may_be_grid(value: Any) -> bool:
    """`solved: true` and `target: 3` are no answers."""
    return not isinstance(value, bool | float | dict | None) and not (type(value) is int and value < 10**15)


def _grids_in(reply: str, layout: Layout, options: Options) -> Iterator[Board | None]:
    from nonet.formats.syntax.replies import grids_in

    for cells in grids_in(plain(reply), layout, alphabets.ranks_by_symbol(options.alphabet, layout.digits)):
        yield cells and build(cells, options).board


def _is_chat(value: Any) -> bool:
    """Whether this is an object, or a list of them, that has no key for a grid."""
    last = value[-1] if isinstance(value, list) and value else value
    return isinstance(last, Mapping) and {role_of(str(key)) for key in last}.isdisjoint(_GRID_ROLES)


def _texts_in(value: Any, depth: int = 0) -> Iterator[str]:
    """Those within nested lists and objects, such as the messages of a chat."""
    for part in scalars(value, depth):
        if isinstance(part, Mapping) and depth < MAX_NESTING:
            yield from _texts_in([*part.values()], depth + 1)
        elif isinstance(part, str):
            yield part


def _holds_answer(value: Any, puzzle: Board, read: ReadValue) -> bool:
    """Whether there is a nearly full grid anywhere in the value, or a model's score for each digit of one."""
    count = len(puzzle.cells)
    if type(value) in (int, float) or len(str(value)) < count:
        return False
    value = decoded(value)
    if sum(type(part) is float for part in scalars(value)) / count in (puzzle.size, puzzle.size + 1):
        return True
    for part in (value, *(text for text in _texts_in(value) if len(text) >= count and text is not value)):
        with suppress(ParseError):
            cells = read_answer(part, Record(puzzle), None, read).cells
            if cells != puzzle.cells and len(cells) == count and sum(map(bool, cells)) >= NEARLY_FULL * count:
                return True
    return False
