import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from nonet import Board, canonical_many, formats, rules, shuffle_many, solve
from nonet.formats import records_in_text
from nonet.generation import generate_many, random_fill, shuffled

A, B, C = map(str, generate_many(3, seed=1))
A2, A3, B2 = shuffled(A, 1), shuffled(A, 2), shuffled(B, 1)
PUZZLES, IS_KEPT = [A, B, A2, A3, C, B2, A], [1, 1, 0, 0, 1, 0, 0]

LISTS = {
    "plain": ("", "{puzzle}\n"),
    "CRLF": ("# a list\r\n\r\n", "{puzzle}\r\n"),
    "CR": ("", "{puzzle}\r"),
    "remarks": ("", "{puzzle}  # no. {number}, café\n"),
    "pairs": ("quizzes,solutions\n", "{puzzle},{solution}\n"),
    "columns": ("id;solution;puzzle;note\n", '{number};{solution};{puzzle};"a; b"\n'),
    "a field of two lines": ("puzzle,solution,note\n", '{puzzle},{solution},"one\ntwo"\n'),
    "JSON Lines": ("", '{{"id": {number}, "puzzle":  "{puzzle}"}}\n'),
}


def listing(form, chosen):
    heading, row = LISTS[form]
    rows = [row.format(number=at, puzzle=one, solution=solve(one)) for at, one in enumerate(PUZZLES)]
    return heading + "".join(row for row, is_chosen in zip(rows, chosen, strict=True) if is_chosen)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("form", LISTS)
def test_kept_lines_are_untouched(nonet, form, encoding):
    Path("in.txt").write_bytes(listing(form, [1] * 7).encode(encoding))
    result = nonet("dedupe", "in.txt", "-o", "in.txt")
    assert (result.status, result.err.splitlines()[-1]) == (0, "nonet: 3 distinct puzzles; dropped 4 repeats")
    assert Path("in.txt").read_bytes() == listing(form, IS_KEPT).encode(encoding)


@pytest.mark.parametrize(("form", "target"), [("pairs", "out.csv"), ("JSON Lines", "out.jsonl")])
def test_packed_and_wide_input(nonet, form, target):
    text = listing(form, [1] * 7)
    for data in (gzip.compress(text.encode()), text.encode("utf-16"), text.rstrip().encode()):
        Path("in").write_bytes(data)
        assert nonet("dedupe", "in", "-o", target).status == 0
        assert Path(target).read_text() == listing(form, IS_KEPT)


def test_many_lines_against_a_dictionary(nonet):
    fills = [random_fill(9, 0.3, seed=seed).cells for seed in range(200)]
    chance = np.random.default_rng(1)
    grids = np.array(fills, np.uint8)[chance.integers(200, size=30_000)]
    grids[np.arange(30_000), chance.integers(81, size=30_000)] = 0
    [grids] = shuffle_many(grids, seed=1)
    lines = [f"{row},{at}\r\n".encode() for at, row in enumerate(map(bytes.decode, map(bytes, grids + 48)))]
    firsts = {}
    for form, line in zip(canonical_many(grids), lines, strict=True):
        firsts.setdefault(bytes(form), line)
    Path("in.csv").write_bytes(b"".join(lines))
    result = nonet("dedupe", "in.csv", "-o", "out.csv")
    assert Path("out.csv").read_bytes() == b"".join(firsts.values())
    assert result.err.count("dropped, the same as") == 10
    assert result.err.endswith(f"dropped {30_000 - len(firsts):,} repeats; --list names them all\n")


def test_against(nonet, file):
    train, test = file(A, A3, name="train"), file(B, A2, B2, C, name="test")
    result = nonet("dedupe", test, "--against", train)
    assert (result.status, result.lines) == (0, [B, C])
    assert result.err.splitlines() == [
        "nonet: test, line 2: dropped, the same as train, line 1",
        "nonet: test, line 3: dropped, the same as test, line 1",
        "nonet: 2 distinct puzzles; dropped 1 repeat and 1 also in train",
    ]
    assert nonet("dedupe", test, "--against", test).out == ""


def test_listing(nonet, file):
    result = nonet("dedupe", file(A, B, A2), "--list")
    assert (result.status, result.lines) == (1, ["in.txt, line 3: the same as in.txt, line 1"])
    [repeat] = nonet("dedupe", "in.txt", "--json").objects
    assert (repeat["line"], repeat["status"], repeat["first"]) == (3, "repeat", {"file": "in.txt", "line": 1})
    assert nonet("dedupe", "--list", stdin=f"{A}\n{B}\n")[:2] == (0, "")


def test_solutions(nonet, file):
    easier, ambiguous = solve(A2)[:30] + A2[30:], solve(A3)[:9] + "." * 72
    assert nonet("dedupe", file(A, easier, B, solve(B2))).lines == [A, easier, B, solve(B2)]
    assert nonet("dedupe", "in.txt", "--solutions").lines == [A, B]
    result = nonet("dedupe", file(A, ambiguous, "1" * 81, easier), "--solutions")
    assert (result.status, result.lines) == (1, [A, ambiguous, "1" * 81])
    assert "2 could not be compared" in result.err
    pairs = [f"{A},{solve(A)}", f"{ambiguous},{solve(A3)}"]
    assert nonet("dedupe", file(*pairs), "--solutions")[:2] == (0, pairs[0] + "\n")


def test_what_cannot_be_compared_is_kept_and_named(nonet, file):
    variant = formats.write(Board.parse(A).with_rules(rules.AntiKing()), "link")
    lines = [A[:80], A, variant, variant, str(random_fill(16, 0.5, seed=1))]
    result = nonet("dedupe", file(*lines, A2))
    assert (result.status, result.lines) == (2, lines)
    for words in ("line 1: 80 cells", "line 3: a puzzle with variant rules", "line 5: a 16x16"):
        assert words in result.err


def test_sizes_and_boxes_have_their_own_classes(nonet, file):
    small, empty = random_fill(6, 0.5, seed=1), "." * 36
    lines = [str(small), empty, f"{empty} box=3x2", A]
    assert nonet("dedupe", file(*lines, str(shuffled(small, 1)), A2)).lines == lines


def test_several_files_share_one_header(nonet):
    Path("a").write_text(f"id,puzzle\n1,{A}")
    Path("b").write_text(f"id,puzzle\n2,{A2}\n3,{B}\n")
    assert nonet("dedupe", "a", "b").lines == ["id,puzzle", f"1,{A}", f"3,{B}"]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"Grid {at}\n" + "\n".join(Board.parse(one).rows()) + "\n" for at, one in enumerate(PUZZLES)),
        "\n\n".join(formats.write(Board.parse(one), "grid") for one in PUZZLES),
        json.dumps(PUZZLES),
        json.dumps(PUZZLES, indent=1),
    ],
    ids=["rows", "drawn", "JSON", "indented JSON"],
)
def test_other_files_are_written_anew_and_never_replaced(nonet, file, text):
    result = nonet("dedupe", file(text))
    kept = [*records_in_text(result.out)]
    assert (result.status, [str(record.board) for record in kept]) == (0, [A, B, C])
    assert {record.title for record in kept} <= {record.title for record in records_in_text(text)}
    assert nonet("dedupe", "in.txt", "-o", "in.txt").is_one_complaint(2, "would be lost")
    assert Path("in.txt").read_text() == text + "\n"


def test_a_grid_among_lines_is_never_cut_in_half(nonet, file):
    result = nonet("dedupe", file(A, "", *Board.parse(A2).rows(), "", B), "-o", "out")
    assert result.is_one_complaint(2, "line 3", "--to line")
    assert not Path("out").exists()
    assert nonet("dedupe", "in.txt", "--to", "line").lines == [A, B]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--against", "train", "-o", "train"], "would be lost"),
        (["--list", "-o", "in.txt"], "would be lost"),
        (["--against", "missing"], "no such file"),
        (["-o", "out.npz"], "is no .npz file"),
        (["-", "--against", "-"], "only once"),
    ],
)
def test_wrong_usage(nonet, file, arguments, words):
    file(B, name="train")
    assert nonet("dedupe", file(A), *arguments).is_one_complaint(2, words)


def test_canonical(nonet, file):
    result = nonet("canonical", file(A, A2, "[12]" + A[1:], "1234341223414123"))
    form = str(Board(canonical_many([A])[0].tolist()))
    refusal = "error: a puzzle with pencilmarks has no canonical form"
    assert (result.status, result.lines) == (2, [form, form, refusal, "1234341223414123"])
    assert [one.get("automorphisms") for one in nonet("canonical", "in.txt", "--json").objects] == [
        1,
        1,
        None,
        16,
    ]


def test_the_fields_of_objects_are_kept(nonet, file):
    rows = [{"puzzle": grid, "level": number} for number, grid in enumerate([A, A2, B])]
    assert nonet("dedupe", file(json.dumps(rows, indent=1))).objects == [rows[0], rows[2]]


def test_tables_with_their_columns_in_another_order_become_one(nonet, file):
    first, second = file("puzzle,level", f"{A},1"), file("level,puzzle", f"2,{A2}", f"3,{B}", name="b.csv")
    assert nonet("dedupe", first, second).lines == ["puzzle,level", f"{A},1", f"{B},3"]
    third = file("puzzle,author", f"{C},me", name="c.csv")
    assert "'author'" in nonet("dedupe", first, third, "-o", "out.csv").err and not Path("out.csv").exists()


def test_unapplied_parts_count(nonet, file):
    rows = [
        (A, "Lines rise."),
        (A, "Cages multiply."),
        (A2, "Lines rise."),
        ("1" + "." * 80, "a"),
        (".1" + "." * 79, "a"),
    ]
    lines = [json.dumps({"puzzle": grid, "rules": prose}) for grid, prose in rows]
    assert nonet("dedupe", file(*lines, lines[3])).lines == lines[:2] + lines[3:]
    assert nonet("dedupe", "in.txt", "--applied-only").lines == [lines[0], lines[3]]
