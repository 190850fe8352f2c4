"""GCIDE's ASCII spellings of other characters, such as `[=a]`, `[ae]` and `[alpha]`."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

_ACCENTS = {
    "'": "\u0301",
    "`": "\u0300",
    "^": "\u0302",
    '"': "\u0308",
    "~": "\u0303",
    ",": "\u0327",
    "*": "\u030a",
    "=": "",  # marks of length and quality belong to pronunciations
    "-": "",
    ".": "",
}
_NAMED = {
    **{letters: letters for letters in ("ae", "AE", "oe", "OE", "th", "ng")},
    **{"imac": "i", "aum": "ä", "add": "a", "asl": "a", "udd": "u", "dsdot": "d", "break": " ", "?": ""},
    **{"deg": "°", "min": "′", "sec": "″", "prime": "′", "bprime": "′", "sect": "§", "para": "¶"},
    **{"eth": "ð", "thorn": "þ", "yogh": "ȝ", "root": "√", "times": "×", "divby": "÷", "pounds": "£"},
    **{"flat": "♭", "sharp": "♯", "natural": "♮", "dagger": "†", "hand": "", "crescent": "˘", "bar": "|"},
}
_ESCAPE = re.compile(r"""\[(['`^"~,*=.-]?[A-Za-z?]{1,8}[\^_]?)\]""")


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _character(escape[1]), text)


@lru_cache(1 << 12)
def _character(name: str) -> str:
    if name in _NAMED:
        return _NAMED[name]
    letters = name.strip("'`^\"~,*=.-_")
    if letters != name and len(letters) <= 2:
        return unicodedata.normalize("NFC", letters + _ACCENTS.get(name[0], ""))
    with suppress(KeyError):
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    return f"[{name}]"
