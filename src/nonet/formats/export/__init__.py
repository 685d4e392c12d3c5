"""Boards as plain text, as models for other solvers, and as data sets."""
