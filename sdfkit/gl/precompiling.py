"""Has another process compile a shader, which leaves it in the driver's own cache on disk.

moderngl holds the GIL while the driver compiles, so a thread could not do this beside frames.
"""

from functools import partial
from typing import TYPE_CHECKING

from ..jit.background import BackgroundJob, BackgroundQueue
from .context import with_context

if TYPE_CHECKING:
    import moderngl

_queue = BackgroundQueue(is_essential=False)


def precompile(vertex_shader: str, fragment_shader: str) -> BackgroundJob:
    """Once the job is done, compiling the same sources is as quick as the driver can make it."""
    job = BackgroundJob(
        partial(with_context, partial(_draw_a_pixel, vertex_shader, fragment_shader))
    )
    _queue.submit(job)
    return job


def _draw_a_pixel(vertex_shader: str, fragment_shader: str, context: "moderngl.Context") -> None:
    """Some drivers put off most of their work until the first draw."""
    program = context.program(vertex_shader=vertex_shader, fragment_shader=fragment_shader)
    context.simple_framebuffer((1, 1)).use()
    context.vertex_array(program, []).render(vertices=3)
    context.finish()
