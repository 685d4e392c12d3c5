"""Rules in prose. They are never applied, but a warning is given if they seem to add a rule."""

from __future__ import annotations

import re

from nonet.formats.extras.contents import ignoring
from nonet.formats.results import Record
from nonet.messages import quoted

_ORDINARY_WORDS = """
    a all also an and any appear appears applies apply are be blank block blocks bold bolded box boxes by can
    cannot cell cells classic classical column columns complete contain contains digit digits do does each
    empty enjoy every exactly fill filled from fun good grid has have in inclusive indicated into is it its
    just luck marked may must nine no none normal not number numbers occur occurs of once one only or ordinary
    outlined place placed plain puzzle region regions regular repeat repeated repeating repeats repetition row
    rows rule rules s same simple so solve square squares standard subgrid subgrids such sudoku that the this
    through to traditional up use using usual vanilla with within without x
"""
_RULES_BY_PHRASE = {
    r"knight": ("AntiKnight",),
    r"\b(?:anti-?)?king": ("AntiKing",),
    r"(?:main|marked|long|both) diagonals?": ("Diagonal", "ExtraRegion", "LittleKiller", "Cage"),
    r"non-?consecutive|anti-?consecutive": ("NonConsecutive", "Nabner"),
    r"disjoint (?:group|set)": ("DisjointGroups", "ExtraRegion"),
}
"""Rules that need no drawing, so that only the prose would show that they are missing."""


def is_ordinary(prose: str) -> bool:
    """Whether the text uses only the vocabulary of the classic rules."""
    text = prose.lower()
    return set(re.findall(r"[^\W\d_]+", text)) <= set(_ORDINARY_WORDS.split()) and not re.search(
        r"(?<![\d\s])\s*\bx\b|^x\b|\br\d+c\d", text
    )


def with_prose(record: Record, prose: str) -> Record:
    """The record with its rules text, and a warning if the text states a rule that the board lacks."""
    record = record._replace(rules_text=prose)
    kinds = {type(rule).__name__ for rule in record.board.rules}
    is_missing = (
        re.search(phrase, prose.lower()) and kinds.isdisjoint(names)
        for phrase, names in _RULES_BY_PHRASE.items()
    )
    if is_ordinary(prose) or (kinds and not any(is_missing)):
        return record
    return ignoring(record, f"rules in prose ({quoted(' '.join(prose.split()))})", "they add a rule")
