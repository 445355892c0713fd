"""Reads and writes of tables, where each lane has an index of its own."""

from .ir import IRVector, IRWriter

_SUFFIXES = {"float": "f32", "double": "f64", "i32": "i32"}


def load_uniform(element: str, table: str, offset: IRVector) -> IRVector:
    """Loads one number into every lane, for an offset that all lanes share."""
    out = offset.out
    address = _address(element, table, offset, 0)
    return out.splat(element, out.emit(f"load {element}, ptr {address}, align 1"))


def load_consecutive(element: str, table: str, offset: IRVector) -> IRVector:
    """Loads a number for each lane, for offsets that rise by 1 from lane to lane."""
    out = offset.out
    address = _address(element, table, offset, 0)
    return out.lanes(element, f"load <{out.width} x {element}>, ptr {address}, align 1")


def _address(element: str, table: str, offset: IRVector, lane: int) -> str:
    return offset.out.emit(f"getelementptr {element}, ptr {table}, i32 {offset.lane(lane)}")


def _masked(out: IRWriter, name: str, element: str, result: str, *arguments: object) -> str:
    """Declares the intrinsic `llvm.masked.NAME`, and returns the text of a call to it."""
    function = f"{result} @llvm.masked.{name}.v{out.width}{_SUFFIXES[element]}.v{out.width}p0"
    types = (each.type if isinstance(each, IRVector) else "i32" for each in arguments)
    out.declarations.add(f"declare {function}({', '.join(types)})")
    return f"call {function}({', '.join(map(str, arguments))})"


def gather(element: str, table: str, offset: IRVector) -> IRVector:
    out = offset.out
    addresses = out.lanes("ptr", f"getelementptr {element}, ptr {table}, {offset}")
    blank = out.constant(element, 0)
    call = _masked(
        out, "gather", element, blank.type, addresses, "i32 4", out.constant("i1", 1), blank
    )
    return out.lanes(element, call)


def scatter(table: str, offset: IRVector, value: IRVector, mask: IRVector) -> None:
    out = offset.out
    addresses = out.lanes("ptr", f"getelementptr {value.element}, ptr {table}, {offset}")
    out.lines.append(
        _masked(out, "scatter", value.element, "void", value, addresses, "i32 4", mask)
    )


def load_columns(element: str, table: str, offset: IRVector, count: int) -> list[IRVector]:
    """Loads `count` consecutive numbers for each lane, as `count` vectors.

    `count` is a power of two. Plain loads and a transposition take a fraction of the time of that
    many gathers.
    """
    out, length = offset.out, count
    pieces = [
        out.emit(
            f"load <{count} x {element}>, ptr {_address(element, table, offset, lane)}, align 1"
        )
        for lane in range(out.width)
    ]
    while length < out.width:
        pieces = [out.shuffle(element, length, a, b, range(2 * length)) for a, b in _pairs(pieces)]
        length *= 2
    for _ in range(count.bit_length() - 1):  # each round separates even from odd positions
        pieces = [
            out.shuffle(element, length, a, b, range(parity, 2 * length, 2))
            for parity in (0, 1)
            for a, b in _pairs(pieces)
        ]
    return [IRVector(out, element, name) for name in pieces]


def _pairs(names: list[str]) -> list[tuple[str, str]]:
    return list(zip(names[::2], names[1::2], strict=True))
