import json
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from support import P

from nonet import BookSection, book, generate, rate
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


def test_one_command_shares_a_book_among_kinds(nonet):
    assert (
        nonet(
            "book", "-n", 3, "--kind", "4x4,4x4+killer", "--seed", "s", "--author", "Ann", "-o", "a.pdf"
        ).status
        == 0
    )
    sections = [BookSection(size=4, count=2), BookSection(size=4, kind="killer", count=1)]
    assert Path("a.pdf").read_bytes() == book(sections, seed="s", author="Ann")


def test_a_flag_takes_the_place_of_a_book_files_key(nonet, file):
    file(P, name="mine.txt")
    name = file('title = "Old"', 'paper = "a5"', "[[section]]", 'puzzles = "mine.txt"', name="a.toml")
    assert nonet("book", name, "--title", "New", "-o", "a.pdf") == (0, "", "")
    assert Path("a.pdf").read_bytes() == book([P], title="New", paper="a5")


def test_the_listed_labels_translate_the_whole_book(nonet):
    order = "--kind", "thermo", "--size", 4, "--grade", "easy", "-n", 2, "--seed", 1
    phrases = tomllib.loads(nonet("book", *order, "--list-labels").out)["labels"]
    lines = [
        f"{json.dumps(phrase)} = {json.dumps(re.sub(r'(?<![{a-z])[A-Za-z]+', 'Z', phrase))}"
        for phrase in phrases
    ]
    Path("z.toml").write_text("\n".join(['title = "Z"', "[labels]", *lines]))
    assert nonet("book", "z.toml", *order, "-o", "a.pdf").status == 0
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", "-raw", "a.pdf", "-"], text=True)
        assert "Z Z" in text and not re.findall("[A-Ya-z]{2,}", text.replace("[nonet:example]", ""))
