"""Speeds up a long run of passes, by nonsmooth nonlinear conjugate gradients.

Where a body carries k times its own mass, Gauss-Seidel needs about k passes, and with this about
the root of that (Silcowitz-Hansen and others, 2010). The change Δλ that a pass makes to the
impulses stands for the gradient. With β = |Δλ|² over that of the pass before,

    λ ← λ + β p          p ← β p + Δλ

and the search begins again, with p = 0, whenever β is above 1.
"""

from ...kernels import WIDTH, cross, dot, subroutine
from .manifold_packs import Workspace
from .manifold_solver import apply_impulses

_ROUNDING = 1e-6  # by which β may be above 1, when the passes gain next to nothing


@subroutine
def begin_search(work: Workspace, points: int) -> None:
    for k, point in enumerate(work.points[:points]):
        work.goals[k].before_pass, work.goals[k].search_direction = point.impulse, point.impulse * 0


@subroutine
def extrapolate(work: Workspace, count: int, points: int, last_square: float) -> float:
    """Follows a pass. It is given |Δλ|² of the pass before, and gives that of this one."""
    squares, square = work.packs[0].size * 0.0, 0.0
    for k, point in enumerate(work.points[:points]):
        change = point.impulse - work.goals[k].before_pass
        squares += dot(change, change) / max(point.normal_mass, 1e-300)
    for lane in range(WIDTH):
        square += squares[lane]
    beta = square / last_square if square < last_square * (1 + _ROUNDING) else 0.0
    for pack in work.packs[:count]:
        total = on_a = on_b = pack.slip * 0.0
        for k in range(pack.first_point, pack.first_point + pack.point_count):
            point, goal = work.points[k], work.goals[k]
            step = goal.search_direction * beta
            goal.search_direction = step + point.impulse - goal.before_pass
            goal.before_pass = point.impulse = point.impulse + step
            total += step
            on_a, on_b = on_a + cross(point.arm_a, step), on_b + cross(point.arm_b, step)
        apply_impulses(work, pack, total, on_a, on_b)
    return square
