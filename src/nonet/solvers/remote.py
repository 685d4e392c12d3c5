"""A solver in a child process, where it can search without a budget and still be stopped."""

from __future__ import annotations

import sys
from contextlib import suppress
from subprocess import PIPE
from types import ModuleType
from typing import Any

from nonet.deadline import Deadline
from nonet.errors import BackendError
from nonet.solvers import server
from nonet.solvers.child import PYTHON, Child, failure


class RemoteEngine:
    """Runs the class `Engine` of a module that imports nothing of nonet. `name` is for messages."""

    def __init__(self, name: str, module: ModuleType) -> None:
        from tempfile import TemporaryFile

        self._name = name
        command = [*PYTHON, server.__file__, str(module.__file__), *map(str, sys.path)]
        try:
            errors = TemporaryFile()  # noqa: SIM115
            self._child = Child(command, closing=[errors], stdin=PIPE, stdout=PIPE, stderr=errors)
        except OSError as error:
            raise BackendError(f"cannot start a process for {name}: {error}") from error
        self._errors = errors

    def call(self, deadline: Deadline, method: str, *arguments: Any) -> Any:
        """Call a method of the Engine, or `new` to make it. If this raises, the process is gone."""
        process = self._child.process

        def exchange() -> Any:
            assert process.stdin and process.stdout
            with suppress(OSError, EOFError):
                server.send(process.stdin, (method, *arguments))
                return server.receive(process.stdout)
            raise failure(self._name, process.wait(), self._errors)

        return self._child.wait_for(exchange, deadline)

    def close(self) -> None:
        self._child.kill()
