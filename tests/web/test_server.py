import json
import socket
from base64 import b64decode, b64encode
from contextlib import ExitStack

import psutil
import pytest
from support import P, S, changed
from web_server import JSON, LINED, LINED_SOLUTION, Server, fpuzzles

import nonet
from nonet import Board, rules
from nonet.cli import main
from nonet.web.jobs import MAX_JOBS, MAX_UPLOAD

ENDLESS = json.dumps({"kind": "killer", "grade": "extreme", "size": 12})
STALLED = (
    b"POST /api/start HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    b"Content-Length: 2\r\nExpect: 100-continue\r\n\r\n"
)


@pytest.fixture(scope="module")
def server():
    with Server(P) as running:
        yield running
        assert running.stop() == "nonet: interrupted\n"


def digits(grid):
    return [0 if symbol == "." else int(symbol) for symbol in grid]


def test_it_listens_on_loopback_alone(server):
    listening = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in listening if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_and_host_names_are_refused(server, headers):
    for path, body in ("/", None), ("/api/start", "{}"):
        with server.request(path, body, JSON | headers) as response:
            assert response.status == 403


def test_the_page_comes_with_a_policy_that_allows_only_itself(server):
    with server.request("/") as response:
        policy = response.getheader("Content-Security-Policy")
        assert response.status == 200 and "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/../server.py", None, {}, 404),
        ("/types.d.ts", None, {}, 404),
        ("/api/start", None, {}, 405),
        ("/api/opened", "{}", JSON, 404),
        ("/api/start", "{}", {"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_the_pages_files_and_jobs_are_served(server, path, body, headers, status):
    with server.request(path, body, headers) as response:
        assert response.status == status


def test_an_upload_is_bounded(server):
    with server.request("/api/read", b" " * (MAX_UPLOAD * 4 // 3 + 5000)) as response:
        assert (response.status, response.read()) == (413, b"that is over the page's limit of 24 MB")


def test_a_path_is_only_text(server, tmp_path):
    (path := tmp_path / "puzzle.txt").write_text(P)
    for question in {"text": str(path)}, {"name": str(path), "file": ""}:
        assert server.ask("read", **question).keys() == {"error"}


@pytest.mark.parametrize(
    ("job", "fields", "message"),
    [
        ("view", {"document": []}, "'document' is missing, or of the wrong type"),
        ("view", {"givens": [1, 2]}, "2 cells found, 81 expected"),
        ("judge", {"entries": [10] * 81}, "r1c1: 10 is not a digit"),
        ("hint", {"entries": [0] * 81, "marks": [["1"]]}, "'marks'"),
        ("reveal", {"cells": [-1]}, "no cell number -1"),
        ("edit", {"rule": 0}, "no rule number 0"),
        ("save", {"to": "exe"}, "cannot write 'exe'"),
        ("read", {"text": P[:-1]}, "80"),
        ("read", {"file": "%"}, "base 64"),
        ("read", {"text": P, "box": "3"}, "as in 2x3"),
        ("blank", {"layout": "64x64"}, "up to 49 rows"),
        ("generate", {"kind": "classic", "grade": "easy", "size": 200}, "from 4 to 49"),
    ],
)
def test_a_bad_question_gets_a_message(server, job, fields, message):
    assert message in server.ask(job, **server.puzzle(P) | fields)["error"]


def test_the_commands_puzzle_is_the_first(server):
    assert server.ask("start")["found"]["puzzle"]["givens"] == digits(P)


def test_a_new_puzzle_is_of_the_kinds_and_the_grade_asked_for(server):
    puzzle = server.ask("generate", kind="thermo+x", grade="easy", size=6)["found"]["puzzle"]
    board = Board.parse(server.ask("save", **puzzle, to="json")["text"])
    assert {*map(type, board.rules)} == {rules.Thermo, rules.Diagonal}
    assert (puzzle["title"], board.size, nonet.rate(board).grade) == ("Easy thermo + x", 6, "easy")


def test_a_file_as_windows_saves_it_gives_each_puzzle_and_names_a_bad_one(server):
    content = f"{P}\r\n{P[:-1]}\r\n{S}\r\n".encode("utf-16")
    lines = server.lines("read", name="list.txt", file=b64encode(content).decode())
    assert [line["found"]["puzzle"]["givens"] for line in lines if "found" in line] == [digits(P), digits(S)]
    assert "list.txt, line 2" in lines[0]["warning"]


def test_a_saved_games_entries_are_progress(server):
    game = json.loads(fpuzzles("1..............."))
    game["grid"][0][1:3] = {"value": 2}, {"centerPencilMarks": [3, 4]}
    found = server.ask("read", text=json.dumps(game))["found"]
    assert (found["puzzle"]["givens"][:2], found["entries"][1], found["marks"][2]) == ([1, 0], 2, [3, 4])


def test_a_full_grid_is_called_solved_only_if_that_is_known(server):
    def ending(text, grid):
        return server.ask("judge", **server.puzzle(text), entries=digits(grid))["ending"]

    stored = json.dumps(json.loads(LINED) | {"solution": digits(LINED_SOLUTION)})
    assert (ending(P, S), ending(P, changed(S, 1, 3, "1"))) == ("solved", None)
    assert (ending(LINED, LINED_SOLUTION), ending(stored, LINED_SOLUTION)) == ("unconfirmed", "solved")
    assert ending(stored, "1234341221434321") == "wrong"


@pytest.mark.parametrize("job", ["hint", "check", "reveal", "candidates", "analyse"])
def test_no_answer_ignores_a_drawing_unasked(server, job):
    question = server.puzzle(LINED) | {"entries": [0] * 16, "cells": [0]}
    assert "drawn line" in server.ask(job, **question)["error"]
    assert "drawn line" not in server.ask(job, **question, applied_only=True).get("error", "")


def test_a_drawing_keeps_its_colour_since_the_prose_may_name_it(server):
    assert 'stroke="#00ff00"' in server.ask("view", **server.puzzle(LINED))["view"]["figure"]


def test_applying_each_hint_solves_a_variant(server):
    puzzle = server.puzzle(".Shape~4x4.Thermo~R1C1~R1C2~R1C3.Cage~7~R2C1~R3C1.Cage~5~R1C3~R2C4.Diagonal~-1")
    entries, marks = [0] * 16, [[]] * 16
    for _ in range(64):
        step = server.ask("hint", **puzzle, entries=entries, marks=marks).get(
            "step", {"digits": {}, "marks": {}}
        )
        entries = [step["digits"].get(str(index), digit) for index, digit in enumerate(entries)]
        marks = [step["marks"].get(str(index), noted) for index, noted in enumerate(marks)]
    assert server.ask("judge", **puzzle, entries=entries)["ending"] == "solved"


def test_a_hint_can_be_about_one_cell(server):
    step = server.ask("hint", **server.puzzle(P), entries=[0] * 81, cell=40)["step"]
    assert step["text"] == str(nonet.hint(P, cell=(4, 4))) != str(nonet.hint(P))


def test_a_conflict_names_the_typo(server):
    answer = server.ask("analyse", **server.puzzle(changed(P, 1, 3, "1")))
    assert (
        answer["solutions"] == 0 and 2 in answer["conflict"]["cells"] and 2 in answer["conflict"]["suspects"]
    )


def test_a_suggestion_leaves_as_many_solutions_as_it_says(server):
    puzzle = server.puzzle("1.3..4..2.......")
    for line in server.lines("analyse", **puzzle, clue_kind="cage"):
        if suggestion := line.get("suggestion"):
            text = server.ask("save", **suggestion, to="json")["text"]
            board = Board.parse(text)
            assert isinstance(board.rules[0], rules.Cage)
            assert nonet.count_solutions(board) == suggestion["solutions"]
            return
    pytest.fail("no suggestion")


def test_a_unique_draft_gets_its_grade_path_and_spare_clues(server):
    puzzle = server.puzzle(P)
    answer = server.ask("analyse", **puzzle)
    assert answer["grade"] == nonet.rate(P).grade
    assert [divmod(index, 9) for index in answer["spare"]["cells"]] == nonet.redundant_clues(P)
    assert server.ask("path_step", **puzzle, step=3)["step"]["text"] == str([*nonet.steps(P)][3])


@pytest.mark.parametrize("to", ["json", "link", "sudokupad"])
def test_what_is_saved_opens_as_the_same_puzzle(server, to):
    for text in LINED, fpuzzles(P, title="Plain", author="Someone"):
        puzzle = server.puzzle(text)
        saved = server.ask("save", **puzzle, to=to)["text"]
        assert Board.parse(saved) == Board.parse(text)
        assert [server.puzzle(saved)[key] for key in ("title", "author")] == [
            puzzle["title"],
            puzzle["author"],
        ]


def test_a_pdf_is_saved(server):
    assert b64decode(server.ask("save", **server.puzzle(P), to="pdf")["base64"]).startswith(b"%PDF")


def test_jobs_are_bounded(server):
    with ExitStack() as uploads:
        for _ in range(MAX_JOBS):
            stalled = uploads.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stalled.sendall(STALLED)
            assert b"100 Continue" in stalled.recv(100)
        with server.request("/api/start", "{}") as response:
            assert response.status == 503
    assert server.ask("start")["done"]


def test_hanging_up_ends_a_job(server):
    for _ in range(MAX_JOBS + 1):
        with server.request("/api/generate", ENDLESS) as response:
            assert response.status == 200


def test_ctrl_c_during_a_job_leaves_nothing_running():
    with Server() as server, server.request("/api/generate", ENDLESS):
        server.ask("analyse", **server.puzzle(changed(P, 1, 3, "1")))
        children = psutil.Process(server.process.pid).children(recursive=True)
        assert (server.stop(), server.process.returncode) == ("nonet: interrupted\n", 130)
    assert not psutil.wait_procs(children, timeout=30)[1]


def test_a_port_in_use_and_a_bad_puzzle_are_told_at_once(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["web", "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert main(["web", "--no-browser", "--port", "0", P[:-1]]) == 2
    in_use, bad = capsys.readouterr().err.splitlines()
    assert "is in use" in in_use and "80" in bad
