import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.errors import InputError
from kg.formats.corpus import read_corpus
from kg.records import Mark, Sentence

XML = """<corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="she" pos="PRON">She</wf>
<instance id="d0.s0.t0" lemma="give_up" pos="VERB">gave up</instance>
<wf lemma="." pos=".">.</wf>
</sentence></text><text id="d1">
<sentence><instance id="d1.t0" lemma="Dog" pos="n">Dogs</instance></sentence></text>
</corpus>"""


def row(word_id, form, lemma="_", tag="_", misc="_"):
    return "\t".join([str(word_id), form, lemma, tag, *"_____", misc]) + "\n"


def test_xml_finds_its_keys_beside_it(tmp_path):
    (tmp_path / "x.data.xml").write_text(XML)
    assert next(read_corpus(tmp_path / "x.data.xml")).sentences[0].marks == (Mark(1, "d0.s0.t0"),)
    (tmp_path / "x.gold.key.txt").write_text("d0.s0.t0 a%2 b%2\r\n\r\nd1.t0\tdog%1\r\n", "utf-16")
    first, second = read_corpus(tmp_path / "x.data.xml")
    assert (first.title, second.title) == ("d0", "d1")
    assert first.sentences == (
        Sentence(
            "She gave up .",
            (0, 4, 12),
            ("She", "gave up", "."),
            ("she", "give up", "."),
            ("PRON", "VERB", "PUNCT"),
            (Mark(1, "d0.s0.t0", ("a%2", "b%2")),),
        ),
    )
    assert (second.sentences[0].lemmas, second.sentences[0].tags) == (("dog",), ("NOUN",))


def test_conllu_words_senses_and_documents(tmp_path):
    (tmp_path / "x.conllu").write_text(
        "# newdoc id = one\n# sent_id = s1\n"
        + row("1-2", "cannot")
        + row(1, "can", "can", "AUX", "WSD=non-content-word")
        + row(2, "not", "not", "PART")
        + row("2.1", "ghost")
        + row(3, "Bark", "Bark", "VERB", r"SpaceAfter=No|WSD=bark a\pb")
        + row(4, "!")
        + "\n\n# newdoc id = one more\n"
        + row(1, "x")
    )
    first, second = read_corpus(tmp_path / "x.conllu")
    (sentence,) = first.sentences
    assert (first.title, second.title, sentence.text) == ("one", "one more", "cannot Bark!")
    assert sentence.lemmas == ("can", "not", "bark", "")
    assert sentence.marks == (Mark(2, "s1.3", ("bark a|b",)),)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.conllu", row(1, "a") + "2 b c\n", "line 2: CoNLL-U has 10 tab-separated columns"),
        ("x.conllu", row("one", "a"), "line 1: 'one' is not a CoNLL-U ID"),
        ("x.conllu", row(1, "a") * 10_001, "limit of 10,000 lines"),
        ("x.xml", "<sentence>" + "<wf>a</wf>" * 10_001 + "</sentence>", "limit of 10,000 tokens"),
        ("x.xml", "<sentence>\n<instance>a</instance></sentence>", "line 2: an <instance> has no id"),
        ("x.xml", "<html/>", "has no sentences"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        list(read_corpus(tmp_path / name))


_ids = st.sampled_from(["1", "2", "3", "1-2", "2-3", "1.1", "", "x", "²"])
_rows = st.builds(
    row, _ids, st.text("ab é#", max_size=3), misc=st.sampled_from(["_", "SpaceAfter=No", "WSD=k", ""])
)


@settings(max_examples=200)
@given(st.lists(_rows | st.sampled_from(["\n", "# newdoc\n", "#\n", "junk\n"]), max_size=6))
def test_conllu_is_refused_or_has_each_token_at_its_offset(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "property.conllu"
    path.write_text("".join(lines), "utf-8")
    try:
        sentences = [sentence for entry in read_corpus(path) for sentence in entry.sentences]
    except InputError as error:
        assert path.name in str(error)
        return
    for sentence in sentences:
        assert all(map(sentence.text.startswith, sentence.tokens, sentence.starts))
        assert all(mark.token < len(sentence.tokens) for mark in sentence.marks)


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "sentences", "answers"),
    [("wsd-eval/ALL.data.xml", 1173, 7253), ("elexis-wsd/elexis-wsd-sl_corpus.conllu.gz", 2024, 14795)],
)
def test_published_counts(shared, name, sentences, answers):
    read = [sentence for entry in read_corpus(shared / "data" / name) for sentence in entry.sentences]
    assert (len(read), sum(bool(mark.keys) for s in read for mark in s.marks)) == (sentences, answers)
