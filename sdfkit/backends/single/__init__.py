"""Calls on one value at a time, where the overhead of a call is all that counts.

A `Route` runs a program as plain Python until it is hot. From then on `marshaller.py` reads the
arguments and makes the results, around the code from `one_lane.py`.
Only `dispatcher.py`, `route.py` and `vector.py` may be imported before that, since the
others lead to LLVM.
"""
