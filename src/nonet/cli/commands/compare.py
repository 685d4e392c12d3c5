"""`nonet compare`, which is also `compare.py`."""

from __future__ import annotations

import argparse
import os
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from nonet.bench import journal
from nonet.bench.labels import split_file_label, unlabelled
from nonet.bench.results import WRONG, Result, Run
from nonet.bench.settings import MODES, REQUIREMENTS, TASKS, Settings, read_experiment
from nonet.cli import options, status
from nonet.cli.output.files import is_same_file, open_output
from nonet.cli.output.messages import note, plural
from nonet.cli.output.names import refuse_other_formats
from nonet.cli.output.progress import Progress
from nonet.cli.status import UsageError
from nonet.solvers.config import starts_a_program

if TYPE_CHECKING:
    from nonet.bench.report.summary import Report

_EXPORTS = ("csv", "markdown", "latex", "html")
_EPILOG = """\
sweeps:
  a|b stands for each value in turn, 1..5 for each whole number, and * for every
  solver, encoding, amo, sums or model.

families:
  easy, minimal, hard, killer, hard16, any square such as 16x16 or 25x25, and
  any other kind of nonet generate, such as thermo or killer+x.
  Each takes count=N, and a square takes fill=RATIO|RATIO|...

features:
  rule (each type that a puzzle has), rules (their combination), rule-count, a
  type such as Cage (how many), givens, candidates (after propagation), size, id.

labels:
  LABEL= before a file, --family, -b or --set is the name that reports show.

examples:
  nonet compare
  nonet compare puzzles.txt --sample 200 -b native -b 'sat:encoding=*'
  nonet compare --family '25x25:fill=0.4|0.5' -b 'sat:amo=*' --out run.jsonl
  nonet compare variants/ -b 'sat:sums=*,seed=1..3' --pool-seeds --group-by rule
  nonet compare --out run.jsonl --resume
  nonet compare --report run.jsonl --html report.html
  nonet compare --report run.jsonl -b sat:amo=ladder --set 'Large=25x25*'
  nonet compare -b 'QQWing=program:command=qqwing --solve --one-line' -b native
  nonet compare --report before.jsonl after.jsonl

A wrong answer or a disagreement gives exit status 3. Timeouts and crashes are
results, and do not."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    parser.usage = "%(prog)s [options] [FILE ...]"
    count = options.at_least(1)

    def repeated(flags: str, dest: str, metavar: str, help: str) -> None:
        add(*flags.split(), action="append", dest=dest, metavar=metavar, help=f"{help} (repeatable)")

    def switch(flag: str, help: str) -> None:
        add(flag, action="store_true", default=None, help=help)

    add = parser.add_argument_group("what runs").add_argument
    add("files", nargs="*", metavar="FILE", help="a file or folder of puzzles (default: a bundled set)")
    repeated("--family", "families", "SPEC", "generated puzzles, as in hard:count=100")
    repeated("-b --backend", "backends", "SPEC", "a backend or a sweep; by default each available one")
    repeated("--plugin", "plugins", "FILE.py", "a file or module that registers a backend or encoding")
    add("--task", choices=TASKS, help="find a solution, look for a second, or count (default: first)")
    add("--limit", type=count, metavar="N", help="where --task count stops (default: 1000)")
    add("--sample", type=count, metavar="N", help="take this many puzzles from each set")
    add("--seed", type=int, metavar="N", help="for samples, families and shuffling (default: 0)")
    switch("--shuffle", "time a new symmetric copy of each puzzle in each repeat")
    add("--experiment", metavar="FILE", help="read settings from this TOML file; flags override it")

    add = parser.add_argument_group("timing").add_argument
    add("--mode", choices=MODES, help="time each puzzle, or whole batches (default: latency)")
    add("--batch", type=count, metavar="N", help="puzzles in a batch (default: 1000)")
    switch("--fresh", "build a new solver for each puzzle instead of reusing one")
    add("--repeat", type=count, metavar="N", help="time everything this often, and take medians")
    add("--timeout", type=options.seconds, metavar="SECONDS", help="for a puzzle (default: 10) or batch (60)")
    add(
        "--memory",
        type=count,
        metavar="MB",
        help="for each worker, on Linux (default: half of the machine's)",
    )
    add("-j", "--jobs", type=count, metavar="N", help="time this many things at once (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")

    add = parser.add_argument_group("results").add_argument
    add("--out", metavar="FILE", help="save results to this new JSON Lines file as they arrive")
    switch("--resume", "finish the run in the --out file")
    add("--report", nargs="+", action="extend", metavar="FILE", help="redraw a saved run, or compare several")
    repeated("--set", "sets", "NAME", "with --report, show only this set, as -b shows only those backends")
    repeated("--group-by", "group_by", "FEATURE", "show who wins each group of puzzles; see below")
    switch("--pool-seeds", "show backends that differ only in their seed as one row")
    switch("--stats", "also show phases, the size of the model, the effort of search and peak memory")
    for name in ("CSV", "Markdown", "LaTeX"):
        add(f"--{name.lower()}", metavar="FILE", help=f"write the tables as {name}; - is standard output")
    add("--html", metavar="FILE", help="write one self-contained page with tables and plots")
    add("--plots", metavar="FOLDER", help="write each plot as SVG and PDF")
    options.add_reading(parser)
    parser.set_defaults(applied_only=None)  # Only a flag that was given overrides an experiment file.


def run(args: argparse.Namespace) -> int:
    _check_usage(args)
    if args.report:
        runs = {path: journal.load(path) for path in args.report}
        _check_exports(args, args.report)
    else:
        settings = _settings(args)
        files = [split_file_label(file)[1] for file in settings.files]
        _check_exports(args, [args.out, args.experiment, *files, *settings.plugins])
        runs = {args.out or "The run": _conduct(args, settings)}

    from nonet.bench.report.summary import Report

    shown = (args.backends or (), args.sets or ()) if args.report else ()
    report = Report(runs, *shown, group_by=args.group_by or (), pool_seeds=bool(args.pool_seeds))
    try:
        _show(args, report)
    except BrokenPipeError:
        if not report.alarms:
            raise
    finally:
        _export(args, report)
    if report.alarms:
        others = f" (and {len(report.alarms) - 1:,} more)" if report.alarms[1:] else ""
        note(f"the run failed: {report.alarms[0]}{others}")
        return status.GAVE_UP
    return status.DONE


def _flagged_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in REQUIREMENTS if (value := getattr(args, name)) not in (None, [])}


def _check_usage(args: argparse.Namespace) -> None:
    settings = _flagged_settings(args).keys() - {"backends"}
    starts_a_run = settings or args.experiment or args.out or args.jobs or args.scheduler
    if args.report and starts_a_run:
        raise UsageError("--report redraws saved runs, so it takes no puzzles, settings or --out")
    if args.report and len(set(args.report)) < len(args.report):
        raise UsageError("--report names one file twice")
    if args.sets and not args.report:
        raise UsageError("--set goes with --report")
    if args.resume and not args.out:
        raise UsageError("--resume needs --out FILE, the file of the run to finish")
    if args.jobs and args.scheduler is not None:
        raise UsageError("--jobs uses local cores and --scheduler a cluster's; choose one")
    if (args.html or args.plots) and find_spec("matplotlib") is None:
        raise UsageError("plots need Matplotlib, the 'plot' extra: pip install matplotlib")
    if args.out in ("", "-"):
        raise UsageError("--out needs the name of a file")
    if (args.jobs or 1) > (cores := os.cpu_count() or 1):
        note(f"warning: {args.jobs} jobs on {plural(cores, 'core')} will slow each other down")
    if args.out is not None and not args.resume:
        refuse_other_formats(args.out, "json")
        journal.refuse_existing(args.out)


def _check_exports(args: argparse.Namespace, inputs: list[str | None]) -> None:
    """Now, so that a slip neither destroys a file nor comes to light after hours of timing."""
    taken = [path for path in inputs if path and path != "-"]
    for kind in _EXPORTS:
        if (path := getattr(args, kind)) is None:
            continue
        same = (
            os.path.realpath(path) == os.path.realpath(other) or is_same_file(path, other) for other in taken
        )
        if any(same):
            raise UsageError(f"--{kind} {path}: this command uses that file for something else")
        if journal.is_results_file(path):
            raise UsageError(f"--{kind} {path}: that file holds the results of a run")
        if os.path.isdir(path):
            raise UsageError(f"--{kind} {path}: that is a folder")
        refuse_other_formats(path, kind)
        if os.path.isfile(path) or not os.path.exists(path):
            with open_output(path) as trial:
                trial.discard()
        taken.append(path)
    if args.plots:
        os.makedirs(args.plots, exist_ok=True)


def _settings(args: argparse.Namespace) -> Settings:
    values = (read_experiment(args.experiment) if args.experiment else {}) | _flagged_settings(args)
    if args.resume and not values:
        settings = journal.load(args.out).settings
        if settings.plugins or any(starts_a_program(unlabelled(spec)) for spec in settings.backends):
            raise UsageError(f"{args.out}: a results file may not start a program; repeat the run's settings")
        return settings
    settings = Settings.of(values)
    if args.limit and settings.task != "count":
        raise UsageError("--limit goes with --task count")
    if args.batch and settings.mode != "throughput":
        raise UsageError("--batch goes with --mode throughput")
    return settings


def _conduct(args: argparse.Namespace, settings: Settings) -> Run:
    from nonet.bench.report.summary import wrong_answer
    from nonet.bench.run.experiment import conduct, prepare

    with Progress("preparing the puzzles"):
        run, sets = prepare(settings, args.group_by or ())
    exposed = set()

    def expose(result: Result) -> None:
        if result.status == WRONG and result.backend not in exposed:
            exposed.add(result.backend)
            note(wrong_answer(result))

    where = {"workers": args.jobs or 1, "scheduler": args.scheduler}
    try:
        conduct(run, sets, **where, out=args.out, resume=bool(args.resume), on_result=expose)
    except BaseException:
        if args.out and run.results:
            note(f"{len(run.results):,} of {run.expected:,} results are in {args.out}; add --resume to go on")
        raise
    return run


def _show(args: argparse.Namespace, report: Report) -> None:
    from nonet.bench.report.exports import for_terminal

    if all(getattr(args, kind) != "-" for kind in _EXPORTS):
        with open_output() as out:
            out.show(*for_terminal(report, details=bool(args.stats)))


def _export(args: argparse.Namespace, report: Report) -> None:
    from nonet.bench.report import exports

    def write(path: str, content: str | bytes) -> None:
        with open_output(path) as out:
            out.write(content)

    if args.csv:
        write(args.csv, exports.spreadsheet(report))
    if args.markdown:
        write(args.markdown, exports.markdown(report, details=bool(args.stats)))
    if args.latex:
        write(args.latex, exports.latex(report, details=bool(args.stats)))
    if args.html:
        from nonet.bench.report.page import page

        write(args.html, page(report))
    if args.plots:
        from nonet.bench.report.plots import every_plot

        for plot in every_plot(report):
            for kind in ("svg", "pdf"):
                write(os.path.join(args.plots, f"{plot.name}.{kind}"), plot.image(kind))
