"""`WindowRenderer`: draws a still into the window's canvas, and never waits for a shader.

A scene starts natively, which needs no compile. On a GPU it moves to GL once it has lasted a moment
and its shader has been compiled in the background.
"""

from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ..gl.context import GLError
from ..gl.precompiling import precompile
from ..gl.program import LoopLimitError
from ..jit.background import BackgroundJob
from ..lang.inputs import Settings
from ..rendering.drawable import StillDrawable, TileRenderer
from ..rendering.picture import Picture
from ..rendering.targets import FULLSCREEN_TRIANGLE
from ..rendering.tiles import Viewport

if TYPE_CHECKING:
    import moderngl

_SETTLING_SECONDS = 0.25  # a scene that is edited more often than this never repays a shader


class WindowRenderer:
    def __init__(self, context: "moderngl.Context", still: StillDrawable) -> None:
        self._context, self.still, self._start = context, still, perf_counter()
        self._job: BackgroundJob | None = None
        self._wants_gl = still.runs_natively and still.prefers_gl(context)
        self._gl: TileRenderer | None = None if still.runs_natively else still.gl_renderer(context)

    @property
    def is_on_gl(self) -> bool:
        return self._gl is not None

    def advance(self) -> None:
        """Takes the next step toward GL that needs no waiting. It is called for each frame."""
        if not self._wants_gl or perf_counter() - self._start < _SETTLING_SECONDS:
            return
        assert isinstance(self.still, Picture)
        if self._job is None:
            self._job = precompile(FULLSCREEN_TRIANGLE, self.still.fragment_shader.source)
        elif self._job.is_done:
            self._wants_gl = False
            with suppress(GLError):
                self._gl = self.still.gl_renderer(self._context)

    def draw(self, target: "moderngl.Framebuffer", region: Viewport, values: Settings) -> None:
        if self._gl:
            try:
                return self._gl.draw(target, region, (0, 0), values)
            except LoopLimitError:
                self._gl = None
        texture: Any = target.color_attachments[0]
        for tile in region.tiles():
            texture.write(self.still.render_natively(tile, values), tile)
        return None
