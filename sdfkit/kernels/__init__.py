"""What Numba kernels are written with: vectors, records, and the structures that they share."""
