"""One spec that stands for many: `sat:solver=cadical195|glucose4,encoding=*`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import filterfalse, product

from nonet.bench.labels import spec_of, split_label, unlabelled
from nonet.errors import BackendError
from nonet.solvers.config import starts_a_program
from nonet.solvers.registry import backend_names, choices_of, get_backend, parse_spec

_LONGEST_RANGE = 1000


def contenders(sweeps: Sequence[str]) -> dict[str, str]:
    """Each backend spec in the sweeps, and its version. With none, all that run here by themselves."""
    if sweeps:
        return {spec: get_backend(unlabelled(spec)).version() for sweep in sweeps for spec in _specs(sweep)}
    available = {}
    for name in filterfalse(starts_a_program, backend_names()):
        try:
            available[name] = get_backend(name).version()
        except BackendError:
            continue
    return available


def matches(sweep: str, spec: str) -> bool:
    """Whether the spec is of the sweep's backend, and sets each of its options to one of its values."""
    (name, wanted), (its_name, options) = parse_spec(sweep), parse_spec(unlabelled(spec))
    return name == its_name and all(
        key in options and (values in ("*", options[key]) or options[key] in _values(name, key, values))
        for key, values in wanted.items()
    )


def _specs(labelled: str) -> list[str]:
    label, sweep = split_label(labelled)
    name, options = parse_spec(sweep)
    choices = [_values(name, key, value) for key, value in options.items()]
    prefix = f"{label}=" if label else ""
    return [prefix + spec_of(name, dict(zip(options, values, strict=True))) for values in product(*choices)]


def _values(name: str, key: str, written: str) -> Sequence[str]:
    if key in ("command", "unsolvable"):
        return [written]
    if span := re.fullmatch(r"([0-9]{1,9})\.\.([0-9]{1,9})", written):
        if not 0 <= int(span[2]) - int(span[1]) < _LONGEST_RANGE:
            raise BackendError(f"{name}: {key}={written} must rise, over {_LONGEST_RANGE:,} values at most")
        return [str(number) for number in range(int(span[1]), int(span[2]) + 1)]
    if written != "*":
        return [value.strip() for value in written.split("|")]
    if key not in (choices := choices_of(name)):
        known = f"* stands for every {' or '.join(choices)}; " if choices else ""
        raise BackendError(f"{name}: {known}list the values of {key} as a|b")
    return choices[key]
