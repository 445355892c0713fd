"""The one package that imports Numba and llvmlite. Each module is tested in `tests/jit/`.

`compilation` compiles formulas, in the background, and does not load Numba. The modules that do
extend it through its private interfaces, and sdfkit reaches them only through `sdfkit.kernels`.
"""
