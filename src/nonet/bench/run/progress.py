"""Live progress on standard error, when that is a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from nonet.bench.results import FAILED, SOLVED, TIMED_OUT, WRONG, Result, Run


@contextmanager
def live_progress(run: Run) -> Iterator[Callable[[list[Result]], None]]:
    """Gives a function to call with new results. Those that `run` holds already are counted at once."""
    console = Console(stderr=True)
    columns = BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    tally: Counter[str] = Counter()
    # Drawing competes with the worker for the processor, so it is rare.
    progress = Progress(*columns, console=console, transient=True, refresh_per_second=2)
    with progress if console.is_interactive else nullcontext():  # Older rich prints a line even if disabled.
        task = progress.add_task("", total=run.expected)

        def advance(results: list[Result]) -> None:
            tally.update(result.status for result in results)
            text = f"{tally[SOLVED]} solved, {tally[TIMED_OUT]} timed out, {tally[FAILED]} failed"
            wrong = f", [bold white on red]{tally[WRONG]} WRONG[/]" if tally[WRONG] else ""
            progress.update(task, advance=len(results), description=text + wrong)

        advance(run.results)
        yield advance
