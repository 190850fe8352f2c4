from collections import Counter

import pytest
from crawl_samples import NOT_FOUND, macmillan_page
from kg.spiders.macmillan import split_index

from kg import sources
from kg.errors import InputError
from kg.settings import Settings
from kg.sources.macmillan import page_name, parse_page, slug

SENSES = """
<li><div class="SENSE" id="wade_1__5"><div class="SENSE-BODY">
  <div class="SENSE-NUM">1</div><div class="SENSE-CONTENT">
  <span class="SYNTAX-CODING"><span class="SEP">[</span>intransitive<span class="SEP">]</span></span>
  <span class="DEFINITION">to <a href="/walk">walk</a><span class="zwsp">x</span> through water</span>
  <div class="EXAMPLES"><p class="EXAMPLE"><span class="EXAMPLE">We waded ashore.</span></p></div>
  <div class="THES"><span class="DEFINITION">words for walking</span></div></div>
  <ol class="SUB-SENSES"><li><div class="SUB-SENSE-BODY"><div class="SUB-SENSE-CONTENT">
    <span class="STYLE-LEVEL">informal</span><span class="DEFINITION">to push through a crowd</span>
    <div class="EXAMPLES"><p class="EXAMPLE">She waded in.</p></div>
  </div></div></li></ol>
</div></div></li>
<li><div class="SENSE"><div class="SENSE-BODY"><a class="GREF-ENTRY">wading</a></div></div></li>
<li><div class="SENSE"><div class="SENSE-BODY"><span class="SAMEAS">to paddle</span></div></div></li>
"""
RELATED = '<a href=" /wader"><span class="BASE">wader</span><span class="PART-OF-SPEECH">noun</span></a>'
LAYOUTS = {
    "2018": f"""<div id="relatedentries"><li>{RELATED}</li></div><h1><span class="BASE">wade</span></h1>
        <div id="headbar"><span class="PART-OF-SPEECH"><span class="SEP"> </span>verb</span></div>
        <div id="entryContent"><div class="HOMOGRAPH"><ol class="senses">{SENSES}</ol></div></div>""",
    "2020": f"""<div id="entryContent"><div class="left-content">
        <div class="big-title"><span class="BASE">wade</span></div>
        <div class="entry-pron-head"><span class="PART-OF-SPEECH">phrasal verb</span></div>
        <ol class="senses">{SENSES}</ol></div><div class="related-entries-item">{RELATED}</div></div>""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_page_gives_its_own_senses(layout):
    skipped = Counter()
    senses = parse_page(LAYOUTS[layout], "wade_1", skipped).senses
    assert [(s.words[0].form, s.pos, s.definition, s.labels, s.examples, s.parent) for s in senses] == [
        ("wade", "v", "to walk through water", ("intransitive",), ("We waded ashore.",), None),
        ("wade", "v", "to push through a crowd", ("informal",), ("She waded in.",), 0),
        ("wade", "v", "to paddle", (), (), None),
    ]
    assert skipped == {"senses with no definition": 1}


@pytest.mark.parametrize(("label", "letters"), [("adjective, adverb", "ar"), ("pronoun", "x"), ("", "x")])
def test_a_page_may_have_several_parts_of_speech_or_none(label, letters):
    senses = parse_page(macmillan_page("afloat", label, "on water"), "afloat", Counter()).senses
    assert "".join(sense.pos for sense in senses) == letters


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://example.org/dictionary/british/Love_1/?q=a/b#c", "love_1"),
        ("/dictionary/american/caf%C3%A9", "american/café"),
        ("http://[/dictionary/british/love", "love"),
        ("http://[", ""),
    ],
)
def test_a_page_is_named_by_its_path_whatever_the_host(url, name):
    assert page_name(url) == name


def test_slugs():
    assert [slug(word) for word in ("I'd love to", "and/or", "Café")] == ["i-d-love-to", "and-or", "cafe"]


def test_a_folder_is_read_without_its_doubles_and_missing_words(tmp_path):
    with pytest.raises(InputError, match="no saved pages"):
        sources.read("macmillan", tmp_path, Settings.from_env())
    verb = macmillan_page("wade_1", "verb", "to walk through water")
    for name, html in {"wade.html": verb, "wade_1": verb, "zzz.HTM": NOT_FOUND, "site.css": "p {}"}.items():
        (tmp_path / name).write_text(html)
    (tmp_path / "Wade 2.html").write_text(macmillan_page("wade_2", "noun", "a ford"), "utf-16")
    reading = sources.read("macmillan", tmp_path, Settings.from_env())
    assert sorted(entry.title for entry in reading.entries) == ["wade_1", "wade_2"]
    assert reading.skipped == {'"not found" pages': 1, "pages saved twice": 1}


@pytest.mark.shared
def test_real_replies_of_the_archives_index(shared):
    replies = {path.stem: split_index(path.read_text()) for path in (shared / "pages/wayback").glob("cdx-*")}
    assert {name: (len(rows), bool(key)) for name, (rows, key) in replies.items()} == {
        "cdx-exact": (3, False),
        "cdx-prefix": (10, True),
        "cdx-page-1": (25, True),
        "cdx-page-2": (25, True),
        "cdx-empty-last-page": (0, False),
        "cdx-blocked": (0, False),
    }
