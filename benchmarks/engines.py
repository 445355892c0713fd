"""The physics workloads in other engines. Each gives a function that steps, and one that reads."""

import numpy as np


def pypbd_cloth(points, pairs, pins, kind):
    import pypbd

    simulation = pypbd.Simulation.getCurrent()
    simulation.initDefault()
    model = simulation.getModel()
    model.cleanup()
    particles = model.getParticles()
    for point in points:
        particles.addVertex(point)
    for pin in pins:
        particles.setMass(pin, 0)
    for a, b in pairs.tolist():
        if kind == "XPBD":
            model.addDistanceConstraint_XPBD(a, b, 1e12)
        else:
            model.addDistanceConstraint(a, b, 1.0)
    stepper = simulation.getTimeStep()
    stepper.setValueUInt(pypbd.TimeStepController.NUM_SUB_STEPS, 10)
    stepper.setValueUInt(pypbd.TimeStepController.MAX_ITERATIONS, 1)
    pypbd.TimeManager.getCurrent().setTimeStepSize(1 / 60)
    return lambda: stepper.step(model), lambda: np.array(particles.getVertices(), float)


def newton_pile(points):
    import newton
    import warp as wp

    wp.config.log_level = wp.LOG_WARNING
    builder = newton.ModelBuilder(up_axis=newton.Axis.Y)
    builder.add_ground_plane()
    builder.add_shape_sphere(-1, xform=wp.transform((0, 0.5, 0), wp.quat_identity()), radius=0.5)
    count = len(points)
    builder.add_particles(points.tolist(), [(0, 0, 0)] * count, [1.0] * count, [0.02] * count)
    model = builder.finalize("cpu")
    model.particle_mu = model.soft_contact_mu = 0.5
    solver, pipeline = newton.solvers.SolverXPBD(model), newton.CollisionPipeline(model)
    states, contacts = [model.state(), model.state()], pipeline.contacts()

    def step():
        for _ in range(10):
            states[0].clear_forces()
            pipeline.collide(states[0], contacts)
            solver.step(*states, None, contacts, 1 / 600)
            states.reverse()

    return step, lambda: states[0].particle_q.numpy()
