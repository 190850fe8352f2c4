"""Compiled kernels whose machine code is kept on disk, and read back from a read-only one."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from kg.settings import Settings

F = TypeVar("F", bound=Callable[..., Any])


class _Locator(caching.UserProvidedCacheLocator):
    """Numba's own locators reject a folder that they cannot write to, even to read from it."""

    def __init__(self, function: Any, source_file: str) -> None:
        self._py_file = source_file
        self._lineno = function.__code__.co_firstlineno
        folder = self.get_suitable_cache_subpath(source_file)
        self._cache_path = str(Path(Settings.from_env().home, "kernels", folder))

    @classmethod
    def from_function(cls, function: Any, source_file: str) -> "_Locator":
        return cls(function, source_file)


class _Store(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    """A cache that cannot be read or written costs a compilation, never an error."""

    _impl_class = _Store

    def load_overload(self, signature: Any, context: Any) -> Any:
        # The base class first loads all that the compiler needs, a quarter of a second that loading does not.
        rtsys.initialize(context)
        with contextlib.suppress(Exception):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, result)


def _compiled(function: F, nogil: bool) -> F:
    compiled: Any = numba.njit(nogil=nogil, error_model="numpy", fastmath={"reassoc", "contract"})(function)
    compiled._cache = _Cache(function)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile on first use and release the GIL. A kernel may call kernels of its own module only,
    because numba does not notice edits to other files."""
    return _compiled(function, nogil=True)


def atomic_kernel(function: F) -> F:
    """A kernel that keeps the GIL, so it may update shared arrays with no lock for a fork to inherit."""
    return _compiled(function, nogil=False)
