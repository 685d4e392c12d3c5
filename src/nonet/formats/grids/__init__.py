"""Puzzles written one line a row."""
