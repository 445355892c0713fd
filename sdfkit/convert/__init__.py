"""Conversions from fields to meshes, outlines, voxels and textures, and from geometry to fields."""
