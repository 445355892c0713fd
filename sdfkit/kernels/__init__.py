"""The vocabulary that Numba kernels are written in: vectors, records, SIMD lanes and math."""

from ..jit.lock import compiler_lock

# Importing Numba calls LLVM, and fills registries that a half-finished import would leave broken.
with compiler_lock():
    from ..jit.calls import call_formula
    from ..jit.compiling import helper, kernel
    from ..jit.gather import lanes_at
    from ..jit.lanes import (
        WIDTH,
        Lanes,
        Mask,
        Wide,
        WideVec,
        bitmask,
        broadcast,
        differing_lanes,
        lane_range,
        lowest_bit,
        sqrt,
        where,
    )
    from ..jit.products import cross, dot, length
    from ..jit.records import Float32, Int32, Record, Rows, UInt8, UInt32, dtype_of
    from ..jit.stack import stack_floats, stack_ints, stack_vecs
    from ..jit.vector import (
        Mat,
        Vec,
        all_less_equal,
        axis,
        floor,
        mat,
        maximum,
        minimum,
        splat,
        transpose,
        vec,
    )
    from .arrays import Array, allocate, as_floats, as_vecs, extended, padded, resized, taken
    from .calls import CompiledFormula, FormulaHandle, charge_handles
    from .math import (
        add_outer_product,
        clamp,
        closest_on_segment,
        closest_on_triangle,
        cofactor_matrix,
        projection_factor,
        rotation_matrix,
        unit_or_up,
    )

__all__ = [
    "WIDTH",
    "Array",
    "CompiledFormula",
    "Float32",
    "FormulaHandle",
    "Int32",
    "Lanes",
    "Mask",
    "Mat",
    "Record",
    "Rows",
    "UInt8",
    "UInt32",
    "Vec",
    "Wide",
    "WideVec",
    "add_outer_product",
    "all_less_equal",
    "allocate",
    "as_floats",
    "as_vecs",
    "axis",
    "bitmask",
    "broadcast",
    "call_formula",
    "charge_handles",
    "clamp",
    "closest_on_segment",
    "closest_on_triangle",
    "cofactor_matrix",
    "cross",
    "differing_lanes",
    "dot",
    "dtype_of",
    "extended",
    "floor",
    "helper",
    "kernel",
    "lane_range",
    "lanes_at",
    "length",
    "lowest_bit",
    "mat",
    "maximum",
    "minimum",
    "padded",
    "projection_factor",
    "resized",
    "rotation_matrix",
    "splat",
    "sqrt",
    "stack_floats",
    "stack_ints",
    "stack_vecs",
    "taken",
    "transpose",
    "unit_or_up",
    "vec",
    "where",
]
