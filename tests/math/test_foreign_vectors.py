"""PyGLM's and pygame's values mean the same wherever they are given."""

import numpy as np
import pygame
import pytest
from helpers import assert_close, uniform
from pyglm import glm

import sdfkit as sk

TURN = glm.angleAxis(0.7, glm.normalize(glm.vec3(1, 2, 3)))
XYZW = [TURN.x, TURN.y, TURN.z, TURN.w]


def test_a_quaternion_turns_a_body():
    body = sk.World().add_body(sk.box(1), rotation=TURN)
    assert_close(body.rotation, XYZW, 1e-6)
    body.rotation = glm.quat()
    assert_close(body.rotation, (0, 0, 0, 1))


def test_a_quaternion_is_a_param_or_a_row():
    turn, rows = sk.Param("turn", TURN), sk.Table([glm.quat(), TURN])
    read = sk.function(lambda x: (turn * x, rows[1] * x))
    assert_close(read(1), [XYZW, XYZW])
    assert_close(read(1, params={"turn": glm.quat()})[0], (0, 0, 0, 1))


def test_they_are_constants_in_a_formula():
    @sk.function
    def moved(p: sk.Vec3):
        shifted = p + glm.vec3(1, 0, 0) + pygame.Vector3(0, 2, 0)
        return sk.quat_rotate(TURN, shifted), sk.transpose(
            sk.transpose(glm.mat3_cast(TURN))
        ) @ shifted

    assert_close(moved((0, 0, 3)), [list(TURN * glm.vec3(1, 2, 3))] * 2, 1e-5)


def test_a_constructor_broadcasts_its_parts():
    points = uniform(-1, 1, 2, 5, 3)
    assert_close(sk.vec4(points, 1), np.insert(points, 3, 1, axis=-1))
    assert_close(sk.vec4((7, 8), points[..., :2])[1, 4], (7, 8, *points[1, 4, :2]))


@pytest.mark.parametrize("junk", [None, "2", 1j])
def test_a_constructor_refuses_what_is_no_number(junk):
    for parts, make in (((1, junk, 3), sk.vec3), (((1, junk), (3, 4)), sk.mat2)):
        with pytest.raises(TypeError, match="takes real numbers"):
            make(*parts)
