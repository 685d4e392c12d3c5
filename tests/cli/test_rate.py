from support import P, S

WING = "651....7.8...7.2...7.3..9.51.....3......4..5..8...1......56983........2...9..8..6"
NESTED = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3.."


def test_line_k_is_about_puzzle_k(nonet, file):
    puzzles = [P, "." * 81, WING, "55" + "." * 79, S] * 30
    lines = [
        "1.2 easy (hidden single)",
        "error: more than one solution",
        "4.2 hard (XY-wing)",
        "error: clash: 5 at r1c1 and r1c2 (row 1)",
        "0.0 easy (nothing to solve)",
    ]
    in_bulk, one_by_one = nonet("rate", file(*puzzles)), nonet("rate", *puzzles[:5])
    assert (in_bulk.status, in_bulk.lines) == (1, one_by_one.lines * 30)
    assert [line[:30] for line in one_by_one.lines] == [line[:30] for line in lines]


def test_json_and_a_ceiling(nonet, file):
    name = file(P, WING)
    assert nonet("rate", "--ceiling", 4, name).lines == ["1.2 easy (hidden single)", "above 4.0"]
    easy, above = nonet("rate", "--ceiling", 4, "--json", name).objects
    wanted = {
        "status": "rated",
        "rating": 1.2,
        "grade": "easy",
        "technique": "hidden single",
        "se_scale": True,
    }
    assert easy.items() >= {**wanted, "techniques": ["full house", "hidden single"]}.items()
    assert (above["line"], above["rating"], above["above"]) == (2, None, 4.0)
    assert nonet("rate", "--ceiling", "hard", P).is_one_complaint(2, "a rating such as")


def test_another_size_says_that_it_is_off_the_scale(nonet):
    assert nonet("rate", "1.3..4.2.1.34.2.").lines == [
        "1.2 easy (hidden single; not on Sudoku Explainer's scale)"
    ]


def test_a_timeout_is_reported_for_each_puzzle(nonet, file):
    result = nonet("rate", "--timeout", 0, file(NESTED, NESTED))
    assert (result.status, result.lines) == (3, ["error: out of time after 0 s"] * 2)
