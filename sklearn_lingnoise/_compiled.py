"""The one way in which this package compiles a function with numba."""

from collections.abc import Callable
from typing import Any

import numba

# Reordered sums and fused multiply-adds let loops use vector units; NaN still propagates.
_VECTOR_MATH = {"reassoc", "contract", "nsz", "arcp"}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile ``function`` on first use, keeping the machine code on disk where possible."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": _VECTOR_MATH}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the install nor the home folder can be written
        return numba.njit(**options)(function)
