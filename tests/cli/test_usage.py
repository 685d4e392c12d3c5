"""Help, mistakes, and files that cannot be read or written."""

import os
import stat
from pathlib import Path

import pytest
from support import P, S

from nonet import __version__
from nonet.cli import COMMANDS


def test_help_lists_every_command_and_status(nonet):
    result = nonet("--help")
    assert result.status == 0
    assert all(f"  {name} " in result.out for name in [*COMMANDS, 0, 1, 2, 3, 130])
    assert nonet("help") == result
    assert nonet() == (2, "", result.out)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(nonet, command):
    result = nonet(command, "--help")
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith(f"usage: nonet {command}")


def test_version(nonet):
    assert nonet("--version") == (0, f"nonet {__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["slove"], "did you mean solve?"),
        ([P], "nonet solve PUZZLE"),
        (["--json", "solve"], "the command comes first"),
        (["--"], "the command comes first"),
        (["solve", "--no-such-flag-here"], "--no-such-flag-here"),
        (["solve", "--uniq"], "--uniq"),
        (["solve", "--timeout", "-1"], "seconds"),
        (["solve", "--timeout", "nan"], "seconds"),
        (["solve", "--box", "3"], "2x3"),
        (["solve", "--box", "0x9"], "2x3"),
        (["solve", "--alphabet", "AAB"], "alphabet"),
        (["solve", "--format", "poem"], "poem"),
        (["solve", "--json", "--to", "grid"], "--json"),
        (["solve", "--unique", "--first"], "--unique"),
        (["solve", "-", "-"], "only once"),
        (["count", "--limit", "0"], "1 or more"),
    ],
)
def test_wrong_usage_gets_one_line(nonet, arguments, words):
    assert nonet(*arguments).is_one_complaint(2, words)


@pytest.mark.parametrize(
    "name", ["gone.txt", "gone", "2024-01-01.txt", "data/0001", "PUZZLES_17.TXT", f"/{'0123456789' * 9}/a"]
)
def test_a_missing_file_stops_the_run_before_it_starts(nonet, name):
    assert nonet("solve", P, name).is_one_complaint(2, f"{name}: no such file")


def test_a_mistyped_puzzle_is_not_called_a_missing_file(nonet):
    result = nonet("solve", P[:-1])
    assert result.status == 2
    assert "80 cells" in result.err


def test_a_folder_an_empty_file_and_a_binary_file_get_one_line_each(nonet):
    Path("folder").mkdir()
    Path("empty").touch()
    Path("binary").write_bytes(b"\x7fELF" + bytes(range(256)) * 40)
    for name in ("folder", "empty", "binary"):
        assert nonet("solve", name).is_one_complaint(2, name)
    assert nonet("solve", stdin="").is_one_complaint(2, "standard input")


def test_a_bad_config_file_gets_one_line(nonet, file):
    file("backend = ", name="nonet.toml")
    assert nonet("solve", P, P).is_one_complaint(2, "nonet.toml")


def test_control_characters_never_reach_the_output(nonet, file):
    result = nonet("solve", file(P, P[:40] + "\x1b" + P[41:], name="a\x1b[2J\nb.txt"))
    assert "\x1b" not in result.out + result.err
    assert result.err.startswith(r"nonet: a\x1b[2J\nb.txt, line 2")
    assert nonet("solve", "\x1b[2Jgone.txt").is_one_complaint(2, r"\x1b[2Jgone.txt")
    assert nonet("solve", "--bad\x07").is_one_complaint(2, r"--bad\x07")


def test_output_keeps_a_files_mode_and_links(nonet, file):
    os.chmod(file("old", name="real"), 0o640)
    os.symlink("real", "link")
    assert nonet("solve", P, "-o", "link") == (0, "", "")
    assert Path("link").is_symlink()
    assert Path("real").read_text() == f"{S}\n"
    assert stat.S_IMODE(os.stat("real").st_mode) == 0o640
    assert sorted(os.listdir()) == ["link", "real"]


def test_a_run_with_failed_puzzles_is_still_complete(nonet):
    assert nonet("solve", P[:-1], P, "-o", "out").status == 2
    assert Path("out").read_text().splitlines()[1:] == [S]


@pytest.mark.parametrize("arguments", [["gone.txt"], [P, "empty"], [P[:-1]], [P, "--backend", "none"]])
def test_a_run_that_gets_nowhere_leaves_the_old_output(nonet, file, arguments):
    file(name="empty")
    assert nonet("solve", *arguments, "-o", file("old", name="out")).status >= 2
    assert Path("out").read_text() == "old\n"
    assert sorted(os.listdir()) == ["empty", "out"]


def test_the_input_may_be_replaced_unless_puzzles_would_be_lost(nonet, file):
    assert nonet("solve", file(P, P), "-o", "in.txt").status == 0
    assert Path("in.txt").read_text() == f"{S}\n{S}\n"
    for bad, words in ((P[:-1], "would not keep"), ("1" * 81, "not written")):
        assert words in nonet("solve", file(P, bad), "-o", "./in.txt").err
        assert Path("in.txt").read_text() == f"{P}\n{bad}\n"


@pytest.mark.parametrize(
    "command",
    ["solve", "convert", "minimize", "canonical", "candidates", "count", "check", "rate", "explain"],
)
@pytest.mark.parametrize(
    "content", [f"puzzle,level\n{P},3", f"{P} 2.5", f"{P},{S}", f"# Mine\n{P}", f'{{"puzzle": "{P}"}}']
)
def test_no_command_drops_part_of_its_input(nonet, file, command, content):
    assert nonet(command, file(content), "-o", "in.txt").is_one_complaint(2, "in.txt is being read")
    assert Path("in.txt").read_text() == f"{content}\n"


@pytest.mark.parametrize(
    "command", ["count", "check", "rate", "explain", "solve --json", f"check {P} --answers"]
)
def test_verdicts_never_replace_grids(nonet, file, command):
    assert nonet(*command.split(), file(S), "-o", "in.txt").is_one_complaint(2, "in.txt is being read")


@pytest.mark.parametrize("path", ["nowhere/out", ".", "new/"])
def test_output_that_cannot_be_written_gets_one_line(nonet, path):
    assert nonet("solve", P, "-o", path).is_one_complaint(2, path)
    assert os.listdir() == []
