"""Position constraints, each with the kernel that projects it."""
