import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import P, S, changed

from nonet import Board, Layout, hint, minimize, solve, steps
from nonet.formats import write

TWO_WAYS = ".....1..1.43.31."
NEEDS_ELIMINATIONS = "6.....8.3.4.7.................5.4.7.3..2.....1.6.......2.....5.....8.6......1...."
KILLER = (
    ".Shape~4x4.Cage~8~R1C1~R1C2~R2C1.Cage~6~R1C3~R1C4~R2C4.Cage~5~R2C2~R3C2"
    ".Cage~5~R2C3~R3C3.Cage~6~R3C1~R4C1.Cage~7~R3C4~R4C4.Cage~3~R4C2~R4C3"
)
SLIP = changed(P, 1, 3, "1")


@pytest.fixture
def stuck():
    """A grid whose next step only removes candidates."""
    return str(next(step for step in steps(NEEDS_ELIMINATIONS) if step.eliminations).before.board)


def test_a_hint_comes_by_degrees(nonet):
    assert [nonet("hint", P, "--level", level).lines for level in (1, 2, 3)] == [
        ["Look at box 2."],
        ["Look at box 2. The technique is: hidden single."],
        [f"Look at box 2. {hint(P)}"],
    ]
    assert "r1c6" not in nonet("hint", P, "--level", 2, "--json").out


def test_the_last_level_goes_on_to_a_digit(nonet, stuck):
    assert "--level 4" in nonet("hint", NEEDS_ELIMINATIONS, "--progress", stuck).err
    [reply] = nonet("hint", NEEDS_ELIMINATIONS, "--progress", stuck, "--level", 4, "--json").objects
    *before, last = reply["steps"]
    assert before and last["placements"] and not any(step["placements"] for step in before)


def test_mistakes_come_first(nonet):
    result = nonet("hint", P, "--progress", changed(SLIP, 9, 1, "5"), "--json")
    assert (result.status, result.objects[0]["status"]) == (1, "mistakes")
    assert [mistake["cell"] for mistake in result.objects[0]["mistakes"]] == ["r1c3", "r9c1"]
    assert nonet("hint", f":0000:x:{P[:2]}+1{P[3:]}:::").out.startswith("1 mistake: the entry in r1c3")


def test_each_kind_of_grid_gets_its_sentence_on_its_line(nonet, file):
    result = nonet("hint", file(S, "." * 81, SLIP, P))
    starts = "Solved", "Logic goes no further", "The puzzle itself has no solution", "Look at"
    assert all(line.startswith(start) for line, start in zip(result.lines, starts, strict=True))
    assert result.status == 1 and "line 3: if some digits are your own" in result.err
    assert "more than one solution" in nonet("hint", TWO_WAYS).err


def test_progress_pairs_with_the_puzzles_in_turn(nonet, file):
    puzzles = file(P, P)
    result = nonet("hint", puzzles, "--progress", file(S, SLIP, name="mine.txt"), "--json")
    assert [reply["status"] for reply in result.objects] == ["solved", "mistakes"]
    assert "fewer grids" in nonet("hint", puzzles, "--progress", S).err
    assert nonet("hint", puzzles, "--progress", "mine.txt", "-o", "mine.txt").is_one_complaint(
        2, "would be lost"
    )


def test_check_judges_a_half_filled_answer(nonet, file):
    puzzles, grids = file(P, P, P), file(changed(P, 1, 3, "4"), SLIP, S, name="mine.txt")
    for flags in (["--progress", grids], ["--partial", "--answers", grids]):
        result = nonet("check", puzzles, *flags)
        assert [line.partition(":")[0] for line in result.lines] == ["unfinished", "wrong", "correct"]
        assert result.status == 1 and "1 correct, 1 wrong, 1 right so far" in result.err
    assert nonet("check", f":0000:x:{P[:2]}+1{P[3:]}:::", "--partial").out.startswith(
        "wrong: the entry in r1c3"
    )


def test_printed_pencil_marks_can_be_given_back(nonet, file):
    assert nonet("candidates", P, "--basic").out.startswith("5 3 124 26 7 ")
    marks = file(nonet("candidates", P, "--basic", "--to", "pencilmarks").out)
    assert nonet("hint", P, "--progress", marks).out == nonet("hint", P).out


def test_one_puzzle_gets_a_line_a_step_and_several_a_line_each(nonet, file):
    assert nonet("steps", P).lines == [f"{number}. {step}" for number, step in enumerate(steps(P), 1)]
    result = nonet("steps", file(P, S, SLIP))
    assert result.lines == [
        " ".join(map(str, steps(P))),
        "Already solved.",
        "error: the puzzle itself has no solution",
    ]
    assert len(nonet("steps", stdin=P).lines) == 1


def test_steps_that_stop_short_are_kept(nonet):
    result = nonet("steps", TWO_WAYS)
    assert (result.status, len(result.lines)) == (1, 6) and "more than one solution" in result.err
    [reply] = nonet("steps", TWO_WAYS, "--json").objects
    assert (reply["status"], reply["steps"][0]["placements"]) == ("multiple", [{"cell": "r4c4", "digit": 2}])


def test_grids_mark_the_pattern_and_the_removals(nonet, stuck):
    step = hint(stuck)
    rows = [line for line in nonet("steps", stuck, "--to", "grids").lines if line.startswith("|")][:9]
    cells = dict(zip(step.after.layout.positions, " ".join(rows).replace("|", "").split(), strict=True))
    assert {cell for cell, text in cells.items() if "*" in text} == set(step.cells)
    removed = {(cell, int(digit)) for cell, text in cells.items() for digit in re.findall(r"-(\d)", text)}
    assert removed == set(step.eliminations)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_grid_with_a_hint():
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as output:
        subprocess.run([sys.executable, "-m", "nonet", "hint", P], stdout=output, check=True)
        assert b" . 7 =8 " in re.sub(rb"\x1b.*?m", b"", shown.read(4096))


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_grid_too_wide_for_the_terminal_keeps_only_the_marks_of_its_step():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "nonet", "hint", ".Cage~17~R1C1~R1C2"]
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as output:
        subprocess.run(
            command, stdout=output, check=True, env={**os.environ, "COLUMNS": "80", "TERM": "dumb"}
        )
        text = shown.read(4000).decode()
    assert text.count("*89-1234567") == 2 and text.count("-89") == 13 and "123456789" not in text


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize("form", ["iss", "json", "fpuzzles", "line"])
def test_no_control_character_of_a_title_reaches_a_terminal(file, form):
    name = file(json.dumps({"puzzle": P, "title": "a\x1b[2J\x07\x9b\u202e"}))
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as output:
        command = [sys.executable, "-m", "nonet", "convert", name, "--to", form]
        subprocess.run(command, stdout=output, check=True)
        assert "".join(shown.read(4096).decode().split()).isprintable()


@pytest.mark.parametrize("command", ["hint", "steps"])
def test_the_outputs_name_picks_a_picture(nonet, command):
    for name, start in (("a.svg", b"<svg"), ("a.pdf", b"%PDF"), ("a.html", b"<!doctype html>")):
        assert nonet(command, "1.3..4.2.1.34.2.", "-o", name).status == 0
        assert Path(name).read_bytes().startswith(start)
    assert nonet(command, P, "-o", "a.png").is_one_complaint(2, "a.png", "SVG")
    assert nonet(command, P, P, "-o", "a.svg").is_one_complaint(2, "a second puzzle")
    assert nonet(command, SLIP, "-o", "a.svg").is_one_complaint(1, "no solution")
    ElementTree.parse("a.svg")


def test_progress_on_overlapping_grids(nonet, file):
    puzzle = minimize(solve(Board([0] * 28, layout=Layout.overlapping([(0, 0), (2, 2)], 4))), seed=1)
    saved = file(write(puzzle, "json"), name="twin.json")
    step = hint(puzzle)
    assert nonet("hint", saved, "--progress", file(*step.after.rows())).out.endswith(f"{hint(step.after)}\n")


def test_a_saved_position_is_the_next_calls_progress(nonet):
    puzzle = KILLER
    told = [nonet("hint", puzzle, "--save", "mine.txt").out]
    while not told[-1].startswith("Solved"):
        told.append(nonet("hint", puzzle, "--progress", "mine.txt", "--save", "mine.txt").out)
        assert told[-1] and told[-1] not in told[:-1]
    assert Board.parse(Path("mine.txt").read_text()).cells == solve(Board.parse(puzzle)).cells


def test_a_saved_position_keeps_what_was_removed(nonet, stuck):
    first = hint(stuck)
    assert nonet("hint", stuck, "--save", "mine.txt").out.endswith(f"{first}\n")
    following = nonet("hint", stuck, "--progress", "mine.txt").out
    assert following.endswith(f"{hint(stuck, progress=first.after)}\n") and str(first) not in following


def test_saving_never_costs_the_puzzle_or_a_grid_with_a_mistake(nonet, file):
    puzzle, mine = file(P), file(SLIP, name="mine.txt")
    assert nonet("hint", puzzle, "--save", puzzle).is_one_complaint(2, "would be lost")
    assert nonet("hint", puzzle, "--save", mine, "--level", 1).is_one_complaint(2, "--save")
    assert nonet("hint", puzzle, "--save", "nowhere/mine.txt").is_one_complaint(2, "nowhere/mine.txt")
    assert nonet("hint", P, P, "--save", mine).is_one_complaint(2, "one puzzle")
    assert nonet("hint", puzzle, "--progress", mine, "--save", mine).status == 1
    assert (Path(puzzle).read_text(), Path(mine).read_text()) == (f"{P}\n", f"{SLIP}\n")


def test_a_variants_pencil_marks_can_be_given_back(nonet, file):
    marks = nonet("candidates", KILLER, "--basic", "--to", "pencilmarks").lines
    assert nonet("hint", KILLER, "--progress", file(*marks)).out == nonet("hint", KILLER).out != ""
    assert nonet("candidates", KILLER, "--to", "pencilmarks").status == 2


def test_a_player_asks_about_one_cell(nonet):
    assert nonet("hint", P, "--cell", "R5C5").out.endswith("so r5c5 is 5.\n")
    assert nonet("steps", P, "--cell", "r1c3").lines[-1].endswith("so r1c3 is 4.")
    assert nonet("hint", P, "--cell", "r1c3", "--level", 4).out.endswith("so r1c3 is 4.\n")
    assert nonet("hint", P, "--cell", "r1c1").out == "r1c1 is already filled, and right.\n"
    assert nonet("steps", P, "--cell", "r10c1").is_one_complaint(2, "r10c1")
    assert "such as r3c7" in nonet("hint", P, "--cell", "5,5").err


def test_a_player_limits_the_techniques(nonet, stuck):
    assert nonet("hint", P, "--techniques", "naked single").out.count("Naked single") == 1
    result = nonet("hint", stuck, "--techniques", "easy")
    assert result.status == 1 and result.out.startswith("The chosen techniques go no further")
    result = nonet("steps", NEEDS_ELIMINATIONS, "--techniques", "full-house,hidden-single")
    assert result.status == 1 and result.lines and "go no further" in result.err
    assert "no technique is called 'luck'" in nonet("steps", P, "--techniques", "easy,luck").err
