"""Starts the browser of the browser tests: Chromium, or Firefox if TEST_BROWSER=firefox."""

import os
import shutil

IS_FIREFOX = os.environ.get("TEST_BROWSER") == "firefox"


def launch(playwright):
    if IS_FIREFOX:
        # This channel drives an ordinary Firefox, not Playwright's own build of it.
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        return playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program,
            firefox_user_prefs={
                # Playwright misses the return to a page that Firefox has kept in memory.
                "browser.sessionhistory.max_total_viewers": 0,
                # The panel of downloads, and a tab for a saved PDF, would take the keyboard from the page.
                "browser.download.alwaysOpenPanel": False,
                "pdfjs.disabled": True,
            },
        )
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))
