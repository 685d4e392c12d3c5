"""All that there is to say about a run, or about several side by side, before any layout."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from nonet.bench.groups import grouped
from nonet.bench.labels import path_labels
from nonet.bench.report import merging
from nonet.bench.report.ranking import DRIFT_APART, DRIFT_IN_TURNS, VIRTUAL_BEST, Ranking, rank
from nonet.bench.report.selection import chosen_backends, chosen_sets
from nonet.bench.results import FAILED, SOLVED, TIMED_OUT, UNSUPPORTED, WRONG, Host, Result, Run
from nonet.bench.settings import MOST_BACKENDS_IN_TURNS

ALL_SETS = "all-sets"
_LONGEST_SLUG = 100
_NOTABLE_SHARE = 0.05
"""A quiet machine disturbs fewer timings than this."""


class Report:
    """`runs` maps a name, usually the file's, to each run. Every string here is plain text.

    `backends` and `sets` pick and label what is shown, as in `selection`. By default that is everything.
    `group_by` names features, as in `groups`.
    """

    def __init__(
        self,
        runs: Mapping[str, Run],
        backends: Sequence[str] = (),
        sets: Sequence[str] = (),
        *,
        group_by: Sequence[str] = (),
        pool_seeds: bool = False,
    ) -> None:
        self.runs = [merging.with_seeds_pooled(run) if pool_seeds else run for run in runs.values()]
        self.tags = merging.tags(self.runs)
        everything, self.timeout, unmatched = merging.merged(self.runs)
        self.settings = self.runs[0].settings
        runs = dict(zip(path_labels(runs).values(), runs.values(), strict=True))

        specs = {spec: None for run in self.runs for spec in run.backends}
        short, shared_options = chosen_backends(specs, backends)
        self.labels = {
            tag + spec: tag + label
            for tag, run in zip(self.tags, self.runs, strict=True)
            for spec, label in short.items()
            if spec in run.backends
        }
        tagged = (tag + spec for tag, run in zip(self.tags, self.runs, strict=True) for spec in run.backends)
        self.places = {backend: place for place, backend in enumerate(tagged)}
        """What gives a backend its colour and marker, whatever its rank and whichever others are shown."""
        self.set_labels = chosen_sets([record.name for record in self.runs[0].sets], sets)
        self.results = [
            one for one in everything if one.backend in self.labels and one.set in self.set_labels
        ]
        took_turns = len(runs) == 1 and all(
            len(run.backends) <= MOST_BACKENDS_IN_TURNS for run in runs.values()
        )
        self._drift = (
            DRIFT_IN_TURNS if took_turns and not any(map(_is_wall_only, everything)) else DRIFT_APART
        )
        self._entrants = defaultdict(set)
        for result in everything:
            if result.status != UNSUPPORTED:
                self._entrants[result.set].add(result.backend)
        by_set: dict[str, list[Result]] = {name: [] for name in self.set_labels}
        for result in self.results:
            by_set[result.set].append(result)
        self.rankings = self._ranked(by_set, 1)
        self.groups = {}
        """For each feature, a ranking for each of its groups. Their intervals hold together."""
        for feature in group_by:
            groups = grouped(self.results, feature)
            self.groups[feature] = self._ranked(groups, len(groups))
        self.labels[VIRTUAL_BEST] = VIRTUAL_BEST

        self.alarms = _alarms(self.results)
        """Wrong answers and disagreements. Any one of them fails the run."""
        self.conditions = list(self._conditions(runs, shared_options))
        if pool_seeds:
            self.conditions.append("Seeds are pooled: a puzzle's time is the median over them.")
        if len(short) < len(specs):
            self.conditions.append(
                f"{len(short)} of {len(specs)} backends are shown. Intervals allow for all."
            )
        self.notes = [
            *self._unfinished(runs),
            *(f"{name} is not in every run, and is left out." for name in path_labels(unmatched).values()),
            *self._disturbances(),
            *self._launches(),
            *self._troubles(),
        ]
        known = {one.case_key for one in self.results if one.id}
        if group_by and (older := {one.case_key for one in self.results} - known):
            self.notes.append(
                f"{len(older):,} puzzles were timed before features were kept, and are in no group."
            )
        if len(self.results) < len(everything) and not self.alarms and _alarms(everything):
            self.notes.insert(0, "The run has wrong answers or disagreements in what is not shown.")
        firsts = {one.backend: one for one in reversed(self.results) if one.traceback}
        self.tracebacks = {self.labels[backend]: one.traceback for backend, one in firsts.items()}
        """The first of each backend that raised an exception of its own."""

    def title(self, ranking: Ranking) -> str:
        return self.set_labels[ranking.set]

    def absent_from(self, rankings: Iterable[Ranking]) -> list[str]:
        """The labels of the backends that took none of these sets."""
        present = {VIRTUAL_BEST, *(one.backend for ranking in rankings for one in ranking.standings)}
        return [label for backend, label in self.labels.items() if backend not in present]

    def slug(self, ranking: Ranking) -> str:
        """From the set's name, so that a reference survives a filter. A number tells lookalikes apart."""
        words = {one.set: re.findall("[a-z0-9]+", self.title(one).lower()) for one in self.rankings}
        slugs = {name: "-".join(own)[:_LONGEST_SLUG] or "set" for name, own in words.items()}
        alike = [name for name, slug in slugs.items() if slug == slugs[ranking.set]]
        needs_number = alike[1:] or slugs[ranking.set] == ALL_SETS
        return slugs[ranking.set] + (f":{alike.index(ranking.set) + 1}" if needs_number else "")

    def overall(self) -> Ranking | None:
        """All the sets as one."""
        return next(iter(self._ranked({ALL_SETS: self.results}, 1)), None)

    def _ranked(self, groups: Mapping[str, Sequence[Result]], tables_in_one: int) -> list[Ranking]:
        rankings = []
        for name, results in groups.items():
            entrants = {backend for own in {one.set for one in results} for backend in self._entrants[own]}
            rankings.append(
                rank(results, self.timeout, len(entrants), self._drift, name=name, groups=tables_in_one)
            )
        return [*filter(None, rankings)]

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
        yield "PAR-2 is the mean time, with an unsolved puzzle counted as twice the timeout."
        for tag, (name, run) in zip(self.tags, runs.items(), strict=True):
            settings = run.settings
            parts = [f"{tag}{name}"] if tag else []
            parts += [f"timeout {settings.timeout:g} s", f"seed {settings.seed}"]
            parts += [f"{settings.repeat} repeats"] * (settings.repeat > 1) + ["shuffled"] * settings.shuffle
            yield _sentence(", ".join(parts))
            yield from (tag + _host_line(host) for host in run.hosts)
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

    def _disturbances(self) -> Iterator[str]:
        timed = list(self._with_status(SOLVED, TIMED_OUT))
        if any(map(_is_wall_only, timed)):
            yield "Some timings have no CPU time, so other processes may have held them up unnoticed."
        disturbed = sum(one.disturbed or one.retaken for one in timed)
        if disturbed > _NOTABLE_SHARE * len(timed):
            yield (
                f"The machine was busy: {disturbed:,} of {len(timed):,} timings were held up, "
                "and were taken again or had the wait taken off."
            )
        if cut := sum(one.disturbed and one.seconds < self.timeout for one in self._with_status(TIMED_OUT)):
            yield f"Other processes cut {cut:,} of the timeouts short, which widens the intervals."

    def _launches(self) -> Iterator[str]:
        if self.settings.mode == "latency":
            for backend in dict.fromkeys(one.backend for one in self.results if one.launch_seconds):
                yield (
                    f"The times of {self.labels[backend]} include starting it for each puzzle. "
                    "Those of --mode throughput do not."
                )

    def _troubles(self) -> Iterator[str]:
        groups: dict[tuple[str, str, str, str], list[Result]] = defaultdict(list)
        for result in self._with_status(FAILED, TIMED_OUT, UNSUPPORTED):
            if result.message:
                cause = "" if result.status == UNSUPPORTED else result.message
                groups[result.set, result.backend, result.status, cause].append(result)
        for (name, backend, status, message), results in groups.items():
            label, puzzles = self.labels[backend], _which_puzzles(results, self.set_labels[name])
            if status == UNSUPPORTED:
                first, *others = dict.fromkeys(result.message for result in results)
                yield f"{label} cannot take {puzzles}: {first}{', for one' * bool(others)}."
            else:
                yield f"{label} {'failed ' * (status == FAILED)}on {puzzles}: {message}"


def _is_wall_only(result: Result) -> bool:
    """Whether it comes from a results file of nonet 0.1, which had no CPU times and took no turns."""
    return result.status == SOLVED and not result.wall_seconds


def _alarms(results: Sequence[Result]) -> list[str]:
    return [*(wrong_answer(one) for one in results if one.status == WRONG), *_disagreements(results)]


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


def _which_puzzles(results: list[Result], set_name: str) -> str:
    puzzles = {result.case: result.puzzles for result in results}
    if len(puzzles) == 1:
        return path_labels([results[0].name])[results[0].name]
    return f"{sum(puzzles.values()):,} puzzles of {set_name}"


def _host_line(host: Host) -> str:
    machine = f"{host.name}: {host.cpu}, {host.cores} cores"
    packages = ", ".join(f"{name} {version}" for name, version in host.packages.items())
    return f"{machine}; {host.workers} timed at a time; {host.python}, {packages}."


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
