"""Annotations for the public functions and classes that are not formulas."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .value import Value

FloatArray: TypeAlias = NDArray[np.float64]
IntArray: TypeAlias = NDArray[np.int64]

# Each of these may also be a Param, or an expression in Params and `sk.time`.
FloatLike: TypeAlias = float | np.floating | np.integer | Value
VectorLike: TypeAlias = FloatLike | Iterable["VectorLike"]
ColorLike: TypeAlias = str | VectorLike  # sRGB from 0 to 1, a hex string or a CSS name
