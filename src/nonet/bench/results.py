"""What a run produces. These fields are the keys of a results file, so they only ever grow."""

from __future__ import annotations

from dataclasses import dataclass, field

from nonet.bench.settings import Settings

SOLVED = "solved"
"""The task was finished, even if the finding is that there is no solution."""
TIMED_OUT = "timeout"
FAILED = "failed"
WRONG = "wrong"
UNSUPPORTED = "unsupported"
STATUSES = (SOLVED, TIMED_OUT, FAILED, WRONG, UNSUPPORTED)

PHASES = ("setup_seconds", "encode_seconds", "search_seconds")
COUNTERS = ("variables", "clauses", "decisions", "conflicts", "propagations")

Key = tuple[str, int, str, int]
"""What a run measures just once: a set's name, a case's number, a backend and a repeat."""


@dataclass(slots=True)
class Result:
    """One backend on one case, once. A case is a puzzle, or a batch of them when timing throughput."""

    set: str
    case: int
    name: str
    puzzles: int
    size: int
    fill: float
    backend: str
    repeat: int
    host: str
    status: str
    seconds: float
    counts: list[int] = field(default_factory=list)
    """How many solutions each puzzle of a solved case has, up to the task's limit."""
    message: str = ""
    startup_seconds: float = 0.0
    setup_seconds: float = 0.0
    encode_seconds: float = 0.0
    search_seconds: float = 0.0
    variables: int = 0
    clauses: int = 0
    decisions: int = 0
    conflicts: int = 0
    peak_bytes: int = 0
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    launch_seconds: float = 0.0
    """Waiting for an outside program to start. It is part of `seconds` only when timing latency."""
    disturbed: bool = False
    """Whether other processes held the timing up. What they cost is not in `seconds`."""
    doubt_seconds: float = 0.0
    """How much of that cost may have been the backend's own waiting after all."""
    retaken: bool = False
    traceback: str = ""
    propagations: int = 0
    id: str = ""
    """The puzzle's id or title in its file, or else `name`. A batch has none, nor the features below."""
    rules: dict[str, int] | None = None
    """How many rules of each type it has."""
    givens: int | None = None
    candidates: int | None = None
    """Those of the cells that propagation leaves open, as for a reduced formula."""

    @property
    def case_key(self) -> tuple[str, int]:
        return self.set, self.case

    @property
    def key(self) -> Key:
        return self.set, self.case, self.backend, self.repeat


@dataclass(frozen=True)
class SetRecord:
    """Enough about a set of puzzles to tell whether another run had the same one."""

    name: str
    puzzles: int
    cases: int
    sha256: str


@dataclass(frozen=True)
class Host:
    """A machine that timed results."""

    name: str
    cpu: str
    cores: int
    system: str
    python: str
    packages: dict[str, str]
    workers: int
    """How many timings the run made at once, on all of its hosts together."""


@dataclass
class Run:
    settings: Settings
    sets: list[SetRecord]
    backends: dict[str, str]
    """Each spec of the sweep, and the version of what does its work."""
    started: str
    hosts: list[Host] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    @property
    def expected(self) -> int:
        """The number of results in the finished run."""
        return sum(record.cases for record in self.sets) * len(self.backends) * self.settings.repeat
