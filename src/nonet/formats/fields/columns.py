"""Judges whole columns of fields beside classic puzzles, for the fast paths."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, overload

from nonet.formats.fields.applying import HARMLESS, on_a_classic
from nonet.formats.fields.keys import role_of
from nonet.formats.fields.values import are_plain, decoded, is_nothing, may_be_a_rule
from nonet.formats.limits import NEARLY_FULL
from nonet.formats.options import Options
from nonet.formats.syntax.raw import Role
from nonet.unapplied import UnappliedPart

_MOST_REMEMBERED = 1000


class Column(NamedTuple):
    values: Sequence[Any]
    decode: Callable[[Any], Any]
    """Gives a value as the ordinary reader has it, or raises ValueError."""


class UnappliedRows(Sequence[Sequence[UnappliedPart]]):
    """The unapplied parts of each row, worked out only for the rows that someone asks about."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())).values)

    @overload
    def __getitem__(self, row: int) -> Sequence[UnappliedPart]: ...
    @overload
    def __getitem__(self, row: slice) -> UnappliedRows: ...
    def __getitem__(self, row: int | slice) -> Sequence[UnappliedPart] | UnappliedRows:
        columns = self._columns.items()
        if isinstance(row, slice):
            return UnappliedRows({key: Column(values[row], decode) for key, (values, decode) in columns})
        return on_a_classic({key: decode(values[row]) for key, (values, decode) in columns}) or ()


class ColumnJudge:
    def __init__(self, options: Options, answer_key: str | None) -> None:
        self._options = options
        self._seeks_answers = options.judging and not options.answer_column
        # A Block has room for one answer a puzzle, and a puzzle with unapplied parts needs its solution.
        self.may_keep_parts = not options.answer_column and role_of(answer_key or "") != "prediction"
        self._verdicts: dict[tuple[str, Hashable], bool | None] = {}

    def needs(self, key: str) -> bool:
        """Whether anything but a number under this key could keep a puzzle out of a Block."""
        role = role_of(key)
        if self._seeks_answers and role in (None, "solution", "prediction"):
            return True
        return role not in HARMLESS and not self._options.as_answers

    def judge(self, key: str, column: Column, texts: bytes | None = None) -> tuple[set[Hashable], bool]:
        """The values that only the ordinary reader can take, and whether any other is an unapplied part.

        The values are distinct. `texts` has them one a line, if they are sure to decode.
        """
        may_be_answers = self._seeks_answers and texts and max(map(len, column.values)) >= 81
        if texts is not None and role_of(key) is None and not may_be_answers and are_plain(texts):
            return set(), False
        if len(self._verdicts) > _MOST_REMEMBERED:
            self._verdicts.clear()
        for value in column.values:
            if (key, value) not in self._verdicts:
                self._verdicts[key, value] = self._verdict(key, column.decode, value)
        verdicts = {value: self._verdicts[key, value] for value in column.values}
        return {value for value in verdicts if verdicts[value] is None}, any(verdicts.values())

    def _verdict(self, key: str, decode: Callable[[Any], Any], written: Any) -> bool | None:
        """Whether the value is an unapplied part. None if it is more than that."""
        try:
            value = decode(written)
        except ValueError:
            return None
        role = role_of(key)
        if self._seeks_answers and value is not None and _may_be_answer(role, value):
            return None
        if role in HARMLESS or self._options.as_answers:
            return False
        if role is None:
            is_part = may_be_a_rule(value := decoded(value)) and not is_nothing(value)
        elif (parts := on_a_classic({key: value})) is None:
            return None
        else:
            is_part = bool(parts)
        return is_part if self.may_keep_parts or not is_part else None


def _may_be_answer(role: Role | None, value: Any) -> bool:
    return role in ("solution", "prediction") or (
        role is None and sum(map(str(value).count, "123456789")) >= NEARLY_FULL * 81
    )
