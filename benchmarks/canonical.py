"""Time `canonical_many` against MinLex9X9SR1 on the same seeded copies, and time `shuffle_many`.

    python benchmarks/canonical.py CORPUS MINLEX_LIBRARY

The peer's routine is called on text that is already in memory. Any difference in the forms stops the run.
"""

from __future__ import annotations

import argparse
import ctypes
from functools import partial
from pathlib import Path

from classic_sets import EASY, HARD, SPARSE, Grids, as_text, sample
from turns import in_turns

import nonet
from nonet.generation import generate_many

GRIDS = 100_000
_SLOT, _LINES_A_CALL = 166, 216
"""The bytes that it expects for each line, and the lines that its own driver passes at once."""


class MinLex:
    def __init__(self, library: Path) -> None:
        try:
            self._routine = ctypes.CDLL(str(library.resolve()))["_Z12MinLex9X9SR1PciS_i"]
        except (OSError, AttributeError) as error:
            raise SystemExit(f"{library} is not MinLex9X9SR1 as a shared library: {error}") from None

    def forms(self, slots: bytes) -> bytes:
        """The form of the line in each slot, as 81 characters and two zero bytes."""
        forms, step = ctypes.create_string_buffer(len(slots) // 2), _SLOT * _LINES_A_CALL
        for start in range(0, len(slots), step):
            some = slots[start : start + step]
            self._routine(some, len(some), ctypes.byref(forms, start // 2), 0)
        return forms.raw


def against_peer(name: str, grids: Grids, peer: MinLex, turns: int) -> None:
    theirs, ours, threaded = in_turns(
        turns,
        partial(peer.forms, as_text(grids).replace(b"\n", bytes(_SLOT - 81))),
        partial(nonet.canonical_many, grids, threads=1),
        partial(nonet.canonical_many, grids, threads=2),
    )
    if theirs.result.replace(bytes(2), b"\n") != as_text(ours.result):
        raise SystemExit(f"{name}: the forms differ from the peer's")
    rates = " | ".join(f"{len(grids) / timing.median():,.0f}" for timing in (theirs, ours))
    print(
        f"| {name} | {rates} | {ours.speed_over(theirs):.1f}x | {threaded.speed_over(ours):.1f}x |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help=f"a folder with {SPARSE}, {HARD} and {EASY}")
    parser.add_argument("minlex", type=Path, help="the C++ port of MinLex9X9SR1, as a shared library")
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    peer = MinLex(args.minlex)
    sparse, hard, easy = (sample(args.corpus / name, GRIDS, args.seed) for name in (SPARSE, HARD, EASY))
    minimal = [puzzle.cells for puzzle in generate_many(GRIDS // 20, seed=args.seed)]
    sets = {
        "17 clues": sparse,
        "Hardest, about 23 clues": hard,
        "Random minimal, about 24 clues": nonet.shuffle_many(minimal * 20, seed=args.seed)[0],
        "Kaggle, about 34 clues": easy,
        "Full grids": nonet.solve_many(sparse).solutions,
    }

    print(f"Grids a second; medians of {args.turns} turns\n")
    print("| Set | MinLex9X9SR1 | nonet | Speed-up | Two threads over one |\n" + "| --- " * 5 + "|")
    for name, grids in sets.items():
        against_peer(name, grids, peer, args.turns)
    pairs = partial(nonet.shuffle_many, sparse, sets["Full grids"], seed=args.seed, threads=1)
    [shuffling] = in_turns(4 * args.turns, pairs)
    print(f"\nshuffle_many, one thread: {shuffling.median() / GRIDS * 1e6:.2f} µs a puzzle with its solution")


if __name__ == "__main__":
    main()
