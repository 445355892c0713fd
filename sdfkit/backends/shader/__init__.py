"""Writes formulas as shader source.

`simplify`, `lowering` and `jumps` prepare a graph, `body` writes its statements, and `module`
gathers the functions. All that differs between languages is in `dialects`.
"""
