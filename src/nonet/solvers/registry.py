"""From a spec, `NAME[:key=value,...]`, to a backend. Each is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from nonet.errors import BackendError, NonetError
from nonet.solvers.protocol import Backend

Factory = Callable[..., Backend]

_BUILT_IN = {
    "auto": "AutoBackend",
    "native": "NativeBackend",
    "propagate": "PropagateBackend",
    "sat": "SatBackend",
    "cpsat": "CpSatBackend",
    "mip": "MipBackend",
    "backtrack": "BacktrackBackend",
    "minizinc": "MiniZincBackend",
    "external": "ExternalBackend",
    "program": "ProgramBackend",
}
_registered: dict[str, Factory] = {}


def register_backend(name: str, factory: Factory) -> None:
    """Add a backend. `factory`, usually its class, takes the spec's options as string keywords."""
    if name in _BUILT_IN:
        raise BackendError(f"{name!r} is the name of a built-in backend")
    _registered[name] = factory
    get_backend.cache_clear()


def backend_names() -> list[str]:
    """Every known backend, whether or not it can run here."""
    return list(dict.fromkeys([*_BUILT_IN, *_registered, *_entry_points()]))


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    """The name and options in a spec. Commas that start no new `key=` belong to the value before."""
    name, _, listed = spec.partition(":")
    options: dict[str, str] = {}
    last = None
    for item in listed.split(",") if listed.strip() else ():
        key, equals, value = (part.strip() for part in item.partition("="))
        if equals and key.isidentifier():
            if key in options:
                raise BackendError(f"backend {spec!r} sets {key!r} twice")
            options[key], last = value, key
        elif last is None:
            raise BackendError(f"backend {spec!r}: expected key=value, found {item!r}")
        else:
            options[last] += f",{item}"
    return name.strip(), options


@lru_cache(maxsize=32)
def get_backend(spec: str) -> Backend:
    """The shared backend for a spec. Raises BackendError if it is unknown or cannot run here."""
    backend = new_backend(spec)
    # It travels to another process as its spec, since the solvers that it keeps cannot be pickled.
    vars(backend)["__reduce_ex__"] = lambda _: (get_backend, (spec,))
    return backend


def new_backend(spec: str) -> Backend:
    """A backend that has learned nothing from earlier searches."""
    name, options = parse_spec(spec)
    with _failing_as_a_backend(name, spec):
        factory = factory_for(name)
        if options:
            _check_option_names(name, factory, options)
        return factory(**options)


def choices_of(name: str) -> dict[str, Sequence[str]]:
    """`Backend.choices` of the backend of this name."""
    with _failing_as_a_backend(name, name):
        return dict(getattr(factory_for(name), "choices", dict)())


@contextmanager
def _failing_as_a_backend(name: str, spec: str) -> Iterator[None]:
    try:
        yield
    except NonetError:
        raise
    except ImportError as error:
        from nonet.solvers.unavailable import why_not_imported

        raise BackendError(f"backend {name!r} is not available: {why_not_imported(error)}") from error
    except (TypeError, ValueError) as error:
        raise BackendError(f"backend {spec!r}: {error}") from error


def factory_for(name: str) -> Factory:
    """What makes the backend of this name, imported now."""
    factory: Factory
    if name in _BUILT_IN:
        factory = getattr(import_module(f"nonet.solvers.{name}"), _BUILT_IN[name])
    elif name in _registered:
        factory = _registered[name]
    elif name in _entry_points():
        factory = _entry_points()[name].load()
    else:
        raise BackendError(f"unknown backend {name!r}; choose from {', '.join(backend_names())}")
    return factory


def _check_option_names(name: str, factory: Factory, options: dict[str, str]) -> None:
    from inspect import signature

    parameters = signature(factory).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return
    for key in options:
        if key not in parameters:
            known = f"its options are {', '.join(parameters)}" if parameters else "it has none"
            raise BackendError(f"{name}: unknown option {key!r}; {known}")


@cache
def _entry_points() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="nonet.backends")}
