"""Files and pipes: packing, encodings, streaming, the fast path and the limits."""

import gc
import gzip
import io
import json
import os
import random
import sys
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat

import pytest
from support import P, S

import nonet
from nonet import Board, ParseError
from nonet.formats import Block, Record, records, write

Q = P[::-1]


class Chunks(io.RawIOBase):
    """A file that hands over one chunk a read, as a pipe does."""

    def __init__(self, chunks):
        self.chunks = iter(chunks)

    def read(self, size=-1):
        return next(self.chunks, b"") if size else b""


def lines_of(source, **options):
    return [str(board) for board in nonet.read(source, **options)]


def test_paths_and_open_files(tmp_path):
    path = tmp_path / "two.txt"
    path.write_text(f"{P}\n{Q}")
    with path.open() as text, path.open("rb") as binary:
        assert [lines_of(source) for source in (path, str(path), text, binary)] == [[P, Q]] * 4


def test_read_is_lazy_and_names_the_place(tmp_path):
    path = tmp_path / "bad.txt"
    path.write_text(f"{P}\n\n\n{P[:-1]}\n")
    boards = nonet.read(path)
    assert str(next(boards)) == P
    with pytest.raises(ParseError, match=r"bad\.txt, line 4: 80 cells found, 81 expected"):
        next(boards)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_input_that_arrives_in_small_pieces(encoding, pack):
    data = pack(f"Café no. 1\r\n{P}\xa0x\r\n{Q}\r{P}\r\n".encode(encoding))
    found = list(records(Chunks(data[start : start + 14] for start in range(0, len(data), 14))))
    assert [(str(record.board), record.place.line) for record in found] == [(P, 2), (Q, 3), (P, 4)]


@pytest.mark.parametrize(("encoding", "blank"), [("cp1252", "·"), ("utf-8", "□"), ("utf-16-be", "•")])
def test_an_encoding_that_shows_only_late_in_a_long_file(encoding, blank):
    data = (f"{P}\n" * 14_000 + f"{Q.replace('.', blank)}\n" * 8000).encode(encoding)
    assert lines_of(io.BytesIO(data)) == [P] * 14_000 + [Q] * 8000


def test_any_other_encoding_can_be_named():
    data = f"数独\n{P.replace('.', '・')}\n".encode("shift_jis")
    assert lines_of(io.BytesIO(data), encoding="shift_jis") == [P]
    with pytest.raises(ParseError, match="no text encoding is called 'zip'"):
        lines_of(io.BytesIO(data), encoding="zip")


def test_gzip_members_in_a_row():
    assert lines_of(io.BytesIO(gzip.compress(P.encode()) + gzip.compress(f"\n{Q}".encode()) + bytes(9))) == [
        P,
        Q,
    ]


@pytest.mark.parametrize("form", ["line", "rows", "grid", "csv", "json", "pencilmarks"])
@pytest.mark.parametrize("puzzle", [P, "1.3..4.2.1.34.2.", "." * 16])
def test_a_pipe_is_answered_before_more_is_written(form, puzzle):
    reading, writing = os.pipe()
    with open(reading, "rb") as source, ThreadPoolExecutor(1) as pool, open(writing, "wb", 0) as sink:
        boards = nonet.read(source)
        for _ in range(2):
            sink.write(f"{write(Board.parse(puzzle), form)}\n".encode())
            assert str(pool.submit(next, boards).result(timeout=30)) == puzzle


@pytest.mark.parametrize("bad", [P[:-1], P[:9], "oops", '{"puzzle": [1,'])
def test_a_bad_line_in_a_pipe_is_reported_at_once(bad):
    reading, writing = os.pipe()
    with open(reading, "rb") as source, ThreadPoolExecutor(1) as pool, open(writing, "wb", 0) as sink:
        items = records(source)
        sink.write(f"{P}\n{bad}\n".encode())
        assert [pool.submit(next, items).result(timeout=30).place.line for _ in range(2)] == [1, 2]


LAYOUTS = {
    "plain": ("", "{p}\n"),
    "crlf": ("# header\r\n", "{p}\r\n"),
    "rated": ("", "{p} ED=1.{n}/1.2\n"),
    "hashed": ("", "ab{n} {p}  1.2\n"),
    "pairs": ("", "{p},{s}\n"),
    "table": ("id,puzzle,solution,clues\n", "{n},{p},{s},30\n"),
    "answer first": ("answer;question\n", '"{s}";"{p}"\n'),
    "json lines": ("", '{{"id": {n}, "puzzle": "{p}", "solution": "{s}"}}\n'),
}


def listing(layout, count):
    header, line = LAYOUTS[layout]
    return header, [line.format(n=n, p=(P, Q)[n % 2], s=(S, S[::-1])[n % 2]) for n in range(count)]


def expanded(items):
    singles = chain.from_iterable(item.records() if isinstance(item, Block) else [item] for item in items)
    return [
        (one.place, one.board, one.answer) if isinstance(one, Record) else str(one.error) for one in singles
    ]


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "json lines"])
@pytest.mark.parametrize("kernel", [True, False])
def test_lists_come_in_blocks_around_a_bad_line(layout, kernel, monkeypatch):
    if not kernel:
        monkeypatch.setattr("nonet.native.kernel.WHY_MISSING", "it was hidden by a test")
    header, lines = listing(layout, 300)
    lines[100] = lines[100].replace("53..7", "53..Z")
    data = "".join([header, *lines]).encode()
    items = list(records(io.BytesIO(data), blocks=True))
    assert len(items) <= 5
    assert expanded(items) == expanded(records(io.BytesIO(data)))
    assert [index for index, item in enumerate(expanded(items)) if isinstance(item, str)] == [100]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_blocks_agree_with_single_records_on_damaged_lines(layout):
    rng = random.Random(layout)
    header, lines = listing(layout, 200)
    for index in range(1, 200, 3):
        at = rng.randrange(len(lines[index]))
        damage = rng.choice(["", "\n", ",", " ", "#", "5", "Z", '"', " box=1x9 ", "é"])
        lines[index] = lines[index][:at] + damage + lines[index][at + rng.randint(0, 1) :]
    data = "".join([header, *lines]).encode()
    assert expanded(records(io.BytesIO(data), blocks=True)) == expanded(records(io.BytesIO(data)))


def test_a_second_header_may_swap_the_columns(outcomes):
    assert outcomes(f"puzzle,solution\n{P},{S}\n{P},{S}\nsolution,puzzle\n{S},{P}\n") == [P] * 3


def test_titles_stay_out_of_blocks_on_request():
    data = f"First\n{P}\n{Q}\n{P} a\n{Q} b\n{P}\n".encode()
    titles = [getattr(item, "title", "block") for item in records(io.BytesIO(data), blocks=True, titles=True)]
    assert titles == ["First", "block", "a", "b", "block"]


@pytest.mark.parametrize(
    ("start", "piece", "end"),
    [
        ("", f"{P}\n" * 500, ""),
        ("", write(Board.parse(P), "rows") + "\n", ""),
        ('{"puzzles": [\n', json.dumps({"puzzle": P}) + ",\n", "]}"),
        ("<opensudoku>\n", f'<game data="{P}"/>\n', "</opensudoku>"),
    ],
    ids=["lines", "rows", "json", "xml"],
)
def test_memory_stays_flat(start, piece, end):
    def read(count):
        chunks = chain([start or "\n"], repeat(piece, count), [end])
        assert sum(1 for _ in records(Chunks(map(str.encode, chunks)), blocks=True)) >= count

    def peak(count):
        tracemalloc.start()
        try:
            read(count)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # Python's free lists hold 2,000 objects each. Filling them, after a collection, would look like a leak.
    gc.collect()
    read(2100)
    assert peak(400) < peak(40) + 100_000


def test_json_on_one_line_may_pass_the_limit_for_a_line():
    data = json.dumps([{"puzzle": P, "note": "a, b" * 25_000}] * 50).encode()
    assert len(data) > 4 * 2**20
    assert lines_of(io.BytesIO(data)) == [P] * 50


ENTITIES = (
    '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "cc"><!ENTITY d "&b;&b;">]><opensudoku>&d;</opensudoku>'
)


@pytest.mark.parametrize(
    ("chunks", "cause"),
    [
        ([], "is empty"),
        ([b"\n \n# nothing\n"], "holds no puzzle"),
        ([random.Random(1).randbytes(5000)], "is binary"),
        ([bytes(5000)], "is binary"),
        ([gzip.compress(P.encode())[:-9]], "ends too early"),
        ([b"\x1f\x8b" + b"nonsense" * 9], "damaged gzip"),
        ([b"PK\x03\x04 and no more"], "damaged xlsx"),
        (repeat(b"1" * 2**20), "longer than the limit"),
        (repeat(b"1," * 2**19), "longer than the limit"),
        (repeat(gzip.compress(b"." * 2**22)), "longer than the limit"),
        (
            chain(
                [b"[\n"],
                repeat(b'"' + b"1" * 2**20 + b'",\n', 0),
                repeat(b'{"a":"' + b"1" * 2**20 + b'","b":\n'),
            ),
            "limit",
        ),
        ([b"[" * 100_000], "nested deeper"),
        ([b'{"a":' * 100_000], "nested deeper"),
        ([b"<opensudoku>" + b"<a>" * 100_000], "nested deeper"),
        ([ENTITIES.encode()], "entity"),
        ([b"<opensudoku><game"], "broken XML"),
        ([b"<?xml version='1.0'?><svg/>"], "root is 'svg'"),
        ([b"." * 257**2], "limit"),
        ([b"0 " * 257 + b"\n"] * 257, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(chunks, cause):
    with pytest.raises(ParseError, match=cause):
        list(nonet.read(Chunks(chunks)))


def workbook(*sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}", number)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def cells(grid):
    return [[None if cell == "." else int(cell) for cell in grid[at : at + 9]] for at in range(0, 81, 9)]


def test_xlsx_sheets():
    open_ended = P[:72] + "." * 9
    offset = [["Monday, hard"], [], *([None, *row] for row in cells(P))]
    table = [["puzzle", "solution"], [Q, S[::-1]]]
    assert lines_of(workbook(cells(P), [["Notes"]], cells(open_ended), offset, table)) == [
        P,
        open_ended,
        P,
        Q,
    ]


def test_xlsx_with_a_puzzle_stored_as_a_number():
    with pytest.raises(ParseError, match=r"\[S0\], line 2: .* rounded"):
        lines_of(workbook([["puzzle", "solution"], [float(P.replace(".", "0")), S]]))


def test_xlsx_without_the_extra(monkeypatch):
    file = workbook(cells(P))
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ParseError, match=r'pip install "\.\[xlsx\]"'):
        lines_of(file)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.txt", P, "no xlsx workbook"), ("xl/workbook.xml", ENTITIES, "entities")],
)
def test_other_archives(name, content, cause):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    with pytest.raises(ParseError, match=cause):
        lines_of(io.BytesIO(file.getvalue()))


def test_every_sample_form(shared):
    paths = sorted((shared / "formats" / "forms").iterdir())
    sixteens = {tuple(nonet.read(path)) for path in paths if path.name.startswith("size16")}
    ((sixteen,),) = sixteens
    assert sum(map(bool, sixteen.cells)) == 136
    for path in paths:
        if not path.name.startswith("size16"):
            boards = list(nonet.read(path))
            assert boards[0].cells == Board.parse(P).cells, path.name
            assert len(boards) == 1 + path.name.startswith("multi-"), path.name


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("*.txt", 49158 + 1465 + 48766 + 375 + 10000 + 95 + 50 + 7 + 43 + 300),
        ("*.csv", 10000),
        ("lloyd_amos/*", 160),
        ("alldiff_ls/*", 45),
        ("gecode_minizinc/*", 91),
        ("sudaco*/*", 20),
        ("small_shapes/*", 5),
        ("giant/*", 7),
    ],
)
def test_every_corpus_file(shared, pattern, count):
    items = [item for path in (shared / "corpus").glob(pattern) for item in records(path, blocks=True)]
    assert all(isinstance(item, Record | Block) for item in items)
    assert sum(len(item.cells) // 81 if isinstance(item, Block) else 1 for item in items) == count
    if "/" in pattern:
        assert all(nonet.is_valid(item.board) or "--box 2x6" in item.warnings[0] for item in items)
