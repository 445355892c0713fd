"""An M10 bolt and its nut, in millimetres. The nut is cut by the bolt's own thread."""

import math

import sdfkit as sk

pitch = 1.5
turns = sk.Param("turns", 11.0, min=0, max=24, wheel=True)


def hexagon(height: float) -> sk.Shape:
    """16 across the flats, with its corners turned off."""
    bevel = sk.chamfered_rectangle((9.7, height / 2), 1.7).revolve()
    return sk.hexagonal_prism(16 / math.sqrt(3), height / 2) & bevel


rod = sk.thread(10, pitch, 36, chamfer=1.1)
shank = sk.cylinder(5, 4).translate((0, -15, 0))
bolt = rod | shank | hexagon(6.4).translate((0, -22, 0))

nut = hexagon(8.4) - rod.offset(0.15, exact=False)  # a thread's field is its distance, to 0.2%
nut = nut.rotate(math.tau * turns, (0, 1, 0)).translate((0, pitch * (turns - 7), 0))

steel = bolt.material("#c9d1dc", roughness=0.32, metal=0.85)
brass = nut.material("#e9b64f", roughness=0.28, metal=0.85)
pair = (steel | brass).rotate(-math.pi / 2, (0, 0, 1))
scene = sk.Scene(pair, camera=sk.Camera(direction=(0.55, 0.45, 1)))
