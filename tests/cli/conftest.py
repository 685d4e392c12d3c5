import io
import json
import sys
from typing import NamedTuple

import pytest

from nonet.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def objects(self):
        return [json.loads(line) for line in self.lines]

    def is_one_complaint(self, status, *words):
        """Nothing on standard output, and one line on standard error that has these words."""
        assert (self.status, self.out) == (status, "")
        assert len(self.err.splitlines()) == 1
        assert self.err.startswith("nonet: ")
        return all(word in self.err for word in words)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def buffered_as_for_a_user(monkeypatch):
    """Unbuffered output would hide a missing flush."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@pytest.fixture
def nonet(capsys, monkeypatch):
    """Runs the command in this process, as if in a pipe."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return Result(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run


@pytest.fixture
def file(tmp_path):
    """Writes lines to a file in the working directory, and gives its name."""

    def write(*lines, name="in.txt"):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return name

    return write
