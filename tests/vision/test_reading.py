import pickle

import pytest
from pictured import CELL, MARGIN, at, blotted, drawn, photographed, saved, scrawled, written
from PIL import Image, ImageDraw, ImageFilter
from support import P, S, changed

import nonet
from nonet import Board, rules

PUZZLE = Board.parse(P)
AMBIGUOUS = Board.parse("." * 27 + P[27:])


def read(picture):
    (reading,) = nonet.read_picture(picture if isinstance(picture, bytes) else saved(picture, quality=90))
    return reading


def test_a_plain_picture_gives_its_puzzle_and_its_place():
    picture = drawn(P)
    reading = read(picture)
    assert reading == nonet.Reading(PUZZLE, corners=reading.corners)
    near, far = MARGIN / picture.width, 1 - MARGIN / picture.width
    expected = [(near, near), (far, near), (far, far), (near, far)]
    assert list(reading.corners) == [pytest.approx(corner, abs=0.01) for corner in expected]


@pytest.mark.parametrize(
    "how",
    [
        {"degrees": 40},
        {"degrees": 95},
        {"degrees": 170},
        {"degrees": -80},
        {"tilt": 0.25},
        {"curve": 0.04},
        {"blur": 2.5},
    ],
    ids=str,
)
def test_a_photo(how):
    assert read(photographed(drawn(P), **how)).board == PUZZLE


def test_dark_mode():
    assert read(drawn(P, paper="#1c1c22", ink="#d0d0d8")).board == PUZZLE


def test_a_screenshot_cropped_inside_its_border():
    end = MARGIN + 9 * CELL
    assert read(drawn(P).crop((MARGIN + 3, MARGIN + 3, end - 3, end - 3))).board == PUZZLE


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2), (2, 4), (3, 4), (4, 4)], ids=str)
def test_sizes_and_boxes(box):
    full = nonet.solve(Board([0] * (box[0] * box[1]) ** 2, box=box))
    puzzle = full.with_cells(digit * (index % 5 > 1) for index, digit in enumerate(full.cells))
    assert read(drawn(puzzle)).board == puzzle


@pytest.mark.parametrize("alphabet, symbols", [("0-F", "0123456789ABCDEF"), ("1-16", range(1, 17))])
def test_the_symbols_of_a_large_grid(alphabet, symbols):
    full = nonet.solve(Board([0] * 256))
    puzzle = full.with_cells(digit * (index % 7 > 1) for index, digit in enumerate(full.cells))
    reading = read(drawn(puzzle, symbols=symbols))
    assert (reading.board, reading.alphabet) == (puzzle, alphabet)


def test_several_grids_come_by_rows():
    puzzles = [nonet.generate(size, seed=1) for size in (9, 6, 4, 9)]
    page = Image.new("RGB", (1140, 1140), "white")
    for number, puzzle in enumerate(puzzles):
        page.paste(drawn(puzzle), (number % 2 * 570, number // 2 * 570))
    assert [reading.board for reading in nonet.read_picture(saved(page))] == puzzles


def test_yesterdays_answer_in_small_print_is_passed_over():
    page = Image.new("RGB", (900, 600), "white")
    page.paste(drawn(P))
    page.paste(drawn(S).resize((300, 300)), (580, 250))
    assert read(page).board == PUZZLE


@pytest.mark.parametrize("kind", ["classic", "killer", "jigsaw"])
def test_our_own_books(kind):
    puzzles = [nonet.generate(kind=kind, seed=seed) for seed in range(2)]
    readings = nonet.read_picture(nonet.book(puzzles, graded=False))
    assert [reading.board for reading in readings[:2]] == puzzles
    assert [(each.progress or each.board).cells for each in readings[2:]] == [
        nonet.solve(each).cells for each in puzzles
    ]
    assert [reading.page for reading in readings] == [6, 6, 7, 7]


def test_cages_that_leave_cells_out():
    puzzle = PUZZLE.with_rules(rules.Cage([(0, 2), (0, 3), (1, 2)], 12), rules.Cage([(4, 1), (4, 2)], 8))
    assert read(nonet.render(puzzle, to="pdf")).board == puzzle


def test_coloured_entries_are_progress_even_if_wrong_and_pencil_marks_are_nothing():
    picture = drawn(
        P,
        entries={(0, 2): 4, (0, 3): 2, (8, 0): 3},
        marks={(1, 1): [2, 4, 7], (4, 4): [5], (6, 0): range(1, 10)},
        tints={(0, column): "#dde8f8" for column in range(9)},
    )
    reading = read(picture)
    assert (reading.board, reading.corrected) == (PUZZLE, ())
    assert reading.progress == Board.parse("5342" + P[4:72] + "3" + P[73:])
    assert nonet.mistakes(reading.progress, reading.board) == [(0, 3)]


@pytest.mark.parametrize(("pen", "digits"), [("black", "12347"), ("gray", "12347"), ("black", "3")])
def test_handwriting_is_progress(pen, digits):
    entries = {divmod(index, 9): S[index] for index in range(81) if P[index] == "." and S[index] in digits}
    reading = read(photographed(scrawled(drawn(P), entries, pen)))
    assert reading.board == PUZZLE
    read_entries = {cell: str(reading.progress[cell]) for cell in entries if cell not in reading.unread}
    assert read_entries.items() <= entries.items()
    assert len(reading.unread) < 3


def test_a_given_in_a_strongly_marked_cell_is_still_a_given():
    picture = drawn(P, tints={(0, 0): "#801818", (1, 5): "#801818"})
    for position in (0, 0), (1, 5):
        written(picture, at(position), 5, "white")
    assert read(picture).board == PUZZLE


@pytest.mark.parametrize(
    "puzzle", [Board.parse(changed(P, 1, 3, "5")), Board.parse(changed(P, 1, 3, "1")), AMBIGUOUS]
)
def test_a_clear_puzzle_stays_as_it_is_though_it_has_no_solution_or_many(puzzle):
    assert nonet.count_solutions(puzzle, limit=2) != 1
    reading = read(drawn(puzzle))
    assert (reading.board, reading.corrected) == (puzzle, ())


def test_givens_that_are_red_because_they_clash_are_still_givens():
    typo = Board.parse(changed(P, 1, 3, "5"))
    assert read(nonet.render(typo, to="pdf")).board == typo


def test_a_worn_digit_is_read_right_or_refused_and_a_correction_is_reported():
    """The 8 in r3c3 fades into a 3, which the puzzle excludes, and in the end clearly is one."""
    eight, three = drawn(P), drawn(changed(P, 3, 3, "3"))
    corrections = 0
    for share in (0.3, 0.5, 0.55, 0.6):
        data = saved(Image.blend(eight, three, share).filter(ImageFilter.GaussianBlur(1.5)))
        reading = read(data)
        assert reading.board == PUZZLE
        assert reading.corrected in ((), ((2, 2),))
        if reading.corrected:
            corrections += 1
            try:
                assert nonet.read_picture(data, correct=False)[0].board[2, 2] == 3
            except nonet.UnclearPicture as error:
                assert error.doubtful == ((0, 1), (2, 2))  # With the 3 that it clashes with.
    assert corrections
    assert read(Image.blend(eight, three, 0.9)).board[2, 2] == 3


def test_a_refusal_names_the_cells_and_holds_the_grid_as_read():
    page = Image.new("RGB", (1140, 570), "white")
    page.paste(drawn(P))
    page.paste(blotted(drawn(P), (0, 0)), (570, 0))
    with pytest.raises(nonet.UnclearPicture, match="grid 2: cannot be sure of r1c1;") as caught:
        nonet.read_picture(saved(page))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.board, error.doubtful) == (Board.parse("." + P[1:]), ((0, 0),))
    assert Board.parse(str(error).rpartition(" ")[2]) == error.board
    assert error.readings[0].board == PUZZLE


@pytest.mark.parametrize(
    "rule",
    [
        rules.Thermo([(1, 1), (1, 2), (2, 3), (2, 4)]),
        rules.Arrow([(0, 0), (1, 1), (1, 2)]),
        rules.Diagonal(),
        rules.Difference([(0, 1), (0, 2)]),
        rules.Even([(1, 1)]),
        rules.Quadruple([(0, 0), (0, 1), (1, 0), (1, 1)], [3, 5]),
        rules.Windoku(),
        rules.AntiKing(),
        rules.Sandwich([(0, column) for column in range(9)], 12),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_clues_that_are_not_read_are_unapplied(rule):
    board = read(nonet.render(AMBIGUOUS.with_rules(rule), to="pdf")).board
    assert board.applied == AMBIGUOUS
    with pytest.raises(nonet.UnappliedRules):
        nonet.solve(board)


def test_a_line_is_unapplied_even_where_the_digits_settle_the_puzzle():
    board = read(nonet.render(PUZZLE.with_rules(rules.Renban([(2, 3), (2, 4), (2, 5)])), to="pdf")).board
    assert (board.applied, board.unapplied) == (PUZZLE, ("drawn line at r3c4",))


def test_each_line_has_its_own_cells_in_order_from_its_bulb():
    paths = [((2, 4), (1, 4), (0, 3), (0, 2), (1, 2)), ((2, 6), (1, 7), (1, 8), (2, 8))]
    board = read(nonet.render(AMBIGUOUS.with_rules(*map(rules.Thermo, paths)), to="pdf")).board
    assert [part.cells for part in board.unapplied_parts if part.kind == "drawn line"] == paths


def crossword():
    picture = drawn(
        Board([0] * 169, box=(1, 13)), tints={divmod(cell, 13): "black" for cell in range(2, 169, 5)}
    )
    for number, cell in enumerate(range(0, 169, 5), 1):
        written(picture, at(divmod(cell, 13), 0.2, 0.2), number, size=13)
    return picture


def prose():
    picture = Image.new("RGB", (500, 500), "white")
    ImageDraw.Draw(picture).multiline_text(
        (20, 20), "Fill in all 81 cells with 1 to 9 so that\n" * 16, "black", font_size=25
    )
    return picture


NO_PUZZLE = {
    "blank": lambda: Image.new("RGB", (300, 200), "white"),
    "one pixel": lambda: Image.new("RGB", (1, 1)),
    "a strip": lambda: Image.new("RGB", (5000, 2), "white"),
    "prose": prose,
    "crossword": crossword,
    "a row cut off": lambda: drawn(P).crop((0, 0, 560, MARGIN + 8 * CELL - 8)),
    "two thirds each way": lambda: drawn(P).crop((0, 0, MARGIN + 6 * CELL + 25, MARGIN + 6 * CELL + 25)),
}


@pytest.mark.parametrize("name", NO_PUZZLE)
def test_a_picture_without_a_whole_grid_says_so(name):
    with pytest.raises(nonet.ParseError, match="shows no whole Sudoku grid"):
        read(NO_PUZZLE[name]())


@pytest.mark.parametrize("layout", ["samurai", "twodoku"])
def test_one_of_some_overlapping_grids_is_not_taken_for_a_puzzle(layout):
    shape = Board.parse(nonet.generate(kind=layout, seed=0))
    with pytest.raises(nonet.ParseError, match="shows no whole Sudoku grid"):
        read(nonet.render(shape, to="pdf"))
