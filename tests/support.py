"""Puzzles and oracles that several test files share."""

import subprocess
import sys
import time
from functools import cache
from itertools import permutations
from pathlib import Path

import psutil

from nonet import BackendError
from nonet.solvers import backend_names, get_backend
from nonet.solvers.config import starts_a_program
from nonet.solvers.protocol import ALL_PRIMITIVES
from nonet.solvers.registry import choices_of

STORED = Path(__file__).parent / "release" / "stored"
"""Files that a release wrote. They are never renewed."""

P = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
S = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"

SLOW_TO_LIST = {"mip"}
"""These start a search for each solution, so tests ask them for few."""


def changed(grid, row, column, symbol):
    """A one-line 9x9 with one cell replaced; rows and columns count from 1, as in messages."""
    index = (row - 1) * 9 + column - 1
    return grid[:index] + symbol + grid[index + 1 :]


def is_available(spec):
    try:
        get_backend(spec)
    except BackendError:
        return False
    return True


@cache
def available_backends():
    """Every registered backend that runs here without options, and needs no outside program."""
    return [name for name in backend_names() if not starts_a_program(name) and is_available(name)]


@cache
def rule_backends():
    """Those that take every rule."""
    return [
        name for name in available_backends() if get_backend(name).capabilities.primitives is ALL_PRIMITIVES
    ]


@cache
def model_specs(*options):
    """A spec for each value but the default of these options, on each backend that has them."""
    return [
        f"{name}:{option}={value}"
        for name in available_backends()
        for option in options
        for value in choices_of(name).get(option, ())[1:]
    ]


def is_connected(cells):
    area = set(list(cells)[:1])
    for _ in cells:
        area |= {(r, c) for r, c in cells if area & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}}
    return bool(cells) and area == set(cells)


@cache
def all_4x4_grids():
    """The 288 complete 4x4 grids, by brute force that uses nothing of nonet."""
    grids = [()]
    for _ in range(4):
        grids = [
            grid + row
            for grid in grids
            for row in permutations((1, 2, 3, 4))
            if all(row[column] not in grid[column::4] for column in range(4))
        ]
    corners = (0, 2, 8, 10)
    return [g for g in grids if all(len({g[c], g[c + 1], g[c + 4], g[c + 5]}) == 4 for c in corners)]


def wait_until(condition, patience=60):
    end = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < end, "the condition never came true"
        time.sleep(0.01)
    return value


def wait_until_searching(pid, seconds=0.3):
    """Wait until a process has spent this much more processor time, however busy the machine is."""
    process = psutil.Process(pid)
    start = process.cpu_times().user
    wait_until(lambda: process.cpu_times().user >= start + seconds)


def kill_servers():
    """Kill each child that serves a Remote, as the system might. There has to be one."""
    servers = [child for child in psutil.Process().children() if "server.py" in " ".join(cmdline_of(child))]
    assert servers
    for server in servers:
        server.kill()


def cmdline_of(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


def was_raised_in(caught, *places):
    """Whether the traceback of a caught error passes through one of these files or folders of nonet."""
    paths = [Path(entry.path).as_posix() for entry in caught.traceback]
    return any(f"/nonet/{place}" in path for path in paths for place in places)


def run_nonet(*arguments, stdin="", **options):
    """Run the command in a pipe, as a user would."""
    command = [sys.executable, "-m", "nonet", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120, **options)
