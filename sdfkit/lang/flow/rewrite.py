"""Rewrites a function's syntax tree, so that its control flow goes through a `Flow`.

Statements stay where they are, and keep their lines. Each block becomes the body of a `for`, which
`continue` leaves. A jump is thus `flow.leave(...)`, and a `continue` out of each block in turn.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from math import inf
from typing import Any

NEW_FLOW = "_sk_new_flow"  # a free variable of a rewritten function
FLOW = "_sk"  # and of each lambda inside one
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_BOUND_TO_SCOPE = (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)
_PASS_ON = "if _sk.jump: continue"
_WHILE_TEST = f"""
for _sk_item in _sk.sides(TEST):
    if not _sk_item:
        _sk.leave("END")
{_PASS_ON}"""
_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.MatMult: "matmul", ast.Div: "truediv",
    ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.Pow: "pow", ast.BitAnd: "and", ast.BitOr: "or",
    ast.BitXor: "xor", ast.LShift: "lshift", ast.RShift: "rshift",
}  # fmt: skip
_COMPARISONS = {  # those that a symbolic value cannot overload
    ast.In: "_sk.contains(A, B)",
    ast.NotIn: "_sk.negation(_sk.contains(A, B))",
    ast.Is: "_sk.identical(A, B)",
    ast.IsNot: "_sk.negation(_sk.identical(A, B))",
}

Function = ast.FunctionDef | ast.Lambda


def rewritten(function: Function, name: str) -> ast.FunctionDef:
    """A rewritten copy of a definition or a lambda, as a definition without decorators."""
    function = _copied(function)
    body = function.body
    statements = body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)]
    [definition] = _code(f"def {name}(): BODY", function, BODY=statements)
    assert isinstance(definition, ast.FunctionDef)
    definition.args = function.args
    for argument in ast.walk(definition.args):  # these were evaluated where it was defined
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return ast.fix_missing_locations(_FunctionRewriter(definition).run())


def can_rewrite(function: Function) -> bool:
    """A generator cannot be, as its statements run in turns with its caller's."""
    return not any(
        isinstance(node, ast.Yield | ast.YieldFrom) for node in _in_scope([function.body])
    )


def _copied(tree: Function) -> Function:
    """Unlike `deepcopy`, it takes a tree of any depth."""
    copies: dict[int, Any] = {id(node): copy(node) for node in ast.walk(tree)}
    for node in copies.values():
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                setattr(node, field, [copies.get(id(each), each) for each in value])
            elif isinstance(value, ast.AST):
                setattr(node, field, copies[id(value)])
    return copies[id(tree)]


def _code(template: str, place: Any, **parts: Any) -> list[Any]:
    """Statements at `place`. A name in capitals stands for an expression, or for statements."""

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            items = map(filled, node)
            return [each for item in items for each in (item if isinstance(item, list) else [item])]
        if not isinstance(node, ast.AST):
            return node
        part = parts.get(getattr(node.value if isinstance(node, ast.Expr) else node, "id", ""))
        if part is not None and isinstance(part, list) == isinstance(node, ast.Expr):
            return part or ast.Pass()
        made = type(node)(**{field: filled(value) for field, value in ast.iter_fields(node)})
        if made._attributes:
            made.lineno = made.end_lineno = place.lineno  # type: ignore[attr-defined]
            made.col_offset = made.end_col_offset = place.col_offset  # type: ignore[attr-defined]
        return made

    return filled(_parsed(template).body)


_parsed = lru_cache(maxsize=256)(ast.parse)


def _expression(template: str, place: ast.AST, **parts: Any) -> Any:
    return _code(template, place, **parts)[0].value


def _in_scope(roots: Iterable[Any]) -> Iterator[ast.AST]:
    """The nodes under these nodes or lists of them, but not those inside a further definition."""
    pending = list(roots)
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        else:
            yield node
            if not isinstance(node, _SCOPES):
                pending += ast.iter_child_nodes(node)


def _arms(node: Any) -> list[Any]:
    """An `if` and each `elif`, or the like in a conditional expression."""
    arms = [node]
    while True:
        rest = arms[-1].orelse
        following = rest[0] if isinstance(rest, list) and len(rest) == 1 else rest
        if type(following) is not type(node):
            return arms
        arms.append(following)


def _root(target: ast.expr) -> ast.expr:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target


def _bound_names(nodes: Iterable[ast.AST]) -> set[str]:
    found = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            found.add(node.id)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", None), str):  # a definition or a pattern
            found.add(name)
    return found


def _can_defer(*nodes: ast.expr) -> bool:
    """Whether expressions mean the same inside a lambda."""
    return not any(
        isinstance(each, _BOUND_TO_SCOPE) or getattr(each, "id", "") == "locals"
        for node in nodes
        for each in ast.walk(node)
    )


class _FunctionRewriter(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef) -> None:
        self.function, nodes = function, list(_in_scope(function.body))
        arguments = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        self.declarations = [node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)]
        self.outer = {name for node in self.declarations for name in node.names}
        self.own = (arguments | _bound_names(nodes)) - self.outer
        self.names = (
            self.own | self.outer | {node.id for node in nodes if isinstance(node, ast.Name)}
        )
        # Each name that is read, and where. What can run at any later time counts as the last.
        self.reads: list[tuple[str, tuple[float, int]]] = []
        for node in nodes:
            if isinstance(node, (*_SCOPES, ast.GeneratorExp)):
                inner = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
                self.reads += [(name, (inf, 0)) for name in inner]
            read = node.target if isinstance(node, ast.AugAssign) else node
            if isinstance(read, ast.Name) and (
                read is not node or not isinstance(read.ctx, ast.Store)
            ):
                self.reads.append((read.id, (read.lineno, read.col_offset)))
        self.loops: list[ast.For | ast.While] = []

    def run(self) -> ast.FunctionDef:
        template = f"""
DECLARATIONS
_sk = {NEW_FLOW}(lambda: [{", ".join(sorted(self.names))}], {self._own_in_order()})
try:
    for _sk_item in _sk.function():
        BODY
except NameError as _sk_error:
    _sk.explain(_sk_error)
    raise
return _sk.result"""
        function = self.function
        docstring = function.body[: ast.get_docstring(function) is not None]
        body = self._block(function.body)
        function.body = docstring + _code(
            template, function, DECLARATIONS=self.declarations, BODY=body
        )
        return function

    def _own_in_order(self) -> tuple[str, ...]:
        """As the source first names them."""
        nodes = _in_scope([self.function.args, self.function.body])
        places = sorted(
            (node.lineno, node.col_offset, node.id if isinstance(node, ast.Name) else node.arg)
            for node in nodes
            if isinstance(node, ast.Name | ast.arg)
        )
        names = dict.fromkeys([*(name for *_, name in places), *sorted(self.own)])
        return tuple(filter(self.own.__contains__, names))

    def _block(self, statements: Sequence[ast.stmt]) -> list[ast.stmt]:
        result = []
        for statement in statements:
            if self.outer and not hasattr(statement, "body"):
                for name in sorted(self.outer & _bound_names(_in_scope([statement]))):
                    result += _code(f"_sk.assigning({name!r})", statement)
            visited = self.visit(statement)
            result += visited if isinstance(visited, list) else [visited]
        return result

    # Definitions.

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        return _FunctionRewriter(node).run() if can_rewrite(node) else node

    def visit_ClassDef(self, node: ast.stmt) -> ast.stmt:
        return node

    visit_AsyncFunctionDef = visit_ClassDef

    def visit_Global(self, node: ast.stmt) -> ast.stmt:
        return ast.copy_location(ast.Pass(), node)  # it has moved to the top

    visit_Nonlocal = visit_Global

    # Statements.

    def visit_If(self, node: ast.If) -> list[ast.stmt]:
        """Each `elif` follows the arm before it, as Python allows few nested blocks."""
        *others, last = _arms(node)
        leave = "_sk.leave('END_IF')\ncontinue"
        code = [
            each
            for arm in others
            for each in self._sides(arm, self._block(arm.body) + _code(leave, arm), [])
        ]
        code += self._sides(last, self._block(last.body), self._block(last.orelse))
        return _up_to("END_IF", node, code + _code(leave, node)) if others else code

    def _sides(self, node: ast.If, body: list[ast.stmt], orelse: list[ast.stmt]) -> list[ast.stmt]:
        template = f"""
for _sk_item in _sk.sides(TEST):
    if _sk_item:
        BODY
    else:
        ELSE
{_PASS_ON}"""
        return _code(template, node, TEST=self._condition(node.test), BODY=body, ELSE=orelse)

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        return self._loop(node, self.visit(node.iter), node.target)

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        return self._loop(node, ast.Constant(None), ast.Name("_sk_item", ast.Store()))

    def _loop(self, node: ast.For | ast.While, items: ast.expr, target: ast.expr) -> list[ast.stmt]:
        """`LoopStatement` explains the facts about its variables that are found here."""
        inside = list(_in_scope([node.body, getattr(node, "test", target)]))
        assigned = _bound_names(inside) | {
            getattr(_root(each), "id", "")
            for each in inside
            if isinstance(each, ast.Attribute | ast.Subscript) and isinstance(each.ctx, ast.Store)
        }
        assigned &= self.own | self.outer
        last = node.body[-1].end_lineno or 0
        within = {(each.lineno, each.col_offset) for each in inside if isinstance(each, ast.Name)}
        again = {name for name, place in self.reads if self.loops and place in within}
        first = self.loops[0].lineno if self.loops else last + 1
        later = {name for name, place in self.reads if place[0] >= first and place not in within}
        loop = f"_sk_loop{len(self.loops)}"
        facts = (
            *(tuple(sorted(each)) for each in (assigned, later & self.own, again & self.own)),
            bool(node.orelse),
        )
        template = f"""
{loop} = _sk.loop(ITEMS, *{facts})
for TARGET in {loop}:
    try:
        BODY
    except Exception:
        if not {loop}.recover():
            raise
{_PASS_ON}"""
        self.loops.append(node)
        head = (
            _code(_WHILE_TEST, node, TEST=self._condition(node.test))
            if isinstance(node, ast.While)
            else []
        )
        body = head + self._block(node.body)
        self.loops.pop()
        code = _code(template, node, ITEMS=items, TARGET=self.visit(target), BODY=body)
        return _up_to("SKIP_ELSE", node, code + self._block(node.orelse)) if node.orelse else code

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        value = self.visit(node.value or ast.Constant(None))
        return _code("_sk.leave('RETURN', VALUE)\ncontinue", node, VALUE=value)

    def visit_Break(self, node: ast.Break | ast.Continue) -> list[ast.stmt]:
        return _code(f"_sk.leave('{type(node).__name__.upper()}')\ncontinue", node)

    visit_Continue = visit_Break

    def visit_Try(self, node: ast.Try | ast.TryStar) -> list[ast.stmt]:
        """A `finally` runs although a jump is under way, and then lets that go on."""
        before, held = f"_sk_before{node.lineno}", f"_sk_held{node.lineno}"
        node.body, node.orelse = self._block(node.body), self._block(node.orelse)
        for each in node.handlers:
            each.body = _code(f"_sk.handling({before})", each) + self._block(each.body)
        if node.finalbody:
            template = f"{held} = _sk.finishing({before})\nBODY\n_sk.jump, _sk.result = {held}"
            node.finalbody = _code(template, node, BODY=self._block(node.finalbody))
        return [*_code(f"{before} = _sk.trying()", node), node]

    visit_TryStar = visit_Try

    def visit_With(self, node: ast.With) -> ast.stmt:
        node.items, node.body = list(map(self.visit, node.items)), self._block(node.body)
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        node.exc = node.exc and _expression("_sk.raised(ERROR)", node, ERROR=self.visit(node.exc))
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        if any(isinstance(each, ast.Tuple | ast.List) for each in node.targets):
            node.value = _taken(node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.AST]:
        target, operator = self.visit(node.target), _OPERATORS[type(node.op)]
        parts = {"OPERAND": self.visit(node.value)}
        if isinstance(target, ast.Name):
            parts |= {
                "NEW": target,
                "OLD": ast.copy_location(ast.Name(target.id, ast.Load()), node),
            }
            return _code(f"NEW = _sk.updated(OLD, {operator!r}, OPERAND)", node, **parts)
        return _code(f"PLACE.updater({operator!r})(OPERAND)", node, PLACE=target.value, **parts)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        node.target, node.value = self.visit(node.target), node.value and self.visit(node.value)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = self._block(node.body)  # a pattern allows no call
        return node

    # Expressions.

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> ast.AST:
        if not isinstance(node.ctx, ast.Store):
            return self.generic_visit(node)
        root, last = _root(node), node
        while last.value is not root:
            last = last.value  # type: ignore[assignment]
        node.ctx, last.value = ast.Load(), _expression("_sk.route", node)
        name = root.id if isinstance(root, ast.Name) and root.id in self.own else None
        parts = {"ROOT": self.visit(root), "ROUTE": self.generic_visit(node)}
        return _code(f"_sk.target(ROOT, {name!r}, ROUTE).value = 0", node, **parts)[0].targets[0]

    visit_Subscript = visit_Attribute

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        arguments = [*self.function.args.posonlyargs, *self.function.args.args]
        if getattr(node.func, "id", "") == "super" and arguments and not node.args:
            return _expression(f"super(__class__, {arguments[0].arg})", node)  # also in a lambda
        node.func = _expression("_sk.callee(FUNCTION)", node, FUNCTION=node.func)
        node.args = list(map(_taken, node.args))
        return node

    def visit_Starred(self, node: ast.Starred | ast.keyword) -> ast.AST:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return self.generic_visit(node)
        node.value = _taken(self.visit(node.value))
        return node

    visit_keyword = visit_Starred

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _taken(node.iter)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        if not _can_defer(node.body, node.orelse):
            return self.generic_visit(node)
        arms = _arms(node)
        parts = [each for arm in arms for each in (self._condition(arm.test), self.visit(arm.body))]
        return _deferring("choose", node, *parts, self.visit(arms[-1].orelse))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        return (
            self._joined(node, self.visit)
            if _can_defer(*node.values[1:])
            else self.generic_visit(node)
        )

    def _joined(self, node: ast.BoolOp, visit: Any) -> ast.expr:
        method = "both" if isinstance(node.op, ast.And) else "either"
        return _deferring(method, node, *map(visit, node.values))

    def _condition(self, node: ast.expr) -> ast.expr:
        """An expression of which only the truth matters, so that `x > 0 and names` has one type."""
        if isinstance(node, ast.BoolOp) and _can_defer(*node.values[1:]):
            return self._joined(node, self._condition)
        return _expression("_sk.truth(TEST)", node, TEST=self.visit(node))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if not isinstance(node.op, ast.Not):
            return self.generic_visit(node)
        return _expression("_sk.negation(TEST)", node, TEST=self._condition(node.operand))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        can_defer = _can_defer(*node.comparators)
        self.generic_visit(node)
        if len(node.ops) == 1:
            return _comparison(node, node.left, node.ops[0], node.comparators[0])
        if not can_defer:
            return node
        call = _expression("_sk.chain(LEFT)", node, LEFT=node.left)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            test = _comparison(node, ast.Name("a", ast.Load()), op, ast.Name("b", ast.Load()))
            call.args.append(
                _expression("lambda a, b: TEST, lambda: B", node, TEST=test, B=operand)
            )
        return call


def _taken(node: ast.expr) -> ast.expr:
    """An expression from which items may be taken."""
    if isinstance(node, ast.Constant | ast.Starred | ast.BinOp | ast.UnaryOp | ast.Tuple):
        return node
    return _expression("_sk.taken(ITEMS)", node, ITEMS=node)


def _up_to(jump: str, place: ast.AST, body: list[ast.stmt]) -> list[ast.stmt]:
    return _code(f"for _sk_item in _sk.up_to({jump!r}):\n BODY\n{_PASS_ON}", place, BODY=body)


def _deferring(method: str, place: ast.AST, first: ast.expr, *others: ast.expr) -> ast.expr:
    """A call in which all arguments but the first are lambdas."""
    call = _expression(f"_sk.{method}(FIRST)", place, FIRST=first)
    call.args += [_expression("lambda: LATER", each, LATER=each) for each in others]
    return call


def _comparison(place: ast.AST, left: ast.expr, op: ast.cmpop, right: ast.expr) -> ast.expr:
    if type(op) in _COMPARISONS:
        return _expression(_COMPARISONS[type(op)], place, A=left, B=right)
    return ast.copy_location(ast.Compare(left, [op], [right]), place)
