"""The child's side of a Remote: `server.py bare|full MODULE CLASS [IMPORT_PATH ...]`.

It runs as a script and imports nothing of nonet, so that a bare child starts quickly.
"""

from __future__ import annotations

import marshal
import os
import sys
from importlib import import_module
from runpy import run_path
from typing import IO, Any

CREATE = ""
"""In place of a method's name: make a new instance, which gets the calls that follow."""


class Channel:
    """Messages over a pair of pipes: plain data if `is_bare`, and otherwise anything that can be pickled."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], *, is_bare: bool) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        # Version 2 of marshal is the quickest for clauses, as it does not look for shared objects.
        self._codec, self._version = (marshal, 2) if is_bare else (import_module("pickle"), 5)

    def send(self, message: Any) -> None:
        data = self._codec.dumps(message, self._version)
        self._outgoing.write(len(data).to_bytes(8, "little"))
        self._outgoing.write(data)
        self._outgoing.flush()

    def receive(self) -> Any:
        """The next message. Raises EOFError if the other side has gone."""
        return self._codec.loads(self._read(int.from_bytes(self._read(8), "little")))

    def acknowledge(self) -> None:
        """Wait until a request begins to arrive, and say so."""
        self._incoming.peek(1)  # type: ignore[attr-defined]
        self._outgoing.write(b"!")
        self._outgoing.flush()

    def is_acknowledged(self) -> bool:
        """Whether the other side was still there when the last request came."""
        return bool(self._incoming.read(1))

    def _read(self, length: int) -> bytes:
        if len(data := self._incoming.read(length)) < length:
            raise EOFError
        return data


def _serve(mode: str, module: str, class_name: str, *import_paths: str) -> None:
    """Answer each `(method, *arguments)` with what the call returns. An exception ends the process."""
    is_bare = mode == "bare"
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), is_bare=is_bare)
    # A solver that reads its input must not take a request, and what it prints must not pass for a reply.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.path[:] = [*sys.path, *import_paths] if is_bare else import_paths
    kind = (run_path(module) if is_bare else vars(import_module(module)))[class_name]
    instance = None
    while True:
        channel.acknowledge()
        method, *arguments = channel.receive()
        if method == CREATE:
            instance = kind(*arguments)
        channel.send(None if method == CREATE else getattr(instance, method)(*arguments))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
