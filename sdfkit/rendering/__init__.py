"""Pictures of shapes and formulas.

The shading is itself a formula, for GL and native code alike.
"""
