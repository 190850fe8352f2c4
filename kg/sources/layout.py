"""Telling a page that has no senses from a page whose layout is not understood."""

from kg.errors import InputError
from kg.sources import Request


class UnreadableError(ValueError):
    """A page is laid out in a way that the parser does not know, so it says nothing about its senses."""


def require_mostly_read(request: Request, read: int) -> None:
    if len(request.unread) > read:
        raise InputError(
            f"{request.path}: no definition could be read in {len(request.unread):,} of "
            f"{len(request.unread) + read:,} pages, such as {min(request.unread)!r}; nothing was removed. "
            f"Check that it holds {request.source.name} pages, or upgrade sensegraph if their layout is new"
        )
