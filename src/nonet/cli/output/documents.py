"""Output that is a picture or a page, as the name of its file asks."""

from __future__ import annotations

import os

DOCUMENTS = ("html", "svg", "pdf")


def document_named(path: str | None) -> str | None:
    """The one of DOCUMENTS that the name ends in, if any."""
    ending = os.path.splitext((path or "").lower().removesuffix(".gz"))[1][1:]
    return "html" if ending == "htm" else ending if ending in DOCUMENTS else None
