"""Facts about this machine and this process."""

from __future__ import annotations

import os
import platform
import sys
from contextlib import suppress
from pathlib import Path

from nonet import __version__
from nonet.bench.results import Host
from nonet.bench.run import procfs

_PACKAGES = ("python-sat", "ortools", "numpy")
_CORE_FIELD = 36


def this_host(workers: int) -> Host:
    from importlib import metadata

    packages = {"nonet": __version__}
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            packages[name] = metadata.version(name)
    return Host(
        name=platform.node(),
        cpu=procfs.field("/proc/cpuinfo", "model name") or platform.processor() or platform.machine(),
        cores=os.cpu_count() or 1,
        system=platform.platform(),
        python=f"{platform.python_implementation()} {platform.python_version()}",
        packages=packages,
        workers=workers,
    )


def peak_bytes() -> int:
    """The most memory that this process, or a program that it ran, has held. Zero if unknown."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    # On Linux, getrusage would report the peak of the process that started this one, if that is higher.
    own = _high_water(Path("/proc/self")) or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    ended = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return max(own, ended, *map(_high_water, procfs.descendants())) * unit


def _high_water(process: Path) -> int:
    return int(procfs.field(process / "status", "VmHWM").partition(" ")[0] or 0)


def limit_memory(megabytes: int | None) -> None:
    """Make a blow-up in this process fail here, before it harms the machine. Only Linux enforces it."""
    if sys.platform != "linux":
        return
    import resource

    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    limit = half if megabytes is None else megabytes << 20
    with suppress(ValueError, OverflowError):  # The limit is tighter already.
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def current_core() -> int | None:
    """The core that this thread is on, if the system tells."""
    status = procfs.words("/proc/thread-self/stat")
    after_name = " ".join(status).rpartition(")")[2].split()
    return int(after_name[_CORE_FIELD]) if after_name else None


def move_to(core: int | None) -> None:
    """Go on running on this core, without being bound to it: a backend may want them all."""
    if sys.platform == "linux" and core is not None and core in (allowed := os.sched_getaffinity(0)):
        with suppress(OSError):
            os.sched_setaffinity(0, [core])
            os.sched_setaffinity(0, allowed)
