"""What a world shows to a renderer."""

import numpy as np
import pytest
from helpers import assert_close

import sdfkit as sk


def test_bodies_are_placed_where_their_shapes_are():
    world, turn = sk.World(), sk.quat_from_axis_angle((1, 2, 3), 0.7)
    world.add_collider(sk.plane(), visible=False)
    world.add_body(sk.sphere(1)).remove()
    shape = sk.box((1, 2, 3)).rotate(0.4, (0, 1, 0)).translate((5, 0, 0)).color("red")
    body = world.add_body(shape, position=(0, 9, 0), rotation=turn)
    snapshot = world.snapshot()
    assert snapshot.ids.tolist() == [each.id for each in world.bodies]
    assert snapshot.is_visible.tolist() == snapshot.is_dynamic.tolist() == [False, True]
    drawn = snapshot.shapes[snapshot.shape_indices[1]]
    assert_close(drawn.color, (1, 0, 0))
    points = np.random.default_rng(0).uniform(-9, 9, (50, 3))
    local = (points - snapshot.origins[1]) @ snapshot.rotations[1]
    assert_close(
        sk.sd_box(local, drawn.half_size), shape(body.frame.inverse_transform_point(points))
    )


def test_it_blends_between_the_last_two_steps():
    world = sk.World(dim=2, gravity=0, dt=0.5)
    world.add_particles((0, 5), velocities=(2, 0))
    world.add_body(sk.circle(0.1), velocity=(4, 0))
    world.step()
    snapshot = world.snapshot(blend=0.25)
    assert_close(snapshot.positions, [(0.25, 5, 0)])
    assert_close(snapshot.origins, [(0.5, 0, 0)])
    assert snapshot.settings["time"] == 0.125
    with pytest.raises(ValueError, match="snapshot: blend must be 1 or less"):
        world.snapshot(blend=2)


def test_it_shares_no_memory_with_the_world():
    world = sk.World()
    world.add_cloth((0, 1, 0), (1, 0, 0), (0, 0, 1), 3)
    world.add_rope((0, 2, 0), (1, 2, 0), 2)
    world.add_body(sk.box(1).color("red"), position=(5, 0, 0))
    first = world.snapshot()
    arrays = {name: each for name, each in vars(first).items() if isinstance(each, np.ndarray)}
    before = {name: each.copy() for name, each in arrays.items()}
    for each in arrays.values():
        each[...] = 0
    for name, each in before.items():
        assert np.array_equal(getattr(world.snapshot(), name), each), name
