"""The child's side of a RemoteEngine: `server.py ENGINE_FILE [IMPORT_PATH ...]`.

Neither this nor an engine's file imports anything of nonet, so that the child starts quickly.
"""

from __future__ import annotations

import marshal
import os
import runpy
import sys
from typing import IO, Any


def send(stream: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message, 2)  # Later versions spend their time looking for shared objects.
    stream.write(len(data).to_bytes(8, "little"))
    stream.write(data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message. Raises EOFError if the other side has gone."""
    return marshal.loads(stream.read(int.from_bytes(stream.read(8), "little")))


def _serve(engine_file: str) -> None:
    """Take `(method, *arguments)` messages and answer each. `new` makes the Engine that gets the rest."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a solver prints must stay out of the replies.
    new_engine, engine = runpy.run_path(engine_file)["Engine"], None
    while True:
        method, *arguments = receive(sys.stdin.buffer)
        if method == "new":
            engine = new_engine(*arguments)
        send(replies, None if method == "new" else getattr(engine, method)(*arguments))


if __name__ == "__main__":
    sys.path += sys.argv[2:]
    _serve(sys.argv[1])
