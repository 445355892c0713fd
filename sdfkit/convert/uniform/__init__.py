"""Meshes a field on a grid of a given resolution, by dual contouring."""
