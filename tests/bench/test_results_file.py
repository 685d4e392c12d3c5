"""Nothing is lost, doubled or overwritten."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest
from support import STORED, P

from nonet import Board, rules
from nonet.formats import write

FROZEN = STORED / "results-1.jsonl"
RUN = Path("run.jsonl")


@pytest.fixture
def flags(puzzles):
    return [puzzles, "-b", "backtrack", "--out", RUN]


def test_the_file_records_settings_versions_and_the_machine(compare, flags, saved):
    compare(*flags, "--seed", 5)
    [header], [host] = saved(kind="run"), saved(kind="host")
    assert (header["version"], header["settings"]["seed"], header["sets"][0]["puzzles"]) == (1, 5, 7)
    assert header["backends"]["backtrack"].startswith("Python 3")
    assert host["cpu"] and {"nonet", "python-sat", "ortools", "numpy"} <= host["packages"].keys()


@pytest.mark.skipif(sys.platform == "win32", reason="uses signals and file locks")
@pytest.mark.parametrize("sent", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_is_finished_by_resume(compare, start, flags, faulty, saved, eventually, sent):
    flags = [*flags, *faulty("fault=gate"), "--timeout", 100]
    process = start("compare", *flags, env=os.environ | {"TMPDIR": "."})
    eventually(lambda: list(Path().glob("waiting-*")) and RUN.read_text().count("\n") >= 8)
    assert "another run is writing" in compare(*flags, "--resume", status=2).err
    assert list(Path().glob("nonet-*"))  # The worker's scratch folder.
    process.send_signal(getattr(signal, sent))
    process.wait(30)
    assert ("add --resume" in process.stderr.read()) == (sent == "SIGINT")
    eventually(lambda: not list(Path().glob("nonet-*")))
    before = RUN.read_bytes()
    assert "unfinished" in compare("--report", RUN).words

    Path("open").touch()
    assert "unfinished" not in compare(*flags, "--resume").words
    assert RUN.read_bytes().startswith(before)
    assert sorted((one["case"], one["status"]) for one in saved()) == [(n // 2, "solved") for n in range(14)]


def test_resume_mends_a_file_that_is_torn_anywhere(compare, flags, saved):
    compare(*flags)
    whole = RUN.read_bytes()
    header = whole.index(b"\n")
    for length in (0, 5, header, header + 1, header + 20, len(whole) // 2, len(whole) - 1):
        RUN.write_bytes(whole[:length])
        compare(*flags, "--resume")
        assert sorted(result["case"] for result in saved()) == list(range(7))
        assert len(saved(kind="run")) == len(saved(kind="host")) == 1
        assert RUN.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, length) + 1])


@pytest.mark.skipif(sys.platform != "linux", reason="uses a limit on the size of files")
def test_a_full_disk_is_named_and_can_be_resumed(compare, start, flags, saved):
    import resource

    process = start(
        "compare", *flags, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    )
    assert "run.jsonl: file too large" in process.communicate(timeout=60)[1]
    compare(*flags, "--resume")
    assert sorted(result["case"] for result in saved()) == list(range(7))


def test_resume_alone_takes_the_settings_from_the_file(compare, flags, saved):
    compare(*flags, "--task", "unique", "--resume")
    whole = RUN.read_bytes()
    compare("--out", RUN, "--resume")
    assert RUN.read_bytes() == whole
    RUN.write_bytes(whole[:-10])
    assert "uniqueness" in compare("--out", RUN, "--resume").words
    assert len(saved()) == 7


def test_a_results_file_cannot_start_a_program(compare, flags):
    compare(*flags)
    whole = RUN.read_text()
    Path("mine.py").write_text("open('ran', 'w').close()")
    external = whole.replace('["backtrack"]', '["external:command=true"]')
    program = whole.replace('["backtrack"]', '["Mine=program:command=true"]')
    for text in external, program, whole.replace('"plugins": []', '"plugins": ["mine.py"]'):
        RUN.write_text(text)
        assert "may not start a program" in compare("--out", RUN, "--resume", status=2).err
        compare("--report", RUN)
    assert not Path("ran").exists()


def test_a_results_file_is_never_overwritten_or_mixed(compare, flags, puzzles):
    compare(*flags)
    torn = RUN.read_bytes()[:-10]
    RUN.write_bytes(torn)
    assert "add --resume" in compare(*flags, status=2).err
    assert "holds the results of a run" in compare(puzzles, "--csv", RUN, status=2).err
    assert "uses that file" in compare("--report", RUN, "--latex", RUN, status=2).err
    assert "timeout was 10.0 and is now 3.0" in compare(*flags, "--resume", "--timeout", 3, status=2).err
    assert "backends was" in compare(*flags, "--resume", "-b", "auto", status=2).err
    Path(puzzles).write_text(f"{P}\n" * 7)
    assert "the puzzles have changed" in compare(*flags, "--resume", status=2).err
    assert RUN.read_bytes() == torn


@pytest.mark.parametrize("text", ["my notes", "my notes\n", '{"a": 1}\n', "[]\n"])
def test_resume_leaves_some_other_file_alone(compare, flags, text):
    RUN.write_text(text)
    assert "not a results file" in compare(*flags, "--resume", status=2).err
    assert RUN.read_text() == text


def test_a_file_of_version_1_still_opens(compare):
    run = compare("--report", FROZEN, "--stats")
    assert "minimal: 6 puzzles, uniqueness, latency, fresh solvers" in run.words
    assert "backtrack 6 0 0" in run.words and "sat 6 0 0" in run.words


@pytest.mark.parametrize(
    ("line", "change", "complaint"),
    [
        (1, {"version": 2}, "version 2, but this nonet reads only version 1"),
        (1, {"settings": {"timeout": -1}}, "timeout must be"),
        (1, {"sets": 3}, "damaged"),
        (3, {"seconds": "quick"}, "seconds must be of type float"),
        (3, {"seconds": float("nan")}, "seconds is out of range"),
        (3, {"status": "fine"}, "damaged"),
        (3, {"counts": [[1]]}, "damaged"),
        (3, {"backend": "other"}, "some other run"),
        (4, {"case": 0}, "repeats an earlier result"),
        (4, {"type": "run"}, "a second run"),
        (4, None, "damaged"),
    ],
)
def test_a_damaged_line_is_named(compare, line, change, complaint):
    lines = FROZEN.read_text().splitlines()
    lines[line - 1] = json.dumps(json.loads(lines[line - 1]) | change) if change else "{"
    RUN.write_text("\n".join(lines) + "\n")
    error = compare("--report", RUN, status=2).err
    assert f"run.jsonl, line {line}: " in error and complaint in error


def test_a_file_of_version_1_resumes(compare, saved):
    kept = "".join(FROZEN.read_text().splitlines(keepends=True)[:-4])
    RUN.write_text(kept)
    assert "unfinished" not in compare("--out", RUN, "--resume").words
    assert RUN.read_text().startswith(kept)
    assert [(one["status"], "cpu_seconds" in one) for one in saved()] == [
        ("solved", n >= 8) for n in range(12)
    ]


def test_a_result_has_the_puzzles_own_id_and_features(compare, saved):
    Path("set.csv").write_text(f"id,title,puzzle\n77,Monday,{P}\n")
    caged = Board([1, *[0] * 15], rules=[rules.Cage([(0, 0), (0, 1)], 3), rules.Cage([(3, 2), (3, 3)], 5)])
    Path("caged.json").write_text(write(caged, "json", title="Small"))
    compare("a=set.csv", "b=caged.json", "-b", "sat:reuse=false", "--out", RUN)
    classic, variant = saved()
    assert [classic[key] for key in ("id", "rules", "givens", "candidates")] == ["77", {}, 30, 0]
    assert [variant[key] for key in ("id", "rules", "givens")] == ["Small", {"Cage": 2}, 1]
    assert 0 < variant["candidates"] < 56 and variant["propagations"] > 0
    assert "cannot group by 'Cage'" in compare("set.csv", "--group-by", "Cage", status=2).err


def test_a_run_from_before_a_set_was_bundled_resumes_without_it(compare, saved, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("nonet.bench.run.puzzles._BUNDLED", ("easy",))
        compare("-b", "backtrack", "--sample", 2, "--out", RUN)
    RUN.write_text("".join(RUN.read_text().splitlines(keepends=True)[:-1]))
    assert "unfinished" not in compare("--out", RUN, "--resume").words
    assert [result["set"] for result in saved()] == ["bundled easy"] * 2
