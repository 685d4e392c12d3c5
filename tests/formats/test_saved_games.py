"""A saved game is its givens, and keeps the player's entries apart."""

import json

import pytest
from support import P, changed
from written_forms import Q, rows, starred, text

from nonet.formats import records_in_text

PLAYED = changed(P, 1, 3, "4")


def sudocue():
    marks = [cell if cell != "." else "123456789" for cell in P]
    marks[2] = "u4"
    return text(" ".join(marks[start : start + 9]) for start in range(0, 81, 9))


def opensudoku():
    cells = "".join(
        f"{now}|0|{int(given == '.')}|" for given, now in zip(P, PLAYED.replace(".", "0"), strict=True)
    )
    return f'<opensudoku><game data="version: 3&#10;{cells}"/></opensudoku>'


def fpuzzles():
    cells = [
        {} if now == "." else {"value": int(now), "given": now == given}
        for given, now in zip(P, PLAYED, strict=True)
    ]
    return json.dumps({"size": 9, "grid": [cells[start : start + 9] for start in range(0, 81, 9)]})


SAVES = {
    "sadman": text(["[Puzzle]", *rows(), "[State]", *rows(PLAYED), "[PencilMarks]", "1,2,3,4"]),
    "simple sudoku": "\n".join(map(starred, [P, PLAYED])),
    "sudocue": sudocue(),
    "hodoku": f":0000:x:{P[:2]}+4{P[3:]}:::",
    "opensudoku": opensudoku(),
    "fpuzzles": fpuzzles(),
}


@pytest.mark.parametrize("program", SAVES)
def test_entries_are_progress_and_no_givens(program):
    (record,) = records_in_text(SAVES[program])
    assert (str(record.board), str(record.progress)) == (P, PLAYED)


def test_an_untouched_game_has_no_progress():
    saved = text(["[Puzzle]", *rows(), "[State]", *rows(), "[Puzzle]", *rows(Q)])
    assert [(str(record.board), record.progress) for record in records_in_text(saved)] == [
        (P, None),
        (Q, None),
    ]


def test_hodoku_eliminations_are_the_players(outcomes):
    lines = [f":0000:x:{P}:{removed}::" for removed in ("", "113 213 413", "13")]
    assert outcomes(text(lines)) == [
        P,
        P,
        "line 3: the elimination '13' is not a digit, a row and a column",
    ]
    (record,) = records_in_text(lines[1])
    assert str(record.progress) == f"53[356789]{P[3:]}"
