"""What Linux records of this process and those below it. Elsewhere, and for one that has ended, nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def descendants() -> Iterator[Path]:
    """The folder of each living process below this one."""
    processes = [Path("/proc/self")]
    while processes:
        for thread in threads_of(processes.pop()):
            children = [Path("/proc", child) for child in words(thread / "children")]
            processes += children
            yield from children


def threads_of(process: Path) -> list[Path]:
    with suppress(OSError):
        return list((process / "task").iterdir())
    return []


def words(path: str | Path) -> list[str]:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read(1 << 16).decode().split()
    return []


def field(path: str | Path, name: str) -> str:
    """The value on a line of the form `name: value`."""
    with suppress(OSError), open(path, errors="replace") as file:
        for line in file:
            if line.startswith(name):
                return line.partition(":")[2].strip()
    return ""
