"""`debug`: the values of a formula's local variables."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from inspect import Signature, signature
from typing import Any

import numpy as np

from .formula import as_formula, define
from .lang.errors import FormulaError
from .lang.flow.choice import leaf_node, leaves_of, map_leaves
from .lang.flow.conversion import converted
from .lang.flow.runtime import Flow
from .lang.hints import UNANNOTATED, Vec, Vec2, Vec3, Vec4, as_hint
from .lang.inputs import Input
from .lang.pixels import at_pixel
from .lang.scope import run_for_locals
from .lang.value import Value, is_symbolic

Records = dict[str, tuple[Any, Any]]  # by name: whether it is set, and its value


def debug(formula: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> dict[str, Any]:
    """Calls a formula, and gives the last value of each of its local variables, by name.

    It takes what the formula takes, with `params=`, `time=` and `backend=`. A variable that the
    call has not set is left out, and is masked if only some elements of an array have set it.

    An unannotated parameter that is given 2 to 4 numbers is a vector, as in a pixel formula, if the
    body can take one. A formula made with `@function` takes them as floats if it can.
    """
    if not callable(formula):
        raise TypeError(f"debug takes a formula and its arguments, got {formula!r}")
    original = as_formula(formula).evaluator.function
    declared = original.signature.replace(return_annotation=Signature.empty)

    def run(signature: Signature) -> dict[str, Any]:
        recorder = Recorder()

        def body(*args: Any, **named: Any) -> Any:
            return recorder.trace(_run(original.body, args, named)[1])

        body.__signature__ = signature  # type: ignore[attr-defined]
        recording = define(body, name=original.name, dim=original.dim)
        return recorder.read(recording(*arguments, **keywords))

    guessed = _with_vectors(declared, arguments, keywords)
    if guessed is declared:
        return run(declared)
    try:
        return run(declared if hasattr(formula, "evaluator") else guessed)
    except FormulaError as error:
        try:
            return run(guessed if hasattr(formula, "evaluator") else declared)
        except FormulaError:
            raise error from None


def _with_vectors(
    declared: Signature, arguments: Sequence[Any], keywords: dict[str, Any]
) -> Signature:
    """The signature with a vector for each unannotated parameter whose argument could be one."""
    parameters = dict(declared.parameters)
    given = dict(zip(parameters, arguments, strict=False)) | keywords
    vectors = {(2,): Vec2, (3,): Vec3, (4,): Vec4}
    guesses = {
        name: each.replace(annotation=hint)
        for name, each in parameters.items()
        if as_hint(each.annotation) is UNANNOTATED
        and (hint := vectors.get(np.shape(given.get(name, each.default))[-1:]))
    }
    return declared.replace(parameters=[*(parameters | guesses).values()]) if guesses else declared


def pixel_debugger(
    formula: Callable[..., Any], accepted: Iterable[Input]
) -> Callable[..., dict[str, Any]]:
    """A function like `debug`, of a point and its two steps for a pixel. It adds the "return"."""
    original, recorder = as_formula(formula).evaluator.function, Recorder()

    def of_point(p: Value) -> Any:
        result, records = _run(original.body, *original.as_python_call(original.bind([p], {})))
        return recorder.trace({**records, "return": (True, result)})

    def body(p: Vec, dx: Vec, dy: Vec) -> Any:
        return at_pixel(of_point, p, dx, dy)

    recording = define(body, also_accepts=lambda: accepted)
    return lambda *arguments, **options: recorder.read(recording(*arguments, **options))


class Recorder:
    """Turns a formula's variables into results of a trace, and the computed results back."""

    def __init__(self) -> None:
        self._records: Records = {}

    def trace(self, records: Records) -> tuple[Any, ...]:
        results: list[Any] = [False]  # a formula needs at least one
        for name, record in records.items():
            leaves = leaves_of(record)
            if len(leaves) == 1:  # it holds no number, or is never set
                continue
            if not (isinstance(record[1], int | float) or any(map(is_symbolic, leaves))):
                self._records[name] = record
                continue
            with suppress(FormulaError):  # a table or a long array is no result of a formula
                nodes = list(map(leaf_node, leaves))
                if not any(node.type.rows for node in nodes):
                    self._records[name] = map_leaves(lambda leaf: Value(leaf_node(leaf)), record)
                    results += map(Value, nodes)
        return tuple(results)

    def read(self, results: Sequence[Any]) -> dict[str, Any]:
        rest, found = iter(results[1:]), {}
        for name, record in self._records.items():
            is_set, value = map_leaves(lambda x: next(rest) if isinstance(x, Value) else x, record)
            if np.all(is_set):
                found[name] = value
            elif np.any(is_set):
                found[name] = map_leaves(partial(_masked, is_set), value)
        return found


def _masked(is_set: Any, array: Any) -> Any:
    mask = ~is_set.reshape(is_set.shape + (1,) * (array.ndim - is_set.ndim))
    return np.ma.masked_array(np.asarray(array), np.broadcast_to(mask, array.shape).copy())


def _run(
    body: Callable[..., Any], args: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Any, Records]:
    """The result and the records. A body that cannot be rewritten has them in its frame."""
    flows: list[Flow] = []

    def start(*details: Any) -> Flow:
        flows.append(Flow(*details))
        if len(flows) == 1:
            flows[0].keep_records()
        return flows[-1]

    result, in_frame = run_for_locals(converted(body, flow=start), args, keywords)
    if not flows:
        given = signature(body).bind(*args, **keywords).arguments
        return result, {name: (True, value) for name, value in {**given, **in_frame}.items()}
    return result, flows[0].last_records()
