"""Bounds and prunes a user's formula of thousands of operations, on the virtual machine.

The formula's bytecode runs in interval arithmetic over a cell of space. Most of its min, max and
select instructions then take the same operand in the whole cell, so the cell keeps a shorter copy
without the others. Its children shorten that in turn. This is the method of Keeter (2020) and of
Fidget. It changes no bit of a value or a gradient.

    bytecode.py  runs the formula on intervals and on dual numbers
    shorten.py   the formula that shortens bytecode for one cell
    cells.py     the tree of cells
    lookup.py    the procedure that finds a point's cell, and runs its bytecode
    pruned.py    ties these together, and refines the tree as far as the work repays
"""
