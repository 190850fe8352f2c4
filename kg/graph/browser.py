"""Neo4j Browser with this project's style sheet and guide, and links that open it with a query ready."""

import hashlib
import shutil
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit
from zipfile import ZipFile, is_zipfile

from kg.graph import cypher, library
from kg.locks import exclusive

FOLDER = cypher.FOLDER / "browser"
USUAL_HTTP_PORT = 7474


def guide() -> str:
    from jinja2 import Template

    page = Template((FOLDER / "guide.html").read_text("utf-8"), autoescape=True)
    return page.render(queries=library.queries().values())


def with_our_pages(jar: Path) -> Path:
    """A copy of Browser's jar that also holds our pages: it loads nothing from any other origin."""
    pages = {"sensegraph.html": guide(), "sensegraph.grass": (FOLDER / "style.grass").read_text("utf-8")}
    copy = jar.with_name(f"sensegraph-{hashlib.sha256(repr(pages).encode()).hexdigest()[:12]}.jar")
    if is_zipfile(copy):
        return copy
    with exclusive(jar.with_name("copy.lock")):
        if not is_zipfile(copy):
            draft = Path(shutil.copyfile(jar, copy.with_suffix(".part")))
            with ZipFile(draft, "a") as archive:
                for name, text in pages.items():
                    archive.writestr(f"browser/{name}", text)
            draft.replace(copy)
    return copy


def link(uri: str, username: str, page: str | None, query: str) -> str:
    """Where `page` is not known, Browser is taken to be at its usual place on the host of `uri`."""
    server = urlsplit(uri)
    place = server.netloc.rpartition("@")[2]
    host = place.removesuffix(f":{server.port}")
    fields = {"connectURL": f"{server.scheme}://{quote(username)}@{place}", "cmd": "edit", "arg": query}
    return f"{page or f'http://{host}:{USUAL_HTTP_PORT}/browser/'}?{urlencode(fields, quote_via=quote)}"
