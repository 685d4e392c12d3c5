"""A variant that a field gives by its name alone."""

from __future__ import annotations

import re

from nonet.errors import ParseError
from nonet.formats.extras import names
from nonet.formats.extras.contents import ignoring, unread
from nonet.formats.extras.names import Role, squeezed
from nonet.formats.extras.prose import is_ordinary
from nonet.formats.results import Record
from nonet.messages import quoted

CLASSIC = (
    r"(?:classic(?:al)?|standard|normal|regular|plain|vanilla|basic|default|traditional|none|mini|hex|"
    r"\d++x\d++|\d++)*+"
)


def with_variant(record: Record, name: str, role: Role | None, phrase: str) -> Record:
    """The record with a variant that needs no clues. One that does is refused or warned of without them."""
    from nonet import rules

    if kind := rule_named(phrase):
        added = (
            [rules.Diagonal(), rules.Diagonal(rising=True)]
            if kind == "Diagonal"
            else [getattr(rules, kind)()]
        )
        return record.with_board(
            record.board.with_rules(*(rule for rule in added if rule not in record.board.rules))
        )
    word = squeezed(phrase).replace("sudoku", "")
    if re.fullmatch(CLASSIC, word) or "symmetr" in word or (role is Role.RULES and is_ordinary(phrase)):
        return record
    lacking = "clues"
    for pattern, rule, parts in ((names.JIGSAW, "Jigsaw", "regions"), (names.KILLER, "Cage", "cages")):
        if re.fullmatch(pattern, word):
            if has_rule(record, rule):
                return record
            lacking = parts
    is_variant = re.search(names.ANY_VARIANT, squeezed(phrase))
    if role is Role.RULES and lacking == "clues":
        raise unread(name)
    if is_variant and role is not Role.KIND:
        raise ParseError(
            f"{quoted(name)} names the variant {quoted(phrase)}, "
            f"but its {lacking} are in no form that nonet reads; use f-puzzles JSON"
        )
    if is_variant or role is not Role.KIND:
        return ignoring(record, f"{quoted(name)}, which is {quoted(phrase)}", "that adds a rule")
    return record


def rule_named(phrase: str) -> str | None:
    word = squeezed(phrase).replace("sudoku", "")
    return next(
        (rule for pattern, rule in names.RULE_BY_VARIANT.items() if re.fullmatch(pattern, word)), None
    )


def has_rule(record: Record, rule: str) -> bool:
    return any(type(other).__name__ == rule for other in record.board.rules)
