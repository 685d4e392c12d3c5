"""The largest formulas and models that nonet builds. docs/formats.md states them."""

from __future__ import annotations

from nonet.errors import BackendError

MAX_CANDIDATES = 2_000_000
"""Nine times as many as a published 225x225 leaves open."""
MAX_CLAUSES = 50_000_000


def check_candidates(count: int) -> None:
    """Refuse a board with too many open digits, before any memory goes into a model of it."""
    if count > MAX_CANDIDATES:
        raise BackendError(f"the board has more open candidates than the limit of {MAX_CANDIDATES:,}")


def check_clauses(count: int) -> None:
    """Refuse a formula that has grown too large."""
    if count > MAX_CLAUSES:
        raise BackendError(f"the formula has more clauses than the limit of {MAX_CLAUSES:,}")
