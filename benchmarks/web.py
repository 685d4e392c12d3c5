"""Time the page in Chromium: its start, a key, and a setter's verdict.

    python benchmarks/web.py CORPUS [--drafts N]

CORPUS holds variants/approachable.jsonl. Each puzzle there becomes a draft, without its prose. A rule is
removed, a given is removed, a digit is added, and the three are undone. Each change comes a fifth of a second
after the last verdict, so the rest of the last analysis is often still running. A key and a verdict are timed
in the page, from the input event to the end of the frame that shows the result. Every verdict is held against
the library's count.
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from playwright.sync_api import Browser, Page, sync_playwright

import nonet
from nonet import Board
from nonet.formats import write

STARTS = 5
TONES = ("bad", "good", "open")

STOPWATCH = """(selector) => {
    window.timed = new Promise((resolve) => {
        let start;
        for (const type of ["keydown", "click"]) {
            addEventListener(type, (event) => { start = event.timeStamp; }, { capture: true, once: true });
        }
        const target = document.querySelector(selector);
        // A verdict counts only after "Solving", which has no tone. An earlier one is the last draft's.
        let isNew = target.dataset.tone === undefined;
        const observer = new MutationObserver(() => {
            if (start === undefined) return;
            isNew ||= target.dataset.tone === "";
            if (!isNew || target.dataset.tone === "") return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(target, { childList: true });
    });
}"""


@contextmanager
def opened(browser: Browser, *arguments: str) -> Iterator[tuple[Page, float]]:
    """The page in a fresh profile, and the milliseconds from the command until its grid takes keys."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, start = context.new_page(), perf_counter()
        command = [sys.executable, "-m", "nonet", "web", "--no-browser", "--port", "0", *arguments]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                page.goto(server.stdout.readline(), wait_until="commit")
                page.wait_for_function("() => document.activeElement?.id === 'grid'")
                yield page, 1000 * (perf_counter() - start)
            finally:
                server.send_signal(signal.SIGINT)


def timed(page: Page, selector: str, action: Callable[[], object]) -> float:
    page.evaluate(STOPWATCH, selector)
    action()
    return page.evaluate("window.timed")


def key_times(page: Page, board: Board) -> Iterator[float]:
    solution = nonet.solve(board)
    for index in (index for index, given in enumerate(board.cells) if not given):
        page.click(f"#cell-{index}")
        yield timed(
            page, f"#cell-{index}", lambda digit=solution.cells[index]: page.keyboard.press(str(digit))
        )


def verdict_times(page: Page, board: Board, rng: random.Random) -> Iterator[float]:
    def change(action: Callable[[], object], draft: Board) -> float:
        page.wait_for_timeout(200)
        taken = timed(page, "#verdict", action)
        if page.get_attribute("#verdict", "data-tone") != TONES[nonet.count_solutions(draft, limit=2)]:
            sys.exit(f"the verdict {page.inner_text('#verdict')!r} is wrong on {draft!r}")
        return taken

    def given(index: int, digit: int) -> float:
        cells = [*drafts[-1].cells]
        cells[index] = digit
        drafts.append(drafts[-1].with_cells(cells))
        page.click(f"#cell-{index}")
        return change(lambda: page.keyboard.press(str(digit or "Delete")), drafts[-1])

    page.click("[data-opens=open-dialog]")
    page.fill("#open-form textarea", write(board, "json"))
    page.click("#open-form [type=submit]")
    page.wait_for_selector("#open-dialog", state="hidden")
    page.click("#to-set")
    drafts, indices = [board], range(len(board.cells))
    if board.rules:
        drafts.append(board.rebuilt(board.layout.base, board.rules[:-1]))
        yield change(page.locator("#rules .close").last.click, drafts[-1])
    if any(board.cells):
        yield given(rng.choice([index for index in indices if board.cells[index]]), 0)
    yield given(
        rng.choice([index for index in indices if not board.cells[index]]), rng.randint(1, board.size)
    )
    for draft in reversed(drafts[:-1]):
        yield change(lambda: page.click("#undo"), draft)


def report(name: str, times: Sequence[float], floor: int) -> None:
    tail = quantiles(times, n=20, method="inclusive")[-1]
    figures = f"median {median(times):.0f} ms, 95% {tail:.0f} ms, worst {max(times):.0f} ms"
    print(f"{name:<42}{figures}, of {len(times)} (floor: {floor} ms)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--drafts", type=int, help="so many puzzles, picked at random (default: all)")
    args, rng = parser.parse_args(), random.Random(0)
    lines = (args.corpus / "variants" / "approachable.jsonl").read_text(encoding="utf-8").splitlines()
    boards = [Board.parse(json.loads(line)["puzzle"], applied_only=True) for line in lines]
    boards = rng.sample(boards, args.drafts or len(boards))
    variant = write(boards[0], "json")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-background-networking"],
        )
        for name, arguments in ("a new puzzle", ()), ("a variant", (variant,)):
            times = []
            for _ in range(STARTS):
                with opened(browser, *arguments) as (_, taken):
                    times.append(taken)
            report(f"command to usable grid, {name}", times, 1500)
        with opened(browser, variant) as (page, _):
            report("key to digit", [*key_times(page, boards[0])], 50)
            times = [taken for board in boards for taken in verdict_times(page, board, rng)]
            report("change to verdict", times, 100)


if __name__ == "__main__":
    main()
