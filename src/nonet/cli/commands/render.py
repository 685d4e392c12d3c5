"""`nonet render`: puzzles as SVG or PDF."""

from __future__ import annotations

import argparse

from nonet.api.pictures import FORMATS, PER_PAGE, VIEWS, check_page, described, document, showing
from nonet.cli import books, options, status
from nonet.cli.input.arguments import all_puzzles
from nonet.cli.output.files import open_output
from nonet.cli.output.messages import describe, note
from nonet.cli.output.overwriting import refuse_to_replace
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.deadline import Deadline
from nonet.drawing import Figure
from nonet.drawing.svg import svg_parts
from nonet.errors import NonetError
from nonet.formats.results import located

_EPILOG = """\
All the puzzles go into one document. One whose solution or candidates cannot
be found is drawn as it is, with a message. PDF needs reportlab: in the clone
of nonet, pip install ".[pdf]".

examples:
  nonet render killer.json -o killer.svg
  nonet render typo.txt --show conflict -o why.svg
  nonet generate -n 12 | nonet render -o sheets.pdf"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_puzzles(parser)
    add = parser.add_argument
    add("--show", choices=VIEWS, default="puzzle", help="what to draw (default: %(default)s)")
    add("--title", metavar="TEXT", help="in place of the puzzles' own titles; several are numbered")
    add("--describe", action="store_true", help="tell the rules below each puzzle")
    add("--to", choices=FORMATS, help="the format (default: pdf if the output ends in .pdf, else svg)")
    add(
        "--per-page",
        type=options.at_least(1),
        default=PER_PAGE,
        metavar="N",
        help="puzzles on a page of a PDF (default: %(default)s)",
    )
    books.add_page_flags(parser)
    options.add_backend(parser)
    options.add_timeout(parser)
    parser.set_defaults(formats=FORMATS)
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    to, paper = args.to or "svg", args.paper or "a4"
    check_page(paper, args.per_page)
    refuse_to_replace(args.puzzles, [args.output])
    worst, figures = status.DONE, []
    with open_output(args.output) as output:
        if to == "pdf" and output.is_terminal:
            raise UsageError("a PDF is not for a terminal; name a file with -o")
        records = list(all_puzzles(args))
        with Progress("drawing", total=len(records)) as progress:
            for number, record in enumerate(records, 1):
                numbered = f"{args.title} {number}" if args.title and len(records) > 1 else args.title
                figure = Figure(record.board, record.title if numbered is None else numbered, record.alphabet)
                try:
                    figure = showing(figure, args.show, args.backend, Deadline(args.timeout))
                except NonetError as error:
                    note(located(record.place, describe(error)))
                    worst = max(worst, status.of(error))
                figures.append(described(figure) if args.describe else figure)
                progress.advance()
            streams = to == "svg" and figures
            for part in (
                svg_parts(figures)
                if streams
                else [document(figures, to, args.per_page, paper, font=args.font)]
            ):
                output.write(part)
    return worst
