"""Times clicks in `play --web`, from the pointer's event to the first frame that shows the move.

Usage: python3 benches/click_latency.py PATH_TO_LUDOMETER. It needs Chromium and playwright.
"""

import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import Page, sync_playwright

MOVES = 20
PAUSE_MILLISECONDS = 1200
GAMES = {
    "Hex": ["hex", "human", "human"],
    "Checkers": ["checkers", "human", "human"],
    "Snakes and ladders": ["ladders", *["human"] * 4, "--set=order=fixed"],
}
# A move shows when a piece is placed or begins to move. A message that is posted from the next
# animation frame arrives once that frame has been rendered.
STOPWATCH = """() => {
    const pieces = () => document.querySelectorAll("#board > g:nth-last-child(4) > g, #board .placed");
    const places = () => [...pieces()].map((piece) => piece.getAttribute("transform")).join();
    let click = null;
    const start = (event) => {
        click = { time: event.timeStamp, places: places() };
        window.delay = null;
    };
    addEventListener("pointerup", start, { capture: true });
    new MutationObserver(() => {
        if (click === null || places() === click.places) return;
        const { time } = click;
        click = null;
        const rendered = new MessageChannel();
        rendered.port1.onmessage = () => (window.delay = performance.now() - time);
        requestAnimationFrame(() => rendered.port2.postMessage(null));
    }).observe(document.getElementById("board"), { subtree: true, childList: true, attributes: true });
}"""


def time_moves(page: Page) -> list[float]:
    """Makes the first legal move again and again, and returns each one's delay in milliseconds."""
    move = page.locator("#board .target, #moves button:not([aria-disabled])").first
    landing = page.locator(".target.landing").first
    move.wait_for()
    page.evaluate(STOPWATCH)
    delays = []
    for _ in range(MOVES):
        move.click()
        while landing.count() > 0:
            landing.click()
        # As a person would, wait for the piece to land.
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.wait_for_function("() => window.delay !== null")
        delays.append(page.evaluate("window.delay"))
    return delays


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for name, arguments in GAMES.items():
        command = [sys.argv[1], "play", *arguments, "--seed=1", "--web", "--no-open"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                page = browser.new_page()
                page.goto(server.stdout.readline().strip())
                delays = time_moves(page)
                page.close()
            finally:
                server.kill()
        median, longest = statistics.median(delays), max(delays)
        print(
            f"{name}: {len(delays)} moves, median {median:.0f} ms, longest {longest:.0f} ms"
        )
