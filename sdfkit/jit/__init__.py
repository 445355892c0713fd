"""The one package that imports Numba and llvmlite. Each module is tested in `tests/jit/`.

`compilation` gets the code of formulas, and `loading` that of kernels. Neither imports Numba until
a kernel has to be compiled. That is the job of `compiling` and the modules that it imports, which
extend Numba through its private interfaces.
"""
