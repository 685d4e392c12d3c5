"""What a link adds to a puzzle for a player: the rules in words, and the solution to check against."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import MultipleSolutions, NonetWarning, TimeLimit, UnappliedRules, Unsolvable
from nonet.formats.editors.parts import solution_of
from nonet.formats.results import Record
from nonet.rules import Rule
from nonet.rules.captions import NOT_DRAWN, setters_words
from nonet.rules.description import clue_lines, grid_sentence, kinds, rule_lines, told
from nonet.solvers import checked, get_backend

_SECONDS_TO_SOLVE = 10


def with_solution(record: Record) -> Record:
    """A stored solution stays, unless the rules are all applied and their one solution is another."""
    board, deadline = record.board, Deadline(_SECONDS_TO_SOLVE)
    stored = [*map(board.layout.rank_of, solution_of(record))]
    try:
        if stored and (board.unapplied_parts or not checked.fault(stored, board, deadline)):
            return record
        record = record._replace(answer=checked.solution(get_backend("auto"), board, deadline, unique=True))
        problem = stored and "the stored solution breaks a rule, so the link has the right one"
    except (MultipleSolutions, TimeLimit, UnappliedRules, Unsolvable) as error:
        cause = "the rules that nonet applies do not settle it" if board.unapplied_parts else error
        problem = f"the link has no {'right ' if stored else ''}solution to check against: {cause}"
    if problem:
        warnings.warn(problem, NonetWarning, stacklevel=2)
    return record


def rules_for_player(
    prose: str | None, board: Board, undrawn: Sequence[Rule], colours: Mapping[str, str]
) -> str:
    """The setter's prose and the rules that the link does not show; without prose, all the rules.

    `colours` has the colour in which each kind is drawn, by the name in its wording.
    """
    clues = clue_lines((rule for rule in undrawn if not rule.wording(board).is_whole), board)
    if not (prose := setters_words(prose or "", board)):
        return "\n".join([*rule_lines(board, colours=colours), *clues])
    grid = [] if board.layout.is_square else [grid_sentence(board.layout.base)]
    lines = [*grid, *(told(kind, colours) for kind in kinds(undrawn, board)), *clues]
    return "\n".join([prose, "", NOT_DRAWN, *lines]) if lines else prose
