"""Turns any triangles into the boundary of one solid, and sheets."""
