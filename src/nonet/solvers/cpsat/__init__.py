"""OR-Tools CP-SAT, on integer cells under AllDifferent."""

from nonet.solvers.cpsat.backend import CpSatBackend

__all__ = ["CpSatBackend"]
