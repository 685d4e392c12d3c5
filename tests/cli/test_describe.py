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


def test_convert_takes_a_title_an_author_and_a_text(nonet):
    texts = "--title", "Été", "--author", "Ann", "--rules-text", "Warm up."
    link = nonet("convert", THERMO, "--to", "sudokupad", *texts).out
    [found] = nonet("convert", "--to", "json", stdin=link).objects
    assert (found["title"], found["author"], found["rules_text"]) == texts[1::2]
    assert nonet("convert", "." * 16, *texts).is_one_complaint(2, "line has no place for a title")
