import pytest
from support import P, S

from nonet import Board, Layout, generate, rules, solve
from nonet.cli.output import terminal

ZERO = "4x4:digits=0-3"
PUZZLE, ANSWER = "012./2.0./1.3./.2..", "0123230110323210"


def drawn(board):
    return terminal.grid(board).plain.splitlines()


def test_commands_show_face_values(nonet):
    def run(command, puzzle=PUZZLE, *flags):
        return nonet(command, puzzle, "--layout", ZERO, *flags)

    assert run("solve").lines == [f"0123/2301/1032/3210 layout={ZERO}"]
    assert run("count").lines == ["1"]
    assert run("check", "00../..../..../....").lines[0].startswith("clash: 0 at r1c1 and r1c2")
    assert run("candidates", PUZZLE, "--json").objects[0]["candidates"][:4] == [[0], [1], [2], [3]]
    assert run("candidates").out.split() == list(ANSWER)
    assert "r2c3 (then unique, with 0 there)" in run("explain", "0123/2311/1032/3210").out
    assert nonet("solve", run("minimize").lines[0]).lines == run("solve").lines
    assert nonet("solve", run("convert", PUZZLE, "--to", "json").lines[0]).lines == run("solve").lines


def test_answers_are_read_on_their_puzzles_layout(nonet, file):
    puzzles = file(f"{PUZZLE} layout={ZERO}", P)
    assert nonet("check", puzzles, "--answers", file(ANSWER, S, name="a")).lines == ["correct"] * 2
    from_one = file("1234341221434321", S, name="a")
    assert [line.split(":")[0] for line in nonet("check", puzzles, "--answers", from_one).lines] == [
        "wrong",
        "correct",
    ]
    later = nonet("check", file(P, f"{PUZZLE} layout={ZERO}"), "--answers", file(S, ANSWER, name="a"))
    assert "add a layout= note" in later.lines[1]


@pytest.mark.parametrize("kind", ["killer", "jigsaw", "samurai"])
def test_what_is_generated_can_be_solved_and_checked(nonet, file, kind):
    made = nonet("generate", "--kind", kind, "--seed", 1).lines
    assert Board.parse(made[0]) == generate(kind=kind, seed=1)
    answers = nonet("solve", "--unique", file(*made)).lines
    assert nonet("check", "in.txt", "--answers", file(*answers, name="a")).lines == ["correct"]


def test_a_bad_layout_is_one_complaint(nonet):
    assert nonet("solve", P, "--layout", "ninja").is_one_complaint(2, "no layout is called", "samurai")


def test_a_terminal_draws_holes_and_names_the_grids():
    assert drawn(Board([1] + [0] * 27, layout=Layout.overlapping([(0, 0), (2, 2)], 4))) == [
        "┌─────┬─────┐",
        "│ 1 . │ . . │",
        "│ . . │ . . │",
        "├─────┼─────┼─────┐",
        "│ . . │ . . │ . . │",
        "│ . . │ . . │ . . │",
        "└─────┼─────┼─────┤",
        "      │ . . │ . . │",
        "      │ . . │ . . │",
        "      └─────┴─────┘",
        "overlapping: grids from r1c1 r3c3",
    ]


def test_a_terminal_draws_cages_with_their_totals():
    cages = [rules.Cage([(0, 1), (0, 2), (1, 2)], 7), rules.Cage([(3, 0)]), rules.Cage([(1, 2), (1, 3)], 5)]
    assert drawn(Board([1] + [0] * 15, rules=cages)) == [
        "┏━━━━7━━┳━━━━━━━┓",
        "┃ 1 │ . ┇ . │ . ┃",
        "┃   └───┃   │   ┃",
        "┃ .   . ┃ . │ . ┃",
        "┣━━━━━━━╋━━━━━━━┫",
        "┃ .   . ┃ .   . ┃",
        "┃───┐   ┃       ┃",
        "┃ . │ . ┃ .   . ┃",
        "┗━━━━━━━┻━━━━━━━┛",
        "cage 5 (r2c3 r2c4)",
    ]


def test_a_terminal_draws_regions_and_lists_other_rules():
    pieces = [[(0, 0), (0, 1), (1, 0)], [(0, 2), (1, 2), (1, 1)], [(2, 0), (2, 1), (2, 2)]]
    assert drawn(Board([0] * 9, rules=[rules.Jigsaw(pieces), rules.Cage([(0, 0), (2, 2)], 3)])) == [
        "┌───────┬───┐",
        "│ .   . │ . │",
        "│   ┌───┘   │",
        "│ . │ .   . │",
        "├───┴───────┤",
        "│ .   .   . │",
        "└───────────┘",
        "cage 3 (r1c1 r3c3)",
    ]
    chaos = Board([0] * 16, box=(1, 4), rules=[rules.ChaosConstruction()])
    assert len("".join(drawn(solve(chaos)))) > len("".join(drawn(chaos)))
