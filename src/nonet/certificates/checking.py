"""Checking a certificate. No solver takes part: the grid goes to the validator, and the proof to dratify."""

from __future__ import annotations

import dratify

from nonet import validator
from nonet.board import Board
from nonet.certificates.certificate import Certificate, digest, rebuilt
from nonet.certificates.plain1 import Cnf
from nonet.deadline import Deadline
from nonet.errors import InvalidCertificate


def check(certificate: Certificate, deadline: Deadline) -> None:
    """Raise InvalidCertificate unless the proof shows the claim."""
    cnf = rebuilt(certificate, deadline.check)
    if digest(cnf) != certificate.cnf_sha256:
        raise InvalidCertificate("the proof was made for another puzzle or claim")
    check_refutation(cnf, certificate.proof, deadline)


def check_subject(certificate: Certificate, puzzle: Board) -> None:
    """Raise InvalidCertificate unless the certificate is about this puzzle. Rules may be in any order."""
    own = certificate.puzzle
    if own.box != puzzle.box:
        difference = "its boxes are {}x{}, not {}x{}".format(*own.box, *puzzle.box)
    elif own.layout.base != puzzle.layout.base:
        difference = "their shapes differ"
    elif own.cells != puzzle.cells:
        index = next(index for index, digit in enumerate(own.cells) if digit != puzzle.cells[index])
        difference = f"they differ at {own.layout.name_of(index)}"
    elif own.candidates != puzzle.candidates:
        difference = "their pencilmarks differ"
    elif unshared := set(own.rules) ^ set(puzzle.rules):
        difference = f"only one of them has the rule {min(map(str, unshared))}"
    elif puzzle.unapplied and not certificate.solution and not validator.has_certain_clash(puzzle):
        raise puzzle.unapplied_error("the other rules have no solution")
    elif certificate.solution and puzzle.stored_solution not in (None, certificate.solution.cells):
        raise puzzle.unapplied_error("the one solution of the other rules is not the stored one")
    else:
        return
    raise InvalidCertificate(f"the certificate is for a different puzzle: {difference}")


def check_refutation(cnf: Cnf, proof: str, deadline: Deadline) -> None:
    """Raise InvalidCertificate unless each line follows from those before, up to the empty clause."""
    formula = dratify.CNF(cnf.variables)
    for clause in cnf.clauses:
        deadline.check()
        formula.add(map(dratify.from_dimacs, clause))
    # Unit propagation only. Such steps keep every model, whatever a proof deletes along the way.
    checker = dratify.DRATChecker(formula, check_rat=False)
    for number, line in enumerate(proof.splitlines(), 1):
        deadline.check()
        is_deletion = line.startswith("d ")
        literals = _literals(line.removeprefix("d "), cnf.variables)
        if literals is None:
            raise InvalidCertificate(
                f"line {number} of the proof is not a clause over the formula's variables"
            )
        if not checker.check_step("d" if is_deletion else "a", [*map(dratify.from_dimacs, literals)]):
            raise InvalidCertificate(f"line {number} of the proof does not follow from what precedes it")
    if not checker.result.reached_empty:
        raise InvalidCertificate("the proof stops before it reaches a contradiction")


def _literals(text: str, variables: int) -> list[int] | None:
    try:
        *literals, end = map(int, text.split())
    except ValueError:
        return None
    return literals if end == 0 and all(0 < abs(literal) <= variables for literal in literals) else None
