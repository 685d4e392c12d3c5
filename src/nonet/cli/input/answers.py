"""Puzzles with the answers that `nonet check` judges: beside them, or from `--answers`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import chain, islice

from nonet.cli.input.arguments import Inputs
from nonet.cli.status import UsageError
from nonet.formats.pairing import paired
from nonet.formats.results import Entry, Record


def inputs_with_answers(args: argparse.Namespace) -> Inputs:
    column = args.answer_column and args.answer_column.strip().lower()
    if args.answers is None:
        return Inputs(args, answer_column=column, answer_alphabet=args.answer_alphabet, judging=True)
    alphabet = args.answer_alphabet or args.alphabet
    answers = Inputs(
        args, [args.answers], answer_column=column, alphabet=alphabet, as_answers=True, judging=True
    )
    return _PairedInputs(args, answers)


class _PairedInputs(Inputs):
    """The puzzles, with the k-th grid of `--answers` in place of any answer stored beside puzzle k."""

    def __init__(self, args: argparse.Namespace, answers: Inputs) -> None:
        self._answers = answers
        super().__init__(args)
        if self.uses_standard_input and answers.uses_standard_input:
            raise UsageError("the puzzles and the answers cannot both come from standard input")

    def read(self, *, titles: bool) -> Iterator[Entry]:
        puzzles, answers = super().read(titles=titles), self._answers
        first = [*islice(puzzles, 1)]
        if first and isinstance(first[0], Record) and not (layout := first[0].board.layout.grid).is_square:
            # By itself, a 0 in an answer would pass for a blank.
            answers.options = answers.options._replace(layout=layout, box=None)
        yield from paired(chain(first, puzzles), answers.read(titles=False), answers.options.alphabet)

    def include(self, file: str | int) -> bool:
        return super().include(file) or self._answers.include(file)
