"""The text that SAT solvers read and print, by the conventions of the SAT Competition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from nonet.encodings.formula import Formula
from nonet.errors import ParseError

_CLAUSES_AT_ONCE = 20_000
_VERDICTS = {"SATISFIABLE": True, "SAT": True, "UNSATISFIABLE": False, "UNSAT": False}


def dimacs(formula: Formula) -> Iterator[str]:
    """The header and the clauses, a good many lines at a time."""
    clauses = formula.clauses
    yield f"p cnf {formula.variable_count} {len(clauses)}\n"
    lines = ("%d " * len(clause) % tuple(clause) + "0\n" for clause in clauses)
    while text := "".join(islice(lines, _CLAUSES_AT_ONCE)):
        yield text


def read_answer(lines: Iterable[str], *, bare: bool = False) -> tuple[bool | None, list[int]]:
    """A solver's verdict (None if it gave none, or UNKNOWN), and the literals on its `v` lines.

    With `bare`, lines may also lack their `s` or `v`, as in MiniSat's result file.
    """
    verdicts: set[bool | None] = set()
    model: list[int] = []
    for number, line in enumerate(lines, 1):
        words = line.split() or [""]
        if bare and words[0] in _VERDICTS:
            words.insert(0, "s")
        elif bare and words[0].lstrip("-").isdigit():
            words.insert(0, "v")
        if words[0] == "s":
            verdicts.add(_VERDICTS.get(" ".join(words[1:])))
            if len(verdicts) > 1:
                raise ParseError(f"line {number}: a second verdict that differs from the first")
        elif words[0] == "v":
            model += filter(None, (_literal(word, number) for word in words[1:]))
    return (verdicts.pop() if verdicts else None), model


def _literal(word: str, line: int) -> int:
    try:
        return int(word)
    except ValueError:
        raise ParseError(f"line {line}: expected a literal, found {word[:20]!r}") from None
