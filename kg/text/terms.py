"""One spelling and one number for each word, the same in every dictionary and on every machine."""

import unicodedata

from xxhash import xxh3_64_intdigest

_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "_": " ", "\u00ad": None})


def fold(form: str) -> str:
    """The spelling under which a word is stored: lower case, composed, plain apostrophes, single spaces."""
    return " ".join(unicodedata.normalize("NFC", form).translate(_PLAIN).lower().split())


def term(form: str) -> int:
    """A 64-bit hash of the folded spelling."""
    return xxh3_64_intdigest(fold(form).encode("utf-8", "surrogatepass"))
