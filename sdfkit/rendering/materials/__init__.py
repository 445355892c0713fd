"""A whole scene as one shader that needs no Python, and what each engine wants around it."""
