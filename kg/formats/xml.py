"""Streaming XML in constant memory. External entities and DTDs are never read."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from lxml import etree

from kg.errors import InputError, LimitError
from kg.formats.files import Advance, StrPath, megabytes, only_limits, open_binary

MAX_DEPTH = 256  # libxml2's own limit, which stays on because `huge_tree` is off
MAX_ELEMENT = 16 << 20


def iter_elements(
    path: StrPath,
    *tags: str,
    max_bytes: int | None = None,
    max_element: int = MAX_ELEMENT,
    advance: Advance | None = None,
) -> Iterator[Any]:
    """Yield each outermost lxml element named in `tags`, in any namespace, as it closes.

    Use it before asking for the next: it is then emptied, and all before it is dropped. Its ancestors
    keep their attributes. No more than `max_element` bytes may pass between one and the next.
    """
    wanted = [f"{{*}}{tag}" for tag in tags]
    # `collect_ids=False` must not be added: it makes libxml2 load an external DTD.
    parser = etree.XMLPullParser(
        tag=wanted,
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    held = 0
    with open_binary(path, max_bytes=max_bytes, max_line=None, advance=advance) as stream:
        while True:
            chunk = stream.read1()
            failure = _feed(parser, chunk, path)
            if failure and not chunk:  # the parser would now close an element that was cut short
                raise failure
            held += len(chunk)
            for _, element in parser.read_events():
                if next(element.iterancestors(wanted), None) is None:
                    yield element
                    _forget(element)
                    held = 0
            if failure:
                raise failure
            if not chunk:
                return
            if held > max_element:
                raise LimitError(
                    f"{path}: no <{'> or <'.join(tags)}> ends within the limit of {megabytes(max_element)}; "
                    "check that it is the right kind of file"
                )


def check_limits(path: StrPath, *tags: str) -> None:
    """For a file that another parser, with no limits of its own, will read and report any damage of."""
    with only_limits():
        deque(iter_elements(path, *tags), maxlen=0)


def _feed(parser: Any, chunk: bytes, path: StrPath) -> InputError | None:
    """Return the error instead of raising it, so that the elements before it are still delivered."""
    try:
        if chunk:
            parser.feed(chunk)
        else:
            parser.close()
    except etree.XMLSyntaxError as error:
        where = f"{path}, line {error.lineno or 1}"
        if "depth" in error.msg:
            return LimitError(f"{where}: XML nested past the limit of {MAX_DEPTH} levels; flatten it")
        if "XML_PARSE_HUGE" in error.msg:
            return LimitError(f"{where}: a text or attribute past the limit of 10 million bytes; split it")
        return InputError(f"{where}: not usable XML ({error.msg}); mend the file")
    return None


def _forget(element: Any) -> None:
    element.clear()
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent
