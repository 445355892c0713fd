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


NOISE = sk.Texture(TEXELS, color=False, name="noise")


@sk.function
def cell(p: sk.Vec2):
    return sk.floor(p), sk.fract(p), p * 2


@sk.function
def slopes(p: sk.Vec2, shift: sk.Vec2) -> sk.Vec4:
    return sk.vec4(sk.dfdx(p + shift), sk.dfdy(p + shift))


@sk.function
def shifted(p: sk.Vec2, count: sk.Int) -> sk.Vec4:
    return slopes(p, sk.vec2(sk.to_float(count)))


def after_a_loop(p):
    while p.x > 1:
        p = p * 0.5 - 0.25
    return slopes(p, (0, 0))


def in_a_fixed_loop(p):
    def fold(i, q, total):
        return sk.fract(q * 1.5), total + slopes(q, (0, 0))

    return sk.loop(3, fold, p, sk.vec4(0))[1]


JUMPS = {
    "fract": lambda p: slopes(sk.fract(p), p),
    "floor": lambda p: sk.vec4(sk.fwidth(sk.floor(p)), sk.fwidth(p)),
    "mod": lambda p: sk.vec4(sk.fwidth(p % 0.7), sk.fwidth(p % 2)),
    "step and sign": lambda p: slopes(sk.step(1.3, p) + p, sk.sign(p - 2.1)),
    "choice": lambda p: slopes(p if p.x < p.y else 3 - p.yx, (0, 0)),
    "integer": lambda p: shifted(p, sk.to_int(p.x)),
    "several results": lambda p: slopes(*cell(p)[1:]) + slopes(cell(p)[0], p),
    "after a loop": after_a_loop,
    "in a fixed loop": in_a_fixed_loop,
    "tiles": lambda p: NOISE(sk.fract(p) / 4),
    "pixel art": lambda p: NOISE(sk.floor(p) * 0.37),
}


@pytest.mark.parametrize("language", ["glsl", "wgsl"])
@pytest.mark.parametrize("name", JUMPS)
def test_a_jump_leaves_no_seam(language, name):
    def formula(pixel):
        return JUMPS[name](sk.vec2(pixel.x + 0.31 * pixel.y, pixel.y) * 0.1371)

    np.testing.assert_allclose(*exported_and_exact(language, formula), atol=0.01)


def test_an_angle_has_no_seam():
    def formula(pixel):
        return sk.vec4(sk.fwidth(sk.atan2(pixel.y - 15, pixel.x - 40)))

    np.testing.assert_allclose(*exported_and_exact("glsl", formula), atol=1e-4)


def test_only_what_follows_a_jump_gets_the_chain_rule():
    def tiles(p: sk.Vec2):
        q = p * 3
        d = sk.normalize(p).x + sk.length(p)
        blurred = sk.loop(9, lambda i, total: total + NOISE(p + sk.to_float(i)), sk.vec4(0))
        return NOISE(sk.fract(q)) * sk.fwidth(d) + blurred

    source = sk.to_shader(tiles)
    assert "textureGrad(noise, fract(q), " in source
    assert "dFdx(q)" in source
    assert "fwidth(d)" in source
    assert "texture(noise, p + float(i))" in source


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_picks_the_same_side_between_two_texels(language):
    image = sk.Texture(TEXELS, filter="nearest", color=False)
    found, exact = exported_and_exact(language, lambda pixel: image((pixel - 0.5) / 16))
    np.testing.assert_allclose(found, exact, atol=1e-3)


def test_a_sprite_is_a_sampler():
    sprite = sk.Texture(np.tile(TEXELS | 1, (4, 8, 1)), name="sprite")
    source = sk.to_shader(lambda p: sprite(p))
    assert len(source) < 200
    np.testing.assert_array_equal(source.images["sprite"], np.tile(TEXELS | 1, (4, 8, 1)))
