"""CILI's map from interlingual ids to WordNet 3.0. It adds no entries, only `Sense.ili`."""

import re
from pathlib import Path

from kg.errors import InputError
from kg.formats.tables import read_rows


def read_map(path: Path) -> dict[str, str]:
    """The interlingual id for each of WordNet's local ids. Rows above the first pair are headings."""
    found: dict[str, str] = {}
    for line, cells in read_rows(path):
        row = " ".join(cells).lower()
        ili, synset = re.search(r"\bi\d+\b", row), re.search(r"\b(\d{8})-([nvars])\b", row)
        if ili and synset:
            found[f"{synset[1]}-{synset[2].replace('s', 'a')}"] = ili[0]
        elif found:
            raise InputError(
                f"{path}, line {line}: not an id and a synset, like 'i1 00001740-a'; mend the row"
            )
    if not found:
        raise InputError(f"{path} has no row like 'i1 00001740-a'; give CILI's ili-map-pwn30.tab")
    return found
