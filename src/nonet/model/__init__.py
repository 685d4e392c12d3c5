"""A Board as index-based data, which every encoder and engine reads; and propagation on its candidates."""

from nonet.model.grid import CandidateGrid, Contradiction
from nonet.model.model import Model

__all__ = ["CandidateGrid", "Contradiction", "Model"]
