"""Puzzles among named fields: in a row of a table, an object, or a collection of those."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from math import isqrt
from typing import Any

from nonet.board import Board
from nonet.errors import ParseError
from nonet.formats import registry
from nonet.formats.building.answers import answer_keys, check_one_answer, read_answer, with_answer
from nonet.formats.building.cells import build, plain_record
from nonet.formats.fields import areas
from nonet.formats.fields.applying import Fields, changing, layout_among, with_fields
from nonet.formats.fields.keys import rank_of, role_of
from nonet.formats.fields.values import decoded, is_nothing, is_structured
from nonet.formats.limits import MAX_NESTING, SMALLEST_GRID
from nonet.formats.options import Options
from nonet.formats.results import Place, Record, Reply
from nonet.formats.source.lines import InputError, plain
from nonet.formats.syntax.brackets import Placed
from nonet.formats.syntax.cells import count_error
from nonet.formats.syntax.containers import cells_of, is_collection
from nonet.formats.syntax.raw import PUZZLE, Field, Raw
from nonet.formats.syntax.tables import is_grid
from nonet.messages import quoted

_HOLDING_PUZZLES = ("puzzle", "part", "collection")


def puzzles_in(raw: Raw, options: Options, depth: int = 0) -> Iterator[Raw | Field]:
    """The raw puzzle itself, or those that it wraps. Each gets what the wrapper says of them all."""
    fields = raw.fields
    if raw.cells or depth >= MAX_NESTING or registry.claimant("object", fields):
        yield raw
    elif areas.is_cage(fields):
        yield Field(raw.line, "cages", [fields])
    elif inner := [*_wrapped(raw, options, depth)]:
        for one in inner:
            yield from puzzles_in(one, options, depth + 1)
    else:
        yield raw


def _wrapped(raw: Raw, options: Options, depth: int) -> Iterator[Raw]:
    fields, key = raw.fields, puzzle_key(raw.fields)
    keys = (
        [key]
        if key
        else [key for key in fields if role_of(key) is None and _wraps_puzzles(fields[key], depth)]
    )
    for key in keys:
        value = fields[key]
        if not isinstance(value, list | Mapping):
            return
        outer = {name: part for name, part in fields.items() if name not in keys}
        if isinstance(value, Mapping):
            if not (role_of(key) and registry.claimant("object", value)):
                yield Raw(raw.line, None, _merged(outer, value))
        elif is_collection(value, options.noting(_notes(fields))):
            shared = {name: part for name, part in outer.items() if changing({name: part})}
            columns = [name for name in outer if role_of(name) in ("solution", "prediction")]
            columns = [
                name for name in columns if isinstance(outer[name], list) and len(outer[name]) == len(value)
            ]
            for number, item in enumerate(value):
                line = value.lines[number].number if isinstance(value, Placed) else raw.line
                yield Raw(line, None, _merged(shared | {name: outer[name][number] for name in columns}, item))


def _merged(outer: Fields, item: Any) -> Fields:
    is_open = isinstance(item, Mapping) and not (outer and registry.claimant("object", item))
    return {**outer, **item} if is_open else {**outer, PUZZLE: item}


def _wraps_puzzles(value: Any, depth: int) -> bool:
    """Whether a part of an object that has no puzzle of its own has some further in."""
    if depth >= MAX_NESTING or areas.is_cage(value):
        return False
    if isinstance(value, list):
        return any(isinstance(item, dict) and _wraps_puzzles(item, depth + 1) for item in value)
    return isinstance(value, dict) and (
        puzzle_key(value) is not None or any(_wraps_puzzles(part, depth + 1) for part in value.values())
    )


def puzzle_key(fields: Fields) -> str | None:
    """The best-named key that holds a grid, passing over such as `"clues": 30` or a question in words."""
    keys = [
        key
        for key, value in fields.items()
        if role_of(key) in _HOLDING_PUZZLES and not (isinstance(value, int | None) and (value or 0) < 10**15)
    ]
    if len(keys) < 2:
        return keys[0] if keys else None
    keys.sort(key=rank_of)
    if isinstance(fields[keys[0]], str) and "\n" in fields[keys[0]]:  # It may be a whole file.
        keys = [key for key in keys if role_of(key) != "collection"] or keys
    return next((key for key in keys if not isinstance(fields[key], str) or is_grid(fields[key])), keys[0])


class Builder:
    def __init__(self, read_text: Callable[[str, Options], Record]) -> None:
        """`read_text` gives the one puzzle in a text of any format, since a field may hold any."""
        self._read_text = read_text

    def entry(self, raw: Raw, options: Options) -> Record | Reply:
        """The puzzle, or in a file of answers the answer."""
        if options.as_answers and not raw.cells and not registry.claimant("object", raw.fields):
            check_one_answer(raw.fields, options, Board(bytes(81)), self.value)
            keys = answer_keys(raw.fields, options) or [puzzle_key(raw.fields) or ""]
            return Reply(raw.fields.get(keys[0]), Place())
        record = self.record(raw, options)
        is_more = options.keeps_fields and not raw.cells and len(raw.fields) > 1
        return record._replace(fields=raw.fields) if is_more else record

    def record(self, raw: Raw, options: Options) -> Record:
        fields = dict(raw.fields)
        if raw.cells and not fields and not options.answer_column:
            return build(raw.cells, options)
        if not raw.cells and (format := registry.claimant("object", fields)):
            record: Record = registry.load(format.reader)(fields)
            if not record.fields:
                return stored(record, options)
            fields = dict(record.fields)
            return self._completed(
                record._replace(fields=None), fields, answer_keys(fields, options), options
            )
        answers = answer_keys(fields, options)
        options = options.noting(_notes(fields))
        if raw.cells:
            record = build(raw.cells, options)
        elif key := puzzle_key(fields if not options.answer_column else _without(fields, answers)):
            record = self.value(fields.pop(key), options)
        else:
            record, answers = self._without_key(fields, answers, options, raw.is_listed)
        record = self._completed(record, fields, answers, options)
        if raw.cells and record.answer and 0 in record.answer.cells and 0 in record.board.cells:
            return record.warning("the second grid on this line is taken for an answer, not a puzzle")
        return record

    def value(self, value: Any, options: Options) -> Record:
        """The one puzzle in a field's value."""
        options = options.for_one_grid()
        if isinstance(value, bytes):
            value = value.decode(errors="replace")
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            return plain_record(value, options) or self._read_text(str(value), options)
        if isinstance(value, Mapping):
            return self.record(Raw(0, None, {str(key): part for key, part in value.items()}), options)
        is_flat = isinstance(value, list) and all(isinstance(cell, int | None) for cell in value)
        if is_flat and 0 < len(value) < SMALLEST_GRID**2 and not options.size:
            raise count_error(len(value), None)  # A stray row, far more likely than a 3x3.
        return build(cells_of(value, options), options)

    def _completed(self, record: Record, fields: Fields, answers: list[str], options: Options) -> Record:
        """The record with the rules, the title and the answer that stand beside its grid."""
        check_one_answer(fields, options, record.board, self.value)
        record = with_fields(record, _without(fields, answers), options)
        titles = sorted(
            (key for key in fields if role_of(key) == "title" and fields[key] not in (None, "")), key=rank_of
        )
        if titles and isinstance(title := fields[titles[0]], int | str):
            record = record._replace(title=str(title))
        return self._with_answers(record, fields, answers, options)

    def _with_answers(self, record: Record, fields: Fields, answers: list[str], options: Options) -> Record:
        def under(key: str) -> Record:
            return with_answer(
                record, lambda: read_answer(fields[key], record, options.answer_alphabet, self.value)
            )

        if record.board.unapplied_parts:
            solutions = [key for key in answer_keys(fields, Options()) if role_of(key) == "solution"]
            record = stored(under(solutions[0]) if solutions else record, Options())
        answers = [key for key in answers if not (options.exporting and role_of(key) == "prediction")]
        return under(answers[0]) if answers else record

    def _without_key(
        self, fields: dict[str, Any], answers: list[str], options: Options, is_listed: bool
    ) -> tuple[Record, list[str]]:
        """A killer, which needs no grid; else the only other grid; else a table's solved grids."""
        if killer := cages_alone(fields, options):
            return killer, answers
        others = [key for key in fields if role_of(key) is None and key not in answers]
        grids = [key for key in others if isinstance(fields[key], str) and is_grid(plain(fields[key]))]
        if len(grids) == 1 or (is_listed and not grids and len(answers) == 1):
            return self.value(fields.pop((grids or answers)[0]), options), answers if grids else []
        if "puzzle" in map(role_of, fields) and None in fields.values():
            raise ParseError("the field is empty")
        listed = f"; there are {', '.join(map(quoted, [*fields][:20]))}" if fields else ""
        raise ParseError(f"no puzzle under a key such as 'puzzle', 'grid' or 'board'{listed}")


def stored(record: Record, options: Options) -> Record:
    """The record of a format that has a place of its own for the solution, with that known to its Board."""
    if options.answer_column and (
        options.answer_column != "solution" or not (record.answer or record.answer_error)
    ):
        raise InputError(f"no column or key is called {quoted(options.answer_column)}")
    if not record.answer or not record.board.unapplied_parts or 0 in record.answer.cells:
        return record
    return record.with_board(record.board.with_unapplied(solution=record.answer.cells))


def cages_alone(fields: Fields, options: Options) -> Record | None:
    """The empty grid that these cages cover. None if the fields hold neither cages nor regions."""
    named = {
        key: decoded(value) for key, value in fields.items() if role_of(key) in ("cages", "totals", "regions")
    }
    for key, value in named.items():
        labels = areas.map_in(value)
        count = len(labels) if labels else areas.cell_count(value)
        if role_of(key) == "cages" and count >= SMALLEST_GRID**2 and isqrt(count) ** 2 == count:
            return Record(Board(bytes(count), box=options.box))
    for key, value in named.items():
        if not is_nothing(value) and (is_structured(value) or len(str(value)) > 9):
            kind = "regions" if role_of(key) == "regions" else "cages"
            raise ParseError(
                f"{quoted(key)} has no grid beside it, and these {kind} alone make no whole puzzle"
            )
    return None


def _without(fields: Fields, keys: list[str]) -> Fields:
    return {key: value for key, value in fields.items() if key not in keys}


def _notes(fields: Fields) -> Options:
    """What must be known before the cells are read."""
    if layout := layout_among(fields):
        return Options(layout=layout)
    match fields.get("box"):
        case [int(rows), int(columns)] if min(rows, columns) > 0:
            return Options((rows, columns))
    return Options()
