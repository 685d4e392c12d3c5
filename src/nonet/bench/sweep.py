"""One spec that stands for many: `sat:solver=cadical195|glucose4,encoding=*`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from nonet.bench.labels import spec_of, split_label, unlabelled
from nonet.errors import BackendError
from nonet.solvers.registry import backend_names, get_backend, parse_spec


def contenders(sweeps: Sequence[str]) -> dict[str, str]:
    """Each backend spec in the sweeps, and its version. With no sweep, every backend that runs here."""
    if sweeps:
        return {spec: get_backend(unlabelled(spec)).version() for sweep in sweeps for spec in _specs(sweep)}
    available = {}
    for name in backend_names():
        try:
            available[name] = get_backend(name).version()
        except BackendError:
            continue
    return available


def matches(sweep: str, spec: str) -> bool:
    """Whether the spec is of the sweep's backend, and sets each of its options to one of its values."""
    (name, wanted), (its_name, options) = parse_spec(sweep), parse_spec(unlabelled(spec))
    return name == its_name and all(
        key in options and (values in ("*", options[key]) or options[key] in values.split("|"))
        for key, values in wanted.items()
    )


def _specs(labelled: str) -> list[str]:
    label, sweep = split_label(labelled)
    name, options = parse_spec(sweep)
    choices = [_values(name, key, value) for key, value in options.items()]
    prefix = f"{label}=" if label else ""
    return [prefix + spec_of(name, dict(zip(options, values, strict=True))) for values in product(*choices)]


def _values(name: str, key: str, written: str) -> list[str]:
    if written != "*":
        return (
            [written] if key in ("command", "unsolvable") else [value.strip() for value in written.split("|")]
        )
    if name in ("sat", "external") and key == "encoding":
        from nonet.encodings import encoding_names

        return encoding_names()
    if name in ("sat", "external") and key == "amo":
        from nonet.encodings.at_most_one import SCHEMES

        return [scheme for scheme in SCHEMES if scheme != "auto"]
    if (name, key) == ("sat", "solver"):
        from nonet.solvers.sat import solver_names

        return list(solver_names())
    if (name, key) == ("mip", "solver"):
        from nonet.solvers.mip import SOLVERS

        return list(SOLVERS)
    raise BackendError(f"{name}: * stands for every solver, encoding or amo; list the values of {key} as a|b")
