"""The ways in which a block of statements can end, each with its condition and its variables."""

from enum import Enum, auto
from typing import Any, NamedTuple

from ..graph import ExprNode
from ..value import Value
from .choice import Choice, Unmerged

Variables = dict[Any, Any]  # by name; a loop adds flags of its own, under their `Jump`
RESULT = "the result"  # the name under which a `return` leaves its value
MISSING = Unmerged("is set on only some paths. Give it a value before them")


class Jump(Enum):
    NEXT = auto()  # no jump: on to the next statement
    CONTINUE = auto()
    BREAK = auto()
    END = auto()  # the test of a `while` has failed
    SKIP_ELSE = auto()  # past the `else` of a loop that was broken off
    END_IF = auto()  # past the other arms of an `if` with `elif`
    RETURN = auto()


# The state by which a loop knows that an iteration has left it. No variable can have such a name.
FLAG_NAMES = {Jump.BREAK: "has broken", Jump.END: "has ended", Jump.RETURN: "has returned"}


class Exit(NamedTuple):
    is_taken: Any  # a symbolic bool, or True if there is no other
    variables: Variables


Outcomes = dict[Jump, Exit]


class Side(NamedTuple):
    start: ExprNode | None
    outcomes: Outcomes


def merged(condition: Value, if_true: Side, if_false: Side) -> Outcomes:
    """The outcomes of a block that is one side where the condition holds, and else the other."""
    choice = Choice(condition, if_true.start, if_false.start)
    outcomes = {}
    for jump in {**if_true.outcomes, **if_false.outcomes}:
        a, b = if_true.outcomes.get(jump), if_false.outcomes.get(jump)
        if a and b:
            variables = {
                name: choice.either(a.variables.get(name, MISSING), b.variables.get(name, MISSING))
                for name in {**a.variables, **b.variables}
            }
        else:
            variables = choice.only(0, a.variables) if a else choice.only(1, b and b.variables)
        is_taken = choice.either(a.is_taken if a else False, b.is_taken if b else False)
        outcomes[jump] = Exit(is_taken, variables)
    choice.finish()
    return settled(outcomes)


def followed(outcomes: Outcomes, jump: Jump, rest: Side) -> Outcomes:
    """The outcomes when `rest` runs after those paths that end in `jump`."""
    others = settled({key: each for key, each in outcomes.items() if key is not jump})
    if not others:
        return rest.outcomes
    return merged(outcomes[jump].is_taken, rest, Side(None, others))


def redirected(outcomes: Outcomes, jump: Jump, to: Jump) -> Outcomes:
    """The outcomes when the paths that end in one jump end in another."""
    if jump not in outcomes:
        return outcomes
    if to not in outcomes:
        return {to if key is jump else key: each for key, each in outcomes.items()}
    return followed(outcomes, jump, Side(None, {to: Exit(True, outcomes[jump].variables)}))


def settled(outcomes: Outcomes) -> Outcomes:
    if len(outcomes) > 1:
        return outcomes
    return {jump: each._replace(is_taken=True) for jump, each in outcomes.items()}
