"""Timing backends: puzzles, workers and the timed region."""
