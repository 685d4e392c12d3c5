"""Which backend to use: the argument, else the environment, else a config file, else `auto`."""

from __future__ import annotations

import os
from functools import lru_cache

from nonet.errors import BackendError, ParseError
from nonet.solvers.protocol import Backend
from nonet.solvers.registry import get_backend, parse_spec

_FILES = {"nonet.toml": (), "pyproject.toml": ("tool", "nonet")}
"""Where settings may be, best first: a file in the working directory, and the table in it."""


def choose_backend(backend: str | Backend | None = None) -> Backend:
    """The backend that a `backend=` argument or `--backend` flag stands for."""
    if backend is None:
        return get_backend(default_spec())
    if isinstance(backend, str):
        return get_backend(backend)
    if isinstance(backend, Backend):
        return backend
    raise BackendError(f"backend must be a spec such as 'sat:solver=glucose4', not {backend!r}")


def default_spec() -> str:
    """The spec to use when the caller names none."""
    if spec := os.environ.get("NONET_BACKEND"):
        return spec
    try:
        directory = os.getcwd()
    except OSError:
        return "auto"
    return _configured_spec(directory)


def starts_a_program(spec: str) -> bool:
    """Whether the spec names a command, which a file that was merely found or received may not do."""
    return parse_spec(spec)[0] in ("external", "minizinc", "program")


@lru_cache(maxsize=16)
def _configured_spec(directory: str) -> str:
    """Read once a directory, since opening a file takes longer than solving a puzzle."""
    for name, table in _FILES.items():
        spec = _spec_in(directory, name, table)
        if spec is None:
            continue
        if starts_a_program(spec):
            raise ParseError(
                f"{name}: a config file may not start a program; "
                f"choose {parse_spec(spec)[0]!r} with --backend or NONET_BACKEND"
            )
        return spec
    return "auto"


def _spec_in(directory: str, name: str, table: tuple[str, ...]) -> str | None:
    try:
        with open(os.path.join(directory, name), encoding="utf-8-sig") as file:
            text = file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ParseError(f"{name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ParseError(f"{name}: not UTF-8 text") from None
    if table and "nonet" not in text:
        return None  # Another project's file, and not ours to find fault with.

    import tomllib

    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ParseError(f"{name}: {error}") from None
    except RecursionError:
        raise ParseError(f"{name}: nested too deeply") from None
    for key in table:
        settings = settings.get(key, {})
        if not isinstance(settings, dict):
            raise ParseError(f"{name}: {key} must be a table")
    if settings.pop("version", 1) != 1:
        raise ParseError(f"{name}: this nonet reads only version 1 of its settings")
    spec = settings.pop("backend", None)
    if settings:
        raise ParseError(f"{name}: unknown setting {min(settings)!r}; the settings are backend and version")
    if spec is not None and not isinstance(spec, str):
        raise ParseError(f'{name}: backend must be a string, as in backend = "sat"')
    return spec
