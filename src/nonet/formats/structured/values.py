"""Puzzles in data that has been parsed: lists, and objects with named parts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats import alphabets, documents, editors
from nonet.formats.cells import Options, count_error, is_square
from nonet.formats.context import ANSWER_NAMES, PUZZLE_NAMES, TITLE_NAMES, answer_names, with_answer
from nonet.formats.extras.fields import killer_in, notable, with_fields
from nonet.formats.extras.maps import is_cage, scalars
from nonet.formats.extras.names import Role, role_of
from nonet.formats.grids.rows import look_whole, split_row
from nonet.formats.limits import MAX_NESTING, SMALLEST_GRID
from nonet.formats.listings.one_line import holds_puzzle
from nonet.formats.programs import gnome
from nonet.formats.results import Record
from nonet.formats.shapes.fields import layout_among
from nonet.formats.structured import objects
from nonet.formats.structured.brackets import COLLECTION_NAMES

_PUZZLE_KEYS = (*PUZZLE_NAMES, "givens", "clues", "cells", "rows", "value", "data")
_AREA_ROLES = (Role.CAGES, Role.REGIONS, Role.EXTRA_REGIONS, Role.CLUES, Role.RULES)


def is_collection(items: Sequence[Any]) -> bool:
    """Whether a list holds puzzles, rather than the rows or the cells of one."""
    if _are_cell_objects(items):
        return False
    if not items or not all(isinstance(item, list | str | dict) for item in items):
        return any(isinstance(item, dict) or (isinstance(item, str) and holds_puzzle(item)) for item in items)
    rows = []
    for item in items:
        if isinstance(item, dict):
            return True
        if isinstance(item, str):
            if holds_puzzle(item) or "\n" in item.strip():
                return True
            row = split_row(item, Options()) if len(item) >= SMALLEST_GRID**2 else None
            rows.append(row.cells if row else [])
        elif any(
            isinstance(cell, list) or (isinstance(cell, str) and len(cell) >= len(item) > 3)
            for cell in item[:1]
        ):
            return True
        else:
            rows.append([str(cell or "") for cell in item])
    verdict = look_whole(rows)
    if verdict is None:
        return len(rows[0]) != len(rows) and is_square(len(rows[0]))
    return verdict


def _are_cell_objects(items: Sequence[Any]) -> bool:
    """Whether each item is one cell, such as `{"value": 5}`."""
    return len(items) >= SMALLEST_GRID**2 and all(
        isinstance(item, dict) and item.get("value", "no cell") in (None, "", *range(10)) for item in items
    )


def is_mere_code(value: Any, statement: str) -> bool:
    """Whether a program's literal is too small for a grid and not named like one, as `digits = [...]` is."""
    if not isinstance(value, list) or any(name in statement.lower() for name in PUZZLE_NAMES):
        return False
    parts = list(islice(scalars(value), SMALLEST_GRID**2))
    is_matrix = bool(value) and all(isinstance(row, list) and len(row) == len(value) for row in value)
    return len(parts) < SMALLEST_GRID**2 and not is_matrix and all(map(_is_no_row, parts))


def _is_no_row(part: Any) -> bool:
    if isinstance(part, str):
        return re.fullmatch(r"[A-Za-z_]{2}[\w.]{0,12}", part) is not None and bool(
            part.strip("x_0123456789.")
        )
    return type(part) is int and part < 10**3


def puzzles_in(value: Any, options: Options, depth: int = 0) -> Iterator[Any]:
    """The value itself, or the puzzles that it wraps."""
    inner = None
    if documents.is_whole(value, options):
        pass
    elif isinstance(value, list) and is_collection(value):
        inner = value
    elif (
        isinstance(value, dict) and not _is_fpuzzles(value) and not gnome.claims(value) and not is_cage(value)
    ):
        named = _lower_keys(value)
        puzzle = _puzzle_part(named)
        if isinstance(puzzle, list) and is_collection(puzzle):
            key = _answer_key(named, options) or ""
            answers: Any = named.get(key)
            paired = isinstance(answers, list) and len(answers) == len(puzzle)
            inner = (
                [{"puzzle": p, key: a} for p, a in zip(puzzle, answers, strict=True)] if paired else puzzle
            )
        elif puzzle is None or isinstance(puzzle, dict):
            inner = [part for key, part in named.items() if _wraps_puzzles(key, part, depth)]
    if inner and depth < MAX_NESTING:
        shared = _shared_fields(value, inner) if isinstance(value, dict) else {}
        for part in inner:
            for puzzle in puzzles_in(part, options, depth + 1):
                yield with_shared(puzzle, shared)
    else:
        yield value


def _shared_fields(wrapper: dict[Any, Any], inner: list[Any]) -> dict[str, Any]:
    """What a wrapper says of all the puzzles in it, as `{"variant": "diagonal", "puzzles": [...]}` does."""
    named = _lower_keys(wrapper)
    fields = other_fields(named, _puzzle_part(named), None)
    return notable([field for field in fields if not any(field[1] is part for part in inner)], 9)


def with_shared(puzzle: Any, shared: dict[str, Any]) -> Any:
    if not shared:
        return puzzle
    if not isinstance(puzzle, dict):
        return {**shared, "puzzle": puzzle}
    return puzzle if _is_fpuzzles(puzzle) else shared | puzzle


def read_value(value: Any, options: Options, read_field: Callable[[str, Options], Record]) -> Record:
    """The one puzzle in a value."""
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        return read_field(str(value), options)
    is_flat = isinstance(value, list) and all(isinstance(cell, int | None) for cell in value)
    if is_flat and 0 < len(value) < SMALLEST_GRID**2 and not options.size:
        raise count_error(len(value), None)  # A stray row, far more likely than a 3x3.
    if not isinstance(value, Mapping):
        return objects.read_object(value, options)
    if documents.claims(value):
        return documents.read(value)
    if _is_fpuzzles(value):
        return editors.from_fpuzzles(value)
    if gnome.claims(value):
        return gnome.read(value)

    named = _lower_keys(value)
    puzzle, answer_key = _puzzle_part(named), _answer_key(named, options)
    if options.as_answers and answer_key:
        if named[answer_key] is None:
            raise ParseError("the answer is missing")
        answer = read_value(named[answer_key], options._replace(as_answers=False), read_field)
        return answer._replace(answer_name=answer_key)
    others = other_fields(named, puzzle, answer_key)
    if puzzle is None or isinstance(puzzle, Mapping):
        record = killer_in(dict(others), options)
        if not record:
            raise ParseError("no puzzle under a key such as 'puzzle', 'grid' or 'board'")
    elif named.get("format") == documents.OWN_FORMAT:
        record = _with_own_parts(read_value(puzzle, options.noting(_notes(named)), read_field), named)
        record = with_fields(
            record, [field for field in others if field[0] not in ("box", "candidates")], options
        )
    else:
        record = with_fields(
            read_value(puzzle, options.noting(_notes(named)), read_field),
            others,
            options.noting(_notes(named)),
        )
    if (title := _first(named, TITLE_NAMES)) is not None and isinstance(title, int | str):
        record = record._replace(title=str(title))
    if not answer_key:
        return record
    if options.answer_column or len(named) > 2:
        record = record._replace(answer_name=answer_key)
    if named.get(answer_key) is None:
        return record._replace(answer_error=ParseError("the answer is missing"))
    return with_answer(record, lambda options: read_value(named[answer_key], options, read_field))


def grid_keys(keys: Sequence[str], options: Options) -> list[str]:
    """Of an object's keys, those of its puzzle and its answer, given that they hold grids."""
    puzzle, answer = (
        [name for name in names if name in keys][:1] for names in (_PUZZLE_KEYS, answer_names(options))
    )
    return answer if options.as_answers and answer else puzzle + answer


def other_fields(named: dict[str, Any], puzzle: Any, answer_key: str | None) -> list[tuple[str, Any]]:
    """The fields that are neither the puzzle, nor an answer, nor a title."""
    known = (answer_key, *ANSWER_NAMES, *TITLE_NAMES)
    return [(key, part) for key, part in named.items() if part is not puzzle and key not in known]


def _answer_key(named: dict[str, Any], options: Options) -> str | None:
    """A key that the caller has chosen counts even if it is null."""
    if options.answer_column in named:
        return options.answer_column
    keys = (key for key in answer_names(options) if not isinstance(named.get(key), Mapping | bool | None))
    return next(keys, None)


def _notes(named: dict[str, Any]) -> Options:
    if layout := layout_among(named):
        return Options(layout=layout)
    box = named.get("box")
    if box is None or (not isinstance(box, list | tuple) and named.get("format") != documents.OWN_FORMAT):
        return Options()
    if not isinstance(box, list | tuple) or [type(side) for side in box] != [int, int]:
        raise ParseError("'box' must be two whole numbers: rows, then columns")
    return Options(box=(box[0], box[1]))


def _with_own_parts(record: Record, named: dict[str, Any]) -> Record:
    board, alphabet, candidates = record.board, named.get("alphabet"), named.get("candidates")
    if candidates is not None and not isinstance(candidates, list):
        raise ParseError("'candidates' must be a list with an entry for each cell")
    if alphabet is not None:
        alphabets.symbols_for(str(alphabet), board.size)
    board = Board(board.cells, box=board.box, candidates=candidates)
    return Record(board, alphabet=None if alphabet is None else str(alphabet))


def _is_fpuzzles(value: Mapping[Any, Any]) -> bool:
    grid = value.get("grid")
    return isinstance(grid, list) and any(
        isinstance(row, list) and any(isinstance(cell, dict) for cell in row) for row in grid
    )


def _lower_keys(value: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): part for key, part in value.items()}


def _first(named: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((named[key] for key in keys if named.get(key) is not None), None)


def _puzzle_part(named: dict[str, Any]) -> Any:
    """The first part that is named like a puzzle, passing over mere numbers such as `"clues": 30`."""
    parts = [named[key] for key in (*_PUZZLE_KEYS, *COLLECTION_NAMES) if key in named]
    return next((part for part in parts if not isinstance(part, int) or part > 10**15), None)


def _wraps_puzzles(key: str, part: Any, depth: int) -> bool:
    """Whether a part of an object that has no puzzle of its own has some further in."""
    if key in ANSWER_NAMES or role_of(key) in _AREA_ROLES or depth >= MAX_NESTING:
        return False
    if isinstance(part, list):
        return any(
            isinstance(item, dict) and not is_cage(item) and _wraps_puzzles("", item, depth + 1)
            for item in part
        )
    if not isinstance(part, dict):
        return False
    named = _lower_keys(part)
    return _puzzle_part(named) is not None or any(_wraps_puzzles(*pair, depth + 1) for pair in named.items())
