import bz2
import json
import re
import tracemalloc
from collections import Counter

import pytest
from crawl_samples import dump, wiktionary_page

from kg import sources
from kg.errors import InputError
from kg.graph.loading import add
from kg.settings import Settings
from kg.sources.layout import UnreadableError
from kg.sources.wiki.pages import Page
from kg.sources.wiktionary.wikitext import parse_page
from kg.text.terms import fold


def parse(text, title="crane", language=None):
    return parse_page(
        Page(title, "7", text), sources.describe("wiktionary", None, language), Counter()
    ).senses


def read(path, **options):
    reading = sources.read("wiktionary", path, Settings.from_env(), **options)
    return {entry.title: entry for entry in reading.entries}, reading


@pytest.mark.parametrize(
    ("line", "definition", "labels", "form_of"),
    [
        ("A [[tall]] [[bird#Noun|bird]] of [[marsh]]es.", "A tall bird of marshes.", (), None),
        ("{{lb|en|chiefly|UK|_|slang|dated}} A neck.", "A neck.", ("chiefly UK slang", "dated"), None),
        ("{{context|law|or|trade|lang=en}} A toll.", "A toll.", ("law or trade",), None),
        ("(''rare'') {{q|of birds}}: To stoop.", "To stoop.", ("rare", "of birds"), None),
        ("Lifting; {{lb|en|countable}} a lift.", "Lifting; a lift.", ("countable",), None),
        ("(The) act of lifting.", "The act of lifting.", (), None),
        (
            "{{senseid|en|Q1}}A hoist.<ref>{{R:X}}\n# p. 4</ref> {{defdate|1400s}}<!-- ? -->",
            "A hoist.",
            (),
            None,
        ),
        (
            "A {{l|en|bird}}, {{taxlink|Grus grus|species}}{{,}} of {{w|Fen (land)|fens}}.",
            "A bird, Grus grus, of fens.",
            (),
            None,
        ),
        ("{{n-g|Used in '''calls'''.}} {{gloss|to birds}}", "Used in calls. (to birds)", (), None),
        ("H<sub>2</sub>O &mdash; 10<sup>6</sup> of <math>\\pi r^2</math>", "H₂O — 10⁶ of π r²", (), None),
        ("[[File:A.jpg|thumb|A [[crane]]]] A <span class=x>bird</span>.", "A bird.", (), None),
        ("{{plural of|en|wolf}}", "Plural of wolf", (), "wolf"),
        ("{{plural of|en|lang=en}}", "Plural of en", (), "en"),
        ("{{en-past of|crane}}", "Simple past and past participle of crane", (), "crane"),
        ("{{infl of|en|be||3|s|pres}}", "Third-person singular present of be", (), "be"),
        ("{{alt form|en|cran||a basket}}", "Alternative form of cran (“a basket”)", (), "cran"),
        ("{{never seen spelling of|en|crane}}", "Never seen spelling of crane", (), "crane"),
        ("Obsolete spelling of [[crayon]].", "Obsolete spelling of crayon.", (), "crayon"),
        ("A form of [[dance]].", "A form of dance.", (), None),
        ("{{synonym of|en|derrick}}", "Synonym of derrick", (), None),
        ("{{surname|en}}", "A surname", (), None),
        ("{{given name|en|female|from=Latin}}", "A female given name", (), None),
        ("{{place|en|city|s/Texas|c/USA}}.", "A city in Texas, USA.", (), None),
        ("{{place|en|A <<town>> near <<c/Wales>>}}", "A town near Wales", (), None),
        ("A {{never seen|en|wading}} bird.{{rfv-sense|en}}", "A wading bird.", (), None),
        ("{{non-gloss|Said\nof birds.}}", "Said of birds.", (), None),
    ],
)
def test_a_definition_line_becomes_clean_text(line, definition, labels, form_of):
    [sense] = parse(wiktionary_page(line))
    assert (sense.definition, sense.labels, sense.form_of) == (definition, labels, form_of)


PAGE = """{{also|Wolf}}
==English==
===Etymology 1===
====Noun====
{{en-noun|wolves}}
# A wild dog.
#: {{ux|en|The '''wolf''' howled.}}
#: {{syn|en|lupine}}
#* {{quote-book|en|year=1900
|passage=A quotation.}}
#*: Its text.
## A grey one.
##: ''It was grey.''
### A young grey one.
# {{lb|en|music}}
## A harsh chord.
# {{rfdef|en}}
=====Usage notes=====
# Not a sense.
===Etymology 2===
====Verb====
{{en-verb}} {{tlb|en|informal}}
# To gulp.
====Proper noun====
# A constellation.
====Interjection====
# A warning.
----
==Dutch==
===Noun===
{{nl-noun|m}}
# wolf
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_page_gives_senses_sub_senses_and_examples(line_end):
    senses = parse(PAGE.replace("\n", line_end), "wolf")
    assert [(s.pos, s.words[0].rank, s.definition, s.parent, s.labels, s.examples) for s in senses] == [
        ("n", 1, "A wild dog.", None, (), ("The wolf howled.",)),
        ("n", 2, "A grey one.", 0, (), ("It was grey.",)),
        ("n", 3, "A young grey one.", 1, (), ()),
        ("n", 4, "A harsh chord.", None, ("music",), ()),
        ("v", 1, "To gulp.", None, ("informal",), ()),
        ("n", 5, "A constellation.", None, (), ()),
        ("x", 1, "A warning.", None, (), ()),
    ]
    assert senses[0].words[0].inflections == ("wolves",)


def test_another_language_is_found_by_its_code():
    assert [sense.definition for sense in parse(PAGE, language="nl")] == ["wolf"]
    assert parse(PAGE, language="pl") == ()


def test_having_no_senses_differs_from_being_unreadable():
    assert parse("==French==\n===Noun===\n# crane") == parse("==English==\n{{no entry|en}}") == ()
    for text in "", "A bird.", "==English==\n===Noun===\n* A bird.":
        with pytest.raises(UnreadableError):
            parse(text)


@pytest.mark.parametrize("opening", ["{{a|", "[[", "<a ", "(rare) " * 10])
def test_markup_that_would_take_long_to_parse_is_refused(opening):
    with pytest.raises(UnreadableError, match=r"broken markup|overlong"):
        parse(wiktionary_page(opening * 2000))


def test_a_dump_skips_and_counts_what_is_not_wanted(tmp_path):
    pages = {
        "Crane": wiktionary_page("A surname."),
        "marsh": "unreadable",
        "Talk:crane": "",
        "crâne": "",
        "cran": "#REDIRECT [[Crane]]",
    }
    path = tmp_path / "enwiktionary-20240101.xml.bz2"
    xml = dump(pages).encode()
    path.write_bytes(bz2.compress(xml[:200]) + bz2.compress(xml[200:]))
    entries, reading = read(path, words={"crane", "cran"})
    assert (list(entries), reading.source.version, reading.unread) == (["Crane"], "20240101", set())
    assert (entries["Crane"].revision, entries["Crane"].url) == ("1", "https://en.wiktionary.org/wiki/Crane")
    assert reading.skipped == {
        "pages for other words": 2,
        "pages outside the main namespace": 1,
        "redirects": 1,
    }


def test_a_dump_is_read_in_constant_memory(tmp_path):
    def peak(pages):
        path = tmp_path / "dump.xml"
        path.write_text(dump({f"word{n}": wiktionary_page("A word. " * 50) for n in range(pages)}))
        tracemalloc.start()
        count = sum(1 for _ in sources.read("wiktionary", path, Settings.from_env()).entries)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert count == pages
        return size

    assert peak(200) * 1.5 > peak(2000)


@pytest.mark.parametrize(
    "damage",
    [
        lambda xml: xml[: len(xml) // 2],
        lambda xml: xml.replace("# ", "* "),
        lambda xml: "<html></html>",
        lambda xml: xml.replace("<page>", "<siteinfo><sitename>Wikipedia</sitename></siteinfo><page>", 1),
    ],
    ids=["cut short", "new layout", "not a dump", "another wiki"],
)
def test_a_damaged_dump_removes_nothing(graph, settings, senses, tmp_path, damage):
    path = tmp_path / "dump.xml"
    path.write_text(dump({word: wiktionary_page(f"The {word}.") for word in ("crane", "marsh", "reed")}))
    add(graph, settings, "wiktionary", path, everything=True)
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError):
        add(graph, settings, "wiktionary", path, everything=True)
    assert len(senses("wiktionary")) == 3


def test_wiktextract_records_of_one_word_make_one_entry(tmp_path):
    def record(word, pos, *senses, **more):
        return json.dumps({"word": word, "lang_code": "en", "pos": pos, "senses": senses} | more)

    examples = [{"text": "It howled.", "type": "example"}, {"text": "Old words.", "ref": "1600, A Book"}]
    lines = [
        record(
            "wolf",
            "noun",
            {
                "glosses": ["A dog.", "A grey one."],
                "raw_glosses": ["A dog.", "(rare, US) A grey one."],
                "examples": examples,
            },
            {"glosses": ["A dog.", "(dated) A red one."]},
            {"tags": ["no-gloss"]},
            forms=[{"form": "wolves", "tags": ["plural"]}, {"form": "wolfe", "tags": ["alternative"]}],
        ),
        record("wolves", "noun", {"glosses": ["plural of wolf"]}),
        record("loup", "noun", {"glosses": ["wolf"]}, lang_code="fr"),
        "",
        record(
            "wolf",
            "noun",
            {
                "glosses": ["Variant of CO<sub>2</sub>"],
                "alt_of": [{"word": "CO₂"}],
                "tags": ["alt-of", "slang"],
            },
        ),
    ]
    path = tmp_path / "words.jsonl"
    path.write_text("\n".join(lines))
    entries, reading = read(path)
    assert [
        (s.definition, s.words[0].rank, s.parent, s.labels, s.examples, s.form_of)
        for s in entries["wolf"].senses
    ] == [
        ("A dog.", 1, None, (), (), None),
        ("A grey one.", 2, 0, ("rare", "US"), ("It howled.",), None),
        ("A red one.", 3, 0, ("dated",), (), None),
        ("Variant of CO₂", 4, None, ("slang",), (), "CO₂"),
    ]
    assert entries["wolf"].senses[0].words[0].inflections == ("wolves",)
    assert entries["wolves"].senses[0].form_of == "wolf"
    assert reading.skipped == {
        "quotations": 1,
        "senses with no definition": 1,
        "records in other languages": 1,
    }

    path.write_text("\n".join(lines)[:-9])
    with pytest.raises(InputError, match="line 5"):
        read(path)


LEFTOVER = re.compile(r"\{\{|\}\}|\[\[\w+[|\]]|''|&\w+;|</?(?:su[bp]|math|ref|chem|i|b)\b")


@pytest.mark.shared
@pytest.mark.parametrize(
    ("pattern", "least", "without_definition"),
    [
        ("wiktionary-dump/*2018*", 5102, 1),
        ("wiktionary-dump/*multistream.xml.bz2", 1027, 1),
        ("wiktextract-jsonl/*.jsonl", 29, 0),
        ("wiktextract-jsonl/*.gz", 6, 0),
    ],
)
def test_real_definitions_are_clean_and_none_is_lost(shared, pattern, least, without_definition):
    entries, reading = read(next((shared / "pages").glob(pattern)))
    senses = [sense for entry in entries.values() for sense in entry.senses]
    assert len(senses) >= least and not reading.unread
    assert reading.skipped["senses with no definition"] == without_definition
    assert not [text for s in senses for text in (s.definition, *s.examples) if LEFTOVER.search(text)]
    assert not [sense for sense in senses if sense.definition.startswith("(")]


@pytest.mark.shared
def test_real_pages_of_2024_give_every_sense(shared):
    pages = [
        path for path in (shared / "pages/wiktionary-wikitext").glob("*.wiki") if "2018" not in path.name
    ]
    senses = [sense for path in pages for sense in parse(path.read_text("utf-8"), path.stem)]
    assert len(senses) == 70 + 23 - 2  # two lines hold only a label for the sub-senses below them
    assert not [sense for sense in senses if LEFTOVER.search(sense.definition)]


@pytest.mark.shared
def test_the_2015_dump_then_the_2018_one_equals_the_2018_one_alone(shared, graph, settings, senses):
    folder = shared / "pages/wiktionary-dump"
    old, new = next(folder.glob("*multistream.xml.bz2")), next(folder.glob("*2018*"))
    add(graph, settings, "wiktionary", old, everything=True)
    before = senses("wiktionary")
    assert not add(graph, settings, "wiktionary", new, everything=True).errors
    after = senses("wiktionary")
    alone = {
        (fold(entry.title), sense.definition) for entry in read(new)[0].values() for sense in entry.senses
    }
    assert after.keys() == alone
    assert len(set(before.values()) & set(after.values())) > 0.85 * len(before)
    assert not add(graph, settings, "wiktionary", new, everything=True).has_changes
