"""Collision detection: it fills the contact pools that the solver works on."""
