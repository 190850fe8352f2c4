"""Corpora out of conda-forge's `nltk_data` package, for where NLTK's own site is out of reach.

The package unpacks to 3.5 GB, with the files wanted scattered through it. A bzip2 stream is a row of blocks
that can be read alone, so nltk_conda.tsv (from scripts/index_nltk_data.py) says which blocks hold each file.
"""

import bz2
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kg.downloads import Download, fetch
from kg.progress import track

PACKAGE = "nltk_data-2022.05.27-ha770c72_0.tar.bz2"
SHA256 = "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e"
SIZE = 495_905_255
INDEX = Path(__file__).with_suffix(".tsv")


def download(folder: Path) -> Path:
    from rattler import Channel

    url = f"{Channel('conda-forge').base_url.rstrip('/')}/linux-64/{PACKAGE}"
    fetch([Download(url, folder / PACKAGE, SHA256, SIZE)], "Downloading NLTK's data")
    return folder / PACKAGE


def extract(package: Path, corpus: str, target: Path) -> None:
    def write(line: str) -> None:
        name, *numbers = line.split("\t")
        first_bit, end_bit, skip, size = map(int, numbers)
        path = target / name.partition("/")[2]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(read_blocks(package, first_bit, end_bit)[skip : skip + size])

    lines = [line for line in INDEX.read_text("utf-8").splitlines() if line.startswith(f"{corpus}/")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(track(pool.map(write, lines), f"Unpacking {corpus}", len(lines)))


def read_blocks(package: Path, first_bit: int, end_bit: int) -> bytes:
    """Decompress the blocks between two bit positions. Blocks do not begin on byte boundaries."""
    with package.open("rb") as file:
        file.seek(first_bit // 8)
        packed = file.read(end_bit // 8 - first_bit // 8 + 2)
    aligned = (int.from_bytes(packed) << first_bit % 8).to_bytes(len(packed) + 1)[1:-1]
    decompressor = bz2.BZ2Decompressor()
    parts = [decompressor.decompress(b"BZh9" + aligned)]
    while parts[-1]:
        parts.append(decompressor.decompress(b""))
    return b"".join(parts)
