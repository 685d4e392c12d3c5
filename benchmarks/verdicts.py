"""Are compare.py's verdicts true? Two copies of a backend must tie, and a third, 1.3x slower, must lose.

Each run has the default settings and the bundled sets. The workers load this file as their plugin.
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from time import thread_time
from typing import TYPE_CHECKING

from nonet import Board
from nonet.solvers import Backend, Deadline, Stats, get_backend, register_backend

if TYPE_CHECKING:
    from nonet.bench.report.intervals import Ratio
    from nonet.bench.results import Run

GAP, WIDEST_TIE = 1.3, 1.2


class Paced(Backend):
    """Another backend, which then spins until it has used `factor` times the CPU time."""

    name = "paced"

    def __init__(self, *, backend: str, factor: str) -> None:
        self._backend, self._factor = get_backend(backend), float(factor)

    def search(
        self, board: Board, limit: int | None, deadline: Deadline, stats: Stats
    ) -> Iterator[Sequence[int]]:
        started = thread_time()
        found = list(islice(self._backend.search(board, limit, deadline, stats), limit))
        until = started + self._factor * (thread_time() - started)
        while thread_time() < until:
            pass
        return iter(found)


register_backend("paced", Paced)


def one_run(backend: str, seed: int) -> "Run":
    from nonet.bench.run.experiment import conduct, prepare
    from nonet.bench.settings import Settings

    paces = {"one": 1, "copy": 1, "slow": GAP}
    specs = tuple(f"{label}=paced:backend={backend},factor={pace}" for label, pace in paces.items())
    run, sets = prepare(Settings(backends=specs, plugins=(__file__,), seed=seed))
    conduct(run, sets, workers=1, scheduler=None, out=None, resume=False, on_result=lambda _: None)
    return run


def duels(run: "Run", rival: str) -> Iterator[tuple[str, bool, "Ratio"]]:
    """For each set, judged as if only `one` and the rival had run: whether `one` led, and the ratio."""
    from nonet.bench.report.summary import Report

    pair = {spec: version for spec, version in run.backends.items() if spec.startswith(("one=", rival))}
    alone = replace(run, backends=pair, results=[one for one in run.results if one.backend in pair])
    for ranking in Report({"": alone}).rankings:
        first, second = ranking.standings
        yield ranking.set, first.backend.startswith("one="), second.ratio


def show(runs: Sequence["Run"]) -> None:
    from statistics import median

    ties, gaps = defaultdict(list), defaultdict(list)
    for run in runs:
        for name, _, ratio in duels(run, "copy="):
            ties[name].append(ratio)
        for name, led, ratio in duels(run, "slow="):
            gaps[name].append((ratio.value if led else 1 / ratio.value, led and ratio.is_clear))
    print(f"{len(runs)} runs       copies: median  widest  {WIDEST_TIE}x or more  called different", end="")
    print("    slower: median  found")
    for name, ratios in ties.items():
        values = [ratio.value for ratio in ratios]
        wide, called = sum(value >= WIDEST_TIE for value in values), sum(one.is_clear for one in ratios)
        sizes, found = zip(*gaps[name], strict=True)
        print(f"{name:<22}{median(values):7.3f} {max(values):7.3f} {wide:13} {called:17}", end="")
        print(f"{median(sizes):18.3f} {sum(found):6}")
    wrong = sum(any(ratio.is_clear for ratio in tables) for tables in zip(*ties.values(), strict=True))
    print(f"runs in which any table called the copies different: {wrong}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--busy", type=int, default=0, help="how many spinning processes to run beside them")
    parser.add_argument("--backend", default="auto")
    args = parser.parse_args()
    # Each spins until its input closes, so none outlives this script.
    spin = "import select\nwhile not select.select([0], [], [], 0)[0]: sum(range(100_000))"
    with ExitStack() as stack:
        for _ in range(args.busy):
            stack.enter_context(subprocess.Popen([sys.executable, "-c", spin], stdin=subprocess.PIPE))
        runs = [one_run(args.backend, args.first_seed + number) for number in range(args.runs)]
    show(runs)


if __name__ == "__main__":
    main()
