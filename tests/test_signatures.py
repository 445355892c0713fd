"""Public signatures have real types and explicit keywords."""

import dataclasses
import inspect
from collections import defaultdict
from functools import partial
from types import FunctionType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

import pytest

import sdfkit as sk

# These take `**keywords` whose names the user has chosen, such as those of Params.
USER_NAMED_KEYWORDS = {"Window.set", "debug"}

# NumPy calls these with keywords of its own choosing. Users do not call them.
NUMPY_PROTOCOL = {"__array_ufunc__"}


class PublicParameter(NamedTuple):
    owner: str  # a class, or "" for a function
    function: str
    parameter: inspect.Parameter

    def __str__(self):
        return f"{self.function}({self.parameter.name})"


def is_untyped(annotation):
    """Whether it is missing or Any, or is a union that Any swallows, such as `Any | None`."""
    if isinstance(annotation, str):
        return "Any" in annotation.replace(" ", "").split("|")
    if get_origin(annotation) in (Union, UnionType):
        return any(map(is_untyped, get_args(annotation)))
    return annotation is inspect.Parameter.empty or annotation is Any


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "sdfkit"


def methods(cls):
    """(name, parameters) for the constructor, and each public method, operator and setter."""
    is_record = dataclasses.is_dataclass(cls) or hasattr(cls, "_fields")
    if is_record:
        yield "__init__", list(inspect.signature(cls).parameters.values())
    for name in dir(cls):
        is_private = name.startswith("_") and not name.endswith("__")
        if is_private or name in NUMPY_PROTOCOL or (is_record and name in ("__init__", "__new__")):
            continue
        member = inspect.getattr_static(cls, name)
        function = member.fset if isinstance(member, property) else member
        function = getattr(function, "__func__", function)
        is_generated = getattr(getattr(function, "__code__", None), "co_filename", "") == "<string>"
        if inspect.isfunction(function) and is_ours(function) and not is_generated:
            parameters = list(inspect.signature(function).parameters.values())
            yield name, parameters if isinstance(member, staticmethod) else parameters[1:]


def public_parameters():
    for name in dir(sk):
        thing = getattr(sk, name)
        if inspect.isclass(thing):
            for method, parameters in methods(thing):
                yield from (PublicParameter(name, f"{name}.{method}", each) for each in parameters)
        elif isinstance(thing, FunctionType | partial) or hasattr(type(thing), "__signature__"):
            parameters = inspect.signature(thing).parameters.values()
            yield from (PublicParameter("", name, each) for each in parameters)


PARAMETERS = list(public_parameters())
BY_CLASS = defaultdict(list)
for _each in PARAMETERS:
    BY_CLASS[_each.owner].append(_each)


def untyped(parameters):
    return [str(each) for each in parameters if is_untyped(each.parameter.annotation)]


def test_the_walk_reaches_every_kind_of_public_signature():
    assert {
        "lerp(t)",  # a formula
        "sphere(radius)",  # a shape's constructor
        "vec3(parts)",
        "Param.__init__(default)",
        "Frame.look_at(eye)",  # a class method
        "Shape.__or__(other)",
        "Light.__init__(color)",  # a dataclass
    } <= set(map(str, PARAMETERS))
    assert any(each.function == "Body.position" for each in PARAMETERS)  # a setter


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        (inspect.Parameter.empty, True),
        (Any, True),
        (Any | None, True),
        ("Any | None", True),
        (sk.Vec3, False),
        (float | None, False),
        (list[Any], False),
        ("Shape", False),
    ],
)
def test_what_counts_as_untyped(annotation, expected):
    assert is_untyped(annotation) == expected


def test_under_a_tenth_of_all_parameters_are_untyped():
    assert len(untyped(PARAMETERS)) < len(PARAMETERS) / 10, untyped(PARAMETERS)


def test_under_a_tenth_are_untyped_outside_the_formulas_and_shapes():
    """Those are most of the parameters, and could hide any number of untyped functions."""
    plain = [
        each
        for each in BY_CLASS[""]
        if inspect.isfunction(function := getattr(sk, each.function))
        and not hasattr(function, "evaluator")
    ]
    assert len(untyped(plain)) < len(plain) / 10, untyped(plain)


@pytest.mark.parametrize(
    "name", [name for name, found in BY_CLASS.items() if name and len(found) >= 10]
)
def test_under_a_tenth_of_the_parameters_of_a_large_class_are_untyped(name):
    assert len(untyped(BY_CLASS[name])) < len(BY_CLASS[name]) / 10, untyped(BY_CLASS[name])


def test_keywords_are_explicit():
    takers = {
        each.function for each in PARAMETERS if each.parameter.kind is each.parameter.VAR_KEYWORD
    }
    assert takers == USER_NAMED_KEYWORDS
