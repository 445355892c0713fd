"""Writes scalar LLVM IR with structured control flow, for code that calls C functions.

As in BCPL, every value is a word: integers and addresses are both 64 bits wide.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..native.ir import IRWriter

WORD_BYTES = 8

_Operator = Callable[["Word", "Word | int"], "Word"]


def _arithmetic(instruction: str) -> _Operator:
    return lambda a, b: a.out.word(f"{instruction} i64 {a}, {b}")


def _comparison(predicate: str) -> _Operator:
    return lambda a, b: a.out.widen("zext i1", a.out.emit(f"icmp {predicate} i64 {a}, {b}"))


class Word:
    """A value in a register. Its operators emit instructions, and comparisons give 0 or 1."""

    def __init__(self, out: "WordWriter", name: str) -> None:
        self.out, self.name = out, name

    def __str__(self) -> str:
        return self.name

    __add__, __sub__, __mul__ = _arithmetic("add"), _arithmetic("sub"), _arithmetic("mul")
    __and__, __or__ = _arithmetic("and"), _arithmetic("or")
    __lshift__, __rshift__ = _arithmetic("shl"), _arithmetic("ashr")
    __lt__, __gt__ = _comparison("slt"), _comparison("sgt")
    __eq__, __ne__ = _comparison("eq"), _comparison("ne")  # type: ignore[assignment]

    def __bool__(self) -> bool:
        raise TypeError("a word has no value yet: branch on it with `when`")

    def select(self, if_true: "Word | int", if_false: "Word | int") -> "Word":
        return self.out.word(f"select i1 {self.is_true()}, i64 {if_true}, i64 {if_false}")

    def is_true(self) -> str:
        return self.out.emit(f"icmp ne i64 {self}, 0")

    def pointer(self) -> str:
        return self.out.emit(f"inttoptr i64 {self} to ptr")

    def load(self, type: str) -> str:
        """The name of the value of `type` at this address, which need not be aligned."""
        return self.out.emit(f"load {type}, ptr {self.pointer()}, align 1")

    def load_integer(self, type: str) -> "Word":
        """The signed integer at this address, whose `type` is narrower than a word."""
        return self.out.widen(f"sext {type}", self.load(type))

    def store(self, type: str, value: "Word | int | str") -> None:
        self.out.lines.append(f"store {type} {value}, ptr {self.pointer()}, align 1")

    def __getitem__(self, index: "Word | int") -> "Word":
        """A word of the array at this address."""
        return Word(self.out, (self + index * WORD_BYTES).load("i64"))

    def __setitem__(self, index: "Word | int", value: "Word | int") -> None:
        (self + index * WORD_BYTES).store("i64", value)


class WordStruct:
    """Named words at an address. Each use of an attribute emits a load."""

    def __init__(self, address: Word, names: Sequence[str]) -> None:
        self.address, self._names = address, names

    def __getattr__(self, name: str) -> Word:
        return self.address[self._names.index(name)]


class WordWriter(IRWriter):
    """The text of one function that takes words and returns one."""

    def __init__(self) -> None:
        super().__init__(1)

    def word(self, instruction: str) -> Word:
        return Word(self, self.emit(instruction))

    def widen(self, conversion: str, name: str) -> Word:
        return self.word(f"{conversion} {name} to i64")

    def local(self, words: int) -> Word:
        """The address of room on the stack."""
        return self.widen("ptrtoint ptr", self.allocate(f"[{words} x i64]"))

    def variable(self, initial: Word | int) -> Word:
        """The address of one word on the stack, which starts as `initial`."""
        address = self.local(1)
        address[0] = initial
        return address

    def call(self, function: Word | Callable[..., None], *arguments: Word | int) -> Word:
        """Calls the function at an address, or the one that `define` makes of a Python function."""
        callee = function.pointer() if isinstance(function, Word) else f"@{function.__name__}"
        return self.word(f"call i64 {callee}({', '.join(f'i64 {each}' for each in arguments)})")

    def call_for_int(self, function: Word, *arguments: Word | int) -> Word:
        """Calls a C function that returns an `int`, which leaves half of the word undefined."""
        return self.call(function, *arguments) << 32 >> 32

    def give(self, value: Word | int) -> None:
        """Returns from the function."""
        self.lines.append(f"ret i64 {value}")
        self.start(self.fresh())

    def give_if(self, condition: Word, value: Word | int) -> None:
        with self.when(condition):
            self.give(value)

    @contextmanager
    def when(self, condition: Word) -> Iterator[None]:
        """What is written inside runs only if the condition is not 0."""
        body, after = self.fresh(), self.fresh()
        self.lines.append(f"br i1 {condition.is_true()}, label %{body}, label %{after}")
        self.start(body)
        yield
        self.lines.append(f"br label %{after}")
        self.start(after)

    @contextmanager
    def each(self, count: Word) -> Iterator[Word]:
        """What is written inside runs for each index below `count`."""
        before, head, index = self.block, self.fresh(), Word(self, "%" + self.fresh())
        self.lines.append(f"br label %{head}")
        self.start(head)
        position = len(self.lines)
        with self.when(index < count):
            yield index
            phi = f"{index} = phi i64 [0, %{before}], [{index + 1}, %{self.block}]"
            self.lines.insert(position, phi)
            self.lines.append(f"br label %{head}")
            self.start(self.fresh())


def define(body: Any) -> str:
    """The function that `body(writer, *words)` writes, under its name. By default it returns 0."""
    out = WordWriter()
    parameters = [Word(out, "%" + out.fresh()) for _ in range(body.__code__.co_argcount - 1)]
    body(out, *parameters)
    signature = f"@{body.__name__}({', '.join(f'i64 {each}' for each in parameters)})"
    lines = ["entry:", *out.allocations, *out.lines, "ret i64 0"]
    return "\n".join([f"define i64 {signature} nounwind {{", *lines, "}"])
