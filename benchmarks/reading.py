"""How fast lists of 9x9 puzzles are read, against the kernel's bare line scanner on the same puzzles.

python benchmarks/reading.py [--lines 1000000]
"""

import argparse
import gzip
import io
import json
import random
import time
from collections.abc import Callable
from functools import partial

from nonet import generate, solve
from nonet.formats import Block, records, write
from nonet.native._classic9 import scan_lines

CHUNK = 82 * 12_000
"""Whole lines, and about as many as the reader takes at once."""

SLOW_SHARE = 200
"""Forms without a fast path are timed on this fraction of the lines."""


def read_all(data: bytes) -> int:
    items = records(io.BytesIO(data), blocks=True)
    return sum(len(item.cells) // 81 if isinstance(item, Block) else 1 for item in items)


def best_of_three(work: Callable[[], int], expected: int) -> float:
    """Nanoseconds for each puzzle."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        count = work()
        times.append(time.perf_counter() - start)
        if count != expected:
            raise SystemExit(f"read {count} puzzles of {expected}")
    return min(times) / expected * 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    count = parser.parse_args().lines
    boards = [generate(seed=seed) for seed in range(100)]
    pairs = [(str(board), str(solve(board))) for board in boards]
    chosen = random.Random(0).choices(pairs, k=count)

    def listing(line: Callable[[int, str, str], str], header: str = "", lines: int = count) -> bytes:
        return (header + "".join(line(n, *pair) for n, pair in enumerate(chosen[:lines]))).encode()

    plain, few = listing(lambda n, p, s: f"{p}\n"), count // SLOW_SHARE
    rows = {str(board): write(board, "rows") for board in boards}
    files: dict[str, Callable[[], tuple[bytes, int]]] = {
        "plain": lambda: (plain, count),
        "CRLF, with a header": lambda: (listing(lambda n, p, s: f"{p}\r\n", "# list\r\n"), count),
        "1 bad line in 10,000": lambda: (listing(lambda n, p, s: f"{p[n % 10_000 == 1 :]}\n"), count),
        "gzip": lambda: (gzip.compress(plain, 1), count),
        "with ratings": lambda: (listing(lambda n, p, s: f"{p} ED=7.1/1.2/1.2\n"), count),
        "puzzle,solution": lambda: (listing(lambda n, p, s: f"{p},{s}\n", "puzzle,solution\n"), count),
        "five columns": lambda: (
            listing(lambda n, p, s: f"{n},{p},{s},24,2.5\n", "id,puzzle,solution,a,b\n"),
            count,
        ),
        "JSON Lines": lambda: (listing(lambda n, p, s: json.dumps({"puzzle": p}) + "\n", lines=few), few),
        "nine rows": lambda: (listing(lambda n, p, s: f"{rows[p]}\n\n", lines=few), few),
    }
    chunks = [plain[start : start + CHUNK] for start in range(0, len(plain), CHUNK)]
    floor = best_of_three(lambda: sum(len(scan_lines(chunk, 0)[0]) for chunk in chunks) // 81, count)
    print(f"{'the scanner alone':24}{floor:10.0f} ns a puzzle")
    for name, make in files.items():
        data, expected = make()
        cost = best_of_three(partial(read_all, data), expected)
        print(f"{name:24}{cost:10.0f} ns a puzzle {cost / floor:8.1f}x")


if __name__ == "__main__":
    main()
