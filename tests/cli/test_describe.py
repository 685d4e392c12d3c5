import nonet as library

THERMO = ".Shape~4x4.Thermo~R1C1~R1C2~R1C3"


def test_describe_gives_the_librarys_text(nonet):
    assert nonet("describe", THERMO).out == library.describe(THERMO) + "\n\n"
    [found] = nonet("describe", THERMO, "--clues", "--json").objects
    assert found["description"] == library.describe(THERMO, clues=True)


def test_describe_keeps_the_puzzles_own_symbols(nonet):
    out = nonet("describe", "--clues", "--alphabet", "WORD", "W..D" + "." * 12).out
    assert "one of W, O, R and D" in out and "Row 1: W . . D" in out


def test_a_setters_prose_cannot_steer_the_terminal(nonet, file):
    name = file('{"puzzle": "' + "." * 16 + '", "rules": "Red \\u001b[31m lines"}', name="in.json")
    out = nonet("describe", name).out
    assert "Red" in out and "\x1b" not in out
