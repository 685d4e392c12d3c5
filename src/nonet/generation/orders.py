"""How hard a puzzle is to be: a grade, a range of ratings, a technique, or several of those."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from nonet.analysis.technique_names import ratings_of, technique_called
from nonet.errors import ParseError, Unreachable
from nonet.generation.recipes import Recipe
from nonet.messages import quoted
from nonet.techniques.grid import has_clues
from nonet.techniques.rating import GRADES, Rating, is_on_se_scale
from nonet.techniques.step import listed
from nonet.techniques.table import TECHNIQUES

_HARDEST_SINGLE = 2.3
_HARDEST_KNOWN = 11.9
"""No classic 9x9 that anyone has found is rated higher."""
_HARDEST_WITH_FIXED_RATING = 4.4
"""Each technique up to this one has a single rating."""
_NEVER_NEEDED = {
    "direct claiming": "direct pointing",
    "law of leftovers": "pointing or claiming",
    "common peer elimination": "pointing or claiming",
}
"""Techniques that no classic 9x9 needs, each with the easier one that always does the same."""


class Order(NamedTuple):
    """A request for puzzles that are rated from `low` to `high`, and perhaps need a technique."""

    low: float
    high: float
    technique: str | None
    is_hardest: bool
    """Whether the technique should be the hardest step as well."""
    words: str
    """`grade easy`. It is part of the seed, so changing it changes seeded puzzles."""

    @property
    def is_open_ended(self) -> bool:
        """Whether any puzzle will do that is hard enough, so that none needs rating to its end."""
        return self.high == inf and self.technique is None

    @property
    def ceiling(self) -> float:
        """How far a puzzle has to be rated."""
        return round(self.low - 0.1, 1) if self.is_open_ended else self.high

    def is_met_by(self, rating: Rating | None) -> bool:
        """`rating` is None above the ceiling."""
        if rating is None:
            return self.is_open_ended
        if self.is_hardest:
            return rating.technique == self.technique
        return rating.value >= self.low and (self.technique is None or self.technique in rating.techniques)


def orders_for(
    recipe: Recipe,
    grade: str | Sequence[str] | None,
    rating: Sequence[float] | None,
    technique: str | None,
) -> list[Order]:
    """The arguments of `generate`, checked: an order for each grade.

    Raises Unreachable for one that is known to be impossible.
    """
    name = None if technique is None else technique_called(technique)
    orders = [
        _order(each, None if rating is None else _range(rating), name, recipe) for each in _grades(grade)
    ]
    for order in orders:
        if reason := _why_impossible(order, recipe):
            raise Unreachable(f"no puzzle has {order.words}: {reason}")
    return orders


def _order(
    grade: str | None, rating: tuple[float, float] | None, technique: str | None, recipe: Recipe
) -> Order:
    ranges, words = [(0.0, inf)], []
    if grade:
        ranges.append(GRADES[grade])
        words.append(f"grade {grade}")
    if rating:
        ranges.append(rating)
        words.append(
            f"rating {rating[0]:g} or more" if rating[1] == inf else "rating {:g} to {:g}".format(*rating)
        )
    is_hardest = technique is not None and len(ranges) == 1
    if technique:
        lowest, highest = _rating_span(technique, recipe)
        ranges.append((lowest, highest if is_hardest else inf))
        words.append(f"technique {technique}")
    lows, highs = zip(*ranges, strict=True)
    return Order(_up_to_a_tenth(max(lows)), min(highs), technique, is_hardest, listed(words))


def _up_to_a_tenth(value: float) -> float:
    nearest = round(value, 1)
    return nearest if nearest >= value - 1e-9 else round(nearest + 0.1, 1)


def _grades(grade: str | Sequence[str] | None) -> Sequence[str | None]:
    if grade is None:
        return [None]
    names = [str(name).strip().lower() for name in (grade if isinstance(grade, list | tuple) else [grade])]
    for name in names or [""]:
        if name not in (*GRADES, "all"):
            raise ParseError(f"no grade is called {quoted(name)}; choose from {', '.join(GRADES)} and all")
    return [name for name in GRADES if name in names or "all" in names]


def _range(rating: Sequence[float]) -> tuple[float, float]:
    try:
        low, high = map(float, () if isinstance(rating, str) else rating)
    except (TypeError, ValueError):
        raise ParseError(f"rating must be two numbers, (low, high), not {rating!r:.40}") from None
    if not 0 <= low <= high or low == inf:
        raise ParseError(f"a range of ratings must rise from 0 or more, not run from {low:g} to {high:g}")
    return low, high


def _rating_span(name: str, recipe: Recipe) -> tuple[float, float]:
    """The lowest rating of a technique, and how far to rate a puzzle in which it may be the hardest."""
    if not (own := ratings_of(name, has_clues=_has_clues(recipe))):
        reason = "it is not used on such a variant" if _has_clues(recipe) else "that takes variant rules"
        raise Unreachable(f"no puzzle has technique {name}: {reason}")
    return own[0], own[-1] if own[-1] <= _HARDEST_WITH_FIXED_RATING else max(
        round(own[-1] + 1.2, 1), GRADES["expert"][1]
    )


def _has_clues(recipe: Recipe) -> bool:
    return has_clues(recipe.blank) or bool(recipe.design and recipe.design.has_clues)


def makes_classics(recipe: Recipe) -> bool:
    return is_on_se_scale(recipe.blank) and not recipe.design


def _why_impossible(order: Order, recipe: Recipe) -> str | None:
    has_rules = bool(recipe.blank.rules or recipe.design)
    if order.low > order.high:
        return "no rating fits"
    if order.low > _HARDEST_SINGLE and not recipe.search:
        return "one that is not minimal is made to be solved by singles"
    if makes_classics(recipe) and order.low > _HARDEST_KNOWN:
        return f"the hardest that is known is rated {_HARDEST_KNOWN}"
    if makes_classics(recipe) and order.technique in _NEVER_NEEDED:
        return f"{_NEVER_NEEDED[order.technique]} is easier, and always does the same"
    if order.high <= _HARDEST_WITH_FIXED_RATING and order.low > 0 and not has_rules:
        fitting = (order.low <= technique.rating <= order.high for technique in TECHNIQUES)
        return None if any(fitting) else "no technique has such a rating"
    return None
