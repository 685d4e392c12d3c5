"""All that there is to say about a run, or about several side by side, before any layout."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from nonet.bench.report import merging
from nonet.bench.report.ranking import VIRTUAL_BEST, rank
from nonet.bench.results import FAILED, TIMED_OUT, UNSUPPORTED, WRONG, Host, Result, Run
from nonet.bench.sweep import labels


class Report:
    """`runs` maps a name, usually the file's, to each run. Every string here is plain text."""

    def __init__(self, runs: Mapping[str, Run]) -> None:
        self.runs = list(runs.values())
        self.tags = merging.tags(self.runs)
        self.results, self.timeout, unmatched = merging.merged(self.runs)
        self.settings = self.runs[0].settings

        short, shared_options = labels({spec: None for run in self.runs for spec in run.backends})
        self.labels = {tag + spec: tag + label for tag in self.tags for spec, label in short.items()}
        self.labels[VIRTUAL_BEST] = VIRTUAL_BEST

        by_set: dict[str, list[Result]] = {record.name: [] for record in self.runs[0].sets}
        for result in self.results:
            by_set[result.set].append(result)
        ranked = (rank(results, self.timeout) for results in by_set.values())
        self.rankings = [ranking for ranking in ranked if ranking is not None]

        self.alarms = [*map(wrong_answer, self._with_status(WRONG)), *_disagreements(self.results)]
        """Wrong answers and disagreements. Any one of them fails the run."""
        self.conditions = list(self._conditions(runs, shared_options))
        self.notes = [
            *self._unfinished(runs),
            *(f"{name} is not in every run, and is left out." for name in unmatched),
            *self._troubles(),
        ]

    @property
    def kind(self) -> str:
        """What the times are times of. Every table says this."""
        settings = self.settings
        task = {"first": "first solution", "unique": "uniqueness"}.get(settings.task)
        mode = f"throughput in batches of {settings.batch:,}" if settings.mode == "throughput" else "latency"
        reuse = [run.settings.solvers for run in self.runs]
        if len(set(reuse)) > 1:
            reuse = [tag + word for tag, word in zip(self.tags, reuse, strict=True)]
        solvers = ", ".join(dict.fromkeys(reuse))
        return f"{task or f'count to {settings.limit:,}'}, {mode}, {solvers} solvers"

    def _with_status(self, *statuses: str) -> Iterator[Result]:
        return (result for result in self.results if result.status in statuses)

    def _conditions(self, runs: Mapping[str, Run], shared_options: list[str]) -> Iterator[str]:
        for tag, (name, run) in zip(self.tags, runs.items(), strict=True):
            settings = run.settings
            parts = [f"{tag}{name}"] if tag else []
            parts += [f"timeout {settings.timeout:g} s", f"seed {settings.seed}"]
            parts += [f"{settings.repeat} repeats"] * (settings.repeat > 1) + ["shuffled"] * settings.shuffle
            yield _sentence(", ".join(parts))
            yield from (tag + _described(host) for host in run.hosts)
        if len({run.settings.timeout for run in self.runs}) > 1:
            yield f"The shortest timeout, {self.timeout:g} s, is applied to all runs."
        if shared_options:
            yield f"Left out of the names: {'; '.join(shared_options)}"

    def _unfinished(self, runs: Mapping[str, Run]) -> Iterator[str]:
        for name, run in runs.items():
            if len(run.results) < run.expected:
                yield (
                    f"{name} is unfinished, with {len(run.results):,} of {run.expected:,} results. "
                    "A table covers the puzzles that all of its backends have met."
                )
            if len({json.dumps([host.cpu, host.python, host.packages]) for host in run.hosts}) > 1:
                yield f"{name} was timed on differing processors or versions, which blurs its comparisons."

    def _troubles(self) -> Iterator[str]:
        groups: dict[tuple[str, str, str, str], list[Result]] = defaultdict(list)
        for result in self._with_status(FAILED, TIMED_OUT, UNSUPPORTED):
            if result.message:
                groups[result.set, result.backend, result.status, result.message].append(result)
        for (name, backend, status, message), results in groups.items():
            if status == UNSUPPORTED:
                yield f"{self.labels[backend]} cannot take {_some(results, name)}: {message}."
            else:
                yield f"{self.labels[backend]} on {_some(results, name)}: {message}"


def wrong_answer(result: Result) -> str:
    return f"WRONG ANSWER from {result.backend} on {result.name}: {result.message}"


def _disagreements(results: Iterable[Result]) -> Iterator[str]:
    """Different numbers of solutions for one puzzle, between backends or between repeats."""
    by_case: dict[tuple[str, int], list[Result]] = defaultdict(list)
    for result in results:
        if result.counts:
            by_case[result.set, result.case].append(result)
    for rivals in by_case.values():
        for place, counts in enumerate(zip(*(rival.counts for rival in rivals), strict=False)):
            if len(set(counts)) == 1:
                continue
            camps: dict[int, set[str]] = defaultdict(set)
            for count, rival in zip(counts, rivals, strict=True):
                camps[count].add(rival.backend)
            claims = "; ".join(f"{count} by {', '.join(sorted(camps[count]))}" for count in sorted(camps))
            which = f"puzzle {place + 1} of " if rivals[0].puzzles > 1 else ""
            yield f"DISAGREEMENT on {which}{rivals[0].name}: solutions found: {claims}"


def _some(results: list[Result], set_name: str) -> str:
    puzzles = {result.case: result.puzzles for result in results}
    return results[0].name if len(puzzles) == 1 else f"{sum(puzzles.values()):,} puzzles of {set_name}"


def _described(host: Host) -> str:
    machine = f"{host.name}: {host.cpu}, {host.cores} cores"
    packages = ", ".join(f"{name} {version}" for name, version in host.packages.items())
    return f"{machine}; {host.workers} timed at a time; {host.python}, {packages}."


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
