"""Proving that a puzzle has no solution, or exactly one, and checking such a proof."""

from __future__ import annotations

import os
from typing import Any

from nonet.board import Board
from nonet.certificates import checking
from nonet.certificates.certificate import Certificate, from_json
from nonet.deadline import Deadline, Timeout, within
from nonet.errors import ParseError
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend

__all__ = ["Certificate", "prove", "verify"]


def prove(puzzle: Any, *, backend: str | Backend | None = None, timeout: Timeout = None) -> Certificate:
    """A certificate that the puzzle has no solution, or exactly one. Raises MultipleSolutions otherwise."""
    from nonet.certificates.proving import certify  # Here, so that `verify` loads no solver.

    deadline = Deadline(timeout)
    return certify(choose_backend(backend), within(deadline, Board.parse, puzzle), deadline)


def verify(
    certificate: Certificate | str | bytes | os.PathLike[str],
    *,
    puzzle: Any = None,
    timeout: Timeout = None,
) -> Certificate:
    """Check a `certificate`, its JSON text or its file, and return it. `puzzle` ties it to that puzzle.

    Raises InvalidCertificate if it does not prove its claim, and ParseError if it cannot be read.
    """
    deadline = Deadline(timeout)
    board = None if puzzle is None else within(deadline, Board.parse, puzzle)
    if isinstance(certificate, os.PathLike) or (
        isinstance(certificate, str) and not certificate.lstrip().startswith("{")
    ):
        with open(certificate, "rb") as file:
            certificate = file.read()
    if isinstance(certificate, str | bytes):
        certificate = from_json(certificate, board.rules if board else ())
    elif not isinstance(certificate, Certificate):
        raise ParseError(f"expected a certificate, its text or its path, found {type(certificate).__name__}")
    if board is not None:
        checking.check_subject(certificate, board)
    checking.check(certificate, deadline)
    return certificate
