"""Pruning: makes the cost of a large CSG tree follow the leaves that are near, and keeps its value.

The tree is compiled to a tape, which an interpreter runs. Within a small cell of space, affine
bounds prove that most instructions cannot affect the result, so each cell of an octree keeps a
simplified tape. This is the tape simplification of Keeter (2020), with the Lipschitz bounds and the
smooth operators of Barbier and others (2025).

    tape.py          compiles a tree to `rows.py`, whose leaves share the code of `templates.py`
    culling.py       bounding spheres, which pass over far operands where there is no octree yet
    operands.py      the formulas of one instruction
    interpreter.py   the formulas that run a tape
    affine.py        bounds on the values in a cell, as linear functions plus intervals
    simplify.py      the formula that simplifies a tape for one cell
    octree.py        the octree of simplified tapes
    envelopes.py     margins within which parts may move while the cells hold
    refinement.py    splits its cells, and repairs them when parts have moved
    cells.py         refines it as far as the work repays
    pruned.py        ties these together
    like_terms.py    makes such a tree of a regular min or max in a user's formula
"""
