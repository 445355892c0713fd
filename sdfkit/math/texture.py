"""`Texture`: a picture or a grid of numbers that formulas read at any point."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ..backends.runner import Backend
from ..formula import Evaluator, Formula, define
from ..lang import build
from ..lang.aliases import FloatLike, VectorLike
from ..lang.errors import formula_error
from ..lang.graph import ExprNode
from ..lang.hints import Float, Vec2, Vec4
from ..lang.inputs import TextureFilter, TextureWrap
from ..lang.opcodes import SAMPLE
from ..lang.types import FLOAT, vector
from ..lang.value import Value
from ..support.files import PathLike, reading
from ..support.images import read_image
from ..support.mipmaps import Texels
from ..support.pyglm import as_array
from .texture_lookup import FilteredTexture

MAX_TEXELS = 2**25  # 8,192 x 4,096; with its mipmaps, it still fits a table on any GL driver


class Texture:
    """An image file, a Pillow image, or an array of shape (height, width) or (height, width, 1-4).

    `texture(uv)` is a Vec4 of red, green, blue and alpha, with (0, 0) at the bottom left corner and
    (1, 1) at the top right. In an array, row 0 is the top, and uint8 and uint16 run from 0 to 1.

    `wrap` is "repeat", "clamp" or "mirror". A "linear" `filter` blends texels, and uses mipmaps in
    a picture; "nearest" gives single texels. With `color` the numbers are sRGB and alpha, so that
    mipmaps keep their brightness and edges get no dark fringe. Without it each channel is plain
    data. By default, 8-bit texels and those with alpha are colours. `name` is that of the sampler
    in exported shaders.
    """

    def __init__(
        self,
        source: PathLike | Image.Image | ArrayLike,
        wrap: TextureWrap = "repeat",
        filter: TextureFilter = "linear",
        *,
        color: bool | None = None,
        name: str = "",
    ) -> None:
        for option, given, kind in (("wrap", wrap, TextureWrap), ("filter", filter, TextureFilter)):
            if given not in get_args(kind):
                choices = ", ".join(map(repr, get_args(kind)))
                raise ValueError(f"Texture: {option} must be one of {choices}, got {given!r}")
        if isinstance(source, str | os.PathLike):
            name = name or Path(source).stem
            with reading(source, "an image") as file:
                source = _array_of(read_image(file))
        texels = _checked(_array_of(source) if isinstance(source, Image.Image) else source)
        is_in_range = texels.dtype == np.uint8 or 0 <= texels.min() <= texels.max() <= 1
        if color and not is_in_range:
            raise ValueError("Texture: with color=True, floats must be from 0 to 1")
        if color is None:
            color = is_in_range and (texels.dtype == np.uint8 or texels.shape[2] == 4)
        self._input = FilteredTexture(name or "image", texels, wrap, filter, color)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in texels."""
        return self._input.size

    @property
    def evaluator(self) -> Evaluator:
        """With this it counts as a formula of uv, such as a layer's fill."""
        return self._formulas[0].evaluator

    def __call__(
        self, uv: VectorLike, level: FloatLike | None = None, *, backend: Backend | None = None
    ) -> Any:
        """The texture at uv. A mip `level` of 0 is the full size, and each next one is half of it.

        Without a level, a picture chooses it by the size of its pixels, and all else reads level 0.
        """
        if level is None:
            return self._formulas[0](uv, backend=backend)
        return self._formulas[1](uv, level, backend=backend)

    @cached_property
    def _formulas(self) -> list[Formula[..., Any]]:
        def sample(uv: Any, *level: Any) -> Vec4:
            if not build.as_node(uv).type.shape:  # it would fill a Vec2
                raise formula_error(
                    "a texture's uv must be a vec2, not one number. Write texture(sk.vec2(u, v))"
                )
            has_mipmaps = self._input.filter == "linear"
            levels = [
                build.coerce(each, FLOAT, "level") for each in (level if has_mipmaps else [0])
            ]
            args = (build.coerce(uv, vector(2), "a texture's uv"), *levels)
            return Value(ExprNode(SAMPLE, vector(4), args, self._input))

        def anywhere(uv: Vec2) -> Vec4:
            return sample(uv)

        def at_level(uv: Vec2, level: Float) -> Vec4:
            return sample(uv, level)

        name = f"sample_{self._input.name}"
        return [define(body, name=name, inline=True) for body in (anywhere, at_level)]

    def __getstate__(self) -> dict[str, Any]:
        return {"_input": self._input}

    def __repr__(self) -> str:
        spec = self._input
        return "<Texture {!r}, {} x {}>".format(spec.name, *spec.size)


def _array_of(image: Image.Image) -> Texels:
    if image.mode.startswith("I"):  # Pillow's modes for 16-bit grey
        return np.asarray(image).clip(0, np.uint16(2**16 - 1)).astype(np.uint16)
    if image.mode in ("L", "F") and not image.has_transparency_data:
        return np.asarray(image)
    return np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))


def _checked(source: ArrayLike) -> Texels:
    """A copy with 1, 3 or 4 channels of uint8 or floats, and the bottom row first."""
    array = as_array(source)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"Texture takes a path, an image or an array of numbers, got {source!r}")
    if array.ndim < 2 or array.shape[2:] not in ((), (1,), (2,), (3,), (4,)):
        raise ValueError(
            "Texture: an array must have shape (height, width) or (height, width, 1 to 4), "
            f"got {array.shape}"
        )
    height, width = array.shape[:2]
    if not 0 < width * height <= MAX_TEXELS:
        raise ValueError(f"a texture has 1 to {MAX_TEXELS:,} texels, got {width:,} x {height:,}")
    array = np.atleast_3d(array)[::-1]
    if array.shape[2] == 2:  # grey and alpha
        array = array[..., [0, 0, 0, 1]]
    if array.dtype == np.uint8:
        return array.copy()
    if array.dtype.kind == "u" and array.itemsize == 2:
        return array.astype(np.float32, "C") / (2**16 - 1)
    if array.dtype.kind in "iu" and not 0 <= array.min() <= array.max() <= 1:
        raise ValueError(
            f"Texture: {array.dtype} has no known range. Convert it to uint8, uint16 or floats"
        )
    if not np.isfinite(array).all():
        raise ValueError("Texture: the array must be finite")
    return array.astype(np.float64 if array.dtype == np.float64 else np.float32, "C")
