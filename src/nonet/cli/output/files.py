"""Where results go: standard output, or a file that is replaced only by a run that completes."""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, BinaryIO

from nonet.cli.output.names import Filter, JsonDocument, filters_for
from nonet.cli.output.progress import cleared
from nonet.formats.outcomes import json_lines
from nonet.messages import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_STANDARD_OUTPUT = "standard output"
_CLOSED_PIPE_IS_EINVAL = sys.platform == "win32"


class Output:
    """UTF-8 results, passed on at once so that a program at the other end of a pipe never waits."""

    def __init__(self, file: BinaryIO, name: str, *, is_draft: bool = False) -> None:
        self.name = name
        self.is_terminal = name == _STANDARD_OUTPUT and file.isatty()
        """Whether to `show` pictures instead of writing lines."""
        self.is_draft = is_draft
        """Whether what is written is still to replace a file."""
        self.filters: Sequence[Filter] = ()
        self._file = file

    def discard(self) -> None:
        """Leave the `-o` file as it was."""
        self.is_draft = False

    def write(self, data: str | bytes) -> None:
        """Write this, in the form that the file's name asks for."""
        if self.is_terminal and isinstance(data, str):
            data = re.sub(r"[^\t\n]+", lambda stretch: printable(stretch[0]), data)
        data = data.encode(errors="backslashreplace") if isinstance(data, str) else data
        for step in self.filters:
            data = step.feed(data)
        rest = memoryview(data)
        with (
            cleared() if self.is_terminal else nullcontext(),
            _naming(self.name, is_stream=not self.is_draft),
        ):
            while rest:  # An unbuffered file may take only a part.
                rest = rest[self._file.write(rest) :]
            self._file.flush()

    def finish(self) -> None:
        """Write what the filters have held back."""
        while self.filters:
            first, *self.filters = self.filters
            self.write(first.finish())

    def line(self, text: str) -> None:
        """Write this and a line break."""
        self.write(text + "\n")

    def failure(self, line: str) -> None:
        """Write the line for a puzzle that failed. In a JSON document it is a string."""
        if self.filters and type(self.filters[0]) is JsonDocument:
            from json import dumps

            line = dumps(line)
        self.line(line)

    def json(self, fields: dict[str, Any]) -> None:
        """Write one line of JSON Lines, with the format's version."""
        self.write(json_lines([fields]))

    def show(self, *pictures: RenderableType) -> None:
        """Print rich renderables, one below another. A string is plain text, never markup."""
        from nonet.cli.output.terminal import rendered

        self.write(rendered(pictures))


@contextmanager
def open_output(path: str | None = None) -> Iterator[Output]:
    """Standard output for None or `-`. A file takes its new contents only if the block ends normally."""
    with _opened(path) as output:
        output.filters = filters_for(path) if path else ()
        yield output
        output.finish()


@contextmanager
def _opened(path: str | None) -> Iterator[Output]:
    if path is None or path == "-" or is_same_file(path, 1):
        if sys.stdout is None:
            raise OSError(errno.EBADF, "not open", _STANDARD_OUTPUT)
        with _naming(_STANDARD_OUTPUT, is_stream=True):
            sys.stdout.flush()
        yield Output(sys.stdout.buffer, _STANDARD_OUTPUT)
    elif os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb", buffering=0) as device:  # A device or named pipe must stay what it is.
            yield Output(device, path)
    else:
        with _replacing(path) as output:
            yield output


def is_same_file(one: str | int, other: str | int) -> bool:
    """Whether two paths or descriptors stand for one regular file."""
    try:
        first, second = os.stat(one), os.stat(other)
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)


def finish_standard_output(*, quietly: bool = False) -> None:
    """Flush now, while a failure can still be reported in our words and not by Python on its way out."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            with _naming(_STANDARD_OUTPUT, is_stream=True):
                stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if stream is sys.stdout and not quietly:
                raise


@contextmanager
def _replacing(path: str) -> Iterator[Output]:
    if not os.path.basename(path):
        raise OSError(errno.EISDIR, "not the name of a file", path or "-o")
    target = os.path.realpath(path)  # A symbolic link keeps pointing at the results.
    exists = os.path.exists(target)
    if exists and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), path)
    draft = os.path.join(os.path.dirname(target), f".nonet-{os.urandom(6).hex()}.part")
    with _unwinding_when_killed():
        try:
            with _naming(path):
                file = open(draft, "xb", buffering=0)  # noqa: SIM115
            with file:
                if exists:
                    with suppress(OSError):  # Some file systems have no modes.
                        os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
                output = Output(file, path, is_draft=True)
                yield output
                with _naming(path):
                    os.fsync(file.fileno())
            if output.is_draft:
                with _naming(path):
                    os.replace(draft, target)
        finally:
            with suppress(OSError):
                os.unlink(draft)


@contextmanager
def _naming(name: str, *, is_stream: bool = False) -> Iterator[None]:
    """Blame a failure on the name that the user knows, since a failed write names no file."""
    try:
        yield
    except OSError as error:
        if is_stream and _CLOSED_PIPE_IS_EINVAL and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE), name) from error
        error.filename = name
        raise


@contextmanager
def _unwinding_when_killed() -> Iterator[None]:
    """Let `kill` and a closed terminal run clean-up code, as Ctrl-C does."""
    import signal

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    taken = []
    with suppress(ValueError):  # Only the main thread may handle signals.
        for number in numbers:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                taken.append(number)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
