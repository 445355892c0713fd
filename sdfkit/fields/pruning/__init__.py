"""Makes the cost of a large boolean follow the parts that are near, and changes no value.

tape.py      lays the tree out as a list of entries, with their numbers in a table
machine.py   the formula that runs a list of entries
shorten.py   the formula that finds which entries matter in a cell of space
cells.py     an octree of cells with their lists, refined as far as the work at hand repays
pruned.py    ties these together for the sampler
nest.py      turns a user's large nest of min and max into such a tree
"""
