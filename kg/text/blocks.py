"""Cut a document into the blocks that are tagged on their own. The cuts depend on the text alone."""

import re
from collections.abc import Iterable, Iterator

from kg.records import Sentence

SHORTEST = 2400
LONGEST = 4000
"""A block's length in characters. Only a document's last block is shorter."""

BLOCK_TOKENS = 550

# Best first. Four small letters before a full stop rule out initials and most abbreviations.
_CUTS = (
    r"\n[ \t\r]*+\n|\u2029|</(?:p|div|li|h\d)>",
    r"[.!?](?<=[^\W\dA-Z]{4}.)[\"')\]”’]{0,3}\s(?![a-z])|[。！？]",
    r"[.!?][\"')\]”’]{0,3}\s",
    r"\n",
    r"[,;:]\s",
    r"\s",
    r"[,;>]",
    r"\W",
)


def _cut(text: str, start: int) -> int:
    """Where the block that begins at `start` ends."""
    low, high = start + SHORTEST, start + LONGEST
    for pattern in _CUTS:
        if found := re.compile(pattern).search(text, low, high):
            cut = found.end()
            inside_tag = text.rfind("<", start, cut) > text.rfind(">", start, cut)
            return max(cut, text.find(">", cut, high) + 1) if inside_tag else cut
    return high


def split_text(chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Blocks of about 500 words with their offsets. Joined, they are the text, however it was chunked."""
    pending: list[str] = []
    size = offset = 0
    for chunk in chunks:
        pending.append(chunk)
        size += len(chunk)
        if size <= LONGEST:
            continue
        text, start = "".join(pending), 0
        while size - start > LONGEST:
            end = _cut(text, start)
            yield offset + start, text[start:end]
            start = end
        pending, size, offset = [text[start:]], size - start, offset + start
    if size:
        yield offset, "".join(pending)


def split_sentences(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, ...]]:
    """Runs of whole sentences, each of about 500 words."""
    block: list[Sentence] = []
    size = 0
    for sentence in sentences:
        block.append(sentence)
        size += max(len(sentence.tokens), 1)
        if size >= BLOCK_TOKENS:
            yield tuple(block)
            block, size = [], 0
    if block:
        yield tuple(block)
