"""The `command` option of a backend that runs a program."""

from __future__ import annotations

import os
import shlex
import shutil

from nonet.errors import BackendError


def _split(command: str) -> list[str]:
    """Words as a shell would quote them, with nothing expanded."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""  # There a backslash separates folders.
    return list(lexer)


def find_command(backend: str, command: str, example: str) -> tuple[str, list[str]]:
    """A name for messages; and the words of the command, with the program's full path first."""
    words = _split(command)
    if not words:
        raise BackendError(f"{backend}: name a program, as in {backend}:command={example}")
    program = shutil.which(os.path.expanduser(words[0]))
    if program is None:
        raise BackendError(f"{backend}: cannot find a program called {words[0]!r}")
    return f"{backend}: {words[0]!r}", [os.path.abspath(program), *words[1:]]
