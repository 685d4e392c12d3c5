"""The formats of particular Sudoku programs, each known by its signature."""
