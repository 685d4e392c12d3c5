"""Check on small random texts that nonet and the Interactive Sudoku Solver (ISS) mean the same by them.

    python benchmarks/iss_meanings.py ISS --texts 20000

Every type of item gets odd arguments: repeated cells, zeros, digits from 0, more digits than the side, lines
of one cell. Both programs count the solutions of each text, and ISS then counts those of nonet's export.
"""

from __future__ import annotations

import argparse
import json
import random
import string
import subprocess
import warnings
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from pathlib import Path
from threading import Timer

import nonet
from nonet import Board, ParseError
from nonet.formats import write
from nonet.formats.editors.iss.codes import Machine, write_machine, write_pairs
from nonet.rules import StateMachine

LIMIT = 1500
SHAPES = [
    *["4x4", "4x4", "4x4~0-3", "4x4~5", "4x4~0-4", "3x3", "3x3~4", "3x3~0-2", "2x4", "2x3~0-3", "2x2~3"],
    *[
        "2x2~9",
        "3x4",
        "2x2~0-8",
        "2x2~12",
        "1x4~6",
        "2x3~3~Raw",
        "2x2~0-4~Raw",
        "1x3~9~Raw",
        "6x6",
        "4x6",
        "6x6~9",
    ],
]


class Draw(random.Random):
    """Random arguments for a board of one of the shapes."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.shape = f".Shape~{self.choice(SHAPES)}"
        self.layout = Board.parse(self.shape).layout
        self.digits = self.layout.digits
        self.names = [f"R{row + 1}C{column + 1}" for row, column in self.layout.positions]

    def givens(self) -> str:
        """On a large board, enough digits of some grid to keep the count under the limit."""
        if len(self.names) * len(self.digits) <= 64:
            return ""
        ranks = nonet.solve(Board.parse(self.shape)).cells
        shuffled = self.sample(self.digits, len(self.digits))
        entries = [f"~{name}_{shuffled[rank - 1]}" for name, rank in zip(self.names, ranks, strict=True)]
        return "." + "".join(self.sample(entries, len(entries) // 3))

    def cells(self, fewest: int = 1, most: int = 5, names: list[str] | None = None) -> str:
        names, count = names or self.names, self.randint(fewest, most)
        if self.random() < 0.3:
            return "~".join(self.choices(self.sample(names, min(3, len(names))), k=count))
        start = self.randrange(len(names))
        pool = names if self.random() < 0.5 else (names * 2)[start : start + min(count + 1, len(names))]
        return "~".join(self.sample(pool, min(count, len(pool))))

    def parts(self) -> str:
        return "~-~".join(self.cells(1, 3) for _ in range(self.randint(1, 3)))

    def number(self, most: int = 0) -> int:
        return 0 if self.random() < 0.1 else self.randint(0, most or self.digits[-1] + 1)

    def total(self) -> int:
        return self.number(self.choice([1, 2, 3]) * self.digits[-1] + 1)

    def listed(self, joint: str = "_") -> str:
        return joint.join(map(str, self.choices(self.digits, k=self.randint(1, 3))))

    def line(self) -> str:
        return self.choice(
            [f"R{self.randint(1, self.layout.height)}", f"C{self.randint(1, self.layout.width)}"]
        )

    def ends(self, clue: Callable[[], int]) -> str:
        return "~".join([self.line(), *(self.choice(["", str(clue()), str(clue())]) for _ in range(2))])

    def key(self, is_symmetric: bool = False) -> str:
        pairs = [pair for pair in product(self.digits, repeat=2) if self.random() < 0.6]
        return write_pairs(pairs + [pair[::-1] for pair in pairs] * is_symmetric, self.digits)

    def pattern(self, depth: int = 0) -> str:
        symbols = [(string.digits + string.ascii_uppercase)[digit] for digit in self.digits]
        atoms = [
            ".",
            ".",
            self.choice(symbols),
            f"[{self.choice(['', '^'])}{''.join(self.sample(symbols, 2))}]",
        ]
        if depth < 2 and self.random() < 0.4:
            atoms = [f"({'|'.join(self.pattern(depth + 1) for _ in range(self.randint(1, 2)))})"]
        piece = self.choice(atoms) + self.choice(["", "", "*", "+", "?", "{2}", "{0,2}", "{1,}"])
        return piece + (self.pattern(depth) if self.random() < 0.5 else "")

    def machine(self) -> str:
        moves = [
            move
            for move in product(range(3), [*self.digits, StateMachine.BREAK], range(3))
            if self.random() < 0.3
        ]
        machine = Machine(tuple(moves), tuple(self.sample(range(3), 2)), (0,))
        return write_machine(machine, self.digits, with_breaks=True)

    def labels(self, fewest: int = 1) -> str:
        return self.cells(fewest, 4, [f"CC{number + 1}" for number in range(len(self.names))])

    def arms(self) -> str:
        start = f"CC{self.randint(1, len(self.names))}"
        return "~-~".join(f"{start}~{self.labels()}" for _ in range(self.randint(1, 3)))

    def jigsaw(self) -> str:
        size = max(self.layout.height, self.layout.width)
        symbols = [chr(ord("A") + number // size) for number in range(len(self.names))]
        for first, second in (self.sample(range(len(symbols)), 2) for _ in range(2)):
            symbols[first], symbols[second] = symbols[second], symbols[first]
        return "".join(symbols)

    def item(self, depth: int = 0) -> str:
        name = self.choice([*ARGUMENTS])
        if depth < 2 and self.random() < 0.12:
            opener = self.choice(["Or", "Or", "Or", "And", f"Replicate~{self.choice('ABCD')}"])
            return f".{opener}{''.join(self.item(depth + 1) for _ in range(self.randint(1, 3)))}.End"
        arguments = ARGUMENTS[name](self)
        if self.random() < 0.04:
            arguments = "~".join(arguments.split("~")[: self.randint(0, 2)])
        needs = ".ChaosConstruction" * (name in ("ChaosArrow", "ChaosCount"))
        return f"{needs}.{name}{'~' * bool(arguments)}{arguments}"


def _each(names: str, arguments: Callable[[Draw], str]) -> dict[str, Callable[[Draw], str]]:
    return dict.fromkeys(names.split(), arguments)


ARGUMENTS = {
    **_each(
        "AntiConsecutive AntiKing AntiKnight AntiTaxicab ChaosConstruction DisjointSets Doppelganger "
        "DutchFlatmates GlobalEntropy GlobalMod NoBoxes RegionSameValues StrictKropki StrictXV Windoku",
        lambda d: "",
    ),
    **_each(
        "AllDifferent Arrow Between BlackDot CountDistinct CountingCircles DoubleArrow Entropic EqualityCage "
        "GreaterThan Palindrome RegionSumLine Renban Thermo V ValueIndexing WhiteDot X Zipper",
        Draw.cells,
    ),
    **_each("Cage Lunchbox RellikCage", lambda d: f"{d.total()}~{d.cells()}"),
    **_each("Lockout Modular SameValues Whisper", lambda d: f"{d.number(4)}~{d.cells()}"),
    **_each("ContainAtLeast ContainExact", lambda d: f"{d.listed()}~{d.cells()}"),
    **_each("HiddenSkyscraper NumberedRoom Skyscraper", lambda d: d.ends(d.number)),
    **_each("XSum FullRank", lambda d: d.ends(d.total)),
    **_each("Pair Binary", lambda d: f"{d.key()}~_~{d.cells()}"),
    **_each("PairX BinaryX", lambda d: f"{d.key(is_symmetric=True)}~_~{d.cells()}"),
    "": lambda d: f"{d.cells(1, 1)}_{d.listed()}",
    "ChaosArrow": lambda d: f"{d.cells(1, 1)}~{d.choice(['', '0', '1'])}" + d.choice(["", f"~{d.arms()}"]),
    "ChaosCount": lambda d: f"{d.cells(1, 1)}~{d.choice(['', '0', '1'])}" + d.choice(["", f"~{d.labels()}"]),
    "ConnectedValues": lambda d: f"~{d.listed()}~{d.choice(['', d.total()])}",
    "Diagonal": lambda d: d.choice(["1", "-1"]),
    "EqualSum": Draw.parts,
    "FullRankTies": lambda d: d.choice(["none", "any", "only-unclued"]),
    "Indexing": lambda d: f"{d.choice('RC')}~{d.cells(1, 3)}",
    "Jigsaw": Draw.jigsaw,
    "LittleKiller": lambda d: f"{d.total()}~{d.cells(1, 1)}",
    "LookAndSay": lambda d: (
        "".join(f"{d.number(2)}{d.choice(d.digits[:9])}" for _ in range(d.randint(1, 2))) + f"~{d.cells()}"
    ),
    "NFA": lambda d: f"{d.machine()}~_~{d.parts()}",
    "PillArrow": lambda d: f"{d.choice([2, 2, 3])}~{d.cells(3, 6)}",
    "Quad": lambda d: f"{d.cells(1, 1)}~{d.listed('~')}",
    "Regex": lambda d: f"{urlsafe_b64encode(d.pattern().encode()).decode().rstrip('=')}~{d.cells()}",
    "RegionSize": lambda d: str(d.number()),
    "Sandwich": lambda d: f"{d.total()}~{d.line()}",
    "Sum": lambda d: d.choice(
        [f"{d.total()}~{d.cells()}", f"{d.total()}_=_{d.number()}_-1_2~{d.cells(3, 3)}"]
    ),
    "SumLine": lambda d: f"{d.total()}~{d.cells()}{d.choice(['', '~LOOP'])}",
}


class Iss:
    """A node process that runs ISS. ISS has no time limit of its own, so a late one is replaced."""

    def __init__(self, folder: Path) -> None:
        self._command = ["node", str(Path(__file__).with_name("iss_counts.mjs")), str(folder)]
        self._node: subprocess.Popen[str] | None = None

    def count(self, text: str) -> int | str:
        """The number of solutions, or why there is none."""
        node = self._node or subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        assert node.stdin and node.stdout
        (alarm := Timer(5, node.kill)).start()
        print(json.dumps([text, LIMIT]), file=node.stdin, flush=True)
        line = node.stdout.readline()
        alarm.cancel()
        self._node = node if line else None
        return json.loads(line) if line else "out of time"


def compared(ours: int, theirs: int | str, text: str) -> str:
    if isinstance(theirs, str):
        return "ISS gives up"
    # ISS also counts solutions that differ only in extra cells.
    has_extra_cells = ".ChaosConstruction" in text or ".Var" in text
    return "agree" if ours == theirs or (has_extra_cells and 0 < ours < theirs) else "differ"


def main(folder: Path, seeds: range) -> None:
    iss, tally = Iss(folder), Counter()
    for draw in map(Draw, seeds):
        text = draw.shape + "".join(draw.item() for _ in range(draw.choice([1, 1, 2]))) + draw.givens()
        try:
            board = Board.parse(text)
            ours = nonet.count_solutions(board, limit=LIMIT, timeout=5)
        except (ParseError, nonet.TimeLimit) as error:
            tally["read", "refused" if isinstance(error, ParseError) else "out of time"] += 1
            continue
        theirs, again = iss.count(text), None
        with suppress(ParseError):
            again = iss.count(export := write(board, "iss"))
        verdicts = {
            "read": compared(ours, theirs, text),
            "export": "refused" if again is None else compared(ours, again, export),
        }
        tally.update(verdicts.items())
        if verdicts["read"] == "differ" or verdicts["export"] in ("differ", "ISS gives up"):
            print(f"{text}\tnonet: {ours}\tISS: {theirs}\tISS on the export: {again}", flush=True)
    print(*(f"{way}, {verdict}: {count}" for (way, verdict), count in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("iss", type=Path)
    parser.add_argument("--texts", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0, help="of the first text")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    main(args.iss, range(args.seed, args.seed + args.texts))
