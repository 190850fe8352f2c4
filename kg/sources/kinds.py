"""Every kind of source, described once. A kind's reader is the module `kg.sources.<kind>`."""

from dataclasses import dataclass

from kg.records import Source

WORDNET_ID = "wn30"
_WORDNET_LICENCE = "WordNet 3.0 licence (Princeton University)"
_WIKIMEDIA_LICENCE = "CC BY-SA 4.0"


@dataclass(frozen=True)
class Kind:
    """`source` holds the defaults, which a reader refines from the file.

    A `built_in` kind needs no path. The entries of a `by_headword` one can be chosen with a list of
    words, and a `vast` one covers only the graph's words unless told otherwise. An empty language is
    taken from the file. A path may leave out `suffix`.
    """

    source: Source
    reads: str
    built_in: bool = False
    by_headword: bool = True
    vast: bool = False
    suffix: str = ""


KINDS = {
    kind.source.kind: kind
    for kind in (
        Kind(
            Source(
                WORDNET_ID, "WordNet", "wordnet", "3.0", _WORDNET_LICENCE, "https://wordnet.princeton.edu"
            ),
            "WordNet 3.0, from NLTK's data",
            built_in=True,
            by_headword=False,
        ),
        Kind(
            Source(
                "semcor",
                "SemCor",
                "semcor",
                "3.0",
                "SemCor licence (Princeton University)",
                "https://web.eecs.umich.edu/~mihalcea/downloads.html",
                role="corpus",
            ),
            "SemCor 3.0, from NLTK's data",
            built_in=True,
            by_headword=False,
        ),
        Kind(
            Source(
                "wiktionary", "Wiktionary", "wiktionary", "", _WIKIMEDIA_LICENCE, "https://en.wiktionary.org"
            ),
            "an XML dump, or wiktextract JSON Lines",
            vast=True,
        ),
        Kind(
            Source(
                "wikipedia",
                "Wikipedia",
                "wikipedia",
                licence=_WIKIMEDIA_LICENCE,
                url="https://en.wikipedia.org",
                ordered=False,
            ),
            "first sentences from an XML dump",
            vast=True,
        ),
        Kind(
            Source(
                "macmillan",
                "Macmillan Dictionary",
                "macmillan",
                licence="proprietary (Macmillan Education)",
                url="https://www.macmillandictionary.com",
            ),
            "a folder of saved pages",
        ),
        Kind(Source("table", "", "table"), "a glossary as CSV, TSV, xlsx or JSON Lines"),
        Kind(Source("dictd", "", "dictd"), "a dictd database, such as GCIDE or FOLDOC", suffix=".index"),
        Kind(Source("tei", "", "tei", language=""), "a TEI Lex-0 dictionary"),
        Kind(Source("lmf", "", "lmf", language=""), "a WN-LMF wordnet", by_headword=False),
        Kind(
            Source("corpus", "", "corpus", role="corpus"),
            "a tagged corpus as evaluation XML with keys, or CoNLL-U",
            by_headword=False,
        ),
        Kind(
            Source(
                "nkjp",
                "National Corpus of Polish",
                "nkjp",
                url="https://nkjp.pl",
                language="pl",
                ordered=False,
            ),
            "the National Corpus of Polish's folder of texts",
            by_headword=False,
        ),
        Kind(
            Source(
                "ili",
                "Collaborative Interlingual Index",
                "ili",
                licence="CC BY 4.0",
                url="https://github.com/globalwordnet/cili",
                role="corpus",
            ),
            "CILI's map to WordNet 3.0",
            by_headword=False,
        ),
    )
}
