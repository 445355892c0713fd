"""What the groups of `World`'s methods have in common."""

from ..abstract import AbstractWorld
from ..simulation import Simulation
from .validation import Validator


class WorldBase(AbstractWorld):
    __slots__ = ("_simulation",)

    _simulation: Simulation

    def _validator(self, caller: str) -> Validator:
        return Validator(caller, self._dim)
