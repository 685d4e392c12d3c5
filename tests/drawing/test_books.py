import re
import shutil
import subprocess

import pytest
from support import P, S

import nonet
from nonet import Board, MultipleSolutions, NonetWarning, book
from nonet.generation import generate_many, shuffled

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")

EXPERT = ".76....8........3...96.2..4.824.395.3..5.............7.6.7..4.....38..71........."


def poppler(pdf, *command):
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def pages(pdf):
    return poppler(pdf, "pdftotext", "-raw", "-", "-").split("\f")[:-1]


def digits(text):
    return re.sub(r"\D", "", text)


def test_a_book_has_contents_sections_numbers_and_answers():
    contents, easy, expert, answers = pages(book([EXPERT, P], title="Été <b>"))
    assert contents.splitlines() == [
        "Été <b>",
        "2 puzzles",
        "Easy puzzle 1 2",
        "Expert puzzle 2 3",
        "Answers 4",
    ]
    # The page's number, then each grid and its number.
    assert "Easy" in easy and digits(easy) == f"2{digits(P)}1"
    assert "Expert" in expert and digits(expert) == f"3{digits(EXPERT)}2"
    assert "Answers" in answers and digits(answers) == f"4{S}1{nonet.solve(EXPERT)}2"


def test_an_ungraded_book_keeps_the_order():
    _, puzzles, _ = pages(book([EXPERT, P], graded=False))
    assert digits(puzzles) == f"2{digits(EXPERT)}1{digits(P)}2"


@pytest.mark.parametrize(
    ("paper", "size", "length"),
    [
        ("a4", "595.28 x 841.89", 3),
        ("letter", "612 x 792", 3),
        ("a5", "419.53 x 595.28", 6),
        ("6x9", "432 x 648", 4),
    ],
)
def test_each_paper_is_filled_and_has_its_fonts_embedded(paper, size, length):
    pdf = book(generate_many(4, seed=1, grade="easy"), paper=paper)
    assert size in poppler(pdf, "pdfinfo", "-") and len(pages(pdf)) == length
    assert {line.split()[-5] for line in poppler(pdf, "pdffonts", "-").splitlines()[2:]} == {"yes"}


def test_a_faulty_or_repeated_puzzle_is_named():
    with pytest.raises(MultipleSolutions, match="puzzle 2"):
        book([P, "." * 81])
    with pytest.warns(NonetWarning, match="puzzle 3 is essentially the same as puzzle 1"):
        book([P, EXPERT, shuffled(Board.parse(P), 1)])


def test_a_long_title_is_whole_on_every_page():
    title = "The Second Very Large Book of Rather Gentle Café Puzzles for Long Evenings by the Fire"
    as_typed = title.replace("é ", "e\u0301\u00a0")
    for page in pages(book([P], title=as_typed, paper="a5")):
        assert set(title.split()) <= set(page.split())
    with pytest.raises(nonet.NonetError, match="too long"):
        book([P], title=title * 4)
