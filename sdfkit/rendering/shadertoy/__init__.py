"""Shadertoy and glslViewer shaders: running other people's, and exporting ours."""
