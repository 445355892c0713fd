"""Tethers, or long-range attachments (Kim, Chentanez and Müller, 2012).

Each keeps |x - pin| <= L, where L is the shortest path from the particle to any pin along rigid
sticks. That is all the stretch that the sticks allow, but it is enforced in one iteration.
"""

import numpy as np

from ...kernels import Array, Record, Rows, UInt32, Vec, allocate, dot, kernel, length


class Tether(Record):
    particle: UInt32
    pin: UInt32
    length: float


def find_tethers(sticks: Array, inverse_masses: Array) -> Array:
    """A `Tether` for each free particle that the rigid ones of these `StickRow`s tie to a pin."""
    rigid, is_pin = (
        sticks[(sticks["compliance"] == 0) & np.isfinite(sticks["high"])],
        inverse_masses == 0,
    )
    if not len(rigid) or not is_pin.any():
        return allocate(Tether, 0)
    sources = np.concatenate([rigid["a"], rigid["b"]])
    order, count = np.argsort(sources, kind="stable"), len(inverse_masses)
    starts = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=count))])
    targets = np.concatenate([rigid["b"], rigid["a"]])[order]
    lengths = np.tile(rigid["high"], 2)[order]
    pins, distances = np.where(is_pin, np.arange(count), -1), np.where(is_pin, 0, np.inf)
    queue = np.zeros(count + 1, np.int64)
    _shortest_paths(starts, targets, lengths, pins, distances, queue, is_pin.copy())
    held = np.flatnonzero((pins >= 0) & ~is_pin)
    tethers = allocate(Tether, len(held))
    tethers["particle"], tethers["pin"], tethers["length"] = held, pins[held], distances[held]
    return tethers


@kernel
def _shortest_paths(
    starts: Rows[int],
    targets: Rows[UInt32],
    lengths: Rows[float],
    pins: Rows[int],
    distances: Rows[float],
    queue: Rows[int],
    is_queued: Rows[bool],
) -> None:
    """Bellman-Ford with a queue, from all pins at once."""
    head = tail = 0
    for particle in range(len(pins)):
        queue[tail] = particle
        tail += is_queued[particle]
    while head != tail:
        particle, head = queue[head], (head + 1) % len(queue)
        is_queued[particle] = False
        for k in range(starts[particle], starts[particle + 1]):
            other, distance = targets[k], distances[particle] + lengths[k]
            if distance * (1 + 1e-12) < distances[other]:
                distances[other], pins[other] = distance, pins[particle]
                if not is_queued[other]:
                    queue[tail], tail, is_queued[other] = other, (tail + 1) % len(queue), True


@kernel
def project_tethers(tethers: Rows[Tether], predicted: Rows[Vec]) -> None:
    for tether in tethers:
        offset = predicted[tether.particle] - predicted[tether.pin]
        if dot(offset, offset) > tether.length**2:
            scale = tether.length / length(offset)
            predicted[tether.particle] = predicted[tether.pin] + offset * scale
