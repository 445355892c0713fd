"""Reads colours as users give them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .pyglm import as_array


def parse_color(color: Any, name: str = "color") -> NDArray[np.float64]:
    """sRGB from 0 to 1, from three floats, one grey level, a hex string or a CSS name."""
    if isinstance(color, str):
        from PIL import ImageColor

        try:
            return np.array(ImageColor.getrgb(color.strip())[:3]) / 255
        except ValueError:
            raise ValueError(
                f"{name} must be a CSS name or like '#ff8800', got {color!r}"
            ) from None
    channels = as_array(color, name).astype(float)
    if channels.shape not in ((), (3,)) or not np.all((channels >= 0) & (channels <= 1)):
        raise ValueError(f"{name} must be three numbers from 0 to 1, got {color!r}")
    return channels * np.ones(3)
