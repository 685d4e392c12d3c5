"""The puzzles in `.npy`, `.npz` and Parquet files. Row k is reported as line k."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import isqrt
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from nonet.formats.building.answers import answer_keys
from nonet.formats.fields.applying import on_a_classic
from nonet.formats.fields.columns import Column, ColumnJudge, UnappliedRows
from nonet.formats.fields.keys import rank_of, role_of
from nonet.formats.limits import NEARLY_FULL
from nonet.formats.options import Options
from nonet.formats.results import Block, Entry, Place, Reply
from nonet.formats.source.columns import Columns, FileColumns, Rows
from nonet.formats.source.lines import InputError
from nonet.formats.source.numpy_files import NumpyColumns
from nonet.formats.stream import entry_of
from nonet.formats.syntax.arrays import classic_cells, from_one_hot
from nonet.formats.syntax.raw import ANSWER, PUZZLE, Raw
from nonet.layout import MAX_SIZE
from nonet.messages import printable, quoted
from nonet.native.packed import format_lines

_KEYS_OF_ARRAYS = {
    PUZZLE: ("questions", "inputs", "x", "arr_0"),
    ANSWER: ("outputs", "targets", "labels", "label", "y", "arr_1"),
}
"""The names of machine learning, and those that `np.savez` gives to arrays that have none."""


class ArrayReader:
    def __init__(self, columns: Columns, name: str, options: Options) -> None:
        self._columns, self._name, self._options = columns, name, options
        self._keys = self._chosen_keys()
        """For each column, its key as a field."""
        self.grids = self._grid_columns()
        """The column of the puzzles, and that of the answers if there is one."""
        constants = columns.constants(self.grids[0], role_of)
        self._constants = {name: constants[name] for name in constants if name not in self.grids}
        self.others = [
            name for name in columns.names if name not in self.grids and name not in self._constants
        ]
        self._judge = ColumnJudge(options, self._keys[self.grids[-1]])

    def entries(self) -> Iterator[Entry | Reply]:
        # A puzzle with unapplied parts needs its stored solution.
        needed = [name for name in self.others if self._judge.needs(name) or role_of(name) == "solution"]
        needed = [name for name in needed if role_of(name) or not self._columns.holds_objects(name)]
        done = 0
        for part in self._columns.parts(self.grids, needed):
            columns = dict(zip([*self.grids, *needed], part, strict=True))
            for name in self.grids:
                if isinstance(rows := columns[name], np.ndarray):
                    columns[name] = self._as_grids(name, rows)
            yield from self._entries(columns, done)
            done += len(part[0])
        if not done:
            raise InputError.of(self._name, "holds no puzzle")

    def copy(self, keep: NDArray[np.bool_], has_rows: Mapping[str, bool], target: IO[bytes]) -> None:
        """Write the file again with only these rows. `has_rows` settles whether an array is a column."""
        cast(FileColumns, self._columns).copy(keep, self._row_columns(len(keep), has_rows), target)

    def rows(self, keep: NDArray[np.bool_], has_rows: Mapping[str, bool]) -> Iterator[list[dict[str, Any]]]:
        """These rows, some at a time, with each classic grid as a line."""
        names, done = self._row_columns(len(keep), has_rows), 0
        for part in self._columns.parts(self.grids, names[len(self.grids) :]):
            values = {}
            for name, rows in zip(names, part, strict=True):
                values[name] = rows if isinstance(rows, list) else rows.tolist()
                if name in self.grids and isinstance(rows, np.ndarray):
                    cells, is_plain = classic_cells(from_one_hot(rows))
                    lines = format_lines(cells.tobytes()).decode().split()
                    values[name] = lines if is_plain.all() else values[name]
            kept = np.flatnonzero(keep[done : (done := done + len(part[0]))]).tolist()
            in_order = [name for name in self._columns.names if name in values]
            yield [
                {self._keys[name]: values[name][row] for name in in_order} | self._constants for row in kept
            ]

    def _row_columns(self, count: int, has_rows: Mapping[str, bool]) -> list[str]:
        """In an `.npz`, an array may have as many rows as there are puzzles by chance, or be another set."""
        for name in self.others if isinstance(self._columns, NumpyColumns) else ():
            is_doubtful = (
                count <= MAX_SIZE or self._columns.may_hold_grids(name)
            ) and not self._columns.holds_objects(name)
            if (
                is_doubtful
                and name not in has_rows
                and not role_of(name)
                and not role_of(name.removesuffix("s"))
            ):
                raise InputError.of(
                    self._name,
                    f"has an array {quoted(name)} with as many rows as there are puzzles; if those belong to "
                    f"the puzzles pass --column {printable(name)}, and if not, --whole {printable(name)}",
                )
        return [*self.grids, *(name for name in self.others if has_rows.get(name, True))]

    def _chosen_keys(self) -> dict[str, str]:
        """A column keeps its name, unless it is the best of those that only arrays use for grids."""
        keys = {name: name for name in self._columns.names}
        grids = {name.strip().lower(): name for name in keys if self._columns.may_hold_grids(name)}
        grids.pop(self._options.answer_column or "", None)
        for key, aliases in _KEYS_OF_ARRAYS.items():
            roles = ("puzzle",) if key == PUZZLE else ("solution",)
            if not any(role_of(name) in roles for name in grids):
                keys |= [(grids[alias], key) for alias in aliases if alias in grids][:1]
        return keys

    def _grid_columns(self) -> list[str]:
        columns, keys = self._columns, self._keys
        grids = [*filter(columns.may_hold_grids, columns.names)] or columns.names
        listed, wanted = ", ".join(map(quoted, columns.names[:20])), self._options.answer_column
        if wanted and wanted not in (name.strip().lower() for name in keys):
            raise InputError.of(self._name, f"has no column called {quoted(wanted)}; there are {listed}")
        chosen = answer_keys({keys[name]: "" for name in keys if name in grids or wanted}, self._options)
        answers = [name for name in keys if keys[name] in chosen[:1]]
        others = [name for name in grids if name not in answers]
        named = sorted(
            (name for name in others if role_of(keys[name]) == "puzzle"), key=lambda name: rank_of(keys[name])
        )
        if answers and (self._options.as_answers or not others):
            return answers
        if not named and len(others) != 1:
            raise InputError.of(
                self._name, f"has no column named like a puzzle, such as 'puzzle'; there are {listed}"
            )
        keys[(named or others)[0]] = PUZZLE
        return [(named or others)[0], *answers]

    def _as_grids(self, name: str, rows: NDArray[Any]) -> NDArray[Any]:
        grids = from_one_hot(rows)
        shape, side = grids[0].squeeze().shape, isqrt(grids[0].size)
        if grids.dtype.kind == "b" or (
            shape not in ((side * side,), (side, side)) and not self._options.layout
        ):
            raise InputError.of(
                self._name,
                f"has {quoted(name) if name else 'an array'} of {rows.dtype}, "
                f"with rows of shape {rows.shape[1:]}; "
                "expected (81,) or (9, 9) digits, one-hot cells, or strings",
            )
        return grids

    def _entries(self, columns: Mapping[str, Rows], done: int) -> Iterator[Entry | Reply]:
        """Runs of classic rows as Blocks, and each other row by itself."""
        options, count = self._options, len(columns[self.grids[0]])
        grids, plain = zip(*(classic_cells(columns[name]) for name in self.grids), strict=True)
        is_plain, unapplied = self._plain_rows(columns, count)
        is_plain &= np.logical_and.reduce(plain) & (options.allows_classics and not options.answer_alphabet)
        start = 0
        for stop in (*np.flatnonzero(~is_plain).tolist(), count):
            if start < stop:
                cells, *answers = (column[start:stop].tobytes() for column in grids)
                place = Place(self._name, done + start + 1)
                yield Block(
                    cells, place, answers[0] if answers else None, 1, unapplied and unapplied[start:stop]
                )
            if stop < count:
                fields = self._constants | {
                    self._keys[name]: _value(rows[stop]) for name, rows in columns.items()
                }
                yield entry_of(Raw(0, None, fields), Place(self._name, done + stop + 1), options)
            start = stop + 1

    def _plain_rows(
        self, columns: Mapping[str, Rows], count: int
    ) -> tuple[NDArray[np.bool_], UnappliedRows | None]:
        """Which rows have no field that keeps them out of a Block, and their unapplied parts, if any."""
        judge, parts = self._judge, () if self._options.as_answers else on_a_classic(self._constants)
        is_plain = np.full(count, parts is not None and (judge.may_keep_parts or not parts))
        has_parts = bool(parts)
        fields = {key: Column([value] * count, _value) for key, value in self._constants.items() if has_parts}
        for name in filter(judge.needs, columns.keys() - {*self.grids}):
            rows = columns[name]
            if role_of(name) is None and isinstance(rows, np.ndarray) and rows.dtype.kind != "b":
                if rows.ndim == 1:
                    continue
                is_plain &= judge.may_keep_parts
                if self._options.judging and rows[0].size in (81, 81 * 9, 81 * 10):  # It may be an answer.
                    filled = rows.reshape(count, 81, -1).any(axis=2).mean(axis=1)
                    is_plain &= filled < NEARLY_FULL
                has_parts = not self._options.as_answers
            else:
                values = rows if isinstance(rows, list) else rows.tolist()
                kinds = {*map(type, values)} - {type(None)}
                keys = values if kinds <= {str, bytes, int, float, bool} else [*map(repr, values)]
                distinct = dict(zip(keys, values, strict=True))
                texts = "\n".join(filter(None, distinct)).encode(errors="replace") if kinds == {str} else None
                misfits, is_part = judge.judge(
                    name, Column([*filter(None, distinct)], distinct.__getitem__), texts
                )
                if misfits:
                    is_plain &= ~np.fromiter(map(misfits.__contains__, keys), np.bool_, count)
                has_parts |= is_part
            fields[name] = Column(rows, _value)  # type: ignore[arg-type]
        return is_plain, UnappliedRows(fields) if has_parts else None


def _value(row: Any) -> Any:
    return row.squeeze().tolist() if isinstance(row, np.ndarray | np.generic) else row
