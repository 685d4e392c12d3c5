"""What runs: puzzles, families, sweeps, tasks and modes."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import STORED, P, S, available_backends, changed, is_available, run_nonet

import nonet
from nonet.bench.labels import backend_labels as labels
from nonet.bench.run.families import family
from nonet.bench.run.puzzles import load_sets
from nonet.bench.settings import Settings, read_experiment
from nonet.bench.sweep import contenders

ROOT = Path(__file__).parents[2]
TWO_SOLUTIONS, NO_SOLUTION = changed(P, 3, 8, "."), changed(P, 1, 3, "1")


def test_compare_py_times_every_available_backend_on_the_bundled_sets(saved):
    command = [sys.executable, ROOT / "compare.py", "--sample", "1", "--jobs", "2", "--out", "run.jsonl"]
    done = subprocess.run([*command, "--timeout", "600"], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "first solution, latency, reused solvers" in done.stdout
    assert {result["backend"] for result in saved()} == set(available_backends())
    unsolved = {(one["backend"], one["set"], one["status"]) for one in saved() if one["status"] != "solved"}
    assert unsolved <= {
        ("native", "bundled 16x16", "unsupported"),
        ("native", "bundled variants", "unsupported"),
        ("backtrack", "bundled variants", "unsupported"),
    }
    assert "PAR-2 is the mean time" in done.stdout


def test_the_bundled_9x9s_have_one_solution_each():
    easy, hard, _, variants = load_sets(Settings())
    boards = [board for one in (easy, hard, variants) for _, board in one.puzzles]
    assert set(nonet.solve_many(boards).counts.tolist()) == {1}


@pytest.mark.parametrize(
    ("flags", "counts"),
    [
        (["--task", "first"], [1, 1, 0, 1]),
        (["--task", "unique"], [1, 2, 0, 2]),
        (["--task", "count", "--shuffle"], [1, 2, 0, 288]),
        (["--task", "count", "--limit", 5, "--mode", "throughput", "--batch", 3], [1, 2, 0, 5]),
    ],
)
def test_tasks(compare, saved, flags, counts):
    Path("nine.txt").write_text(f"{P}\n{TWO_SOLUTIONS}\n{NO_SOLUTION}\n")
    Path("four.txt").write_text("." * 16)
    compare("nine.txt", "four.txt", "-b", "auto", *flags, "--out", "run.jsonl")
    assert [count for result in saved() for count in result["counts"]] == counts


def test_throughput_times_whole_batches_and_says_so(compare, puzzles, saved):
    run = compare(puzzles, "-b", "auto", "--mode", "throughput", "--batch", 4, "--out", "run.jsonl")
    assert [result["puzzles"] for result in saved()] == [4, 3]
    assert "7 puzzles, first solution, throughput in batches of 4" in run.words


def test_fresh_builds_a_backend_for_each_puzzle_and_turns_its_reuse_off(compare, puzzles, faulty, saved):
    assert "fresh solvers" in compare(puzzles, *faulty("fault=none"), "--fresh", "--out", "fresh.jsonl").words
    assert {(one["clauses"], one["variables"]) for one in saved("fresh.jsonl")} == {(1, 0)}
    assert all(one["setup_seconds"] > 0 for one in saved("fresh.jsonl"))

    compare(puzzles, *faulty("fault=none"), "--out", "run.jsonl")
    searches = [one["clauses"] for one in saved()]
    assert searches[0] > 1, "there was no warm-up"
    assert searches == list(range(searches[0], searches[0] + 7))


def test_a_timing_that_included_an_import_is_taken_again(compare, puzzles, faulty, saved):
    compare(puzzles, *faulty("fault=import_late"), "--out", "run.jsonl")
    assert [(one["status"], one["conflicts"] >= 1000) for one in saved()] == [("solved", False)] * 7


def test_phases_and_effort_are_kept_apart(compare, saved):
    run = compare(
        "--family",
        "16x16:count=1,fill=0.3",
        "-b",
        "sat:solver=glucose4",
        "--fresh",
        "--stats",
        "--out",
        "run.jsonl",
    )
    [result] = saved()
    phases = [result[f"{phase}_seconds"] for phase in ("setup", "encode", "search")]
    assert min(phases) > 0 and sum(phases) <= result["seconds"]
    assert result["clauses"] > result["variables"] > 0 and result["decisions"] > 0
    assert "set-up encoding search" in run.words and "conflicts propagations peak memory" in run.words
    assert result["peak_bytes"] > 2**20 or sys.platform == "win32"


def test_a_backend_that_cannot_take_a_set_is_named_and_left_out(compare, saved):
    run = compare("--family", "killer:count=1", "-b", "backtrack", "-b", "sat", "--out", "run.jsonl")
    assert {one["backend"]: one["status"] for one in saved()} == {"backtrack": "unsupported", "sat": "solved"}
    assert "backtrack cannot take killer #1: it does not implement the rule Cage" in run.words


def test_jobs_and_repeats_give_each_result_once(compare, puzzles, saved):
    compare(puzzles, "-b", "backtrack", "--repeat", 2, "--jobs", 2, "--out", "run.jsonl")
    assert sorted((one["repeat"], one["case"]) for one in saved()) == [divmod(n, 7) for n in range(14)]
    assert {one["host"] for one in saved()} == {host["name"] for host in saved(kind="host")}


@pytest.mark.skipif(not shutil.which("cadical"), reason="needs the program cadical")
def test_an_external_solver_enters_a_sweep(compare, puzzles, saved):
    sweep = "external:command=cadical -q,encoding=minimal|triad"
    compare(puzzles, "--sample", 2, "-b", sweep, "--task", "unique", "--out", "run.jsonl")
    assert [result["counts"] for result in saved()] == [[1]] * 4


@pytest.mark.skipif(not shutil.which("qqwing"), reason="needs the program qqwing")
def test_a_program_enters_with_its_launch_apart(compare, puzzles, saved):
    flags = [f"Mine={puzzles}", "-b", "QQ=program:command=qqwing --solve --one-line"]
    run = compare(*flags, "--mode", "throughput", "--out", "run.jsonl")
    [result] = saved()
    assert "Mine: 7 puzzles" in run.words and "QQ 7 0 0" in run.words
    assert 0 < result["launch_seconds"] <= result["wall_seconds"] - result["seconds"] + 1e-9
    assert "only --task first" in compare(*flags, "--task", "unique").words


def test_stats_and_encode_explain_their_clause_counts(compare, puzzles, saved):
    assert "each clause once" in compare(puzzles, "-b", "sat", "--stats", "--out", "run.jsonl").words
    written = run_nonet("encode", "--full", "." * 81).stdout
    assert f"c {saved()[0]['clauses']} clauses are distinct" in written and "p cnf 729 11988" in written


@pytest.mark.skipif(not is_available("propagate"), reason="too slow without the engine")
def test_the_hard_16x16s_are_unique():
    [(_, board)] = family("hard16", 0, 1)
    assert (board.size, nonet.count_solutions(board, limit=2)) == (16, 1) and board.cells.count(0) > 150


def test_sweeps():
    assert list(
        contenders(["sat:solver=glucose4|minisat22,amo=ladder|product", "backtrack", "backtrack"])
    ) == [
        "sat:solver=glucose4,amo=ladder",
        "sat:solver=glucose4,amo=product",
        "sat:solver=minisat22,amo=ladder",
        "sat:solver=minisat22,amo=product",
        "backtrack",
    ]
    assert len(contenders(["sat:encoding=*,amo=*"])) == 4 * 6
    assert list(contenders(["IP=mip:solver=*"])) == ["IP=mip:solver=highs", "IP=mip:solver=scip"]
    assert "sat:solver=kissat404" in contenders(["sat:solver=*"])


def test_labels_are_short_and_distinct():
    short, omitted = labels(
        ["sat:solver=glucose4,amo=ladder", "sat:solver=lingeling,amo=ladder", "cpsat:seed=2"]
    )
    assert (list(short.values()), omitted) == (
        ["sat glucose4", "sat lingeling", "cpsat seed=2"],
        ["sat:amo=ladder"],
    )
    alike = ["x:solver=a", "x:encoding=a"]
    assert list(labels(alike)[0].values()) == alike


@pytest.mark.parametrize("name", ["easy", "minimal", "killer"])
def test_a_9x9_family_is_unique_and_follows_its_seed(name):
    [(title, board)] = family(name, 1, 1)
    assert (title, board.size, nonet.count_solutions(board, limit=2)) == (f"{name} #1", 9, 1)
    assert next(family(f"{name}:count=2", 1, None))[1] == board != next(family(name, 2, 1))[1]
    assert bool(board.rules) == (name == "killer") != any(board.cells)


@pytest.mark.skipif(not is_available("native"), reason="too slow without the kernel")
def test_the_bundled_sets_are_the_families_that_they_claim_to_be():
    easy, hard, large, _ = load_sets(Settings())
    assert all(nonet.redundant_clues(board) == [] for _, board in hard.puzzles)
    for bundled, spec in [(easy, "easy"), (large, "16x16:fill=0.55")]:
        assert next(family(spec, 0, 1))[1] == bundled.puzzles[0][1]


@pytest.mark.skipif(not is_available("native"), reason="too slow without the kernel")
def test_the_families_have_the_digests_that_saved_runs_know_them_by():
    digests = {"easy": "e1b4707a", "minimal": "ce19e498", "hard": "7edd9163", "killer": "182ba5c2"}
    settings = Settings(families=tuple(digests), sample=1)
    assert {one.name: one.record(settings).sha256[:8] for one in load_sets(settings)} == digests


def test_any_kind_of_puzzle_is_a_family():
    [(title, board)] = family("killer+x", 3, 1)
    assert (title, board) == ("killer+x #1", nonet.generate(kind=("killer", "x"), seed=3))


def test_a_square_family_has_count_boards_at_each_fill():
    boards = [board for _, board in family("25x25:fill=0.4|0.6,count=2", 0, None)]
    assert [625 - board.cells.count(0) for board in boards] == [250, 250, 375, 375]
    assert len(set(boards)) == 4


def test_a_sample_follows_its_seed_and_keeps_the_order(puzzles):
    def lines(seed):
        [found] = load_sets(Settings(files=(puzzles,), sample=3, seed=seed))
        return tuple(int(name.split()[-1]) for name, _ in found.puzzles)

    samples = {lines(seed) for seed in range(20)}
    assert lines(1) == lines(1) and len(samples) > 5
    assert all(list(sample) == sorted(set(sample)) and len(sample) == 3 for sample in samples)
    assert set().union(*samples) == set(range(1, 8))


def test_shuffling_gives_a_new_copy_in_each_repeat():
    Path("p.txt").write_text(P)
    settings = Settings(files=("p.txt",), shuffle=True)
    [found] = load_sets(settings)
    first, again, second = (found.cases(settings, repeat)[0].boards[0] for repeat in (0, 0, 1))
    assert first == again != second and P not in (str(first), str(second))
    assert first.cells.count(0) == P.count(".")


def test_a_folder_is_one_set_and_so_are_files_of_one_puzzle():
    Path("folder").mkdir()
    for name in "ab":
        Path("folder", name).write_text(P)
    sets = load_sets(Settings(files=("folder", "folder/a", "folder/b")))
    assert [(one.name, len(one.puzzles)) for one in sets] == [("folder", 2), ("2 files", 2)]


def test_clashing_givens_are_left_out_with_a_warning(compare, saved):
    Path("some.txt").write_text(f"{changed(S, 1, 1, '3')}\n{P}\n")
    assert "some.txt, line 1: left out" in compare("some.txt", "-b", "backtrack", "--out", "run.jsonl").err
    assert [result["name"] for result in saved()] == ["some.txt, line 2"]


def test_puzzles_are_read_on_the_layout_given_and_resumed_on_it(compare, saved):
    Path("some.txt").write_text("1....1.." + "." * 8)  # The 1s share a 2x2 box, and no line.
    assert "no puzzle to time" in compare("some.txt", "-b", "auto", status=2).err
    compare("some.txt", "--layout", "4x4:box=1x4", "-b", "auto", "--out", "run.jsonl")
    compare("--out", "run.jsonl", "--resume")
    assert [result["counts"] for result in saved()] == [[1]]


def test_unapplied_parts_are_left_out_with_a_warning_unless_that_was_asked_for(compare):
    Path("some.json").write_text(f'{{"puzzle": "{P}", "rules": "Digits on a green line differ by five."}}')
    assert "timed without" in compare("some.json", "-b", "auto").err
    assert "timed without" not in compare("some.json", "-b", "auto", "--applied-only").err


def test_an_experiment_file_of_version_1_runs_and_flags_override_it(compare, saved):
    experiment = STORED / "experiment-1.toml"
    compare("--experiment", experiment, "--seed", 8, "--out", "run.jsonl")
    settings = saved(kind="run")[0]["settings"]
    assert (settings["seed"], settings["limit"], settings["timeout"], settings["fresh"]) == (8, 3, 20, True)
    assert {result["status"] for result in saved()} == {"solved"} and len(saved()) == 2


def test_the_experiment_in_the_manual_is_valid():
    manual = (ROOT / "docs" / "research.md").read_text(encoding="utf-8")
    Path("study.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    settings = Settings.of(read_experiment("study.toml"))
    assert (len(contenders(settings.backends)), settings.repeat) == (3, 3)


def test_paths_in_an_experiment_start_from_its_folder(compare, saved):
    Path("study").mkdir()
    Path("study/p.txt").write_text(P)
    Path("study/plan.toml").write_text('files = ["p.txt"]\nbackends = ["backtrack"]')
    compare("--experiment", "study/plan.toml", "--out", "run.jsonl")
    assert Path(saved()[0]["set"]) == Path("study/p.txt")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("version = 2", "version 2, but this nonet reads only version 1"),
        ("timeot = 3", "unknown setting 'timeot'"),
        ("timeout = 0", "timeout must be a number of seconds above zero"),
        ("timeout = nan", "timeout must be"),
        ("repeat = true", "repeat must be a whole number above zero"),
        ('backends = "sat"', "backends must be a list of strings"),
        ('task = "all"', "task must be one of first, unique, count"),
        ("task = ", "line 1|end of document"),
    ],
)
def test_a_bad_experiment_file(compare, text, complaint):
    Path("plan.toml").write_text(text)
    assert re.search(
        f"^nonet: plan.toml: .*({complaint})", compare("--experiment", "plan.toml", status=2).err
    )


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("missing.txt -b backtrack", 2, "missing.txt: no such file"),
        ("short.txt -b backtrack", 2, "short.txt, line 2"),
        ("--family evil -b backtrack", 2, "unknown family 'evil'"),
        ("--family hard:fill=1 -b backtrack", 2, "unknown option 'fill'"),
        ("--family 16x16:fill=45 -b backtrack", 2, "fill must be ratios from 0 to 1"),
        ("--family easy:count=0 -b backtrack", 2, "count must be a whole number"),
        ("--family 999x999 -b backtrack", 2, "256"),
        ("-b nothing", 3, "unknown backend 'nothing'"),
        ("-b sat:encoding=triad|typo", 3, "unknown encoding 'typo'"),
        ("-b cpsat:workers=*", 3, "list the values of workers"),
        ("--plugin missing.py", 3, "plugin missing.py"),
        ("--limit 5", 2, "--limit goes with --task count"),
        ("--batch 5", 2, "--batch goes with --mode throughput"),
        ("--timeout 0", 2, "above zero"),
        ("--resume", 2, "--resume needs --out"),
        ("--jobs 2 --scheduler x", 2, "choose one"),
        ("--report x --seed 0", 2, "takes no puzzles"),
        ("--csv nowhere/x.csv", 2, "nowhere/x.csv: no such file"),
        ("short.txt --csv ./short.txt", 2, "uses that file for something else"),
        ("--csv - --latex -", 2, "uses that file for something else"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(compare, arguments, status, complaint):
    Path("short.txt").write_text(f"{P}\n{P[:-1]}\n{P}\n")
    out = [] if arguments.startswith("--re") else ["--out", "run.jsonl"]
    run = compare(*arguments.split(), *out, status=status)
    assert complaint in run.err and run.err.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["short.txt"]
