"""The nearest point of a surface whose field is not the true distance.

`nearest.py` alternates between two steps. `projection.py` goes from a seed to the nearest point of
that part of the surface, and `probing.py` looks around the query point for seeds of nearer parts.
"""
