"""The geometry that leads from fields to meshes and outlines, and back."""
