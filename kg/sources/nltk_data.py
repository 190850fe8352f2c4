"""NLTK's corpora: the user's own copy, else NLTK's download, else conda-forge's package of the same data."""

import hashlib
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from kg.downloads import Download, fetch
from kg.errors import DownloadError
from kg.locks import exclusive
from kg.settings import Settings
from kg.sources import nltk_conda

ZIPS = {
    "wordnet": ("cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59", 10_775_600),
    "semcor": ("126fa2e829ab63edd5b3fd9de45ef1d60d6880e01e25abc55b5ac7918a824655", 4_397_021),
    "senseval": ("fbcb658b562969e47a19a45e04c452d874755d157db936d815ca391ca88bfdea", 2_151_350),
}


def corpus_path(settings: Settings, name: str) -> Path:
    """The folder that holds the plain files of `wordnet`, `semcor` or `senseval`."""
    import nltk.data

    theirs = [Path(root, "corpora").expanduser() for root in nltk.data.path]
    for folder in theirs:
        if folder != _our_corpora(settings) and any((folder / name).glob("*")):
            return folder / name
    return cached_corpus(settings, name, [folder / f"{name}.zip" for folder in theirs])


def cached_corpus(settings: Settings, name: str, zips: Sequence[Path] = ()) -> Path:
    """Our own copy, made or repaired from the first of `zips` that opens, else from the network."""
    corpus = _our_corpora(settings) / name
    if not _is_whole(corpus):
        with exclusive(
            corpus.parent.with_name("unpack.lock"), "another kg command that is fetching NLTK's data"
        ):
            if not _is_whole(corpus):
                _obtain(corpus, zips)
    return corpus


def _our_corpora(settings: Settings) -> Path:
    return settings.cache / "nltk_data" / "corpora"


def _obtain(corpus: Path, zips: Sequence[Path]) -> None:
    if any(_unzip(archive, corpus) for archive in zips if archive.is_file()):
        return
    from nltk.downloader import Downloader

    url = f"{Downloader.DEFAULT_URL.rpartition('/')[0]}/packages/corpora/{corpus.name}.zip"
    archive = Download(url, corpus.parent.with_name(f"{corpus.name}.zip"), *ZIPS[corpus.name])
    try:
        fetch([archive], f"Downloading {corpus.name}", attempts=1)
    except DownloadError as first:
        try:
            _from_conda(corpus.parent)
        except DownloadError as second:
            raise DownloadError(
                f"{second}. NLTK's own copy failed too ({str(first).partition(';')[0]}). Without a network, "
                f"put corpora/{corpus.name}.zip in a folder that NLTK_DATA names"
            ) from second
    else:
        _unzip(archive.path, corpus)
        archive.path.unlink()


def _unzip(archive: Path, corpus: Path) -> bool:
    try:
        with ZipFile(archive) as zipped, _draft_of(corpus) as draft:
            zipped.extractall(draft.parent)
    except (BadZipFile, zlib.error, FileNotFoundError):
        return False
    return True


def _from_conda(corpora: Path) -> None:
    """The package is large, so every corpus is taken from it at once."""
    package = nltk_conda.download(corpora.parent)
    for name in ZIPS:
        if not _is_whole(corpora / name):
            with _draft_of(corpora / name) as draft:
                nltk_conda.extract(package, name, draft)
    package.unlink()


@contextmanager
def _draft_of(corpus: Path) -> Iterator[Path]:
    drafts = corpus.parent.with_name("unpacking")
    shutil.rmtree(drafts, ignore_errors=True)
    yield drafts / corpus.name
    corpus.parent.mkdir(exist_ok=True)
    shutil.rmtree(corpus, ignore_errors=True)
    (drafts / corpus.name).rename(corpus)
    for path in corpus.parent.parent, corpus.parent, corpus, *corpus.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)  # NLTK refuses data that a group may write
    corpus.with_suffix(".sha256").write_bytes(_digest(corpus))


def _is_whole(corpus: Path) -> bool:
    seal = corpus.with_suffix(".sha256")
    return seal.exists() and seal.read_bytes() == _digest(corpus)


def _digest(corpus: Path) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, corpus.rglob("*"))):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest().encode()
