"""New puzzles, complete grids and symmetric copies. A seed gives the same ones on every backend."""

from nonet.generation.boards import complete_grid, generate_many, random_fill
from nonet.generation.symmetry import shuffled

__all__ = ["complete_grid", "generate_many", "random_fill", "shuffled"]
