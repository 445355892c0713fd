"""Writes formulas as GLSL that is valid as 330 core and as 300 es."""
