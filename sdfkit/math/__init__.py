"""Game math, as formulas. Each docstring gives the answer where the input is degenerate."""
