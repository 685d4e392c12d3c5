"""An Engine in a child process, where it can search without a budget and still be stopped."""

from __future__ import annotations

import sys
from subprocess import DEVNULL, PIPE
from typing import Any

from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.solvers.child import PYTHON, Child, describe_exit
from nonet.solvers.sat import engine


class RemoteEngine:
    def __init__(self, name: str) -> None:
        self._name = name
        command = [*PYTHON, engine.__file__, *map(str, sys.path)]
        try:
            self._child = Child(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except OSError as error:
            raise BackendError(f"cannot start a process for {name}: {error}") from error

    def call(self, deadline: Deadline, method: str, *arguments: Any) -> Any:
        """Call a method of the Engine. If this raises, the process is gone."""
        process = self._child.process

        def exchange() -> Any:
            assert process.stdin and process.stdout
            try:
                engine.send(process.stdin, (method, *arguments))
                return engine.receive(process.stdout)
            except (OSError, EOFError):
                raise BackendError(f"{self._name} {describe_exit(process.wait())}") from None

        return self._child.wait_for(exchange, deadline)

    def close(self) -> None:
        self._child.kill()
