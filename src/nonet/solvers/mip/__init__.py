"""The 0-1 integer program, on the MIP solvers that OR-Tools bundles."""

from nonet.solvers.mip.backend import SOLVERS, MipBackend

__all__ = ["SOLVERS", "MipBackend"]
