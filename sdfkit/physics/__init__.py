"""Particles and rigid bodies. Start at `Simulation.step`, which lists the stages of a step.

world.py       `World`, the public facade
api/           the rest of what users call: it validates arguments, and holds no kernels
snapshot.py    the read-only picture of a world that renderers draw
simulation.py  owns all state, and steps it
solver/        integration, contact impulses, constraint iterations, islands and sleep
collision/     broad phase, narrow phase and continuous collision detection
constraints/   the position constraints: distances, formulas, joints and grabs
storage/       the arrays of particles, bodies and contacts
geometry/      what is computed once for a shape: mass, proxy spheres and SDF queries

A 2D world is a 3D one in which z is 0 and bodies turn only about z. Throughout, `h` is the
length of a substep, and a "body" may be static, kinematic or dynamic. A "collider" is a body that
is not dynamic.

A step is cut into "ticks", which are the substeps of particles. A "round" lasts for some ticks, in
which the contacts between bodies are not found again: a whole step, unless bodies are fast. The
"horizon" is the time ahead for which a speculative contact must hold. A "travel budget" is how far
things may move before their cached contacts are found again.
"""
