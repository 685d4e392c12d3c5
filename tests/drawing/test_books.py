import re
import shutil
import subprocess
from datetime import date
from pathlib import Path

import pytest
from support import STORED, P, S

import nonet
from nonet import Board, BookSection, MultipleSolutions, NonetWarning, ParseError, book, read_book, rules
from nonet.analysis.worked_examples import worked_example
from nonet.deadline import Deadline
from nonet.drawing.figure import Figure, laid_out
from nonet.drawing.shapes import Label
from nonet.generation import generate_many, shuffled
from nonet.unapplied import PROSE, UnappliedPart

pytestmark = [
    pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler"),
    pytest.mark.filterwarnings("error::nonet.NonetWarning"),
]

EXPERT = ".76....8........3...96.2..4.824.395.3..5.............7.6.7..4.....38..71........."
SMALL = Board.parse("1.3..4.2.1.34.2.")
TOP = [(0, column) for column in range(4)]


def poppler(pdf, *command):
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def pages(pdf):
    return [" ".join(page.split()) for page in poppler(pdf, "pdftotext", "-raw", "-", "-").split("\f")[:-1]]


def digits(text):
    return re.sub(r"\D", "", text)


def test_the_parts_of_a_book_in_their_order():
    pdf = book([EXPERT, SMALL, P], title="Été <b>", subtitle="Two sizes", author="Ann")
    title, notice, contents, _, classic, easy, expert, _, small, small_easy, answers, _ = pages(pdf)
    assert title == "Été <b> Two sizes 3 puzzles Ann"
    assert f"Copyright © {date.today().year} Ann" in notice and re.search(
        "Author: +Ann", poppler(pdf, "pdfinfo", "-")
    )
    assert re.findall(r"Classic Sudoku|4x4 Sudoku|Easy|Expert|Answers", contents) == [
        *("Classic Sudoku", "Easy", "Expert", "4x4 Sudoku", "Easy", "Answers")
    ]
    assert digits(re.sub(r"No\. \d|4x4", "", contents)) == "5" + "5" + "7" + "9" + "9" + "11"
    assert nonet.describe(P) in classic and "Example" in classic and nonet.describe(SMALL) in small
    # A puzzle's number, its grid, and the page's number.
    assert "Classic Sudoku · Easy" in easy and digits(easy) == f"1{digits(P)}6"
    assert "Classic Sudoku · Expert" in expert and digits(expert) == f"2{digits(EXPERT)}7"
    assert digits(str(SMALL)) in digits(small_easy)
    assert digits(answers).startswith(f"1{S}2{nonet.solve(EXPERT)}3{nonet.solve(SMALL)}")


def test_an_ungraded_book_keeps_the_order():
    assert digits(pages(book([EXPERT, P], graded=False))[5]) == f"1{digits(EXPERT)}2{digits(P)}6"


@pytest.mark.parametrize(
    ("paper", "size", "count"),
    [
        ("a4", "595.28 x 841.89", 6),
        ("Letter", "612 x 792", 4),
        ("6x9", "432 x 648", 2),
        ("128 × 182 mm", "362.83 x 515.91", 1),
    ],
)
def test_each_paper_is_filled_and_has_its_fonts_embedded(paper, size, count):
    pdf = book(generate_many(6, seed=1, grade="easy"), paper=paper)
    first = next(page for page in pages(pdf) if "· Easy" in page)
    assert size in poppler(pdf, "pdfinfo", "-") and first.count("· Easy") == count + 1
    assert {line.split()[-5] for line in poppler(pdf, "pdffonts", "-").splitlines()[2:]} == {"yes"}


@pytest.mark.parametrize(
    ("paper", "words"), [("b5", "182x257mm"), ("210x297", "in inches unless"), ("0x9in", "3 to 48")]
)
def test_a_paper_that_is_unclear_is_refused(paper, words):
    with pytest.raises(ParseError, match=words):
        book([P], paper=paper)


def words_with_boxes(pdf):
    """For each page: each word, and its left, top, right and bottom."""
    word = r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<'
    html = poppler(pdf, "pdftotext", "-bbox", "-", "-")
    return [
        [(text, *map(float, box)) for *box, text in re.findall(word, page)]
        for page in html.split("<page")[1:]
    ]


def test_large_print_has_large_answers_and_stays_on_its_pages():
    found = words_with_boxes(book([P], large_print=True, paper="6x9"))
    answers = next(page for page in reversed(found) if page)
    assert len(answers) > 81 and sorted(bottom - top for _, _, top, _, bottom in answers)[6] >= 16
    assert all(
        30 < left < right < 402 and 20 < top < bottom < 630
        for page in found
        for _, left, top, right, bottom in page
    )


def test_small_answers_take_little_room():
    found = pages(book([BookSection(size=6, count=30)], seed=1))
    assert "Answers 1–30" in found[-1] + found[-2]


def test_children_get_generous_givens_unless_you_say_otherwise():
    for options, fits in ({}, [20]), ({"grade": ()}, [20]), ({"minimal": True}, range(14)):
        page = pages(book([BookSection(size=6, count=1, graded=False, **options)], seed=1))[5]
        assert len(digits(page.replace("6x6", ""))) - 2 in fits


def test_sections_share_a_chapter_and_repeat_no_puzzle():
    section = BookSection(size=4, count=3, clues=5)
    found = pages(book([section, section], seed=1))
    assert sum("Rules" in page for page in found) == 1 and "No. 1–6" in found[2]


def test_rules_that_a_chapter_does_not_share_stand_below_their_puzzles():
    plain = SMALL.with_rules(rules.Thermo(TOP))
    listed = [plain, plain.with_rules(rules.AntiSum(8)), plain.with_unapplied(UnappliedPart(PROSE, "Enjoy!"))]
    rules_page, puzzles = pages(book([BookSection(puzzles=listed, title="Mine", graded=False)]))[4:6]
    assert "starting from its bulb" in rules_page and "add up to 8" not in rules_page
    assert "bulb" not in puzzles and puzzles.count("add up to 8") == puzzles.count("Enjoy!") == 1


def test_one_off_mixtures_share_a_chapter():
    extras = rules.Odd(TOP[:1]), rules.Renban(TOP), rules.Cage(TOP, 10)
    contents = pages(book([SMALL, *(SMALL.with_rules(rules.Thermo(TOP), rule) for rule in extras)]))[2]
    assert re.findall(r"\w+ Sudoku", contents) == ["4x4 Sudoku", "Variety Sudoku"]


def test_a_mixture_of_many_kinds_has_an_example():
    found = pages(book([BookSection(size=6, kind="thermo+arrow+kropki+xv", count=1)], seed=1))
    assert "Variety Sudoku" in found[4] and "Example" in found[4]


@pytest.mark.parametrize("kind", ["classic", "killer", "jigsaw", "thermo+kropki", "x", "sandwich"])
def test_each_step_of_an_example_is_true_and_each_rule_is_shown(kind):
    puzzle = nonet.generate(6, kind=kind, seed=1)
    solution = nonet.solve(puzzle)
    board, steps = worked_example(puzzle, solution, [7 * index % 36 for index in range(36)], Deadline())
    assert len(steps) == 3 and nonet.solve(board, unique=True) == solution
    assert {step.rule for step in steps} >= {rule.wording(puzzle).name for rule in puzzle.rules}
    assert any(step.arithmetic for step in steps) or kind in ("classic", "jigsaw", "x", "sandwich")
    for step in steps:
        assert not board[step.cell] and step.digit == solution[step.cell]
        sides = step.arithmetic.replace("×", "*").replace("–", "-").replace("=", "==")
        assert not sides or eval(sides)
        index = board.layout.index_of[step.cell]
        seen = {board.cells[peer] for peer in board.layout.base.peers[index]}
        assert not step.rule or [*step.candidates] == sorted({*range(1, 7)} - seen)
        board = board.with_cells([*board.cells[:index], step.digit, *board.cells[index + 1 :]])


def test_in_print_nothing_has_a_colour_and_letters_tell_lines_apart():
    def printed(*listed):
        return laid_out(Figure(Board([0] * 16, rules=listed), in_print=str)).shapes

    shapes = printed(rules.Whisper(TOP), rules.RegionSumLine([(2, 0), (3, 0)]))
    colours = {getattr(shape, side, None) for shape in shapes for side in ("fill", "stroke")} - {None}
    assert all(colour[1:] == colour[1:3] * 3 for colour in colours)
    letters = [
        (shape.text, int(shape.at[1]), int(shape.at[0])) for shape in shapes if isinstance(shape, Label)
    ]
    assert letters[:4] == [("W", 0, 0), ("W", 0, 3), ("R", 2, 0), ("R", 3, 0)]
    thin_and_thick = printed(rules.Whisper(TOP), rules.Renban([(2, 0), (3, 0)]))
    assert [shape.text for shape in thin_and_thick if isinstance(shape, Label)] == ["whisper", "renban"]


def test_a_faulty_or_repeated_puzzle_is_named():
    with pytest.raises(MultipleSolutions, match="puzzle 2"):
        book([P, "." * 81])
    with pytest.warns(NonetWarning, match="puzzle 3 is essentially the same as puzzle 1"):
        book([P, EXPERT, shuffled(Board.parse(P), 1)])


def test_a_long_title_is_whole_wherever_it_stands():
    title = "The Second Very Large Book of Rather Gentle Café Puzzles for Long Evenings by the Fire"
    as_typed = title.replace("é ", "e\u0301\u00a0")
    found = pages(book([P], title=as_typed, paper="a5"))
    assert all(title in page for page in (*found[:2], found[5], found[6]))
    with pytest.raises(nonet.NonetError, match="too long"):
        book([P], title=title * 4)


def test_a_label_that_is_nearly_right_is_pointed_out():
    with pytest.warns(NonetWarning, match="'answers' is not used; did you mean 'Answers'"):
        book([SMALL], labels={"answers": "Key", "Expert": "Unused, but no mistake"})


@pytest.fixture(params=["TrueType", "PostScript"])
def font(request, tmp_path):
    """A font in which each character of a few Japanese words is a square, with either sort of outline."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.t2CharStringPen import T2CharStringPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    builder = FontBuilder(1000, isTTF=request.param == "TrueType")
    pen = TTGlyphPen(None) if builder.isTTF else T2CharStringPen(1000, None)
    pen.moveTo((100, 0))
    for corner in (100, 800), (900, 800), (900, 0):
        pen.lineTo(corner)
    pen.closePath()
    names = [".notdef", "square"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict.fromkeys(map(ord, "数独解答、"), "square"))
    if builder.isTTF:
        builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    else:
        builder.setupCFF("Squares", {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 100)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    builder.save(path := tmp_path / "squares.otf")
    return path


def test_a_font_sets_japanese(font):
    options = {"title": "数独", "copyright": "数独、" * 40, "labels": {"Answers": "解答"}, "font": font}
    pdf = book([SMALL], **options)
    found = pages(pdf)
    assert found[0].startswith("数独") and "解答" in found[-2] and pdf == book([SMALL], **options)
    assert found[1].count("、") == 40 and " 、" not in found[1]
    assert {line.split()[-5] for line in poppler(pdf, "pdffonts", "-").splitlines()[2:]} == {"yes"}
    assert "数独" in pages(nonet.render(P, to="pdf", title="数独", font=font))[0]
    with pytest.raises(nonet.NonetError, match="the font lacks '本'"):
        book([SMALL], title="数独本", font=font)


@pytest.mark.parametrize(("file", "words"), [("Noto Sans", "No such file"), (__file__, "no TrueType")])
def test_a_font_that_is_none_is_refused(file, words):
    with pytest.raises(ParseError, match=words):
        book([P], font=file)


def test_a_released_book_file_opens():
    found = pages(book(**read_book(STORED / "book-1.toml")))
    assert found[0] == "Stored All the keys 6 puzzles nonet" and "No rights reserved." in found[1]
    assert all(
        words in " ".join(found) for words in ("Young", "A warm-up.", "Killer", "Diagonal", "Solutions")
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version = 2", "reads only version 1"),
        ('titel = "A"', "did you mean title"),
        ("title = A", "line 1"),
        ('[[section]]\ncount = "many"', "section 1: count must be a whole number"),
        ('[[section]]\ncount = 1\nauthor = "A"', "belongs above the first"),
        ('[[section]]\nkind = "killer"', "either a count"),
        ('[[section]]\npuzzles = "a.txt"\nsize = 4', "size is for new puzzles"),
        ('[[section]]\ncount = 9999\n[[section]]\ncount = 1\nkind = "kiler"', "section 2: no kind"),
        ('[[section]]\ncount = 1\ngrade = "evil"', "no grade is called"),
        ("[[section]]\ncount = 1\nsize = 4\nper_page = 5000", "too small to print"),
        ("", "no puzzle"),
    ],
)
def test_a_mistake_in_a_book_file_is_named(tmp_path, text, words):
    (path := tmp_path / "book.toml").write_text(text)
    with pytest.raises(ParseError, match=words):
        book(**read_book(path))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_book_file_as_windows_saves_it(tmp_path, encoding):
    Path(tmp_path, "book.toml").write_bytes('title = "Un café, s\'il vous plaît"\r\n'.encode(encoding))
    assert read_book(tmp_path / "book.toml") == {"title": "Un café, s'il vous plaît", "puzzles": []}


def test_a_long_text_goes_on_overleaf_and_shrinks_no_other_grid():
    wordy = Board.parse(P).with_unapplied(UnappliedPart(PROSE, "Read on. " * 600))
    found = pages(book([wordy, *generate_many(6, seed=1)], graded=False))
    assert sum(page.count("Read") for page in found) == 600
    assert found[7].count("Classic Sudoku") == 6 + 1
