from support import P, S

from nonet import Board, count_solutions

TWO = ".....1..1.43.31."


def test_solve_all_lists_each_puzzles_solutions(nonet):
    result = nonet("solve", "--all", TWO, P, "11" + "." * 14)
    assert sorted(result.lines[:2]) == ["2431312412434312", "3421213412434312"]
    assert (
        result.lines[2:5] == ["", S, ""] and result.lines[5].startswith("error: clash") and result.status == 1
    )
    assert len(set(nonet("solve", "--all", "." * 16).lines)) == 288
    assert [each["number"] for each in nonet("solve", "--all", "--limit", 3, "--json", "." * 81).objects] == [
        1,
        2,
        3,
    ]


def test_solve_all_does_not_replace_its_input(nonet, file):
    assert nonet("solve", "--all", file(TWO), "-o", "in.txt").is_one_complaint(2, "in.txt")
    assert nonet("solve", "--limit", 2, TWO).is_one_complaint(2, "--all")


def test_suggest_names_clues_or_adds_the_best(nonet):
    assert nonet("suggest", "-n", 2, TWO, P).lines == ["r1c1=2: unique; r1c1=3: unique", "unique already"]
    [found] = nonet("suggest", "--kinds", "thermo", "--json", TWO).objects
    assert [count_solutions(each["puzzle"]) for each in found["suggestions"]] == [1] * 5
    assert found["puzzle"] == found["suggestions"][0]["puzzle"]
    added = nonet("suggest", "--kinds", "cages", "--to", "json", TWO)
    assert count_solutions(added.out) == 1 and str(Board.parse(added.out).rules[0]) in added.err
    assert nonet("suggest", "--kinds", "fog", TWO).is_one_complaint(2, "'fog'", "little-killer")


def test_count_estimates(nonet):
    exact, sampled = nonet("count", "--estimate", "--seed", 1, "--json", TWO, "." * 36).objects
    assert (exact["estimate"], exact["exact"], sampled["exact"]) == (2, True, False)
    assert sampled["low"] < 28_200_960 < sampled["high"]
    assert nonet("count", "--estimate", "--samples", 64, "." * 36).out.startswith("about ")


def test_minimize_removes_rules(nonet):
    draft = ".Shape~4x4.Thermo~R1C1~R1C2~R1C3~R1C4.Cage~7~R2C1~R3C1.Diagonal~-1.Cage~3~R1C1~R1C2"
    [result] = nonet("minimize", "--rules", "--json", draft).objects
    assert result["removed_rules"] == ["cage 3 (r1c1 r1c2)"] and count_solutions(result["puzzle"]) == 1


def test_more_samples_than_memory_could_hold_are_refused(nonet):
    result = nonet("count", "--estimate", "--samples", 10**7, "." * 625)
    assert (result.status, "over the limit of 16,000" in result.err) == (2, True)
