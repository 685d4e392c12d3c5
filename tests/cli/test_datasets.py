import csv
from pathlib import Path

import numpy as np
import pytest

from nonet import Board, are_equivalent, check_many, describe, formats, generate, rate_many, read, solve
from nonet.generation import generate_many


def test_rows_are_seeded_whatever_the_cores(nonet):
    arguments = "generate", "--seed", 1, "--dataset", "-", "--clues", 30
    one, two = nonet(*arguments, "-n", 500, "--cores", 1), nonet(*arguments, "-n", 490, "--cores", 2)
    assert one.lines[:491] == two.lines
    rows = list(csv.DictReader(one.lines))
    parts = (
        generate_many(count, seed=seed, clues=30) for count, seed in ((240, 1), (240, "1+1"), (20, "1+2"))
    )
    assert rows == [{"puzzle": str(board), "solution": solve(str(board))} for part in parts for board in part]


@pytest.mark.parametrize("box", [(3, 3), (3, 2)])
@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.npz", "a.parquet"])
def test_every_format_reads_back(nonet, name, box):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    arguments = "generate", "-n", 5, "--seed", 1, "--box", "{}x{}".format(*box), "--with-ratings"
    assert nonet(*arguments, "--dataset", name) == (0, "", "")
    boards = list(generate_many(5, box[0] * box[1], seed=1, box=box))
    assert [(row.board, row.answer) for row in formats.records(name)] == [(one, solve(one)) for one in boards]
    written = Path(name).read_bytes()
    nonet(*arguments, "--dataset", name)
    assert Path(name).read_bytes() == written


def test_other_programs_see_the_same_columns(nonet):
    parquet = pytest.importorskip("pyarrow.parquet")
    for flag, name in (("--dataset", "a.csv"), ("-o", "a.npz"), ("-o", "a.parquet")):
        nonet("generate", "-n", 250, "--seed", 2, "--with-ratings", "--cores", 1, flag, name)
    rows = [
        row | {"rating": float(row["rating"])}
        for row in csv.DictReader(Path("a.csv").read_text().splitlines())
    ]
    assert parquet.read_table("a.parquet").to_pylist() == rows
    with np.load("a.npz") as arrays:
        assert [str(Board(cells)) for cells in arrays["puzzle"].tolist()] == [row["puzzle"] for row in rows]
        assert check_many(arrays["solution"], arrays["puzzle"]).all()
        assert (
            arrays["rating"].tolist()
            == [row["rating"] for row in rows]
            == rate_many(arrays["puzzle"]).tolist()
        )
        assert (arrays["version"], arrays["box"].tolist()) == (1, [3, 3])


def test_copies(nonet):
    [original] = generate_many(1, seed=1)
    nonet("generate", "-n", 5000, "--seed", 1, "--copies-of", "-", "--dataset", "a.npz", stdin=str(original))
    with np.load("a.npz") as arrays:
        assert len({*map(bytes, arrays["puzzle"])}) == 5000
        assert check_many(arrays["solution"], arrays["puzzle"]).all()
        assert are_equivalent(arrays["puzzle"][-1], original)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--dataset a.txt", 2, "ends in .csv, .npz or .parquet"),
        ("--dataset a.csv --fill 0.5", 2, "does not go with --fill"),
        ("--dataset a.csv -n 13 --size 3 --clues 9 --seed 1 --cores 1", 1, "only 12 different"),
        ("--dataset a.csv -n 0", 2, "-n 1 or more"),
        ("--with-ratings", 2, "need --dataset"),
        ("--dataset a.csv --copies-of ................", 1, "more than one solution"),
        ("--dataset a.csv -n 100000 --cores 2 --timeout 0.2", 3, "out of time"),
        (
            "--dataset a.csv -n 300 --cores 2 --size 3 --clues 2 --symmetry mirror --seed 1",
            1,
            "found no puzzle",
        ),
    ],
)
def test_refusals_leave_no_file(nonet, arguments, status, words):
    assert nonet("generate", *arguments.split()).is_one_complaint(status, words)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["a.csv", "a.npz", "a.parquet"])
@pytest.mark.parametrize("kind", ["killer+thermo", "small-samurai"])
def test_variants_read_back_whole_and_come_with_their_text(nonet, name, kind):
    flags = f"generate --kind {kind} --size 4 -n 7 --seed 1 --cores 1 --with-ratings --dataset {name}"
    assert nonet(*flags.split()).status == 0
    boards = list(read(name))
    assert len(set(boards)) == 7 and nonet("check", name).lines == ["correct"] * 7
    assert boards[0] == generate(4, kind=kind, seed="1")
    if name == "a.csv":
        with open(name, newline="", encoding="utf-8") as file:
            assert [row["text"] for row in csv.DictReader(file)] == [describe(b, clues=True) for b in boards]


def test_no_row_repeats_one_of_another_part(nonet):
    assert (
        nonet(
            "generate", "--size", 4, "--clues", 16, "-n", 260, "--seed", 1, "--cores", 1, "--dataset", "a.csv"
        ).status
        == 0
    )
    assert len(set(read("a.csv"))) == len(Path("a.csv").read_text().splitlines()) - 1 == 260
