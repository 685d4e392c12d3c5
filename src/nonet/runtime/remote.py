"""An object in a child process, where it can run without a budget, or crash, and do no harm."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE
from typing import Any

from nonet.errors import DiedIdle
from nonet.runtime import server
from nonet.runtime.child import BARE_PYTHON, Child


class Remote:
    """A child that loads the class `kind`, and then makes an instance and calls its methods on request.

    A `bare` child starts quickly: it runs only the class's own file, which must import nothing of nonet, and
    exchanges only plain data. Unlike multiprocessing, no child imports the user's script. `name` and
    `scratch` are as for Child.

    While a request waits, `check` is called often, and may raise to stop it. If a request raises, the
    process is gone. One that died raises BackendError, with the last line that it printed, or DiedIdle.
    """

    def __init__(
        self,
        name: str,
        kind: type,
        *,
        bare: bool = False,
        environment: Mapping[str, str] | None = None,
        scratch: Sequence[str] = (),
    ) -> None:
        if bare:
            command = [*BARE_PYTHON, server.__file__, "bare", str(sys.modules[kind.__module__].__file__)]
        else:
            command = [sys.executable, "-P", server.__file__, "full", kind.__module__]
        command += [kind.__name__, *map(os.path.abspath, sys.path)]
        self._child = Child(name, command, scratch=scratch, stdin=PIPE, stdout=PIPE, env=environment)
        self._name, self._process, self._has_answered = name, self._child.process, False
        assert self._process.stdin and self._process.stdout
        self._channel = server.Channel(self._process.stdout, self._process.stdin, is_bare=bare)

    def create(self, check: Callable[[], None], *arguments: Any) -> None:
        """Make the instance, or replace it with a new one."""
        self.call(check, server.CREATE, *arguments)

    def call(self, check: Callable[[], None], method: str, *arguments: Any) -> Any:
        def exchange() -> Any:
            with suppress(OSError):
                self._channel.send((method, *arguments))
            if not self._channel.is_acknowledged() and self._has_answered:
                raise DiedIdle(f"{self._name} was ended while it waited for work")
            with suppress(OSError, EOFError):
                return self._channel.receive()
            raise self._child.failure()

        def watch() -> None:
            check()
            if self._process.poll():
                self._child.kill_descendants()  # One that it forked may be holding the pipe open.

        answer = self._child.wait_for(exchange, watch)
        self._has_answered = True
        return answer

    def close(self) -> None:
        self._child.close()
