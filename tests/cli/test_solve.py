import gzip
import random
from pathlib import Path

import pytest
from support import P, S, available_backends, changed

from nonet import Board, is_solution, read
from nonet.solvers import Backend, registry

CLASH = "11" + "." * 79
UNSOLVABLE = changed(P, 1, 3, "1")
AMBIGUOUS = changed(P, 3, 8, ".")


class Scripted(Backend):
    """Finds S, and then misbehaves as told."""

    name = "scripted"

    def __init__(self, fault):
        self.fault = fault

    def search(self, board, limit, deadline, stats):
        if self.fault == "bug":
            raise ZeroDivisionError
        if self.fault == "pipe":
            raise BrokenPipeError
        if self.fault == "lie":
            yield Board.parse(changed(S, 1, 3, "5")).cells
        if self.fault == "late":
            yield Board.parse(S).cells
        raise deadline.error()


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setitem(registry._registered, "scripted", Scripted)


@pytest.mark.parametrize("backend", available_backends())
def test_each_kind_of_puzzle_gets_its_line(nonet, file, backend):
    result = nonet("solve", "--backend", backend, file(P, S, CLASH, UNSOLVABLE, AMBIGUOUS))
    assert result.lines[:2] == [S, S]
    assert result.lines[2].startswith("error: clash: 1 at r1c1 and r1c2")
    assert result.lines[3] == "error: no solution"
    assert is_solution(result.lines[4], AMBIGUOUS)
    assert (result.status, len(result.lines)) == (1, 5)
    assert [line.split(": ")[1] for line in result.err.splitlines()] == [
        f"in.txt, line {n}" for n in (3, 4, 5)
    ]


def test_a_puzzle_comes_from_an_argument_a_file_or_standard_input(nonet, file):
    Path("in.gz").write_bytes(gzip.compress(P.encode()))
    assert nonet("solve", P) == nonet("solve", stdin=P) == (0, f"{S}\n", "")
    assert nonet("solve", P, file(P, P), "--first", "-", "in.gz", stdin=P) == (0, f"{S}\n" * 5, "")


@pytest.mark.parametrize("puzzle", ["-" + P[1:].replace(".", "-"), "--4" + S[3:], "-" * 15 + "1"])
def test_a_puzzle_that_starts_with_a_dash_is_no_flag(nonet, puzzle):
    assert is_solution(nonet("solve", puzzle).out, puzzle)


def test_rows_may_be_separate_arguments(nonet):
    assert nonet("solve", *Board.parse(P).rows()) == (0, f"{S}\n", "")


def test_an_empty_argument_keeps_its_line(nonet):
    result = nonet("solve", P, "", P)
    assert (result.status, result.lines[::2]) == (2, [S, S])


def test_json_keeps_the_title_of_every_line(nonet, file):
    objects = nonet("solve", "--json", file(f"{P} # one", f"{P} # two", P, f"{P} # four")).objects
    assert [fields["title"] for fields in objects] == ["one", "two", None, "four"]


def test_a_second_solution_is_mentioned_but_is_no_failure(nonet):
    result = nonet("solve", AMBIGUOUS)
    assert result.status == 0
    assert is_solution(result.out, AMBIGUOUS)
    assert "not the only one" in result.err


@pytest.mark.parametrize("in_a_file", [False, True])
def test_unique_fails_and_first_does_not_look(nonet, file, in_a_file):
    puzzles = [file(P, AMBIGUOUS, P)] if in_a_file else [P, AMBIGUOUS, P]
    assert nonet("solve", "--unique", *puzzles)[:2] == (1, f"{S}\nerror: more than one solution\n{S}\n")
    first = nonet("solve", "--first", *puzzles)
    assert (first.status, first.err) == (0, "")
    assert is_solution(first.lines[1], AMBIGUOUS)


def test_a_large_board_is_searched_twice_only_on_request(nonet):
    assert nonet("solve", "--json", "." * 144).objects[0]["unique"] is None
    assert nonet("solve", "--unique", "." * 144).status == 1


def test_many_notices_are_summed_up(nonet, file):
    result = nonet("solve", file(*[P, AMBIGUOUS] * 25))
    notices = result.err.splitlines()
    assert [notice.split(": ")[1] for notice in notices[:10]] == [
        f"in.txt, line {n}" for n in range(2, 21, 2)
    ]
    assert notices[10:] == ["nonet: 15 more puzzles: more than one solution; this is not the only one"]


def test_a_short_line_borrows_nothing_from_the_next(nonet, file):
    result = nonet("solve", file(P[:-1], P))
    assert (result.status, result.lines[1:]) == (2, [S])
    assert result.lines[0].startswith("error: ")
    assert all(word in result.err for word in ("in.txt, line 1", "80", "81"))


def test_one_bad_line_among_many_leaves_the_rest_in_place(nonet, file):
    lines = [S] * 700
    lines[345] = P[:40] + "q" + P[41:]
    result = nonet("solve", file(*lines))
    assert [number for number, line in enumerate(result.lines) if line != S] == [345]
    assert (result.status, len(result.lines)) == (2, 700)
    assert result.err.startswith("nonet: in.txt, line 346: ")


@pytest.mark.parametrize("command", [["solve"], ["solve", "--unique"], ["count"], ["check"], ["convert"]])
def test_the_bulk_path_agrees_with_one_puzzle_at_a_time(nonet, file, command):
    chance = random.Random(1)
    puzzles = chance.choices([P, S, CLASH, UNSOLVABLE, AMBIGUOUS, P[:-1]], [9, 9, 1, 1, 1, 1], k=60)
    in_bulk, singly = nonet(*command, file(*puzzles)), nonet(*command, *puzzles)
    assert in_bulk.status == singly.status == 2
    for puzzle, one, other in zip(puzzles, in_bulk.lines, singly.lines, strict=True):
        assert one == other or (puzzle == AMBIGUOUS and is_solution(one, puzzle))


@pytest.mark.parametrize("command", [["solve"], ["solve", "--first"], ["count", "--limit=2"], ["check"]])
def test_the_bulk_path_writes_the_same_json(nonet, file, command):
    puzzles = [P, S, CLASH, AMBIGUOUS, UNSOLVABLE]
    in_bulk = nonet(*command, "--json", file(*puzzles, *[S] * 600)).objects
    assert [fields["line"] for fields in in_bulk] == list(range(1, 606))
    for puzzle, fields in zip(puzzles, in_bulk, strict=False):
        (alone,) = nonet(*command, "--json", puzzle).objects
        if "solution" in alone:
            assert is_solution(fields.pop("solution"), puzzle)
            del alone["solution"]
        assert fields == alone | {"file": "in.txt", "line": fields["line"]}


def test_a_solution_is_just_its_cells_unless_a_format_is_named(nonet):
    cells = nonet("solve", "--box", "3x2", "." * 36).out
    assert len(cells) == 37
    assert nonet("solve", "--box", "3x2", "--to", "line", cells).out == f"{cells.strip()} box=3x2\n"


def test_the_status_is_the_highest_of_a_batch(nonet):
    assert nonet("solve", P, P[:-1], CLASH).status == 2
    assert nonet("solve", "--timeout", 0, "-b", "backtrack", P, P[:-1], CLASH).status == 3


def test_out_of_time_is_not_unsolvable(nonet, file):
    result = nonet("solve", "--timeout", 0, file(P, P))
    assert (result.status, result.lines) == (3, ["error: out of time after 0 s"] * 2)


def test_a_solution_survives_a_second_search_that_runs_out_of_time(nonet, scripted):
    result = nonet("solve", "-b", "scripted:fault=late", P, "--json")
    assert (result.status, result.objects[0]["solution"], result.objects[0]["unique"]) == (0, S, None)
    assert "out of time" in result.err
    assert nonet("solve", "-b", "scripted:fault=late", P, "--unique").status == 3


def test_a_wrong_answer_is_never_printed(nonet, scripted):
    result = nonet("solve", "-b", "scripted:fault=lie", P)
    assert result.status == 3
    assert result.out.startswith("error: backend 'scripted' gave a wrong answer")


@pytest.mark.parametrize("fault", ["bug", "pipe"])
def test_a_crash_is_not_mistaken_for_a_result(nonet, scripted, fault):
    assert nonet("solve", "-b", f"scripted:fault={fault}", P).status == 3


@pytest.mark.parametrize("to", ["line", "rows", "grid", "csv", "json", "pencilmarks"])
def test_solutions_in_any_format_read_back(nonet, file, to):
    assert nonet("solve", file(P, P), "--to", to, "-o", "out") == (0, "", "")
    assert list(read("out")) == [Board.parse(S)] * 2


@pytest.mark.parametrize("symbols", ["0123456789ABCDEF", "123456789ABCDEFG", "ABCDEFGHIJKLMNOP"])
def test_a_16x16_is_answered_in_its_own_alphabet(nonet, symbols):
    solution = "".join(
        symbols[(row * 4 + row // 4 + column) % 16] for row in range(16) for column in range(16)
    )
    assert nonet("solve", "." * 16 + solution[16:]) == (0, f"{solution}\n", "")


def test_the_backend_comes_from_the_flag_then_the_environment_then_the_config(nonet, file, monkeypatch):
    file('backend = "from_config"', name="nonet.toml")
    assert nonet("solve", P).is_one_complaint(3, "from_config")
    monkeypatch.setenv("NONET_BACKEND", "from_environment")
    assert nonet("solve", P).is_one_complaint(3, "from_environment")
    assert nonet("solve", "--backend", "backtrack", P).lines == [S]


@pytest.mark.parametrize("name", ["17_clue_49158.txt", "forum_hardest_1905_11plus.txt"])
def test_a_whole_public_set_is_solved(nonet, shared, name):
    puzzles = shared / "corpus" / name
    assert nonet("solve", puzzles, "-o", "answers") == (0, "", "")
    verdicts = nonet("check", puzzles, "--answers", "answers")
    assert (verdicts.status, set(verdicts.lines)) == (0, {"correct"})
    assert len(verdicts.lines) > 48_000
