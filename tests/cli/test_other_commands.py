"""count, convert and backends, and the JSON that all commands write."""

import json
import re

import pytest
from support import STORED, P, S, available_backends, changed, is_available

from nonet import Board, read
from nonet.formats import records_in_text
from nonet.solvers import backend_names, registry

AMBIGUOUS = changed(P, 3, 8, ".")
FROZEN = STORED / "json_version_1.jsonl"


@pytest.mark.parametrize("backend", available_backends())
def test_counts_are_exact_below_the_limit_and_say_so_at_it(nonet, file, backend):
    result = nonet("count", "-b", backend, "--limit", 10, file(P, AMBIGUOUS, "." * 81))
    assert result == (0, "1\n2\nat least 10\n", "")


def test_the_empty_4x4_has_288_solutions(nonet):
    assert nonet("count", "." * 16).lines == ["288"]


def test_a_count_of_zero_is_a_line_and_a_status(nonet, file):
    assert nonet("count", file(P, changed(P, 1, 3, "1"), "11" + "." * 79)) == (1, "1\n0\n0\n", "")


def test_a_partial_count_is_an_error_with_a_lower_bound(nonet):
    result = nonet("count", "." * 81, "--limit", 10**30, "--timeout", 0.05)
    assert result.status == 3
    assert re.fullmatch(r"error: out of time after 0.05 s; at least [\d,]+ solutions found", *result.lines)


@pytest.mark.parametrize("to", ["line", "rows", "grid", "csv", "json", "pencilmarks"])
def test_converted_puzzles_read_back(nonet, to):
    puzzles = [P, "11" + "." * 79, "[12]" + "." * 80]
    assert nonet("convert", *puzzles, "--to", to, "-o", "out") == (0, "", "")
    assert list(read("out")) == [Board.parse(puzzle) for puzzle in puzzles]


def test_convert_writes_lines_by_default(nonet, file):
    assert nonet("convert", file(P.replace(".", "0"), S)).lines == [P, S]


def test_box_and_alphabet_reach_the_reader(nonet):
    assert nonet("convert", "1" + "." * 35, "--box", "3x2").lines == ["1" + "." * 35 + " box=3x2"]
    result = nonet("solve", "W.Y..Z.X.W.YZ.X.", "--alphabet", "WXYZ")
    assert result.out.startswith("WXYZYZWXXWZYZYXW")


def test_backends_lists_every_one_with_its_state(nonet):
    rows = {row["name"]: row for row in nonet("backends", "--json").objects}
    assert list(rows) == backend_names()
    assert [name for name, row in rows.items() if row["available"]] == [*filter(is_available, rows)]
    assert [name for name, row in rows.items() if row["default"]] == ["auto"]
    assert [line.split()[0] for line in nonet("backends").lines] == backend_names()


@pytest.mark.parametrize("error", [ImportError("no such library"), RuntimeError("no such library")])
def test_backends_says_why_one_is_missing(nonet, monkeypatch, error):
    def broken():
        raise error

    monkeypatch.setitem(registry._registered, "broken", broken)
    result = nonet("backends")
    (line,) = (line for line in result.lines if line.startswith("broken"))
    assert result.status == 0
    assert "unavailable" in line
    assert "no such library" in line


def test_json_keeps_every_field_of_version_1(nonet, file):
    puzzles = file(P, "11" + "." * 79, changed(P, 1, 3, "1"), P[:-1])
    written = [
        *nonet("solve", "--json", puzzles).objects,
        *nonet("solve", "--json", "--unique", AMBIGUOUS).objects,
        *nonet("solve", "--json", "--timeout", 0, P).objects,
        *nonet("count", "--json", "--limit", 2, P, AMBIGUOUS).objects,
        *nonet("check", "--json", S, "11" + "." * 79).objects,
        *nonet("check", "--json", P, "--answers", S).objects,
        *nonet("check", "--json", P, "--answers", P).objects,
    ]
    frozen = [json.loads(line) for line in FROZEN.read_text().splitlines()]
    for now, then in zip(written, frozen, strict=True):
        assert now.keys() >= then.keys()
        wording = {"error", "reason"}
        assert all(now[key] == value for key, value in then.items() if key not in wording)


@pytest.mark.parametrize("to", ["fpuzzles", "link", "iss"])
@pytest.mark.parametrize("column", ["solution", "prediction"])
def test_an_export_calls_no_prediction_the_solution(nonet, to, column):
    exported = nonet("convert", "--to", to, stdin=f"puzzle,{column}\n{P},{S}\n").out
    [record] = records_in_text(exported)
    assert record.answer == (Board.parse(S) if column == "solution" else None)


def test_what_minimize_writes_as_json_reads_back_with_nothing_unapplied(nonet):
    assert nonet("minimize", P, "-o", "small.json").status == 0
    [board] = read("small.json")
    assert (board.unapplied, str(board)) == ((), nonet("minimize", P).out.strip())


@pytest.mark.parametrize("command", ["minimize", "suggest"])
def test_a_variant_that_is_written_unasked_carries_no_prediction(nonet, command):
    variant = ".Shape~4x4.Thermo~R1C1~R1C2~R1C3~R1C4.~R2C1_3~R2C3_1~R3C1_2~R3C2_1~R3C3_4"
    row = json.dumps({"puzzle": variant, "prediction": "4321" * 4})
    [result] = nonet(command, "--json", stdin=row).objects
    [record] = records_in_text(result["puzzle"])
    assert record.board.rules and record.answer is None
