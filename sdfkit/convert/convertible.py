"""`Convertible`: the methods of `Shape` that turn it into a mesh, outlines or a texture.

They import the converters when they are called, because those load LLVM.
"""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from ..fields.analysis.grid import BoundsLike
from ..fields.field import Field
from ..lang.aliases import FloatArray
from ..lang.inputs import Params
from ..support.files import PathLike

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .mesh import Mesh
    from .textures import TextureMapping


class Convertible(ABC):
    @property
    @abstractmethod
    def field(self) -> Field: ...

    def mesh(
        self,
        *,
        resolution: int | None = None,
        bounds: BoundsLike | None = None,
        executor: "Executor | None" = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> "Mesh":
        """A watertight mesh with sharp edges kept, of `resolution` cells along the longest side.

        The default is 128, or up to 1,024 if thin walls need it. `bounds`, as (lo, hi), crops the
        shape to a box first. An `executor` meshes the blocks of the grid in parallel.
        """
        from .exporting import to_mesh

        return to_mesh(self.field, self.field.settings(params, time), resolution, bounds, executor)

    def outlines(
        self,
        *,
        resolution: int | None = None,
        bounds: BoundsLike | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> list[FloatArray]:
        """The closed loops of a 2D shape, with its corners kept. Holes run clockwise."""
        from .exporting import to_outlines

        return to_outlines(self.field, self.field.settings(params, time), resolution, bounds)

    def save_svg(
        self,
        path: PathLike,
        *,
        resolution: int | None = None,
        bounds: BoundsLike | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> None:
        """Writes a 2D shape's outlines as a drawing, in which one unit is a millimetre."""
        from .svg_writer import save_svg

        save_svg(
            self.outlines(resolution=resolution, bounds=bounds, params=params, time=time), path
        )

    def save_texture(
        self,
        path: PathLike,
        *,
        resolution: int = 256,
        bounds: BoundsLike | None = None,
        spread: float | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> "TextureMapping":
        """Writes the distances at the centres of texels, as a float32 .npy or a 16-bit .png.

        A .png is white from `spread` inside, grey on the surface and black from `spread` outside.
        In 3D it is a column of slices, from the lowest z down. This returns the texture's box and
        the spread, which an engine needs to read it.
        """
        from .textures import save_texture

        settings = self.field.settings(params, time)
        return save_texture(self.field, settings, path, resolution, bounds, spread)
