"""What players call each built-in rule and the reasoning from it. Any other rule goes by its own name."""

from __future__ import annotations

from typing import NamedTuple

from nonet import rules
from nonet.board import Board
from nonet.layout import cell_name
from nonet.rules import Rule
from nonet.rules.base import kind_name


class Words(NamedTuple):
    """`noun` and `law` are templates over the rule's fields, and its `first`, `last` and `corner` cells."""

    noun: str
    technique: str | None = None
    """The name of a step from this rule alone, if its primitives do not say."""
    law: str | None = None
    """What the rule says, to follow the noun."""


_LONGEST_LIST = 40
_LINE = " {course}"
_EDGE = " between {first} and {last}"
_RANGE, _PARTNERS, _COLOURING = "range", "partners", "digit classes"

_WORDS: dict[type[Rule], Words] = {
    rules.Cage: Words("the {total} cage at {corner}", "cage combinations"),
    rules.Arrow: Words("the arrow from the circle {first} to {last}"),
    rules.PillArrow: Words("the arrow from the pill at {pill} to {last}"),
    rules.DoubleArrow: Words("the double arrow" + _LINE),
    rules.RegionSumLine: Words("the region sum line" + _LINE),
    rules.Zipper: Words("the zipper" + _LINE),
    rules.LittleKiller: Words("the little killer {total}" + _LINE),
    rules.XSum: Words("the X-sum {total} at {first}"),
    rules.Sandwich: Words("the sandwich {total}"),
    rules.XV: Words("the {letter}" + _EDGE, _PARTNERS),
    rules.Difference: Words("the white dot" + _EDGE, _PARTNERS, "joins {differing}"),
    rules.Ratio: Words("the black dot" + _EDGE, _PARTNERS, "joins {in_ratio}"),
    rules.GreaterThan: Words("the sign" + _EDGE, _RANGE, "makes {first} the greater"),
    rules.Thermo: Words("the thermometer" + _LINE, _RANGE, "rises from its bulb"),
    rules.SlowThermo: Words("the slow thermometer" + _LINE, _RANGE, "never falls from its bulb"),
    rules.Maximum: Words("a maximum", _RANGE, "is greater than its neighbours"),
    rules.Minimum: Words("a minimum", _RANGE, "is less than its neighbours"),
    rules.Between: Words("the between line" + _LINE, _RANGE, "lies strictly between its circles"),
    rules.Lockout: Words(
        "the lockout line" + _LINE, _RANGE, "lies outside the range of its diamonds, {gap} or more apart"
    ),
    rules.Whisper: Words("the {whisper}" + _LINE, "high and low", "has neighbours {gap} or more apart"),
    rules.Renban: Words("the renban" + _LINE, _RANGE, "holds an unbroken run of digits"),
    rules.Nabner: Words("the nabner line" + _LINE, _PARTNERS, "has no equal or consecutive digits"),
    rules.Palindrome: Words("the palindrome" + _LINE, "equal cells", "reads the same both ways"),
    rules.Clone: Words("the clone at {corner}", "equal cells", "matches its copy"),
    rules.Quadruple: Words("the quadruple at {corner}"),
    rules.Even: Words("a grey square", "parity", "holds an even digit"),
    rules.Odd: Words("a grey circle", "parity", "holds an odd digit"),
    rules.Entropic: Words(
        "the entropic line" + _LINE, _COLOURING, "takes low, middle and high digits in turn"
    ),
    rules.Modular: Words(
        "the modular line" + _LINE, _COLOURING, "takes the remainders modulo {modulus} in turn"
    ),
    rules.NonConsecutive: Words("the non-consecutive rule", _PARTNERS, "keeps consecutive digits apart"),
    rules.AntiXV: Words("an edge without an X or V", _PARTNERS, "joins digits that total neither 5 nor 10"),
    rules.AntiRatio: Words("an edge without a black dot", _PARTNERS, "has no ratio of 1:{ratio}"),
    rules.ColumnIndexer: Words("an index cell in column N", "indexing", "gives the column of its row's N"),
    rules.RowIndexer: Words("an index cell in row N", "indexing", "gives the row of its column's N"),
    rules.BoxIndexer: Words("an index cell at place N", "indexing", "gives the place of its box's N"),
}


def words_for(rule: Rule, board: Board, corner: str = "") -> Words:
    """A user's subclass may mean something else, so only the exact type counts.

    `corner` says where a rule is, if it does not say so itself.
    """
    if (words := _WORDS.get(type(rule))) is None:
        kind, _, places = str(rule).partition(" (")
        if len(places) > _LONGEST_LIST:
            return Words(f"the {kind} at {places.split()[0].rstrip(',')}")
        if corner and vars(rule) and not places:
            numbers = [value for value in vars(rule).values() if type(value) is int]
            clue = f" {numbers[0]}" if len(numbers) == 1 and kind == kind_name(rule) else ""
            return Words(f"the {kind}{clue} at {corner}")
        return Words(f"the rule {rule}" if str(rule) == kind_name(rule) else f"the {rule}")
    fields = dict(vars(rule))
    if cells := fields.get("cells"):
        first, last = cell_name(cells[0]), cell_name(cells[-1])
        course = f"loop through {first}" if first == last and len(cells) > 1 else f"from {first} to {last}"
        fields |= {"first": first, "last": last, "course": course, "corner": cell_name(min(cells))}
    if pill := fields.get("pill"):
        fields["pill"] = cell_name(pill[0])
    gap, difference, ratio = fields.get("gap"), fields.get("difference"), fields.get("ratio")
    gap = (board.size + isinstance(rule, rules.Whisper)) // 2 if gap is None else gap
    fields |= {
        "gap": gap,
        "letter": "X" if fields.get("total") == 10 else "V",
        "whisper": {(9, 5): "German whisper", (9, 4): "Dutch whisper"}.get((board.size, gap), "whisper"),
        "differing": "consecutive digits" if difference == 1 else f"digits that differ by {difference}",
        "in_ratio": "a digit and its double" if ratio == 2 else f"digits in the ratio 1:{ratio}",
    }
    return Words(words.noun.format_map(fields), words.technique, words.law and words.law.format_map(fields))
