"""The `external` backend: any program that reads a DIMACS file and answers as in the SAT Competition."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from subprocess import DEVNULL
from tempfile import TemporaryFile, mkstemp
from time import perf_counter
from typing import IO

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.encodings import Formula
from nonet.encodings.dimacs import dimacs, read_answer
from nonet.encodings.registry import DEFAULT_SUMS
from nonet.errors import BackendError, ParseError, TimeLimit
from nonet.runtime.child import Child
from nonet.solvers.cnf import CnfBackend
from nonet.solvers.commands import find_command
from nonet.solvers.protocol import Stats

_PLACEHOLDER = "{cnf}"
_STATUSES = {True: (0, 10), False: (0, 20)}
"""The exit statuses that may go with each verdict."""


class ExternalBackend(CnfBackend):
    name = "external"
    summary = "Any DIMACS solver program"

    def __init__(
        self,
        *,
        command: str = "",
        encoding: str = "extended",
        amo: str = "auto",
        sums: str = DEFAULT_SUMS,
        reduce: str = "true",
    ) -> None:
        super().__init__(encoding, amo, sums, reduce)
        self._label, (self._program, *self._arguments) = find_command(self.name, command, "cadical")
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
        try:
            with _cnf_file(formula, deadline, stats) as cnf, TemporaryFile() as output:
                command = [self._program, *(word.replace(_PLACEHOLDER, cnf) for word in self._arguments)]
                with closing(
                    Child(self._label, command, scratch=[cnf], stdin=DEVNULL, stdout=output)
                ) as child:
                    start = perf_counter()
                    try:
                        child.wait_for(child.process.wait, deadline.check)
                    finally:
                        stats.search_seconds += perf_counter() - start
                    child.kill_descendants()
                    return self._model(child, output)
        except TimeLimit:
            raise  # It is an OSError too.
        except OSError as error:
            raise BackendError(f"{self._label} could not be run: {error.strerror}") from error

    def _model(self, child: Child, output: IO[bytes]) -> list[int] | None:
        output.seek(0)
        try:
            verdict, model = read_answer(line.decode(errors="replace") for line in output)
        except ParseError as error:
            raise BackendError(f"{self._label} printed something unreadable: {error}") from None
        if verdict is None or child.process.returncode not in _STATUSES[verdict]:
            problem = "with no 's SATISFIABLE' or 's UNSATISFIABLE' line"
            if verdict is not None:
                problem = f"after 's {'' if verdict else 'UN'}SATISFIABLE'"
            raise child.failure(problem)
        if verdict and not model:
            raise BackendError(f"{self._label} said SATISFIABLE but printed no model on 'v' lines")
        return model if verdict else None


@contextmanager
def _cnf_file(formula: Formula, deadline: Deadline, stats: Stats) -> Iterator[str]:
    start = perf_counter()
    descriptor, path = mkstemp(prefix="nonet-", suffix=".cnf")
    try:
        with open(descriptor, "w", encoding="ascii", newline="\n") as file:
            for text in dimacs(formula):
                deadline.check()
                file.write(text)
        stats.setup_seconds += perf_counter() - start
        yield path
    finally:
        with suppress(FileNotFoundError):
            os.unlink(path)
