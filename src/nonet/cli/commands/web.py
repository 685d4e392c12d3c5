"""`nonet web`: a local page to play and set on."""

from __future__ import annotations

import argparse
import errno
import os
import socket
import webbrowser
from threading import Thread
from typing import Any

from nonet.api.reading import MAX_PICTURE_BYTES, is_picture
from nonet.cli import options, status
from nonet.cli.input.arguments import Inputs
from nonet.cli.status import UsageError
from nonet.deadline import Deadline

PORT = 9981
_HOST = "127.0.0.1"

_EPILOG = """\
The page is for this machine alone, and needs nothing from the network. The
browser keeps its games under the address, so another port has other games.
It needs an extra: in the clone of nonet, pip install ".[web]".

examples:
  nonet web
  nonet web killer.json"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("puzzles", nargs="*", metavar="PUZZLE", help="a puzzle, a link, a file or a picture to open")
    add("--port", type=_port, default=PORT, metavar="N", help="0 for any free one (default: %(default)s)")
    add("--no-browser", action="store_true", help="only print the address")
    options.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    try:
        from nonet.web.server import serve
    except ModuleNotFoundError as error:
        raise UsageError(
            f'the page needs {error.name}: in the clone of nonet, pip install ".[web]"'
        ) from None

    start = _opened(args) if args.puzzles else []
    with _listening(args.port) as listener:
        address = f"http://{_HOST}:{listener.getsockname()[1]}/"
        print(address, flush=True)
        if not args.no_browser:
            # A browser in the terminal would not return until it is closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(listener, start)
    return status.DONE


def _opened(args: argparse.Namespace) -> list[dict[str, Any]]:
    from nonet.web.opening import in_picture, opened

    inputs, path = Inputs(args, exporting=True), args.puzzles[0]
    if len(args.puzzles) == 1 and os.path.isfile(path):
        with open(path, "rb") as file:
            if is_picture(head := file.read(12)):
                picture = head + file.read(MAX_PICTURE_BYTES)
                return [
                    *in_picture(picture, path, inputs.options, Deadline(), applied_only=args.applied_only)
                ]
    return [*opened(inputs.read(titles=True))]


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        # Moving to another port unasked would hide the saved games.
        raise UsageError(
            f"port {port} is in use; if nonet web is running, open the puzzle at http://{_HOST}:{port}/, "
            "or else choose another with --port"
        ) from None


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")
    return int(text)
