"""Splitting what stands between two spaces into tokens. Every pattern here runs in linear time."""

import re
from collections.abc import Callable
from functools import cache

MARKUP_SPACE = "\x1f"
"""What markup is blanked out with: white space that no phrase may cross."""

LONGEST_WORD = 100
"""A longer token is not looked up."""

_PLAIN = str.maketrans("’ʼ‐‑", "''--")

# Repeated groups are atomic, not possessive: before Python 3.11.5, `(?:...)*+` can match too much.
_MARKUP = (
    r"<(script|style)\b[^<>]*+>[^<]*+(?>(?:<(?!/?(?:script|style))[^<]*+)*)</\1>"
    r"|<!--(?>(?:[^<-]|-(?!->)|<(?!!--))*)-->"
    r"|<[!?][a-z][^<>]*+>"
    r"|</?([a-z][\w:.-]*+)(?:\s(?=[^<>=]*+=)[^<>]*+|\s*+/?)>"
    r"|(?<![\w/.=-])_++(?=[^\W_])|(?<=[^\W_])_++(?![\w@/-])|\*\*++"
    r"|&(?:[a-z]{2,8}|#x?[0-9a-f]{1,6});"
)
_BLOCK_TAGS = frozenset("p div br hr li ul ol dd dt td th tr h1 h2 h3 h4 h5 h6 title blockquote".split())  # noqa: SIM905

# Python's \w leaves out the combining marks and vowel signs that belong to a word.
_LETTER = (
    r"[\w\xad\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u065f"
    r"\u0900-\u0963\u0966-\u0eff\u1dc0-\u1dff\u200c]"
)
_WORD = rf"[^\W_]{_LETTER}*(?<!_)"
_CLITIC = r"(?i:n't|'(?:s|re|ve|ll|d|m))\b"
_ADDRESS = (
    r"(?:[a-zA-Z][a-zA-Z0-9+]{1,15}://|(?i:www\.|mailto:))[^<>\"]*[\w/]"
    r"|(?<![\w.+-])\w[\w.+-]*+@\w[\w-]*+(?>(?:\.[\w-]++)*)"
    r"|(?<![\w.-])\w[\w-]*+(?>(?:\.\w[\w-]*+)+)(?<=[a-zA-Z]{2})(?<![A-Z][a-z])(?<![A-Z][a-z]{2})(?<![a-z]{5})"
    r"(?<![A-Z][a-z]{3})(?<![A-Z][a-z]{4})(?:/[^<>\"]*[\w/])?"
    r"|(?<!\w)(?:@\w++|(?>(?:/\w[\w-]*+(?>(?:\.\w++)*)){2,}))"
)
_REST = r"\d++(?>(?:[.,:/]\d++)+)|[A-Za-z](?:\.[A-Za-z])+\b\.?|{word}|\.++|-++|``|''|[!?]++|."

_NEVER_FIRST = frozenset("_-\"'`([{“‘,;:")
_NEVER_LAST = frozenset("_-\"'`]}”,;:.!?…(/")
_MOST_JOINED = 9
_MOST_PIECES = 40


def plain(spelling: str) -> str:
    """The same length, with plain apostrophes and hyphens."""
    return spelling if spelling.isascii() else spelling.translate(_PLAIN)


def _blank(found: re.Match[str]) -> str:
    is_block = (found[2] or "").lower() in _BLOCK_TAGS
    return ("\n" if is_block else MARKUP_SPACE) * len(found[0])


def without_markup(text: str) -> str:
    """The same length, with tags, comments, scripts, entities and emphasis marks turned to white space."""
    has_markup = "<" in text or "&" in text or "_" in text or "**" in text
    return re.sub(_MARKUP, _blank, text, flags=re.IGNORECASE) if has_markup else text


def is_address(token: str) -> bool:
    """Whether this is a URL, an e-mail address, a file name or a handle."""
    return any(mark in token for mark in ".@:/") and re.fullmatch(_ADDRESS, token) is not None


@cache
def _pattern(clitics: bool, addresses: bool) -> re.Pattern[str]:
    """The parts that few chunks need are slow to compile, so they are left out until one does."""
    word = (
        rf"{_CLITIC}|[a-zA-Z]{{1,8}}(?=[nN]'[tT]\b)|{_WORD}(?>(?:(?!{_CLITIC})'[^\W_]++)*)"
        if clitics
        else _WORD
    )
    return re.compile((_ADDRESS + "|") * addresses + _REST.format(word=word), re.DOTALL)


def split(chunk: str, knows: Callable[[str], bool], clitics: bool = False) -> list[str]:
    """Tokens that join to give `chunk`. Pieces stay together where they are known so: `C++`, `part-time`."""
    body = chunk[:-1]
    if body.isalpha() and body.isascii() and chunk[-1] in ',.;:!?")':
        return [chunk] if chunk[-1] == "." and knows(chunk) else [body, chunk[-1]]
    addresses = "@" in chunk or "/" in body or ":" in body or "." in chunk[:-2]
    pieces = _pattern(clitics and "'" in chunk, addresses).findall(chunk)
    if len(pieces) > _MOST_PIECES:
        return pieces
    tokens, first = [], 0
    while first < len(pieces):
        end = min(first + _MOST_JOINED, len(pieces))
        while end > first + 1 and not (_may_join(pieces[first:end]) and knows("".join(pieces[first:end]))):
            end -= 1
        tokens.append("".join(pieces[first:end]))
        first = end
    return tokens


def _may_join(pieces: list[str]) -> bool:
    last = pieces[-1]
    if pieces[0][0] in _NEVER_FIRST or any(piece.startswith("--") for piece in pieces):
        return False
    if last == ".":
        return len(pieces) == 2
    return last[0] not in _NEVER_LAST and (last != ")" or "(" in pieces) and last.lower() != "n't"
