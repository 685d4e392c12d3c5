"""How players reason about cages, lines and dots. It is written over primitives, so any rule takes part.

`reading` turns rules into clues, and each clue lists its cases. A technique yields a Lead for each thing that
it sees, `table` chooses among those, and only the chosen one is put into words.
"""
