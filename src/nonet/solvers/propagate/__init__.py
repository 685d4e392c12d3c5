"""The `propagate` backend: the C++ constraint-propagation engine."""

from nonet.solvers.propagate.backend import PropagateBackend

__all__ = ["PropagateBackend"]
