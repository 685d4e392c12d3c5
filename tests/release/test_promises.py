"""Programs written against a release keep working, and what they stored keeps opening.

The other stored formats are tested beside the code that reads them, on the files in `stored/`.
"""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import released
from support import STORED, P, S, run_nonet

import nonet
from nonet.formats import records
from nonet.generation import generate_many

HERE = Path(__file__).parent
RELEASES = [json.loads(path.read_text()) for path in sorted(HERE.glob("promises-*.json"))]


def promised(part):
    return [pytest.param(*item, id=item[0]) for release in RELEASES for item in release[part].items()]


@pytest.mark.parametrize(("name", "then"), promised("signatures"))
def test_a_public_name_takes_what_it_took(name, then):
    now = released.parameters(name)
    if then is not None:
        by_place = [one for one in then if one[1] != "KEYWORD_ONLY"]
        assert now[: len(by_place)] == by_place
        assert [one for one in then if one not in now] == []
        assert [one for one in now if one not in then and one[2] is None] == []


@pytest.mark.parametrize(("command", "then"), promised("flags"))
def test_a_command_keeps_its_flags(command, then):
    assert set(then) - set(released.flags(command)) == set()


@pytest.mark.parametrize(("name", "then"), promised("seeded"))
def test_a_seed_gives_what_it_gave(name, then):
    """A null stands for a puzzle that an upgrade step in the changelog has changed."""
    now = released.seeded(name)
    assert [output if pinned else None for output, pinned in zip(now, then, strict=True)] == then


@pytest.mark.parametrize(
    ("plugin", "spec"),
    [("own_backend.py", "cover:order=falling"), ("own_encoding.py", "sat:encoding=mirrored,amo=ladder")],
)
def test_a_released_plugin_solves(plugin, spec):
    program = (
        f"import runpy, nonet; runpy.run_path({str(HERE / 'plugins' / plugin)!r}); "
        f"print(nonet.solve({P!r}, backend={spec!r}), nonet.count_solutions('.' * 16, backend={spec!r}))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [S, "288"]


def test_a_released_rule_counts():
    output = subprocess.check_output([sys.executable, HERE / "plugins" / "own_rule.py"], text=True)
    assert output == (STORED / "own_rule-1.txt").read_text()


def test_pickled_boards_with_every_rule_open():
    boards = pickle.loads((STORED / "boards-1.pickle").read_bytes())
    assert [repr(board) for board in boards] == (STORED / "boards-1.txt").read_text().splitlines()
    assert len({type(rule) for board in boards for rule in board.rules}) == 46
    assert nonet.is_solution(nonet.solve(boards[0]), boards[0])


def test_boards_with_layouts_and_general_rules_open_from_pickles_and_json():
    pickled = pickle.loads((STORED / "boards-2.pickle").read_bytes())
    assert [repr(board) for board in pickled] == (STORED / "boards-2.txt").read_text().splitlines()
    stored = [*records(STORED / "boards-2.jsonl")]
    assert [record.board for record in stored] == pickled
    assert {(one.title, one.author, one.rules_text) for one in stored if one.board.rules} == {
        ("Stored", "nonet", "Caption.")
    }


@pytest.mark.parametrize("suffix", ["csv", "npz", "parquet"])
def test_a_data_set_opens(suffix):
    stored = [*records(STORED / f"dataset-1.{suffix}")]
    assert [record.board for record in stored] == [*generate_many(3, seed=1)]
    assert [record.answer for record in stored] == [nonet.solve(record.board) for record in stored]


def test_a_variable_map_with_a_layout_decodes():
    decoded = run_nonet("encode", "--decode", "-", STORED / "map_version_2.cnf", stdin="v 1 6 8 11 13 18 0")
    assert decoded.stdout.split()[0] == "021/102"


def test_a_config_file_still_chooses_the_backend(tmp_path):
    shutil.copy(STORED / "config-1.toml", tmp_path / "nonet.toml")
    listed = map(json.loads, run_nonet("backends", "--json", cwd=tmp_path).stdout.splitlines())
    [default] = [row for row in listed if row["default"]]
    assert default["name"] == "sat" and "glucose4" in default["engine"]
