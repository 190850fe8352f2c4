"""A bounded memory of the spellings met so far, so that each is split and looked up once."""

import sys
import threading
from collections.abc import Callable, Iterable

import numpy as np

from kg.text.terms import fold
from kg.text.tokens import LONGEST_WORD, plain
from kg.text.words import WORD, Reader, pack

CAPACITY = 130_000
"""Spellings remembered, at about 300 bytes each. A call that finds more starts afresh."""


class _Memo(dict[str, bytes]):
    def __init__(self, compute: Callable[[str], bytes]) -> None:
        self._compute = compute

    def __missing__(self, spelling: str) -> bytes:
        value = self._compute(spelling)
        if len(spelling) <= LONGEST_WORD:
            self[spelling] = value
        return value


class Vocabulary:
    """Turns spellings into positions in a table of `WORD` records. A record, once written, never changes."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._lock = threading.Lock()
        self._chunks = _Memo(self._split)
        self._tokens = _Memo(self._add)
        self._forget()

    def of_chunks(self, chunks: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """The table, and the position of each token of these stretches between spaces."""
        return self._encode(self._chunks, chunks)

    def of_tokens(self, tokens: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """The table, and one position for each token."""
        return self._encode(self._tokens, tokens)

    def _encode(self, memo: _Memo, spellings: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        with self._lock:
            if max(self._size, len(self._chunks)) > CAPACITY:
                self._forget()
            positions = b"".join(map(memo.__getitem__, spellings))
            return self._table, np.frombuffer(positions, np.int32)

    def _forget(self) -> None:
        self._chunks.clear()
        self._tokens.clear()
        self._size = 0
        self._move_to(np.empty(4096, WORD))

    def _move_to(self, table: np.ndarray) -> None:
        self._table, self._bytes = table, table.view(np.uint8).data

    def _split(self, chunk: str) -> bytes:
        if chunk.isascii() and chunk.isalpha():
            return self._tokens[chunk]
        return b"".join(map(self._tokens.__getitem__, self._reader.split(plain(chunk))))

    def _add(self, token: str) -> bytes:
        position, width = self._size, WORD.itemsize
        if position == len(self._table):
            written = self._bytes
            self._move_to(np.empty(2 * position, WORD))
            self._bytes[: len(written)] = written
        folded = token.lower() if token.isascii() and token.isalpha() else fold(token)
        record = pack(token, folded, self._reader.read(plain(token), folded))
        self._bytes[position * width : (position + 1) * width] = record
        self._size += 1
        return position.to_bytes(4, sys.byteorder)
