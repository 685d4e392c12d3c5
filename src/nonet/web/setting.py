"""Jobs that change a puzzle's rules."""

from __future__ import annotations

from collections.abc import Iterator

from nonet.board import Board
from nonet.editing import catalogue, drafts, meanings
from nonet.generation.clues import CLUE_KINDS
from nonet.web.questions import Event, Question, document_of, without_givens
from nonet.web.views import view_of


def rule_kinds(_: Question) -> Iterator[Event]:
    kinds = [
        {
            "id": class_name,
            "name": kind.name,
            "summary": kind.summary,
            "values": [value._asdict() for value in kind.values],
            "groups": kind.group_names,
            "takes_many_groups": kind.takes_many_groups,
            "is_outside_clue": kind.is_outside_clue,
        }
        for class_name, kind in catalogue.rule_kinds().items()
    ]
    yield {"rule_kinds": kinds, "clue_kinds": [*CLUE_KINDS]}


def edit(question: Question) -> Iterator[Event]:
    record = question.record
    record = record._replace(board=_edited(without_givens(record.board), question))
    yield {"document": document_of(record), "view": view_of(record)}


def _edited(board: Board, question: Question) -> Board:
    """One of: `boxes` on or off; a group of unapplied `parts` dropped, or made rules of a `kind`; a `rule`
    removed, one of a `kind` placed on `groups` of cells, or both.
    """
    if question.has("boxes"):
        return drafts.with_boxes(board, question.get("boxes", bool))
    kind = catalogue.kind_named(question.get("kind", str)) if question.has("kind") else None
    values = question.get("values", dict[str, str], {})
    if question.has("parts"):
        group = question.choice("parts", meanings.lookalikes(board))
        if kind:
            return meanings.with_meaning(board, group, kind, values)
        return meanings.without_parts(board, group.parts)
    selection = [*map(question.positions, question.get("groups", list[list[int]], []))]
    return drafts.edited(
        board,
        add=[kind.rule(selection, values, board)] if kind else [],
        remove=[question.choice("rule", board.rules)] if question.has("rule") else [],
    )
