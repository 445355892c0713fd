"""Arrays that are copies of an object's state, so that writing into one would change nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def _unless_writable(name: str) -> Callable[[Any, Any], Any]:
    in_place, anew = getattr(np.ndarray, f"__i{name}__"), getattr(np.ndarray, f"__{name}__")
    return lambda self, other: (in_place if self.flags.writeable else anew)(self, other)


class ReadOnlyArray(np.ndarray[Any, Any]):
    """As with a tuple, `a[0] = 1` raises, and `a += b` makes a new one, which a setter can take."""

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError(
                "this array is a read-only copy, so changing it would do nothing. "
                "Change its .copy(), and assign that"
            )
        super().__setitem__(key, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))

    __iadd__, __isub__, __imul__ = map(_unless_writable, ("add", "sub", "mul"))
    __itruediv__, __ifloordiv__, __imod__ = map(_unless_writable, ("truediv", "floordiv", "mod"))
    __ipow__, __imatmul__ = map(_unless_writable, ("pow", "matmul"))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view(ReadOnlyArray)
    view.setflags(write=False)
    return view
