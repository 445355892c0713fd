"""glslViewer's buffers, pyramids, camera and defines."""

import sys

import numpy as np
import pytest
from helpers import assert_close
from PIL import ExifTags, Image
from shader_files import assert_color, png

import sdfkit as sk


def viewer(declarations, otherwise, **branches):
    """A shader that sets its colour to one expression or another, by the defines."""
    chain = "".join(f"#elif defined( {name} )\n{value}\n" for name, value in branches.items())
    return f"{declarations}\nvarying vec2 v_texcoord;\nvoid main() {{ gl_FragColor =\n#if 0\n{chain}#else\n{otherwise}\n#endif\n; }}"


def test_buffers_run_in_order_and_double_buffers_feed_back(draw):
    source = viewer(
        "uniform sampler2D u_buffer0, u_buffer1, u_doubleBuffer0;\n#define AT(t) texture2D(t, v_texcoord)",
        "vec4(AT(u_buffer1).r, AT(u_doubleBuffer0).r, 0, 255) / 255.0",
        DOUBLE_BUFFER_0="AT(u_doubleBuffer0) + AT(u_buffer1)",
        BUFFER_1="AT(u_buffer0) * 2.0",
        BUFFER_0="vec4(3)",
    )
    assert_color(draw(source, time=4 / 60) * 255, (6, 30, 0))


def test_a_comment_sizes_a_buffer_and_buffers_repeat(draw):
    source = viewer(
        "uniform sampler2D u_buffer0; // 0.5\nuniform sampler2D u_buffer1; // 7x3",
        "vec4(textureSize(u_buffer0, 0).x, textureSize(u_buffer1, 0).x, texture2D(u_buffer0, vec2(1.25)).r * 100.0, 255) / 255.0",
        BUFFER_0="vec4(v_texcoord.x)",
        BUFFER_1="vec4(0)",
    )
    assert_color(draw(source, (40, 8)) * 255, (20, 7, 25))


def test_postprocessing_reads_the_scene_which_is_laid_over_black(draw):
    source = viewer(
        "uniform sampler2D u_scene;",
        "vec4(1, 0.5, 0, 0.4)",
        POSTPROCESSING="vec4(texture2D(u_scene, v_texcoord).bgr, 1)",
    )
    assert_color(draw(source), (0, 0.2, 0.4))


@pytest.mark.parametrize("size", [(64, 64), (101, 37)])
def test_a_pyramid_fills_between_what_is_opaque(draw, size):
    source = viewer(
        "uniform sampler2D u_pyramid0;",
        "texture2D(u_pyramid0, v_texcoord)",
        PYRAMID_0="v_texcoord.x < 0.1 ? vec4(1, 0, 0, 1) : v_texcoord.x > 0.9 ? vec4(0, 0, 1, 1) : vec4(0)",
    )
    image = draw(source, size)
    assert_close(image.sum(axis=2), 1, 1.1 / 255)
    red = image[size[1] // 2, :, 0]
    assert red[0] > 0.95 and red[-1] < 0.05 and (np.diff(red) <= 0).all()
    assert 0.1 < red[size[0] // 2] < 0.9


def test_a_pyramid_of_ones_own(draw):
    source = viewer(
        "uniform sampler2D u_pyramid0, u_pyramidTex0, u_pyramidTex1; uniform bool u_pyramidUpscaling; uniform int u_pyramidDepth, u_pyramidTotalDepth;",
        "texture2D(u_pyramid0, v_texcoord)",
        PYRAMID_0="vec4(0, 0, 0, 1)",
        PYRAMID_ALGORITHM="u_pyramidUpscaling ? texture2D(u_pyramidTex1, v_texcoord) + vec4(0, u_pyramidDepth, u_pyramidTotalDepth, 0) / 255.0 : texture2D(u_pyramidTex0, v_texcoord) + vec4(1, 0, 0, 0) / 255.0",
    )
    assert_color(draw(source, (64, 32)) * 255, (4, 3 + 2 + 1, 4 * 4))


def test_older_names_of_a_pyramid(draw):
    source = viewer(
        "uniform sampler2D u_convolutionPyramid0; // as in old.png",
        "texture2D(u_convolutionPyramid0, v_texcoord)",
        CONVOLUTION_PYRAMID_0="vec4(0.2, 0.4, 0.6, 1)",
    )
    assert_color(draw(source, (16, 16)), (0.2, 0.4, 0.6))
    source = viewer(
        "uniform sampler2D u_convolutionPyramid0, u_convolutionPyramidTex0; uniform bool u_convolutionPyramidUpscaling;",
        "texture2D(u_convolutionPyramid0, v_texcoord)",
        CONVOLUTION_PYRAMID_0="vec4(0.2, 0.4, 0.6, 1)",
        CONVOLUTION_PYRAMID_ALGORITHM="u_convolutionPyramidUpscaling ? texture2D(u_convolutionPyramidTex0, v_texcoord).bgra : vec4(0)",
    )
    assert_color(draw(source, (16, 16)), (0.6, 0.4, 0.2))


def test_the_scene_is_clamped_before_it_is_blended(draw):
    source = viewer(
        "uniform sampler2D u_scene;",
        "vec4(3, 1, -1, 0.8)",
        POSTPROCESSING="vec4(texture2D(u_scene, v_texcoord).rgb * 0.25 + 0.2, 1)",
    )
    assert_color(draw(source), (0.4, 0.4, 0.2))


@pytest.mark.parametrize("suffix", ["png", "tga"])
def test_a_texture_has_no_mipmaps_and_is_not_turned(draw, tmp_path, suffix):
    stripes, exif = Image.fromarray(np.uint8([[255, 0] * 16] * 32)), Image.Exif()
    exif[ExifTags.Base.Orientation] = 3  # upside down
    stripes.save(tmp_path / f"a.{suffix}", exif=exif)
    value = "texture2D(u_tex0, (floor(gl_FragCoord.xy) * 8.0 + 0.5) / 32.0)"
    assert_close(draw(viewer(f"uniform sampler2D u_tex0; // a.{suffix}", value)), 1)


def test_the_camera(draw):
    source = viewer(
        "uniform vec3 u_camera; uniform float u_cameraDistance; uniform mat4 u_inverseViewMatrix;",
        "vec4(v_texcoord.x < 0.5 ? u_camera : u_inverseViewMatrix[3].xyz * 3.0 / u_cameraDistance, 5) / 5.0",
    )
    assert_close(draw(source)[0, 0], (0, 0, 0.4))
    assert_color(draw(source, camera=sk.Camera((1, 2, 2))), (0.2, 0.4, 0.4))


def test_defines(draw):
    platform = {"linux": "LINUX", "win32": "WIN", "darwin": "OSX"}[sys.platform]
    for name in ("GLSLVIEWER", f"PLATFORM_{platform}", "MODEL_VERTEX_TEXCOORD"):
        assert (
            draw(viewer("", "vec4(0)", MODEL_VERTEX_NORMAL="vec4(0)", **{name: "vec4(1)"})) == 1
        ).all()


def test_textures_reach_every_pass(draw, tmp_path):
    source = viewer(
        "uniform sampler2D u_buffer0, u_tex0;",
        "texture2D(u_buffer0, v_texcoord)",
        BUFFER_0="texture2D(u_tex0, v_texcoord)",
    )
    files, textures = {"a.png": png(np.full((1, 1, 3), 51))}, {"u_tex0": tmp_path / "a.png"}
    assert_close(draw(source, files=files, textures=textures), 0.2)


@pytest.mark.parametrize(
    ("declaration", "value", "message"),
    [
        ("varying vec4 v_color;", "v_color", "v_color needs a 3D model"),
        ("#ifdef MODEL_VERTEX_NORMAL\nvarying vec3 v_normal;\n#endif", "v_normal.xyzz", "v_normal needs a 3D model"),
        ("uniform sampler2D u_sceneDepth;", "texture2D(u_sceneDepth, v_texcoord)", "u_sceneDepth needs a 3D model"),
        ("uniform sampler2D u_flood0;", "texture2D(u_flood0, v_texcoord)", "u_flood0 needs .* jump flooding"),
    ],
)  # fmt: skip
def test_what_is_missing_is_named_only_if_it_is_used(draw, declaration, value, message):
    assert (draw(viewer(declaration, "vec4(1)")) == 1).all()
    with pytest.raises(sk.ShaderError, match=message):
        draw(viewer(declaration, value))
