"""`Dispatcher`: the object that users call as a formula or a constructor."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from types import MethodType
from typing import Any, SupportsIndex

_DOTTED_NAMES_PROTOCOL = 4  # the first version of pickle that can name an attribute of a global


class Dispatcher(partial[Any]):
    """Stands in for the function `general`, whose attributes it shares, and can change its target.

    A Python frame costs more than a small formula does. `partial` is the one callable of the
    standard library that forwards a call without a frame, to a target that can be replaced.
    """

    __slots__ = ("_targets", "general")

    def __init__(self, general: Any) -> None:
        self.general, self.__dict__ = general, general.__dict__
        self._targets: list[Callable[..., Any]] = []

    def switch_to(self, target: Callable[..., Any]) -> None:
        self._targets.append(target)  # an earlier one may still be running, on a borrowed reference
        self.__setstate__((target, (), {}, self.__dict__))  # type: ignore[attr-defined]

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        """Binds as a function does."""
        return self if instance is None else MethodType(self, instance)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """Pickles as a function does: by name, or by value where cloudpickle chooses that."""
        name = str(vars(self).get("__qualname__"))
        if int(protocol) < _DOTTED_NAMES_PROTOCOL:
            return name
        self.general.__module__, self.general.__qualname__ = self.__module__, f"{name}.general"
        return dispatcher_of, (self.general,)

    def __repr__(self) -> str:
        return f"<function {vars(self).get('__qualname__')}{signature(self)}>"


def dispatcher_of(general: Any) -> Any:
    """The dispatcher for a function that takes any call, and has a `Router` as its `router`."""
    router = general.router
    router.dispatcher = router.dispatcher or Dispatcher(general)
    return router.dispatcher
