"""Scoring an answer, such as a language model's reply."""

from __future__ import annotations

from typing import Any

from nonet.analysis.scoring import Judge, Score
from nonet.deadline import Deadline, Timeout, within
from nonet.formats import Record
from nonet.formats.building.answers import read_answer, with_answer
from nonet.formats.reading import parse_record
from nonet.formats.stream import builder

__all__ = ["Score", "score"]


def score(answer: Any, puzzle: Any, *, timeout: Timeout = None) -> Score:
    """The verdict on an answer, with partial credit. It raises for a bad puzzle, and never for the answer.

    The answer is a grid in any form, or a reply in which the last grid counts.
    """
    deadline = Deadline(timeout)
    deadline.check()
    return Judge().score(answered(within(deadline, parse_record, puzzle), answer), deadline)


def answered(puzzle: Record, answer: Any) -> Record:
    return with_answer(puzzle, lambda: read_answer(answer, puzzle, None, builder().value))
