"""The names that a report shows: a user's own, as in `LABEL=SPEC`, or short ones with no absolute path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping

from nonet.solvers.registry import parse_spec

_SELF_EXPLAINING = ("solver", "encoding", "amo", "model", "isa", "command")
_ROOT = r"(?:[A-Za-z]:)?[/\\]"
_PATH_IN_A_SPEC = rf"""(?<=['"]){_ROOT}[^'"]*|(?<![^\s=:]){_ROOT}[^\s,]*"""


def split_label(text: str) -> tuple[str, str]:
    """The label of `LABEL=SPEC`, which is empty if there is none, and the spec. A label has no colon."""
    label, equals, spec = text.partition("=")
    return (label.strip(), spec.strip()) if equals and ":" not in label else ("", text)


def split_file_label(text: str, folder: str = "") -> tuple[str, str]:
    """The same for `LABEL=FILE`, unless all of that is the name of a file in the folder."""
    return ("", text) if os.path.exists(os.path.join(folder, text)) else split_label(text)


def unlabelled(text: str) -> str:
    return split_label(text)[1]


def spec_of(name: str, options: Mapping[str, str]) -> str:
    return f"{name}:{','.join(f'{key}={value}' for key, value in options.items())}" if options else name


def backend_labels(specs: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """A short name for each spec, and what the names leave out."""
    parsed = {spec: parse_spec(spec) for spec in specs}
    short, omitted = {}, []
    for spec, (name, options) in parsed.items():
        label = split_label(name)[0]
        siblings = [others for other_name, others in parsed.values() if other_name == name]
        shared = {key: value for key, value in options.items() if all(o.get(key) == value for o in siblings)}
        if len(siblings) == 1 and not label:
            shared = {}
        if label or shared or len(siblings) == len(parsed) > 1:
            omitted.append(spec_of(name, shared))
        words = [_word(key, value) for key, value in options.items() if key not in shared]
        alone = len(siblings) == len(parsed) and words and not label  # Then the name tells nothing apart.
        short[spec] = " ".join(words if alone else [label or name, *words])
    if len(set(short.values())) < len(short):
        short, omitted = {spec: spec for spec in parsed}, []
    left_out = _shortened({spec: spec for spec in omitted}, _PATH_IN_A_SPEC)
    return _shortened(short, _PATH_IN_A_SPEC), list(left_out.values())


def path_labels(names: Iterable[str]) -> dict[str, str]:
    """Each name, cut down to the end of its path if that is absolute."""
    return _shortened({name: name for name in names}, f"(?s)^{_ROOT}.*")


def _shortened(labels: Mapping[str, str], path: str) -> dict[str, str]:
    """Each match of `path` keeps its last part, or as many as it takes to tell the labels apart."""

    def ending(label: str, parts: int) -> str:
        return re.sub(
            path, lambda match: "/".join(re.findall(r"[^/\\]+", match[0])[-parts:]) or "root", label
        )

    def shortest(label: str) -> str:
        others = set(labels.values()) - {label}
        for parts in range(1, len(label)):
            if all(ending(other, parts) != ending(label, parts) for other in others):
                return ending(label, parts)
        return label

    return {key: shortest(label) if re.search(path, label) else label for key, label in labels.items()}


def _word(key: str, value: str) -> str:
    return value if key in _SELF_EXPLAINING and value != "auto" else f"{key}={value}"
