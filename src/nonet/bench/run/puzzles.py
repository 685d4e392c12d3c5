"""The sets of puzzles that a run times: from files, from families, or the bundled ones."""

from __future__ import annotations

import hashlib
import heapq
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, TypeVar

from nonet import validator
from nonet.bench.labels import split_file_label, split_label
from nonet.bench.results import SetRecord
from nonet.bench.run.families import family
from nonet.bench.run.features import Features, features_of
from nonet.bench.run.jobs import Case
from nonet.bench.settings import Settings
from nonet.board import Board
from nonet.errors import NonetWarning, ParseError
from nonet.formats import Block, Failure, Record
from nonet.formats.reading import applied, file_entries, reading_options
from nonet.generation import shuffled
from nonet.generation.seeds import SeededRandom

Named = tuple[str, Board]
Item = TypeVar("Item")

_BUNDLED = ("easy", "hard", "16x16", "variants")
"""A new one goes last, so that an older run can still be resumed."""


@dataclass(frozen=True)
class PuzzleSet:
    name: str
    puzzles: Sequence[Named]
    solvable: bool = False
    """Whether every puzzle is known to have a solution."""
    ids: Sequence[str | None] = ()
    """What its file calls each puzzle."""

    @cached_property
    def features(self) -> list[Features]:
        ids = self.ids or [None] * len(self.puzzles)
        return [features_of(board, id or name) for (name, board), id in zip(self.puzzles, ids, strict=True)]

    def cases(self, settings: Settings, repeat: int) -> list[Case]:
        """What is timed in this repeat. With `shuffle`, all backends meet the same new copies."""
        boards = [
            shuffled(board, f"{settings.seed} {repeat} {number}")
            if settings.shuffle and _can_be_shuffled(board)
            else board
            for number, (_, board) in enumerate(self.puzzles)
        ]
        step = settings.puzzles_a_case
        cases = []
        for number, start in enumerate(range(0, len(boards), step)):
            batch = tuple(boards[start : start + step])
            others = f" and {len(batch) - 1} more" if len(batch) > 1 else ""
            features = self.features[start] if step == 1 else Features()
            cases.append(Case(number, self.puzzles[start][0] + others, batch, features))
        return cases

    def record(self, settings: Settings) -> SetRecord:
        digest = hashlib.sha256()
        for _, board in self.puzzles:
            digest.update(f"{board}\n".encode())
            if board.rules:
                digest.update(f"{board.rules!r}\n".encode(errors="backslashreplace"))
        count = len(self.puzzles)
        return SetRecord(self.name, count, ceil(count / settings.puzzles_a_case), digest.hexdigest())


def load_sets(settings: Settings) -> list[PuzzleSet]:
    """A set for each file, folder and family. Files of one puzzle each are pooled, since one is no sample."""
    if not settings.files and not settings.families:
        return [_bundled(name, settings) for name in _BUNDLED]
    sets, lone = [], []
    for name, paths in _paths_by_name(settings.files).items():
        found, total = _sample((one for path in paths for one in _records(path, settings)), settings)
        if total == 1 and paths == [name]:
            lone += found
        else:
            sets.append(_searchable(name, found))
    if lone:
        name = lone[0].place.file if len(lone) == 1 else f"{len(lone)} files"
        sets.append(_searchable(name, _sample(lone, settings)[0]))
    for label, spec in map(split_label, dict.fromkeys(settings.families)):
        sets.append(
            PuzzleSet(label or spec, list(family(spec, settings.seed, settings.sample)), solvable=True)
        )
    names = [one.name for one in sets]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ParseError(f"two sets are called {twice[0]}; give one another label, as in LABEL={twice[0]}")
    if settings.shuffle and not all(_can_be_shuffled(board) for one in sets for _, board in one.puzzles):
        _warn("puzzles with extra rules or another layout are not shuffled, but timed as they are")
    return sets


def _can_be_shuffled(board: Board) -> bool:
    return board.layout.is_square and not board.rules


def _paths_by_name(files: Iterable[str]) -> dict[str, list[str]]:
    """Files with the same label are one set."""
    paths: dict[str, list[str]] = {}
    for label, path in map(split_file_label, dict.fromkeys(files)):
        paths.setdefault(label or path, []).append(path)
    return paths


def _bundled(name: str, settings: Settings) -> PuzzleSet:
    path = os.path.join(os.path.dirname(__file__), "bundled", f"{name}.txt")
    found = _records(path, Settings())
    puzzles = [(f"{name} #{number}", record.board) for number, record in enumerate(found, 1)]
    return PuzzleSet(f"bundled {name}", _sample(puzzles, settings)[0], solvable=True)


def _records(path: str, settings: Settings) -> Iterator[Record]:
    if os.path.isdir(path):
        inside = [os.path.join(path, name) for name in sorted(os.listdir(path)) if not name.startswith(".")]
        for file in filter(os.path.isfile, inside):
            yield from _records(file, settings)
        return
    source, name = (sys.stdin.buffer, "standard input") if path == "-" else (path, path)
    has_ids = settings.puzzles_a_case == 1  # A list is read much faster without them.
    options = reading_options(settings.box, settings.format, settings.alphabet, settings.layout)
    options = options._replace(keeps_fields=has_ids)
    entries: Iterator[Any] = file_entries(
        source, name, settings.encoding, options, blocks=True, titles=has_ids
    )
    for item in map(applied, entries) if settings.applied_only else entries:
        if isinstance(item, Failure):
            raise item.error
        yield from item.records() if isinstance(item, Block) else [item]


def _sample(items: Iterable[Item], settings: Settings) -> tuple[list[Item], int]:
    """A seeded sample in the original order, without holding the rest in memory; and how many there were."""
    if settings.sample is None:
        everything = list(items)
        return everything, len(everything)
    draw, total = SeededRandom(settings.seed, "sample").fraction, 0

    def tickets() -> Iterator[tuple[float, int, Item]]:
        nonlocal total
        for total, item in enumerate(items, 1):
            yield draw(), total, item

    winners = sorted(heapq.nsmallest(settings.sample, tickets()), key=lambda ticket: ticket[1])
    return [item for _, _, item in winners], total


def _searchable(name: str, found: Iterable[Record]) -> PuzzleSet:
    """A set of the records, less those whose givens clash: no backend is ever given such a puzzle."""
    puzzles, ids = [], []
    for record in found:
        for warning in record.warnings:
            _warn(f"{record.place}: {warning}")
        if record.board.unapplied:
            _warn(f"{record.place}: timed without {', '.join(record.board.unapplied)}")
        if clash := next(validator.clashes(record.board), None):
            _warn(f"{record.place}: left out, since it needs no search: {clash}")
        else:
            place = f"{record.place.file}, line {record.place.line}"
            puzzles.append((f"{record.title} ({place})" if record.title else place, record.board.applied))
            own = (str(value) for key, value in (record.fields or {}).items() if str(key).lower() == "id")
            ids.append(next(own, record.title))
    if not puzzles:
        raise ParseError(f"{name}: no puzzle to time")
    return PuzzleSet(name, puzzles, ids=ids)


def _warn(message: str) -> None:
    warnings.warn(message, NonetWarning, stacklevel=2)
