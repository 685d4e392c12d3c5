"""Making a certificate: a backend finds the claim, and a SAT solver refutes its opposite."""

from __future__ import annotations

from contextlib import suppress
from itertools import takewhile

from nonet.board import Board
from nonet.certificates.certificate import ENCODINGS, Certificate, digest
from nonet.certificates.checking import check_refutation
from nonet.certificates.plain1 import Cnf
from nonet.deadline import Deadline
from nonet.errors import BackendError, InvalidCertificate, MultipleSolutions
from nonet.rules.primitives import AnyOf, Connected, Partition, Runs
from nonet.solvers import checked
from nonet.solvers.protocol import Backend
from nonet.solvers.sat import Solver

_SOLVER = "cadical195"
_EMPTY_CLAUSE = "0\n"


def certify(backend: Backend, puzzle: Board, deadline: Deadline) -> Certificate:
    """Raises MultipleSolutions if there is nothing to prove."""
    if puzzle.layout.has_extra_cells:
        raise BackendError("prove the board itself, not its expanded form")
    found = list(checked.solutions(backend, puzzle, 2, deadline))
    if len(found) > 1:
        raise MultipleSolutions(solutions=found)
    puzzle, solution = puzzle.applied, found[0] if found else None
    encoding = _oldest_encoding_for(puzzle)
    cnf = ENCODINGS[encoding](puzzle, solution, deadline.check)
    proof = _refutation(cnf, backend.solver_for_proofs() or _SOLVER, deadline)
    return Certificate(
        puzzle=puzzle, solution=solution, proof=proof, encoding=encoding, cnf_sha256=digest(cnf)
    )


def _oldest_encoding_for(puzzle: Board) -> int:
    """So that as many releases as possible can verify the certificate."""
    if not puzzle.expanded.layout.is_square:
        return 2
    stated = (primitive for rule in puzzle.rules for primitive in rule.primitives(puzzle))
    return (
        2 if any(isinstance(primitive, AnyOf | Connected | Partition | Runs) for primitive in stated) else 1
    )


def _refutation(cnf: Cnf, name: str, deadline: Deadline) -> str:
    # Where unit propagation is enough, a solver would still log thousands of needless steps.
    with suppress(InvalidCertificate):
        check_refutation(cnf, _EMPTY_CLAUSE, deadline)
        return _EMPTY_CLAUSE
    with Solver(name, cnf.clauses, proof=True) as solver:
        if solver.solve(deadline):
            raise BackendError(f"{name} found a solution that the first search missed")
        # Solvers differ on whether the empty clause comes last, or at all.
        steps = takewhile(lambda line: line != "0", map(str.strip, solver.proof(deadline)))
        proof = "\n".join([*steps, _EMPTY_CLAUSE])
    if name != _SOLVER:  # Not all of them log every step: MapleSAT does not.
        try:
            check_refutation(cnf, proof, deadline)
        except InvalidCertificate as error:
            raise BackendError(f"{name} wrote a faulty proof: {error}") from None
    return proof
