import re
from pathlib import Path

import pytest
from support import P

from nonet import book, generate, rate
from nonet.generation import generate_many


@pytest.mark.parametrize(("text", "rating"), [("3", (3, 3)), ("4.5-6", (4.5, 6)), ("7-", (7, float("inf")))])
def test_the_command_gives_what_the_library_gives(nonet, text, rating):
    assert nonet("generate", "--seed", 5, "--rating", text).lines == [str(generate(seed=5, rating=rating))]


def test_several_grades(nonet):
    puzzles = nonet("generate", "-n", 4, "--grade", "hard,easy").lines
    assert [rate(puzzle).grade for puzzle in puzzles] == ["easy", "easy", "hard", "hard"]


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["generate", "--fill", 0.5], "a.pdf", b"%PDF"),
        (["generate", "--size", 4, "--rules", "....1..........."], "A.PDF", b"%PDF"),
        (["generate", "-n", 2], "a.svg", b"<svg"),
        (["book", "-n", 2, "--kind", "killer", "--size", 4], "a.pdf", b"%PDF"),
        (["book", P], "a.pdf", b"%PDF"),
    ],
)
def test_the_outputs_name_picks_a_picture(nonet, arguments, name, start):
    assert nonet(*arguments, "-o", name).status == 0
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("generate --grade easy --technique swordfish", 1, "no rating fits"),
        ("generate --rating high", 2, "as in 4.5-6"),
        ("generate --fill 1 --grade easy", 2, "--grade"),
        ("generate --paper a5", 2, "name a PDF"),
        ("generate --json -o a.pdf", 2, "--json"),
        ("book --grade easy -o a.pdf", 2, "-n"),
        ("book -n 1 --paper b5 -o a.pdf", 2, "6x9"),
        ("book -n 1 -o a.svg", 2, "SVG"),
    ],
)
def test_an_order_that_cannot_work_gets_one_line(nonet, arguments, status, words):
    assert nonet(*arguments.split()).is_one_complaint(status, words)
    assert not any(Path().iterdir())


def test_one_command_makes_a_book_of_every_grade(nonet):
    seed = re.search(r"--seed (\d+)", nonet("book", "-n", 5, "--paper", "6x9", "-o", "a.pdf").err)[1]
    assert Path("a.pdf").read_bytes() == book(generate_many(5, seed=seed, grade="all"), paper="6x9")


def test_a_generated_book_runs_out_before_it_repeats_a_class(nonet):
    """There are two essentially different complete 4x4 grids."""
    result = nonet("generate", "--size", 4, "--clues", 16, "-n", 3, "-o", "a.pdf")
    assert result.is_one_complaint(1, "only 2 essentially different")
    assert not Path("a.pdf").exists()
