"""Compiled shaders, with the Params and tables that they read."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..lang.inputs import Input
from ..lang.types import SINGLE, Type
from .context import GLError

if TYPE_CHECKING:
    import moderngl

LONGEST_ARRAY = 32  # rows; shorter tables are uniform arrays, as a shader may get just 16 textures
TABLE_WIDTH = 4096  # texels; a longer table continues on the next line of its texture

# llvmpipe silently limits one shader invocation to 65,535 loop iterations in all. After that every
# loop runs only once, so a final loop that should run twice shows whether the limit was reached.
LOOP_CHECK = """\
uniform int sk_two_;

bool sk_loops_finished_() {
    int passes = 0;
    for (int i = 0; i < sk_two_; i++) passes += passes + 1;
    return passes == 3;
}
"""


class LoopLimitError(GLError):
    def __init__(self) -> None:
        super().__init__(
            "this OpenGL driver cut a long loop short (llvmpipe allows 65,535 passes for each "
            "element), or a `while` met its limit: use the 'native' back end"
        )


class _Upload(NamedTuple):
    rows: NDArray[Any]
    texture: "moderngl.Texture"


class GLProgram:
    """A linked shader program.

    `uniforms` gives the GLSL name of each Param or table, and `sources` go to moderngl's
    `Context.program`.
    """

    def __init__(
        self, context: "moderngl.Context", uniforms: Mapping[Input, str], **sources: Any
    ) -> None:
        import moderngl

        try:
            self.gl: Any = context.program(**sources)
        except moderngl.Error as error:
            raise GLError(f"the OpenGL driver refused a shader: {error}") from None
        self.context, self.uniforms = context, uniforms
        self._textures: dict[str, _Upload] = {}
        self.set("sk_two_", Type("int"), np.array(2))

    def bind(self, inputs: Sequence[Input], values: Sequence[NDArray[Any]]) -> None:
        """Sets the uniform of each input that the shader declares."""
        for each, value in zip(inputs, values, strict=True):
            if each in self.uniforms:
                self.set(self.uniforms[each], each.type, value)

    def set(self, name: str, type: Type, value: NDArray[Any]) -> None:
        """Sets one uniform. A long table is a texture, uploaded again only for a new array."""
        uniform = self.gl.get(name, None)
        if uniform is None:  # the driver removes unused uniforms
            return
        if not type.rows:
            uniform.write(as_gl(value.reshape(type.shape), type).tobytes())
            return
        if type.rows <= LONGEST_ARRAY:
            uniform.write(as_gl(value[: uniform.array_length], type.row).tobytes())
            return
        if name not in self._textures or self._textures[name].rows is not value:
            self._textures[name] = _Upload(value, self._upload(value, type))
        uniform.value = unit = list(self._textures).index(name)
        self._textures[name].texture.use(unit)

    def _upload(self, rows: NDArray[Any], type: Type) -> "moderngl.Texture":
        texels = as_texels(rows, type)
        height, width, channels = texels.shape
        format = texels.dtype.kind + "4"
        texture = self.context.texture((width, height), channels, texels, dtype=format)
        texture.filter = (self.context.NEAREST, self.context.NEAREST)
        return texture


def as_texels(rows: NDArray[Any], type: Type, least_channels: int = 1) -> NDArray[Any]:
    """A table as a texture of shape (height, width, channels). A wide row takes several texels."""
    values = rows.reshape(-1, min(type.size, 4))
    count, used = values.shape
    width, height = min(count, TABLE_WIDTH), -(-count // TABLE_WIDTH)
    texels = np.zeros((width * height, max(used, least_channels)), type.dtype(SINGLE))
    texels[:count, :used] = values
    return texels.reshape(height, width, -1)


def gl_dtype(type: Type) -> np.dtype[Any]:
    return np.dtype(np.int32) if type.kind == "bool" else type.dtype(SINGLE)


def as_gl(values: NDArray[Any], type: Type) -> NDArray[Any]:
    """Values as GL stores them: in 32 bits, and matrices by column."""
    return np.asarray(
        values.swapaxes(-1, -2) if type.is_matrix else values, gl_dtype(type), order="C"
    )
