import gzip
import io
import pickle
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nonet import Board, ParseError, formats, read, shuffle_many, solve_many
from nonet.generation import generate_many, random_fill

BOARDS = list(generate_many(5, seed=1))
LINES = list(map(str, BOARDS))
CELLS = np.array([board.cells for board in BOARDS], np.uint8)
SOLVED = solve_many(CELLS).solutions


def write_parquet(path, **columns):
    parquet = pytest.importorskip("pyarrow.parquet")
    parquet.write_table(sys.modules["pyarrow"].table(columns), path, row_group_size=5)


@pytest.mark.parametrize(
    "array",
    [
        CELLS,
        CELLS.reshape(-1, 9, 9).astype(">i8"),
        CELLS.reshape(-1, 9, 9, 1).astype(np.float32),
        np.asfortranarray(CELLS),
        np.asfortranarray(CELLS.reshape(-1, 9, 9)),
        np.where(CELLS, CELLS, np.nan),
        np.where(CELLS, CELLS.astype(int), -1),
        np.array(LINES),
        np.array(LINES, "S90"),
        np.array([board.rows() for board in BOARDS]),
    ],
    ids=lambda array: f"{array.dtype}{array.shape}",
)
def test_numpy_files(array):
    np.save("a.npy", array)
    np.savez_compressed("a.npz", rating=np.arange(5), Puzzles=array)
    assert list(read("a.npy")) == list(read("a.npz")) == BOARDS
    assert list(read(io.BytesIO(gzip.compress(Path("a.npz").read_bytes())))) == BOARDS


def test_one_grid_and_other_sizes():
    large, small = random_fill(16, 0.5, seed=1), [random_fill(4, 0.5, seed=seed) for seed in range(16)]
    for array, boards in [
        (CELLS[0], BOARDS[:1]),
        (CELLS[0].reshape(9, 9), BOARDS[:1]),
        (np.reshape(large.cells, (16, 16)), [large]),
        (np.reshape(large.cells, (1, 256)), [large]),
        (np.array([board.cells for board in small]), small),
        (np.tile(CELLS[0], (81, 1)), BOARDS[:1] * 81),
    ]:
        np.save("a.npy", array)
        assert list(read("a.npy")) == boards


@pytest.mark.parametrize(
    "column",
    [LINES, [line.encode() for line in LINES], CELLS.tolist(), CELLS.reshape(-1, 9, 9).tolist()],
    ids=["strings", "bytes", "lists", "nested lists"],
)
def test_parquet(column):
    write_parquet("a.parquet", source=["x"] * 5, question=column, answer=SOLVED.tolist(), rating=range(5))
    found = [
        (record.board, record.answer.cells, record.place.line) for record in formats.records("a.parquet")
    ]
    assert found == list(zip(BOARDS, map(tuple, SOLVED.tolist()), range(1, 6), strict=True))


def test_a_bad_row_fails_alone(nonet):
    for stray in (10, 257, -2, 1.5):
        cells = CELLS.astype(type(stray))
        cells[2, 0] = stray
        np.save("a.npy", cells)
        result = nonet("convert", "a.npy")
        assert result.lines[:2] + result.lines[3:] == LINES[:2] + LINES[3:]
        assert result.err.startswith("nonet: a.npy, line 3: ") and "r1c1" in result.err
    write_parquet("a.parquet", puzzle=[LINES[0], None, LINES[2][:80], LINES[3]])
    causes = ["error: the field is empty", "error: 80 cells found, 81 expected"]
    assert nonet("convert", "a.parquet").lines == [LINES[0], *causes, LINES[3]]


def test_answers_are_found_by_name(nonet):
    np.savez("xy.npz", y=SOLVED, x=CELLS)
    np.savez("unnamed.npz", CELLS, SOLVED)
    np.savez("three.npz", puzzle=CELLS, solution=SOLVED, guess=SOLVED[::-1])
    np.save("guess.npy", SOLVED[::-1])
    for name in ("xy.npz", "unnamed.npz"):
        assert nonet("check", name).lines == ["correct"] * 5
    assert nonet("check", "three.npz").is_one_complaint(2, "'solution' and 'guess'")
    for more in (["--answer-column", "guess"], ["--answers", "guess.npy"]):
        assert "1 correct, 4 wrong" in nonet("check", "three.npz", *more).err
    assert nonet("check", "xy.npz", "--answer-column", "z").is_one_complaint(2, "'z'", "'y', 'x'")


BANDS = np.repeat(np.arange(9), 9)


@pytest.mark.parametrize("save", [np.savez, write_parquet])
def test_other_columns_count_as_in_any_data_set(save):
    def found(**columns):
        save("a.npz", puzzle=LINES, **columns)
        return list(formats.records("a.npz", blocks=True))

    before, variant, after = found(type=["classic", "", "windoku", "", "classic"])
    assert (len(before.cells), len(variant.board.rules), len(after.cells)) == (162, 1, 162)
    assert [record.board.box for record in found(regions=[BANDS.tolist()] * 5)] == [(1, 9)] * 5
    (block,) = found(origin=["a", "a", "a", "a", "jigsaw"])
    assert [one.board.unapplied for one in block.records()] == [()] * 4 + [("the field 'origin: jigsaw'",)]
    assert len(found(diagonal=[0.0, np.nan, 0.0, 0.0, 1.0])[1].board.rules) == 2
    assert next(found(variant=["killer"] * 5)[0].records()).board.unapplied == (
        "the field 'variant: killer'",
    )
    (block,) = found(source=["forum"] * 5, mask=(CELLS > 0).tolist(), clues=range(5), other=SOLVED.tolist())
    assert block.cells == CELLS.tobytes()


def test_a_variant_within_a_struct():
    write_parquet("a.parquet", puzzle=LINES[:2], meta=[{"variant": None, "n": 1}, {"variant": "x", "n": 2}])
    assert [len(board.rules) for board in read("a.parquet")] == [0, 2]


@pytest.mark.parametrize("count", [1, 2, 9])
def test_one_array_may_speak_for_all_rows(count):
    np.savez("a.npz", puzzle=np.tile(CELLS[0], (count, 1)), regions=BANDS.reshape(9, 9), variant="x")
    assert [(board.box, len(board.rules)) for board in read("a.npz")] == [((1, 9), 3)] * count
    np.savez("a.npz", puzzle=np.zeros((count, 36)), box=[3, 2])
    assert [board.box for board in read("a.npz")] == [(3, 2)] * count


class Trap:
    def __reduce__(self):
        return open, ("unpickled", "w")


def test_nothing_is_unpickled(nonet):
    np.save("a.npy", np.array([Trap()]))
    np.savez("a.npz", puzzle=CELLS, notes=np.array([Trap()] * 5))
    assert nonet("solve", "a.npy").is_one_complaint(2, "pickled")
    assert nonet("dedupe", "a.npz", "-o", "b.npz").is_one_complaint(2, "'notes'", "pickled")
    assert nonet("convert", "a.npz").lines == LINES
    np.savez("a.npz", puzzle=CELLS, cages=np.array([Trap()] * 5))
    assert nonet("solve", "a.npz").is_one_complaint(2, "'cages'", "pickled")
    assert not Path("unpickled").exists()
    pickle.loads(pickle.dumps(Trap())).close()
    assert Path("unpickled").exists()


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"train": CELLS, "test": CELLS}, "no column named like a puzzle.*'train', 'test'"),
        ({"puzzle": np.full((5, 9, 9, 9), 2)}, r"shape \(9, 9, 9\)"),
        ({"puzzle": CELLS[:, :80]}, r"shape \(80,\)"),
        ({"puzzle": CELLS > 0}, "of bool"),
        ({"puzzle": CELLS, "solution": SOLVED[:4]}, "'solution' with 4 rows, but the array 'puzzle' with 5"),
        ({"puzzle": CELLS[:0]}, "holds no puzzle"),
    ],
)
def test_refusals(arrays, words):
    np.savez("a.npz", **arrays)
    with pytest.raises(ParseError, match=words):
        list(read("a.npz"))


def test_files_cut_short():
    np.save("a.npy", CELLS)
    np.savez("a.npz", CELLS)
    write_parquet("a.parquet", puzzle=LINES)
    for name in ("a.npy", "a.npz", "a.parquet"):
        for length in (60, -20):
            with pytest.raises(ParseError, match="is a damaged"):
                list(read(io.BytesIO(Path(name).read_bytes()[:length])))


def test_parquet_without_pyarrow(nonet, monkeypatch):
    write_parquet("a.parquet", puzzle=LINES)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert nonet("solve", "a.parquet").is_one_complaint(2, "pip install", "parquet")


def test_dedupe_keeps_every_array(nonet):
    grids = np.concatenate([*shuffle_many(np.tile(CELLS[:2], (5000, 1)), seed=1), CELLS[2:]])
    kept, numbers = [0, 1, 10_000, 10_001, 10_002], np.arange(len(grids)) / 2
    np.savez_compressed("a.npz", x=np.asfortranarray(grids.reshape(-1, 9, 9)), weight=numbers, made=2024)
    np.save("a.npy", grids)
    assert [nonet("dedupe", name, "-o", name).status for name in ("a.npy", "a.npz")] == [0, 0]
    np.testing.assert_equal(np.load("a.npy"), grids[kept])
    with np.load("a.npz") as archive:
        expected = {"x": grids[kept].reshape(-1, 9, 9), "weight": numbers[kept], "made": 2024}
        np.testing.assert_equal(dict(archive), expected)
    assert nonet("dedupe", "a.npy").lines == [str(Board(row)) for row in grids[kept].tolist()]


def test_dedupe_keeps_every_column(nonet):
    write_parquet("a.parquet", id=range(6), puzzle=[*LINES, None], tags=[["easy"], None] * 3)
    np.save("train.npy", shuffle_many(CELLS[1:4], seed=1)[0])
    assert nonet("dedupe", "a.parquet", "--against", "train.npy", "-o", "b.parquet").status == 2
    assert sys.modules["pyarrow.parquet"].read_table("b.parquet").to_pydict() == {
        "id": [0, 4, 5],
        "puzzle": [LINES[0], LINES[4], None],
        "tags": [["easy"], ["easy"], None],
    }


def one_hot(cells, classes=9):
    return np.eye(10, dtype=np.float32)[cells][..., 10 - classes :]


@pytest.mark.parametrize(
    "encode",
    [
        one_hot,
        lambda cells: one_hot(cells).reshape(-1, 729).astype(bool),
        lambda cells: one_hot(cells).reshape(-1, 9, 9, 9),
        lambda cells: one_hot(cells).reshape(-1, 9, 9, 9).transpose(0, 3, 1, 2),
        lambda cells: one_hot(cells, 10).reshape(-1, 9, 9, 10),
    ],
)
def test_one_hot_arrays(nonet, encode):
    np.savez("a.npz", x=encode(CELLS), y=encode(SOLVED))
    np.save("one.npy", encode(CELLS)[0])
    assert nonet("check", "a.npz").lines == ["correct"] * 5
    assert nonet("convert", "a.npz", "one.npy").lines == [*LINES, LINES[0]]
    np.testing.assert_equal(solve_many(encode(CELLS)).solutions, SOLVED)


def test_one_hot_lists_and_text(nonet, file):
    flags = one_hot(CELLS[0]).astype(int)
    for form in (flags.reshape(9, 9, 9).tolist(), flags.ravel().tolist(), ",".join(map(str, flags.ravel()))):
        assert str(Board.parse(form)) == nonet("convert", file(str(form))).lines[0] == LINES[0]


def test_digits_from_zero_and_tokens_need_their_alphabet(nonet, file):
    np.save("low.npy", CELLS.astype(int) - 1)
    np.save("high.npy", CELLS + 1)
    lines = [line.translate(str.maketrans("123456789", "012345678")) for line in LINES]
    table = file("puzzle,level", *(f"{line},1" for line in lines), name="low.csv")
    for name, alphabet in (("low.npy", "0-8"), (file(*lines), "0-8"), (table, "0-8"), ("high.npy", "2-10")):
        result = nonet("count", name)
        assert result.status == 2 and f"--alphabet {alphabet}" in result.err
        assert [board.cells for board in read(name, alphabet=alphabet)] == [*map(tuple, CELLS.tolist())]
    with pytest.raises(ParseError, match="0-8"):
        solve_many(lines)


def test_a_tensor_is_read_in_its_own_order():
    import pyarrow.parquet

    by_columns = CELLS.reshape(-1, 9, 9).transpose(0, 2, 1).copy().transpose(0, 2, 1)
    tensor = pyarrow.FixedShapeTensorArray.from_numpy_ndarray(by_columns)
    assert tensor.type.permutation == [1, 0]
    pyarrow.parquet.write_table(pyarrow.table({"puzzle": tensor}), "a.parquet")
    assert [*map(str, read("a.parquet"))] == LINES


def test_a_second_array_in_one_file_is_not_skipped(nonet):
    with open("a.npy", "wb") as file:
        np.save(file, CELLS)
        np.save(file, CELLS)
    assert nonet("solve", "a.npy").is_one_complaint(2, "second array")


def test_bytes_are_bounded_and_not_elements(nonet):
    import pyarrow.parquet

    note = pyarrow.DictionaryArray.from_arrays(np.zeros(5000, np.int32), ["n" * 10**6])
    table = pyarrow.table({"puzzle": [LINES[0]] * 5000, "note": note})
    pyarrow.parquet.write_table(table, "a.parquet", store_schema=False, compression="zstd")
    np.savez_compressed("a.npz", puzzle=CELLS, wide=np.zeros((5, 2**23), np.uint8))
    np.savez_compressed("b.npz", puzzle=CELLS, wide=np.zeros(3, "U2000000"))
    assert nonet("solve", "a.parquet").is_one_complaint(2, "'note'", "limit")
    assert nonet("solve", "a.npz").is_one_complaint(2, "'wide'", "limit")
    assert nonet("solve", "b.npz").status == 0


def test_dedupe_keeps_a_pandas_index_and_the_columns_of_a_table(nonet):
    import pandas as pd

    frame = pd.DataFrame(
        {"puzzle": [*LINES[:2], *LINES], "level": "easy, or so"}, pd.RangeIndex(100, 107, name="id")
    )
    frame.to_parquet("a.parquet")
    kept = frame.loc[[100, 101, 104, 105, 106]]
    assert [nonet("dedupe", "a.parquet", "-o", name).status for name in ("b.parquet", "b.csv")] == [0, 0]
    for copy in (pd.read_parquet("b.parquet"), pd.read_csv("b.csv", index_col="id")):
        assert copy.to_dict() == kept.to_dict()


def test_dedupe_cuts_only_the_columns_of_an_archive(nonet):
    np.savez("a.npz", puzzle=CELLS[[0, 0, 1]], ids=[7, 8, 9], colours=[1, 2, 3], digits=range(9))
    with zipfile.ZipFile("a.npz", "a") as archive:
        archive.writestr("README.txt", "Ours.")
    assert "'colours'" in nonet("dedupe", "a.npz", "-o", "b.npz").err and not Path("b.npz").exists()
    for flag, colours in (("--whole", [1, 2, 3]), ("--column", [1, 3])):
        assert nonet("dedupe", "a.npz", "-o", "b.npz", flag, "colours").status == 0
        with np.load("b.npz") as kept:
            found = [kept[name].tolist() for name in ("ids", "colours", "digits")]
            assert found == [[7, 9], colours, [*range(9)]] and kept["README.txt"] == b"Ours."
