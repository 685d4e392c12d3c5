"""The fast path for JSON Lines: objects with the same keys as one that the ordinary reader has passed."""

from __future__ import annotations

import json
from itertools import chain
from typing import Any, NamedTuple

from nonet.formats.cells import Options, plain
from nonet.formats.context import TITLE_NAMES
from nonet.formats.extras.fields import notable
from nonet.formats.extras.names import role_of
from nonet.formats.files.lines import Lines
from nonet.formats.limits import MAX_NESTING
from nonet.formats.results import Block, Place, Record
from nonet.formats.structured.values import grid_keys

_STRAY = 255
_FROM_TEXT = bytes(".123456789".find(char.replace("0", ".")) % 256 for char in map(chr, range(256)))
_FROM_NUMBERS = bytes(range(10)).ljust(256, bytes([_STRAY]))
_NINE_ROWS = [9] * 9
_MOST_REMEMBERED = 1000


class _Plan(NamedTuple):
    """What each key of an object is for."""

    grids: list[str]
    """The puzzle's key, and the answer's if there is one."""
    settings: list[str]
    """Keys that may bear on the puzzle, so that only values in `harmless` will do."""
    harmless: set[str]
    others: list[str]
    answer_name: str | None


class JsonRun:
    def __init__(self, lines: Lines, options: Options, *, titles: bool) -> None:
        self._lines, self._options, self._titles = lines, options, titles
        self._plans: dict[tuple[str, ...] | None, _Plan] = {}
        self._decode = json.JSONDecoder().raw_decode

    def learn(self, text: str, record: Record) -> None:
        """Expect more lines like this one, which was read as this plain 9x9."""
        value = self._value(text)
        if not isinstance(value, dict):
            self._plans[None] = _Plan([], [], set(), [], None)
            return
        names = {key.strip().lower(): key for key in value}
        grids = [names[name] for name in grid_keys(list(names), self._options)]
        wanted = [bytes(board.cells) for board in (record.board, record.answer) if board]
        is_titled = self._titles and not names.keys().isdisjoint(TITLE_NAMES)
        if (
            len(names) < len(value)
            or is_titled
            or [_cells(value[key]) for key in grids] != wanted
            or len(self._plans) > _MOST_REMEMBERED
        ):
            return
        rest = [key for key in value if key not in grids]
        settings = [key for key in rest if role_of(key) or key.lower() in ("format", "version", "alphabet")]
        others = [key for key in rest if key not in settings]
        plan = self._plans.setdefault(tuple(value), _Plan(grids, settings, set(), others, record.answer_name))
        if len(plan.harmless) < _MOST_REMEMBERED:
            plan.harmless.add(repr([value[key] for key in settings]))

    def take(self, stride: int) -> Block | None:
        """The lines of one plan within `stride` bytes."""
        lines = self._lines
        end = lines.buffer.rfind(b"\n", lines.offset, lines.offset + stride) + 1
        raw = lines.buffer[lines.offset : end]
        first: _Plan | None = None
        grids: list[bytes] = []
        for text in plain(raw.decode(errors="replace")).split("\n"):
            value = self._value(text)
            plan = self._plans.get(tuple(value) if type(value) is dict else None)
            if not plan or plan is not (first := first or plan) or not (found := _grids(value, plan)):
                break
            grids += found
        if not first or not grids:
            return None
        step = len(first.grids) or 1
        place, count = Place(lines.name, lines.number), len(grids) // step
        lines.advance(count, end - len(raw.split(b"\n", count)[-1]))
        answers = b"".join(grids[1::2]) if step == 2 else None
        return Block(b"".join(grids[::step]), place, answers, answer_name=first.answer_name)

    def _value(self, text: str) -> Any:
        """None for anything but one whole value that no other reader would see differently."""
        text = text.removesuffix("\r")
        if text.count("[") + text.count("{") > MAX_NESTING or "\r" in text or text[:1] not in "[{":
            return None
        try:
            value, end = self._decode(text)
        except ValueError:
            return None
        return value if end == len(text) else None


def _grids(value: Any, plan: _Plan) -> list[bytes] | None:
    if plan.settings and repr([value[key] for key in plan.settings]) not in plan.harmless:
        return None
    if plan.others and notable([(key, value[key]) for key in plan.others], 9):
        return None
    grids = [_cells(value[key]) for key in plan.grids] or [_cells(value)]
    return None if b"" in grids else grids


def _cells(grid: Any) -> bytes:
    """The digits of a 9x9 as a string, as rows or as a list of cells. Empty for anything else."""
    if type(grid) is list and len(grid) == 9:
        kinds = set(map(type, grid))
        if kinds not in ({str}, {list}) or [*map(len, grid)] != _NINE_ROWS:
            return b""
        grid = "".join(grid) if kinds == {str} else [*chain(*grid)]
    if type(grid) is list and len(grid) == 81:
        kinds = set(map(type, grid))
        if kinds == {str}:
            return b"" if "" in grid else _cells("".join(grid))
        try:
            numbers = (
                grid if kinds == {int} else [cell or 0 for cell in grid] if kinds == {int, type(None)} else []
            )
            cells = bytes(numbers).translate(_FROM_NUMBERS)
        except ValueError:
            return b""
    elif type(grid) is str and len(grid) == 81:
        cells = grid.encode("ascii", "replace").translate(_FROM_TEXT)
    else:
        return b""
    return b"" if _STRAY in cells else cells
