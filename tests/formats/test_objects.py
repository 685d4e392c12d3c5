"""Python objects in, and a solution in the same form out."""

import copy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from support import P, S

import nonet
from nonet import Board, ParseError
from nonet.formats import parse_with_form


def rows(grid):
    return [grid[start : start + 9] for start in range(0, 81, 9)]


def nested(grid, kind=int, blank=0):
    return [[blank if cell == "." else kind(cell) for cell in row] for row in rows(grid)]


FORMS = {
    "line": str,
    "bytes": str.encode,
    "rows": rows,
    "tuple of rows": lambda g: tuple(rows(g)),
    "rows with zeros": lambda g: rows(g.replace(".", "0")),
    "rows with spaces": lambda g: rows(g.replace(".", " ")),
    "spaced rows": lambda g: [" ".join(row) for row in rows(g)],
    "comma rows": lambda g: [",".join(row) for row in rows(g.replace(".", "0"))],
    "byte rows": lambda g: rows(g.encode()),
    "strings": lambda g: nested(g, str, "."),
    "empty strings": lambda g: nested(g, str, ""),
    "strings and None": lambda g: nested(g, str, None),
    "integers": nested,
    "integers and None": lambda g: nested(g, int, None),
    "integers and dots": lambda g: nested(g, int, "."),
    "minus one": lambda g: nested(g, int, -1),
    "floats": lambda g: nested(g, float, float("nan")),
    "fractions": lambda g: nested(g, Fraction),
    "numpy integers": lambda g: nested(g, np.int16, np.int16(0)),
    "tuples": lambda g: tuple(map(tuple, nested(g))),
    "flat": lambda g: [cell for row in nested(g) for cell in row],
    "flat strings": list,
    "list of arrays": lambda g: list(np.array(nested(g), np.uint8)),
    **{
        dtype: lambda g, dtype=dtype: np.array(nested(g), dtype)
        for dtype in ("u1", ">i4", "f2", "U1", "S1", "O")
    },
    "flat array": lambda g: np.array(nested(g)).ravel(),
    "strided array": lambda g: np.asfortranarray(np.repeat(nested(g), 2, axis=1))[:, ::2],
    "array of rows": lambda g: np.array(rows(g)),
}


def described(value):
    if isinstance(value, np.ndarray):
        return "array", value.dtype, value.tolist()
    if isinstance(value, list | tuple):
        return type(value), [described(item) for item in value]
    return type(value), str(value)


@pytest.mark.parametrize("form", FORMS)
def test_a_solution_has_the_form_of_its_puzzle(form):
    puzzle = FORMS[form](P)
    before = described(copy.deepcopy(puzzle))
    assert described(nonet.solve(puzzle)) == described(FORMS[form](S))
    assert described(puzzle) == before


def test_a_masked_array_and_a_data_frame():
    assert nonet.solve(np.ma.masked_equal(nested(P, blank=77), 77)).tolist() == nested(S)
    frame = pytest.importorskip("pandas").DataFrame(nested(P, blank=None), columns=list("abcdefghi"))
    solved = nonet.solve(frame)
    assert (list(solved.columns), solved.to_numpy().tolist()) == (list("abcdefghi"), nested(S))


def test_lines_of_a_file_with_their_rulings():
    lines = [f"{row[:3]}|{row[3:6]}|{row[6:]}\n" for row in rows(P)]
    assert nonet.solve([*lines[:3], "---+---+---\n", *lines[3:6], "-----------\n", *lines[6:], "\n"]) == rows(
        S
    )


def test_sets_are_candidates():
    grid = nested(P)
    grid[0][2] = {1, 4}
    assert str(Board.parse(grid)) == "53[14]" + P[3:]
    assert nonet.solve(grid) == nested(S)


def test_decoded_json():
    assert nonet.solve({"puzzle": nested(P)}) == S


def cyclic(size):
    side = round(size**0.5)
    return [(row * side + row // side + column) % size + 1 for row in range(size) for column in range(size)]


@pytest.mark.parametrize("symbols", ["0123456789ABCDEF", "ABCDEFGHIJKLMNOP", "123456789ABCDEFG"])
def test_a_solution_keeps_the_alphabet(symbols):
    solution = "".join(symbols[digit - 1] for digit in cyclic(16))
    puzzle = "..." + solution[3:]
    assert nonet.solve(puzzle) == solution
    assert "".join(nonet.solve([puzzle[at : at + 16] for at in range(0, 256, 16)])) == solution
    assert "".join(nonet.solve(list(puzzle.lower()))) == solution.lower()


def test_an_array_too_narrow_for_its_solution_is_widened():
    solution = Board(cyclic(144))
    _, in_same_form = parse_with_form(np.zeros((144, 144), np.int8))
    assert tuple(in_same_form(solution).ravel()) == solution.cells


def with_cell(value):
    grid = nested(P)
    grid[1][2] = value
    return grid


def containing_itself():
    grid = []
    grid.append(grid)
    return grid


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (None, "found NoneType"),
        (5, "found int"),
        (Path("puzzles.txt"), "nonet.read takes files"),
        ([], "empty"),
        ([[]], "1 rows? of 0 cells"),
        (rows(P)[:8], "8 rows of 9 cells"),
        ([*rows(P), rows(P)[0]], "10 rows of 9 cells"),
        ([P[:8], P[8:18], *rows(P)[2:]], "row 1 has 8 cells, 9 expected"),
        (["abcdefghi", *rows(P)[1:]], "r1c1: 'a'"),
        ([P] * 81, "solve_many"),
        (list(P[:80]), "80 cells found, 81 expected"),
        ([*nested(P)[:8], [0] * 8], "row 9 has 8 cells, 9 expected"),
        ([*nested(P)[:8], 5], "row 9 is int"),
        ([0] * 80, "80 cells found, 81 expected"),
        (with_cell(10), "r2c3: 10 is not a digit"),
        (with_cell("12"), "r2c3: '12'"),
        (with_cell(-2), "r2c3: '-2'"),
        (with_cell(10**5000), "r2c3"),
        (with_cell(2.5), "r2c3"),
        (with_cell(float("inf")), "r2c3"),
        (with_cell(True), "r2c3"),
        (with_cell(1j), "r2c3"),
        (with_cell([1]), "r2c3"),
        (with_cell({"a"}), "r2c3"),
        (with_cell(object()), "r2c3"),
        (np.zeros((9, 9), bool), "r1c1"),
        (np.zeros((9, 9, 9), int), "r1c1"),
        (np.array(5), "found ndarray"),
        (np.broadcast_to(0, (10**5, 10**5)), "limit"),
        (range(10**12), "limit"),
        (containing_itself(), "r1c1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(puzzle, cause):
    with pytest.raises(ParseError, match=cause):
        Board.parse(puzzle)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"box": (2, 3)}, "81 cells found, 36 expected"),
        ({"box": 3}, "two whole numbers"),
        ({"box": (0, 9)}, "tile no grid"),
        ({"format": "pdf"}, "choose from line"),
        ({"alphabet": "AAB"}, "no alphabet"),
        ({"alphabet": "0-F"}, "has 16 symbols"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(ParseError, match=cause):
        Board.parse(P, **options)
