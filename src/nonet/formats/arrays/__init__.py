"""Data sets that are kept as arrays: `.npy`, `.npz` and Parquet. Nothing is ever unpickled."""

from __future__ import annotations

SUFFIXES = (".npy", ".npz", ".parquet")


def array_kind(head: bytes) -> str | None:
    """The usual suffix of a file that starts like this, if it is one of the three."""
    if head.startswith(b"PK\x03\x04"):
        first_member = head[30 : 30 + int.from_bytes(head[26:28], "little")]
        return ".npz" if first_member.endswith(b".npy") else None
    return ".npy" if head.startswith(b"\x93NUM") else ".parquet" if head.startswith(b"PAR1\x15") else None
