"""Particles and rigid bodies. `world.py` is the interface, and `engine.py` takes the steps.

A 2D world is a 3D one in which z is 0 and bodies turn only about z.
"""
