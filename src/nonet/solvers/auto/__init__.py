"""The default backend, and the methods that it adds for large and stubborn boards."""

from nonet.solvers.auto.backend import AutoBackend

__all__ = ["AutoBackend"]
