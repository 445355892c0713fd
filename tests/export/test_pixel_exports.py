"""Exported screen derivatives and samplers, run by drivers, give what sdfkit's formulas do."""

import numpy as np
import pytest
from shader_runners import LANGUAGES, draw

import sdfkit as sk
from sdfkit.lang.pixels import at_pixel

SIDE = 32
TEXELS = np.random.default_rng(0).integers(0, 256, (16, 8, 4), np.uint8)


def exported_and_exact(language, formula):
    """A formula of the pixel's position, as the hardware draws it and as sdfkit computes it."""

    @sk.function
    def shade(pixel: sk.Vec2) -> sk.Vec4:
        return formula(pixel)

    @sk.function
    def exact(pixel: sk.Vec2):
        return at_pixel(shade, pixel, (1, 0), (0, 1))

    source = sk.to_shader(shade, language=language)
    centers = np.stack(np.meshgrid(*[np.arange(SIDE) + 0.5] * 2), axis=-1)
    return draw(language, source, "color = shade(pixel);", (SIDE, SIDE)), exact(centers)


@pytest.mark.parametrize("language", LANGUAGES)
def test_derivatives_are_right_where_neighbouring_pixels_part(language):
    def formula(pixel):
        p = sk.vec2(pixel.x + 2 * pixel.y, pixel.y) / SIDE
        total = sk.vec4(sk.dfdx(p.x), sk.dfdy(p.x), sk.fwidth(-p.y), 0)
        if (pixel.x + pixel.y) % 2 < 1:
            return total
        for i in range(sk.to_int(pixel.x) % 3):
            p = sk.sin(p.yx * (i + 1)) * p
            total += sk.vec4(sk.dfdx(p), sk.dfdy(p))
        return total

    np.testing.assert_allclose(*exported_and_exact(language, formula), atol=1e-4)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("wrap", "filter"), [("repeat", "linear"), ("clamp", "nearest"), ("clamp", "linear")]
)
def test_a_sampler_reads_what_a_texture_does(language, wrap, filter):
    image = sk.Texture(TEXELS, wrap, filter, color=False)

    def formula(pixel):
        uv = pixel / 16 - 0.43
        if pixel.x % 3 < 1:
            return image(uv * 4)  # two levels down
        return image(uv) if pixel.y < 20 else image(uv, level=1)

    np.testing.assert_allclose(*exported_and_exact(language, formula), atol=0.01)


def test_a_sprite_is_a_sampler():
    sprite = sk.Texture(np.tile(TEXELS | 1, (4, 8, 1)), name="sprite")
    source = sk.to_shader(lambda p: sprite(p))
    assert len(source) < 200
    np.testing.assert_array_equal(source.images["sprite"], np.tile(TEXELS | 1, (4, 8, 1)))
