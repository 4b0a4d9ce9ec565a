"""The one numba decorator, and the cache of what it compiles."""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import llvmlite
import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _library_digest() -> bytes:
    """Hash the whole library, since a kernel compiles in other files' code and constants."""
    digest = hashlib.sha256(f"{numba.__version__} {llvmlite.__version__}".encode())
    for path in sorted(Path(__file__).parents[1].rglob("[!.]*.py")):
        digest.update(path.read_bytes())
    return digest.digest()


_LIBRARY_DIGEST = _library_digest()


class _CheckedFiles:
    """Stores each compiled signature in one file, which is used only if its checksum holds.

    numba's own store has no checksum, and writes its index first. If the disk then fills, the
    index points to the code of an older version.
    """

    def __init__(self, stem: str) -> None:
        self._stem = stem

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def _checksum(self, key: object, code: bytes) -> bytes:
        return hashlib.sha256(_LIBRARY_DIGEST + repr(key).encode() + code).hexdigest().encode()

    def load(self, key: object) -> object:
        checksum, _, code = self._path(key).read_bytes().partition(b"\n")
        return pickle.loads(code) if checksum == self._checksum(key, code) else None

    def save(self, key: object, compiled: object) -> None:
        code = dumps(compiled)
        path = self._path(key)
        try:
            path.write_bytes(self._checksum(key, code) + b"\n" + code)
        except OSError:
            path.unlink()  # on a full disk, leave the space to the outputs


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, except that a file that cannot be read or written is compiled again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(os.path.join(self.cache_path, self._impl.filename_base))

    def load_overload(self, signature: object, context: object) -> object:
        """Return the compiled code for these argument types, or None if it is not cached.

        numba's own method first imports all of its compiler's implementations, and SciPy's BLAS
        with them, which slows the start of every command. Compiled code needs only numba's
        runtime. After a miss, the compiler imports the rest itself.
        """
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except OSError:
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, release the GIL, and cache the code if any folder is writable.

    Callers allocate the arrays, since allocating in a kernel multiplies its compile time.
    """
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # numba found no writable cache folder
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)
