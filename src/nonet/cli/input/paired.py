"""Puzzles from one place and their answers from another, for `nonet check --answers`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import chain, islice

from nonet.cli.input.arguments import Inputs
from nonet.cli.status import UsageError
from nonet.formats.pairing import paired
from nonet.formats.results import Entry, Record
from nonet.formats.shapes.stating import layout_for_answers


class PairedInputs(Inputs):
    """The puzzles, with the k-th grid of `--answers` in place of any answer stored beside puzzle k."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._answers = Inputs(args, [args.answers], answer_column=args.answer_column, as_answers=True)
        super().__init__(args)
        if self.uses_standard_input and self._answers.uses_standard_input:
            raise UsageError("the puzzles and the answers cannot both come from standard input")

    def read(self, *, titles: bool) -> Iterator[Entry]:
        puzzles = super().read(titles=titles)
        first = [*islice(puzzles, 1)]
        if first and isinstance(first[0], Record) and (layout := layout_for_answers(first[0].board)):
            self._answers.set_layout(layout)
        yield from paired(chain(first, puzzles), self._answers.read(titles=False))

    def include(self, file: str | int) -> bool:
        return super().include(file) or self._answers.include(file)
