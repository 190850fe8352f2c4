"""A spaCy component: `nlp.add_pipe("sensegraph")` sets `._.sense` on tokens and spans."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson
from more_itertools import chunked
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from kg.formats import tokens
from kg.spans import Block, Counterpart, Sense
from kg.text.blocks import BLOCK_TOKENS, split_sentences

if TYPE_CHECKING:
    from kg.tagger import Tagger

KEY = "senses"
ANSWERS = "sensegraph"
BATCH_DOCS = 20


@Language.factory(
    "sensegraph",
    default_config={"method": None, "inventory": None, "snapshot": None, "min_confidence": 0.0},
    assigns=["doc.spans", "token._.sense", "span._.sense"],
)
def make_component(
    nlp: Language,
    name: str,
    method: str | None,
    inventory: str | None,
    snapshot: str | None,
    min_confidence: float,
) -> "SenseComponent":
    return SenseComponent(
        method=method, inventory=inventory, snapshot=snapshot, min_confidence=min_confidence
    )


class SenseComponent:
    """Tags spaCy's own tokens, with its sentences, lemmas and parts of speech where the pipeline set them."""

    def __init__(self, **options: Any) -> None:
        self.options = options

    @cached_property
    def tagger(self) -> "Tagger":
        from kg.tagger import Tagger

        return Tagger.load(**self.options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = BATCH_DOCS) -> Iterator[Doc]:
        for batch in chunked(docs, min(batch_size, BATCH_DOCS)):
            blocks, owners = [], []
            for doc, as_text in zip(batch, self.tagger.pipe(doc.text for doc in batch), strict=True):
                doc.spans[KEY] = []
                doc.user_data[ANSWERS] = {}
                for block, words in _blocks(doc, as_text):
                    blocks.append(block)
                    owners.append(words)
            for words, spans in zip(owners, self.tagger.tag_blocks(blocks), strict=True):
                for span in spans:
                    _record(words[span.unit], span.sense, span.confidence)
            yield from batch


def _phrases(doc: Doc, as_text: Iterable[Any]) -> dict[int, tuple[Span, tokens.Token]]:
    """The multiwords that reading the plain text found, as one token each, by where they start."""
    phrases = {}
    for found in as_text:
        span = doc.char_span(found.start, found.end)
        if span is None or (len(span) == 1 and " " not in found.lemma):
            continue
        phrases[span.start] = span, tokens.Token(span.text, found.lemma, found.pos, span[-1].whitespace_)
        if (
            found.pos == "v" and len(span) == 1 and " " not in span.text
        ):  # "gave it up": the particle is spent
            particle = found.lemma.rpartition(" ")[2]
            if later := next((token for token in doc[span.end :] if token.lower_ == particle), None):
                spent = tokens.Token(later.text, "", "PART", later.whitespace_)
                phrases[later.i] = doc[later.i : later.i + 1], spent
    return phrases


def _blocks(doc: Doc, as_text: Iterable[Any]) -> Iterator[tuple[Block, list[Span]]]:
    """Blocks of given tokens, each with the spans that its tokens stand for."""
    phrases = _phrases(doc, as_text)
    sentences: list[list[tuple[Span, tokens.Token]]] = [[]]
    has_sentences, at = doc.has_annotation("SENT_START"), 0
    while at < len(doc):
        token = doc[at]
        begins = token.is_sent_start if has_sentences else at and doc[at - 1].text in (".", "!", "?")
        if begins or len(sentences[-1]) == BLOCK_TOKENS:
            sentences.append([])
        word = phrases.get(at) or (
            doc[at : at + 1],
            tokens.Token(token.text, token.lemma_, token.pos_, token.whitespace_),
        )
        if not token.is_space:
            sentences[-1].append(word)
        at = word[0].end
    spans = (span for sentence in sentences for span, _ in sentence)
    given = (tokens.make_sentence([token for _, token in sentence], ()) for sentence in sentences if sentence)
    for run in split_sentences(given):
        block = Block(0, 0, "\n".join(sentence.text for sentence in run), run)
        yield block, [next(spans) for sentence in run for _ in sentence.tokens]


def _record(span: Span, sense: Sense, confidence: float) -> None:
    """Plain values, keyed by character offset, survive `Doc.to_bytes`, worker processes and retokenising."""
    doc = span.doc
    doc.spans[KEY].append(Span(doc, span.start, span.end, label=sense.name, kb_id=sense.id))
    answer = span.start_char, span.end_char, orjson.dumps(sense), float(confidence)
    doc.user_data[ANSWERS].update({str(token.idx): answer for token in span})


def _answer(item: Token | Span) -> tuple[Any, ...] | None:
    """A token has the sense of the word or phrase that it is in; a span, only of one that it is exactly."""
    start = item.idx if isinstance(item, Token) else item.start_char
    answer = item.doc.user_data.get(ANSWERS, {}).get(str(start))
    return (
        answer
        if answer and (isinstance(item, Token) or tuple(answer[:2]) == (start, item.end_char))
        else None
    )


def _sense(item: Token | Span) -> Sense | None:
    if not (answer := _answer(item)):
        return None
    fields = orjson.loads(answer[2])
    fields["aligned"] = [Counterpart(**other) for other in fields["aligned"]]
    values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
    return Sense(**values)


def _confidence(item: Token | Span) -> float | None:
    return answer[3] if (answer := _answer(item)) else None


for _container in Token, Span:
    _container.set_extension("sense", getter=_sense, force=True)
    _container.set_extension("sense_confidence", getter=_confidence, force=True)
