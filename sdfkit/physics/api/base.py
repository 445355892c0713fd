"""What the groups of `World`'s methods have in common."""

from ..abstract import AbstractWorld
from ..simulation import Simulation
from .validation import Validator


class WorldBase(AbstractWorld):
    _simulation: Simulation

    def _validator(self, caller: str) -> Validator:
        return Validator(caller, self.dim)
