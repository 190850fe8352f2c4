"""Small invented dictionaries and corpora in each format."""

import gzip
import string

GLOSSARY = """\
lemma,pos,id,definition,aliases,examples
lock,Noun,7,"A flag that one thread, and one only, may hold.",mutex; latch,Take the lock.|Drop the lock.
lock,verb,8,To take such a flag.,,
C++,,,A programming language.,,
"""

LMF = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Tiny WordNet" language="en-GB" email="a@example.org" license="CC0" version="2">
<LexicalEntry id="wolf"><Lemma writtenForm="wolf" partOfSpeech="n"/><Form writtenForm="wolves"/>
<Sense id="wolf-1" synset="t-1"><Count>3</Count><SenseRelation relType="antonym" target="lamb-1"/></Sense>
<Sense id="wolf-2" synset="t-3"/></LexicalEntry>
<LexicalEntry id="animal"><Lemma writtenForm="animal" partOfSpeech="n"/><Sense id="animal-1" synset="t-2"/>
</LexicalEntry>
<LexicalEntry id="lamb"><Lemma writtenForm="lamb" partOfSpeech="n"/>
<Sense id="lamb-1" synset="t-4"><SenseRelation relType="antonym" target="wolf-1"/></Sense></LexicalEntry>
<Synset id="t-1" ili="i46505" partOfSpeech="n" lexfile="noun.animal"><Definition>a wild dog</Definition>
<SynsetRelation relType="hypernym" target="t-2"/><Example>"the wolf howled"</Example></Synset>
<Synset id="t-2" ili="" partOfSpeech="n"><Definition>a being that moves</Definition>
<SynsetRelation relType="hyponym" target="t-1"/><SynsetRelation relType="hyponym" target="t-4"/>
<SynsetRelation relType="has_sense" target="t-4"/></Synset>
<Synset id="t-3" ili="in" partOfSpeech="n"/>
<Synset id="t-4" ili="" partOfSpeech="n"><Definition>a young sheep</Definition></Synset>
</Lexicon>
</LexicalResource>
"""

TEI = """\
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Kleines Lexikon</title>
</titleStmt><editionStmt><edition>3</edition></editionStmt><publicationStmt><availability>
<licence target="https://example.org/free"/></availability></publicationStmt></fileDesc></teiHeader>
<text><body>
<entry xml:id="bank" xml:lang="de"><form type="lemma"><orth>Bank</orth></form>
<form type="inflected"><orth>Bänke</orth></form>
<gramGrp><gram type="pos" norm="NOUN">Subst.</gram></gramGrp>
<sense xml:id="bank.1"><usg type="domain">Möbel</usg><def>langer <hi>Sitz</hi></def>
<cit type="example"><quote>auf der Bank</quote></cit>
<sense xml:id="bank.1a"><def>Sitz der Richter</def></sense>
</sense>
<entry xml:id="lange" type="relatedEntry"><form type="lemma"><orth>lange Bank</orth></form>
<sense><cit type="translationEquivalent"><form><orth>back burner</orth></form></cit></sense></entry>
<sense xml:id="bank.2"><def>Geldhaus</def></sense><sense xml:id="bank.3"/></entry>
<entry xml:id="laut"><form type="lemma"><orth>laut</orth></form>
<entry xml:id="laut1" type="homonymicEntry"><gramGrp><gram type="pos">adj.</gram></gramGrp>
<sense><def>gut zu hören</def></sense></entry></entry>
</body></text></TEI>
"""

GCIDE = {
    "Wuzzle": """\
Wuzzle \\Wuz"zle\\ (w[u^]z"z'l), Wuzle \\Wu"zle\\, n.; pl. {Wuzzlen}. [OE.
   wusel; akin to G. w[=u]sel. See {Woozle}.]
   1. (Zool.) A small burrowing beast whose larv[ae] glow; as, a tame
      wuzzle; the caf['e] wuzzle. [Obs.] "A wuzzle fair." --Anon.
      [1913 Webster]

            The wuzzle digs by night.             --J. Doe.
      [1913 Webster]

   Note: They are seldom seen.

            Not an example.

   2. (Mus.)
      (a) A muted {horn}. --Roe.
      (b) Its sound.
          [1913 Webster +PJC]

   {Wuzzle hole} (Mining), a narrow shaft.

   {To wuzzle out}, to dig free.
      [1913 Webster]

   Syn: burrower.
""",
    "Wozzle": 'Wozzle \\Woz"zle\\, imp. of {Wuzzle}.\n   [1913 Webster]\n',
}

FOLDOC = {
    "00-database-short": "00-database-short\n   Tiny Computing (2 May 2020)\n",
    "00-database-info": "Under the GNU Free\nDocumentation License.\n",
    "strand|stranded": """\
Strand
stranded

   1. <parallel, jargon> /strand/ One {flow of control} in a {program
   (http://example.org/p)}, by A. Person <a@example.org>.

   More history, which is no definition.

   2. {topic strand}.

   (2001-02-03)
""",
    "topic strand": "topic strand\n\n   <messaging> (TS) A chain of replies.\n",
}


def dictd_number(number):
    alphabet = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    return (dictd_number(number // 64) if number >= 64 else "") + alphabet[number % 64]


def write_dictd(stem, articles):
    data, index = b"", ""
    for headwords, text in articles.items():
        body = text if isinstance(text, bytes) else text.encode()
        index += "".join(
            f"{word}\t{dictd_number(len(data))}\t{dictd_number(len(body))}\n" for word in headwords.split("|")
        )
        data += body
    stem.with_suffix(".index").write_text(index, "utf-8")
    stem.with_suffix(".dict.dz").write_bytes(gzip.compress(data))


def write_nkjp_text(folder, *tokens):
    """Each token is a form, its reading, and a sense id or None."""

    def layer(segments):
        return (
            '<teiCorpus xmlns="http://www.tei-c.org/ns/1.0"><TEI><text><body><p><s>'
            f"{''.join(segments)}</s></p></body></text></TEI></teiCorpus>"
        )

    words, senses = [], []
    for n, (form, reading, sense) in enumerate(tokens):
        segment = f'<seg corresp="ann_segmentation.xml#segm_1.{n}-seg">'
        glued = '<f name="nps"><binary value="true"/></f>' * reading.endswith("interp")
        words.append(
            f'{segment}<fs type="morph"><f name="orth"><string>{form}</string></f>{glued}<f name="disamb">'
            f'<fs><f name="interpretation"><string>{reading}</string></f></fs></f></fs></seg>'
        )
        if sense:
            senses.append(
                f'{segment}<fs type="sense"><f name="sense" fVal="NKJP_WSI.xml#{sense}"/></fs></seg>'
            )
    folder.mkdir(parents=True)
    (folder / "ann_morphosyntax.xml").write_text(layer(words), "utf-8")
    if senses:
        (folder / "ann_senses.xml").write_text(layer(senses), "utf-8")
