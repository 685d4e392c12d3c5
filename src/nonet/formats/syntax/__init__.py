"""From lines and parsed values to raw puzzles: cells, fields and a place. No key means anything here."""
