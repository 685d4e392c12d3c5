"""Any outside Sudoku solver that reads one puzzle a line and writes one answer a line."""

from nonet.solvers.program.backend import ProgramBackend

__all__ = ["ProgramBackend"]
