"""Pictures and films of shapes, formulas, worlds and shader files.

Shading is itself a formula from a pixel to its colour, so GL and native code draw the same picture.
"""
