"""`nonet rate`: how hard each puzzle is for a person."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import partial
from itertools import compress
from math import inf
from time import monotonic
from typing import Any

from nonet.api.rating import rating_of
from nonet.cli import options
from nonet.cli.answering.loop import answer_each
from nonet.cli.answering.replies import Bulk, Reply, offsets_of
from nonet.cli.input.arguments import Inputs
from nonet.deadline import Deadline
from nonet.formats import Block, Record
from nonet.formats.results import Entry, puzzle_count
from nonet.native.packed import split_grids
from nonet.solvers import batch
from nonet.solvers.config import choose_backend
from nonet.solvers.protocol import Backend
from nonet.techniques.rating import GRADES, Rating, rate_grids

_BANDS = "\n".join(
    f"  {grade:<9}{f'{low} and up' if high == inf else f'{low} to {high}' if low else f'up to {high}'}"
    for grade, (low, high) in GRADES.items()
)
_EPILOG = f"""\
Each line has the rating on Sudoku Explainer's scale, the grade, and the hardest
technique. That scale exists only for classic 9x9, and the line for any other
board says so. A puzzle must have exactly one solution.

grades:
{_BANDS}

examples:
  nonet rate puzzles.txt
  nonet rate puzzles.txt | cut -d' ' -f2 | sort | uniq -c
  nonet rate --ceiling 9 --json puzzles.txt"""

_SMALLEST_PART = 16
_SECONDS_A_PART = 1.0
_LARGEST_PART_FOR_A_CLUSTER = 256
"""There, parts are sent off before it is known how long they take."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    parser.add_argument(
        "--ceiling",
        type=_rating,
        default=inf,
        metavar="RATING",
        help='write "above RATING" for a harder puzzle, without finishing it',
    )
    options.add_backend(parser)
    options.add_timeout(parser)
    options.add_json(parser)
    options.add_output(parser)
    options.add_threads(parser)
    options.add_workers(parser)


def run(args: argparse.Namespace) -> int:
    backend = choose_backend(args.backend)
    args.threads = args.threads or (1 if args.scheduler else args.cores)
    answer, answer_block = partial(_rate, backend, args), partial(_rate_block, backend, args)
    return answer_each(args, "rating", answer, answer_block=answer_block, inputs=_PacedInputs(args))


class _PacedInputs(Inputs):
    """Blocks in parts that take about a second, as a list can hold 100,000 puzzles a second or three."""

    def __init__(self, args: argparse.Namespace) -> None:
        super().__init__(args)
        self._largest = _LARGEST_PART_FOR_A_CLUSTER if args.scheduler else inf

    def read(self, *, titles: bool) -> Iterator[Entry]:
        size = _SMALLEST_PART
        for entry in super().read(titles=titles):
            if not isinstance(entry, Block):
                yield entry
                continue
            start = 0
            while start < puzzle_count(entry):
                part, began = entry.part(start, start + size), monotonic()
                yield part
                start += size
                if monotonic() - began > _SECONDS_A_PART:
                    size = max(size // 2, _SMALLEST_PART)
                elif puzzle_count(part) == size < self._largest:
                    size *= 2


def _rate(backend: Backend, args: argparse.Namespace, record: Record) -> Reply:
    rating = rating_of(record.board, backend, Deadline(args.timeout), args.ceiling)
    return Reply("rated", _line(rating, args.ceiling), _fields(rating, args.ceiling))


def _rate_block(backend: Backend, args: argparse.Namespace, block: Block) -> Bulk:
    # The time for one puzzle goes to the whole block: if that is enough, no puzzle overran.
    deadline = Deadline(args.timeout)
    counts = batch.solve_grids(backend, block.cells, 2, args.threads, deadline)[1]
    is_unique = bytes(count == 1 for count in counts)
    grids = b"".join(compress(split_grids(block.cells), is_unique))
    found = rate_grids(grids, deadline, args.ceiling, args.threads)
    ratings = dict(zip(offsets_of(1, is_unique), found, strict=True))

    def lines(start: int, stop: int) -> bytes:
        return "".join(
            [f"{_line(ratings[offset], args.ceiling)}\n" for offset in range(start, stop)]
        ).encode()

    return Bulk(
        "rated", lines, lambda offset: _fields(ratings[offset], args.ceiling), offsets_of(0, is_unique)
    )


def _line(rating: Rating | None, ceiling: float) -> str:
    return str(rating) if rating else f"above {ceiling}"


def _fields(rating: Rating | None, ceiling: float) -> dict[str, Any]:
    if rating is None:
        return {"rating": None, "above": ceiling}
    return {
        "rating": rating.value,
        "grade": rating.grade,
        "technique": rating.technique,
        "techniques": sorted(rating.techniques),
        "se_scale": rating.is_se_scale,
    }


def _rating(text: str) -> float:
    try:
        if (value := float(text)) >= 0:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a rating such as 7.4, not {text!r}")
