"""The stages that change velocities and positions."""
