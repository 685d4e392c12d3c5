import hashlib
import json
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from support import STORED, P, S, changed

import nonet
from nonet import Board, InvalidCertificate, ParseError, prove, verify
from nonet.rules import Diagonal, Even, Odd, Rule, primitives

FROZEN = STORED / "certificates_version_1"
HARD = "..42...7.16...984...........1.39......3..8.5..985...3...6...2.8.4...2....7....4.."


@dataclass(frozen=True)
class RisingCorners(Rule):
    """A user's own rule, with a table of three columns."""

    cells = ((0, 0), (0, 3), (3, 3))

    def violations(self, board):
        digits = [board[cell] for cell in self.cells]
        return [self.cells] if all(digits) and not digits[0] < digits[1] < digits[2] else []

    def primitives(self, board):
        return [primitives.Table(self.cells, [(1, 2, 3), (1, 2, 4), (1, 3, 4), (2, 3, 4)])]


@pytest.fixture(scope="module")
def certificate():
    return prove(HARD)


def forged(certificate, **changes):
    """With a checksum to match, so that only the proof checker stands in the way."""
    altered = replace(certificate, **changes)
    return replace(altered, cnf_sha256=hashlib.sha256(altered.to_cnf().encode()).hexdigest())


def grids_allowed_by_the_formula(certificate, rule):
    """On an empty 4x4, variable `4 * index + digit` puts the digit in the cell."""
    claim = replace(certificate, puzzle=Board([0] * 16, rules=[rule]), solution=None)
    lines = claim.to_cnf().splitlines()[1:]
    grids = set()
    with Solver(bootstrap_with=[[*map(int, line.split()[:-1])] for line in lines]) as solver:
        while solver.solve():
            chosen = [literal for literal in solver.get_model()[:64] if literal > 0]
            grids.add(tuple((literal - 1) % 4 + 1 for literal in chosen))
            solver.add_clause([-literal for literal in chosen])
    return grids


@pytest.mark.parametrize(
    ("puzzle", "solution"),
    [
        (P, S),
        (S, S),
        (changed(P, 1, 3, "1"), None),
        ("11" + "." * 79, None),
        ("12345678.........9" + "." * 63, None),
    ],
)
def test_a_claim_survives_the_file(puzzle, solution, tmp_path):
    certificate = prove(puzzle)
    assert certificate.solution == (solution and Board.parse(solution))
    path = tmp_path / "claim.cert"
    path.write_text(certificate.to_json())
    for form in (certificate, certificate.to_json(), path.read_bytes(), path, str(path)):
        assert verify(form, puzzle=puzzle) == certificate


def test_what_singles_settle_takes_one_line():
    assert prove(P).proof == prove("11" + "." * 79).proof == "0\n"


def test_several_solutions_cannot_be_proved():
    with pytest.raises(nonet.MultipleSolutions):
        prove(changed(P, 3, 8, "."))


def test_random_boards_against_brute_force(random_4x4s, brute_force):
    claims = set()
    for board in random_4x4s(120):
        grids = brute_force(board)
        if len(grids) < 2:
            solution = verify(prove(board).to_json(), puzzle=board).solution
            assert [solution.cells] == grids if solution else not grids
            claims.add(len(grids))
    assert claims == {0, 1}


def test_the_formula_has_exactly_the_grids_of_each_rule(rule, certificate, brute_force):
    assert grids_allowed_by_the_formula(certificate, rule) == set(brute_force(Board([0] * 16, rules=[rule])))


def test_a_rule_of_ones_own_has_to_be_supplied(certificate, brute_force):
    puzzle = nonet.generate(4, seed=1, rules=[RisingCorners()])
    text = prove(puzzle).to_json()
    assert verify(text, puzzle=puzzle).solution == nonet.solve(puzzle)
    with pytest.raises(ParseError, match="'RisingCorners' is not built in"):
        verify(text)
    expected = brute_force(Board([0] * 16, rules=[RisingCorners()]))
    assert grids_allowed_by_the_formula(certificate, RisingCorners()) == set(expected)


@pytest.mark.parametrize("path", sorted(FROZEN.iterdir()), ids=lambda path: path.stem)
def test_frozen_certificates_still_verify(path):
    """If this fails, encoding 1, a rule's fields or a rule's primitives changed. Never renew the files."""
    assert verify(path).to_json() == path.read_text()


@pytest.mark.parametrize("solver", ["glucose4", "cadical153", "cadical300"])
def test_other_solvers_can_write_the_proof(solver):
    assert verify(prove(HARD, backend=f"sat:solver={solver}")).solution == nonet.solve(Board.parse(HARD))


def test_a_solver_that_skips_steps_never_gives_a_bad_certificate():
    try:
        certificate = prove(HARD, backend="sat:solver=maplesat")
    except nonet.BackendError as error:
        assert "faulty proof" in str(error)
    else:
        assert verify(certificate) == certificate


def test_a_solver_without_proofs_is_refused():
    with pytest.raises(nonet.BackendError, match="cannot write a proof"):
        prove(HARD, backend="sat:solver=minisat22")


def test_a_truncated_proof_is_rejected(certificate):
    lines = certificate.proof.splitlines()
    for kept in (0, len(lines) // 2, len(lines) - 1):
        with pytest.raises(InvalidCertificate, match="stops before"):
            verify(replace(certificate, proof="\n".join(lines[:kept])))
    with pytest.raises(InvalidCertificate, match="line 4 of the proof does not follow"):
        verify(replace(certificate, proof="\n".join([*lines[:3], "0"])))
    with pytest.raises(InvalidCertificate, match="stops before"):
        verify(replace(prove(P), proof=""))


def test_an_altered_proof_is_rejected(certificate):
    first, *rest = (line for line in certificate.proof.splitlines() if not line.startswith("d"))
    flipped = " ".join(str(-int(word)) for word in first.split())
    with pytest.raises(InvalidCertificate, match="line 1 of the proof does not follow"):
        verify(replace(certificate, proof="\n".join([flipped, *rest])))


@pytest.mark.parametrize("line", ["", "x 0", "1 2", "1 0 2 0", "99999999999 0", "d", "9" * 5000 + " 0"])
def test_a_line_that_is_no_clause_is_rejected(certificate, line):
    with pytest.raises(InvalidCertificate, match="line 1 of the proof is not a clause"):
        verify(replace(certificate, proof=f"{line}\n{certificate.proof}"))


def test_a_wrong_grid_is_rejected(certificate):
    with pytest.raises(InvalidCertificate, match="not a solution"):
        verify(replace(certificate, solution=Board.parse(S)))


def test_a_false_claim_is_rejected_whatever_its_checksum(certificate):
    ambiguous = Board.parse(changed(P, 3, 8, "."))
    with pytest.raises(InvalidCertificate, match="made for another puzzle"):
        verify(replace(prove(P), puzzle=ambiguous))
    for false_claim in (forged(prove(P), puzzle=ambiguous), forged(certificate, solution=None)):
        with pytest.raises(InvalidCertificate, match="of the proof"):
            verify(false_claim)


def test_a_different_puzzle_is_rejected():
    board = Board.parse(P)
    odd, even = Odd([(0, 0)]), Even([(0, 2)])
    certificate = prove(board.with_rules(odd, even))
    assert verify(certificate, puzzle=board.with_rules(even, odd))
    for other, difference in [
        (Board.parse(changed(P, 1, 3, "4")).with_rules(odd, even), "differ at r1c3"),
        (board.with_rules(odd), "rule even"),
        (board.with_rules(odd, even, Diagonal()), "rule falling diagonal"),
        (Board(board.cells, box=(1, 9)), "boxes are 3x3, not 1x9"),
        (Board(board.cells, candidates=[[4]] * 3 + [None] * 78), "pencilmarks differ"),
    ]:
        with pytest.raises(InvalidCertificate, match=f"different puzzle.*{difference}"):
            verify(certificate, puzzle=other)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"version": 3}, "version 3"),
        ({"encoding": 3}, "encoding 3"),
        ({"format": "other"}, "not a nonet certificate"),
        ({"claim": "unsolvable"}, "claim"),
        ({"cells": None}, "'cells'"),
        ({"cells": ["1"] * 81}, "whole numbers"),
        ({"box": [3]}, "boxes"),
        ({"candidates": [7] * 81}, "candidates"),
        ({"solution": [1]}, "1 cells"),
        ({"rules": [{"rule": "os.system"}]}, "unknown rule"),
        ({"rules": [{"rule": "Cage", "cells": [[9, 9]]}]}, "off a 9x9"),
        ({"proof": [1]}, "list of lines"),
    ],
)
def test_a_malformed_file_is_refused(certificate, changes, complaint):
    with pytest.raises(ParseError, match=complaint):
        verify(json.dumps(json.loads(certificate.to_json()) | changes))


def test_a_damaged_file_is_refused(certificate):
    for data in (certificate.to_json()[:-40], b"", b"\xff\xfe\x00", b"[" * 100_000, None):
        with pytest.raises(ParseError, match="certificate"):
            verify(data)


def test_the_exported_formula_is_dimacs_without_a_model(certificate):
    with Solver(bootstrap_with=CNF(from_string=certificate.to_cnf())) as solver:
        assert solver.solve() is False


def test_verifying_loads_no_solver_and_no_tuned_encoding():
    program = (
        "import sys, nonet; nonet.verify(sys.argv[1]);"
        "print([name for name in ('pysat', 'ortools', 'nonet.encodings') if name in sys.modules])"
    )
    command = [sys.executable, "-c", program, FROZEN / "variant_unique.json"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[]\n"


def test_out_of_time_is_not_a_verdict(certificate):
    with pytest.raises(nonet.TimeLimit):
        prove(HARD, timeout=0)
    with pytest.raises(nonet.TimeLimit):
        verify(certificate, timeout=0)
