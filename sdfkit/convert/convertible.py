"""`Convertible`: the methods of `Shape` that turn it into a mesh, outlines, a texture or a measure.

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

    from .measures import SurfacePoints
    from .mesh import Mesh
    from .textures import TextureMapping


class Convertible(ABC):
    @property
    @abstractmethod
    def field(self) -> Field: ...

    def mesh(
        self,
        *,
        tolerance: float | None = None,
        resolution: int | None = None,
        bounds: BoundsLike | None = None,
        executor: "Executor | None" = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> "Mesh":
        """A watertight mesh with sharp edges kept, no farther than `tolerance` from the surface.

        The default is 0.05% of the longest side. Faces are small only where the shape or its paint
        needs that. With `resolution`, they come instead from a grid of that many cells along the
        longest side. `bounds`, as (lo, hi), crops the shape to a box first. An `executor` takes
        the blocks of that grid, or the search for small features.
        """
        from .exporting import to_mesh

        settings = self.field.settings(params, time)
        return to_mesh(self.field, settings, tolerance, resolution, bounds, executor)

    def volume(
        self,
        *,
        bounds: BoundsLike | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> float:
        """The volume, or in 2D the area. An empty shape has 0."""
        from .measures import content_of

        return content_of("volume", self.field, self.field.settings(params, time), bounds)

    def area(
        self,
        *,
        bounds: BoundsLike | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> float:
        """The area of the surface, or the area that a 2D shape covers. An empty shape has 0."""
        from .measures import boundary_of, content_of

        measure = content_of if self.field.dim == 2 else boundary_of
        return measure("area", self.field, self.field.settings(params, time), bounds)

    def perimeter(
        self,
        *,
        bounds: BoundsLike | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> float:
        """The length of a 2D shape's outlines, with those of its holes. An empty shape has 0."""
        from .measures import boundary_of

        if self.field.dim != 2:
            raise ValueError("perimeter needs a 2D shape. Take a slice of this one, or its area")
        return boundary_of("perimeter", self.field, self.field.settings(params, time), bounds)

    def sample(
        self,
        count: int,
        seed: int = 0,
        *,
        bounds: BoundsLike | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> "SurfacePoints":
        """Random `.points`, spread evenly over the surface or the outline, and their `.normals`."""
        from .measures import samples_of

        return samples_of(self.field, self.field.settings(params, time), bounds, count, seed)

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
        from .writers.svg import save_svg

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
