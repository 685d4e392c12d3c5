"""`nonet check` keeps answer k with puzzle k, and judges the column that was asked for."""

import csv
import io
import json

import numpy as np
import pyarrow.parquet
import pytest
from support import P, S, changed

from nonet import Board, ParseError, check_many, generate, rules, score, solve
from nonet.formats import write

WRONG = changed(S, 1, 3, "6")
NO_ANSWERS = [
    "I cannot solve this",
    "",
    "  ",
    "Answer:",
    "Puzzle 2",
    "---",
    "```",
    "12345",
    "[5, 3,",
    "None",
    "{",
]


def verdicts(result):
    return [line.split(":")[0] for line in result.lines]


@pytest.mark.parametrize("text", NO_ANSWERS)
@pytest.mark.parametrize("at", [[0], [1], [3], [0, 1], [1, 2], [0, 3]], ids=str)
def test_a_line_with_no_grid_is_one_wrong_answer(nonet, file, text, at):
    answers = [text if number in at else S for number in range(4)]
    result = nonet("check", file(*[P] * 4), "--answers", file(*answers, name="out.txt"))
    assert verdicts(result) == ["wrong" if number in at else "correct" for number in range(4)]
    assert result.status == 1


@pytest.mark.parametrize("text", ["# No solution", "<?xml", "pzprv3", ".Cage~3"])
def test_no_line_takes_in_the_answers_after_it(nonet, file, text):
    result = nonet("check", file(P, P, P), "--answers", file("# Mine", S, text, S, name="out.txt"))
    assert verdicts(result) == ["correct", "wrong", "correct"]


def test_an_answer_in_markup(nonet, file):
    answers = [f"<answer>{S}</answer>", f"It is **{WRONG}**.", rf"\boxed{{{S}}}", f"`{S}`"]
    result = nonet("check", file(*[P] * 4), "--answers", file(*answers, name="out.txt"))
    assert (
        verdicts(result) == ["correct", "wrong", "correct", "correct"] and "unreadable" not in result.lines[1]
    )


def test_no_line_has_a_grid(nonet, file):
    result = nonet("check", file(P, P), "--answers", "-", stdin="I give up\n\n")
    assert result.lines == [
        "wrong: unreadable answer: standard input, line 1: 'I give up' is no grid",
        "wrong: unreadable answer: standard input, line 2: the line is empty",
    ]


@pytest.mark.parametrize(
    "answers",
    [
        ["My answers", S, WRONG, S],
        [S, "", WRONG, "", S, "", ""],
        ["Answer:", S, "Answer:", WRONG, "Answer:", S],
        ["prediction", S, "", S],
        ["id,prediction", f"1,{S}", "2,", f"3,{S}"],
        [S, "", S, "", ""],
        [json.dumps({"id": 1, "answer": answer}) for answer in (S, None, S)],
        [json.dumps([S, "", S])],
        [
            *(S[at : at + 9] for at in range(0, 81, 9)),
            "",
            "No idea",
            "",
            *(S[at : at + 9] for at in range(0, 81, 9)),
        ],
    ],
)
def test_titles_and_spacing_are_no_answers(nonet, file, answers):
    result = nonet("check", file(P, P, P), "--answers", file(*answers, name="out.txt"))
    assert verdicts(result) == ["correct", "wrong", "correct"]


def test_no_verdict_is_given_where_the_pairing_is_in_doubt(nonet, file):
    result = nonet("check", file(P, P, P), "--answers", file(S, "", "Answer:", S, name="out.txt"))
    assert (result.status, result.lines) == (2, ["correct"])
    assert "out.txt, line 2: there are fewer answers than puzzles" in result.err


def test_check_many_takes_no_answer_for_a_wrong_one():
    assert check_many(["", S, "I cannot solve this", None], [P] * 4).tolist() == [False, True, False, False]


PREDICTIONS = [S, WRONG, "", S] * 5
DATA_SETS = {
    "csv": ["puzzle,solution,Prediction", *(f"{P},{S},{guess}" for guess in PREDICTIONS)],
    "jsonl": [json.dumps({"puzzle": P, "solution": S, "prediction": guess or None}) for guess in PREDICTIONS],
    "columns": [json.dumps({"puzzles": [P] * 20, "solution": [S] * 20, "prediction": PREDICTIONS})],
}


@pytest.mark.parametrize("form", DATA_SETS)
@pytest.mark.parametrize("apart", [False, True])
def test_a_flag_picks_the_column(nonet, file, form, apart):
    data = [file(*DATA_SETS[form], name="data.txt")]
    result = nonet(
        "check", *([file(*[P] * 20), "--answers", *data] if apart else data), "--answer-column", "prediction"
    )
    assert verdicts(result) == ["correct", "wrong", "wrong", "correct"] * 5
    assert result.err.splitlines() == [
        "nonet: checked 20 puzzles: 10 correct, 10 wrong (judged the column 'prediction')",
        "nonet: accuracy: 50.00% of grids, 74.50% of empty cells, 74.69% of all cells",
    ]


@pytest.mark.parametrize("form", DATA_SETS)
@pytest.mark.parametrize("apart", [False, True])
def test_two_columns_of_answers_stop_the_run(nonet, file, form, apart):
    data = [file(*DATA_SETS[form], name="data.txt")]
    result = nonet("check", *([file(*[P] * 20), "--answers", *data] if apart else data))
    assert result.is_one_complaint(2, "'solution' and 'prediction'", "--answer-column")


@pytest.mark.parametrize("lines", [*DATA_SETS.values(), [P, P], [f"{P},{S}"]])
def test_a_column_that_is_not_there_is_refused(nonet, file, lines):
    assert nonet("check", file(*lines), "--answer-column", "guess").is_one_complaint(2, "is called 'guess'")


@pytest.mark.parametrize("late", [0, 30])
@pytest.mark.parametrize("reply", [WRONG, f"So: {S}.", json.dumps([*map(int, S)])])
def test_answers_under_an_unknown_name_are_never_passed_over(nonet, file, late, reply):
    rows = [{"puzzle": P, "mine": text} for text in ["no idea"] * late + [reply]]
    table = ["puzzle,mine", *(f'{P},"{row["mine"]}"' for row in rows)]
    for lines in (table, map(json.dumps, rows)):
        result = nonet("check", file(*lines))
        assert result.status == 2 and "'mine' holds answers" in result.err and len(result.lines) == late


def test_a_prediction_that_comes_late_is_noticed(nonet, file):
    rows = ({"puzzle": P, "solution": S, "prediction": guess} for guess in [None] * 30 + [WRONG])
    assert "'solution' and 'prediction'" in nonet("check", file(*map(json.dumps, rows))).err


def test_a_third_grid_on_a_line_is_noticed(nonet, file):
    assert nonet("check", file(f"{P},{S},{WRONG}")).is_one_complaint(2, "third grid")
    assert verdicts(nonet("check", file("mine,solution", f"{P},{WRONG}"))) == ["wrong"]


def test_answers_beside_a_variant_are_judged(nonet, file):
    variant = json.loads(write(Board.parse(P).with_rules(rules.Cage([(0, 2), (0, 3)], 10)), "fpuzzles"))
    rows = (json.dumps({"puzzle": variant, "solution": answer}) for answer in (S, WRONG))
    assert verdicts(nonet("check", file(*rows), "--answer-column", "solution")) == ["correct", "wrong"]


def spaced(grid, label="", between=" ", end=""):
    return "\n".join(
        label.format(row + 1, "ABCDEFGHI"[row]) + between.join(grid[9 * row : 9 * row + 9]) + end
        for row in range(9)
    )


def columns(grid):
    return "".join(grid[column::9] for column in range(9))


REPLIES = [
    lambda grid: f"My result is {grid}.",
    lambda grid: f"<think>Try {'1' * 81}</think>\n<answer>\n{spaced(grid)}\n</answer>\nThat was {P}",
    lambda grid: f"**{grid}**\nI hope that helps!",
    lambda grid: (
        f"Puzzle:\n{spaced(P)}\n\nSolution:\n{spaced(grid)}\nEach row has 1, 2, 3, 4, 5, 6, 7, 8, 9."
    ),
    lambda grid: f"{grid} solves {P}",
    lambda grid: f"At first {'9' * 81}, but no: {grid}",
    lambda grid: spaced(grid, "Row {}: ", ", ", "."),
    lambda grid: spaced(grid, "**R{}** ", ""),
    lambda grid: spaced(grid, "{}. "),
    lambda grid: spaced(grid, "- ", "", " ✓"),
    lambda grid: (
        "|   | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |\n|---|---|\n" + spaced(grid, "| {1} | ", " | ", " |")
    ),
    lambda grid: f"“Done”, I think:\n```\n{write(Board.parse(grid), 'grid')}\n```",
    lambda grid: (
        "Here:\n```json\n" + json.dumps([[*map(int, row)] for row in spaced(grid, "", "").split()], indent=1)
    ),
    lambda grid: r"\begin{array}{ccccccccc}" + spaced(grid, "", " & ", r" \\ \hline") + r"\end{array}",
    lambda grid: f"{spaced(grid)}\nCheck:\n{spaced(columns(grid), 'Column {}: ')}",
    lambda grid: "\n".join(["Let me think."] * 100 + [grid]),
]


@pytest.mark.parametrize("reply", REPLIES)
def test_the_last_grid_of_a_reply_counts_in_every_container(nonet, file, reply):
    replies = [reply(S), reply(WRONG)] * 2
    right, wrong = score(replies[0], P), score(replies[1], P)
    assert (right.is_correct, right.right_cells, right.empty_cells, right.reason) == (True, 51, 51, None)
    assert not wrong and wrong.right_cells == score(WRONG, P).right_cells
    assert check_many(replies, [P] * 4).tolist() == [True, False] * 2
    csv.writer(table := io.StringIO()).writerows([("puzzle", "response"), *((P, one) for one in replies)])
    objects = [json.dumps({"puzzle": P, "prediction": one}) for one in replies]
    pyarrow.parquet.write_table(pyarrow.table({"puzzle": [P] * 4, "prediction": replies}), "a.parquet")
    for data in (file(table.getvalue(), name="a.csv"), file(*objects, name="a.jsonl"), "a.parquet"):
        for arguments in ([data], [file(*[P] * 4), "--answers", data]):
            assert verdicts(nonet("check", *arguments)) == ["correct", "wrong"] * 2


@pytest.mark.parametrize(
    "answer", [*NO_ANSWERS, None, 7, b"\xff", [], {}, object(), S[:80], f"{S} or {S[1:]}", [[1]]]
)
def test_score_never_raises_for_the_answer(answer):
    result = score(answer, P)
    assert (result.is_correct, result.right_cells, result.empty_cells) == (False, 0, 51) and result.reason


def test_score_gives_partial_credit():
    assert score(S[:9] + P[9:], P).right_cells == 6
    assert score("." * 16, "." * 16).right_cells is None


@pytest.mark.parametrize("kind", [{"size": 16, "minimal": False}, {"kind": "small-samurai"}, {"size": 6}])
def test_score_on_other_boards(kind):
    puzzle = generate(seed=1, **kind)
    for to in ("line", "rows", "grid", "csv"):
        assert score(f"My answer:\n{write(solve(puzzle), to)}\nDone.", puzzle)


@pytest.mark.parametrize(("shift", "alphabet"), [(-1, "0-8"), (1, "2-10")])
def test_answers_in_other_digits_are_named(nonet, file, shift, alphabet):
    puzzles, labels = (np.array([Board.parse(grid).cells] * 3) for grid in (P, S))
    np.savez("a.npz", x=puzzles, y=labels + shift)
    np.save("y.npy", labels + shift)
    objects = [json.dumps({"puzzle": P, "answer": row}) for row in (labels + shift).tolist()]
    for arguments in (["a.npz"], [file(*objects)], [file(P, P, P, name="p"), "--answers", "y.npy"]):
        result = nonet("check", *arguments)
        assert result.status == 2 and f"--answer-alphabet {alphabet}" in result.err
        assert nonet("check", *arguments, "--answer-alphabet", alphabet).lines == ["correct"] * 3
    with pytest.raises(ParseError, match=alphabet):
        check_many(labels + shift, puzzles)
    assert alphabet in score(labels[0] + shift, P).reason


@pytest.mark.parametrize("late", [0, 40])
@pytest.mark.parametrize(
    "attempt",
    [
        [{"role": "user", "content": P}, {"role": "assistant", "content": f"It is {WRONG}."}],
        {"text": WRONG},
        [WRONG, WRONG],
        WRONG[:70] + "." * 11,
        [[0.5] * 9] * 81,
    ],
    ids=["chat", "object", "samples", "unfinished", "scores"],
)
def test_an_answer_is_noticed_in_any_wrapping(nonet, file, attempt, late):
    rows = [{"puzzle": P, "solution": S, "attempt": one} for one in [""] * late + [attempt]]
    result = nonet("check", file(*map(json.dumps, rows)))
    assert result.status == 2 and "'solution' and 'attempt' hold answers" in result.err


def test_a_models_scores_in_an_array_are_noticed(nonet, tmp_path):
    np.savez(tmp_path / "run.npz", puzzles=[Board.parse(P).cells] * 3, logits=np.full((3, 81, 9), 0.1))
    result = nonet("check", tmp_path / "run.npz")
    assert result.status == 2 and "'logits' holds answers" in result.err


def test_the_last_grid_of_a_chat_counts():
    assert score([{"role": "user", "content": P}, {"role": "assistant", "content": S}], P).is_correct


@pytest.mark.parametrize("mark", ["*", "_", "__"])
def test_placed_digits_may_be_emphasised(mark):
    cells = [digit if given != "." else f"{mark}{digit}{mark}" for given, digit in zip(P, S, strict=True)]
    assert score("\n".join(" ".join(cells[at : at + 9]) for at in range(0, 81, 9)), P).is_correct
