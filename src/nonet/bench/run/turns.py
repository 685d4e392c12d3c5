"""Backends meet each puzzle within moments of each other, so that the machine's slow spells hit all."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from time import monotonic

from nonet.bench.results import Result
from nonet.bench.run.host import current_core
from nonet.bench.run.jobs import Job
from nonet.bench.run.supervisor import Supervisor
from nonet.deadline import Deadline
from nonet.generation.seeds import SeededRandom

Heat = Sequence[Job]
"""The jobs of several backends on the same cases."""

_FEWEST_ROUNDS = 100
"""A set with fewer cases than this gets a round for each."""
_TURN_SECONDS = 0.05


def measure(heat: Heat, stop: Deadline, *, is_alone: bool) -> Generator[list[Result]]:
    """The heat's results. Raises Cancelled if `stop` is cancelled.

    In a round each backend has one turn, in a random order and on the same core, since cores differ in speed.
    If the heat `is_alone`, there is no other timing to disturb, so its workers start side by side.
    """
    numbers = sorted({case.number for job in heat for case in job.cases})
    longest = max(1, len(numbers) // _FEWEST_ROUNDS)
    order = SeededRandom(heat[0].settings.seed, f"turns {heat[0].repeat} {numbers[0]}")
    with ExitStack() as stack:
        supervisors = [stack.enter_context(closing(Supervisor(job, stop))) for job in heat]
        if is_alone:
            for supervisor in supervisors:
                supervisor.launch()
            for supervisor in supervisors:
                supervisor.wait_until_idle()
        start, length = 0, 1
        while start < len(numbers):
            began, core = monotonic(), current_core()
            for supervisor in order.shuffled(supervisors):
                yield from supervisor.turn(numbers[start : start + length], core)
            start += length
            was_quick = monotonic() - began < _TURN_SECONDS * len(heat)
            length = min(2 * length, longest) if was_quick else max(1, length // 2)
