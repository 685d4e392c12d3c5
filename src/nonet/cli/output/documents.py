"""Output that is a picture or a page, as the name of its file asks."""

from __future__ import annotations

import os

from nonet.cli.status import UsageError

DOCUMENTS = ("html", "svg", "pdf")
_BITMAPS = ("png", "jpg", "jpeg", "gif", "webp")


def document_named(path: str | None, writable: tuple[str, ...] = DOCUMENTS) -> str | None:
    """The format that the name ends in, or None for text. Text in a file named as a picture would mislead."""
    ending = os.path.splitext(path or "")[1][1:].lower()
    ending = "html" if ending == "htm" else ending
    if ending in (*DOCUMENTS, *_BITMAPS) and ending not in writable:
        raise UsageError(f"{path}: this command draws only {' or '.join(writable).upper()}")
    return ending if ending in writable else None
