"""Random Python functions of two integers, full of control flow. All of their loops end."""

import random

NAMES = "a", "b", "c"


class ProgramWriter:
    def __init__(self, seed):
        self.draw = random.Random(seed)

    def program(self, name):
        lines = ["c = 1", *self.block(3, NAMES, False), "return a + 3 * b + 9 * c"]
        return "\n    ".join([f"def {name}(a: int, b: int) -> int:", *lines]) + "\n"

    def block(self, depth, names, in_loop):
        count = self.draw.randint(1, 3)
        return [line for _ in range(count) for line in self.statement(depth, names, in_loop)]

    def indented(self, head, *arguments):
        return [head, *(f"    {line}" for line in self.block(*arguments))]

    def statement(self, depth, names, in_loop):
        draw, inner = self.draw, (depth - 1, names, in_loop)
        kinds = ["set", "set", "jump"] + ["if", "if", "for", "while"] * (depth > 0)
        kind, counter = draw.choice(kinds), f"i{depth}"
        if kind == "set":
            return [f"{draw.choice(NAMES)} = ({self.number(names)} + {self.number(names)}) & 15"]
        if kind == "jump":
            jump = draw.choice(
                [f"return {self.number(names)}", *["break", "continue"] * 2 * in_loop]
            )
            return (
                [f"if {self.condition(names)}:", f"    {jump}"] if draw.random() < 0.8 else [jump]
            )
        if kind == "if":
            lines = self.indented(f"if {self.condition(names)}:", *inner)
            if draw.random() < 0.3:
                lines += self.indented(f"elif {self.condition(names)}:", *inner)
        else:
            body = depth - 1, (*names, counter), True
            if kind == "for":
                items = [
                    "range(3)",
                    "(2, 5)",
                    "range(a & 3)",
                    "range(b & 7, c & 3, -2)",
                    "range(0)",
                ]
                lines = self.indented(f"for {counter} in {draw.choice(items)}:", *body)
            else:
                test = draw.choice(
                    [f"{counter} < 3", f"{counter} < a & 3", f"{counter} < 4 and b != c"]
                )
                head, *rest = self.indented(f"while {test}:", *body)
                lines = [f"{counter} = 0", head, f"    {counter} += 1", *rest]
        return lines + (self.indented("else:", *inner) if draw.random() < 0.4 else [])

    def number(self, names):
        x, y = self.draw.choices([*names, "2", "7"], k=2)
        forms = [
            x,
            x,
            f"{x} * {y}",
            f"({x} or {y})",
            f"max({x}, {y})",
            f"({x} if {x} > {y} else 4)",
        ]
        return self.draw.choice([*forms, f"({x} * 5 + {y}) % 7"])

    def condition(self, names):
        x, y, z = self.draw.choices([*names, "5"], k=3)
        forms = [f"{x} < {y}", f"{x} & 1", f"{x} < {y} <= {z}", f"not {x} in (1, {y}, 6)"]
        return self.draw.choice([*forms, f"{x} > 3 and {y} != {z}", f"{x} == {z} or not {y} > 4"])
