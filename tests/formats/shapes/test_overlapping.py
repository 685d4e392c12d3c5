import io
import json
import random

import numpy as np
import pytest
from support import P

import nonet
from nonet import Board, Layout, ParseError
from nonet.formats import records_in_text, write
from nonet.layout_specs import NAMED, layout_from

CELLS = {
    "twodoku": 153, "twodoku-mirrored": 153, "twin-side": 135, "butterfly": 144, "flower": 189,
    "sohei": 288, "windmill": 333, "gattai-8": 576, "shogun": 783, "sumo": 909, "clueless-1": 729,
    "clueless-2": 729, "samurai": 369, "small-samurai": 76,
}  # fmt: skip
CORNERS = [(0, 0), (0, 12), (12, 0), (12, 12), (6, 6)]


def puzzle_on(layout, share=0.6):
    solution = nonet.solve(Board([0] * len(layout.positions), layout=layout))
    draw = random.Random(1)
    return solution.with_cells(digit * (draw.random() < share) for digit in solution.cells)


@pytest.fixture(scope="module")
def samurai():
    return nonet.generate(kind="samurai", seed=1, minimal=False)


def canvas(board, blank=".", hole="#", between=""):
    table = {".": blank, "#": hole}
    return [between.join(filter(None, (table.get(cell, cell) for cell in row))) for row in board.rows()]


def text(lines):
    return "\n".join(lines) + "\n"


def grids_of(board, corners):
    return ["".join(row[left : left + 9] for row in board.rows()[top : top + 9]) for top, left in corners]


def janko(board, kind, *more):
    size = [f"rows {board.layout.height}", f"cols {board.layout.width}"]
    return text(
        [
            "begin",
            f"puzzle sudoku, {kind}",
            "author A",
            *size,
            "problem",
            *canvas(board, "-", "-", " "),
            *more,
            "end",
        ]
    )


@pytest.mark.parametrize("name", NAMED)
def test_each_named_layout_reads_stated_and_as_written(name):
    layout = layout_from(name)
    assert len(layout.positions) == CELLS[name]
    board = puzzle_on(layout)
    assert Board.parse(janko(board, name)) == Board.parse(str(board)) == board
    assert Board.parse(text(canvas(board, "0", "0")), layout=name) == board
    for form in ("line", "rows", "grid", "csv", "json"):
        assert list(nonet.read(io.StringIO(f"{write(board, form)}\n" * 2))) == [board] * 2


@pytest.mark.parametrize(
    ("blank", "hole", "between"),
    [
        ("0", ".", ""),
        (".", " ", ""),
        (".", " ", " "),
        ("*", "", ""),
        ("0", "0", ""),
        ("-", "-", " "),
        ("0", "-1", ","),
        (".", "#", "\t"),
    ],
)
def test_a_samurai_is_told_in_each_form(samurai, blank, hole, between):
    rows = canvas(samurai, blank, hole, between)
    for form in (text(rows), text(["Monday", "21 21", *map(str.rstrip, rows)]).replace("\n", "\r\n"), rows):
        assert Board.parse(form) == samurai
    if hole != " ":
        assert Board.parse(between.join(rows)) == samurai


def test_a_samurai_among_other_puzzles(samurai):
    lines = [P, str(samurai), P, *samurai.rows(), "", *Board.parse(P).rows()]
    assert [len(board.cells) for board in nonet.read(io.StringIO(text(lines)))] == [81, 369, 81, 369, 81]


def test_a_solution_comes_in_the_same_form(samurai):
    solution = nonet.solve(samurai, unique=True)
    assert nonet.solve(canvas(samurai, "0", ".")) == canvas(solution, hole=".")
    assert nonet.solve(canvas(samurai, "*", "")) == canvas(solution, hole="")
    assert Board.parse(nonet.solve(text(samurai.rows()))) == solution
    puzzle, solved = (
        np.array([[*map(int, row)] for row in canvas(each, "0", "0")], np.int8)
        for each in (samurai, solution)
    )
    answer = nonet.solve(puzzle)
    assert (answer.dtype, answer.tolist()) == (np.int8, solved.tolist())
    assert nonet.solve(puzzle.tolist()) == solved.tolist()
    assert Board.parse(json.dumps({"puzzle": puzzle.tolist()})) == samurai
    many = nonet.solve_many(np.array([puzzle, puzzle]))
    assert many.solutions.tolist() == [list(solution.cells)] * 2
    assert nonet.check_many(many.solutions, [samurai] * 2).all()
    assert nonet.check_many(np.array([solved, puzzle]), [samurai] * 2).tolist() == [True, False]


def test_doubt_is_refused_with_the_flag_that_settles_it(samurai):
    rows = canvas(samurai, ".", ".")
    clashing = ["55" + rows[0][2:], *rows[1:]]
    with pytest.raises(ParseError, match="with a clash; pass --layout samurai or --box 3x7"):
        Board.parse(text(clashing))
    assert nonet.find_clashes(Board.parse(text(clashing), layout="samurai"))
    assert Board.parse(text(rows), box=(3, 7)).size == 21

    sparse = np.zeros((21, 21), int)
    sparse[0, 0] = sparse[0, 20] = 1
    with pytest.raises(ParseError, match="--layout samurai"):
        Board.parse(sparse)

    twodoku = Board([0] * 153, layout=layout_from("twodoku"))
    with pytest.raises(ParseError, match="--layout twodoku or --layout twodoku-mirrored"):
        Board.parse(text(canvas(twodoku, hole="")))
    assert Board.parse(text(map(str.rstrip, canvas(twodoku, hole=" ")))) == twodoku


def test_a_large_sudoku_stays_one():
    for size in (12, 15, 21):
        board = nonet.generation.random_fill(size, 0.4, seed=1)
        low = board.with_cells(digit * (digit < 10) for digit in board.cells)
        for each in (board, low, Board([0] * size**2)):
            assert Board.parse(write(each, "rows")) == each


def test_faults_name_their_place(samurai):
    rows = canvas(samurai, "0", ".")
    with pytest.raises(ParseError, match="r1c10 is a hole, but holds '4'"):
        Board.parse(text([rows[0][:9] + "4" + rows[0][10:], *rows[1:]]), layout="samurai")
    with pytest.raises(ParseError, match="row 3 has 20 cells, 18 or 21 expected"):
        Board.parse(text([*rows[:2], rows[2][1:], *rows[3:]]), layout="samurai")
    with pytest.raises(ParseError, match="81 cells found, 135 expected for the layout twin-side"):
        Board.parse(P, layout="twin-side")
    with pytest.raises(ParseError, match="reads as 9x9, and not as samurai"):
        Board.parse(".AntiKnight.", layout="samurai")
    with pytest.raises(ParseError, match="no layout is called 'samuri'"):
        Board.parse(P, layout="samuri")
    with pytest.raises(ParseError, match="'killer'"):
        Board.parse(janko(samurai, "killer"))
    assert Board.parse(janko(samurai, "samurai", "areas", "1 2")).unapplied == ("the field 'areas'",)


def test_any_corners():
    board = puzzle_on(Layout.overlapping([(0, 0), (3, 6)]))
    for layout in ("r1c1+r4c7", "(0,0), (3,6)", "1,1 4,7", [(0, 0), (3, 6)], board.layout):
        assert Board.parse(text(board.rows()), layout=layout) == board
    assert Board.parse(write(board, "rows")) == board
    with pytest.raises(ParseError, match=r"no named layout.*--layout"):
        Board.parse(text(board.rows()))


def test_a_list_of_grids(samurai):
    solution = nonet.solve(samurai)
    lines = grids_of(solution, CORNERS)
    assert len(list(nonet.read(io.StringIO(text(lines))))) == 5
    assert Board.parse(text(lines[::-1]), layout="samurai") == Board.parse(lines, layout=CORNERS) == solution
    blocks = [row for line in lines for row in [*Board.parse(line).rows(), ""]]
    assert Board.parse(text(blocks), layout="samurai") == solution
    with pytest.raises(ParseError, match=r"is '\d' in one grid and '\d' in another"):
        Board.parse([lines[0], *lines[1:4], lines[4][::-1]], layout=CORNERS)
    lone_clues = [f"{'.' * 40}{digit}{'.' * 40}" for digit in range(1, 6)]
    with pytest.raises(ParseError, match=r"several orders.*--layout r1c1\+r1c13"):
        Board.parse(text(lone_clues), layout="samurai")


def test_stored_answers_are_read(samurai):
    solution = nonet.solve(samurai)
    names = ["nw", "ne", "sw", "se", "center"]
    puzzles, answers = (
        [np.reshape(Board.parse(line).cells, (9, 9)).tolist() for line in grids_of(each, CORNERS)]
        for each in (samurai, solution)
    )
    grids = {name: {"grid": p, "solution": a} for name, p, a in zip(names, puzzles, answers, strict=True)}
    for form in (
        json.dumps({"mode": "samurai", "grids": grids}, indent=1),
        janko(samurai, "samurai", "solution", *canvas(solution, hole="-", between=" "), "moves", "Z1;aa,1;"),
        f"puzzle,solution\n{samurai},{''.join(canvas(solution, hole=''))}\n",
        json.dumps({"variant": "samurai", "puzzle": samurai.rows(), "solution": solution.rows()}),
    ):
        [record] = records_in_text(form)
        assert (record.board, record.answer, record.warnings) == (samurai, solution, ())


def test_published_puzzles_have_their_solutions(shared):
    folder = shared / "corpus" / "variants" / "overlapping"
    for row in map(json.loads, (folder / "index.jsonl").read_text().splitlines()):
        [board] = nonet.read(folder / row["file"])
        assert board.rows() == row["canonical"].split()
        solutions = [solution.rows() for solution in nonet.iter_solutions(board)]
        assert solutions == ([row["solution"].split()] if row["checked"] == "unique" else [])


def test_a_list_in_json_is_read_on_a_stated_layout():
    rows, board = [[0, 1, 0], [3, 0, 0]], Board([0, 1, 0, 3, 0, 0], layout=Layout.rectangle(2, 3))
    for text in json.dumps(rows), json.dumps(rows, indent=1), json.dumps(rows[0] + rows[1]):
        assert Board.parse(text, layout="2x3") == board
    assert Board.parse("[23]1.\n3..", layout="2x3") == board.with_candidates([[2, 3]] + [None] * 5)
