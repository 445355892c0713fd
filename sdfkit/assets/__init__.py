"""Makes shapes from files and arrays: meshes, fonts, SVG drawings, images and voxels."""
