"""The one package that imports Numba and llvmlite. Each module is tested in `tests/jit/`.

`llvm` compiles formulas, and does not load Numba. The other modules extend Numba through its
private interfaces, and the rest of sdfkit reaches them only through `sdfkit.kernels`.
"""
