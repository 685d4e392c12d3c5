"""The text format of the Interactive Sudoku Solver (ISS): `.Cage~10~R1C1~R1C2.AntiKnight`."""
