"""The job that writes a puzzle as a link, a text or a picture."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator

from nonet.api.pictures import FORMATS, document
from nonet.api.writing import relabelled, written
from nonet.drawing import Figure
from nonet.web.questions import Event, Question


def save(question: Question) -> Iterator[Event]:
    """The whole puzzle, with any unapplied parts that the page's answers leave out."""
    to = question.get("to", str)
    record = relabelled(question.record, None, None, question.record.rules_text)
    if to in FORMATS:
        figure = Figure(record.board, record.title, record.alphabet)
        content = document([figure], to, per_page=1, check=question.deadline.check)
    else:
        content = written(record, to)
    yield {"text": content} if isinstance(content, str) else {"base64": b64encode(content).decode()}
