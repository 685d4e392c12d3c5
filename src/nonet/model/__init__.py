"""A Board as index-based data, which every encoder and engine reads; and propagation on its candidates."""

from nonet.model.grid import CandidateGrid, Contradiction, reduced_masks
from nonet.model.model import Model

__all__ = ["CandidateGrid", "Contradiction", "Model", "reduced_masks"]
