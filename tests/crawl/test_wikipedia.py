import pytest
from crawl_samples import WIKIPEDIA, dump

from kg import sources
from kg.settings import Settings
from kg.sources.wikipedia.articles import candidates, first_sentence


@pytest.mark.parametrize(
    ("wikitext", "sentence"),
    [
        (
            "{{About|x}}\n{{Infobox\n|a={{b}}\n\n|c=It is not this.\n}}\n"
            "[[File:A.jpg|A [[bird]] in a fen.]]\n\n"
            ":''For the town, see there.''\n{|\n|A cell of a table.\n|}\n"
            "A '''crane'''<ref>A. Book.</ref> is a\n[[bird]].{{cn}} It flies.",
            "A crane is a bird.",
        ),
        (
            "'''Kale''' ({{IPAc-en|k|eɪ|l}}; ''B. oleracea'' var. Acephala. Cole) is a cabbage. It is green.",
            "Kale (B. oleracea var. Acephala. Cole) is a cabbage.",
        ),
        (
            "'''St. Ives''' ({{IPA|x}}) is a U.S. Navy ship of J. Doe. (It sank.)",
            "St. Ives is a U.S. Navy ship of J. Doe.",
        ),
        (
            "'''Hello! Fen''' is a {{convert|5|km|mi}} {{lang|fr|marais}}. More.",
            "Hello! Fen is a 5 km marais.",
        ),
        ("'''Citrus''' is rich in vitamin C. It is sour.", "Citrus is rich in vitamin C."),
    ],
)
def test_the_first_sentence_is_found_and_cleaned(wikitext, sentence):
    assert first_sentence(wikitext) == sentence


def test_only_the_link_that_heads_an_item_is_a_candidate():
    assert candidates(WIKIPEDIA["Crane"]) == ["Crane (bird)", "Tower hoist", "Crane (unwritten)"]


def test_a_dump_gives_the_articles_that_the_words_lead_to(tmp_path):
    (tmp_path / "dump.xml").write_text(dump(WIKIPEDIA))
    reading = sources.read(
        "wikipedia", tmp_path / "dump.xml", Settings.from_env(), words={"crane", "reed bed"}
    )
    assert {e.title: [(word.form, word.rank) for word in e.senses[0].words] for e in reading.entries} == {
        "Crane (bird)": [("crane", 2)],
        "Hoist": [("hoist", 1), ("Crane", 3)],
    }
    assert reading.skipped["disambiguation pages"] == 1


@pytest.mark.shared
def test_the_real_dump_gives_a_sentence_for_each_article(shared):
    reading = sources.read(
        "wikipedia", next((shared / "pages/wikipedia-dump").glob("*.bz2")), Settings.from_env()
    )
    sentences = {entry.title: entry.senses[0].definition for entry in reading.entries}
    assert (len(sentences), reading.skipped["lists"], reading.skipped["disambiguation pages"]) == (38, 1, 8)
    assert not [text for text in sentences.values() if set(text) & set("{}[]<>|") or not 25 < len(text) < 400]
    assert sentences["Agricultural science"].endswith("of agriculture.")
