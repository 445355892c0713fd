"""One orbit, three ways: explicit Euler spirals out, implicit falls in, and the world's stays."""

import numpy as np

import sdfkit as sk

DT, STEPS = 0.04, 620
START, SPEED = np.array([1.0, 0]), np.array([0, 0.9])


def pull(position: np.ndarray) -> np.ndarray:
    return -position  # a spring to the origin, so that each true orbit is an ellipse


def euler(*, implicit: bool) -> list[np.ndarray]:
    path, velocity = [START], SPEED
    shrink = 1 / (1 + DT**2) if implicit else 1  # which solves for the force at the step's end
    for _ in range(STEPS):
        here = path[-1]
        path.append((here + velocity * DT) * shrink)
        velocity = (velocity + pull(here) * DT) * shrink
    return path


def verlet() -> list[np.ndarray]:
    world, path = sk.World(dim=2, gravity=0, dt=DT, substeps=1), [START]
    planet = world.add_particles(START, velocities=SPEED)
    for _ in range(STEPS):
        world.apply_forces(planet, pull(world.positions))
        world.step()
        path.append(world.positions[0])
    return path


paths = {"#ff6b6b": euler(implicit=False), "#4dabf7": euler(implicit=True), "#ffe066": verlet()}
layers = [
    sk.Layer(
        sk.polyline(path[::2], thickness=0.012) | sk.circle(0.045).translate(path[-1]),
        fill=color,
        glow=color,
        glow_width=0.05,
    )
    for color, path in paths.items()
]
scene = sk.Scene(
    [sk.Layer(sk.circle(0.07), fill="white", glow="white", glow_width=0.35), *layers],
    background="#0d1120",
)
