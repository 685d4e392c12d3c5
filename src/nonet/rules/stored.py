"""Built-in rules as JSON data, for files that hold a puzzle. The names are those of the constructors."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from typing import Any

from nonet import rules
from nonet.deadline import check_ambient
from nonet.errors import ParseError
from nonet.rules.base import Rule
from nonet.rules.logic import MAX_NESTING, Composite

_BUILT_IN: dict[str, type[Rule]] = {
    name: getattr(rules, name) for name in rules.__all__ if name not in ("Rule", "primitives")
}


def is_built_in(rule: Rule) -> bool:
    return _BUILT_IN.get(type(rule).__name__) is type(rule)


def to_data(rule: Rule) -> dict[str, Any]:
    """`{"rule": "Cage", "cells": ((0, 0), (0, 1)), "total": 3}`."""
    if not (is_built_in(rule) and is_dataclass(rule)):
        raise ParseError(f"{rule} is not a built-in rule, so it cannot be stored")
    data = {"rule": type(rule).__name__} | {field.name: getattr(rule, field.name) for field in fields(rule)}
    return data | {"rules": [*map(to_data, rule.rules)]} if isinstance(rule, Composite) else data


def from_data(data: Any, depth: int = 0) -> Rule:
    """The rule that `to_data` gave this for."""
    check_ambient()
    name = data.get("rule") if isinstance(data, dict) else None
    if not isinstance(name, str) or name not in _BUILT_IN:
        raise ParseError(f"unknown rule {name or data!r:.60}")
    if depth > MAX_NESTING:
        raise ParseError(f"rules are nested deeper than the limit of {MAX_NESTING}")
    arguments = {key: value for key, value in data.items() if key != "rule"}
    if isinstance(arguments.get("rules"), list):
        arguments["rules"] = [from_data(part, depth + 1) for part in arguments["rules"]]
    try:
        return _BUILT_IN[name](**arguments)
    except TypeError as error:
        raise ParseError(f"rule {name}: {error}") from None
