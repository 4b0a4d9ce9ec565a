"""The one numba decorator."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

# numba imports scipy.linalg only to see whether there is a BLAS, which no kernel uses. Hiding it
# for that moment takes a tenth of a second off the start of every command.
_BLAS = "scipy.linalg.cython_blas"
if _BLAS not in sys.modules:
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        import numba.np.arraymath
    finally:
        del sys.modules[_BLAS]

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache the code if any folder is writable.

    Callers allocate the arrays, since allocating in a kernel multiplies its compile time.
    A kernel calls only kernels of its own file: numba's cache misses edits to other files.
    """
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # numba found no writable cache folder
        return cast(Function, numba.njit(**_OPTIONS)(function))
