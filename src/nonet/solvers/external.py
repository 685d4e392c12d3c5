"""The `external` backend: any program that reads a DIMACS file and answers as in the SAT Competition."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from time import perf_counter

from nonet.board import Board
from nonet.encodings import Formula
from nonet.encodings.dimacs import dimacs, read_answer
from nonet.errors import BackendError, ParseError
from nonet.solvers.child import Child, describe_exit
from nonet.solvers.cnf import CnfBackend
from nonet.solvers.protocol import Deadline, Stats

_PLACEHOLDER = "{cnf}"
_STATUSES = {True: (0, 10), False: (0, 20)}
"""The exit statuses that may go with each verdict."""


class ExternalBackend(CnfBackend):
    name = "external"
    summary = "Any DIMACS solver program"

    def __init__(
        self, *, command: str = "", encoding: str = "extended", amo: str = "auto", reduce: str = "true"
    ) -> None:
        super().__init__(encoding, amo, reduce)
        words = _split(command)
        if not words:
            raise BackendError("external: name a program, as in external:command=cadical")
        program = shutil.which(os.path.expanduser(words[0]))
        if program is None:
            raise BackendError(f"external: cannot find a program called {words[0]!r}")
        self._program = os.path.abspath(program)
        self._label = f"external: {words[0]!r}"
        self._arguments = words[1:]
        if not any(_PLACEHOLDER in word for word in self._arguments):
            self._arguments.append(_PLACEHOLDER)

    def version(self) -> str:
        return self._program

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        formula = self._encode(board, deadline, stats)
        found = 0
        while found != limit and (model := self._solve(formula, deadline, stats)) is not None:
            yield formula.decode(model)
            found += 1
            formula.add(-variable for variable in formula.chosen(model))

    def _solve(self, formula: Formula, deadline: Deadline, stats: Stats) -> list[int] | None:
        """Run the program once. Its model, or None if it says that there is none."""
        start = perf_counter()
        try:
            with TemporaryDirectory(prefix="nonet-") as folder:
                cnf, output, errors = (Path(folder, name) for name in ("puzzle.cnf", "output", "errors"))
                with cnf.open("w", encoding="ascii", newline="\n") as file:
                    for text in dimacs(formula):
                        deadline.check()
                        file.write(text)
                stats.setup_seconds += perf_counter() - start
                status = self._run(cnf, output, errors, deadline, stats)
                return self._model(status, output, errors)
        except TimeoutError:
            raise
        except OSError as error:
            raise BackendError(f"{self._label} could not be run: {error.strerror}") from error

    def _run(self, cnf: Path, output: Path, errors: Path, deadline: Deadline, stats: Stats) -> int:
        command = [self._program, *(word.replace(_PLACEHOLDER, str(cnf)) for word in self._arguments)]
        with output.open("wb") as stdout, errors.open("wb") as stderr:
            child = Child(command, stdin=DEVNULL, stdout=stdout, stderr=stderr)
        start = perf_counter()
        try:
            return child.wait_for(child.process.wait, deadline)
        finally:
            stats.search_seconds += perf_counter() - start
            child.kill()

    def _model(self, status: int, output: Path, errors: Path) -> list[int] | None:
        try:
            with output.open(encoding="ascii", errors="replace") as lines:
                verdict, model = read_answer(lines)
        except ParseError as error:
            raise BackendError(f"{self._label} printed something unreadable: {error}") from None
        if verdict is None or status not in _STATUSES[verdict]:
            problem = "with no 's SATISFIABLE' or 's UNSATISFIABLE' line"
            if verdict is not None:
                problem = f"after 's {'' if verdict else 'UN'}SATISFIABLE'"
            raise BackendError(f"{self._label} {describe_exit(status)} {problem}{_last_words(errors)}")
        if verdict and not model:
            raise BackendError(f"{self._label} said SATISFIABLE but printed no model on 'v' lines")
        return model if verdict else None


def _split(command: str) -> list[str]:
    """Words as a shell would quote them, with nothing expanded."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""  # There a backslash separates folders.
    return list(lexer)


def _last_words(errors: Path) -> str:
    with errors.open("rb") as file:
        file.seek(max(0, errors.stat().st_size - 200))
        lines = file.read().decode(errors="replace").strip().splitlines()
    return f"; it last said {lines[-1]!r}" if lines else ""
