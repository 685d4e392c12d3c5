"""A puzzle as a model for other solvers to read: LP and MiniZinc."""
