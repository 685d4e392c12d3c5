import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Minisat22
from support import STORED, P, S, changed, run_nonet

from nonet import Board, formats
from nonet.cli import main
from nonet.rules import Cage, Odd

FROZEN = STORED / "map_version_1.cnf"
"""Written by the first release. Never regenerate it."""
FROZEN_MODEL, FROZEN_GRID = "2 3 5 8 0", "3421213412434312"


@pytest.fixture
def nonet(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(["encode", *map(str, arguments)]), *capsys.readouterr())


@pytest.fixture
def decode(nonet):
    def run(model, cnf=FROZEN):
        Path("model").write_text(model)
        return nonet("--decode", "model", cnf)

    return run


def answer(path):
    with Minisat22(CNF(from_file=path).clauses) as solver:
        return (
            f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n" if solver.solve() else "UNSAT\n"
        )


@pytest.mark.parametrize("flags", ["", "--full", "--full --encoding triad --amo commander"])
def test_a_model_decodes_to_the_solution(nonet, decode, flags):
    assert nonet(P, *flags.split(), "-o", "p.cnf")[0] == 0
    assert decode(answer("p.cnf"), "p.cnf") == (0, S + "\n", "")


def test_the_header_counts_are_right(nonet):
    lines = [line for line in nonet(P, "--full", "--amo", "product")[1].splitlines() if line[0] != "c"]
    highest = max(abs(int(word)) for line in lines[1:] for word in line.split())
    assert lines[0] == f"p cnf {highest} {len(lines) - 1}"


def test_a_trivial_formula_is_pointed_out(nonet):
    assert "--full" in nonet(P)[2]
    assert "clash: 1 at r1c1 and r1c2" in nonet("11" + "." * 79)[2]
    assert nonet(changed(P, 3, 8, "."))[2] == ""


def test_no_solution_is_status_1(nonet, decode):
    nonet(changed(P, 1, 3, "1"), "--full", "-o", "p.cnf")
    assert decode(answer("p.cnf"), "p.cnf") == (1, "", "nonet: no solution, according to the solver\n")


def test_rules_and_odd_boxes_travel_in_the_map(nonet, decode):
    board = Board.parse(".....1..1.43.31.").with_rules(Odd([(0, 0)]))
    Path("odd.json").write_text(formats.write(board, "fpuzzles"))
    assert nonet("odd.json", "-o", "odd.cnf")[0] == 0
    assert decode(answer("odd.cnf"), "odd.cnf")[1] == FROZEN_GRID + "\n"
    nonet("." * 36, "--box", "3x2", "-o", "tall.cnf")
    assert Board.parse(decode(answer("tall.cnf"), "tall.cnf")[1]).box == (3, 2)


@pytest.mark.parametrize("model", ["s SATISFIABLE\nv {}", "SAT\n{}\n", "{}"])
def test_the_first_version_of_the_map_still_opens(decode, model):
    assert decode(model.format(FROZEN_MODEL)) == (0, FROZEN_GRID + "\n", "")


@pytest.mark.parametrize(
    ("model", "status", "message"),
    [
        ("1 4 6 7 0", 3, "the model is no solution: .*r1c1"),
        ("2 3 5 0", 3, "r2c3 is empty"),
        ("1 2 3 5 8 0", 3, "r1c1 is both 2 and 3"),
        ("s UNKNOWN", 2, "model: no model here"),
        ("v 1 two", 2, "model: line 1: expected a literal, found 'two'"),
    ],
)
def test_a_bad_model_gives_no_grid(decode, model, status, message):
    code, output, errors = decode(model)
    assert (code, output) == (status, "")
    assert re.search(message, errors)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nonet-map 1", "nonet-map 3", "line 2: a variable map of version '3', but this nonet reads only"),
        ("nonet-map 1", "", "no variable map here"),
        ("c puzzle", "c", "names no puzzle"),
        ("c puzzle .", "c puzzle ", "line 3: "),
        ('"Odd"', '"Strange"', "line 4: unknown rule"),
        ('{"rule"', "{", "line 4: "),
        ("var 1 r1c1", "var 1 r9c1", "expected a cell and a digit of a 4x4 board"),
    ],
)
def test_a_damaged_or_newer_map_is_refused(decode, old, new, message):
    Path("bad.cnf").write_text(FROZEN.read_text().replace(old, new))
    code, output, errors = decode(FROZEN_MODEL, "bad.cnf")
    assert (code, output) == (2, "")
    assert errors.startswith("nonet: bad.cnf: ")
    assert message in errors


def test_the_input_is_never_overwritten(nonet):
    Path("p.txt").write_text(P)
    assert nonet("p.txt", "-o", "p.txt")[0] == 2
    assert Path("p.txt").read_text() == P


@pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is not on the PATH")
def test_a_round_trip_through_pipes_and_cadical(tmp_path):
    cnf = run_nonet("encode", "--full", stdin=P).stdout
    (tmp_path / "p.cnf").write_text(cnf)
    model = subprocess.run(["cadical"], input=cnf, capture_output=True, text=True).stdout
    assert run_nonet("encode", "--decode", "-", tmp_path / "p.cnf", stdin=model).stdout == S + "\n"


def test_the_name_of_the_output_chooses_the_model(nonet):
    for name, to in (("p.lp", "lp"), ("p.opb", "opb"), ("p.mzn", "minizinc"), ("p.cnf", "dimacs")):
        assert nonet(P, "-o", name)[0] == 0
        assert Path(name).read_text() == nonet(P, "--to", to)[1]
    assert nonet(P, "--to", "lp", "-o", "q.cnf")[0] == 2 and not Path("q.cnf").exists()


def test_a_set_goes_into_a_folder_and_a_failure_keeps_its_number(nonet):
    Path("set.txt").write_text(f"{P} first\n{P[:-1]}\n{changed(P, 1, 1, '.')}\n")
    code, output, errors = nonet("set.txt", "--full", "-o", "models/")
    assert code == 2 and "line 2" in errors
    assert sorted(path.name for path in Path("models").iterdir()) == ["00001.cnf", "00003.cnf"]
    assert Path("models/00003.cnf").read_text() == nonet(changed(P, 1, 1, "."), "--full")[1]
    first, second, _ = output.splitlines()
    assert first.startswith("models/00001.cnf\tset.txt") and first.endswith("\tfirst") and "error:" in second
    assert nonet(P, "--to", "opb", "-o", "models")[0] == 0
    assert "two sets would mix" in nonet(P, "-o", "models")[2]
    assert "name a folder" in nonet(P, P)[2]


def test_sums_choose_another_formula_with_the_same_solution(nonet, decode):
    board = Board.parse(P).with_rules(Cage([(0, 2), (0, 3)], 10))
    Path("cage.json").write_text(formats.write(board, "json"))
    for sums in ("adder", "bdd"):
        assert nonet("cage.json", "--full", "--sums", sums, "-o", f"{sums}.cnf")[0] == 0
        assert decode(answer(f"{sums}.cnf"), f"{sums}.cnf") == (0, S + "\n", "")
    assert CNF(from_file="adder.cnf").clauses != CNF(from_file="bdd.cnf").clauses
