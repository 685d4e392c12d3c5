"""Changing a puzzle by pointing at cells, as a setter does in an editor."""
