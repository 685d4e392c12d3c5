"""How fast files of 9x9 puzzles are read, against the kernel's bare line scanner on the same puzzles.

python benchmarks/reading.py [--lines 1000000] [--against PYTHON]

`--against` names the Python of another installation of nonet, which reads the same files in turn.
"""

import argparse
import gzip
import io
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from nonet import generate, solve
from nonet.formats import Block, records, write

CHUNK = 82 * 12_000
"""Whole lines, and about as many as the reader takes at once."""

SOURCES = ("kaggle", "forum_hardest", "generated")

SLOW_SHARE = 100
"""Grids and JSON are timed on this fraction of the lines."""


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


def cost_under(python: str, data: bytes, expected: int) -> float:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [python, __file__, "--time-input", str(expected)]
    return float(
        subprocess.run(command, input=data, env=environment, stdout=subprocess.PIPE, check=True).stdout
    )


def files(count: int) -> dict[str, Callable[[], tuple[bytes, int]]]:
    """For each form, a function that makes the file and tells how many puzzles it has."""
    boards = [generate(seed=seed) for seed in range(100)]
    chosen = random.Random(0).choices([(str(board), str(solve(board))) for board in boards], k=count)
    written = {
        form: {str(board): write(board, form) for board in boards} for form in ("rows", "grid", "json")
    }
    few = count // SLOW_SHARE

    def listing(
        line: Callable[[int, str, str], str], header: str = "", lines: int = count
    ) -> tuple[bytes, int]:
        return (header + "".join(line(n, *pair) for n, pair in enumerate(chosen[:lines]))).encode(), lines

    def record(number: int, puzzle: str, answer: str) -> str:
        return json.dumps({"id": number, "puzzle": puzzle, "solution": answer, "rating": 2.5}) + "\n"

    return {
        "plain": lambda: listing(lambda n, p, s: f"{p}\n"),
        "CRLF, with a header": lambda: listing(lambda n, p, s: f"{p}\r\n", "# list\r\n"),
        "1 bad line in 10,000": lambda: listing(lambda n, p, s: f"{p[n % 10_000 == 1 :]}\n"),
        "gzip": lambda: (gzip.compress(listing(lambda n, p, s: f"{p}\n")[0], 1), count),
        "with ratings": lambda: listing(lambda n, p, s: f"{p} ED=7.1/1.2/1.2\n"),
        "puzzle,solution": lambda: listing(lambda n, p, s: f"{p},{s}\n", "puzzle,solution\n"),
        "five columns": lambda: listing(lambda n, p, s: f"{n},{p},{s},24,2.5\n", "id,puzzle,solution,a,b\n"),
        "with a column of words": lambda: listing(
            lambda n, p, s: f"{SOURCES[n % 3]},{p},{s},{n % 50}\n", "source,question,answer,rating\n"
        ),
        "JSON Lines": lambda: listing(lambda n, p, s: json.dumps({"puzzle": p}) + "\n", lines=few),
        "JSON Lines, four keys": lambda: listing(record, lines=few),
        "JSON Lines, nested": lambda: listing(lambda n, p, s: f"{written['json'][p]}\n", lines=few),
        "nine rows": lambda: listing(lambda n, p, s: f"{written['rows'][p]}\n\n", lines=few),
        "nine rows, titled": lambda: listing(lambda n, p, s: f"Grid {n}\n{written['rows'][p]}\n", lines=few),
        "nine rows, framed": lambda: listing(lambda n, p, s: f"{written['grid'][p]}\n\n", lines=few),
    }


def scanner_cost(plain: bytes, count: int) -> float:
    from nonet.native.packed import scan_lines

    chunks = [plain[start : start + CHUNK] for start in range(0, len(plain), CHUNK)]
    return best_of_three(lambda: sum(len(scan_lines(chunk, 0)[0]) for chunk in chunks) // 81, count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--against", metavar="PYTHON")
    parser.add_argument("--time-input", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.time_input:
        print(best_of_three(partial(read_all, sys.stdin.buffer.read()), args.time_input))
        return
    forms = files(args.lines)
    floor = scanner_cost(*forms["plain"]())
    print(f"{'the scanner alone':24}{floor:10.0f} ns a puzzle")
    for name, make in forms.items():
        data, expected = make()
        cost = cost_under(sys.executable, data, expected)
        row = f"{name:24}{cost:10.0f} ns a puzzle {cost / floor:8.1f}x the scanner"
        if args.against:
            other = cost_under(args.against, data, expected)
            row += f"; the other nonet takes {other:7.0f} ns, {other / cost:.1f}x as long"
        print(row, flush=True)


if __name__ == "__main__":
    main()
