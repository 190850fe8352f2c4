import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright

from kg.cli.db import command
from kg.errors import InputError
from kg.graph import library
from kg.graph.browser import link

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


def test_one_command_loads_a_dictionary_and_links_to_its_picture(graph, settings, tmp_path):
    glossary = tmp_path / "terms.csv"
    glossary.write_text("word,definition\nR&D unit,a team that does research\n")
    arguments = ["browser", "R&D", "unit", "--no-open", "--add"]
    result = CliRunner().invoke(command, [*arguments, f"table={glossary}"], catch_exceptions=False)
    [query] = parse_qs(urlsplit(result.stdout.strip()).query)["arg"]
    assert [row["definition"] for row in graph.execute(query)] == ["a team that does research"]
    assert "sign in as neo4j" in result.stderr and settings.neo4j_password not in result.output
    with pytest.raises(InputError, match="KIND=PATH"):
        CliRunner().invoke(command, [*arguments, str(glossary)], catch_exceptions=False)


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
