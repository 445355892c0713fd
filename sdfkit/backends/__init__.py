"""The ways to run a traced formula: plain Python, NumPy, native vector code and OpenGL."""
