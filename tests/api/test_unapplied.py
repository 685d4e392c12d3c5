"""A question about a puzzle with unapplied parts is answered only where the applied rules settle it."""

import io
import json
import pickle

import pytest
from support import P, S, changed, run_nonet

import nonet
from nonet import Board, UnappliedRules
from nonet.cli import main
from nonet.formats import Block, records, write
from nonet.generation import shuffled

AMBIGUOUS, IMPOSSIBLE, CLASHING = changed(P, 3, 8, "."), changed(P, 1, 3, "1"), changed(P, 1, 3, "5")
OTHER = S.translate(str.maketrans("12", "21"))


def with_prose(grid, **more):
    return json.dumps({"puzzle": grid, "rules": "The line rises.", **more})


QUESTIONS = {
    **{
        name: getattr(nonet, name)
        for name in [
            "solve",
            "count_solutions",
            "is_valid",
            "find_clashes",
            "explain",
            "true_candidates",
            "redundant_clues",
            "redundant_rules",
            "rate",
            "hint",
            "basic_candidates",
            "prove",
        ]
    },
    "minimize": lambda board: nonet.minimize(board).cells,
    "iter_solutions": lambda board: [*nonet.iter_solutions(board)],
    "steps": lambda board: [*map(str, nonet.steps(board))],
    "mistakes": lambda board: nonet.mistakes(board.applied, board),
    "solve_many": lambda board: nonet.solve_many([P, board]).counts.tolist(),
    "rate_many": lambda board: nonet.rate_many([board]).tolist(),
    "render": lambda board: bool(nonet.render(board, show="solution")),
    "book": lambda board: bool(nonet.book([board])),
    "sat": lambda board: nonet.count_solutions(board, backend="sat"),
    "native": lambda board: nonet.solve(board, backend="native"),
}
JUDGES = [nonet.is_solution, nonet.score, lambda answer, board: nonet.check_many([answer], [board])[0]]
UNSETTLED = [
    (with_prose(AMBIGUOUS), "several solutions"),
    (with_prose(IMPOSSIBLE), "no solution"),
    (with_prose(P, solution=OTHER), "not the stored one"),
]


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_function(name):
    ask = QUESTIONS[name]
    assert str(ask(Board.parse(with_prose(P, solution=S)))) == str(ask(Board.parse(P)))
    for text, cause in UNSETTLED:
        with pytest.raises(
            UnappliedRules, match=f"rules in prose 'The line rises.'.*{cause}.*--applied-only"
        ):
            ask(Board.parse(text))


@pytest.mark.parametrize("judge", JUDGES)
def test_an_answer_is_wrong_as_soon_as_it_breaks_an_applied_rule(judge):
    assert judge(S, with_prose(P)) and not judge(OTHER, with_prose(AMBIGUOUS))
    with pytest.raises(UnappliedRules):
        judge(S, with_prose(AMBIGUOUS))


def test_a_clash_is_still_a_clash():
    assert nonet.find_clashes(with_prose(CLASHING)) and nonet.count_solutions(with_prose(CLASHING)) == 0
    with pytest.raises(nonet.Unsolvable, match="clash"):
        nonet.solve(with_prose(CLASHING))
    assert nonet.explain(with_prose(CLASHING)).cells == ((0, 0), (0, 2))


def test_the_board_carries_its_parts():
    board = Board.parse(with_prose(P, solution=OTHER, antiBishop=True))
    assert board.unapplied == ("rules in prose 'The line rises.'", "the field 'antiBishop'")
    assert board != Board.parse(P) == board.applied == Board.parse(board, applied_only=True)
    assert next(nonet.read(io.StringIO(with_prose(P)), applied_only=True)) == Board.parse(P)
    assert nonet.minimize(with_prose(P)).unapplied == board.unapplied[:1]
    for copy in (pickle.loads(pickle.dumps(board)), Board.parse(write(board, "json")), board.with_rules()):
        assert (copy, hash(copy), copy.stored_solution) == (board, hash(board), Board.parse(OTHER).cells)


@pytest.mark.parametrize("export", [write, lambda board: write(board, "csv"), shuffled, nonet.canonical])
def test_an_export_that_would_lose_them_is_refused(export):
    with pytest.raises(nonet.ParseError, match=r"rules in prose.*--applied-only"):
        export(Board.parse(with_prose(P)))


def test_a_certificate_says_nothing_of_a_puzzle_that_is_not_settled():
    assert nonet.verify(nonet.prove(with_prose(P)), puzzle=with_prose(P))
    for grid, puzzle in ((IMPOSSIBLE, with_prose(IMPOSSIBLE)), (P, with_prose(P, solution=OTHER))):
        with pytest.raises(UnappliedRules):
            nonet.verify(nonet.prove(grid), puzzle=puzzle)


@pytest.mark.parametrize(
    "command",
    [
        *("solve", "solve --first", "count", "check", "check --partial", "explain", "candidates"),
        *("candidates --basic", "hint", "steps", "minimize --redundant", "rate", "prove"),
    ],
)
def test_every_command(command, capsys):
    def run(*arguments):
        return main([*command.split(), *arguments]), *capsys.readouterr()

    assert run(with_prose(P)) == run(P)
    status, _, complaint = run(with_prose(AMBIGUOUS))
    assert status == 2 and "several solutions; pass --applied-only" in complaint
    assert run(with_prose(AMBIGUOUS), "--applied-only") == run(AMBIGUOUS)


@pytest.mark.parametrize(
    "command", ["convert", "canonical", "encode", "generate --rules", "generate --copies-of"]
)
def test_commands_that_would_lose_them(command, capsys):
    assert main([*command.split(), with_prose(P)]) == 2 and "--applied-only" in capsys.readouterr().err
    assert main([*command.split(), with_prose(P), "--applied-only"]) == 0


def test_a_data_set_with_lists_keeps_its_fast_path():
    grids = [(P, S)] * 50 + [(AMBIGUOUS, S), (P, OTHER), (P, S)]
    text = "".join(
        json.dumps({"puzzle": grid, "solution": answer, "guesses": [number]}) + "\n"
        for number, (grid, answer) in enumerate(grids)
    )
    assert isinstance([*records(io.StringIO(text), blocks=True)][-1], Block)
    lines = run_nonet("solve", stdin=text).stdout.splitlines()
    assert [line[:6] for line in lines] == [S[:6]] * 50 + ["error:"] * 2 + [S[:6]]
    objects = [*map(json.loads, run_nonet("count", "--json", stdin=text).stdout.splitlines())]
    assert [one["status"] for one in objects[-3:]] == ["unapplied", "unapplied", "counted"]
    assert {(*one["unapplied"],) for one in objects} == {("the field 'guesses'",)}
    assert run_nonet("convert", stdin=text).stdout.count("error:") == len(grids)


def caged(total, given, **more):
    grid = [[{} for _ in range(4)] for _ in range(4)]
    grid[0][0] = grid[1][2] = {"value": given, "given": True} if given else {}
    cage = {"cells": ["R1C1", "R2C3"], "value": str(total), **more}
    return {"size": 4, "grid": grid, "killercage": [cage], "ruleset": "A cage may repeat a digit."}


@pytest.mark.parametrize("backend", ["auto", "sat"])
def test_a_rule_that_an_unapplied_part_may_loosen_is_no_clash(backend):
    for puzzle in (caged(2, 0), caged(2, 0, allowRepeats=True), caged(2, 1, allowRepeats=True)):
        with pytest.raises(UnappliedRules, match="no solution"):
            nonet.solve(json.dumps(puzzle), backend=backend)
    with pytest.raises(nonet.Unsolvable, match="clash"):
        nonet.solve(json.dumps(caged(2, 1)), backend=backend)
