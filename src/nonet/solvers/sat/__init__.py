"""The `sat` backend, and the safe wrapper around PySAT that it is built on."""

from nonet.solvers.sat.backend import SatBackend
from nonet.solvers.sat.solver import Solver, solver_names

__all__ = ["SatBackend", "Solver", "solver_names"]
