"""Variant puzzles as setters share them: f-puzzles, SudokuMaker, ISS and killer strings, and their links."""
