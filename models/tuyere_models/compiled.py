"""Numba compilation for recurrences, which cannot be written as whole-array operations."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Scalar loops over arrays that the caller allocates compile several times faster than array expressions."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
