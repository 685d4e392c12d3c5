"""`--plugin`, for the commands that take it."""

from __future__ import annotations

from nonet.cli.options import Flags


def add_plugins(parser: Flags) -> None:
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        dest="plugins",
        metavar="FILE.py",
        help="a file or module that registers a backend or encoding (repeatable)",
    )
