"""Ways of writing a 9x9 down. Each of `FORMS` turns a line of 81 cells into the text of a file."""

import json
import re

from support import P, S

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
    "hodoku": lambda g: f":0000:x:{g.replace('.', '+4', 1)}::214:\n",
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
    "markdown with labels": lambda g: (
        text(["|   | " + " | ".join("123456789") + " |", "|---" * 10 + "|"])
        + text(f"| {label} | {row} |" for label, row in zip("ABCDEFGHI", rows(g, " ", " | "), strict=True))
    ),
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
