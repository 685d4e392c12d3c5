"""The page from end to end, in Chromium."""

import json
import shutil

import pytest
from support import STORED, P, S
from web_server import LINED, LINED_SOLUTION, Server, fpuzzles

import nonet
from nonet import Board, rules

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")

PATIENCE = 60_000
WIDE, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def tab():
    """One for all the tests, since each new one costs a second."""
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *offline])
        context = browser.new_context(viewport=WIDE, has_touch=True)
        context.set_default_timeout(PATIENCE)
        yield context.new_page()
        browser.close()


@pytest.fixture(scope="module")
def server():
    with Server(P) as running:
        yield running
        assert running.stop() == "nonet: interrupted\n"


@pytest.fixture
def visit(tab, server):
    """Opens the page with nothing stored. An error in a script, or a breach of the policy, fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Security Policy" in line.text and faults.append(line.text),
    }

    def opened(address=server.address, viewport=WIDE, color_scheme="light"):
        tab.set_viewport_size(viewport)
        tab.emulate_media(color_scheme=color_scheme)
        tab.goto(address)
        expect(tab.get_by_role("grid")).to_be_focused()
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.evaluate("localStorage.clear()")
    assert faults == []


def cell(page, index):
    return page.locator(f"#cell-{index}")


def says(page, index, name):
    expect(cell(page, index)).to_have_attribute("aria-label", name)


def click(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def drag(page, *indices):
    for index in indices:
        box = cell(page, index).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        if index == indices[0]:
            page.mouse.down()
    page.mouse.up()


def hand_over(page, how, text, name=None):
    """Pastes or drops a text, or with a name a file."""
    script = """([how, text, name]) => {
        const data = new DataTransfer();
        if (name) data.items.add(new File([Uint8Array.from(text)], name));
        else data.setData("text/plain", text);
        const Kind = how === "paste" ? ClipboardEvent : DragEvent;
        window.dispatchEvent(new Kind(how, { clipboardData: data, dataTransfer: data }));
    }"""
    page.evaluate(script, [how, [*text] if name else text, name])


def paste(page, text):
    hand_over(page, "paste", text)
    expect(page.locator("#open-dialog")).to_be_hidden()


def test_a_whole_puzzle_is_played_by_keys_alone(visit):
    page = visit()
    press(
        page,
        "ArrowRight ArrowLeft ArrowRight ArrowRight ArrowRight Shift+Digit2 Control+Digit4 Control+Digit1",
    )
    press(page, "Control+Shift+Digit3")
    says(page, 2, "r1c3, empty, corner marks 2, centre marks 1 4, yellow")
    press(page, "5")
    says(page, 0, "r1c1, given 5, clashes")
    press(page, "Control+z Control+z Control+y Space Delete")
    says(page, 2, "r1c3, empty, centre marks 1 4, yellow")
    press(page, "z ArrowLeft ArrowLeft")
    for row in range(9):
        press(page, " ".join(f"{digit} ArrowRight" for digit in S[9 * row : 9 * row + 9]) + " ArrowDown")
    expect(page.locator("#ending")).to_have_text("Solved!")


def test_hints_come_by_degrees_after_any_mistake(visit):
    page, advice = visit(), "#advice"
    cell(page, 2).click()
    press(page, "1 ?")
    says(page, 2, "r1c3, 1, mistake")
    click(page, "Reveal cell")
    says(page, 2, "r1c3, 4")
    click(page, "Check cell")
    expect(page.locator(advice)).to_contain_text("No mistake in r1c3.")
    click(page, "Fill marks")
    says(page, 3, "r1c4, empty, centre marks 2 6")
    click(page, "Hint")
    expect(page.locator(advice)).to_contain_text("Look at")
    expect(page.locator(advice)).not_to_contain_text("single")
    click(page, "Tell more")
    expect(page.locator(advice)).to_contain_text("single")
    click(page, "Show it")
    expect(page.locator("#figure text")).to_have_count(32)
    click(page, "Apply")
    expect(page.locator(".digit")).to_have_count(2)
    cell(page, 3).click()
    press(page, "6")
    click(page, "Tidy marks")
    says(page, 5, "r1c6, empty, centre marks 2 8")


def test_nothing_is_lost_by_a_reload_a_second_tab_or_a_restart(visit):
    with Server(P) as first:
        page = visit(first.address)
        cell(page, 2).click()
        press(page, "4")
        other = page.context.new_page()
        other.goto(first.address)
        says(other, 2, "r1c3, 4")
        cell(other, 3).click()
        press(other, "6")
        says(page, 3, "r1c4, 6")
    cell(page, 5).click()
    press(page, "8")
    expect(page.get_by_role("alert")).to_contain_text("Your work is saved")
    with Server(port=first.port):
        page.reload()
        says(page, 5, "r1c6, 8")
        press(page, "Control+z")
        says(other, 5, "r1c6, empty")
        says(other, 3, "r1c4, 6")
        other.close()


def test_a_game_that_an_earlier_page_stored_opens(visit, server):
    stored = json.loads((STORED / "page-storage-1.json").read_text())
    page = visit()
    page.evaluate(
        "items => Object.assign(localStorage, items)", {key: json.dumps(stored[key]) for key in stored}
    )
    page.goto(f"{server.address}#stored01")
    says(page, 1, "r1c2, empty, corner marks 2, centre marks 2 3, green")
    expect(page.locator("#description")).to_contain_text("hermometer")
    expect(page.get_by_role("timer")).to_contain_text("12:")
    press(page, "Control+z")
    says(page, 0, "r1c1, empty")


def test_a_puzzle_is_set_tested_and_saved(visit):
    page = visit()
    verdict, search = page.locator("#verdict"), page.get_by_label("Search the rules")
    click(page, "New")
    page.get_by_label("Shape").fill("4x4")
    click(page, "Start an empty grid")
    expect(verdict).to_have_text("288 solutions")
    drag(page, 0, 3)
    search.fill("thermo")
    expect(page.get_by_label("Kind of rule")).to_have_value("Thermo")
    press(page, "Enter")
    expect(verdict).to_have_text("12 solutions")
    says(page, 4, "r2c1, empty, candidates 3 4")

    press(page, "ArrowDown ArrowDown Enter ArrowDown ArrowRight Enter / Control+a c a g e Enter 2 Enter")
    expect(verdict).to_have_text("No solution")
    expect(page.locator("#rules li").last).to_contain_text("conflict")
    click(page, "Cage 2 (r2c4 r3c1)")
    page.get_by_label("Total").fill("4")
    click(page, "Change")
    expect(verdict).to_have_text("2 solutions")
    page.locator("#suggestions li", has_text="unique").first.get_by_role("button").click()
    expect(verdict).to_contain_text("One solution, ")
    page.locator("#path button").first.click()
    expect(page.locator(".reason")).to_be_visible()

    click(page, "Save", "f-puzzles")
    expect(page.locator("#link")).to_be_focused()
    with page.expect_download() as download:
        link = page.locator("#link").input_value()
        click(page, "JSON")
    board = Board.parse(download.value.path().read_text())
    assert board == Board.parse(link)
    assert board.rules[:2] == (
        rules.Thermo([(0, 0), (0, 1), (0, 2), (0, 3)]),
        rules.Cage([(1, 3), (2, 0)], 4),
    )


def test_setting_leaves_the_players_game_as_it_was(visit):
    page = visit()
    played = page.url
    click(page, "Set")
    expect(page.locator("#verdict")).to_contain_text("One solution")
    expect(page.locator(".forced")).to_have_count(0)
    cell(page, 2).click()
    press(page, "1")
    expect(page.locator("#verdict")).to_have_text("No solution")
    page.goto(played)
    says(page, 2, "r1c3, empty")


def test_on_a_phone_drawings_get_their_meaning_and_the_puzzle_is_tapped_in(visit):
    page = visit(viewport=PHONE)
    hand_over(page, "drop", LINED.encode("utf-16"), "lined.json")
    expect(page.locator("#parts li")).to_have_count(2)
    click(page, "Hint")
    expect(page.locator("#advice")).to_contain_text("cannot apply drawn line")
    click(page, "Close the advice")
    for left, meaning in (1, "Thermo"), (0, "Cage"):
        page.locator("#parts select").first.select_option(meaning)
        click(page, "Apply the meaning")
        expect(page.locator("#parts li")).to_have_count(left)
    expect(page.get_by_role("alert")).to_contain_text("has one solution")
    for index, digit in enumerate(LINED_SOLUTION):
        cell(page, index).tap()
        page.locator("#keypad button").nth(int(digit) - 1).tap()
    expect(page.locator("#ending")).to_have_text("Solved!")
    for mode in "Set", "Play":
        click(page, mode)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_pictures_reading_stands_beside_it_until_it_is_accepted(visit):
    page, other = visit(), P[::-1]
    hand_over(page, "drop", nonet.render(other, to="pdf", per_page=1), "printed.pdf")
    says(page, 0, "r1c1, given 9")
    page.reload()
    expect(page.locator("#picture")).to_have_js_property("naturalWidth", 720)
    click(page, "The grid is right")
    expect(page.locator("#picture")).to_be_hidden()


def test_a_solution_that_a_setter_typed_in_is_not_shown_unasked(visit):
    page = visit()
    paste(page, fpuzzles(LINED_SOLUTION).replace(', "given": true', "", 4))
    says(page, 0, "r1c1, empty")
    click(page, "Redo")
    says(page, 0, "r1c1, 1")


def test_texts_stay_text_and_bad_input_leaves_the_game_alone(visit):
    page, markup = visit(), '<img src="x" id="made"><b>bold</b>'
    label = [{"cells": ["R1C1"], "value": markup}]
    paste(page, fpuzzles("1...............", title=markup, author=markup, ruleset=markup, text=label))
    expect(page.get_by_role("heading", level=1)).to_have_text(markup)
    expect(page.locator("#prose")).to_have_text(markup)
    cell(page, 1).click()
    press(page, "2")
    hand_over(page, "paste", P[:-1])
    expect(page.get_by_role("alert")).to_contain_text("80")
    expect(page.locator("#made, b")).to_have_count(0)
    press(page, "Escape")
    says(page, 1, "r1c2, 2")


def test_slow_work_shows_progress_and_stopping_it_hangs_up(visit):
    page = visit()
    page.route("**/api/generate", lambda _: None)  # No answer ever comes.
    with page.expect_event("requestfailed"):
        click(page, "New", "Make a puzzle", "Stop")
    expect(page.get_by_role("alert")).to_have_text("Stopped.")
    page.unroute_all()


def test_large_digits_are_typed_as_letters_or_numbers(visit):
    page = visit()
    paste(page, "." * 255 + "G")
    cell(page, 0).click()
    press(page, "a ArrowRight 1 2")
    says(page, 0, "r1c1, A")
    says(page, 1, "r1c2, C")


def test_in_the_dark_a_white_dot_stays_lighter_than_a_black_one(visit):
    page = visit(color_scheme="dark")
    paste(page, ".Shape~4x4.WhiteDot~R1C1~R1C2.BlackDot~R2C1~R2C2")
    white, black = (page.locator("#figure circle").nth(number) for number in (0, 1))
    # The picture is shown inverted.
    expect(white).to_have_css("fill", "rgb(0, 0, 0)")
    expect(black).to_have_css("fill", "rgb(255, 255, 255)")
