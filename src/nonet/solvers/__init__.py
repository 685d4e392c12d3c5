"""Backends, and what it takes to write one. See docs/extending.md."""

from nonet.solvers.protocol import Backend, Capabilities, Deadline, Stats
from nonet.solvers.registry import backend_names, get_backend, register_backend

__all__ = ["Backend", "Capabilities", "Deadline", "Stats", "backend_names", "get_backend", "register_backend"]
