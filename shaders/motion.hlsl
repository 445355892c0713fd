// sdfkit: motion.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_MOTION
#define SDFKIT_MOTION

#include "elementary.hlsl"
#include "interpolation.hlsl"

// The fraction of a gap that closes in dt, if it halves every half_life.
//
// With half_life 0 the result is 1.
float damp_factor(float half_life, float dt) {
    return half_life > 0.0 ? 1.0 - exp2(-max(dt, 0.0) / half_life) : 1.0;
}

float2 damp_factor(float2 half_life, float2 dt) {
    return choose(half_life > 0.0, 1.0 - exp2(-max(dt, 0.0) / half_life), (float2)1.0);
}

float3 damp_factor(float3 half_life, float3 dt) {
    return choose(half_life > 0.0, 1.0 - exp2(-max(dt, 0.0) / half_life), (float3)1.0);
}

float4 damp_factor(float4 half_life, float4 dt) {
    return choose(half_life > 0.0, 1.0 - exp2(-max(dt, 0.0) / half_life), (float4)1.0);
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
float damp(float current, float target, float half_life, float dt) {
    return sk_lerp(current, target, damp_factor(half_life, dt));
}

float2 damp(float2 current, float2 target, float half_life, float dt) {
    return sk_lerp(current, target, damp_factor(half_life, dt));
}

float2 damp(float2 current, float2 target, float2 half_life, float2 dt) {
    return sk_lerp(current, target, damp_factor(half_life, dt));
}

float3 damp(float3 current, float3 target, float half_life, float dt) {
    return sk_lerp(current, target, damp_factor(half_life, dt));
}

float3 damp(float3 current, float3 target, float3 half_life, float3 dt) {
    return sk_lerp(current, target, damp_factor(half_life, dt));
}

float4 damp(float4 current, float4 target, float half_life, float dt) {
    return sk_lerp(current, target, damp_factor(half_life, dt));
}

float4 damp(float4 current, float4 target, float4 half_life, float4 dt) {
    return sk_lerp(current, target, damp_factor(half_life, dt));
}

// `damp` for angles, which turns the short way round.
float damp_angle(float current, float target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

float2 damp_angle(float2 current, float2 target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

float2 damp_angle(float2 current, float2 target, float2 half_life, float2 dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

float3 damp_angle(float3 current, float3 target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

float3 damp_angle(float3 current, float3 target, float3 half_life, float3 dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

float4 damp_angle(float4 current, float4 target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

float4 damp_angle(float4 current, float4 target, float4 half_life, float4 dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

struct Motion {
    float position;
    float velocity;
};

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
Motion smooth_damp(float position, float velocity, float target, float smooth_time, float dt) {
    float rate = 2.0 / max(smooth_time, 1e-9);
    float elapsed = min(rate * max(dt, 0.0), 80.0);
    float gap = position - target;
    float drift = (velocity / rate + gap) * elapsed;
    float decay = smooth_time > 0.0 ? exp(-elapsed) : 0.0;
    Motion result = {target + (gap + drift) * decay, (velocity - rate * drift) * decay};
    return result;
}

struct Motion2 {
    float2 position;
    float2 velocity;
};

Motion2 smooth_damp(float2 position, float2 velocity, float2 target, float smooth_time, float dt) {
    float rate = 2.0 / max(smooth_time, 1e-9);
    float elapsed = min(rate * max(dt, 0.0), 80.0);
    float2 gap = position - target;
    float2 drift = (velocity / rate + gap) * elapsed;
    float decay = smooth_time > 0.0 ? exp(-elapsed) : 0.0;
    Motion2 result = {target + (gap + drift) * decay, (velocity - rate * drift) * decay};
    return result;
}

Motion2 smooth_damp(float2 position, float2 velocity, float2 target, float2 smooth_time, float2 dt) {
    float2 rate = 2.0 / max(smooth_time, 1e-9);
    float2 elapsed = min(rate * max(dt, 0.0), 80.0);
    float2 gap = position - target;
    float2 drift = (velocity / rate + gap) * elapsed;
    float2 decay = choose(smooth_time > 0.0, exp(-elapsed), (float2)0.0);
    Motion2 result = {target + (gap + drift) * decay, (velocity - rate * drift) * decay};
    return result;
}

struct Motion3 {
    float3 position;
    float3 velocity;
};

Motion3 smooth_damp(float3 position, float3 velocity, float3 target, float smooth_time, float dt) {
    float rate = 2.0 / max(smooth_time, 1e-9);
    float elapsed = min(rate * max(dt, 0.0), 80.0);
    float3 gap = position - target;
    float3 drift = (velocity / rate + gap) * elapsed;
    float decay = smooth_time > 0.0 ? exp(-elapsed) : 0.0;
    Motion3 result = {target + (gap + drift) * decay, (velocity - rate * drift) * decay};
    return result;
}

Motion3 smooth_damp(float3 position, float3 velocity, float3 target, float3 smooth_time, float3 dt) {
    float3 rate = 2.0 / max(smooth_time, 1e-9);
    float3 elapsed = min(rate * max(dt, 0.0), 80.0);
    float3 gap = position - target;
    float3 drift = (velocity / rate + gap) * elapsed;
    float3 decay = choose(smooth_time > 0.0, exp(-elapsed), (float3)0.0);
    Motion3 result = {target + (gap + drift) * decay, (velocity - rate * drift) * decay};
    return result;
}

struct Motion4 {
    float4 position;
    float4 velocity;
};

Motion4 smooth_damp(float4 position, float4 velocity, float4 target, float smooth_time, float dt) {
    float rate = 2.0 / max(smooth_time, 1e-9);
    float elapsed = min(rate * max(dt, 0.0), 80.0);
    float4 gap = position - target;
    float4 drift = (velocity / rate + gap) * elapsed;
    float decay = smooth_time > 0.0 ? exp(-elapsed) : 0.0;
    Motion4 result = {target + (gap + drift) * decay, (velocity - rate * drift) * decay};
    return result;
}

Motion4 smooth_damp(float4 position, float4 velocity, float4 target, float4 smooth_time, float4 dt) {
    float4 rate = 2.0 / max(smooth_time, 1e-9);
    float4 elapsed = min(rate * max(dt, 0.0), 80.0);
    float4 gap = position - target;
    float4 drift = (velocity / rate + gap) * elapsed;
    float4 decay = choose(smooth_time > 0.0, exp(-elapsed), (float4)0.0);
    Motion4 result = {target + (gap + drift) * decay, (velocity - rate * drift) * decay};
    return result;
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
float move_towards(float current, float target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

float2 move_towards(float2 current, float2 target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

float2 move_towards(float2 current, float2 target, float2 max_step) {
    float2 reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

float3 move_towards(float3 current, float3 target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

float3 move_towards(float3 current, float3 target, float3 max_step) {
    float3 reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

float4 move_towards(float4 current, float4 target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

float4 move_towards(float4 current, float4 target, float4 max_step) {
    float4 reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

// Moves current straight toward target by at most max_distance.
//
// It lands on target exactly, and a negative distance counts as 0.
float2 move_point_towards(float2 current, float2 target, float max_distance) {
    float reach = max(max_distance, 0.0);
    float gap = distance(current, target);
    return gap <= reach ? target : current + (target - current) * (reach / gap);
}

float3 move_point_towards(float3 current, float3 target, float max_distance) {
    float reach = max(max_distance, 0.0);
    float gap = distance(current, target);
    return gap <= reach ? target : current + (target - current) * (reach / gap);
}

float4 move_point_towards(float4 current, float4 target, float max_distance) {
    float reach = max(max_distance, 0.0);
    float gap = distance(current, target);
    return gap <= reach ? target : current + (target - current) * (reach / gap);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
Motion euler_step(float position, float velocity, float acceleration, float dt) {
    Motion result = {position + velocity * dt, velocity + acceleration * dt};
    return result;
}

Motion2 euler_step(float2 position, float2 velocity, float2 acceleration, float dt) {
    Motion2 result = {position + velocity * dt, velocity + acceleration * dt};
    return result;
}

Motion2 euler_step(float2 position, float2 velocity, float2 acceleration, float2 dt) {
    Motion2 result = {position + velocity * dt, velocity + acceleration * dt};
    return result;
}

Motion3 euler_step(float3 position, float3 velocity, float3 acceleration, float dt) {
    Motion3 result = {position + velocity * dt, velocity + acceleration * dt};
    return result;
}

Motion3 euler_step(float3 position, float3 velocity, float3 acceleration, float3 dt) {
    Motion3 result = {position + velocity * dt, velocity + acceleration * dt};
    return result;
}

Motion4 euler_step(float4 position, float4 velocity, float4 acceleration, float dt) {
    Motion4 result = {position + velocity * dt, velocity + acceleration * dt};
    return result;
}

Motion4 euler_step(float4 position, float4 velocity, float4 acceleration, float4 dt) {
    Motion4 result = {position + velocity * dt, velocity + acceleration * dt};
    return result;
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
Motion semi_implicit_euler_step(float position, float velocity, float acceleration, float dt) {
    float following = velocity + acceleration * dt;
    Motion result = {position + following * dt, following};
    return result;
}

Motion2 semi_implicit_euler_step(float2 position, float2 velocity, float2 acceleration, float dt) {
    float2 following = velocity + acceleration * dt;
    Motion2 result = {position + following * dt, following};
    return result;
}

Motion2 semi_implicit_euler_step(float2 position, float2 velocity, float2 acceleration, float2 dt) {
    float2 following = velocity + acceleration * dt;
    Motion2 result = {position + following * dt, following};
    return result;
}

Motion3 semi_implicit_euler_step(float3 position, float3 velocity, float3 acceleration, float dt) {
    float3 following = velocity + acceleration * dt;
    Motion3 result = {position + following * dt, following};
    return result;
}

Motion3 semi_implicit_euler_step(float3 position, float3 velocity, float3 acceleration, float3 dt) {
    float3 following = velocity + acceleration * dt;
    Motion3 result = {position + following * dt, following};
    return result;
}

Motion4 semi_implicit_euler_step(float4 position, float4 velocity, float4 acceleration, float dt) {
    float4 following = velocity + acceleration * dt;
    Motion4 result = {position + following * dt, following};
    return result;
}

Motion4 semi_implicit_euler_step(float4 position, float4 velocity, float4 acceleration, float4 dt) {
    float4 following = velocity + acceleration * dt;
    Motion4 result = {position + following * dt, following};
    return result;
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
float verlet_step(float position, float previous, float acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

float2 verlet_step(float2 position, float2 previous, float2 acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

float2 verlet_step(float2 position, float2 previous, float2 acceleration, float2 dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

float3 verlet_step(float3 position, float3 previous, float3 acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

float3 verlet_step(float3 position, float3 previous, float3 acceleration, float3 dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

float4 verlet_step(float4 position, float4 previous, float4 acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

float4 verlet_step(float4 position, float4 previous, float4 acceleration, float4 dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

// The point at t on the Bezier curve from a to c with control point b.
//
// It extrapolates beyond 0 and 1.
float2 bezier_quadratic(float2 a, float2 b, float2 c, float t) {
    return sk_lerp(sk_lerp(a, b, t), sk_lerp(b, c, t), t);
}

float3 bezier_quadratic(float3 a, float3 b, float3 c, float t) {
    return sk_lerp(sk_lerp(a, b, t), sk_lerp(b, c, t), t);
}

float4 bezier_quadratic(float4 a, float4 b, float4 c, float t) {
    return sk_lerp(sk_lerp(a, b, t), sk_lerp(b, c, t), t);
}

// The derivative of `bezier_quadratic` by t. It is zero where the curve comes to rest.
float2 bezier_quadratic_tangent(float2 a, float2 b, float2 c, float t) {
    return 2.0 * sk_lerp(b - a, c - b, t);
}

float3 bezier_quadratic_tangent(float3 a, float3 b, float3 c, float t) {
    return 2.0 * sk_lerp(b - a, c - b, t);
}

float4 bezier_quadratic_tangent(float4 a, float4 b, float4 c, float t) {
    return 2.0 * sk_lerp(b - a, c - b, t);
}

// The point at t on the Bezier curve from a to d with control points b and c.
//
// It extrapolates beyond 0 and 1.
float2 bezier_cubic(float2 a, float2 b, float2 c, float2 d, float t) {
    return sk_lerp(bezier_quadratic(a, b, c, t), bezier_quadratic(b, c, d, t), t);
}

float3 bezier_cubic(float3 a, float3 b, float3 c, float3 d, float t) {
    return sk_lerp(bezier_quadratic(a, b, c, t), bezier_quadratic(b, c, d, t), t);
}

float4 bezier_cubic(float4 a, float4 b, float4 c, float4 d, float t) {
    return sk_lerp(bezier_quadratic(a, b, c, t), bezier_quadratic(b, c, d, t), t);
}

// The derivative of `bezier_cubic` by t. It is zero where the curve comes to rest.
float2 bezier_cubic_tangent(float2 a, float2 b, float2 c, float2 d, float t) {
    return 3.0 * bezier_quadratic(b - a, c - b, d - c, t);
}

float3 bezier_cubic_tangent(float3 a, float3 b, float3 c, float3 d, float t) {
    return 3.0 * bezier_quadratic(b - a, c - b, d - c, t);
}

float4 bezier_cubic_tangent(float4 a, float4 b, float4 c, float4 d, float t) {
    return 3.0 * bezier_quadratic(b - a, c - b, d - c, t);
}

// The point at t on the cubic that leaves a and reaches b with these velocities.
float2 hermite(float2 a, float2 a_velocity, float2 b, float2 b_velocity, float t) {
    return bezier_cubic(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

float3 hermite(float3 a, float3 a_velocity, float3 b, float3 b_velocity, float t) {
    return bezier_cubic(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

float4 hermite(float4 a, float4 a_velocity, float4 b, float4 b_velocity, float t) {
    return bezier_cubic(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

// The uniform Catmull-Rom spline, from a at t = 0 to b at t = 1. Points may coincide.
float2 catmull_rom(float2 before, float2 a, float2 b, float2 after, float t) {
    return hermite(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

float3 catmull_rom(float3 before, float3 a, float3 b, float3 after, float t) {
    return hermite(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

float4 catmull_rom(float4 before, float4 a, float4 b, float4 after, float t) {
    return hermite(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

// The derivative of `catmull_rom` by t. It is zero where the curve comes to rest.
float2 catmull_rom_tangent(float2 before, float2 a, float2 b, float2 after, float t) {
    return bezier_cubic_tangent(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

float3 catmull_rom_tangent(float3 before, float3 a, float3 b, float3 after, float t) {
    return bezier_cubic_tangent(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

float4 catmull_rom_tangent(float4 before, float4 a, float4 b, float4 after, float t) {
    return bezier_cubic_tangent(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

#endif
