"""The file formats of meshes and outlines."""
