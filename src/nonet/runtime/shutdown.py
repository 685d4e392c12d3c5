"""Keeps daemon threads out of other libraries' C++ while Python shuts down.

Before 3.14, Python ends such a thread by unwinding its stack when it next wants the GIL. OR-Tools takes the
GIL back in a destructor, where that aborts the process. Exit handlers run earlier, so one clears the way.
"""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_finishers: dict[object, tuple[int, Callable[[], object]]] = {}
"""For each block in progress: its process, and a call that returns once no thread is in its C++."""
_exiting = threading.Event()


@contextmanager
def finished_before_exit(stop: Callable[[], object] | None = None) -> Iterator[None]:
    """Python's exit waits for this block to end, or else calls `stop`, which must wait for the work itself.

    Once Python is exiting, any thread but the main one ends quietly at either end of the block.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if is_main and stop is None:
        yield
        return
    ended = threading.Event()
    try:
        _finishers[ended] = os.getpid(), stop or ended.wait
        if _exiting.is_set() and not is_main:
            raise SystemExit
        yield
    finally:
        _finishers.pop(ended, None)
        ended.set()
    if _exiting.is_set() and not is_main:
        raise SystemExit


@atexit.register
def _finish_all() -> None:
    _exiting.set()
    for owner, finish in reversed([*_finishers.values()]):
        if owner == os.getpid():  # A fork has none of its parent's threads.
            finish()
