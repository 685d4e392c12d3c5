"""An Output as a file object, for libraries that write a format of their own."""

from __future__ import annotations

import io
from typing import IO, Any, cast

from nonet.cli.output.files import Output


def as_file(output: Output) -> IO[bytes]:
    return cast("IO[bytes]", _Stream(output))


class _Stream(io.RawIOBase):
    def __init__(self, output: Output) -> None:
        self._output = output

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._output.write(written := bytes(data))
        return len(written)
