"""Users' text inside a message, where it must stay text."""

from __future__ import annotations


def printable(text: str) -> str:
    """The text with its control characters escaped."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(text: str) -> str:
    """A short, harmless excerpt of the input for a message."""
    return f"'{printable(text[:40])}{'...' if len(text) > 40 else ''}'"
