"""Assembles a shader's source, in which each function comes after everything that it uses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ...gl.program import LONGEST_ARRAY, LOOP_CHECK
from ...lang.graph import Graph, Routine
from ...lang.inputs import Input, TextureInput, params_by_name
from ...lang.opcodes import CALL
from ...lang.types import Type, vector
from .body import FunctionBody
from .dialects import DIALECTS, Language
from .expressions import ShaderExpr
from .names import comment
from .source import ShaderSource, describe_texels, table_texels

LONGEST_CONSTANT = 256  # rows. An exported table with more is a texture, as its text is 10 KB


class _Overload(NamedTuple):
    name: str
    lines: list[str]  # the parameters, then the statements
    position: int  # in `ShaderModule.functions`


class ShaderModule:
    """One source under construction, to run without sdfkit. `prefix` goes before global names.

    Tables of up to `longest_array` rows are constant arrays, and longer ones are textures. Params
    and textures are uniforms, whose names are in `uniforms`. With `passes_inputs` they are the
    last arguments of each function that needs them.
    """

    is_for_people = True  # whether it repays the time to tidy its statements
    overrun_flag = ""  # a global that a `while` sets when it meets its limit

    def __init__(
        self,
        language: Language = "glsl",
        *,
        prefix: str = "",
        longest_array: float = LONGEST_CONSTANT,
        passes_inputs: bool = False,
    ) -> None:
        self.dialect = DIALECTS[language](self._define)
        self.prefix, self.longest_array, self.passes_inputs = prefix, longest_array, passes_inputs
        self.uniforms: dict[Input, str] = {}
        self.declarations: list[str] = []  # of all but the Params, which `text` declares
        self.functions: list[str] = []
        self.called: set[int] = set()  # indices into `functions`, of every function that is used
        self.global_variables: set[str] = set()
        self.local_names: set[str] = set()
        self._taken: set[str] = set()
        self._block = ""
        self._declared: dict[str, Input] = {}  # the Params that are uniforms
        self._params: dict[str, Input] = {}
        self._inputs: dict[Input, ShaderExpr] = {}
        self._defined: dict[str, tuple[str, int]] = {}  # each name and position, by a key
        self._written: dict[Graph, _Overload] = {}
        self._overloads: dict[str, dict[tuple[Type | str, ...], _Overload]] = {}  # by name, types
        self._roots: dict[str, set[Graph]] = {}  # by the name that is kept for them
        self._read: dict[Graph, list[Input]] = {}

    def text(self) -> str:
        params = self.dialect.uniforms(self._declared, self._block) if self._declared else []
        declarations = "\n".join([*params, *self.declarations])
        return "\n\n".join(filter(None, [declarations, *self.functions])) + "\n"

    def source(self, before: str = "", after: str = "") -> ShaderSource:
        """The text, between two others, with the values of its uniforms."""
        params, tables, images = {}, {}, {}
        for spec, name in self.uniforms.items():
            if isinstance(spec, TextureInput):
                images[name] = spec.default[::-1]
            elif spec.type.rows:
                tables[name] = table_texels(spec)
            else:
                params[name] = spec.default.tolist()
        return ShaderSource(before + self.text() + after, params, tables, images)

    def claim(self, name: str, *, is_variable: bool = False) -> str:
        """Reserves an unused global name that resembles `name`."""
        is_exclusive = is_variable and not self.dialect.allows_shadowing
        taken = self._taken | self.local_names if is_exclusive else self._taken
        unique = self.dialect.unused(self.dialect.global_name(self.prefix + name), taken)
        self._taken.add(unique)
        if is_variable:
            self.global_variables.add(unique)
        return unique

    # Params, tables and textures.

    def is_texture(self, type: Type) -> bool:
        can_hold = type.kind == "float" or self.dialect.has_integer_textures
        return type.rows > self.longest_array and can_hold and not type.is_computed

    def parameter_type(self, type: Type) -> Type | str:
        if self.is_texture(type):
            return self.dialect.table_texture_type(type.kind)
        return type._replace(is_computed=False)

    def parameters(self, spec: Input, name: str) -> list[tuple[Type | str, str]]:
        """The types and names of the parameters through which an input is passed."""
        if isinstance(spec, TextureInput):
            types, names = self.dialect.texture_types, self.dialect.texture_names(name)
            return list(zip(types, names, strict=True))
        return [(self.parameter_type(spec.type), name)]

    def inputs_of(self, routine: Routine) -> list[Input]:
        """The inputs that a routine's source reads, also in its loops and its callees."""
        if routine.graph not in self._read:
            found: list[Input] = []
            for node in routine.graph.all_nodes():
                if node.op is CALL:
                    found += self.inputs_of(node.routine)
                elif isinstance(node.payload, Input):
                    found.append(self.canonical(node.payload))
            self._read[routine.graph] = list(dict.fromkeys(found))
        return self._read[routine.graph]

    def canonical(self, spec: Input) -> Input:
        """The input itself, or the first Param of its name, since those count as one."""
        if not is_param(spec):
            return spec
        return params_by_name([self._params.setdefault(spec.name, spec), spec])[spec.name]

    def is_passed(self, spec: Input) -> bool:
        is_array = spec.type.rows and not self.is_texture(spec.type)
        return self.passes_inputs and (isinstance(spec, TextureInput) or not is_array)

    def passed_inputs(self, routine: Routine) -> list[Input]:
        """The inputs that follow a routine's own arguments, in the order of their names."""
        if not self.passes_inputs:
            return []
        return sorted(filter(self.is_passed, self.inputs_of(routine)), key=lambda spec: spec.name)

    def declare_roots(self, routines: Sequence[Routine]) -> None:
        """Lets these routines and their Params have their names before any helper takes one."""
        for routine in routines:
            self._roots.setdefault(next(self._names(routine)), set()).add(routine.graph)
        for spec in (each for routine in routines for each in self.inputs_of(routine)):
            if is_param(spec) or self.is_passed(spec):
                self.input(spec)

    def input(self, spec: Input) -> ShaderExpr:
        """The expression that reads a Param or a table, which is declared on first use."""
        spec = self.canonical(spec)
        if spec not in self._inputs:
            self._inputs[spec] = self.declare_input(spec)
        return self._inputs[spec]

    def declare_input(self, spec: Input) -> ShaderExpr:
        """Declares an input, and returns the expression that reads it.

        Subclasses override it to supply values otherwise.
        """
        dialect = self.dialect
        if self.is_passed(spec):  # the name serves only to report the input's value
            taken = set(self.uniforms.values())
            name = self.uniforms[spec] = dialect.unused(dialect.local_name(spec.name), taken)
            return ShaderExpr(name)
        name = self.claim(spec.name, is_variable=True)
        if isinstance(spec, TextureInput):
            self.uniforms[spec] = name
            self.declarations += dialect.texture(spec, name)
        elif not spec.type.rows:
            self.uniforms[spec], self._declared[name] = name, spec
            return dialect.uniform_value(spec.type, name, self._block_name)
        elif self.is_texture(spec.type):
            self.uniforms[spec] = name
            texture = dialect.resource(dialect.table_texture_type(spec.type.kind), name)
            self.declarations.append(f"{texture}  // {describe_texels(table_texels(spec))}")
        else:
            row = vector(min(spec.type.size, 4), spec.type.kind)
            rows = spec.default.reshape(-1, row.size).tolist()
            self.declarations.append(dialect.constant_table(row, name, rows))
        return ShaderExpr(name)

    def _block_name(self) -> str:
        self._block = self._block or self.claim("params", is_variable=True)
        return self._block

    # Functions.

    def record_fields(self, routine: Routine) -> list[str]:
        """The fields of the struct that a routine with several results returns."""
        if routine.record is tuple:
            return [f"item{index}" for index in range(len(routine.graph.results))]
        fields: list[str] = []
        for field in getattr(routine.record, "_fields", ()):
            fields.append(self.dialect.unused(self.dialect.local_name(field), fields))
        return fields

    def result_name(self, routine: Routine) -> str:
        """The type that a routine returns. Several results make a struct."""
        types = [node.type for node in routine.graph.results]
        if not routine.record:
            return self.dialect.type_name(types[0])
        fields = dict(zip(self.record_fields(routine), types, strict=True))
        name = f"{routine.name}_result" if routine.record is tuple else routine.record.__name__
        return self._define(name, lambda unique: self.dialect.struct(unique, fields))

    def _define(self, name: str, write: Callable[[str], str]) -> str:
        """Adds the definition `write(unique_name)` unless it is there, and returns that name."""
        key = write(name)
        if key not in self._defined:
            unique = self.claim(name, is_variable=True)
            self._defined[key] = unique, len(self.functions)
            self.functions.append(write(unique))
        unique, position = self._defined[key]
        self.called.add(position)
        return unique

    def function(self, routine: Routine, *, is_root: bool = False) -> str:
        """The name to call a routine by. Its definition is added on first use.

        A call of a built-in needs no definition, but `is_root` asks for one anyway.
        """
        if routine.builtin and not is_root:
            return routine.name
        if routine.graph not in self._written:
            if is_root:
                self.declare_roots([routine])
            self._written[routine.graph] = self._add(routine, FunctionBody(self, routine))
        overload = self._written[routine.graph]
        self.called.add(overload.position)
        return overload.name

    def _add(self, routine: Routine, body: FunctionBody) -> _Overload:
        """Adds a routine's definition under the first of its names that is free for its types."""
        lines = [*body.parameters, *body.lines]
        types = body.types if self.dialect.has_overloads else ()
        for name in self._names(routine):
            known = self._overloads.get(name, {})
            if types in known and known[types].lines == lines:
                break
            is_free = types not in known and (known or name not in self._taken)
            if is_free and routine.graph in self._roots.get(name, [routine.graph]):
                break
        overloads = self._overloads.setdefault(name, {})
        if types not in overloads:
            doc = [] if overloads else comment(routine.doc)
            head = self.dialect.signature(self.result_name(routine), name, body.parameters)
            overloads[types] = _Overload(name, lines, len(self.functions))
            self.functions.append("\n".join([*doc, f"{head} {{", *body.lines, "}"]))
            self._taken.add(name)
        return overloads[types]

    def _names(self, routine: Routine) -> Iterator[str]:
        """A function's possible names. Without overloads, its types tell it from its siblings."""
        name = self.prefix + routine.name
        if not self.dialect.has_overloads:
            if routine.generic_types:
                name += _suffix(routine.generic_types)
            else:
                yield self.dialect.global_name(name)
                name += _suffix(dict.fromkeys(node.type for node in routine.graph.arguments))
        name = self.dialect.global_name(name)
        yield name
        separator = "_" if name[-1].isdigit() else ""
        yield from (self.dialect.global_name(f"{name}{separator}{each}") for each in count(2))


def is_param(spec: Input) -> bool:
    return spec in spec.params and not isinstance(spec, TextureInput)


def _suffix(types: Iterable[Type]) -> str:
    """Such as `_vec3`. A table counts by its length."""
    return "".join(f"_{type.rows or type}" for type in types)


class HostedModule(ShaderModule):
    """GLSL for sdfkit itself to run. The caller sets the inputs in `uniforms`."""

    is_for_people = False
    overrun_flag = "sk_has_overrun_"
    is_finished = f"(sk_loops_finished_() && !{overrun_flag})"  # no loop was cut short

    def __init__(self) -> None:
        super().__init__(longest_array=LONGEST_ARRAY)
        self.declarations += [f"bool {self.overrun_flag} = false;", LOOP_CHECK]

    def declare_input(self, spec: Input) -> ShaderExpr:
        if spec.type.rows and not self.is_texture(spec.type):
            return super().declare_input(spec)
        name = self.uniforms[spec] = self.claim(spec.name)
        typed = self.dialect.typed(self.parameter_type(spec.type), name)
        self.declarations.append(f"uniform {typed};")
        return ShaderExpr(name)
