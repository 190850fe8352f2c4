"""Reading CoNLL-U, with senses as `WSD=` in MISC. Each sentence keeps its lines, to be written back."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kg.errors import InputError, LimitError
from kg.formats.files import Advance, StrPath, open_text
from kg.formats.tables import OnError, check_decoded, raise_error
from kg.formats.tokens import MAX_SENTENCE, Token, make_sentence
from kg.records import Mark, Sentence

NO_SENSE = frozenset({"", "_", "non-content-word", "sense-not-found"})
_COMMENT = re.compile(r"#\s*(newdoc|sent_id)(?:\s+id)?\s*(?:=\s*(.*?))?\s*$")
_NOT_A_WORD = re.compile(r"\d+([-.])(\d+)")


class Parsed(NamedTuple):
    """`sentence` has no tokens where the lines hold only comments, or could not be read."""

    doc: str
    sentence: Sentence
    lines: tuple[str, ...]


def read_conllu(
    path: StrPath,
    *,
    doc: str | None = None,
    every_word: bool = False,
    encoding: str | None = None,
    on_error: OnError = raise_error,
    advance: Advance | None = None,
) -> Iterator[Parsed]:
    """Words with a sense, or `every_word`, are marked `sent_id.ID`. `doc` stands until a `# newdoc`."""
    doc = unnamed = doc or Path(path).name.partition(".")[0]
    with open_text(path, encoding=encoding, errors="surrogateescape", advance=advance) as stream:
        for count, (first, lines) in enumerate(_paragraphs(stream, path), 1):
            notes = {m[1]: m[2] for line in lines if line[0] == "#" and (m := _COMMENT.match(line))}
            if "newdoc" in notes:
                doc = notes["newdoc"] or f"{unnamed}.{count}"
            try:
                sentence = _sentence(lines, notes.get("sent_id") or str(count), every_word, path, first)
            except InputError as error:
                on_error(error)
                sentence = make_sentence((), ())
            yield Parsed(doc, sentence, lines)


def _paragraphs(stream: Iterable[str], path: StrPath) -> Iterator[tuple[int, tuple[str, ...]]]:
    lines: list[str] = []
    for number, line in enumerate(chain(stream, [""]), 1):
        if line.strip():
            lines.append(line.rstrip("\r\n"))
            if len(lines) > MAX_SENTENCE:
                raise LimitError(
                    f"{path}, line {number}: a sentence past the limit of {MAX_SENTENCE:,} lines; "
                    "put an empty line after each sentence"
                )
        elif lines:
            yield number - len(lines), tuple(lines)
            lines = []


def is_word(line: str) -> bool:
    """False for comments, multiword ranges (`3-4`) and empty nodes (`3.1`)."""
    return line.partition("\t")[0].isdecimal()


def _sentence(lines: Iterable[str], name: str, every_word: bool, path: StrPath, first: int) -> Sentence:
    tokens: list[Token] = []
    marks: list[Mark] = []
    surface, last_part, surface_gap = "", "", " "
    for number, line in enumerate(lines, first):
        check_decoded(line, path, number)
        if line[0] == "#":
            continue
        cells = line.rstrip().split("\t")
        if len(cells) != 10:
            raise InputError(
                f"{path}, line {number}: CoNLL-U has 10 tab-separated columns, not {len(cells)}; mend the row"
            )
        word_id, form, lemma, tag, other_tag, *_, misc = cells
        gap = "" if "SpaceAfter=No" in misc else " "
        if not word_id.isdecimal():
            if not (match := _NOT_A_WORD.fullmatch(word_id)):
                raise InputError(f"{path}, line {number}: {word_id!r} is not a CoNLL-U ID; mend the row")
            if match[1] == "-":
                surface, last_part, surface_gap = form, match[2], gap
            continue
        if word_id == last_part:
            surface, last_part, gap = "", "", surface_gap
        elif last_part and surface.startswith(form):
            surface, gap = surface[len(form) :], ""
        keys = _keys(misc)
        if keys or every_word:
            marks.append(Mark(len(tokens), f"{name}.{word_id}", keys))
        tokens.append(Token(form, "" if lemma == "_" else lemma, other_tag if tag == "_" else tag, gap))
    return make_sentence(tokens, marks)


def _keys(misc: str) -> tuple[str, ...]:
    if "WSD=" not in misc:
        return ()
    values = (item[4:].replace(r"\p", "|") for item in misc.split("|") if item.startswith("WSD="))
    return tuple(value for value in values if value not in NO_SENSE)
