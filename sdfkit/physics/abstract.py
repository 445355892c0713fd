"""`AbstractWorld`: lets the renderer recognize a world without loading the physics, and Numba."""


class AbstractWorld:
    __slots__ = ("_dim",)

    _dim: int

    @property
    def dim(self) -> int:
        return self._dim
