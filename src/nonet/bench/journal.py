"""The results file: JSON Lines, only ever appended to.

The first line describes the run. Each later one is a host or a result. A line counts once its newline is
written, so a crash can cost at most a torn last line, whose result is then measured again.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields
from time import monotonic
from typing import IO, Any, TypeVar

from nonet.bench.results import STATUSES, Host, Result, Run, SetRecord
from nonet.bench.settings import Settings
from nonet.errors import ParseError

VERSION = 1
_FORMAT = "nonet-results"
_OPENING = json.dumps({"format": _FORMAT}).removesuffix("}").encode()
_SYNC_SECONDS = 1.0
_TYPES = {kind: {one.name: str(one.type) for one in fields(kind)} for kind in (Result, Host, SetRecord)}

Record = TypeVar("Record", Result, Host, SetRecord)


class Journal:
    """An open results file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._synced = monotonic()

    def add_host(self, host: Host) -> None:
        self.append([{"type": "host", **asdict(host)}])

    def add_results(self, results: Iterable[Result]) -> None:
        names = _TYPES[Result]
        self.append({"type": "result", **{name: getattr(one, name) for name in names}} for one in results)

    def append(self, lines: Iterable[dict[str, Any]]) -> None:
        data = "".join(json.dumps(line) + "\n" for line in lines).encode()
        try:
            while data:
                data = data[os.write(self._file.fileno(), data) :]
        except OSError as error:
            error.filename = self._file.name
            raise
        if monotonic() - self._synced > _SYNC_SECONDS:
            self.sync()

    def sync(self) -> None:
        os.fsync(self._file.fileno())
        self._synced = monotonic()


@contextmanager
def recording(path: str, run: Run, *, resume: bool) -> Iterator[Journal]:
    """Start a results file for `run`, or with `resume`, continue one and put what it holds into `run`."""
    if not resume:
        refuse_existing(path)
    with open(path, "a+b" if resume else "x+b") as file:
        _lock(file, path)
        file.seek(0)
        saved, sound_bytes = _read(file, path)
        if saved is not None:
            if not saved.settings.backends and saved.backends.keys() <= run.backends.keys():
                run.backends = saved.backends  # Leaves out any that have become available since.
            if not (saved.settings.files or saved.settings.families):
                run.sets = run.sets[: len(saved.sets)]  # Leaves out any that have been bundled since.
            _check_same(saved, run, path)
            run.started, run.hosts, run.results = saved.started, saved.hosts, saved.results
        file.truncate(sound_bytes)
        file.seek(sound_bytes)
        journal = Journal(file)
        if saved is None:
            journal.append([_header(run)])
        try:
            yield journal
        finally:
            journal.sync()


def refuse_existing(path: str) -> None:
    if os.path.lexists(path):
        raise ParseError(f"{path} exists; add --resume to finish its run, or name another file")


def load(path: str) -> Run:
    with open(path, "rb") as file:
        run, _ = _read(file, path)
    if run is None:
        raise ParseError(f"{path}: holds no run")
    return run


def is_results_file(path: str) -> bool:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(len(_OPENING)) == _OPENING
    return False


def _lock(file: IO[bytes], path: str) -> None:
    """Two runs on one file would double its results."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ParseError(f"{path}: another run is writing to it") from None
        except OSError:
            pass  # Some network file systems have no locks.


def _header(run: Run) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "version": VERSION,
        "type": "run",
        "started": run.started,
        "settings": asdict(run.settings),
        "sets": [asdict(record) for record in run.sets],
        "backends": run.backends,
    }


def _check_same(saved: Run, run: Run, path: str) -> None:
    changes = [
        f"{name} was {json.dumps(before)} and is now {json.dumps(now)}"
        for name, (before, now) in saved.settings.differences(run.settings).items()
    ]
    if not changes and saved.sets != run.sets:
        changes = ["the puzzles have changed"]
    if not changes and list(saved.backends) != list(run.backends):
        changes = ["the available backends have changed"]
    if changes:
        raise ParseError(f"{path} was made with other settings: {'; '.join(changes)}")


def _read(file: IO[bytes], path: str) -> tuple[Run | None, int]:
    """The run in a file, if its first line is whole, and the length of the file without a torn line."""
    first = file.readline()
    if not first.endswith(b"\n") and _OPENING.startswith(first[: len(_OPENING)]):
        return None, 0
    number, sound_bytes = 1, len(first)
    try:
        run = _run_of(first)
        cases = {record.name: range(record.cases) for record in run.sets}
        seen = set()
        for line in file:
            if not line.endswith(b"\n"):
                break
            number, sound_bytes = number + 1, sound_bytes + len(line)
            if not line.strip():
                continue
            values = json.loads(line)
            if values["type"] == "host":
                run.hosts.append(_record(Host, values))
            elif values["type"] == "result":
                result = _record(Result, values)
                _check_belongs(result, run, cases.get(result.set, range(0)))
                if result.key in seen:
                    raise ParseError("repeats an earlier result")
                seen.add(result.key)
                run.results.append(result)
            elif values["type"] == "run":
                raise ParseError("starts a second run; keep each run in a file of its own")
    except ParseError as error:
        raise ParseError(f"{path}, line {number}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ParseError(f"{path}, line {number}: the line is damaged") from None
    return run, sound_bytes


def _run_of(line: bytes) -> Run:
    try:
        values = json.loads(line)
    except ValueError:
        values = None
    if not isinstance(values, dict) or values.get("format") != _FORMAT:
        raise ParseError("not a results file of nonet compare")
    if values["version"] != VERSION:
        raise ParseError(f"version {values['version']!r}, but this nonet reads only version {VERSION}")
    sets = [_record(SetRecord, record) for record in values["sets"]]
    backends = {spec: str(version) for spec, version in values["backends"].items()}
    return Run(Settings.of(values["settings"]), sets, backends, str(values["started"]))


def _check_belongs(result: Result, run: Run, cases: range) -> None:
    if result.case not in cases or result.backend not in run.backends:
        raise ParseError("a result of some other run")
    if result.repeat >= run.settings.repeat or result.status not in STATUSES or not result.puzzles:
        raise ValueError(result)
    if any(type(count) is not int for count in (result.rules or {}).values()):
        raise ValueError(result)
    if len(result.counts) not in (0, result.puzzles) or any(type(one) is not int for one in result.counts):
        raise ValueError(result)


def _record(kind: type[Record], values: dict[str, Any]) -> Record:
    """Keys that this version does not know are passed over, so that later ones may add some."""
    known = {}
    for name, annotation in _TYPES[kind].items():
        if name not in values or (values[name] is None and annotation.endswith("None")):
            continue
        value = known[name] = values[name]
        found = type(value).__name__
        if not annotation.startswith(found) and (annotation, found) != ("float", "int"):
            raise ParseError(f"{name} must be of type {annotation}")
        if found in ("int", "float") and not 0 <= value < 2**63:
            raise ParseError(f"{name} is out of range")
    return kind(**known)
