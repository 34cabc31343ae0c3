"""Opens every report that an index links, and uses each replay as a reader would."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright


def use_replay(page):
    board, count = page.locator("#replay-board"), page.locator("#replay-count")
    last = int(page.get_attribute("#replay-slider", "max"))
    expect(count).to_have_text(f"0 / {last}")
    start, whole = board.inner_html(), board.get_attribute("viewBox")

    page.click("#replay-step")
    expect(count).to_have_text(f"1 / {last}")
    page.select_option("#replay-speed", "64")
    page.click("#replay-play")
    expect(page.locator("#replay-play")).to_have_text("Play", timeout=60_000)
    expect(count).to_have_text(f"{last} / {last}")
    assert board.inner_html() != start
    assert "NaN" not in board.inner_html() and "undefined" not in board.inner_html()

    page.fill("#replay-slider", "0")
    page.select_option("#replay-speed", "0.25")
    page.click("#replay-play")
    expect(page.locator("#replay-play")).to_have_text("Pause")
    page.click("#replay-play")
    expect(page.locator("#replay-play")).to_have_text("Play")

    page.click("#replay-zoom-in")
    assert float(board.get_attribute("viewBox").split()[2]) < float(whole.split()[2])
    page.click("#replay-zoom-out")
    assert board.get_attribute("viewBox") == whole


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page()
    errors, requests = [], []
    page.on("console", lambda line: errors.append(line.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    index = Path(sys.argv[1]).as_uri()
    page.goto(index)
    links = page.eval_on_selector_all(
        "#runs a", "links => links.map(link => link.href)"
    )
    for link in links:
        page.goto(link)
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, link
        for choice in range(page.locator("#replay-choice option").count()):
            page.select_option("#replay-choice", index=choice)
            use_replay(page)
    assert errors == [], errors
    assert requests == [index, *links], requests
    print(len(links), "reports checked")
