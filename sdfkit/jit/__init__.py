"""The one place that touches Numba and llvmlite."""
