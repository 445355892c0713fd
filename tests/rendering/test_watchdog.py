"""No draw lasts long enough for a driver's watchdog, on a GPU whose clock the tests supply."""

from itertools import pairwise

import numpy as np
import pytest
from helpers import assert_close
from shader_files import toy

import sdfkit as sk
from sdfkit.gl import watchdog

WATCHDOG_SECONDS = 2


@pytest.fixture
def slow_gpu(gl, monkeypatch):
    """Pixels in the top third of a target take 0.1 ms. It gives the times of all waits so far."""
    import moderngl

    now, waits = [0.0], [0.0]
    render, finish = moderngl.VertexArray.render, moderngl.Context.finish

    def timed_render(self, **options):
        _, bottom, width, height = self.ctx.fbo.scissor
        slow_rows = max(bottom + height - max(bottom, self.ctx.fbo.height * 2 // 3), 0)
        now[0] += width * (slow_rows * 1e-4 + height * 1e-9)
        render(self, **options)

    monkeypatch.setattr(moderngl.VertexArray, "render", timed_render)
    monkeypatch.setattr(
        moderngl.Context, "finish", lambda self: (finish(self), waits.append(now[0]))
    )
    monkeypatch.setattr(watchdog, "perf_counter", lambda: now[0])
    return lambda: [*waits, now[0]]


def longest(times):
    assert times[-1] > 2 * WATCHDOG_SECONDS
    return max(after - before for before, after in pairwise(times))


def test_a_slow_buffer_is_drawn_in_short_batches(draw, slow_gpu):
    files = {"a.glsl": toy("c = vec4(p / iResolution.xy, 0, 1);")}
    source = '#iChannel0 "file://a.glsl"\n' + toy("c = texelFetch(iChannel0, ivec2(p), 0);")
    x, y = np.meshgrid((np.arange(1000) + 0.5) / 1000, (np.arange(700)[::-1] + 0.5) / 700)
    assert_close(draw(source, (1000, 700), files), np.dstack([x, y, 0 * x]), 0.6 / 255)
    assert longest(slow_gpu()) < WATCHDOG_SECONDS / 2


def test_a_slow_scene_is_too(slow_gpu):
    images = [sk.render(sk.circle(1), size=(900, 280), backend=each) for each in ("gl", "native")]
    assert abs(np.asarray(images[0], int) - images[1]).max() <= 1
    assert longest(slow_gpu()) < WATCHDOG_SECONDS / 2


def test_a_formula_runs_in_batches(gl):
    points = np.random.default_rng(0).random((100_000, 3), np.float32)
    assert_close(sk.sphere(1)(points, backend="gl"), np.linalg.norm(points, axis=1) - 1, 1e-5)
