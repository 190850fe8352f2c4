import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from kg.graph import library
from kg.graph.browser import link

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_sign_in_and_see_a_word_across_three_dictionaries(client, graph):
    address, outside = graph.address, []

    def stay_here(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            return route.continue_()
        outside.append(route.request.url)
        return route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(90_000)
        expect.set_options(timeout=90_000)
        page.route("**/*", stay_here)
        query = library.named("overview").with_values({"word": "Bank"})
        page.goto(link(address.uri, address.username, address.browser, query))
        page.get_by_test_id("password").fill(address.password)
        page.get_by_test_id("connect").click()
        expect(page.get_by_text("Ready-made queries")).to_be_attached()
        page.get_by_test_id("editor-Run").click()
        nodes = page.locator("g.node")
        expect(nodes).to_have_count(7 + 3)
        expect(nodes.filter(has_text="Pocket").locator("circle.b-outline")).to_have_attribute(
            "fill", "#2F6B4F"
        )
        expect(nodes.filter(has_text="lender")).to_have_count(1)
    assert outside == []
