"""What is computed from a whole field: normals, closest points, grids and tight bounds."""
