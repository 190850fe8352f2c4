import bz2
import hashlib
import random
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import nltk.data
import pytest
from nltk.downloader import Downloader

from kg.downloads import Download, fetch
from kg.errors import DownloadError
from kg.settings import Settings
from kg.sources import nltk_conda, nltk_data


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "site"
    (folder / "packages" / "corpora").mkdir(parents=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def pin(path):
    return hashlib.sha256(path.read_bytes()).hexdigest(), path.stat().st_size


def write_zip(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w") as archive:
        archive.writestr("wordnet/data.noun", "dog")
    return path


def test_a_damaged_file_is_fetched_again_and_a_wrong_one_is_never_kept(site, tmp_path):
    folder, url = site
    (folder / "a").write_bytes(b"right")
    item = Download(f"{url}/a", tmp_path / "cache" / "a", *pin(folder / "a"))
    fetch([item], "a")
    item.path.write_bytes(b"rigth")
    fetch([item], "a")
    assert item.path.read_bytes() == b"right"
    (folder / "a").write_bytes(b"wrong")
    fetch([item], "a")
    item.path.unlink()
    with pytest.raises(DownloadError, match="SHA-256"):
        fetch([item], "a")
    with pytest.raises(DownloadError, match="HTTP 404"):
        fetch([item._replace(url=f"{url}/gone")], "a")
    assert not list(item.path.parent.glob("a*"))


@pytest.fixture
def offline(site, tmp_path, monkeypatch):
    """Settings with an empty cache, an empty NLTK path, and the loopback site for NLTK's."""
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "theirs")])
    monkeypatch.setattr(Downloader, "DEFAULT_URL", f"{site[1]}/index.xml")
    monkeypatch.setattr("rattler.Channel.base_url", site[1])
    return Settings(tmp_path / "home", tmp_path / "cache")


def test_the_users_own_corpus_is_used_zipped_or_not(offline, tmp_path):
    archive = write_zip(tmp_path / "theirs" / "corpora" / "wordnet.zip")
    (nltk_data.corpus_path(offline, "wordnet") / "data.noun").write_text("damaged")
    assert (nltk_data.corpus_path(offline, "wordnet") / "data.noun").read_text() == "dog"
    with ZipFile(archive) as zipped:
        zipped.extractall(archive.parent)
    assert nltk_data.corpus_path(offline, "wordnet") == archive.with_suffix("")


def test_nltks_site_comes_next(offline, site, monkeypatch):
    with pytest.raises(DownloadError, match="NLTK_DATA"):
        nltk_data.corpus_path(offline, "wordnet")
    archive = write_zip(site[0] / "packages" / "corpora" / "wordnet.zip")
    monkeypatch.setitem(nltk_data.ZIPS, "wordnet", pin(archive))
    assert (nltk_data.corpus_path(offline, "wordnet") / "data.noun").read_text() == "dog"


def test_a_bzip2_block_is_read_alone(tmp_path):
    content = random.Random(0).randbytes(250_000)
    packed = bz2.compress(content, 1)
    (tmp_path / "a.bz2").write_bytes(packed)
    bits, magic = f"{int.from_bytes(packed):0{len(packed) * 8}b}", f"{0x314159265359:048b}"
    second = bits.index(magic, 33)
    middle = nltk_conda.read_blocks(tmp_path / "a.bz2", second, bits.index(magic, second + 1))
    assert len(middle) > 90_000 and content.index(middle) > 90_000
