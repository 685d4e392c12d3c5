"""explain, candidates, minimize, generate, render, prove and verify."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import STORED, P, S, changed

from nonet import Board, count_solutions, generate, redundant_clues
from nonet.rules import AntiKnight

TYPO = changed(P, 1, 3, "1")
TWICE = ".....1..1.43.31."


def test_explain_has_a_line_for_each_puzzle(nonet, file):
    result = nonet("explain", file(P, TYPO, TWICE, "5" * 81))
    unique, typo, twice, fives = result.lines
    assert (result.status, unique) == (1, "exactly one solution")
    assert typo.startswith("no solution, because of ")
    assert typo.endswith("; solvable without r1c3 (then unique, with 4 there)")
    assert "2431312412434312" in twice and "3421213412434312" in twice
    assert twice.endswith("differ at r1c1, r1c3, r2c1, r2c3")
    assert fives.endswith("no single removal makes it solvable")


def test_explain_as_json(nonet):
    typo, twice = nonet("explain", "--json", TYPO, TWICE).objects
    assert (typo["status"], typo["suspects"], typo["corrections"]) == ("unsolvable", ["r1c3"], {"r1c3": 4})
    assert "r1c3" in typo["cells"]
    assert (twice["status"], len(twice["solutions"]), len(twice["differences"])) == ("multiple", 2, 4)


def test_explain_names_rules(nonet):
    [line] = nonet("explain", ".Cage~3~R1C1~R1C2.Cage~4~R1C3~R1C4.Cage~9~R5C5~R5C6").lines
    assert line.startswith("no solution, because of cage 3 (r1c1 r1c2), cage 4 (r1c3 r1c4);")


def test_candidates(nonet):
    result = nonet("candidates", TWICE, TYPO)
    assert (result.status, result.lines) == (1, ["23 4 23 1 23 1 23 4 1 2 4 3 4 3 1 2", "error: no solution"])
    assert nonet("candidates", TWICE, "--json").objects[0]["candidates"][:2] == [[2, 3], [4]]
    assert Board.parse(nonet("candidates", TWICE, "--to", "pencilmarks").out).candidates[0] == {2, 3}


def test_minimize(nonet):
    [line] = nonet("minimize", P).lines
    assert redundant_clues(line) == []
    assert nonet("solve", line).lines == [S]
    spare, none = nonet("minimize", "--redundant", P, line).lines
    assert (len(spare.split()), spare[:9], none) == (22, "r1c1 r1c2", "none")
    assert len(nonet("minimize", P, "--json").objects[0]["removed"]) == line.count(".") - P.count(".")
    assert nonet("minimize", TWICE).status == 1
    assert nonet("minimize", P, "--redundant", "--seed", 1).is_one_complaint(2, "--redundant")


def test_generate_agrees_with_the_library(nonet):
    lines = nonet("generate", "--seed", 1, "-n", 3, "--symmetry", "mirror", "--clues", 30).lines
    assert (len(set(lines)), lines[0]) == (3, str(generate(seed=1, symmetry="mirror", clues=30)))
    assert nonet("generate", "--seed", "x", "--box", "3x2").lines == [str(generate(6, seed="x", box=(3, 2)))]


def test_generate_tells_the_seed_that_it_chose(nonet):
    [made] = nonet("generate", "--json").objects
    assert nonet("generate", "--seed", made["seed"]).lines == [made["puzzle"]]


def test_rules_survive_generate_and_minimize(nonet):
    [link] = nonet("generate", "--seed", 1, "--rules", ".Shape~6x6.AntiKnight.").lines
    assert Board.parse(link) == generate(6, seed=1, rules=[AntiKnight()])
    assert nonet("minimize", link).lines == [link]


def test_boards_for_experiments(nonet):
    filled = nonet("generate", "--size", 16, "--fill", 0.5, "-n", 2, "--seed", 1).lines
    assert [line.count(".") for line in set(filled)] == [128, 128]
    copies = set(nonet("generate", "--copies-of", P, "-n", 3, "--seed", 1).lines)
    assert [(line.count("."), count_solutions(line)) for line in copies] == [(51, 1)] * 3


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--clues 16", 1, "at least 17"),
        ("--clues 17 --timeout 0", 3, "out of time"),
        ("--size 300", 2, "1 to 256"),
        ("--size 9 --box 2x3", 2, "do not tile"),
        ("--fill 2", 2, "0 to 1"),
        ("--fill 0.5 --hard", 2, "--hard"),
        ("--size 6 --rules .AntiKnight.", 2, "9x9"),
        ("--copies-of missing.txt", 2, "missing.txt"),
    ],
)
def test_generate_refuses(nonet, arguments, status, words):
    assert nonet("generate", *arguments.split()).is_one_complaint(status, words)


def test_render_puts_all_puzzles_in_one_document(nonet, file):
    result = nonet("render", file(P, TYPO, S), "--show", "solution", "--title", "<b>")
    assert (result.status, result.err) == (1, "nonet: in.txt, line 2: no solution\n")
    groups = ElementTree.fromstring(result.out).findall("{*}g")
    assert [group.find("{*}title").text for group in groups] == ["<b> 1", "<b> 2", "<b> 3"]
    assert [len(group.findall("{*}text")) for group in groups] == [82, 32, 82]


def test_render_takes_the_format_from_the_name(nonet):
    assert nonet("render", P, "-o", "a.PDF").status == 0
    assert Path("a.PDF").read_bytes().startswith(b"%PDF")
    assert nonet("render", P, "-o", "a.png").is_one_complaint(2, "SVG or PDF")


def test_prove_and_verify(nonet):
    assert nonet("prove", P, "-o", "p.cert", "--cnf", "a.cnf", "--drat", "a.drat").status == 0
    result = nonet("verify", "p.cert", "--puzzle", P, "--cnf", "b.cnf", "--drat", "b.drat")
    assert (result.status, result.lines) == (0, [f"verified: {P} has exactly one solution: {S}"])
    assert Path("a.cnf").read_text() == Path("b.cnf").read_text() != ""
    assert Path("a.drat").read_text() == Path("b.drat").read_text() != ""
    [verdict] = nonet("verify", "--json", stdin=nonet("prove", TYPO).out).objects
    assert (verdict["status"], verdict["claim"], verdict["puzzle"]) == ("verified", "unsolvable", TYPO)


def test_verify_rejects(nonet, file):
    text = nonet("prove", P).out
    result = nonet("verify", file(text), "--puzzle", TYPO)
    assert result.status == 1
    assert result.lines == ["rejected: the certificate is for a different puzzle: they differ at r1c3"]
    assert nonet("verify", file(json.dumps(json.loads(text) | {"proof": []}))).status == 1
    assert nonet("verify", file(text[:-9])).is_one_complaint(2, "in.txt", "damaged")
    assert nonet("verify", "missing.cert").is_one_complaint(2, "missing.cert")


def test_a_failed_proof_leaves_the_file_alone(nonet, file):
    assert nonet("prove", TWICE, "-o", file("old")).is_one_complaint(1, "more than one solution")
    assert Path("in.txt").read_text() == "old\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "prove in.txt -o in.txt",
        "render in.txt -o in.txt",
        "verify in.txt --cnf in.txt",
        "generate --rules in.txt -o in.txt",
    ],
)
def test_the_input_is_never_replaced(nonet, file, arguments):
    file(P)
    assert nonet(*arguments.split()).is_one_complaint(2, "would be lost")
    assert Path("in.txt").read_text() == f"{P}\n"


def test_version_1_of_the_json_keeps_its_keys(nonet):
    """Each frozen line has a command and what it wrote. Keys may be added; none may go or change type."""
    for line in (STORED / "reasons_version_1.jsonl").read_text().splitlines():
        arguments, frozen = json.loads(line)
        [now] = nonet(*arguments, "--json", stdin=nonet("prove", P).out).objects
        assert {key: type(now.get(key, ...)) for key in frozen} == {key: type(frozen[key]) for key in frozen}
        assert (now["version"], now.get("status")) == (1, frozen.get("status"))
