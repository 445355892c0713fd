"""Each engine builds a `Stage` at its default settings, steps it, and gives the parts' poses."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

import sdfkit as sk

from .stage import DT, point, turn


def _in_3d(positions, angles):
    turns = Rotation.from_rotvec(np.outer(angles, (0, 0, 1)))
    return np.pad(positions, ((0, 0), (0, 1))), turns.as_matrix()


def _angle(rotation):
    return float(rotation.as_rotvec()[2])


class Sdfkit:
    def __init__(self, stage, **options):
        self.dim = dim = stage.dim
        self.world = world = sk.World(dim, gravity=stage.gravity[:dim], **options)
        self.bodies, self.origin, shapes = [], stage.parts[0].position[:dim], {}
        for part in stage.parts:
            key = repr(part.solids)
            shape = shapes[key] = shapes.get(key) or self._shape(part.solids)
            given = {
                "position": part.position[:dim],
                "rotation": _angle(part.rotation) if dim == 2 else part.rotation.as_quat(),
                "friction": part.friction,
                "restitution": part.restitution,
            }
            if part.kind != "static":
                given |= {"density": part.density, "kinematic": part.kind == "kinematic"}
                given["velocity"] = part.velocity[:dim]
                given["angular_velocity"] = part.spin if dim == 3 else part.spin[2]
            add = world.add_collider if part.kind == "static" else world.add_body
            self.bodies.append(add(shape, **given))
        for joint in stage.joints:
            ends = self.bodies[joint.a], None if joint.b is None else self.bodies[joint.b]
            add = getattr(world, "add_" + joint.kind.replace("ball", "ball_joint"))
            axis = joint.axis[:dim] if joint.kind == "slider" else joint.axis
            given = {} if joint.kind == "weld" else {"axis": axis, "limits": joint.limits}
            handle = add(*ends, joint.anchor[:dim], **given)
            if joint.speed is not None:
                handle.drive(speed=joint.speed, max_force=joint.torque)

    def _shape(self, solids):
        shapes = []
        for kind, (size, *more), at, angle in solids:
            if kind == "box":
                shape = sk.rectangle(size[:2]) if self.dim == 2 else sk.box(size)
            elif kind == "ball":
                shape = sk.circle(size) if self.dim == 2 else sk.sphere(size)
            elif kind == "capsule":
                ends = np.outer((-more[0], more[0]), (0, 1, 0))[:, : self.dim]
                shape = (
                    sk.capsule(*ends, size)
                    if self.dim == 3
                    else sk.segment(*ends, thickness=2 * size)
                )
            elif kind == "cylinder":
                shape = sk.cylinder(size, more[0])
            else:
                shape = sk.polygon(size) if self.dim == 2 else sk.polygon(size).extrude(more[0])
            if np.any(angle):
                vector = turn(angle).as_rotvec()
                by = (vector[2],) if self.dim == 2 else (np.linalg.norm(vector), vector)
                shape = shape.rotate(*by)
            shapes.append(shape.translate(at[: self.dim]) if np.any(at) else shape)
        return sk.union(*shapes) if len(shapes) > 1 else shapes[0]

    def step(self, count=1):
        self.world.step(count)

    def poses(self):
        positions, rotations = self.world.body_positions, self.world.body_rotations
        if self.dim == 2:
            return _in_3d(positions, rotations)
        return positions, Rotation.from_quat(rotations.copy()).as_matrix()

    def energies(self):
        """The kinetic and the potential energy, and the weight."""
        kinetic = potential = mass = 0
        gravity, (_, rotations) = self.world.gravity, self.poses()
        for body, rotation in zip(self.bodies, rotations, strict=True):
            if not body.kinematic:
                spin = (
                    body.angular_velocity @ rotation if self.dim == 3 else [body.angular_velocity]
                )
                kinetic += body.mass * (body.velocity @ body.velocity) / 2
                kinetic += spin @ np.atleast_2d(body.inertia) @ spin / 2
                potential -= body.mass * (gravity @ (body.center_of_mass - self.origin))
                mass += body.mass
        return kinetic, potential, mass * np.linalg.norm(gravity)


class Box2D:
    def __init__(self, stage, sleep=True):
        import pyb2d3 as b2

        b2.World.__del__ = lambda _: None  # its own raises
        self.world = world = b2.World(gravity=tuple(stage.gravity[:2]))
        self.bodies, ground = [], world.create_static_body()
        for part in stage.parts:
            body = getattr(world, f"create_{part.kind}_body")(
                position=tuple(part.position[:2]),
                rotation=_angle(part.rotation),
                linear_velocity=tuple(part.velocity[:2]),
                angular_velocity=part.spin[2],
                enable_sleep=sleep,
            )
            material = b2.surface_material(friction=part.friction, restitution=part.restitution)
            for kind, (size, *more), at, angle in part.solids:
                if kind == "box":
                    shape = b2.box(*size[:2], tuple(at[:2]), angle)
                elif kind == "ball":
                    shape = b2.circle(tuple(at[:2]), size)
                elif kind == "capsule":
                    along = turn(angle).apply((0, more[0], 0))
                    shape = b2.capsule(tuple((at - along)[:2]), tuple((at + along)[:2]), size)
                else:
                    shape = b2.polygon(points=size)
                body.create_shape(b2.shape_def(density=part.density, material=material), shape)
            self.bodies.append(body)
        for joint in stage.joints:
            a, b = ground if joint.b is None else self.bodies[joint.b], self.bodies[joint.a]
            anchor = tuple(joint.anchor[:2])
            given = {
                "local_anchor_a": a.local_point(anchor),
                "local_anchor_b": b.local_point(anchor),
            }
            given["reference_angle"] = math.remainder(b.angle - a.angle, math.tau)
            if joint.limits:
                given |= {
                    "enable_limit": True,
                    "lower_angle": joint.limits[0],
                    "upper_angle": joint.limits[1],
                }
            if joint.speed is not None:
                given |= {
                    "enable_motor": True,
                    "motor_speed": joint.speed,
                    "max_motor_torque": joint.torque,
                }
            if joint.kind == "slider":
                given["local_axis_a"] = a.local_vector(tuple(joint.axis[:2]))
            name = {"hinge": "revolute", "slider": "prismatic", "weld": "weld"}[joint.kind]
            getattr(world, f"create_{name}_joint")(a, b, **given)

    def __del__(self):
        self.world.destroy()  # it has room for only 128 worlds

    def step(self, count=1):
        for _ in range(count):
            self.world.step(DT, 4)

    def poses(self):
        positions = [(each.position[0], each.position[1]) for each in self.bodies]
        return _in_3d(positions, [each.angle for each in self.bodies])


class Rapier:
    def __init__(self, stage, sleep=True):
        import rapier3d as rp

        def pose(position, rotation):
            turned = rp.Rotation3.from_scaled_axis(tuple(rotation.as_rotvec()))
            return rp.Isometry3(tuple(point(position)), turned)

        self.world = world = rp.PhysicsWorld(gravity=tuple(stage.gravity))
        self.handles, ground = [], world.add_body(rp.RigidBody.fixed())
        kinds = {"dynamic": "dynamic", "static": "fixed", "kinematic": "kinematic_velocity_based"}
        for part in stage.parts:
            colliders = []
            for kind, (size, *more), at, angle in part.solids:
                if kind == "box":
                    collider = rp.Collider.cuboid(*size)
                elif kind == "ball":
                    collider = rp.Collider.ball(size)
                elif kind == "prism":
                    corners = [(*corner, side * more[0]) for corner in size for side in (-1, 1)]
                    collider = rp.Collider.convex_hull(np.array(corners, np.float32))
                else:
                    collider = getattr(rp.Collider, kind.replace("capsule", "capsule_y"))(
                        more[0], size
                    )
                collider = collider.position(pose(at, turn(angle))).density(part.density)
                colliders.append(collider.friction(part.friction).restitution(part.restitution))
            body = getattr(rp.RigidBody, kinds[part.kind])().position(
                pose(part.position, part.rotation)
            )
            body = body.linvel(tuple(part.velocity)).angvel(tuple(part.spin)).can_sleep(sleep)
            self.handles.append(world.add_body(body, colliders=colliders))
        locks = {"hinge": "REVOLUTE", "ball": "SPHERICAL", "slider": "PRISMATIC", "weld": "FIXED"}
        for joint in stage.joints:
            frame = pose(joint.anchor, Rotation.align_vectors(joint.axis, (1, 0, 0))[0])
            ends = ground if joint.b is None else self.handles[joint.b], self.handles[joint.a]
            first, second = (world.rigid_bodies[each].position.inverse() * frame for each in ends)
            built = rp.GenericJointBuilder(
                getattr(rp.JointAxesMask, f"LOCKED_{locks[joint.kind]}_AXES")
            )
            built = built.local_frame1(first).local_frame2(second).contacts_enabled(False)
            if joint.limits:
                built = built.limits(rp.JointAxis.ANG_X, *joint.limits)
            if joint.speed is not None:  # a large gain, so that only its strength limits the motor
                built = built.motor_velocity(rp.JointAxis.ANG_X, joint.speed, 1e9)
                built = built.motor_max_force(rp.JointAxis.ANG_X, joint.torque)
            world.impulse_joints.insert(*ends, built.build())

    def step(self, count=1):
        for _ in range(count):
            self.world.step()

    def poses(self):
        bodies = [self.world.rigid_bodies[each] for each in self.handles]
        positions = np.array([tuple(each.translation) for each in bodies])
        return positions, np.reshape([each.rotation.to_matrix() for each in bodies], (-1, 3, 3))


class Pymunk:
    """Only for timing: it builds nothing but boxes."""

    def __init__(self, stage, sleep=False):
        import pymunk

        self.space, self.bodies = pymunk.Space(), []
        self.space.gravity = tuple(stage.gravity[:2])
        for part in stage.parts:
            body = pymunk.Body(body_type=getattr(pymunk.Body, part.kind.upper()))
            body.position = tuple(part.position[:2])
            shape = pymunk.Poly.create_box(body, [2 * half for half in part.solids[0].sizes[0][:2]])
            shape.density, shape.friction = part.density, part.friction**0.5  # it multiplies two
            self.space.add(body, shape)
            self.bodies.append(body)

    def step(self, count=1):
        for _ in range(count):
            self.space.step(DT)

    def poses(self):
        return _in_3d([each.position for each in self.bodies], [each.angle for each in self.bodies])


PEERS = {2: Box2D, 3: Rapier}
