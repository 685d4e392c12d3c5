"""Backends, and what it takes to write one. See docs/extending.md."""

from nonet.deadline import Deadline
from nonet.solvers.protocol import Backend, Capabilities, Stats
from nonet.solvers.registry import backend_names, get_backend, register_backend

__all__ = ["Backend", "Capabilities", "Deadline", "Stats", "backend_names", "get_backend", "register_backend"]
