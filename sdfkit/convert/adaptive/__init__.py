"""Meshes a field to a tolerance: marching tetrahedra that adapt, and then simplification."""
