"""Plays a whole game of each kind in the browser, as a person would.

The arguments are the ludometer binary and the connect4 example, and then any scenarios to run alone.
With SCREENSHOTS=FOLDER, pictures of the pages are saved there.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from browsers import IS_FIREFOX, launch
from playwright.sync_api import expect, sync_playwright

LUDOMETER, CONNECT4, *CHOSEN = sys.argv[1:]
MARKUP = "<img src=x onerror=alert(1)>"
LIVE_BUTTON = "#moves button:not([aria-disabled])"
AGENT = """import json, os, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        while os.path.exists("think"):
            time.sleep(0.01)
        if os.path.exists("crash"):
            sys.exit("<b>out of cheese</b>")
        print(json.dumps({"move": message["legal"][0]}), flush=True)
"""
expect.set_options(timeout=60_000)
scenarios = []


def scenario(function):
    scenarios.append(function)
    return function


def open_page(browser, address, **options):
    page = browser.new_page(**options)
    page.set_default_timeout(60_000)
    page.errors, page.requests_made = [], []
    page.on("console", lambda line: page.errors.append(line.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: page.requests_made.append(request.url))
    page.goto(address)
    expect(page.locator("#status")).not_to_be_empty()
    return page


@contextmanager
def game(browser, *arguments, program=LUDOMETER, **options):
    command = [program, "play", *arguments, "--seed", "3", "--web", "--no-open"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        address = server.stdout.readline().strip()
        page = open_page(browser, address, **options)
        page.server = server
        yield page
        assert page.errors == [], page.errors
        assert all(url.startswith((address, "data:")) for url in page.requests_made)
        assert page.locator("img").count() == 0
        page.close()
    finally:
        server.kill()
        server.wait()


def look(page, name):
    """Checks that the page fits a desktop and a phone, and saves pictures of it if asked."""
    size = page.viewport_size
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        hidden = "it => it.scrollHeight - it.clientHeight"
        assert page.eval_on_selector("#news > div", hidden) <= 1, name
        for theme in () if IS_FIREFOX else ("dark", "light"):
            page.emulate_media(color_scheme=theme)
            paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
            assert (int(paper[4:].split(",")[0]) < 64) == (theme == "dark")
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{name}-{width}-{theme}.png")
    page.set_viewport_size(size)


def spot(page, name):
    return page.locator("#board").get_by_role("button", name=name, exact=True)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def log(page):
    return page.locator("#log li").all_text_contents()


def pieces(page):
    """The shapes of the pieces on the board, which come just before its three top layers."""
    return page.locator("#board > g:nth-last-child(4) > g")


def has_turn(page):
    """Waits until the person can move or the game is over, and returns whether they can move."""
    page.wait_for_selector(
        f"#board .target, {LIVE_BUTTON}, #news.over", state="attached"
    )
    return page.locator("#news.over").count() == 0


def saved_record(page):
    with page.expect_download() as started:
        page.click("#record")
    return started.value.suggested_filename, started.value.path().read_text()


@scenario
def hex_by_mouse(browser):
    with game(
        browser, "hex", "human", "human", "--set=side=3", "--set=swap=true"
    ) as page:
        spot(page, "c1").click()
        page.get_by_role("button", name="Swap").click()
        spot(page, "a1").click()
        spot(page, "c3").click()
        expect(page.locator("#log li")).to_have_count(4)
        page.click("#undo")
        spot(page, "c3").wait_for()
        spot(page, "b2").click()
        spot(page, "c1").click()
        expect(page.locator("#status")).to_have_text("Blue to move")

        second_tab = open_page(browser, page.url)
        page.reload()
        expect(page.locator("#log li")).to_have_count(5)
        assert log(second_tab) == log(page)
        page.click("#hint")
        expect(page.locator(".hinted")).to_have_attribute("aria-label", "c2")
        spot(second_tab, "c2").click()
        second_tab.close()

        expect(page.locator("#status")).to_have_text("Blue wins")
        # The stones of the winning chain, and no others, have a dark outline.
        expect(page.locator("#board circle[stroke='#222222']")).to_have_count(3)
        look(page, "hex-won")
        name, text = saved_record(page)
        assert name == "hex-1.sgf" and "RE[W+]" in text
        assert text.endswith(";B[c1];W[swap-pieces];B[a1];W[b2];B[c1];W[c2])\n")


@scenario
def hex_by_keyboard(browser):
    with game(browser, "hex", "human", "random", "--set=side=5") as page:
        expect(spot(page, "c3")).to_be_focused()
        for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#log li")).to_have_count(2)
        assert log(page)[0] == "Red plays d3"
        look(page, "hex-keyboard")
        page.keyboard.press("u")
        expect(page.locator("#log li")).to_have_count(0)
        while has_turn(page):
            page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text("win")
        while page.evaluate("document.activeElement.id") != "swap-sides":
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text("Your move, as Blue")
        expect(page.locator(".target:focus")).to_have_count(1)


@scenario
def a_refused_move_is_taken_off_the_board(browser):
    with game(browser, "hex", "human", "human", "--set=side=3") as page:
        # Holds the move back, and then refuses it as ludometer would.
        page.evaluate(
            """() => { window.fetch = () => new Promise((resolve) => {
                window.refuse = () => resolve(new Response("Too late.", { status: 409 }));
            }); }"""
        )
        spot(page, "b2").click()
        expect(page.locator(".placed")).to_have_count(1)
        page.evaluate("refuse()")
        expect(page.locator("#notice")).to_have_text("Too late.")
        expect(page.locator(".placed")).to_have_count(0)
        expect(page.locator(".target")).to_have_count(9)


def drag(page, start, get_end):
    page.mouse.move(*middle(start))
    page.mouse.down()
    page.mouse.move(*middle(get_end()), steps=3)
    page.mouse.up()


@scenario
def checkers_to_the_end(browser):
    with game(browser, "checkers", "human", "tuned") as page:
        assert middle(spot(page, "9"))[1] > middle(page.locator("#board"))[1]
        landing = page.locator(".target.landing").first
        while has_turn(page):
            if len(log(page)) % 4 == 0:
                drag(page, page.locator(".target").first, lambda: landing)
            else:
                page.locator(".target").first.click()
            if len(log(page)) == 6:
                look(page, "checkers")
            while landing.count() > 0:
                landing.click()
        expect(page.locator("#status")).to_have_text("tuned (White) wins")
        name, text = saved_record(page)
        Path(name).write_text(text)
        check = [LUDOMETER, "checkers", "check", name, "--json"]
        checked = json.loads(subprocess.check_output(check))
        assert checked["games"] == 1 and '[Result "0-1"]' in text
        assert len(re.findall(r"\d+[-x]\d+", text.split("]")[-1])) == len(log(page))

        page.click("#swap-sides")
        expect(page.locator("#status")).to_have_text("Your move, as White")
        assert has_turn(page)
        assert middle(spot(page, "22"))[1] > middle(page.locator("#board"))[1]
        page.click("#resign")
        expect(page.locator("#status")).to_have_text("tuned (Black) wins")
        expect(page.locator("#notice")).to_have_text("White resigns")
        page.click("#undo")
        expect(page.locator("#status")).to_have_text("Your move, as White")


@scenario
def checkers_double_jump(browser):
    Path("fork.txt").write_text("B:W6,7,14,15,32:B2")
    touch = {} if IS_FIREFOX else {"has_touch": True}
    press = "click" if IS_FIREFOX else "tap"
    with game(
        browser, "checkers", "human", "human", "--set=opening=fork.txt", **touch
    ) as page:
        getattr(spot(page, "2"), press)()
        expect(page.locator(".target.landing")).to_have_count(2)
        getattr(spot(page, "9"), press)()
        expect(pieces(page)).to_have_count(5)
        look(page, "checkers-jump")
        assert log(page) == []
        spot(page, "18").press("Escape")
        expect(pieces(page)).to_have_count(6)
        for square in ("2", "11", "18"):
            spot(page, square).press("Enter")
        expect(page.locator("#log li")).to_have_text(["Black plays 2x11x18"])
        expect(pieces(page)).to_have_count(4)


@scenario
def ladders_for_four(browser):
    with game(browser, "ladders", *["human"] * 4) as page:
        page.select_option("#speed", "16×")
        colours = page.eval_on_selector_all(
            ".swatch", "all => all.map(it => it.style.background)"
        )
        assert len(set(colours)) == 4
        while not any(line.endswith("starts") for line in log(page)):
            page.get_by_role("button", name="Roll for the turn order").click()
            has_turn(page)
        expect(page.locator(".chance")).to_have_count(4)
        first = int(
            page.evaluate(
                "[...players.children].findIndex(it => it.ariaCurrent === 'true')"
            )
        )
        shown = page.locator(".chance").all_text_contents()
        solve = [LUDOMETER, "ladders", "solve", "classic", "--players", "4", "--json"]
        solved = json.loads(subprocess.check_output(solve))["win"]
        assert shown[first:] + shown[:first] == [f"{chance:.1%}" for chance in solved]

        whole = page.get_attribute("#board", "viewBox")
        page.click("#zoom-in")
        zoomed = page.get_attribute("#board", "viewBox")
        drag(page, page.locator("#board"), lambda: page.locator("#zoom-out"))
        assert len({whole, zoomed, page.get_attribute("#board", "viewBox")}) == 3
        page.click("#zoom-out")

        page.click(LIVE_BUTTON)
        while has_turn(page):
            if len(log(page)) == 30:
                look(page, "ladders")
            page.keyboard.press("Enter")
        winner = page.inner_text("#status").removesuffix(" wins")
        assert log(page)[-1].startswith(winner) and log(page)[-1].endswith("100")
        # The browser plays the game that the terminal plays with the same seed.
        terminal = [LUDOMETER, "play", "ladders", *["optimal"] * 4, "--seed", "3"]
        printed = subprocess.check_output(terminal, text=True).splitlines()
        assert [line for line in log(page) if ":" in line] == [
            line for line in printed if " rolls " in line
        ]


@scenario
def ladders_at_a_fork(browser):
    Path("fork.toml").write_text(
        f"""spaces = [
            {{ id = 0, at = [0, 1], next = ["{MARKUP}", "short"] }},
            {{ id = "{MARKUP}", at = [2, 0], power_up = "shield" }},
            {{ id = "short", at = [2, 1] }},
            {{ id = "home", at = [3, 1], goal = true }},
        ]"""
    )
    rules = ["--set=board=fork.toml", "--set=faces=1", "--set=order=fixed"]
    with game(browser, "ladders", "human", "optimal", *rules) as page:
        expect(page.locator(".chance")).to_have_text(["100.0%", "0.0%"])
        page.click(LIVE_BUTTON)
        road = spot(page, MARKUP).locator(".road")
        road.wait_for(state="attached")
        look(page, "ladders-fork")
        page.mouse.click(*middle(road))
        expect(page.locator("#players li").first).to_contain_text(f"on {MARKUP} shield")
        expect(page.locator(".chance")).to_have_text(["0.0%", "100.0%"])
        while has_turn(page):
            page.click(LIVE_BUTTON)
        expect(page.locator("#status")).to_have_text("Red wins")


@scenario
def ladders_too_large_to_draw(browser):
    Path("long.csv").write_text("from,to\n1,19990\n")
    rules = ["--set=board=long.csv", "--set=goal=20000", "--set=faces=1"]
    with game(browser, "ladders", "human", *rules) as page:
        expect(page.locator("#text")).to_contain_text("too large")
        while has_turn(page):
            page.click(LIVE_BUTTON)
        expect(page.locator("#players")).to_contain_text("on 20000")


@scenario
def snake_by_keys(browser):
    with game(browser, "snake", "--set=size=2") as page:
        expect(page.locator("#status")).to_contain_text("to start")
        page.select_option("#speed", "1 a second")
        page.focus("#status")
        look(page, "snake")
        head = page.locator("#board > g:nth-last-child(3)")
        clockwise = {
            "0.5,0.5": "d",
            "1.5,0.5": "ArrowDown",
            "1.5,1.5": "ArrowLeft",
            "0.5,1.5": "w",
        }
        while page.locator("#news.over").count() == 0:
            place = head.get_attribute("transform")
            # A key makes a paused snake step at once, so pausing keeps the test off the clock.
            page.keyboard.press(clockwise[place[10:-1]])
            expect(head).not_to_have_attribute("transform", place)
            page.keyboard.press("Space")
            expect(page.locator("#status")).to_contain_text(re.compile("paused|wins"))
        expect(page.locator("#status")).to_contain_text("wins: 3 apples")


@scenario
def snake_watched(browser):
    with game(browser, "snake", "hamilton", "--set=size=10") as page:
        steps = page.locator(".fact")
        expect(page.locator("#status")).not_to_have_text("Score 0")
        page.click("#pause")
        expect(page.locator("#status")).to_contain_text("paused")
        paused_at = int(steps.inner_text().split()[1])
        look(page, "snake-watched")
        page.click("#step")
        expect(steps).to_have_text(f"step {paused_at + 1}")
        page.select_option("#speed", "6,000 a second")
        page.click("#pause")
        terminal = [LUDOMETER, "play", "snake", "hamilton", "--set=size=10", "--seed=3"]
        printed = subprocess.check_output(terminal, text=True).splitlines()
        expect(page.locator("#status")).to_have_text(printed[-1])


@scenario
def a_registered_game(browser):
    with game(browser, "connect4", "human", "human", program=CONNECT4) as page:
        expect(page.locator("#moves button")).to_have_text(list("1234567"))
        for column in "454545":
            page.click(f"{LIVE_BUTTON}[name='{column}']")
        expect(page.locator("#board circle[fill='#f4c430']")).to_have_count(3)
        look(page, "connect4")
        page.click("#new-game")
        page.click("#confirm-no")
        page.click(f"{LIVE_BUTTON}[name='4']")
        expect(page.locator("#status")).to_have_text("Red wins")
        assert saved_record(page)[1].splitlines()[1:] == ["4 5 4 5 4 5 4", "Red wins"]


@scenario
def an_agent_that_thinks_and_crashes(browser):
    Path("agent.py").write_text(AGENT)
    Path("agent.toml").write_text(
        f"[agents.'{MARKUP}']\ncommand = ['python3', 'agent.py']\ntimeout = 600"
    )
    with game(browser, "hex", "human", MARKUP, "--config=agent.toml") as page:
        Path("think").touch()
        spot(page, "f6").click()
        expect(page.locator("#status")).to_have_text(f"{MARKUP} (Blue) is thinking…")
        page.reload()
        expect(pieces(page)).to_have_count(1)
        page.click("#undo")
        expect(page.locator("#notice")).not_to_have_text("Red plays f6")
        Path("think").unlink()
        expect(page.locator("#status")).to_have_text("Your move, as Red")
        expect(pieces(page)).to_have_count(0)

        Path("crash").touch()
        spot(page, "f6").click()
        expect(page.locator("#problem")).to_contain_text("<b>out of cheese</b>")
        expect(page.locator("#status")).to_have_text("You win, as Red")
        look(page, "crash")
        Path("crash").unlink()
        page.click("#new-game")
        spot(page, "f6").click()
        expect(page.locator("#log li")).to_have_count(2)
        expect(page.locator("#problem")).to_be_hidden()

        assert page.errors == []
        page.server.terminate()
        expect(page.locator("#offline")).to_be_visible()
        page.goto("about:blank")
        page.errors.clear()


with sync_playwright() as playwright:
    browser = launch(playwright)
    chosen = [each for each in scenarios if each.__name__ in CHOSEN or not CHOSEN]
    for each in chosen:
        print(each.__name__, flush=True)
        each(browser)
    print(len(chosen), "scenarios played")
