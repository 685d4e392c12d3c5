"""The part of saved runs that a report shows, and the labels given to it afterwards."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase

from nonet.bench.labels import backend_labels, path_labels, split_label, unlabelled
from nonet.bench.sweep import matches
from nonet.errors import ParseError


def chosen_backends(specs: Collection[str], wanted: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The label of each spec that a wanted sweep or label picks, and what the labels leave out."""

    def picks(pattern: str, spec: str) -> bool:
        return pattern == split_label(spec)[0] or matches(pattern, spec)

    renamed = {
        spec: f"{label}={unlabelled(spec)}" if label else spec
        for spec, label in _chosen("backend", specs, wanted, picks).items()
    }
    short, omitted = backend_labels(renamed.values())
    return _distinct({spec: short[name] for spec, name in renamed.items()}), omitted


def chosen_sets(names: Collection[str], wanted: Sequence[str]) -> dict[str, str]:
    """The label of each set that a wanted name or wildcard pattern picks."""
    short = path_labels(names)

    def picks(pattern: str, name: str) -> bool:
        return any(pattern == one or fnmatchcase(one, pattern) for one in (name, short[name]))

    return _distinct(
        {name: label or short[name] for name, label in _chosen("set", names, wanted, picks).items()}
    )


def _chosen(
    kind: str, names: Collection[str], wanted: Sequence[str], picks: Callable[[str, str], bool]
) -> dict[str, str]:
    """Each name that is picked, with its new label if it has one. The first pattern to pick it decides."""
    chosen = {} if wanted else dict.fromkeys(names, "")
    for text in wanted:
        label, pattern = ("", text) if text in names else split_label(text)
        picked = (
            [pattern] if text in names and split_label(text)[0] else [n for n in names if picks(pattern, n)]
        )
        if not picked:
            raise ParseError(f"no {kind} of the run matches {pattern!r}; it has {'; '.join(names)}")
        for name in picked:
            chosen.setdefault(name, label)
    return chosen


def _distinct(labels: dict[str, str]) -> dict[str, str]:
    owners: dict[str, str] = {}
    for name, label in labels.items():
        if owners.setdefault(label, name) != name:
            raise ParseError(
                f"{owners[label]} and {name} would both be called {label}; give each its own label"
            )
    return labels
