"""The error in each scene of the test bed, beside that of Box2D v3 in 2D and of Rapier in 3D.

Each is the worst over three sizes, in the scene's own units. Both engines get the same variants.
"""

from importlib.util import find_spec

from .testbed import SCENES, Variant, play
from .testbed.engines import PEERS, Sdfkit
from .timing import row

SCALES = 0.1, 1, 10
NEGLIGIBLE = 0.1  # of a scene's limit: a smaller error counts as none


def run():
    if not (find_spec("pyb2d3") and find_spec("rapier3d")):
        return row("classics", "needs pyb2d3 and rapier3d")
    losses, failures = [], {Sdfkit: 0, **dict.fromkeys(PEERS.values(), 0)}
    for (name, dim), scene in SCENES.items():
        # The peers compute in single precision, so their scenes stay at the origin.
        variants = [Variant(scale) for scale in SCALES]
        errors = {
            engine: max(play(engine, name, dim, variant).error for variant in variants)
            for engine in (Sdfkit, PEERS[dim])
        }
        for engine, error in errors.items():
            failures[engine] += not error <= scene.limit
        ours, theirs = errors.values()
        is_loss = ours > max(theirs, NEGLIGIBLE * scene.limit)
        losses += [f"{name} in {dim}D"] * is_loss
        peer, verdict = f"{PEERS[dim].__name__}: {theirs:.2g}", ", missed" * is_loss
        row(f"{name}, {dim}D", f"{ours:.2g}", peer, "", f"no larger{verdict}")
    over = ", ".join(f"{each.__name__}: {failures[each]}" for each in PEERS.values())
    row(f"over the limit, of {len(SCENES)}", str(failures[Sdfkit]), over)
    return row("a larger error than the peer's", ", ".join(losses) or "none")
