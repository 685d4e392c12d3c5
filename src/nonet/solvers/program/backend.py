"""The `program` backend."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from time import perf_counter

from nonet.board import SYMBOLS, Board
from nonet.deadline import Deadline, paced
from nonet.errors import BackendError
from nonet.layout import Box
from nonet.solvers.commands import find_command
from nonet.solvers.program.process import run_program
from nonet.solvers.protocol import Backend, Capabilities, Stats

_LONGEST_QUOTED = 100


class ProgramBackend(Backend):
    """A line tells neither its box nor its alphabet, so `box` and `symbols` say what the program expects.

    `unsolvable` is the text by which it says that a puzzle has no solution.
    """

    name = "program"
    summary = "Any solver program that reads one puzzle a line"

    def __init__(
        self, *, command: str = "", box: str = "3x3", symbols: str = "", unsolvable: str = ""
    ) -> None:
        self._label, self._command = find_command(self.name, command, "qqwing --solve --one-line")
        rows, columns = shape = _box(box)
        size, self._unsolvable = rows * columns, unsolvable.encode()
        self.capabilities = Capabilities(box=shape, pencilmarks=False, counts=False)  # type: ignore[misc]
        alphabet, digits = _alphabet(symbols or SYMBOLS[: size + 1], size), bytes(range(size + 1))
        self._to_symbols, self._to_digits = (
            bytes.maketrans(digits, alphabet),
            bytes.maketrans(alphabet, digits),
        )
        self._grids = re.compile(b"[%b]{%d,}" % (re.escape(alphabet), size * size))
        self._cell_count = size * size

    def version(self) -> str:
        return self._command[0]

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        yield from self.search_many([board], limit, deadline, stats)[0]

    def search_many(
        self, boards: Sequence[Board], limit: int | None, deadline: Deadline, stats: Stats
    ) -> list[list[bytes]]:
        if limit != 1:
            raise BackendError(
                f"{self._label} gives one answer a puzzle, so it cannot count solutions "
                "or show that one is unique"
            )
        started = perf_counter()
        grids = (bytes(board.cells) for board in paced(boards, deadline.check))
        puzzles = b"".join(grid.translate(self._to_symbols) + b"\n" for grid in grids)
        output = run_program(self._label, self._command, puzzles, deadline)
        lines = [line for line in output.text.splitlines() if line.strip()]
        if len(lines) != len(boards):
            first = f"; the first is {_quoted(lines[0])}" if lines else ""
            raise BackendError(
                f"{self._label} must print one line a puzzle, "
                f"but printed {len(lines):,} for {len(boards):,}{first}"
            )
        answers = list(map(self._solutions, paced(lines, deadline.check), boards))
        stats.search_seconds += output.seconds
        stats.launch_seconds += perf_counter() - started - output.seconds
        return answers

    def _solutions(self, line: bytes, board: Board) -> list[bytes]:
        """The last grid on the line, since some programs repeat the puzzle first."""
        grids = self._grids.findall(line)
        cells = grids[-1].translate(self._to_digits) if grids else b""
        if len(cells) == self._cell_count and 0 not in cells:
            return [cells]
        if self._unsolvable and self._unsolvable in line:
            return []
        raise BackendError(
            f"{self._label} printed {_quoted(line)} for {board}, which is no complete grid; "
            "if that means no solution, give its words as unsolvable=TEXT"
        )


def _box(written: str) -> Box:
    sides = re.fullmatch(r"([1-9][0-9]?)x([1-9][0-9]?)", written)
    if not sides or int(sides[1]) * int(sides[2]) >= len(SYMBOLS):
        raise BackendError(
            f"program: box must be ROWSxCOLUMNS of at most {len(SYMBOLS) - 1} cells, "
            f"as in 4x4, not {written!r}"
        )
    return int(sides[1]), int(sides[2])


def _alphabet(symbols: str, size: int) -> bytes:
    if not (re.fullmatch("[!-~]*", symbols) and len(symbols) == len(set(symbols)) == size + 1):
        raise BackendError(
            f"program: symbols must be {size + 1} different ASCII characters, the blank and then the digits, "
            f"as in {SYMBOLS[: size + 1]}, not {symbols!r}"
        )
    return symbols.encode()


def _quoted(line: bytes) -> str:
    return repr(line[:_LONGEST_QUOTED].decode(errors="replace") + "..." * (len(line) > _LONGEST_QUOTED))
