"""Making a certificate: a backend finds the claim, and a SAT solver refutes its opposite."""

from __future__ import annotations

from itertools import takewhile

from nonet.analysis.certificates.certificate import ENCODINGS, Certificate, digest
from nonet.analysis.certificates.checking import check
from nonet.board import Board
from nonet.errors import BackendError, InvalidCertificate, MultipleSolutions
from nonet.solvers import checked
from nonet.solvers.protocol import Backend, Deadline
from nonet.solvers.sat import SatBackend, Solver

_SOLVER = "cadical195"


def certify(backend: Backend, puzzle: Board, deadline: Deadline) -> Certificate:
    """Raises MultipleSolutions if there is nothing to prove."""
    found = list(checked.solutions(backend, puzzle, 2, deadline))
    if len(found) > 1:
        raise MultipleSolutions(solutions=found)
    solution = found[0] if found else None
    encoding = max(ENCODINGS)
    cnf = ENCODINGS[encoding](puzzle, solution, deadline.check)
    name = backend.solver if isinstance(backend, SatBackend) else _SOLVER
    with Solver(name, cnf.clauses, proof=True) as solver:
        if solver.solve(deadline):
            raise BackendError(f"{name} found a solution that backend {backend.name!r} missed")
        # Solvers differ on whether the empty clause comes last, or at all.
        steps = takewhile(lambda line: line != "0", map(str.strip, solver.proof(deadline)))
        proof = "\n".join([*steps, "0\n"])
    certificate = Certificate(
        puzzle=puzzle, solution=solution, proof=proof, encoding=encoding, cnf_sha256=digest(cnf)
    )
    if name != _SOLVER:  # Not all of them log every step: MapleSAT does not.
        try:
            check(certificate, deadline)
        except InvalidCertificate as error:
            raise BackendError(f"{name} wrote a faulty proof: {error}") from None
    return certificate
