"""Several saved runs as one, so that their backends meet in the same tables; and several seeds as one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from nonet.bench.labels import spec_of
from nonet.bench.results import SOLVED, TIMED_OUT, Result, Run
from nonet.errors import ParseError
from nonet.solvers.registry import parse_spec


def tags(runs: Sequence[Run]) -> list[str]:
    """What goes before the names of each run's backends."""
    if len(runs) > len(ascii_uppercase):
        raise ParseError(f"at most {len(ascii_uppercase)} runs can be compared")
    return [f"{letter}: " for letter in ascii_uppercase[: len(runs)]] if len(runs) > 1 else [""]


def with_seeds_pooled(run: Run) -> Run:
    """Backends that differ only in their `seed` as one, of which each seed gives further repeats."""
    pools: dict[str, list[str]] = {}
    for spec in run.backends:
        name, options = parse_spec(spec)
        pools.setdefault(spec_of(name, options | {"seed": ""}) if "seed" in options else spec, []).append(
            spec
        )
    places: dict[str, tuple[str, int]] = {}
    for specs in pools.values():
        name, options = parse_spec(specs[0])
        if specs[1:]:
            options["seed"] = "|".join(parse_spec(spec)[1]["seed"] for spec in specs)
        pool = spec_of(name, options) if specs[1:] else specs[0]
        places |= {spec: (pool, number * run.settings.repeat) for number, spec in enumerate(specs)}
    results = [
        replace(one, backend=places[one.backend][0], repeat=places[one.backend][1] + one.repeat)
        for one in run.results
    ]
    return replace(run, backends={places[spec][0]: run.backends[spec] for spec in places}, results=results)


def merged(runs: Sequence[Run]) -> tuple[list[Result], float, list[str]]:
    """The results on the sets that every run has; the timeout that now holds for them; and the other sets.

    Sets are matched by their puzzles, not their names. The shortest timeout is applied to all.
    """
    first = runs[0]
    if len(runs) == 1:
        return first.results, first.settings.timeout, []
    if len({(run.settings.solutions_wanted, run.settings.puzzles_a_case) for run in runs}) > 1:
        raise ParseError("runs can be compared only if their task, limit, mode and batch are the same")
    in_all = set.intersection(*({record.sha256 for record in run.sets} for run in runs))
    if not in_all:
        raise ParseError("the runs have no set of puzzles in common; check their files, sample and seed")
    names = {record.sha256: record.name for record in reversed(first.sets)}
    timeout = min(run.settings.timeout for run in runs)
    results = []
    for tag, run in zip(tags(runs), runs, strict=True):
        renamed = {record.name: names[record.sha256] for record in run.sets if record.sha256 in in_all}
        for result in run.results:
            if result.set in renamed:
                status = TIMED_OUT if result.status == SOLVED and result.seconds > timeout else result.status
                results.append(
                    replace(result, set=renamed[result.set], backend=tag + result.backend, status=status)
                )
    others = [record.name for run in runs for record in run.sets if record.sha256 not in in_all]
    return results, timeout, list(dict.fromkeys(others))
