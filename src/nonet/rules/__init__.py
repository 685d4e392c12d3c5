"""Variant rules."""

from nonet.rules.base import Rule

__all__ = ["Rule"]
