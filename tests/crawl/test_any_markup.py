"""Whatever a page holds, a parser gives well-formed senses or calls the page unreadable."""

from collections import Counter
from contextlib import suppress

from crawl_samples import wiktionary_page
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.sources import describe, macmillan
from kg.sources.layout import UnreadableError
from kg.sources.wiki.pages import Page
from kg.sources.wikipedia.articles import parse_article
from kg.sources.wiktionary import wikitext, wiktextract
from kg.sources.wiktionary.senses import SenseList

quick = settings(max_examples=150)


def soup(pieces):
    return st.lists(st.sampled_from(pieces.split("~")), max_size=25).map("".join)


WIKITEXT = soup(
    "{{~}}~[[~]]~|~=~''~(~)~ ~a bird~. ~\n# ~\n## ~\n#: ~\n\n"
    "~<ref>~</ref>~<math>~</math>~<sup>~</sup>~<!--~&#xD800;~\\"
    "~{{lb|en|~{{place|~{{form of|~{{infl of|~{{l|~{{w~{{Latn-def~{{frac~{{convert|~{|~é"
)
HTML = soup(
    '<div class="SENSE-BODY">~<div class="SUB-SENSE-BODY">~</div>~<span class="DEFINITION">'
    '~</span>~a bird~ ~<td class="SENSE-BODY">'
    '~<p class="EXAMPLE">~<i class="DIALECT DEFINITION">~<div class="THES">~<link rel="canonical" href="http://[">~<!--~\x00'
)


def check(senses):
    for position, sense in enumerate(senses):
        assert sense.definition and sense.definition == " ".join(sense.definition.split())
        assert sense.definition.encode() and all(sense.labels) and all(sense.examples)
        assert sense.parent is None or sense.parent < position


@quick
@given(WIKITEXT)
def test_wiktionary_pages(text):
    with suppress(UnreadableError):
        check(
            wikitext.parse_page(
                Page("a", "1", wiktionary_page(text)), describe("wiktionary"), Counter()
            ).senses
        )


@quick
@given(st.lists(st.fixed_dictionaries({"glosses": st.lists(WIKITEXT, max_size=3)}), max_size=3))
def test_wiktextract_records(records):
    senses = SenseList("a", Counter())
    with suppress(UnreadableError):
        wiktextract.add_record(senses, {"senses": records})
    check(senses.senses)


@quick
@given(WIKITEXT)
def test_wikipedia_articles(text):
    with suppress(UnreadableError):
        check(parse_article(Page("A", "1", text), describe("wikipedia"), {}).senses)


@quick
@given(HTML)
def test_macmillan_pages(html):
    with suppress(UnreadableError):
        entry = macmillan.parse_page(
            f'<h1><b class="BASE">a</b></h1><div id="entryContent">{html}', "a", Counter()
        )
        check(entry.senses if entry else ())
