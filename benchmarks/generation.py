"""Time the making of minimal 9x9 puzzles beside qqwing, on one core.

    python benchmarks/generation.py [--qqwing PROGRAM]

The programs take turns. Both commands are timed as whole processes, start-up included. Outside the timed
region every puzzle is checked to be unique and minimal, qqwing's too.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter

import numpy as np

import nonet

TARGET = 10


def output_of(*command: object) -> list[str]:
    return subprocess.run([*map(str, command)], capture_output=True, text=True, check=True).stdout.split()


def check(name: str, lines: list[str], count: int) -> float:
    """Stop unless there are `count` different, unique, minimal puzzles. Gives their mean number of clues."""
    puzzles = np.array([nonet.Board.parse(line).cells for line in lines], np.uint8)
    numbers, cells = np.nonzero(puzzles)
    thinner = puzzles[numbers]
    thinner[np.arange(len(cells)), cells] = 0
    are_unique = (nonet.solve_many(puzzles).counts == 1).all()
    are_minimal = (nonet.solve_many(thinner).counts == 2).all()
    if not (len(set(lines)) == count and are_unique and are_minimal):
        sys.exit(f"{name} did not make {count} different puzzles that are unique and minimal")
    return len(cells) / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--qqwing", default="qqwing", metavar="PROGRAM")
    parser.add_argument("--rounds", type=int, default=5, metavar="N")
    args = parser.parse_args()
    if not shutil.which(args.qqwing):
        sys.exit(f"{args.qqwing} is not installed; Debian's package is qqwing")

    programs: dict[str, tuple[int, Callable[[int, int], list[str]]]] = {
        "qqwing --generate": (200, lambda n, _: output_of(args.qqwing, "--generate", n, "--one-line")),
        "nonet generate -n": (
            5000,
            lambda n, seed: output_of(sys.executable, "-m", "nonet", "generate", "-n", n, "--seed", seed),
        ),
        "nonet.generate(), a call each": (
            1000,
            lambda n, seed: [str(nonet.generate(seed=seed * n + k)) for k in range(n)],
        ),
    }
    nonet.generate()
    rates: dict[str, list[float]] = {name: [] for name in programs}
    clues: dict[str, list[float]] = {name: [] for name in programs}
    for seed in range(args.rounds):
        for name, (count, make) in programs.items():
            start = perf_counter()
            lines = make(count, seed)
            rates[name].append(count / (perf_counter() - start))
            clues[name].append(check(name, lines, count))

    peer = next(iter(rates.values()))
    print(f"{'':30}{'puzzles':>8}{'a second':>10}{'clues':>7}  over qqwing (target {TARGET}x): median, range")
    for name, own in rates.items():
        ratios = [ours / theirs for ours, theirs in zip(own, peer, strict=True)]
        figures = f"{programs[name][0]:8}{median(own):10.0f}{median(clues[name]):7.1f}"
        print(f"{name:30}{figures}  {median(ratios):.1f}x, {min(ratios):.1f}-{max(ratios):.1f}")


if __name__ == "__main__":
    main()
