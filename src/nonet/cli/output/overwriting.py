"""A guard for commands whose output could never stand in for their input."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from nonet.cli.output.files import is_same_file
from nonet.cli.status import UsageError


def refuse_to_replace(sources: Sequence[str], targets: Iterable[str | None]) -> None:
    """Raise UsageError if a file to be written is being read, or is named twice. No source means `-`."""
    taken = set()
    for target in targets:
        if target is None or target == "-":
            continue
        if any(is_same_file(0 if source == "-" else source, target) for source in sources or ["-"]):
            raise UsageError(f"{target} is being read, and would be lost")
        if (path := os.path.realpath(target)) in taken:
            raise UsageError(f"{target} is named for two outputs")
        taken.add(path)
