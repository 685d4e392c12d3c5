"""`nonet check` keeps answer k with puzzle k, and judges the column that was asked for."""

import json

import pytest
from support import P, S, changed

from nonet import check_many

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


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_the_summary_names_the_column_that_was_judged(nonet, file, form):
    result = nonet("check", file(*DATA_SETS[form]))
    assert "20 correct (judged the column 'solution'; --answer-column picks another)" in result.err


@pytest.mark.parametrize("lines", [*DATA_SETS.values(), [P, P], [f"{P},{S}"]])
def test_a_column_that_is_not_there_is_refused(nonet, file, lines):
    assert nonet("check", file(*lines), "--answer-column", "guess").is_one_complaint(2, "is called 'guess'")
