"""Every way of writing a puzzle down reads as that puzzle, and a damaged one never reads as another."""

import json
import re

import pytest
from support import P, S, changed

from nonet import Board, NonetWarning, ParseError
from nonet.formats import records_in_text

Q = "".join(P[column::9] for column in range(9))
HOLLOW = "." * 9 + P[9:36] + "." * 9 + P[45:]
SMALL = ".....1..1.43.31."


def rows(grid=P, blank=".", between="", side=9):
    grid = [blank if cell == "." else cell for cell in grid]
    return [between.join(grid[start : start + side]) for start in range(0, len(grid), side)]


def text(lines):
    return "\n".join(lines) + "\n"


def drawn(grid=P, blank=".", between=" ", bar=" | ", ruling="------+-------+------", edge="", frame=None):
    lines = [
        edge + bar.join(between.join(row[at : at + 3]) for at in (0, 3, 6)) + edge[::-1]
        for row in rows(grid, blank)
    ]
    lines = [*lines[:3], ruling, *lines[3:6], ruling, *lines[6:]]
    return text([frame, *lines, frame] if frame else lines)


def framed(grid=P, blank="."):
    return drawn(grid, blank, ruling="+-------" * 3 + "+", edge="| ", frame="+-------" * 3 + "+")


def starred(grid):
    return drawn(grid, between="", bar="|", ruling="|---+---+---|", edge="|", frame="*-----------*")


def ruled(grid=P):
    line = "├" + "───┼" * 8 + "───┤"
    return text([line, *(part for row in rows(grid, " ", " │ ") for part in (f"│ {row} │", line))])


def nested(grid=P, blank=0):
    return [[blank if cell == "." else int(cell) for cell in row] for row in rows(grid)]


FORMS = {
    "line": lambda g: g + "\n",
    **{f"blank {mark}": lambda g, mark=mark: g.replace(".", mark) + "\n" for mark in "0_*xX-? "},
    "remark": lambda g: f"{g} # no. 12, 30 clues ...\n",
    "close remark": lambda g: f"{g}#{S}\n",
    "rating": lambda g: f"{g} ED=7.1/1.2/1.2\n",
    "label first": lambda g: f"Puzzle #3: {g}\n",
    "decimal hash": lambda g: f"123456789012 {g.replace('.', '0')}  2.5\n",
    "long hash": lambda g: f"{'1234' * 16} {g}\n",
    "count and answer": lambda g: f"{g}:1:{S}\n",
    "quoted": lambda g: f'"{g}",\n',
    "hodoku": lambda g: f":0000:x:{g.replace('.', '+4', 1)}:214::\n",
    "rows on a line": lambda g: " ".join(rows(g)) + "\n",
    "slashes": lambda g: "/".join(rows(g)) + "\n",
    "barred line": lambda g: "|".join(rows(g, "0")) + "\n",
    "spaced line": lambda g: " ".join(g) + "\n",
    "comma line": lambda g: ",".join(g.replace(".", "0")) + "\n",
    "rows": lambda g: text(rows(g)),
    "dash rows": lambda g: text(rows(g, "-")),
    "space rows": lambda g: text(rows(g, " ")) if g != HOLLOW else text(rows(g)),
    "spaced rows": lambda g: text(rows(g, "0", " ")),
    "spaced dashes": lambda g: text(rows(g, "-", " ")),
    "indented": lambda g: text("\t" + row for row in rows(g, ".", " ")),
    "double spaced": lambda g: text(row + "\n" for row in rows(g)),
    "row remarks": lambda g: text(f"{row}  # row {n}" for n, row in enumerate(rows(g))),
    "triples": lambda g: drawn(g, "0", "", " ", ""),
    "open": drawn,
    "open dashes": lambda g: drawn(g, "-"),
    "open spaces": lambda g: text(map(str.rstrip, drawn(g, " ").splitlines())),
    "compact spaces": lambda g: drawn(g, " ", "", "|", "---+---+---"),
    "columns": lambda g: text([",".join(f"c{n}" for n in range(81)), ",".join(g).replace(".", "")]),
    "exponents": lambda g: re.sub(r"\d", r"\g<0>.000e+00", text(rows(g, "0", " "))),
    "numbered table": lambda g: f"id,puzzle\n#1,{g}\n",
    "markdown table": lambda g: f"| puzzle | solution |\n|---|---|\n| {g} | {S} |\n",
    "compact bars": lambda g: drawn(g, ".", "", "|", "-" * 11),
    "rulings like rows": lambda g: drawn(g, ".", "", "|", "---|---|---"),
    "framed": framed,
    "framed spaces": lambda g: framed(g, " "),
    "every cell ruled": ruled,
    "markdown": lambda g: (
        text(["| " + " | ".join("ABCDEFGHI") + " |", "|---" * 9 + "|"])
        + text(f"| {row} |" for row in rows(g, "", " | "))
    ),
    "labelled": lambda g: text(["  1 2 3 4 5 6 7 8 9", *map("{} {}".format, "ABCDEFGHI", rows(g, ".", " "))]),
    "titled": lambda g: text(["Grid 07", *rows(g, "0")]),
    "underlined": lambda g: text(["Sudoku 12", "---------", *rows(g)]),
    "dated": lambda g: text(["2024-01-15", *rows(g)]),
    "forum tags": lambda g: f"[code]\n{framed(g)}[/code]\n",
    "sadman": lambda g: text(["#A Me", "[Puzzle]", *rows(g), "[State]", *rows(S), "[Colours]", "1,2"]),
    "instance": lambda g: text(["3", "1", *(row + "\t" for row in rows(g, "-1", "\t"))]),
    "sheet": lambda g: text(rows(g, "", ",")),
    "sheet of zeros": lambda g: text(rows(g, "0", ", ")),
    "semicolons": lambda g: text(rows(g, "", ";")),
    "tabs": lambda g: text(rows(g, "", "\t")),
    "pipes": lambda g: text(rows(g, "", "|")),
    "floats": lambda g: re.sub(r"\d", r"\g<0>.0", text(rows(g, "", ","))),
    "decimal commas": lambda g: re.sub(r"\d", r"\g<0>,0", text(rows(g, "0", ";"))),
    "quoted sheet": lambda g: text('"' + row + '"' for row in rows(g, "", '","')),
    "titled sheet": lambda g: text(["Sudoku,,,,,,,,", *rows(g, "", ",")]),
    "data frame": lambda g: text([",0,1,2,3,4,5,6,7,8", *map("{},{}".format, range(9), rows(g, "0", ","))]),
    "table": lambda g: f"id,puzzle,solution,clues\n7,{g},{S},30\n",
    "answer column first": lambda g: f"Solution;Quiz\n{S};{g}\n",
    "list in a table": lambda g: f'board,level\n"{nested(g)}",3\n',
    "grid in a table": lambda g: f'puzzle,level\n"{text(rows(g))}",3\n',
    "json": lambda g: json.dumps(nested(g)) + "\n",
    "pretty json": lambda g: json.dumps(nested(g, None), indent=2) + "\n",
    "flat json": lambda g: json.dumps(sum(nested(g), [])) + "\n",  # noqa: RUF017
    "json strings": lambda g: json.dumps([list(row) for row in rows(g)]) + "\n",
    "json rows": lambda g: json.dumps(rows(g), indent=1) + "\n",
    "json object": lambda g: json.dumps({"id": 1, "Puzzle": g, "solution": S}) + "\n",
    "json wrapper": lambda g: json.dumps({"new": {"grids": [{"value": nested(g)}]}}, indent=1) + "\n",
    "python": lambda g: "board = [  # 1 2 3\n" + text(f"    {row}," for row in nested(g, None)) + "]\n",
    "tuples": lambda g: f"{tuple(map(tuple, nested(g, -1)))}\n",
    "printed rows": lambda g: text(map(str, nested(g))),
    "printed array": lambda g: "[[" + "]\n [".join(rows(g, "0", " ")) + "]]\n",
    "printed floats": lambda g: "[[" + ".]\n [".join(rows(g, "0", ". ")) + ".]]\n",
    "array repr": lambda g: f"array({nested(g)}, dtype=int8)\n",
    "java": lambda g: "int[][] grid = {\n" + text(f"  {{{row}}}," for row in rows(g, "0", ",")) + "};\n",
    "minizinc": lambda g: (
        "% 1 2\nx = array2d(1..n, 1..n, [\n% 5\n" + ",\n".join(rows(g, "_", ", ")) + "]);\nn = 9;\n"
    ),
    "minizinc rows": lambda g: "n = 9;\nstart = [|" + "|\n".join(rows(g, "0", ", ")) + "|];\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("grid", [P, HOLLOW], ids=["usual", "empty rows"])
def test_each_form(outcomes, form, grid):
    assert outcomes(FORMS[form](grid)) == [grid]
    assert str(Board.parse(FORMS[form](grid))) == grid


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("between", ["", "\n"])
def test_each_form_twice(outcomes, form, between):
    assert outcomes(FORMS[form](P) + between + FORMS[form](Q)) == [P, Q]


@pytest.mark.parametrize("form", ["rows", "open", "framed", "titled", "sheet", "tabs", "every cell ruled"])
def test_a_grid_with_a_row_missing_borrows_none(outcomes, form):
    lines = FORMS[form](P).splitlines()
    for index in (
        index for index, line in enumerate(lines) if re.search(r"[1-9]", line) and "Grid" not in line
    ):
        cut = 2 if form == "every cell ruled" else 1
        first, *others = outcomes(text(lines[:index] + lines[index + cut :]) + "\n" + FORMS[form](Q))
        assert "8 rows of 9 cells found, 9 rows expected" in first
        assert others == [Q]


@pytest.mark.parametrize("row", range(9))
def test_a_short_row_is_named(outcomes, row):
    lines = rows()
    lines[row] = lines[row][:-1]
    message = f"line 1: row {row + 1} (line {row + 1}) has 8 cells, 9 expected"
    assert outcomes(text([*lines, "Grid 2", *rows(Q)])) == [message, Q]


def test_damaged_labels_do_not_make_a_10x10(outcomes):
    (message,) = outcomes(FORMS["data frame"](P).replace(",0,1,", ",a,1,", 1))
    assert message.startswith("line 1: ")


def test_a_puzzle_in_pieces_is_not_replaced_by_its_answer(outcomes):
    (message,) = outcomes(f"{P[:40]} {P[41:]}:1:{S}")
    assert "an answer with no puzzle" in message


def test_a_row_too_many(outcomes):
    assert outcomes(text([*rows(), rows()[0]])) == ["line 1: 10 rows of 9 cells found, 9 rows expected"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (P[:-1], "80 cells found, 81 expected"),
        (P + "1", "82 cells found, 81 expected"),
        (P[:64], "64 cells found, 81 expected"),
        (P[:20], "20 cells found, 81 expected"),
        (P[:9], "9 cells found, 81 expected"),
        ("123", "3 cells found, 81 expected"),
        (changed(P, 2, 3, "Z"), "r2c3: 'Z' is neither a blank nor in 1-9"),
        (changed(P, 2, 3, "\0"), r"r2c3: '\x00'"),
        (f"{P[:-1]},{S}", "80 cells found, 81 expected"),
        ("5.3E+80", "spreadsheet has rounded"),
        (f"5,30070E+80;{S}", "spreadsheet has rounded"),
        (Q.replace(".", "0")[2:].replace("0", "1", 1), "leading zeros"),
        ("not a puzzle", "'not a puzzle' is not a puzzle"),
        ("!!!", "'!!!' is not a puzzle"),
        ("\0\1\2" * 9, r"'\x00\x01"),
        ("[bold]", "line 2: "),
        ("garbage", "'garbage' is not a puzzle"),
        ("\x1b[31mred", r"'\x1b[31mred' is not a puzzle"),
        ("error: unreadable", "is not a puzzle"),
        ("[1, 2", "is missing"),
        ('{"puzzle": "', "is missing"),
    ],
)
def test_a_bad_line_in_a_list_is_one_failure(outcomes, line, cause):
    first, bad, again, last = outcomes(text([P, line, line, Q]))
    assert (first, last) == (P, Q)
    assert bad.startswith("line 2: ") and cause in bad
    assert again.startswith("line 3: ")


def test_a_short_first_line_borrows_nothing(outcomes):
    assert outcomes(text([P[:-1], P])) == ["line 1: 80 cells found, 81 expected", P]


def test_captions_and_statistics_in_a_list(outcomes):
    assert outcomes(text(["My list 2", P, "Number of Guesses: 0", "-" * 30, "Puzzle 2", "", Q])) == [P, Q]


def test_a_smaller_board_in_a_list_may_be_a_cut_line():
    _, small = records_in_text(text([P, SMALL]))
    assert str(small.board) == SMALL
    assert "cut short" in small.warnings[0]


@pytest.mark.parametrize("header", ["", "puzzle,solution\n"])
@pytest.mark.parametrize("puzzle", ["", "0", "oops", P[:-3], f"{P[:40]} {P[41:]}", "5.3E+80"])
def test_an_answer_is_never_taken_for_its_lost_puzzle(outcomes, header, puzzle):
    first, bad, last = outcomes(f"{header}{P},{S}\n{puzzle},{S}\n{Q},{S}\n")
    assert (first, last) == (P, Q)
    assert bad.startswith("line ")


@pytest.mark.parametrize("header", ["", "quizzes,solutions\n"])
def test_stored_answers(header):
    good, short = records_in_text(f"{header}{P},{S}\n{Q},{S[:-1]}\n")
    assert (str(good.answer), good.answer_error) == (S, None)
    assert (str(short.board), short.answer) == (Q, None)
    assert "80 cells found" in str(short.answer_error)


@pytest.mark.parametrize("answer", [S, f"{S}.0", f"{S[0]}.{S[1:]}E+80", f'"{int(S):,}"'])
def test_an_answer_printed_as_a_number_and_a_missing_one(answer):
    good, missing = records_in_text(f"{P},{answer}\n{Q},NaN\n")
    assert (str(good.answer), str(missing.answer_error)) == (S, "the answer is missing")


def test_a_second_puzzle_on_a_line_is_not_dropped_silently():
    with pytest.warns(NonetWarning, match="taken for an answer"):
        Board.parse(f"{P} {Q}")


def test_a_word_in_a_sheet_is_named(outcomes):
    (message,) = outcomes(text(rows(P, "", ",")).replace(",9,8,", ",#REF!,8,"))
    assert message.startswith("line 1: r3c2: '#REF")


@pytest.mark.parametrize(
    "title",
    [
        "Sunday's puzzle no. 12 (2024)",
        "01/02/2024",
        "[1] Easy",
        "Sudoku, easy",
        "pack_2024_v2.txt",
        "a3f5" * 16,
    ],
)
@pytest.mark.parametrize("form", ["line", "rows", "framed", "sheet", "pretty json"])
def test_digits_in_a_title_are_no_cells(outcomes, title, form):
    assert outcomes(f"{title}\n{FORMS[form](P)}") == [P]


def test_an_answer_before_its_puzzle():
    (record,) = records_in_text(f"{S},{P}")
    assert (str(record.board), str(record.answer)) == (P, S)


def test_a_note_over_two_lines_in_a_table(outcomes):
    assert outcomes(f'puzzle,note\n{P},"two\nlines"\n{Q},"stray\n{P},x\n') == [P, Q, P]


def test_titles_and_places():
    found = records_in_text(text(["Warm-up", *rows(), "", f"{Q} # second"]), name="mine")
    assert [(record.title, str(record.place)) for record in found] == [
        ("Warm-up", "mine, line 2"),
        ("second", "mine, line 12"),
    ]


def test_spacer_rows_and_margins_in_a_sheet(outcomes):
    spacer = "," * 8
    sheet = rows(P, "", ",")
    assert outcomes(text(["Title", spacer, *sheet, *[spacer] * 40])) == [P]
    assert outcomes(text([*sheet[:4], spacer, *sheet[4:]])) == [P]
    assert outcomes(text([*sheet, spacer, *rows(HOLLOW, "", ",")])) == [P, HOLLOW]
    assert outcomes(text([spacer + ",", *("," + row for row in sheet)])) == [P]
    assert outcomes(text(row + ",,," for row in sheet)) == [P]


def test_a_sheet_whose_empty_rows_are_unclear(outcomes):
    (message,) = outcomes(text(["," * 8, *rows(HOLLOW, "", ",")]))
    assert "unclear which empty rows" in message


def test_later_states_of_a_puzzle(outcomes):
    played = changed(P, 1, 3, "4")
    assert outcomes("\n".join(map(starred, [P, played, Q]))) == [P, Q]
    assert outcomes(text([*rows(), "Solution:", *rows(S)])) == [P]
    assert outcomes("\n".join(drawn(grid, ruling="------|-------|------") for grid in (P, S))) == [P]
    assert outcomes(text([*rows(), "", *rows(S)])) == [P, S]


def test_pencilmarks_are_constraints():
    marks = [cell if cell != "." else "123456789" for cell in P]
    marks[2], marks[3], marks[5] = "*124", "26#", "u8"
    grid = text(" ".join(marks[start : start + 9]) for start in range(0, 81, 9))
    assert str(Board.parse(grid)) == "53[124][26]" + P[4:]


def test_a_doubled_digit_among_blanks_is_no_pencilmark():
    lines = rows(P, ".", " ")
    lines[0] = "53" + lines[0][1:]
    with pytest.raises(ParseError, match=r"r1c1: '53'.*--format pencilmarks"):
        Board.parse(text(lines))
    assert str(Board.parse(text(lines), format="pencilmarks")) == "[35]" + P[1:]


def test_a_character_for_each_candidate():
    line = "1.3......" + "....5...." + "." * 9 + "123456789" * 78
    assert str(Board.parse(line)) == "[13]5[]" + "." * 78
    with pytest.raises(ParseError, match="r1c1: each candidate"):
        Board.parse("3" + line[1:])
    assert Board.parse("1" + "." * 728).size == 27


def test_opensudoku(outcomes):
    saved = "".join(f"{cell}|0|0|" if cell != "." else "4|0|1|" for cell in Q)
    games = [P.replace(".", "0"), "12", f"version: 3&#10;{saved}"]
    document = text(
        ["<opensudoku>", "<name>1 2</name>", *(f'<game data="{g}"/>' for g in games), "</opensudoku>"]
    )
    assert outcomes(document) == [P, "line 4: 2 cells found, 81 expected", Q]


def test_collections_in_json(outcomes):
    for puzzles in ([P, Q], [nested(P), nested(Q)], [rows(P), rows(Q)], [{"grid": P}, {"grid": nested(Q)}]):
        for indent in (None, 1):
            assert outcomes(json.dumps(puzzles, indent=indent)) == [P, Q]
            assert outcomes(json.dumps({"name": "two", "puzzles": puzzles}, indent=indent)) == [P, Q]


def test_a_cut_json_line_spares_the_next(outcomes):
    whole = json.dumps(nested())
    bad, *others = outcomes(text([whole[:100], whole, whole]))
    assert bad.startswith("line 1: ") and others == [P, P]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(nested()[:8]), "8 rows of 9 cells"),
        (json.dumps(nested()).replace("5", "12", 1), "r1c1: 12 is not a digit"),
        (json.dumps(nested()).replace("5", "true", 1), "r1c1: expected a digit or a blank, found bool"),
        (json.dumps(nested()).replace("5", "5.5", 1), "r1c1: expected a digit or a blank, found '5.5'"),
        (json.dumps({"grid": nested(), "cages": [[1]]}), "extra rules under 'cages'"),
        (json.dumps({"answer": S}), "no puzzle under a key"),
        ('{"puzzle": 5.3e80}', "spreadsheet has rounded"),
        ("[]", "not a puzzle|empty"),
        (P + "\n" + Q, "line 2: a second puzzle"),
        ("hello", "line 1: 'hello' is not a puzzle"),
        ("", "is empty"),
    ],
)
def test_refusals(content, cause):
    with pytest.raises(ParseError, match=cause):
        Board.parse(content)


def sixteen(symbols, blank, keep=lambda index, digit: index % 7 < 4):
    digits = [(row * 4 + row // 4 + column) % 16 + 1 for row in range(16) for column in range(16)]
    digits = [digit if keep(index, digit) else 0 for index, digit in enumerate(digits)]
    return Board(digits), [symbols[digit - 1] if digit else blank for digit in digits]


@pytest.mark.parametrize(
    ("symbols", "blank", "name"),
    [
        ("0123456789ABCDEF", ".", "0-F"),
        ("0123456789abcdef", "*", "0-F"),
        ("123456789ABCDEFG", "0", None),
        ("ABCDEFGHIJKLMNOP", "-", "A-P"),
        ("abcdefghijklmnop", ".", "A-P"),
        ([str(n) for n in range(1, 17)], "0", "1-16"),
        ([f"{n:02}" for n in range(1, 17)], "..", "1-16"),
        ([str(n) for n in range(16)], ".", "0-15"),
    ],
)
def test_alphabets(symbols, blank, name):
    board, cells = sixteen(symbols, blank)
    for between in ["", " ", ","] if isinstance(symbols, str) else [" ", ","]:
        lines = [between.join(cells[start : start + 16]) for start in range(0, 256, 16)]
        for content in (text(lines), between.join(cells)):
            (record,) = records_in_text(content)
            assert (record.board, record.alphabet) == (board, name)


def test_a_zero_that_may_be_a_blank():
    board, cells = sixteen("123456789ABCDEFG", "0", lambda index, digit: digit < 16 and index % 3)
    with pytest.raises(ParseError, match=r"--alphabet 1-G .* --alphabet 0-F"):
        Board.parse("".join(cells))
    assert Board.parse("".join(cells), alphabet="1-G") == board


def test_an_alphabet_of_the_callers():
    word = P.translate(str.maketrans("123456789", "SUDOKWARE"))
    for content in (word, text(rows(word.lower())), text(rows(word, ".", " "))):
        assert str(Board.parse(content, alphabet="SUDOKWARE")) == P


def test_sixteen_lines_of_sixteen(outcomes):
    assert outcomes(text([SMALL] * 16)) == [SMALL] * 16
    sparse = text(("." * row + "1").ljust(16, ".") for row in range(16))
    (message,) = outcomes(sparse)
    assert "--format line" in message
    assert len(outcomes(sparse, format="line")) == len(outcomes(sparse, box=(2, 2))) == 16
    assert outcomes(sparse, format="rows") == outcomes(sparse, box=(4, 4)) == [sparse.replace("\n", "")]


def test_small_puzzles_beside_answers_and_labels():
    first, second = records_in_text(f"{SMALL},2431312412434312\n{SMALL} easy")
    assert (str(first.board), str(first.answer), second.title) == (SMALL, "2431312412434312", "easy")


def test_boxes_as_they_are_drawn():
    lines = ["1 . | . . | . .", ". . | . . | . .", ". . | 2 . | . .", "----+-----+----"] * 2
    assert Board.parse(text(lines)).box == (3, 2)
    assert Board.parse(text(lines), box=(2, 3)).box == (2, 3)


def test_boxes_that_would_fit_better_are_named_but_not_assumed():
    line = "1......." + "1" + "." * 27
    with pytest.warns(NonetWarning, match="--box 3x2"):
        assert Board.parse(line).box == (2, 3)
