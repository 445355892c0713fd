"""`load_svg`: the silhouette of an SVG drawing.

usvg, the front end of resvg, resolves what the drawing means. It comes inside Typst, which writes
the result as a PDF of paths, clips and masks. Skia outlines strokes, and Manifold combines areas.
"""

import numpy as np

from ...shape import Shape
from ...support.files import PathLike, extra, reading
from .document import INSTALL_ADVICE, parsed


def load_svg(path: PathLike, *, width: float | None = None, crop: bool = True) -> Shape:
    """The 2D shape of all that a drawing paints, whatever the colour.

    It is in the drawing's own units with y turned up. With `width`, the shape is scaled to that
    and centred. What lies off the page is cut away, as in a viewer, unless `crop` is false.
    """
    if width is not None and not 0 < width < np.inf:
        raise ValueError(f"load_svg: width must be above 0, got {width}")
    for library in ("typst", "pathops", "manifold3d"):
        extra(library, advice=INSTALL_ADVICE)
    from .silhouette import silhouette

    with reading(path, "an SVG drawing") as file:
        shape = Shape(silhouette(parsed(file), crop))
    lo, hi = shape.bounds
    return shape if width is None else shape.translate(-(lo + hi) / 2).scale(width / (hi - lo)[0])
