"""The path under which the first release documented `nonet.generation`."""

from nonet.generation import complete_grid, generate_many, random_fill, shuffled

__all__ = ["complete_grid", "generate_many", "random_fill", "shuffled"]
