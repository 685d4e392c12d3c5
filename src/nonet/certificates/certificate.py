"""A certificate, and its file."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from nonet import validator
from nonet.board import Board
from nonet.certificates import plain1, plain2
from nonet.errors import InvalidCertificate, ParseError
from nonet.formats import Record
from nonet.formats.programs import nonet_json
from nonet.rules import Rule, stored

FORMAT = "nonet-certificate"
VERSIONS = (1, 2)
"""The second has any layout and extra cells, and is written only where those need it."""
ENCODINGS = {1: plain1.Cnf, 2: plain2.Cnf}
"""Every encoding that was ever written into a certificate. None may be changed or removed."""


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """A claim that `puzzle` has exactly this `solution`, or none; and its proof. `verify` checks it."""

    puzzle: Board
    solution: Board | None
    proof: str = field(repr=False)
    """DRUP, in the text form that drat-trim reads."""
    encoding: int
    cnf_sha256: str = field(repr=False)
    """Tells a proof about another formula from a faulty one. Soundness does not rest on it."""

    def __str__(self) -> str:
        return "no solution" if self.solution is None else f"exactly one solution: {self.solution}"

    def to_cnf(self) -> str:
        """The formula that the proof refutes, rebuilt from the puzzle, as DIMACS."""
        return dimacs(rebuilt(self, lambda: None))

    def to_json(self) -> str:
        """The text of a certificate file."""
        puzzle = self.puzzle
        fields = {
            "format": FORMAT,
            "version": 1 if puzzle.expanded.layout.is_square else 2,
            "encoding": self.encoding,
            "claim": "unsolvable" if self.solution is None else "unique",
            **_board_fields(puzzle),
            "rules": [_rule_data(rule) for rule in puzzle.rules],
            "solution": self.solution and self.solution.expanded.cells,
            "cnf_sha256": self.cnf_sha256,
        }
        lines = [f'"{key}": {json.dumps(value, separators=(",", ":"))},' for key, value in fields.items()]
        return "\n".join(["{", *lines, f'"proof": {json.dumps(self.proof.splitlines(), indent=0)}', "}\n"])


def _board_fields(puzzle: Board) -> dict[str, Any]:
    """The puzzle, apart from its rules."""
    if puzzle.expanded.layout.is_square:
        marks = puzzle.candidates and [None if kept is None else sorted(kept) for kept in puzzle.candidates]
        return {"box": puzzle.box, "cells": puzzle.cells, "candidates": marks}
    bare = Board(puzzle.cells, layout=puzzle.layout.base, candidates=puzzle.candidates)
    return {"board": nonet_json.document(Record(bare))}


def rebuilt(certificate: Certificate, check: Callable[[], None]) -> plain1.Cnf:
    """The formula for a certificate's claim. Raises InvalidCertificate if the claim is plainly false."""
    solution = certificate.solution
    if solution is not None and (problem := validator.fault(solution.expanded.cells, certificate.puzzle)):
        raise InvalidCertificate(f"the grid is not a solution: {problem}")
    if certificate.encoding not in ENCODINGS:
        raise ParseError(f"the certificate has encoding {certificate.encoding}; a newer nonet may read it")
    if certificate.encoding == 1 and not certificate.puzzle.expanded.layout.is_square:
        raise ParseError("the certificate has encoding 1, which states only ordinary square grids")
    return ENCODINGS[certificate.encoding](certificate.puzzle, solution, check)


def dimacs(cnf: plain1.Cnf) -> str:
    lines = (" ".join(map(str, [*clause, 0])) for clause in cnf.clauses)
    return "\n".join([f"p cnf {cnf.variables} {len(cnf.clauses)}", *lines, ""])


def digest(cnf: plain1.Cnf) -> str:
    return hashlib.sha256(dimacs(cnf).encode()).hexdigest()


def from_json(text: str | bytes, own_rules: tuple[Rule, ...] = ()) -> Certificate:
    """Read a certificate file. A rule that is not built in has to be among `own_rules`."""
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise ParseError(f"not a certificate, or a damaged one: line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ParseError("not a nonet certificate")
    if (version := _field(data, "version", int)) not in VERSIONS:
        raise ParseError(f"the certificate has version {version}, and this nonet reads versions 1 and 2")
    unused = list(own_rules)
    if version == 1:
        marks = _field(data, "candidates", list, optional=True)
        bare = Board(_field(data, "cells", list), box=_field(data, "box", list), candidates=marks)
    else:
        bare = Board.parse(_field(data, "board", dict))
    puzzle = bare.with_rules(*(_rule(entry, unused) for entry in _field(data, "rules", list)))
    cells = _field(data, "solution", list, optional=True)
    if data.get("claim") != ("unsolvable" if cells is None else "unique"):
        raise ParseError("the certificate's claim must be 'unique' with a solution, or 'unsolvable' without")
    if cells is not None and len(cells) != (count := len(puzzle.expanded.cells)):
        raise ParseError(f"the solution has {len(cells)} cells and the puzzle has {count}")
    lines = _field(data, "proof", list)
    if not all(isinstance(line, str) for line in lines):
        raise ParseError("the certificate's 'proof' must be a list of lines")
    return Certificate(
        puzzle=puzzle,
        solution=None if cells is None else puzzle.with_expanded_cells(cells),
        proof="".join(f"{line}\n" for line in lines),
        encoding=_field(data, "encoding", int),
        cnf_sha256=_field(data, "cnf_sha256", str),
    )


def _field(data: dict[str, Any], key: str, kind: type, *, optional: bool = False) -> Any:
    value = data.get(key)
    if type(value) is not kind and not (optional and value is None):
        raise ParseError(f"the certificate's {key!r} is missing, or is not of type {kind.__name__}")
    return value


def _rule_data(rule: Rule) -> dict[str, Any]:
    """A user's own rule is stored by name alone: a file must never choose code to run."""
    return stored.to_data(rule) if stored.is_built_in(rule) else {"own": type(rule).__name__}


def _rule(entry: Any, unused: list[Rule]) -> Rule:
    if not isinstance(entry, dict) or "own" not in entry:
        return stored.from_data(entry)
    for place, rule in enumerate(unused):
        if _rule_data(rule) == entry:
            return unused.pop(place)
    raise ParseError(f"the rule {entry['own']!r:.60} is not built in; pass the puzzle that has it to verify")
