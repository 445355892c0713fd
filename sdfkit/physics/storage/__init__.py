"""The arrays of particles, bodies and contacts, laid out for kernels."""
