"""What only a real process shows: pipes, signals, terminals, memory and imports."""

import os
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE

import pytest
from support import P, S, changed, is_available, run_nonet, wait_until

pty = pytest.importorskip("pty", reason="these tests need a POSIX system")
resource = pytest.importorskip("resource")

NONET = [sys.executable, "-m", "nonet"]
ENDLESS = ["count", "--limit", str(10**15), "." * 81]
PATIENCE = 60
ESCAPE = r"\x1b\[[0-9;]*[A-Za-z]"


def hear_ctrl_c():
    """A shell starts background jobs deaf to it, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def started(*arguments, **options):
    options = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "bufsize": 0} | options
    with subprocess.Popen([*NONET, *arguments], preexec_fn=hear_ctrl_c, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(descriptor, wanted=None):
    """What arrives up to the wanted bytes, or up to the end."""
    seen = b""
    with suppress(OSError):  # How a terminal says that its last writer has gone.
        while wanted is None or wanted not in seen:
            assert select.select([descriptor], [], [], PATIENCE)[0], f"still waiting, after {seen!r}"
            if not (more := os.read(descriptor, 2**16)):
                break
            seen += more
    return seen.decode()


@contextmanager
def on_a_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if "COLOR" not in key}
    environment |= {"TERM": "xterm", "COLUMNS": "80", "PYTHONUTF8": "1", **variables}
    with started(*arguments, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        yield process, ours
    os.close(ours)


def screen_after(*arguments, **variables):
    with on_a_terminal(*arguments, **variables) as (_, terminal):
        return re.sub(r"\r\x1b\[K[^\r]*(?=\r\x1b\[K)|\r\x1b\[K", "", read_until(terminal))


@pytest.mark.parametrize("puzzle", [P, "\n".join(re.findall(".{9}", P))], ids=["line", "rows"])
def test_each_answer_comes_before_the_next_puzzle_is_sent(puzzle):
    with started("solve") as process:
        for _ in range(3):
            process.stdin.write(f"{puzzle}\n".encode())
            assert read_until(process.stdout.fileno(), b"\n") == f"{S}\n"
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize("arguments", [["solve", "in.txt"], ["solve", "--json", "in.txt"], ["--help"]])
def test_a_closed_pipe_ends_quietly(file, arguments):
    file(*[S] * 200)
    reader, writer = os.pipe()
    os.close(reader)
    with started(*arguments, stdout=writer) as process:
        os.close(writer)
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_a_closed_pipe_ends_quietly_while_a_thread_waits_for_input():
    reader, writer = os.pipe()
    os.close(reader)
    with started("rate", "--cores", "2", stdout=writer) as process:
        os.close(writer)
        process.stdin.write(b"1234341221..43..\n" * 2)
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full, started("solve", P, stdout=full) as process:
        assert process.wait(PATIENCE) == 2
        assert process.stderr.read() == b"nonet: standard output: no space left on device\n"


def test_a_write_that_fails_halfway_leaves_the_old_output(file):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    result = run_nonet("solve", file(*[S] * 50), "-o", file("old", name="out"), preexec_fn=little_room)
    assert (result.returncode, result.stderr) == (2, "nonet: out: file too large\n")
    assert Path("out").read_text() == "old\n"
    assert sorted(os.listdir()) == ["in.txt", "out"]


def test_output_to_a_named_pipe_leaves_it_a_pipe():
    os.mkfifo("pipe")
    with started("solve", P, "-o", "pipe"):
        assert Path("pipe").read_text() == f"{S}\n"
    assert Path("pipe").is_fifo()


def test_appending_to_the_input_is_refused(file):
    with open(file(P), "a") as same, started("solve", "in.txt", stdout=same) as process:
        assert process.wait(PATIENCE) == 2
    assert Path("in.txt").read_text() == f"{P}\n"


def test_answers_outlive_a_closed_standard_error():
    reader, writer = os.pipe()
    os.close(reader)
    with started("solve", P[:-1], P, stderr=writer) as process:
        os.close(writer)
        assert read_until(process.stdout.fileno()).splitlines()[1:] == [S]
        assert process.wait(PATIENCE) == 2


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupted_run_leaves_the_old_output_and_no_draft(file, number, status):
    with started(*ENDLESS, "-o", file("old", name="out")) as process:
        wait_until(lambda: len(os.listdir()) >= 2)
        process.send_signal(number)
        assert process.wait(PATIENCE) == status
        assert b"Traceback" not in process.stderr.read()
    assert os.listdir() == ["out"]
    assert Path("out").read_text() == "old\n"


@pytest.mark.skipif(not is_available("native"), reason="needs the kernel")
def test_solving_in_a_pipe_imports_nothing_heavy():
    script = "import sys; from nonet.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script, "solve", P], text=True).split())
    always = subprocess.check_output([sys.executable, "-c", "import sys; print(*sys.modules)"], text=True)
    heavy = "numpy pandas ortools pysat rich dataclasses inspect importlib.metadata pathlib json shutil"
    assert S in loaded
    assert not (loaded - set(always.split())) & set(heavy.split())


@pytest.mark.skipif(
    not is_available("native") or sys.platform != "linux", reason="needs the kernel and Linux"
)
def test_memory_is_flat_as_a_file_grows_tenfold():
    def peak_kilobytes(lines):
        Path("in.txt").write_text(f"{P}\n" * lines)
        script = "from nonet.cli import main; main(); print(open('/proc/self/status').read())"
        status = subprocess.check_output(
            [sys.executable, "-c", script, "solve", "in.txt", "-o", "out"], text=True
        )
        assert os.path.getsize("out") == 82 * lines
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1])

    assert peak_kilobytes(400_000) < peak_kilobytes(40_000) + 12_000


def test_a_terminal_gets_a_grid_with_the_givens_set_apart():
    screen = screen_after("solve", P)
    assert "│ 5 3 4 │ 6 7 8 │ 9 1 2 │" in re.sub(ESCAPE, "", screen)
    assert "".join(re.findall(r"\x1b\[1m(\d)", screen)) == P.replace(".", "")
    assert len(re.findall(r"\x1b\[36m\d", screen)) == P.count(".")


def test_clashes_stand_out_without_colour():
    screen = screen_after("check", changed(P, 1, 3, "6"), NO_COLOR="1")
    assert not re.search(r"\x1b\[[0-9;]*3\d", screen)
    assert re.findall(r"\x1b\[1;7m(\d)", screen) == ["6", "6"]
    assert "6 at r1c3 and r2c1" in screen


def test_a_terminal_without_unicode_gets_ascii():
    screen = screen_after("check", changed(P, 1, 3, "6"), PYTHONIOENCODING="ascii")
    assert "| 5 3 6 | . 7 . | . . . |" in re.sub(ESCAPE, "", screen)


def test_markup_in_a_name_stays_text(file):
    assert "[red]:smile:\\x1b.txt, line 1" in screen_after("solve", file(P, name="[red]:smile:\x1b.txt"))


@pytest.mark.skipif(not is_available("native"), reason="needs the kernel")
def test_a_long_list_reaches_a_terminal_as_lines(file):
    assert screen_after("solve", file(*[P] * 300)).split() == [S] * 300


def test_long_work_shows_progress_and_ctrl_c_clears_it():
    with on_a_terminal(*ENDLESS) as (process, terminal):
        assert "counting" in read_until(terminal, b"counting")
        process.send_signal(signal.SIGINT)
        assert read_until(terminal).endswith("\x1b[2Knonet: interrupted\r\n")
