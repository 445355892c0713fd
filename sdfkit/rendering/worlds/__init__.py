"""Draws physics worlds. Poses are table data and not code, so motion needs no recompile."""
