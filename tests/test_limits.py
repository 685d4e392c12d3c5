import json

import pytest
from support import P

import nonet
from nonet import Board

EMPTY_256 = Board(bytes(256 * 256))


@pytest.mark.parametrize("backend", ["sat", "sat:reduce=false", "cpsat"])
def test_too_many_candidates(backend):
    with pytest.raises(nonet.BackendError, match="candidates than the limit of 2,000,000"):
        nonet.solve(EMPTY_256, backend=backend, timeout=30)


def test_auto_answers_an_empty_board_but_refuses_to_search_one():
    assert nonet.is_solution(nonet.solve(EMPTY_256), EMPTY_256)
    off_the_pattern = Board([1, *bytes(255), 2, *bytes(256 * 255 - 2), 1])
    with pytest.raises(nonet.BackendError, match="candidates than the limit"):
        nonet.solve(off_the_pattern, timeout=30)


def test_too_many_clauses():
    with pytest.raises(nonet.BackendError, match="clauses than the limit of 50,000,000"):
        nonet.solve(Board(bytes(81 * 81)), backend="sat:amo=pairwise", timeout=30)


def test_a_certificate_cannot_ask_for_a_huge_formula():
    claim = {"box": [16, 16], "cells": EMPTY_256.cells, "claim": "unsolvable", "solution": None}
    with pytest.raises(nonet.BackendError, match="candidates than the limit"):
        nonet.verify(json.dumps(json.loads(nonet.prove(P).to_json()) | claim))


@pytest.mark.parametrize(
    "name",
    [
        "solve",
        "count_solutions",
        "iter_solutions",
        "explain",
        "true_candidates",
        "rate",
        "hint",
        "prove",
        "canonical",
    ],
)
def test_a_timeout_covers_the_reading_of_the_puzzle(name):
    faulty_at_its_end = ".Thermo~R1C1~R1C2" * 9 + ".Thermo~R1C1~nowhere"
    with pytest.raises(nonet.TimeLimit):
        getattr(nonet, name)(faulty_at_its_end, timeout=0)
