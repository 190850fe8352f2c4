"""The page, in Chromium."""

import json
import shutil
from pathlib import Path

import pytest
from tagging_support import prose

from kg import Tagger
from kg.formats import html

TEXT = "She sat on the bank of the river and watched the water."
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file offline, and afterwards checks that it asked for nothing else and raised no error."""
    context = browser.new_context(offline=True)
    trouble = []

    def opened(name, width=1200):
        page, address = context.new_page(), Path(name).resolve().as_uri()
        page.set_viewport_size({"width": width, "height": 700})
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        return page

    yield opened
    context.close()
    assert trouble == []


def test_a_click_shows_rivals_evidence_and_the_path(tag, visit):
    tag(TEXT, "-o", "page.html")
    bank = Tagger.load().at(TEXT, TEXT.index("bank"))
    page = visit("page.html")
    assert page.text_content(".kg-block") == TEXT
    page.click("mark:text-is('bank')")
    assert bank.definition in page.text_content(".kg-chosen")
    assert bank.candidates[1].sense.definition in page.text_content(".kg-panel")
    assert page.locator(".kg-share").count() == len(bank.explain().shares) > 0
    drawn = page.locator("svg title").all_text_contents()
    assert all(f"{step.name}: {step.definition}" in drawn for step in bank.explain().path)
    assert page.text_content("svg .kg-winner text") == bank.name


def test_keyboard_alone_on_a_narrow_screen(tag, visit):
    tag(prose(2000), "-o", "page.html")
    page = visit("page.html", width=340)
    words = page.locator("mark").all_text_contents()
    for key in "Tab", "Tab", "ArrowRight", "Enter":
        page.keyboard.press(key)
    assert page.text_content(".kg-panel h2") == words[1]
    page.keyboard.press("End")
    assert page.text_content(".kg-panel h2") == words[-1]
    word, panel = page.locator("mark:focus").bounding_box(), page.locator(".kg-panel").bounding_box()
    assert 0 <= word["y"] < word["y"] + word["height"] <= panel["y"] < 500
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.keyboard.press("Escape")
    assert page.locator(".kg-hint").count() == 1


def test_text_and_ids_stay_text(tag, visit):
    text = "dogs </p></script><script>document.title = 'run'</script> <img src=x> &amp; <!-- cats"
    tag("-o", "page.html", stdin=json.dumps({"id": "<b>id</b>", "text": text}))
    page = visit("page.html")
    page.click("mark")
    assert (page.text_content(".kg-text h2"), page.text_content(".kg-block")) == ("<b>id</b>", text)
    assert page.title() != "run"


def test_a_long_page_has_each_definition_once_and_says_where_evidence_ends(tag, visit, monkeypatch):
    monkeypatch.setattr(html, "EXPLAINED", 100)
    tag(text := prose(12_000), "-o", "page.html")
    assert Path("page.html").read_text("utf-8").count('"wn30:02084071-n":') == 1
    page = visit("page.html")
    assert "".join(page.locator(".kg-block").all_text_contents()) == text
    page.locator("mark").last.click()
    assert "only with --explain" in page.text_content(".kg-panel")


def test_views_in_one_notebook_work_apart(tag, visit):
    views = [Tagger.load().tag(text)._repr_html_() for text in (TEXT, "dogs bark at cats")]
    Path("notebook.html").write_text("<meta charset=utf-8>" + "".join(views), "utf-8")
    page = visit("notebook.html")
    page.click("mark:text-is('dogs')")
    assert [
        panel.locator(".kg-chosen b").all_text_contents() for panel in page.locator(".kg-panel").all()
    ] == [
        [],
        ["dog.n.01"],
    ]
