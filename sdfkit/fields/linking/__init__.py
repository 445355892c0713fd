"""Linking: lets native queries reach a shape through procedures, so that an edit compiles nothing.

A query is traced and compiled once, against a `StandIn`. A shape supplies the procedures that the
stand-in invokes: its distance, its gradient and so on.

    procedures.py  a procedure that is traced from a formula, and inputs that hold procedures
    trees.py       the procedures of a tree
    tapes.py       those of a large boolean, and their tiers
    machine.py     the first tier, which runs any tape
    unrolled.py    the top tier of a short tape; that of a long one is in `pruning/`
"""
