"""Writes outlines as an SVG drawing."""

from collections.abc import Sequence

import numpy as np

from ...lang.aliases import FloatArray
from ...support.files import PathLike, replacing


def save_svg(loops: Sequence[FloatArray], path: PathLike) -> None:
    """Writes closed loops as one path. A unit is a millimetre, as laser cutters expect."""
    points = np.vstack(loops) * (1, -1)
    (left, top), (width, height) = points.min(axis=0), np.ptp(points, axis=0)
    data = "\n".join("M" + " ".join(f"{x:.9g},{-y:.9g}" for x, y in loop) + "Z" for loop in loops)
    box = " ".join(f"{each:.9g}" for each in (left, top, width, height))
    size = f'width="{width:.9g}mm" height="{height:.9g}mm" viewBox="{box}"'
    with replacing(path) as draft:
        draft.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" {size}>\n<path d="{data}"/>\n</svg>\n'
        )
