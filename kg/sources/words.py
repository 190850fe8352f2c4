"""The list of words that `--words` names."""

from pathlib import Path

from kg.errors import InputError
from kg.formats.files import open_text


def read_words(path: Path) -> set[str]:
    """One word or phrase a line, spelt as given. `ice_cream` is `ice cream`; `#` begins a comment line."""
    with open_text(path) as lines:
        words = {" ".join(line.replace("_", " ").split()) for line in lines}
    words = {word for word in words if word and not word.startswith("#")}
    if not words:
        raise InputError(f"{path} lists no words; write one on each line")
    return words
