"""Classic scenes for rigid bodies, which any engine can run, each with its own measure of error.

stage.py       what a scene is made of, and how it is scaled, moved and turned
contacts.py    stacks, arches, slopes and impacts
mechanisms.py  pendulums, chains, bridges, vehicles and gears
engines.py     sdfkit, Box2D v3 and Rapier
"""

from . import contacts, mechanisms
from .stage import SCENES, Variant, play

__all__ = ["SCENES", "Variant", "contacts", "mechanisms", "play"]
