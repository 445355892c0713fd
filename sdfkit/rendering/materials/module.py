"""`SceneModule`: the source of a `StandaloneScene`, less the entry point that a host needs."""

from collections.abc import Iterator

from ...backends.shader.dialects import Language
from ...backends.shader.expressions import ShaderExpr
from ...backends.shader.module import ShaderModule
from ...lang.graph import Routine
from ...lang.inputs import Input
from ..shading.uniforms import is_uniform
from .inputs import Hoisted, HostValue, NamedConstant

# How each language declares a global variable. Godot's has none.
_GLOBAL_VARIABLES = {
    "glsl": "{};",
    "glsl-es": "{};",
    "hlsl": "static {};",
    "wgsl": "var<private> {};",
}


class SceneModule(ShaderModule):
    """Hoisted values are global variables, which `setup` assigns, or else further arguments.

    `reserved` lists the global names of the host, with spaces between them.
    """

    def __init__(self, language: Language, *, longest_array: float, reserved: str = "") -> None:
        super().__init__(language, longest_array=longest_array, passes_inputs=True)
        self.setup: list[str] = []  # the first statements of the entry point
        self._global_variable = _GLOBAL_VARIABLES.get(language, "")
        self._taken.update(reserved.split())
        self.global_variables.update(reserved.split())

    def is_passed(self, spec: Input) -> bool:
        if isinstance(spec, HostValue):
            return not spec.is_global
        return isinstance(spec, Hoisted) and not self._global_variable

    def call(self, routine: Routine, *arguments: str) -> str:
        """The entry point's call of a routine. What that reads is added to `setup`."""
        for spec in sorted(self._params_within(routine), key=lambda each: is_uniform(each.name)):
            self.input(spec)
        name = self.function(routine, is_root=True)
        passed = [self.input(each).text for each in self.passed_inputs(routine)]
        return f"{name}({', '.join([*arguments, *passed])})"

    def _params_within(self, routine: Routine) -> Iterator[Input]:
        for spec in self.inputs_of(routine):
            if isinstance(spec, Hoisted):
                yield from self._params_within(spec.routine)
            elif spec in spec.params:
                yield spec

    def declare_input(self, spec: Input) -> ShaderExpr:
        dialect = self.dialect
        if isinstance(spec, HostValue):
            return ShaderExpr(spec.code)
        if isinstance(spec, NamedConstant):
            name = self.claim(spec.name, is_variable=True)
            self.declarations.append(
                dialect.global_constant(spec.type, name, dialect.default(spec))
            )
        elif not isinstance(spec, Hoisted):
            return super().declare_input(spec)
        elif self._global_variable:
            value, name = self.call(spec.routine), self.claim(spec.name, is_variable=True)
            self.declarations.append(self._global_variable.format(dialect.typed(spec.type, name)))
            self.setup.append(f"{name} = {value};")
        else:
            value, name = self.call(spec.routine), self.claim(spec.name) + "_"
            self.setup.append(dialect.variable(spec.type, name, value))
        return ShaderExpr(name)


def indented(lines: list[str], depth: int = 1) -> str:
    return "".join(f"{'    ' * depth}{line}\n" for line in lines)
