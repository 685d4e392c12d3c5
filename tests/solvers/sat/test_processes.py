"""Time limits and Ctrl-C stop every solver, and no process is left behind."""

import os
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import P, S, wait_until, was_raised_in

import nonet
from nonet import BackendError, Board, TimeLimit
from nonet.solvers.sat import solver_names

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

PATIENCE = 30
# Fourteen cells of a row share thirteen digits. Under the minimal encoding, a solver takes ages to see that.
PIGEONS = Board([0] * 256, candidates=[range(1, 14)] * 14 + [None] * 242)
HARD = "encoding=minimal,amo=seqcounter"
KISSAT = f"sat:solver=kissat404,{HARD}"
SLEEPER = "external:command=" + shlex.join(["sh", "-c", "sleep 600; echo"])


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(autouse=True)
def new_children():
    before = set(psutil.Process().children(recursive=True))

    def new():
        return set(psutil.Process().children(recursive=True)) - before

    yield new
    assert not new()


@pytest.mark.parametrize("solver", solver_names())
def test_every_solver_runs_out_of_time(solver):
    with pytest.raises(TimeLimit):
        nonet.solve(PIGEONS, backend=f"sat:solver={solver},{HARD}", timeout=0.1)


def test_encoding_a_huge_board_runs_out_of_time(counting_clock):
    with pytest.raises(TimeLimit) as caught:
        nonet.solve(Board(bytes(100 * 100)), backend="sat", timeout=0.05)
    assert was_raised_in(caught, "encodings/")


def test_an_abandoned_listing_ends_its_child(new_children):
    listing = nonet.iter_solutions("." * 16, backend="sat:solver=lingeling")
    next(listing)
    assert new_children()
    del listing


def test_a_child_that_dies_is_a_backend_error(new_children):
    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(nonet.solve, PIGEONS, backend=KISSAT, timeout=PATIENCE)
        wait_until(lambda: [c for c in new_children() if "server.py" in " ".join(c.cmdline())])[0].kill()
        with pytest.raises(BackendError, match="kissat404 was ended by signal 9"):
            search.result()


def start_script(tmp_path, text):
    """A script without an `if __name__` guard."""
    (tmp_path / "script.py").write_text(f"import nonet\nprint('started', flush=True)\n{text}\n")
    return subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, stdout=subprocess.PIPE, text=True)


def test_a_script_needs_no_main_guard(tmp_path):
    with start_script(tmp_path, f"print(nonet.solve({P!r}, backend='sat:solver=lingeling'))") as script:
        assert script.communicate(timeout=PATIENCE)[0] == f"started\n{S}\n"


@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize(("spec", "processes"), [(KISSAT, 2), (SLEEPER, 3)])
def test_children_end_with_their_parent(tmp_path, signal_name, spec, processes):
    text = (
        "import signal, tempfile\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"tempfile.tempdir = '.'\ntry: nonet.solve({str(PIGEONS)!r}, backend={spec!r}, timeout=60)\n"
        "except KeyboardInterrupt: print('interrupted')"
    )
    with start_script(tmp_path, text) as script:
        parent = psutil.Process(script.pid)
        wait_until(lambda: len(parent.children(recursive=True)) >= processes)
        children = parent.children(recursive=True)
        # The thread that waits on the child starts once the child is known to the parent.
        wait_until(lambda: parent.status() == psutil.STATUS_SLEEPING and parent.num_threads() > 1)
        script.send_signal(getattr(signal, signal_name))
        output = script.communicate(timeout=PATIENCE)[0]
    assert ("interrupted" in output) == (signal_name == "SIGINT")
    wait_until(lambda: all(map(is_gone, children)))
    assert not list(tmp_path.glob("*.cnf"))


def test_ctrl_c_works_again_and_again_in_process(tmp_path):
    text = f"""
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
for solver in ["cadical153", "cadical195", "glucose4", "minisat22"]:
    spec = f"sat:solver={{solver}},{HARD}"
    nonet.solve({P!r}, backend=spec)
    try:
        threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
        nonet.solve({str(PIGEONS)!r}, backend=spec, timeout=20)
    except KeyboardInterrupt:
        print(nonet.solve({P!r}, backend=spec))
"""
    with start_script(tmp_path, text) as script:
        assert script.communicate(timeout=PATIENCE)[0].split() == ["started", *[S] * 4]


def test_ctrl_c_cannot_land_in_a_destructor(tmp_path):
    """Python would discard it there, and PySAT might free the solver twice."""
    text = f"""
import sys
from nonet.solvers.sat import solver_names
sys.setprofile(lambda frame, *_: frame.f_code.co_name == "__del__" and print(frame.f_code.co_filename))
for solver in solver_names():
    print(nonet.solve({P!r}, backend=f"sat:solver={{solver}},reuse=false,reduce=false"))
"""
    with start_script(tmp_path, text) as script:
        output = script.communicate(timeout=PATIENCE)[0]
    assert output.count(S) == len(solver_names())
    assert "pysat" not in output
