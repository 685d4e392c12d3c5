"""Grids in programs' source, and the formats of particular Sudoku programs."""

import json
import re
from itertools import groupby

import pytest
from support import P, S, changed
from written_forms import Q, nested, rows, text

from nonet import Board, ParseError, rules
from nonet.formats import records_in_text

GIVENS = [(at // 9, at % 9, int(cell)) for at, cell in enumerate(P) if cell != "."]


def listed(row, between=",\n", blank="0", comma=", "):
    return between.join(row.format(cells) for cells in rows(P, blank, comma))


SOURCES = {
    "matlab": f"A = [{listed('{}', '; ...' + chr(10), comma=' ')}];",
    "matlab on a line": f"A = [{listed('{}', '; ', comma=' ')}]",
    "octave": f"puzzle = [{listed('{}', chr(10), 'NaN', ' ')}];",
    "octave with semicolons": f"p = [{listed('{}', '; ', 'NaN', ' ')}];",
    "prolog": f"puzzle(1, [{listed('[{}]', blank='_')}]).",
    "prolog rule": f"problem(1, P) :-\n  P = [{listed('[{}]', blank='_')}].",
    "go": "grid := [9][9]int{\n" + listed("\t{{{}}}") + ",\n}",
    "rust": f"let mut grid: Vec<Vec<u8>> = vec![\n{listed('  vec![{}]')}\n];",
    "rust array": f"const GRID: [[u8; 9]; 9] = [\n{listed('  [{}]')}\n];",
    "kotlin": f"val board = arrayOf(\n{listed('  intArrayOf({})')}\n)",
    "c#": "var grid = new int[,] {\n" + listed("  {{{}}}") + "\n};",
    "c": "static const int grid[9][9] = { /* easy */\n" + listed("  {{{}}}") + "\n};",
    "r": f"m <- matrix(c({listed('{}', blank='NA')}), nrow = 9, byrow = TRUE)",
    "r rows": f"m <- rbind({listed('c({})')})",
    "lisp": f"(defparameter *grid* '({listed('({})', chr(10), comma=' ')}))",
    "clojure": f"(def board\n  [{listed('[{}]', chr(10), comma=' ')}])",
    "ocaml": f"let grid = [|{listed('[|{}|]', ';' + chr(10), comma='; ')}|]",
    "php": f"$grid = array(\n{listed('  array({})')}\n);",
    "perl": f"my @grid = (\n{listed('  [{}]')}\n);",
    "ruby": f"@board = [{listed('[{}]', blank='nil')}].freeze",
    "fortran": f"grid = reshape((/ {listed('{}', ', &' + chr(10))} /), (/ 9, 9 /))",
    "dart": f"final grid = <List<int>>[\n{listed('  <int>[{}]')}];",
    "zig": "const grid = [9][9]u8{\n" + listed("  .{{ {} }}") + ",\n};",
    "racket": f"(define grid (list {listed('(list {})', chr(10), comma=' ')}))",
    "basic": listed("100 DATA {}", "\n", comma=","),
    "latex": text([r"\begin{sudoku}", listed("|{}|.", "\n", " ", "|"), r"\end{sudoku}"]),
    "javascript": f"const grid = {nested()};\nmodule.exports = {{grid}};",
    "toml": f'[[puzzles]]\ngrid = "{P}"\n',
    "yaml anchor": text(["grid: &easy", *(f"  - {row}" for row in rows())]),
    "yaml with a list": text([f"puzzle: {P}", "tags:", "  - easy"]),
    "essence": f"letting clues be [\n{listed('[{}]')}\n]",
    "call": f"print(solve({nested()}))",
    "numpy": f"grid = np.array([{listed('{}')}]).reshape(9, 9)",
    "script": f"import sys\n\ndigits = [1, 2, 3, 4, 5, 6, 7, 8, 9]\nboard = {nested()}\nprint(solve(board))",
    "joined strings": "String p = " + listed('"{}"', " +\n    ", ".", "") + ";",
    "long string": 'p = """' + "\n".join(rows()) + '"""',
    "yaml rows": text(["title: Easy", "grid:", *(f"  - {row}" for row in rows())]),
    "yaml numbers": text(["grid:", *(f"- {row}" for row in rows(P, "0")), "level: 2"]),
    "yaml quoted": text(["---", *(f'- "{row}"  # a row' for row in rows())]),
    "yaml in a fence": text(["```yaml", "grid:", *(f"\t- {row}" for row in rows()), "```"]),
    "json of spaced rows": json.dumps(rows(P, "0", " ")),
    "yaml spaced": text(["grid:", *(f"  - {row}" for row in rows(P, "0", " "))]),
    "yaml flow": text(["puzzle:", *(f"  - {row}" for row in nested())]),
    "yaml dump": text(["board:", *("- - " + row for row in rows(P, "null", "\n  - "))]),
    "yaml objects": text(
        ["puzzles:", "  - id: 1", "    grid: |", *(f"      {row}" for row in rows()), f"    solution: {S}"]
    ),
    "notes, not yaml": text(["Notes:", "- easy", "- Source: a book", "", *rows()]),
    "facts": text(["% Easy", *(f"given({row + 1},{column + 1},{digit})." for row, column, digit in GIVENS)]),
    "facts from 0": " ".join(f"sudoku({row}, {column}, {digit})." for row, column, digit in GIVENS),
    "facts with a side": text(
        [
            "#const n=9.",
            "num(1..9).",
            *(f"x({row + 1},{column + 1},{digit})." for row, column, digit in GIVENS),
        ]
    ),
}


def runs(grid, first_letter, between=""):
    """The digits, with a letter for each run of blanks."""
    parts = (
        chr(ord(first_letter) + len([*run]) - 1) if blank else between.join(run)
        for blank, run in groupby(grid, ".".__eq__)
    )
    return "".join(parts)


LINES = {
    "solo": f"3x3:{runs(P, 'a', '_')}",
    "solo with settings": f"3x3r2db:{runs(P, 'a', '_')}",
    "solo link": f"https://example.org/puzzles/js/solo.html#3x3%3A{runs(P, 'a', '_')}",
    "puzz.link": f"https://puzz.link/p?sudoku/9/9/{runs(P, 'g')}",
    "pzv": f"pzv.jp/p.html?sudoku_edit/9/9/{runs(P, 'g')}",
    "sudokuwiki": f"https://www.sudokuwiki.org/sudoku.htm?bd={P.replace('.', '0')}",
    "escaped link": f"https://sudokuexchange.com/play/?s={P.replace('.', '%2E')}",
    "sudoku exchange": f"https://sudokuexchange.com/play/?s={P.replace('.', '0')}&d=2",
    "sudoku-bench": json.dumps(
        {
            "puzzle_id": "a",
            "rules": "Normal sudoku rules apply.",
            "initial_board": P,
            "rows": 9,
            "visual_elements": "[]",
        }
    ),
}


@pytest.mark.parametrize("name", SOURCES | LINES)
def test_each_form_is_the_puzzle_and_no_more(name):
    for line_end in ("\n", "\r\n"):
        content = (SOURCES | LINES)[name].replace("\n", line_end)
        assert [
            (str(getattr(item, "board", item)), getattr(item, "warnings", ()))
            for item in records_in_text(content)
        ] == [(P, ())]


@pytest.mark.parametrize("name", LINES)
def test_lines_mix_in_a_list(outcomes, name):
    assert outcomes(text([Q, LINES[name], Q])) == [Q, P, Q]


def test_two_statements_on_a_line(outcomes):
    assert outcomes(f"a = {nested()}; b = {nested(Q)};") == [P, Q]


PLAYED = changed(P, 1, 3, "4")
LETTERS = P.translate(str.maketrans(".123456789", "_bcdefghij"))


def ksudoku(graph='<graph order="9" type="sudoku"/>', values=LETTERS, history=""):
    return text(
        [
            "<!DOCTYPE ksudoku>",
            "<ksudoku><game><puzzle>",
            graph,
            f"<values>{values}</values></puzzle>",
            history,
            "</game></ksudoku>",
        ]
    )


SAVES = {
    "gnome": json.dumps(
        {
            "cells": [
                {"position": [row, column], "value": digit, "fixed": (row, column) != (0, 2), "earmarks": []}
                for row, column, digit in [*GIVENS, (0, 2, 4)]
            ]
        },
        indent=2,
    ),
    "ksudoku": ksudoku(history='<history><simple-event index="2" value="4"/></history>'),
    "pzpr": text(
        ["pzprv3", "sudoku", "9", *rows(P, ".", " "), *rows("..4" + "." * 78, ".", " "), "history:{", "}"]
    ),
    "pzpr on a line": "/".join(["pzprv3/sudoku/9", *rows(P, ".", " "), *rows("..4" + "." * 78, ".", " ")]),
    "sudokuwiki": "https://www.sudokuwiki.org/sudoku.htm?bd=S9B"
    + "".join("0d" if at == 2 else "ep" if cell == "." else f"0{cell}" for at, cell in enumerate(P)),
}


@pytest.mark.parametrize("name", SAVES)
def test_saved_games(name):
    (record,) = records_in_text(SAVES[name])
    assert (str(record.board), str(record.progress)) == (P, PLAYED)


def test_opensudoku_notes_with_a_second_bar():
    cells = "".join("0|28||1|" if cell == "." else f"{cell}|0|0|" for cell in P)
    save = f'<opensudoku><game data="version: 2&#10;{cells}"/></opensudoku>'
    assert str(Board.parse(save)) == P
    with pytest.raises(ParseError, match="244 fields"):
        Board.parse(save.replace("5|0|0|", "5|0|0|0|", 1))


def test_the_variants_of_solo():
    assert Board.parse("3x2:1zi").box == (3, 2)
    assert Board.parse("2x2x:p").rules == (rules.Diagonal(), rules.Diagonal(rising=True))
    jigsaw = Board.parse(f"4j:p,{walls('1112132233243444')}")
    assert jigsaw == Board.parse({"grid": "." * 16, "regions": "1112132233243444"})
    killer = Board.parse(f"2x2k:p,{walls('AABBCDDECFFEGGHH')},3a7a5_5a5a5b7a3a")
    assert killer == Board.parse({"cages": "AABBCDDECFFEGGHH", "sums": [3, 7, 5, 5, 5, 5, 7, 3]})


def walls(labels):
    lines = [labels[at : at + 4] for at in range(0, 16, 4)] + [labels[at::4] for at in range(4)]
    edges = "".join(".|"[line[at] != line[at + 1]] for line in lines for at in range(3))
    return "".join("_abcdefgh"[len(run)] for run in edges.split("|"))


def test_the_variants_of_ksudoku():
    graph = (
        '<graph order="4" type="custom" sizeX="4" sizeY="4" sizeZ="1"><sudokugroups at="0" withblocks="1"/>'
        '<clique size="4">0 5 10 15</clique><cage operator="4" value="3" size="2"> 0 1 </cage></graph>'
    )
    assert Board.parse(ksudoku(graph, "_" * 16)).rules == (
        rules.ExtraRegion([(0, 0), (1, 1), (2, 2), (3, 3)]),
        rules.Cage([(0, 0), (0, 1)], 3),
    )


def test_links_keep_their_variant():
    assert len(Board.parse(f"https://www.sudokuwiki.org/SudokuX.aspx?bd={P}").rules) == 2
    for link, part in {
        f"https://example.org/play/{P}": "the unknown rules of the site 'https://example.org/play/'",
        f"https://www.sudokuwiki.org/jigsaw.aspx?shape=3&bd={P}": "the field 'variants: jigsaw'",
        f"https://www.sudokuwiki.org/killersudoku.aspx?bd={P}": "the field 'variants: killersudoku'",
    }.items():
        assert (str(Board.parse(link)), Board.parse(link).unapplied) == (P, (part,))


def test_yaml_keeps_its_fields():
    content = text(["variant: windoku", "grid:", *(f"  - {row}" for row in rows())])
    assert Board.parse(content).rules == (rules.Windoku(),)


def test_the_rules_of_a_logic_program_are_reported():
    board = Board.parse(SOURCES["facts"] + ":- x(I,I,N), x(J,J,N), I < J.")
    assert board.unapplied == ("the program's rules ':- x(I,I,N), x(J,J,N), I < J.'",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SOURCES["matlab"].replace("6 0 0 1 9 5 0", "6 0 0 1 9 5"), "row 2 has 8 cells"),
        (SOURCES["yaml rows"].replace("6..195...", "6..195.."), "row 2 has 8 cells"),
        (SOURCES["facts"] + "given(1,1,4).", "r1c1 both 5 and 4"),
        (SOURCES["facts"] + "other(1,3,4).", "'given' and 'other'"),
        ("x(1,1,8). x(8,8,1).", "pass --box"),
        (LINES["solo"][:-2], "in this Solo game ID, 80 cells found"),
        ("https://example.org/penpa-edit/#m=solve&p=zZTB", "a Penpa link holds a drawing"),
        ("SCv7_32_f2eam", "sudoku.coach"),
        ("3x3#12345", "random seed"),
        ("2x2k:p,aaa,p", "outlines in this Solo game ID"),
        ("https://puzz.link/p?nurikabe/5/5/g5k2o1k3g", "'nurikabe', not a Sudoku"),
        (ksudoku('<graph order="9" type="custom" specific-type="Samurai" sizeX="21"/>'), "'Samurai'"),
        (ksudoku(values=LETTERS[1:]), "80 cells found"),
        (SAVES["gnome"].replace('"value": 5', '"value": "five"', 1), "cell 1 of this GNOME game"),
    ],
)
def test_refusals(content, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        Board.parse(content)
