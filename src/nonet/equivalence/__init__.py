"""Which puzzles are the same but for a symmetry: canonical forms, sets of classes, and random copies."""
