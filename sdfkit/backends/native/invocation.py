"""The caller's side of an indirect call. `procedure.py` has the callee's, and the convention."""

from collections.abc import Sequence

from .ir import IRVector, IRWriter


def invoke(
    table: str,
    row: IRVector,
    arguments: Sequence[IRVector],
    result_count: int,
    active: IRVector,
    *,
    is_uniform: bool,
) -> list[IRVector]:
    """Calls the procedure in each active lane's row: once for each row that occurs."""
    out, element, type = row.out, arguments[0].element, arguments[0].type
    given = out.allocate(f"[{len(arguments)} x {type}]")
    returned = out.allocate(f"[{result_count} x {type}]")
    for index, argument in enumerate(arguments):
        out.lines.append(f"store {argument}, ptr {slot(out, type, given, index)}")

    def results_for(index: str, lanes: IRVector) -> list[IRVector]:
        call_procedure(table, index, given, returned, lanes)
        slots = (slot(out, type, returned, k) for k in range(result_count))
        return [out.lanes(element, f"load {type}, ptr {each}") for each in slots]

    if is_uniform:
        return results_for(row.lane(0), active)
    before, head, body, after = out.block, out.fresh(), out.fresh(), out.fresh()
    first = [active, *[out.constant(element, 0)] * result_count]
    carried = waiting, *results = [IRVector(out, each.element, "%" + out.fresh()) for each in first]
    out.lines.append(f"br label %{head}")
    out.start(head)
    phis = len(out.lines)
    out.lines.append(f"br i1 {waiting.any()}, label %{body}, label %{after}")
    out.start(body)
    chosen = row.lane(waiting.first_set())
    served = waiting & row.compare("eq", out.splat("i32", chosen))
    merged = map(served.select, results_for(chosen, served), results)
    out.close_loop(
        head, phis, before, zip(carried, first, [waiting & ~served, *merged], strict=True)
    )
    out.start(after)
    return results


def call_procedure(table: str, index: str, arguments: str, results: str, active: IRVector) -> None:
    """Calls the procedure whose closure's address is word `index` of a table."""
    out = active.out
    address = out.emit(f"getelementptr ptr, ptr {table}, i32 {index}")
    closure = out.emit(f"load ptr, ptr {address}")
    entry = out.emit(f"load ptr, ptr {closure}")
    mask = out.emit(f"zext i{out.width} {active.bits()} to i64")
    out.lines.append(
        f"call void {entry}(ptr {closure}, ptr {arguments}, ptr {results}, i64 {mask})"
    )


def slot(out: IRWriter, type: str, vectors: str, index: int) -> str:
    """The address of one of the vectors that lie side by side at `vectors`."""
    return out.emit(f"getelementptr {type}, ptr {vectors}, i32 {index}")
