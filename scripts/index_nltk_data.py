"""Renew kg/sources/nltk_conda.tsv: python scripts/index_nltk_data.py PACKAGE.tar.bz2. Takes four minutes."""

import sys
import tarfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from kg.sources.nltk_conda import INDEX, read_blocks
from kg.sources.nltk_data import ZIPS

BLOCK_MAGIC = 0x314159265359
CORPORA = "lib/nltk_data/corpora/"


def block_starts(packed: bytes) -> Iterator[int]:
    number = int.from_bytes(packed)
    for shift in range(8):
        shifted, at = (number << shift).to_bytes(len(packed) + 1)[1:], -1
        while (at := shifted.find(BLOCK_MAGIC.to_bytes(6), at + 1)) >= 0:
            yield at * 8 + shift


def main(package: Path) -> None:
    bits = sorted(block_starts(package.read_bytes()))
    # The last block is left out: it has no successor to end at, and holds nothing wanted.
    offsets = [0, *accumulate(len(read_blocks(package, *block)) for block in pairwise(bits))]
    with tarfile.open(package) as archive, INDEX.open("w", encoding="utf-8", newline="\n") as index:
        for member in archive:
            name = member.name.removeprefix(CORPORA)
            if member.isfile() and name.partition("/")[0] in ZIPS:
                first = bisect_right(offsets, member.offset_data) - 1
                end = bisect_left(offsets, member.offset_data + member.size)
                skip = member.offset_data - offsets[first]
                print(name, bits[first], bits[end], skip, member.size, sep="\t", file=index)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
