"""The formats of particular Sudoku programs, each known by its signature and loaded when it is met."""
