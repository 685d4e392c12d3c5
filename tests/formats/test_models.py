"""LP and MiniZinc, as other programs read them."""

import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from support import P, S, changed

import nonet
from nonet import BackendError, Board, Layout, rules
from nonet.cli import main
from nonet.encodings.minizinc import minizinc_lines
from nonet.formats.export.linear import lp_lines, opb_lines

needs_glpsol = pytest.mark.skipif(not shutil.which("glpsol"), reason="needs the program glpsol")
needs_clasp = pytest.mark.skipif(not shutil.which("clasp"), reason="needs the program clasp")
needs_minizinc = pytest.mark.skipif(not shutil.which("minizinc"), reason="needs the program minizinc")

TOP_ROW = Board([1, 2, 3, 4, *[0] * 12])
LINE = [(1, column) for column in range(4)]
LINEAR = [
    Board.parse(P),
    Board.parse(S),
    Board.parse(changed(P, 1, 3, "1")),
    Board(TOP_ROW.cells, candidates=[None] * 8 + [{2, 3}] + [None] * 7),
    Board([1, 2, 3, 4, 3, 4, *[0] * 16, 1, 2, *[0] * 4], layout=Layout.overlapping([(0, 0), (2, 2)], 4)),
    Board([1, 2, 3, *[0] * 6], layout=Layout.rectangle(3, 3, digits=range(3))),
    TOP_ROW.with_rules(rules.Cage([(2, 0), (2, 1)], 5), rules.Thermo([(1, 0), (1, 1)])),
    TOP_ROW.with_rules(rules.Arrow([(1, 0), (1, 2), (2, 1)]), rules.Contains([(2, 2), (3, 2)], [4])),
]
OTHERS = [
    TOP_ROW.with_rules(rules.Skyscraper(LINE, 2), rules.Renban([(2, 0), (3, 1)])),
    TOP_ROW.with_rules(rules.Sandwich(LINE, 0), rules.XSum(LINE[::-1], 3)),
]


def solutions_of_minizinc(path):
    command = ["minizinc", "--solver", "gecode", "--all-solutions", "--non-unique", str(path)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    *lines, ending = (line for line in done.stdout.splitlines() if line != "-" * 10)
    assert ending in ("=" * 10, "=====UNSATISFIABLE=====")
    return sorted(lines)


def solution_of_lp(path, board):
    """As GLPK reads and solves it."""
    subprocess.run(["glpsol", "--lp", path, "-o", "report"], capture_output=True, timeout=60, check=True)
    report = Path("report").read_text()
    if "INTEGER OPTIMAL" not in report:
        assert "INTEGER EMPTY" in report
        return None
    digits = dict(re.findall(r"cell (r\d+c\d+) (\d+)", Path(path).read_text()))
    digits |= re.findall(r"(r\d+c\d+)_(\d+) +\* +1 ", report)
    layout = board.layout
    return board.with_cells(layout.rank_of(int(digits[layout.name_of(k)])) for k in range(len(board.cells)))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@needs_minizinc
@pytest.mark.parametrize("board", [*LINEAR, *OTHERS, nonet.generate(6, box=(3, 2), seed=1)])
def test_minizinc_lists_the_solutions_that_nonet_does(board):
    Path("puzzle.mzn").write_text("\n".join(minizinc_lines(board)))
    grids = (Board(found.cells, layout=board.layout.base) for found in nonet.iter_solutions(board))
    assert solutions_of_minizinc("puzzle.mzn") == sorted(map(str, grids))


@needs_glpsol
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("board", LINEAR)
def test_the_lp_has_a_solution_of_the_puzzle_if_there_is_one(board, full):
    Path("puzzle.lp").write_text("\n".join(lp_lines(board, full=full)) + "\n")
    assert solution_of_lp("puzzle.lp", board) in (list(nonet.iter_solutions(board)) or [None])


@needs_glpsol
@needs_minizinc
def test_the_command_writes_both():
    assert main(["encode", P, "--to", "lp", "--full", "-o", "puzzle.lp"]) == 0
    assert main(["encode", P, "--to", "minizinc", "-o", "puzzle.mzn"]) == 0
    assert [str(solution_of_lp("puzzle.lp", Board.parse(P)))] == solutions_of_minizinc("puzzle.mzn") == [S]
    assert main(["encode", P, "--to", "lp", "--amo", "ladder"]) == 2


@pytest.mark.parametrize("write", [minizinc_lines, partial(lp_lines, full=False)])
@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (rules.Or([rules.Odd([(1, 0)]), rules.Odd([(2, 1)])]), "Or needs the primitive AnyOf"),
        (rules.ConnectedArea(LINE, [1, 2]), "ConnectedArea needs the primitive Connected"),
        (rules.ExtraCells([(9, 9)]), "ExtraCells needs cells outside the grid"),
    ],
)
def test_a_rule_that_cannot_be_written_is_refused_by_name(write, rule, reason):
    with pytest.raises(BackendError, match=reason):
        write(TOP_ROW.with_rules(rule))


@needs_clasp
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("board", LINEAR)
def test_clasp_lists_the_solutions_that_nonet_does_from_opb(board, full):
    text = "".join(f"{line}\n" for line in opb_lines(board, full=full))
    printed = subprocess.run(
        ["clasp", "0", "--quiet=0"], input=text, capture_output=True, text=True, timeout=60
    ).stdout
    assert re.search(r"(?m)^s (UN)?SATISFIABLE", printed)
    meanings = {name: pair for name, *pair in re.findall(r"var (x\d+) (r\d+c\d+)_(\d+)", text)}
    layout, found = board.layout, []
    for answer in printed.split("c Answer")[1:]:
        digits = dict(re.findall(r"cell (r\d+c\d+) (\d+)", text))
        digits |= [meanings[name] for name in re.findall(r" (x\d+)", answer) if name in meanings]
        found.append(tuple(layout.rank_of(int(digits[layout.name_of(k)])) for k in range(len(board.cells))))
    assert sorted(found) == sorted(grid.cells for grid in nonet.iter_solutions(board))
