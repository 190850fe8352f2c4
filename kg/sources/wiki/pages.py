"""A wiki page, whether it came from a dump or from the Action API."""

from typing import NamedTuple
from urllib.parse import quote


class Page(NamedTuple):
    title: str
    revision: str
    text: str
    redirect: str | None = None


def page_url(site: str, title: str) -> str:
    return f"{site}/wiki/{quote(title.replace(' ', '_'), safe='/:(),')}"
