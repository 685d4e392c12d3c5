"""One spec that stands for many: `sat:solver=cadical195|glucose4,encoding=*`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from nonet.errors import BackendError
from nonet.solvers.registry import backend_names, get_backend, parse_spec


def contenders(sweeps: Sequence[str]) -> dict[str, str]:
    """Each backend spec in the sweeps, and its version. With no sweep, every backend that runs here."""
    if sweeps:
        return {spec: get_backend(spec).version() for sweep in sweeps for spec in _specs(sweep)}
    available = {}
    for name in backend_names():
        try:
            available[name] = get_backend(name).version()
        except BackendError:
            continue
    return available


def labels(specs: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """A short name for each spec, and the options left out because all of a backend's specs share them."""
    parsed = {spec: parse_spec(spec) for spec in specs}
    short, omitted = {}, []
    for spec, (name, options) in parsed.items():
        siblings = [others for other_name, others in parsed.values() if other_name == name]
        shared = {key: value for key, value in options.items() if all(o.get(key) == value for o in siblings)}
        if len(siblings) == 1:
            shared = {}
        if shared or len(siblings) == len(parsed) > 1:
            omitted.append(_spec(name, shared))
        words = [_word(key, value) for key, value in options.items() if key not in shared]
        alone = len(siblings) == len(parsed) and words  # Then the backend's name tells nothing apart.
        short[spec] = " ".join(words if alone else [name, *words])
    if len(set(short.values())) < len(short):
        return {spec: spec for spec in parsed}, []
    return short, list(dict.fromkeys(omitted))


def _word(key: str, value: str) -> str:
    speaks_for_itself = key in ("solver", "encoding", "amo", "isa", "command") and value != "auto"
    return value if speaks_for_itself else f"{key}={value}"


def _specs(sweep: str) -> list[str]:
    name, options = parse_spec(sweep)
    choices = [_values(name, key, value) for key, value in options.items()]
    return [_spec(name, dict(zip(options, values, strict=True))) for values in product(*choices)]


def _spec(name: str, options: Mapping[str, str]) -> str:
    return f"{name}:{','.join(f'{key}={value}' for key, value in options.items())}" if options else name


def _values(name: str, key: str, written: str) -> list[str]:
    if written != "*":
        return [written] if key == "command" else [value.strip() for value in written.split("|")]
    if name in ("sat", "external") and key == "encoding":
        from nonet.encodings import encoding_names

        return encoding_names()
    if name in ("sat", "external") and key == "amo":
        from nonet.encodings.at_most_one import SCHEMES

        return [scheme for scheme in SCHEMES if scheme != "auto"]
    if (name, key) == ("sat", "solver"):
        from nonet.solvers.sat import solver_names

        return list(solver_names())
    raise BackendError(f"{name}: * stands for every solver, encoding or amo; list the values of {key} as a|b")
