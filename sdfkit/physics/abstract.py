"""`AbstractWorld`: lets the renderer recognize a world without loading the physics, and Numba."""


class AbstractWorld:
    dim: int
