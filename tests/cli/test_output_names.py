"""An output name that promises a format gets it, or a refusal."""

import csv
import errno
import gzip
import io
import json
import sys
from pathlib import Path

import pytest
from support import P, S, changed

from nonet import read
from nonet.cli import main
from nonet.cli.output import files

CLASH = changed(P, 1, 3, "6")
COMMANDS = ["solve", "check", "count", "convert", "explain", "candidates", "minimize", "encode", "prove"]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["a.pdf", "a.SVG", "a.png", "a.xlsx", "a.html", "a.zip", "a.pdf.gz"])
def test_a_format_that_a_command_cannot_write_is_refused(nonet, file, command, name):
    result = nonet(command, P, "-o", file("old", name=name))
    assert (result.status, result.out) == (2, "")
    assert result.err.splitlines()[-1].startswith(f"nonet: {name}: ")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old\n")]


@pytest.mark.parametrize(
    "arguments",
    [
        "render --to svg -o a.pdf",
        "render --to pdf -o a.svg",
        "render -o a.csv",
        "render -o a.json",
        "encode -o a.json",
        "prove -o a.csv",
        "solve -o a.cnf",
        "solve --json -o a.csv",
        "solve --to=grid -o a.csv",
        "convert --to rows -o a.json",
    ],
)
def test_output_that_contradicts_its_name_is_refused(nonet, arguments):
    result = nonet(*arguments.split(), P)
    assert result.status == 2
    assert "the name promises" in result.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("name", "flags"),
    [("a.csv", "--to csv"), ("a.sdk", "--to rows"), ("a.jsonl", "--json"), ("a.json", "--json")],
)
def test_a_name_chooses_the_format(nonet, name, flags):
    assert nonet("solve", P, "-o", name) == (0, "", "")
    assert Path(name).read_text() == nonet("solve", P, *flags.split()).out


def test_a_json_file_is_one_value_unless_lines_are_asked_for(nonet, file):
    puzzles = file(*[P] * 300, CLASH, P)
    lines = nonet("solve", puzzles, "--json")
    assert nonet("solve", puzzles, "-o", "a.json").status == 1
    assert json.loads(Path("a.json").read_text()) == lines.objects
    nonet("solve", puzzles, "--json", "-o", "a.json")
    assert Path("a.json").read_text() == lines.out
    assert nonet("generate", "-n", 0, "-o", "none.json").status == 0
    assert json.loads(Path("none.json").read_text()) == []


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.csv", "a.sdk", "a.txt.gz", "a.json.gz", "a.csv.GZ"])
def test_what_a_name_chooses_reads_back(nonet, file, name):
    assert nonet("convert", file(P, S), "-o", name) == (0, "", "")
    assert [*map(str, read(name))] == [P, S]


def test_a_puzzle_that_fails_leaves_a_json_file_valid(nonet, file):
    assert nonet("convert", file(P, P[1:], P), "-o", "a.json").status == 2
    assert json.loads(Path("a.json").read_text())[1] == "error: 80 cells found, 81 expected"


def test_verdicts_are_one_column_of_a_csv_file(nonet, file):
    puzzles = file(P, P[1:], CLASH)
    nonet("check", puzzles, "-o", "a.csv")
    assert [*csv.reader(Path("a.csv").read_text().splitlines())] == [
        [line] for line in nonet("check", puzzles).lines
    ]


def test_gz_is_compressed(nonet, file):
    assert nonet("solve", file(*[P] * 1000), "-o", "a.gz").status == 0
    assert gzip.decompress(Path("a.gz").read_bytes()).decode() == f"{S}\n" * 1000


@pytest.mark.parametrize(
    ("on_windows", "status", "said"), [(True, 0, ""), (False, 2, "nonet: standard output: invalid\n")]
)
def test_a_closed_pipe_is_einval_on_windows(capsys, monkeypatch, on_windows, status, said):
    class Closed(io.BytesIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid")

    monkeypatch.setattr(files, "_CLOSED_PIPE_IS_EINVAL", on_windows)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Closed()))
    for arguments in (["solve", P], ["generate"]):
        assert (main(arguments), capsys.readouterr().err) == (status, said)
