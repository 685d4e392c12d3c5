import pytest
from support import P, S, changed

import nonet
from nonet import Board
from nonet.solvers import Backend, Capabilities, register_backend, registry


class Scripted(Backend):
    """Gives the grids named in its spec, right or wrong."""

    name = "scripted"
    capabilities = Capabilities(box=(3, 3), pencilmarks=False)

    def __init__(self, grids=""):
        self.grids = [bytes(map(int, grid)) for grid in grids.split(",") if grid]

    def search(self, board, limit, deadline, stats):
        yield from self.grids


@pytest.fixture(autouse=True)
def scripted(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_registered", {})
    register_backend("scripted", Scripted)
    yield
    registry.get_backend.cache_clear()


@pytest.mark.parametrize("wrong", [changed(S, 1, 3, "1"), changed(S, 1, 3, "0"), S[::-1], S[:80]])
def test_a_wrong_answer_never_reaches_the_caller(wrong):
    for call in (
        nonet.solve,
        nonet.count_solutions,
        lambda p, backend: nonet.solve_many([p], backend=backend),
    ):
        with pytest.raises(nonet.BackendError, match="wrong answer"):
            call(P, backend=f"scripted:grids={wrong}")


def test_a_repeated_answer_is_not_counted():
    with pytest.raises(nonet.BackendError, match="same solution twice"):
        nonet.count_solutions(P, backend=f"scripted:grids={S},{S}")


@pytest.mark.parametrize(
    ("board", "reason"),
    [(Board([0] * 16), "only 9x9"), (Board([0] * 81, candidates=[{1, 2}] * 81), "pencilmarks")],
)
def test_a_board_out_of_reach_is_refused(board, reason):
    with pytest.raises(nonet.BackendError, match=reason):
        nonet.solve(board, backend="scripted")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("quantum", "unknown backend 'quantum'; choose from auto"),
        ("backtrack:speed=11", "unknown option 'speed'"),
        ("scripted:fast", "expected key=value"),
        ("scripted:grids=1,grids=2", "twice"),
        (3, "must be a spec"),
    ],
)
def test_bad_specs(spec, message):
    with pytest.raises(nonet.BackendError, match=message):
        nonet.solve(P, backend=spec)


def test_built_in_names_cannot_be_taken():
    with pytest.raises(nonet.BackendError, match="built-in"):
        register_backend("sat", Scripted)


@pytest.mark.parametrize("winner", ["argument", "environment", "own_file", "pyproject"])
def test_who_chooses(winner, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text('[tool.nonet]\nbackend = "pyproject"')
    if winner != "pyproject":
        (tmp_path / "nonet.toml").write_text('\ufeffversion = 1\nbackend = "own_file"', encoding="utf-8")
    if winner in ("argument", "environment"):
        monkeypatch.setenv("NONET_BACKEND", "environment")
    with pytest.raises(nonet.BackendError, match=f"unknown backend '{winner}'"):
        nonet.solve(P, backend="argument" if winner == "argument" else None)


def test_another_projects_broken_file_is_ignored(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[project")
    assert nonet.solve(P) == S


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'backend = "external:command=true"', "may not start a program"),
        (b'backend = " external "', "may not start a program"),
        (b"backend = sat", "line 1"),
        (b"backend = 3", "must be a string"),
        (b'bakend = "sat"', "unknown setting 'bakend'"),
        (b"version = 2", "version 1"),
        (b"\xff\xfe\x00", "not UTF-8"),
    ],
)
def test_bad_config_files(content, message, tmp_path):
    (tmp_path / "nonet.toml").write_bytes(content)
    with pytest.raises(nonet.ParseError, match=f"nonet.toml: .*{message}"):
        nonet.solve(P)
