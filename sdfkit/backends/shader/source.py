"""A shader's source, with the data that goes beside it."""

import os
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...gl.program import as_texels
from ...lang.inputs import Input
from ...support.files import replacing

Arrays = dict[str, NDArray[Any]]

_CHANNELS = {1: "R", 2: "RG", 4: "RGBA"}
_FORMATS = {"f": "32F", "i": "32I", "u": "32UI"}


class ShaderSource(str):
    """The source of a shader, as a string that also holds what the shader reads.

    `params` has each Param's default, and `tables` the texels of each table that is a texture, as
    an array of shape (height, width, channels). `images` has the pixels of each `Texture`, from the
    top row down. All go by the names that the source uses.
    """

    params: dict[str, Any]
    tables: Arrays
    images: Arrays

    def __new__(
        cls, text: str, params: dict[str, Any], tables: Arrays, images: Arrays
    ) -> "ShaderSource":
        source = super().__new__(cls, text)
        source.params, source.tables, source.images = params, tables, images
        return source

    def __getnewargs__(self) -> tuple[Any, ...]:
        return str(self), self.params, self.tables, self.images

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Writes the source, with its tables and images beside it, and returns the files' paths.

        For `hud.wgsl`, an 8-bit image `sprite` goes to `hud.sprite.png`. A table, or an image of
        floats, goes to a file such as `hud.table.bin`, which holds its 32-bit texels and no more.
        """
        path = Path(path)
        contents = {path: self.encode()}
        for name, texels in (self.tables | self.images).items():
            suffix, content = _encoded(texels)
            contents[path.with_name(f"{path.stem}.{name}{suffix}")] = content
        with ExitStack() as stack:  # no file is replaced until all are written
            for file, content in contents.items():
                stack.enter_context(replacing(file)).write_bytes(content)
        return list(contents)


def _encoded(texels: NDArray[Any]) -> tuple[str, bytes]:
    if texels.dtype != np.uint8:
        return ".bin", texels.astype(f"<{texels.dtype.kind}4").tobytes()
    from PIL import Image

    Image.fromarray(texels).save(stream := BytesIO(), "PNG")
    return ".png", stream.getvalue()


def table_texels(table: Input) -> NDArray[Any]:
    """A table as a texture. Few APIs have one of three channels, so those become four."""
    return as_texels(table.default, table.type, 4 if table.type.size == 3 else 1)


def describe_texels(texels: NDArray[Any]) -> str:
    height, width, channels = texels.shape
    return f"{width} x {height} texels of {_CHANNELS[channels]}{_FORMATS[texels.dtype.kind]}"
