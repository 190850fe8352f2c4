"""Renew docs/images/browser.png from the store of KG_HOME. Needs Playwright, and Chromium on the path."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from kg import Client
from kg.graph import library
from kg.graph.browser import link

IMAGE = Path(__file__).parent.parent / "docs" / "images" / "browser.png"
LAYOUT_MILLISECONDS = 10_000

with Client() as client, sync_playwright() as playwright:
    address = client.graph.address
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = chromium.new_page(viewport={"width": 1400, "height": 1000})
    page.set_default_timeout(120_000)
    page.goto(link(address.uri, address.username, address.browser, library.named("overview").with_values({})))
    page.get_by_test_id("password").fill(address.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("Ready-made queries").wait_for()
    page.get_by_test_id("editor-Run").click()
    page.locator("g.node").first.wait_for()
    page.get_by_test_id("frame").first.get_by_title("Fullscreen").click()
    page.get_by_title("Collapse the node properties display").click()
    page.wait_for_timeout(LAYOUT_MILLISECONDS)
    page.get_by_label("zoom-to-fit").click()
    page.wait_for_timeout(1000)
    page.screenshot(path=IMAGE)
