"""Regular files come in Blocks, which hold just what the ordinary readers would have given."""

import io
import json
import random

import pytest
from support import P, S
from written_forms import FORMS, HOLLOW, Q, drawn, nested, rows, text

from nonet import Board
from nonet.formats import Block, Failure, records, write

GRIDS = [
    "rows",
    "dash rows",
    "spaced rows",
    "open",
    "framed",
    "compact bars",
    "sheet of zeros",
    "sheet",
    "tabs",
]
UNITS = {
    **{name: lambda grid, number, name=name: FORMS[name](grid) + "\n" for name in GRIDS},
    "touching": lambda grid, number: text(rows(grid)),
    "numbered": lambda grid, number: text([f"Grid {number:03}", *rows(grid, "0")]),
    "CRLF": lambda grid, number: text([*rows(grid), ""]).replace("\n", "\r\n"),
    "qqwing": lambda grid, number: drawn(grid, ruling="-------|-------|-------") + "\n",
    **{
        name: lambda grid, number, name=name: FORMS[name](grid)
        for name in ("json", "flat json", "json strings")
    },
    "objects": lambda grid, number: (
        json.dumps({"id": number, "puzzle": grid, "solution": S, "level": "é"}, ensure_ascii=False) + "\n"
    ),
    "nested objects": lambda grid, number: (
        json.dumps({"grid": nested(grid, None), "type": "ab"[number % 2]}) + "\n"
    ),
    "long fields": lambda grid, number: (
        json.dumps({"prompt": f"Solve {number}: " * 20, "quiz": rows(grid), "moves": [[0, number]]}) + "\n"
    ),
    "own json": lambda grid, number: write(Board.parse(grid), "json") + "\n",
    "predictions": lambda grid, number: (
        "puzzle,solution,prediction,type\n" * (not number) + f"{grid},{S},{S},easy\n"
    ),
}
DAMAGE = [
    lambda unit: unit.replace("5", "", 1),
    lambda unit: unit.replace("5", "Z", 1),
    lambda unit: unit.replace("5", "true", 1),
    lambda unit: unit.partition("\n")[2],
    lambda unit: unit.partition("\n")[0] + "\n" + unit,
    lambda unit: unit + "Solution\n" + text(rows(S)),
    lambda unit: unit + "variant: diagonal\n",
    lambda unit: unit + "# box=1x9\n",
    lambda unit: unit.replace('{"', '{"variant": "x", "').replace("easy", "x"),
    lambda unit: unit + text(str(row) * 9 for row in range(1, 10)),
]


def entries(content, blocks):
    return list(records(io.BytesIO(content.encode()), blocks=blocks))


def singly(content, blocks):
    items = [
        item
        for entry in entries(content, blocks)
        for item in (entry.records() if isinstance(entry, Block) else [entry])
    ]
    return [str(item.error) if isinstance(item, Failure) else item._replace(title=None) for item in items]


@pytest.mark.parametrize("name", UNITS)
def test_a_regular_file_comes_in_blocks(name):
    content = "".join(UNITS[name]([P, Q][number % 2], number) for number in range(40))
    assert sum(isinstance(entry, Block) and len(entry.cells) // 81 for entry in entries(content, True)) >= 30
    found = singly(content, True)
    assert found == singly(content, False)
    assert [str(record.board) for record in found] == [P, Q] * 20


@pytest.mark.parametrize("name", UNITS)
def test_damage_is_judged_as_without_them(name):
    chance = random.Random(name)
    for damage in DAMAGE:
        units = [UNITS[name](chance.choice([P] * 8 + [S, HOLLOW]), number) for number in range(14)]
        at = chance.randrange(9, 13)
        content = "".join([*units[:at], damage(units[at]), *units[at + 1 :]])
        assert singly(content, True) == singly(content, False)
