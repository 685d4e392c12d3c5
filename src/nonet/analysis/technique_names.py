"""The techniques by name, for those who order a puzzle or limit a solve."""

from __future__ import annotations

import re
from collections.abc import Iterable
from math import inf

from nonet.analysis.cores import wording
from nonet.errors import ParseError
from nonet.messages import quoted
from nonet.techniques.rating import GRADES
from nonet.techniques.variants.choosing import Known
from nonet.techniques.variants.table import CLASSIC_TIERS, VARIANT_TIERS

_TECHNIQUES = [technique for tier in (*CLASSIC_TIERS, *VARIANT_TIERS) for technique in tier]
NAMES = tuple(
    dict.fromkeys([*(name for technique in _TECHNIQUES for name in technique.names), *wording.RATINGS])
)


def technique_called(text: str) -> str:
    """Case, spaces and hyphens do not count, and `kite` will do for the only name that ends so."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).lower()

    wanted = plain(str(text))
    found = [name for name in NAMES if plain(name) == wanted] or [
        name for name in NAMES if plain(name.split()[-1]) == wanted
    ]
    if len(found) != 1:
        raise ParseError(
            f"no technique is called {quoted(str(text))}; choose from {', '.join(found or NAMES)}"
        )
    return found[0]


def ratings_of(name: str, *, has_clues: bool) -> list[float]:
    """The ratings at which a technique begins, rising. There are none if such a puzzle never gets it.

    A puzzle has clues unless every rule of it is a house.
    """
    tiers = VARIANT_TIERS if has_clues else CLASSIC_TIERS
    own = [technique.rating for tier in tiers for technique in tier if name in technique.names]
    return sorted(wording.RATINGS[name] if has_clues and name in wording.RATINGS else own)


def known_techniques(names: str | Iterable[str]) -> Known:
    """Names, perhaps set apart by commas. A grade stands for every step up to its highest rating."""
    known: dict[str, float] = {}
    for name in names.split(",") if isinstance(names, str) else names:
        if grade := GRADES.get(str(name).strip().lower()):
            known |= {each: max(grade[1], known.get(each, 0)) for each in NAMES}
        else:
            known[technique_called(name)] = inf
    return known
