"""Assembles a GLSL source, in which each function comes after everything that it uses."""

from itertools import chain, count
from typing import NamedTuple

from ...gl.program import LONGEST_ARRAY
from ...lang.graph import Graph, Routine
from ...lang.inputs import Input, params_by_name
from ...lang.types import Type, vector
from .body import FunctionBody
from .expressions import literal, record_fields
from .names import comment, global_name, unused

_SAMPLER_PREFIXES = {"float": "", "int": "i", "uint": "u"}


class _Overload(NamedTuple):
    name: str
    text: str  # from the parameter list to the closing brace
    position: int  # in `GLSLModule.functions`


class GLSLModule:
    """One GLSL source under construction. `prefix` goes before every global name.

    With `textures` the source is for sdfkit to run: long tables are samplers, and the caller must
    set those and the Params, whose names are in `uniforms`. Without it the source stands alone:
    tables are constant arrays, and Params are uniforms with initial values.
    """

    def __init__(self, *, prefix: str = "", textures: bool = False) -> None:
        self.prefix, self.textures = prefix, textures
        self.uniforms: dict[Input, str] = {}
        self.declarations: list[str] = []
        self.functions: list[str] = []
        self.called: set[int] = set()  # indices into `functions`, of every function that is used
        self._taken: set[str] = set()
        self._inputs: dict[Input, str] = {}
        self._structs: dict[str, str] = {}
        self._written: dict[Graph, _Overload] = {}
        self._overloads: dict[str, dict[tuple[str, ...], _Overload]] = {}  # by name, then types

    def source(self) -> str:
        declarations = ["\n".join(self.declarations)] if self.declarations else []
        return "\n\n".join(declarations + self.functions) + "\n"

    def is_texture(self, type: Type) -> bool:
        return self.textures and type.rows > LONGEST_ARRAY and not type.is_computed

    def type_name(self, type: Type) -> str:
        return f"{_SAMPLER_PREFIXES[type.kind]}sampler2D" if self.is_texture(type) else str(type)

    def _claim(self, name: str) -> str:
        unique = unused(global_name(self.prefix + name), self._taken)
        self._taken.add(unique)
        return unique

    def input(self, spec: Input) -> str:
        """The name of a Param or table, which is declared on first use."""
        if spec in self._inputs:
            return self._inputs[spec]
        first = params_by_name([*self._inputs, spec])[spec.name] if spec in spec.params else spec
        name = self._inputs[spec] = self._inputs.get(first) or self._claim(spec.name)
        if first is spec:
            self.declarations.append(self.declare_input(spec, name))
        return name

    def declare_input(self, spec: Input, name: str) -> str:
        """The declaration of a Param or table.

        Subclasses override it to supply values otherwise.
        """
        if self.textures and (self.is_texture(spec.type) or not spec.type.rows):
            self.uniforms[spec] = name
            return f"uniform {self.type_name(spec.type)} {name};"
        row = vector(min(spec.type.size, 4), spec.type.kind) if spec.type.rows else spec.type
        rows = spec.default.reshape(-1, row.size).tolist()
        values = ", ".join(literal(row, each).text for each in rows)
        if spec.type.rows:
            array = row._replace(rows=len(rows))
            return f"const {array} {name} = {array}({values});"
        note = "" if spec in spec.params else "  // follows the other uniforms: keep it in step"
        return f"uniform {spec.type} {name} = {values};{note}"

    def result_name(self, routine: Routine) -> str:
        """The type that a routine returns. Several results make a struct."""
        results = routine.graph.results
        if not routine.record:
            return str(results[0].type)
        pairs = zip(results, record_fields(routine), strict=True)
        fields = "".join(f"    {node.type} {field};\n" for node, field in pairs)
        name = f"{routine.name}_result" if routine.record is tuple else routine.record.__name__
        if name + fields not in self._structs:
            unique = self._structs[name + fields] = self._claim(name)
            self.functions.append(f"struct {unique} {{\n{fields}}};")
        return self._structs[name + fields]

    def function(self, routine: Routine, *, is_root: bool = False) -> str:
        """The name to call a routine by. Its definition is added on first use.

        A call of a GLSL built-in needs no definition, but `is_root` asks for one anyway.
        """
        if routine.builtin and not is_root:
            return routine.name
        if routine.graph not in self._written:
            self._written[routine.graph] = self._add(routine, FunctionBody(self, routine))
        overload = self._written[routine.graph]
        self.called.add(overload.position)
        return overload.name

    def _add(self, routine: Routine, body: FunctionBody) -> _Overload:
        """Adds a routine's definition, as an overload of its name.

        If that name already has a different body for the same types, a number is appended to the
        name.
        """
        types = tuple(self.type_name(node.type) for node in routine.graph.arguments)
        signature = ", ".join(map(" ".join, zip(types, body.parameters, strict=True)))
        text = "\n".join([f"({signature}) {{", *body.lines, "}"])
        base = global_name(self.prefix + routine.name)
        for name in chain([base], (f"{base}{number}" for number in count(2))):
            if name not in self._taken:
                break
            known = self._overloads.get(name)
            if known is not None and (types not in known or known[types].text == text):
                break
        overloads = self._overloads.setdefault(name, {})
        if types not in overloads:
            doc = [] if overloads else comment(routine.doc)
            result = self.result_name(routine)
            overloads[types] = _Overload(name, text, len(self.functions))
            self.functions.append("\n".join([*doc, f"{result} {name}{text}"]))
            self._taken.add(name)
        return overloads[types]
