"""The `propagate` backend: the C++ constraint-propagation engine."""

from nonet.native.propagation import ModelRefused
from nonet.solvers.propagate.backend import PropagateBackend

__all__ = ["ModelRefused", "PropagateBackend"]
