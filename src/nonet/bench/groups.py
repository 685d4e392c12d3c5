"""The puzzles of all sets in groups, by one of their features."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from nonet.bench.results import Result
from nonet.errors import ParseError

_MOST_VALUES = 6
"""A number that takes more values than this is grouped by quartile."""
_NONE = "none"

_NUMBERS: dict[str, Callable[[Result], int | None]] = {
    "rule-count": lambda case: sum((case.rules or {}).values()),
    "givens": lambda case: case.givens,
    "candidates": lambda case: case.candidates,
    "size": lambda case: case.size,
}
_NAMES: dict[str, Callable[[Result], Iterable[str]]] = {
    "rule": lambda case: case.rules or [_NONE],
    "rules": lambda case: ["+".join(case.rules or [_NONE])],
    "id": lambda case: [case.id],
}

Case = tuple[str, int]


def grouped(results: Sequence[Result], feature: str) -> dict[str, list[Result]]:
    """The results of each group, in order. A puzzle may be in several. A rule's name groups by its count."""
    cases = {result.case_key: result for result in results if result.id}
    check_feature(feature, [case.rules or {} for case in cases.values()])
    if feature in _NAMES:
        names = {key: list(_NAMES[feature](case)) for key, case in cases.items()}
        order = list(dict.fromkeys(name for own in names.values() for name in own))
        order = order if feature == "id" else sorted(order)
    else:
        number = _NUMBERS.get(feature, lambda case: (case.rules or {}).get(feature, 0))
        names, order = _ranges(
            {key: value for key, case in cases.items() if (value := number(case)) is not None}
        )
    groups = defaultdict(list)
    for result in results:
        for name in names.get(result.case_key, ()):
            groups[name].append(result)
    return {name: groups[name] for name in order}


def check_feature(feature: str, rules: Sequence[Mapping[str, int]]) -> None:
    """Raise ParseError unless puzzles with these rules can be grouped by it."""
    if not rules:
        raise ParseError("--group-by needs the features of each puzzle, which batches and older runs lack")
    if feature not in (known := [*_NAMES, *_NUMBERS, *sorted({name for own in rules for name in own})]):
        raise ParseError(f"cannot group by {feature!r}; choose from {', '.join(known)}")


def _ranges(numbers: Mapping[Case, int]) -> tuple[dict[Case, list[str]], list[str]]:
    """The name of each case's range, and all the names, rising."""
    distinct = sorted({*numbers.values()})
    tops = distinct
    if len(distinct) > _MOST_VALUES:
        tops = np.quantile([*numbers.values()], [0.25, 0.5, 0.75, 1], method="inverted_cdf").tolist()
    names: dict[int, str] = {}
    for top in sorted(set(tops)):
        inside = [value for value in distinct if value <= top and value not in names]
        names |= dict.fromkeys(inside, f"{inside[0]}-{top}" if inside[1:] else str(top))
    return {key: [names[value]] for key, value in numbers.items()}, list(dict.fromkeys(names.values()))
