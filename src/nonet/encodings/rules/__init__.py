"""The groups and constraints of a Model, as clauses."""

from nonet.encodings.rules.writer import write_rules

__all__ = ["write_rules"]
