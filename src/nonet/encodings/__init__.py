"""Boards as CNF, and models as grids. Pure functions: no solver is imported here."""

from nonet.encodings.encoder import add_rules, encode, given_literals
from nonet.encodings.formula import Formula
from nonet.encodings.registry import encoding_names, register_encoding, register_sums

__all__ = [
    "Formula",
    "add_rules",
    "encode",
    "encoding_names",
    "given_literals",
    "register_encoding",
    "register_sums",
]
