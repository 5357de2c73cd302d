"""Names for the array types that the packages pass to each other."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Codes = NDArray[np.int8]
Flags = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]


def any_in_row(flags: Flags) -> Flags:
    return cast(Flags, flags.any(axis=1))
