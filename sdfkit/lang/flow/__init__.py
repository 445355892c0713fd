"""Python's own control flow, on symbolic values.

Python asks a condition for True or False, which a symbolic value cannot give. So a user's function
is rewritten before it is traced, as in TensorFlow's AutoGraph. `rewrite` turns each `if` and loop
into a `for` over a generator of `runtime` or `loops`. For a plain condition that runs the
statements as Python would. For a symbolic one it runs each side once, and `choice` merges them.
"""
