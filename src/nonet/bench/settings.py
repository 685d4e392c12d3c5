"""What a run measures. Flags, experiment files and results files share these names."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from math import inf
from typing import Any

from nonet.bench.labels import split_file_label
from nonet.errors import ParseError
from nonet.layout import Box

EXPERIMENT_VERSION = 1
TASKS = ("first", "unique", "count")
MODES = ("latency", "throughput")
DEFAULT_TIMEOUTS = {"latency": 10.0, "throughput": 60.0}
MOST_BACKENDS_IN_TURNS = 64
"""A backend keeps its process while the others have their turns, so a wider sweep is timed in groups."""


@dataclass(frozen=True)
class Settings:
    files: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    format: str | None = None
    box: Box | None = None
    layout: str | None = None
    alphabet: str | None = None
    encoding: str | None = None
    applied_only: bool = False
    backends: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    task: str = "first"
    limit: int = 1000
    mode: str = "latency"
    batch: int = 1000
    fresh: bool = False
    sample: int | None = None
    seed: int = 0
    repeat: int = 1
    shuffle: bool = False
    timeout: float = DEFAULT_TIMEOUTS["latency"]
    memory: int | None = None
    """Megabytes for each worker. None is half of the machine's memory."""

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Settings:
        """Settings from what a user wrote, with defaults for the rest."""
        given = checked(values)
        given["timeout"] = float(given.get("timeout", DEFAULT_TIMEOUTS[given.get("mode", cls.mode)]))
        return cls(**given)

    @property
    def solutions_wanted(self) -> int:
        return {"first": 1, "unique": 2}.get(self.task, self.limit)

    @property
    def puzzles_a_case(self) -> int:
        return self.batch if self.mode == "throughput" else 1

    @property
    def solvers(self) -> str:
        return "fresh" if self.fresh else "reused"

    def differences(self, other: Settings) -> dict[str, tuple[Any, Any]]:
        """Each setting that differs, with this value and the other's."""
        theirs = asdict(other)
        return {name: (mine, theirs[name]) for name, mine in asdict(self).items() if mine != theirs[name]}


Requirement = tuple[str, Callable[[Any], bool]]


def _is_positive(value: Any) -> bool:
    return type(value) is int and 0 < value < 2**63


def _one_of(names: tuple[str, ...]) -> Requirement:
    return f"one of {', '.join(names)}", names.__contains__


_TEXT: Requirement = "a string", lambda value: isinstance(value, str)
_TEXTS: Requirement = "a list of strings", lambda value: type(value) is tuple and all(map(_TEXT[1], value))
_POSITIVE: Requirement = "a whole number above zero", _is_positive
_FLAG: Requirement = "true or false", lambda value: isinstance(value, bool)
REQUIREMENTS: dict[str, Requirement] = {
    "files": _TEXTS,
    "families": _TEXTS,
    "format": _TEXT,
    "box": (
        "[rows, columns]",
        lambda value: type(value) is tuple and len(value) == 2 and all(map(_is_positive, value)),
    ),
    "layout": _TEXT,
    "alphabet": _TEXT,
    "encoding": _TEXT,
    "applied_only": _FLAG,
    "backends": _TEXTS,
    "plugins": _TEXTS,
    "task": _one_of(TASKS),
    "limit": _POSITIVE,
    "mode": _one_of(MODES),
    "batch": _POSITIVE,
    "fresh": _FLAG,
    "sample": _POSITIVE,
    "seed": ("a whole number", lambda value: type(value) is int),
    "repeat": _POSITIVE,
    "shuffle": _FLAG,
    "timeout": (
        "a number of seconds above zero",
        lambda value: type(value) in (int, float) and 0 < value < inf,
    ),
    "memory": _POSITIVE,
}


def checked(values: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that have a value, once each is known to be of the right kind."""
    given = {}
    for name, written in values.items():
        if name not in REQUIREMENTS:
            raise ParseError(f"unknown setting {name!r}; the settings are {', '.join(REQUIREMENTS)}")
        if written is None:
            continue
        given[name] = tuple(written) if isinstance(written, list) else written
        wanted, fits = REQUIREMENTS[name]
        if not fits(given[name]):
            raise ParseError(f"{name} must be {wanted}, not {written!r}")
    return given


def read_experiment(path: str) -> dict[str, Any]:
    """The settings in a TOML file. Paths in it start from the file's own folder."""
    import tomllib  # Every worker imports this module.

    try:
        with open(path, encoding="utf-8-sig") as file:
            values = tomllib.loads(file.read())
        if (version := values.pop("version", EXPERIMENT_VERSION)) != EXPERIMENT_VERSION:
            raise ParseError(f"version {version!r}, but this nonet reads only version {EXPERIMENT_VERSION}")
        given = checked(values)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"{path}: {error}") from None

    def beside(name: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(path), name))

    files = (split_file_label(name, os.path.dirname(path)) for name in given.get("files", ()))
    given["files"] = tuple(f"{label}={beside(name)}" if label else beside(name) for label, name in files)
    given["plugins"] = tuple(
        beside(name) if name.endswith(".py") else name for name in given.get("plugins", ())
    )
    return given
