"""Renders made-up grids, and trains the networks of `nonet.vision` on them and on nothing else."""
