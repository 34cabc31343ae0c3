"""Opens every report that an index links, and uses it as a reader would."""

import re
import struct
import sys
from pathlib import Path
from xml.etree import ElementTree

from browsers import IS_FIREFOX, launch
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
    assert page.inner_text("#replay-play") == "Play"
    paused = board.inner_html()
    page.wait_for_timeout(120)
    assert board.inner_html() == paused

    page.click("#replay-zoom-in")
    assert float(board.get_attribute("viewBox").split()[2]) < float(whole.split()[2])
    page.click("#replay-zoom-out")
    assert board.get_attribute("viewBox") == whole


def controls_stay_put(page):
    places = page.evaluate(
        """() => {
            const slider = document.getElementById("replay-slider");
            const controls = document.querySelectorAll(".controls button, .controls input");
            return Array.from({ length: Number(slider.max) + 1 }, (_, frame) => {
                slider.value = frame;
                slider.oninput();
                return JSON.stringify([...controls].map((each) => each.getBoundingClientRect()));
            });
        }"""
    )
    assert len(set(places)) == 1


def work_by_keyboard(page):
    board, count = page.locator("#replay-board"), page.locator("#replay-count")
    page.focus("#replay-choice")
    controls = page.locator(
        "#replays :is(a, button, input, select, svg):visible"
    ).count()
    for _ in range(controls - 1):
        page.keyboard.press("Tab")
        assert page.evaluate("!!document.activeElement.closest('#replays')")

    page.fill("#replay-slider", "1")
    page.press("#replay-back", "Enter")
    expect(page.locator("#replay-back")).to_be_focused()
    board.press("ArrowRight")
    assert count.inner_text().startswith("1 /")
    board.press("ArrowLeft")
    board.press("+")
    board.press("ArrowRight")
    view = board.get_attribute("viewBox")
    board.press("ArrowLeft")
    assert board.get_attribute("viewBox") != view
    board.press("-")


def use_keys_after_a_click(page):
    count = page.locator("#replay-count")
    page.fill("#replay-slider", "0")
    page.click("#replay-play")
    page.keyboard.press("Space")
    expect(page.locator("#replay-play")).to_have_text("Play")
    frame = int(page.input_value("#replay-slider"))
    page.keyboard.press("ArrowRight")
    expect(count).to_contain_text(f"{frame + 1} /")
    page.keyboard.press("ArrowLeft")
    expect(count).to_contain_text(f"{frame} /")


def zoom_after_a_drag(page):
    board = page.locator("#replay-board")

    def centre():
        left, top, width, height = map(float, board.get_attribute("viewBox").split())
        return round(left + width / 2, 3), round(top + height / 2, 3)

    page.fill("#replay-slider", "0")
    for _ in range(3):
        page.click("#replay-zoom-in")
    followed = centre()
    board.scroll_into_view_if_needed()
    box = board.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    # The view may be against an edge, so that only one of two opposite drags moves it.
    for pixels in (80, -40):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + pixels, y + pixels, steps=3)
        page.mouse.up()
    dragged = centre()
    page.click("#replay-zoom-in")
    assert followed != dragged == centre()
    for _ in range(4):
        page.click("#replay-zoom-out")


def save_one_game(page, folder):
    page.select_option("#replay-choice", index=1)
    with page.expect_download() as started:
        page.click("#replay-record")
    name = Path(started.value.suggested_filename)
    games = (folder / f"games{name.suffix}").read_text().split("\n\n")
    assert started.value.path().read_text() == games[1] + "\n"


def return_to_a_game(page):
    page.select_option("#replay-choice", index=1)
    shown = page.inner_html("#replay-board"), page.text_content("#replay-title")
    page.click("nav ol a[href='#tables']")
    page.reload()
    assert page.input_value("#replay-choice") == "1"
    page.click("#index")
    page.go_back()
    assert page.input_value("#replay-choice") == "1"
    assert (
        page.inner_html("#replay-board"),
        page.text_content("#replay-title"),
    ) == shown


def take_away(page, folder):
    for link in page.locator("figure").first.locator("a").all():
        with page.expect_download() as started:
            link.click()
        # Firefox adds a number to a name that it has saved before, as in "elo(1).pdf".
        name = re.sub(r"\(\d+\)", "", started.value.suggested_filename)
        saved = started.value.path().read_bytes()
        if name.endswith(".csv"):
            rows = (folder / "summary.csv").read_text() + (
                folder / "histogram.csv"
            ).read_text()
            assert set(saved.decode().splitlines()) <= set(rows.splitlines())
        elif name.endswith(".png"):
            # The page draws a PNG itself, at the size of the folder's.
            own = (folder / "charts" / name).read_bytes()
            sizes = [struct.unpack(">II", png[16:24]) for png in (saved, own)]
            assert all(abs(a - b) <= 3 for a, b in zip(*sizes)), sizes
        elif name.endswith(".svg"):
            own = (folder / "charts" / name).read_bytes()
            texts = [
                list(ElementTree.fromstring(svg).itertext()) for svg in (saved, own)
            ]
            assert "".join(texts[0]).split() == "".join(texts[1]).split()
        else:
            assert saved == (folder / "charts" / name).read_bytes()
    for ending in (".csv", ".tex"):
        links = page.locator(f"#tables a[download$='{ending}']")
        assert links.count() == page.locator("#tables table").count()


def scroll_wide_tables(page):
    for scroller in page.locator(".scroll:visible").all():
        is_wide = scroller.evaluate("it => it.scrollWidth > it.clientWidth + 1")
        hint_is_shown = scroller.evaluate("it => !it.previousElementSibling.hidden")
        assert is_wide == hint_is_shown
        for name in scroller.locator("th.pinned").all():
            left = name.bounding_box()["x"]
            scroller.evaluate("it => (it.scrollLeft = it.scrollWidth)")
            assert abs(name.bounding_box()["x"] - left) < 1


def change_theme_and_print(page):
    def is_dark(selector, style):
        colour = page.eval_on_selector(selector, f"it => getComputedStyle(it).{style}")
        return int(colour[4:].split(",")[0]) < 64

    page.emulate_media(color_scheme="dark")
    assert is_dark("body", "backgroundColor") and is_dark("figure rect", "fill")
    page.emulate_media(media="print")
    assert not is_dark("body", "backgroundColor") and not is_dark("figure rect", "fill")
    assert page.locator("details:not([open])").count() > 0
    assert page.eval_on_selector_all(
        "table", "all => all.every(it => it.checkVisibility())"
    )
    page.emulate_media(media="screen", color_scheme="light")


with sync_playwright() as playwright:
    browser = launch(playwright)
    page = browser.new_page()
    errors, requests = [], set()
    page.on("console", lambda line: errors.append(line.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.add(request.url))
    index = Path(sys.argv[1])
    page.goto(index.as_uri())
    links = page.eval_on_selector_all(
        "#runs a", "links => links.map(link => link.href)"
    )
    for link in links:
        page.goto(link)
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, link
        broken = "all => all.filter(it => it.getClientRects().length > 1).length"
        assert page.eval_on_selector_all(".whole", broken) == 0
        assert page.inner_text("#findings").count("±") == "".join(
            page.locator("#findings .whole").all_inner_texts()
        ).count("±")
        for entry in page.locator("nav ol a").all():
            assert page.locator(entry.get_attribute("href")).count() == 1
        games = page.locator("#replay-choice option").count()
        for choice in range(games):
            page.select_option("#replay-choice", index=choice)
            use_replay(page)
            controls_stay_put(page)
        if "/hex/" in link:
            assert "very many words (Blue) wins" in page.inner_text("#replay-caption")
        work_by_keyboard(page)
        use_keys_after_a_click(page)
        zoom_after_a_drag(page)
        if "/hex/" in link or "/checkers/" in link:
            save_one_game(page, index.parent / link.split("/")[-2])
        if games > 1:
            return_to_a_game(page)
        take_away(page, index.parent / link.split("/")[-2])
        scroll_wide_tables(page)
        # Playwright cannot change the theme or the medium of an ordinary Firefox.
        if not IS_FIREFOX:
            change_theme_and_print(page)
    assert errors == [], errors
    # Firefox reports requests over the network, but not those for files.
    assert requests == (set() if IS_FIREFOX else {index.as_uri(), *links}), requests
    print(len(links), "reports checked")
