import subprocess
import sys
from pathlib import Path

from pictured import blotted, drawn, saved
from PIL import Image
from support import P, S


def test_a_picture_among_other_arguments(nonet):
    drawn(P).save("photo.jpg")
    assert nonet("solve", "photo.jpg", P) == (0, f"{S}\n{S}\n", "")


def test_a_picture_through_a_pipe():
    command = [sys.executable, "-m", "nonet", "solve"]
    assert subprocess.check_output(command, input=saved(drawn(P))).decode().split() == [S]


def test_a_hint_starts_from_the_entries(nonet):
    drawn(P, entries={(0, 2): 4, (0, 3): 2}).save("screenshot.png")
    for arguments in (["screenshot.png"], [P, "--progress", "screenshot.png"]):
        result = nonet("hint", *arguments)
        assert result.status == 1
        assert result.out.startswith("1 mistake: the entry in r1c4")


def test_a_filled_grid_as_the_answer(nonet):
    entries = {divmod(index, 9): S[index] for index in range(81) if P[index] == "."}
    drawn(P, entries=entries).save("done.png")
    assert nonet("check", P, "--answers", "done.png").status == 0


def test_an_unclear_grid_keeps_its_line_and_spares_the_others(nonet):
    page = Image.new("RGB", (1140, 570), "white")
    page.paste(blotted(drawn(P), (0, 0)))
    page.paste(drawn(P), (570, 0))
    page.save("page.png")
    result = nonet("solve", "page.png")
    assert (result.status, result.lines[1:]) == (2, [S])
    assert "page.png, grid 1: cannot be sure of r1c1" in result.err
    assert f".{P[1:]}" in result.err


def test_a_picture_is_never_replaced_by_its_answer(nonet):
    Path("photo").write_bytes(data := saved(drawn(P)))
    assert nonet("solve", "photo", "-o", "photo").status == 2
    assert Path("photo").read_bytes() == data
