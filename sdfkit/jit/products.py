"""`dot`, `cross` and `length`, written once for every layout of three components in registers."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .registers import call_intrinsic, define, kernel_only

dot, cross, length = kernel_only("dot"), kernel_only("cross"), kernel_only("length")


class VectorLayout(NamedTuple):
    """How to emit code for one vector type. Each function takes an IR builder first."""

    vector_type: Any
    component_type: Any
    components: Callable[..., Any]  # v gives [v.x, v.y, v.z]
    rolled: Callable[..., Any]  # v gives v.yzx
    componentwise: Callable[..., Any]  # (instruction, a, b) gives a vector
    flags: tuple[str, ...]  # for the additions in a dot product

    def dot(self, builder: Any, a: Any, b: Any) -> Any:
        x, y, z = self.components(builder, self.componentwise(builder, "fmul", a, b))
        return builder.fadd(builder.fadd(x, y, flags=self.flags), z, flags=self.flags)

    def cross(self, builder: Any, a: Any, b: Any) -> Any:
        """(a * b.yzx - b * a.yzx).yzx, which takes one shuffle fewer than the usual form."""
        ahead = self.componentwise(builder, "fmul", a, self.rolled(builder, b))
        behind = self.componentwise(builder, "fmul", b, self.rolled(builder, a))
        return self.rolled(builder, self.componentwise(builder, "fsub", ahead, behind))

    def length(self, builder: Any, v: Any) -> Any:
        return call_intrinsic(builder, "sqrt", self.dot(builder, v, v))

    def define_products(self) -> None:
        vector, component = self.vector_type, self.component_type
        define(dot, component, vector, vector)(self.dot)
        define(cross, vector, vector, vector)(self.cross)
        define(length, component, vector)(self.length)
