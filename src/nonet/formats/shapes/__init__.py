"""Boards that are no ordinary square: overlapping grids, rectangles, and digits from 0."""
