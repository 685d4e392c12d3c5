"""Puzzles in structured data: JSON, program literals, XML and Python objects."""
