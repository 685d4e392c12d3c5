"""The text that SAT solvers read and print, by the conventions of the SAT Competition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from nonet.encodings.formula import Formula
from nonet.errors import ParseError

_CLAUSES_AT_ONCE = 20_000


def dimacs(formula: Formula) -> Iterator[str]:
    """The header and the clauses, a good many lines at a time."""
    clauses = formula.clauses
    yield f"p cnf {formula.variable_count} {len(clauses)}\n"
    lines = ("%d " * len(clause) % tuple(clause) + "0\n" for clause in clauses)
    while text := "".join(islice(lines, _CLAUSES_AT_ONCE)):
        yield text


def read_answer(lines: Iterable[str]) -> tuple[bool | None, list[int]]:
    """A solver's verdict (None if it gave none, or UNKNOWN), and the literals on its `v` lines."""
    verdicts: set[bool | None] = set()
    model: list[int] = []
    for number, line in enumerate(lines, 1):
        kind, *words = line.split() or [""]
        if kind == "s":
            verdicts.add({"SATISFIABLE": True, "UNSATISFIABLE": False}.get(" ".join(words)))
            if len(verdicts) > 1:
                raise ParseError(f"line {number}: a second verdict that differs from the first")
        elif kind == "v":
            model += filter(None, read_literals(words, number))
    return (verdicts.pop() if verdicts else None), model


def read_literals(words: list[str], line: int) -> list[int]:
    """The numbers on one line."""
    literals = []
    for word in words:
        try:
            literals.append(int(word))
        except ValueError:
            raise ParseError(f"line {line}: expected a literal, found {word[:20]!r}") from None
    return literals
