"""The fast path for JSON Lines: a line that the ordinary reader has read is the pattern for the rest."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import NamedTuple

from nonet.formats.cells import Options, plain
from nonet.formats.context import ANSWER_NAMES, TITLE_NAMES
from nonet.formats.extras.fields import notable
from nonet.formats.extras.mentions import before_mention
from nonet.formats.extras.names import role_of
from nonet.formats.files.lines import Lines
from nonet.formats.limits import MAX_NESTING
from nonet.formats.results import Block, Place, Record
from nonet.formats.structured.values import grid_keys
from nonet.native.packed import DIGITS

_KEY = re.compile(r' *[{,] *"([ !#-\[\]-~]*)" *: *')
_CELL = "null|[0-9.]"
_BRACKETS = b'[]", '
# A number, a word or a string that is too short to hold a map.
_SMALL_VALUE = r"""(?:-?(?:0|[1-9][0-9]{0,17}+)(?:\.[0-9]++)?|"[ !#-\[\]-~]{0,80}+"|null|true|false)"""
_OTHER_ANSWER = r'"[0-9.]*+"'
_MOST_REMEMBERED = 1000


class _Member(NamedTuple):
    lead: str
    """All that stands between the last value and this one."""
    name: str
    text: str


class JsonRun:
    def __init__(self, lines: Lines, options: Options, *, titles: bool) -> None:
        self._lines, self._options, self._titles = lines, options, titles
        self._pattern: re.Pattern[bytes] | None = None
        self._captured: list[str] = []
        """The name of each group of the pattern."""
        self._grids: list[str] = []
        self._harmless: defaultdict[str, set[bytes]] = defaultdict(set)
        """For each key that may bear on the puzzle, its values that have proved harmless."""
        self._large: set[str] = set()
        """Other keys that have had more than a small value."""
        self._answer_name: str | None = None

    def learn(self, text: str, record: Record, may_compile: Callable[[], bool]) -> None:
        """Expect more lines like this one, which was read as this plain 9x9."""
        if text.startswith("["):
            members, end, grids = [_Member("", "", text)], "", [""]
        else:
            members = list(_members(text))
            end = text[sum(len(member.lead + member.text) for member in members) :]
            grids = grid_keys([member.name for member in members], self._options)
            if end.strip() != "}":
                return
        texts = {member.name: member.text for member in members}
        wanted = [bytes(board.cells) for board in (record.board, record.answer) if board]
        is_titled = self._titles and not texts.keys().isdisjoint(TITLE_NAMES)
        if (
            len(texts) < len(members)
            or is_titled
            or [_digits(texts[name].encode()) for name in grids] != wanted
        ):
            return
        for name in filter(_is_setting, texts.keys() - grids):
            if len(self._harmless[name]) < _MOST_REMEMBERED:
                self._harmless[name].add(texts[name].encode())
        if may_compile():
            self._grids, self._answer_name = grids, record.answer_name
            self._compile(members, end)

    def take(self, stride: int) -> Block | None:
        """The matching lines within `stride` bytes."""
        lines = self._lines
        end = lines.buffer.rfind(b"\n", lines.offset, lines.offset + stride) + 1
        end = before_mention(lines.buffer, lines.offset, end)
        found = self._pattern.findall(lines.buffer, lines.offset, end) if self._pattern else []
        count = len(found) - bool(found and found[-1][-1])
        for at, name in enumerate(self._captured):
            if name not in self._grids:
                values = [*map(itemgetter(at), found[:count])]
                doubtful = (value for value in dict.fromkeys(values) if not self._is_harmless(name, value))
                count = count if (first := next(doubtful, None)) is None else values.index(first)
        if not count:
            return None
        columns = (map(itemgetter(self._captured.index(name)), found[:count]) for name in self._grids)
        cells, *answers = (_digits(b"".join(column)) for column in columns)
        place = Place(lines.name, lines.number)
        lines.advance(count, end - len(lines.buffer[lines.offset : end].split(b"\n", count)[-1]))
        return Block(cells, place, answers[0] if answers else None, answer_name=self._answer_name)

    def _compile(self, members: list[_Member], end: str) -> None:
        pattern, self._captured = re.escape(members[0].lead), []
        for (_, name, text), follower in zip(
            members, [*(member.lead for member in members[1:]), end], strict=True
        ):
            following = re.escape(follower) + r"\r?\n" * (name == members[-1].name)
            small = f"(?:{_SMALL_VALUE}|{_OTHER_ANSWER})" if name in ANSWER_NAMES else _SMALL_VALUE
            if name in self._grids:
                pattern += f"({_grid_shape(text)}){following}"
            elif name in self._large or _is_setting(name) or not re.fullmatch(small, text):
                self._large.add(name)
                pattern += rf"(?>([^\r\n]+?){following})"
            else:
                pattern += small + following
                continue
            self._captured.append(name)
        self._pattern = re.compile(f"{pattern}|((?s:.)+)".encode())

    def _is_harmless(self, name: str, raw: bytes) -> bool:
        if _is_setting(name):
            return raw in self._harmless[name]
        text = plain(raw.decode(errors="replace"))
        try:
            return text.count("[") + text.count("{") < MAX_NESTING and not notable(
                [(name, json.loads(text))], 9
            )
        except ValueError:
            return False


def _members(text: str) -> Iterator[_Member]:
    """The members of the object that a line starts, as far as they are plain JSON."""
    decode, at = json.JSONDecoder().raw_decode, 0
    while key := _KEY.match(text, at):
        try:
            at = decode(text, key.end())[1]
        except (ValueError, RecursionError):
            return
        yield _Member(key[0], key[1].strip().lower(), text[key.end() : at])


def _is_setting(name: str) -> bool:
    return role_of(name) is not None or name in ("format", "version", "alphabet")


def _grid_shape(text: str) -> str:
    """A pattern for this grid with any digits in its cells."""
    cell = "[0-9.]" if '"' in text and "null" not in text else "(?:[0-9]|null)" if "null" in text else "[0-9]"
    pieces = re.split(f"((?:{_CELL})+)", text)
    return "".join(
        cell + f"{{{len(piece)}}}" * (len(piece) > 1 and piece != "null") if at % 2 else re.escape(piece)
        for at, piece in enumerate(pieces)
    )


def _digits(grids: bytes) -> bytes:
    return grids.replace(b"null", b"0").translate(DIGITS, _BRACKETS)
