"""The XPBD update that all constraints share (Macklin, Müller and Chentanez, 2016).

A constraint C(x) = 0 has a compliance, and a damping coefficient. In a substep of length h,

    alpha_tilde = compliance / h²        gamma = compliance * damping / h
    w = ∇C M⁻¹ ∇Cᵀ                       the inverse effective mass

    Δλ = (-C - alpha_tilde λ - gamma ΔC) / ((1 + gamma) w + alpha_tilde)
    Δx = M⁻¹ ∇Cᵀ Δλ

where ΔC is the change of C over the substep, and the multiplier λ is a force times h². Here the
update is solved for the new λ + Δλ, from the value that C would have without the old λ. So a
constraint that keeps a value between two limits lets go fully once it is inside them.
"""

from ...kernels import Vec, clamp, helper, rotation_matrix
from ..storage.records import BodyRow, SolveMode, StepContext, inverse_inertia_at

# When no time passes, a compliant constraint gets one of these as alpha_tilde / w.
_GOAL_SOFTNESS, _IGNORED_SOFTNESS = 1e-9, 1e40
MAX_COUNTED_SOFTNESS = 1e20  # a softer constraint does not count toward the residual


@helper
def alpha_tilde(compliance: float, inverse_mass: float, context: StepContext) -> float:
    if context.mode == SolveMode.DYNAMICS:
        return compliance / context.h**2
    softness = _GOAL_SOFTNESS if context.mode == SolveMode.SEEK_GOALS else _IGNORED_SOFTNESS
    return inverse_mass * softness if compliance > 0 else 0.0


@helper
def damping_gamma(compliance: float, damping: float, context: StepContext) -> float:
    return compliance * damping / context.h if context.mode == SolveMode.DYNAMICS else 0.0


@helper
def violation(
    value: float, change: float, low: float, high: float, applied: float, gamma: float
) -> float:
    """C + gamma ΔC as they would be without the old multiplier, or 0 within the limits.

    C is how far `value` lies outside `low` to `high`, `change` is ΔC, and `applied` is the w λ
    that both include. The new multiplier is minus the result, over (1 + gamma) w + alpha_tilde.
    """
    free = value - applied
    excess = free - clamp(free, low, high)
    return excess + gamma * (change - applied) if excess != 0 or low == high else 0.0


@helper
def apply_correction(body: BodyRow, linear: Vec, angular: Vec, h: float) -> None:
    """Moves a body's predicted pose by M⁻¹ times ∇Cᵀ Δλ, and changes its velocities to match."""
    if body.inverse_mass > 0:
        shift, turn = linear * body.inverse_mass, body.predicted_inverse_inertia @ angular
        body.predicted_position += shift
        body.predicted_rotation = rotation_matrix(turn) @ body.predicted_rotation
        body.predicted_inverse_inertia = inverse_inertia_at(body, body.predicted_rotation)
        body.velocity += shift / h
        # The turn is carried from the predicted rotation back to the present one. Otherwise the
        # swing of a thin rod would leak into its spin about its own axis.
        body.angular_velocity += body.rotation @ (turn @ body.predicted_rotation) / h
