"""Tables, statistics and plots, from results whose right figures can be worked out by hand."""

import base64
import csv
import io
import json
import math
import os
import random
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support import STORED

from nonet.bench import journal
from nonet.bench.report.ranking import DRIFT_IN_TURNS
from nonet.bench.report.summary import Report

FROZEN = STORED
AWKWARD = "=1+1|[red]<script>alert(1)</script>$\\input{x}$_%&#*a*\x1b[2J\n数"
AS_SHOWN = AWKWARD.replace("\x1b", r"\x1b").replace("\n", r"\n")


def write_run(times, path="run.jsonl", name="set", digest="0", **settings):
    """`times` has a list for each backend: seconds for each puzzle, a status, or a tuple of repeats."""
    cases = len(next(iter(times.values())))
    header = {"format": "nonet-results", "version": 1, "type": "run", "started": "", "settings": settings}
    sets = [{"name": name, "puzzles": cases, "cases": cases, "sha256": digest}]
    lines = [header | {"sets": sets, "backends": dict.fromkeys(times, "")}]
    for backend, row in times.items():
        for case, repeats in enumerate(row):
            for repeat, time in enumerate(repeats if isinstance(repeats, tuple) else [repeats]):
                status, seconds = (time, 0) if isinstance(time, str) else ("solved", time)
                result = {"type": "result", "set": name, "case": case, "name": name, "puzzles": 1, "size": 9}
                result |= {"fill": 0.3 + case / 1000, "backend": backend, "repeat": repeat, "host": ""}
                message = name if status == "failed" else ""
                clocks = dict.fromkeys(["seconds", "wall_seconds", "cpu_seconds"], seconds)
                lines.append(result | clocks | {"status": status, "message": message})
    Path(path).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def figures(compare, *paths):
    table = csv.DictReader(io.StringIO(compare("--report", *paths, "--csv", "-").out))
    return {row["backend"]: row for row in table}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.links = set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_median_percentile_par2_and_the_virtual_best(compare):
    path = write_run({"a": [1, 2, 3, 4, "timeout"], "b": [5, 1, "failed", "timeout", 4]})
    rows = figures(compare, path)
    wanted = ("solved", "timed_out", "failed", "median_seconds", "p95_seconds", "par2_seconds", "ratio")
    assert {name: [row[key] and float(row[key]) for key in wanted] for name, row in rows.items()} == {
        "a": [4, 1, 0, 3, "", 6, 1],
        "b": [3, 1, 1, 5, "", 10, 10 / 6],
        "virtual best": [5, 0, 0, 3, 4, 2.6, 2.6 / 6],
    }
    assert "a 4 1 0 3.00s >10s 6.00s 1.00 b 3 1 1 5.00s failed 10.0s 1.67" in compare("--report", path).words


def test_a_puzzles_time_is_the_median_of_its_repeats(compare):
    row = figures(compare, write_run({"a": [(1, 9, 2), (4, "timeout", 3)]}, repeat=3))["a"]
    assert (row["solved"], row["timed_out"], float(row["par2_seconds"])) == ("5", "1", 3)


def test_the_interval_is_paired_so_a_steady_lead_shows_through_uneven_puzzles(compare):
    times = [0.001 * 2**n for n in range(12)]
    path = write_run({"a": times, "b": [1.3 * time for time in times]})
    row = figures(compare, path)["b"]
    assert float(row["ratio"]) == pytest.approx(1.3)
    assert 1.1 < float(row["ratio_low"]) < 1.3 < float(row["ratio_high"]) < 1.55
    assert "a is best, and every interval excludes a tie" in compare("--report", path).words


def test_the_interval_has_the_width_that_theory_gives(compare):
    chance = random.Random(1)
    times = {"a": [1] * 200, "b": [chance.choice([0.2, 3.8]) for _ in range(200)]}
    row = figures(compare, write_run(times))["b"]
    error = math.hypot(1.8 / 2 / math.sqrt(200), DRIFT_IN_TURNS, DRIFT_IN_TURNS)
    width = math.log(float(row["ratio_high"]) / float(row["ratio_low"]))
    assert width == pytest.approx(2 * 1.96 * error, rel=0.08)


def test_drift_between_processes_widens_the_interval(compare):
    steady = write_run({"a": [(1, 1, 1)] * 50, "b": [(1.1, 1.1, 1.1)] * 50}, repeat=3)
    assert "a is best" in compare("--report", steady).words
    drifting = write_run({"a": [(0.8, 1, 1.3)] * 50, "b": [(1.3, 0.9, 1.1)] * 50}, repeat=3)
    assert "could be chance" in compare("--report", drifting).words
    assert "could be chance" in compare("--report", write_run({"a": [1] * 50, "b": [1.05] * 50})).words


def test_a_lead_from_one_lucky_puzzle_or_too_few_is_not_called_real(compare):
    lucky = write_run({"a": [1, 1.1] * 5, "b": [1.1, 1] * 4 + [1, 9]})
    assert "its lead over b could be chance" in compare("--report", lucky).words
    assert "it takes 6 puzzles" in compare("--report", write_run({"a": [1, 1], "b": [2, 2]})).words


def test_an_unfinished_run_is_compared_on_the_puzzles_that_all_have_met(compare):
    rows = figures(compare, write_run({"a": [1, 1, 9], "b": [2, 2]}))
    assert float(rows["b"]["ratio"]) == 2


def test_two_runs_are_compared_under_the_shorter_timeout(compare):
    before = write_run({"a": [2] * 12, "b": ([1] * 5 + [8]) * 2}, "before.jsonl")
    after = write_run(
        {"a": [1] * 12, "b": ([1] * 5 + ["timeout"]) * 2}, "after.jsonl", "moved", timeout=5, fresh=True
    )
    shown = compare("--report", before, after).words
    assert re.search(r"B: a 2.00s 1.00s 0.50 \S+ faster B: b 2.50s 2.50s 1.00 \S+ unclear", shown)
    assert "A: reused, B: fresh solvers" in shown and "The shortest timeout, 5 s" in shown
    assert figures(compare, before, after)["A: b"]["timed_out"] == "2"


@pytest.mark.parametrize(
    ("difference", "complaint"),
    [({"digest": "1"}, "no set of puzzles in common"), ({"task": "unique"}, "task")],
)
def test_runs_of_different_things_are_not_compared(compare, difference, complaint):
    one, other = write_run({"a": [1]}, "one.jsonl"), write_run({"a": [1]}, "other.jsonl", **difference)
    assert complaint in compare("--report", one, other, status=2).err


def test_tables_fit_80_columns_without_cutting_a_figure(compare):
    quick, slow = "sat:solver=cadical195,encoding=extended,amo=seqcounter", "external:command=" + "x" * 90
    path = write_run({quick: [1.23e-6] * 6, slow: [1234.0, 100.0] * 3}, name="n" * 200, timeout=5000)
    run = compare("--report", path, "--stats")
    assert max(map(len, run.out.splitlines())) <= 80
    assert "…" not in run.out and "1.23µs 1.23µs 1.23µs" in run.words and "667s 1234s 667s 542M" in run.words


def test_the_csv_of_version_1_keeps_its_columns(compare):
    now = figures(compare, FROZEN / "results-1.jsonl")
    with open(FROZEN / "tables-1.csv", newline="") as file:
        for row in csv.DictReader(file):
            assert row.keys() <= now[row["backend"]].keys()
            assert float(now[row["backend"]]["par2_seconds"]) == pytest.approx(float(row["par2_seconds"]))


@pytest.fixture
def awkward():
    times = {"_:x=" + AWKWARD: [1, 2, 3, 4, "failed"], "b": [2, 3, 4, 5, 6]}
    return write_run(times, name=AWKWARD)


def test_names_stay_text_on_a_terminal_and_in_csv_and_markdown(compare, awkward):
    shown = compare("--report", awkward).out
    assert AS_SHOWN in shown and "\x1b" not in shown
    assert figures(compare, awkward)["b"]["set"] == "'" + AS_SHOWN
    markdown = compare("--report", awkward, "--markdown", "-").out
    page = Page(MarkdownIt().enable("table").render(markdown))
    assert page.tags == {"h3", "table", "thead", "tbody", "tr", "th", "td", "p", "ul", "li"}
    assert f"\n_ x={AS_SHOWN}\n4\n" in page.text


def test_names_stay_text_in_latex(compare, awkward):
    compare("--report", awkward, "--stats", "--latex", "tables.tex")
    assert r"\$\textbackslash{}input\{x\}\$\_\%\&\#" in Path("tables.tex").read_text()
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex to typeset the tables")
    Path("paper.tex").write_text(r"\documentclass{article}\begin{document}\input{tables}\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper"], input=b"", capture_output=True
    )
    assert done.returncode == 0, done.stdout


def test_the_html_report_is_self_contained_and_keeps_names_as_text(compare, awkward):
    pytest.importorskip("matplotlib")
    compare("--report", awkward, "--html", "report.html")
    page = Page(Path("report.html").read_text(encoding="utf-8"))
    assert "script" not in page.tags and AS_SHOWN in page.text
    drawings = [base64.b64decode(link.removeprefix("data:image/svg+xml;base64,")) for link in page.links]
    for drawing, title in zip(drawings, ["cactus", "scatter", "hardness by fill"], strict=True):
        assert title.encode() in drawing
        assert not any("script" in element.tag for element in ElementTree.fromstring(drawing).iter())
    assert b"_ x==1+1" in drawings[0], "the legend lost a name"


def test_plots_are_written_even_if_nothing_was_solved(compare):
    pytest.importorskip("matplotlib")
    compare("--report", write_run({"a": ["timeout"]}), "--plots", "plots")
    assert sorted(os.listdir("plots")) == [
        "cactus-set.pdf",
        "cactus-set.svg",
        "hardness-9x9.pdf",
        "hardness-9x9.svg",
    ]
    assert Path("plots/cactus-set.pdf").read_bytes().startswith(b"%PDF")


def test_without_matplotlib_html_is_refused_before_the_run(compare, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "the 'plot' extra" in compare("--html", "report.html", status=2).err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_live_progress(puzzles):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "nonet", "compare", puzzles, "-b", "backtrack"]
    environment = {"TERM": "xterm", "NO_COLOR": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment, check=True, timeout=60
        )
        shown = re.sub(r"\x1b\[[0-9;?]*\w", "", screen.read(1 << 16).decode())
    assert "7/7 7 solved, 0 timed out, 0 failed" in shown


SWEEP = ["sat:solver=glucose4", "sat:solver=minisat22", "Mine=program:command=/home/me/bin/solve -q", "cpsat"]


@pytest.fixture
def two_sets():
    """Backend k takes k + 1 seconds on the first set, and ten times that on the second."""
    lines = []
    for scale, name in [(1, "/home/me/sets/easy.txt"), (10, "hard")]:
        times = {spec: [scale * pace] * 12 for pace, spec in enumerate(SWEEP, 1)}
        lines.append(
            list(map(json.loads, Path(write_run(times, name=name, timeout=100)).read_text().splitlines()))
        )
    (header, *first), (other, *second) = lines
    header["sets"] += other["sets"]
    Path("run.jsonl").write_text("".join(json.dumps(line) + "\n" for line in [header, *first, *second]))
    return "run.jsonl"


def test_one_table_spans_all_sets(compare, two_sets):
    shown = compare("--report", two_sets).words
    assert "backend easy.txt hard solved x best" in shown
    assert "sat minisat22 2.00s 20.0s 24 2.00 Mine 3.00s 30.0s 24 3.00" in shown


@pytest.mark.parametrize("flags", [[], ["--markdown", "-"], ["--latex", "-"]])
def test_no_absolute_path_is_shown(compare, two_sets, flags):
    shown = compare("--report", Path(two_sets).resolve(), "--stats", *flags).out
    assert "easy.txt" in shown and "/home" not in shown and os.getcwd() not in shown


def test_a_report_picks_and_relabels_sets_and_backends(compare, two_sets):
    flags = ["--set", "Warm-up=easy*", "-b", "Mine", "-b", "G=sat:solver=glucose4"]
    rows = figures(compare, two_sets, *flags)
    assert [(row["set_label"], row["label"]) for row in rows.values()][:-1] == [
        ("Warm-up", "G"),
        ("Warm-up", "Mine"),
    ]
    assert rows[SWEEP[2]]["ratio"] == "3.0"
    alone = figures(compare, write_run({"a": [1] * 12, "b": [3] * 12}, "alone.jsonl"))
    assert float(rows[SWEEP[2]]["ratio_low"]) < float(alone["b"]["ratio_low"]), "a filter made a lead surer"
    assert "no backend of the run matches 'mip'" in compare("--report", two_sets, "-b", "mip", status=2).err
    assert "no set of the run matches 'x'" in compare("--report", two_sets, "--set", "x", status=2).err


def test_each_latex_table_has_a_label_of_its_own(compare, two_sets):
    text = compare("--report", two_sets, "--stats", "--latex", "-").out
    labels = re.findall(r"\\label\{([a-z0-9:-]+)\}", text)
    assert len(set(labels)) == text.count(r"\begin{table}") == 7
    assert {"tab:set:easy-txt", "tab:set:hard:effort", "tab:all-sets"} <= set(labels)


def test_a_plot_names_every_backend_or_says_how_many_it_shows():
    pytest.importorskip("matplotlib")
    from nonet.bench.report.plots import every_plot

    times = {f"b{number}": [number + 1] for number in range(14)} | {
        "slow": ["timeout"],
        "no": ["unsupported"],
    }
    cactus, scatter, hardness = every_plot(Report({"": journal.load(write_run(times, timeout=100))}))
    for plot in cactus, hardness:
        assert {text.get_text().split()[0] for text in plot.figure.legends[0].get_texts()} >= times.keys()
    assert "the closest 12 of 15 rivals" in scatter.figure.get_suptitle()


def test_a_backend_looks_the_same_in_every_plot_and_files_are_named_by_set(two_sets):
    pytest.importorskip("matplotlib")
    from nonet.bench.report.plots import every_plot

    run = journal.load(two_sets)
    for result in run.results:
        result.seconds = 50 - result.seconds if result.set == "hard" else result.seconds  # The order turns.
    plots = {plot.name: plot.figure for plot in every_plot(Report({"": run}))}
    assert [*plots][:4] == ["cactus-all-sets", "cactus-easy-txt", "scatter-easy-txt", "cactus-hard"]
    assert plots["cactus-all-sets"].axes[0].lines[0].get_xdata().max() == 24

    def look(figure):
        [legend] = figure.legends
        line = legend.legend_handles[[text.get_text() for text in legend.get_texts()].index("cpsat")]
        return line.get_color(), line.get_marker()

    alone = next(every_plot(Report({"": run}, ["cpsat"]))).figure
    assert len({look(figure) for figure in (*plots.values(), alone) if figure.legends}) == 1
    rival = plots["scatter-easy-txt"].axes[-1].lines[1]
    assert (rival.get_color(), rival.get_marker()) == look(alone)


def test_a_timeout_is_shown_as_no_more_than_the_time_that_it_had(compare):
    run = Path(write_run({"a": ["timeout"], "b": ["timeout"]}, timeout=1))
    header, *results = map(json.loads, run.read_text().splitlines())
    for result, cpu in zip(results, (0.3, 0.99), strict=True):
        result |= {"seconds": 1.0, "wall_seconds": 1.0, "cpu_seconds": cpu}
    run.write_text("".join(json.dumps(line) + "\n" for line in [header, *results]))
    assert "a 0 1 0 >300ms >300ms 2.00s 1.00 b 0 1 0 >1s >1s" in compare("--report", run).words


def test_seeds_pool_into_one_row_as_repeats(compare):
    times = {f"sat:seed={seed},amo=ladder": [time] for seed, time in enumerate([1, 9, 2])}
    path = write_run(times | {"sat:amo=ladder": [4], "cpsat:seed=1": [5]})
    rows = figures(compare, path, "--pool-seeds")
    assert [(name, row["solved"], row["par2_seconds"]) for name, row in rows.items()][:3] == [
        ("sat:seed=0|1|2,amo=ladder", "3", "2.0"),
        ("sat:amo=ladder", "1", "4.0"),
        ("cpsat:seed=1", "1", "5.0"),
    ]
    assert "unfinished" not in compare("--report", path, "--pool-seeds").words


@pytest.fixture
def variants():
    """Puzzle k has k givens. `a` wins those with cages, and `b` those with only thermometers."""
    run = Path(write_run({"a": [1] * 12 + [4] * 12, "b": [2] * 24}))
    header, *results = map(json.loads, run.read_text().splitlines())
    for result in results:
        rules = [{"Cage": 2}, {"Cage": 1, "Thermo": 3}, {"Thermo": 1}, {"Thermo": 1}][result["case"] // 6]
        result |= {"id": f"p{result['case']}", "rules": rules, "givens": result["case"], "candidates": 50}
    run.write_text("".join(json.dumps(line) + "\n" for line in [header, *results]))
    return run


@pytest.mark.parametrize(
    ("feature", "rows"),
    [
        ("rule", r"Cage 12 a 1.00s b 2.00 \S+ Thermo 18 b 2.00s a 1.50 "),
        ("rules", "Cage 6 a 1.00s b 2.00 Cage.Thermo 6 a 1.00s b 2.00 Thermo 12 b "),
        ("Thermo", "0 6 a .* 1 12 b .* 3 6 a "),
        ("rule-count", "1 12 b .* 2 6 a .* 4 6 a "),
        ("givens", "0-5 6 a .* 6-11 6 a .* 12-17 6 b .* 18-23 6 b "),
        ("candidates", " 50 24 b 2.00s a 1.25 "),
    ],
)
def test_each_group_has_its_winner(compare, variants, feature, rows):
    assert re.search(rows, compare("--report", variants, "--group-by", feature).words.partition("winners")[2])


def test_groups_are_rows_once_they_outnumber_the_backends(compare, variants):
    words = compare("--report", variants, "--group-by", "rule", "--group-by", "rules").words
    assert re.search(r"backend Cage Thermo \S+ a 1.00s 3.00s", words)
    assert re.search(r"rules a b \S+ Cage 1.00s 2.00s Cage.Thermo 1.00s 2.00s Thermo 4.00s 2.00s", words)


def test_groups_reach_the_csv_and_a_missing_feature_is_named(compare, variants):
    table = csv.DictReader(io.StringIO(compare("--report", variants, "--group-by", "rule", "--csv", "-").out))
    assert ("rule=Thermo", "a", "3.0") in [
        (row["group"], row["backend"], row["par2_seconds"]) for row in table
    ]
    assert "size, Cage, Thermo" in compare("--report", variants, "--group-by", "Arrow", status=2).err
    assert "older runs" in compare("--report", FROZEN / "results-1.jsonl", "--group-by", "rule", status=2).err
