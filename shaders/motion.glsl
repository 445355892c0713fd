// sdfkit: motion.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_MOTION
#define SDFKIT_MOTION

#include "interpolation.glsl"

// The fraction of a gap that closes in dt, if it halves every half_life.
//
// With half_life 0 the result is 1.
float damp_factor(float half_life, float dt) {
    return half_life > 0.0 ? 1.0 - exp2(-max(dt, 0.0) / half_life) : 1.0;
}

vec2 damp_factor(vec2 half_life, vec2 dt) {
    vec2 t1 = 1.0 - exp2(-max(dt, 0.0) / half_life);
    return mix(vec2(1.0), t1, greaterThan(half_life, vec2(0.0)));
}

vec3 damp_factor(vec3 half_life, vec3 dt) {
    vec3 t1 = 1.0 - exp2(-max(dt, 0.0) / half_life);
    return mix(vec3(1.0), t1, greaterThan(half_life, vec3(0.0)));
}

vec4 damp_factor(vec4 half_life, vec4 dt) {
    vec4 t1 = 1.0 - exp2(-max(dt, 0.0) / half_life);
    return mix(vec4(1.0), t1, greaterThan(half_life, vec4(0.0)));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
float damp(float current, float target, float half_life, float dt) {
    return lerp(current, target, damp_factor(half_life, dt));
}

vec2 damp(vec2 current, vec2 target, float half_life, float dt) {
    return lerp(current, target, damp_factor(half_life, dt));
}

vec2 damp(vec2 current, vec2 target, vec2 half_life, vec2 dt) {
    return lerp(current, target, damp_factor(half_life, dt));
}

vec3 damp(vec3 current, vec3 target, float half_life, float dt) {
    return lerp(current, target, damp_factor(half_life, dt));
}

vec3 damp(vec3 current, vec3 target, vec3 half_life, vec3 dt) {
    return lerp(current, target, damp_factor(half_life, dt));
}

vec4 damp(vec4 current, vec4 target, float half_life, float dt) {
    return lerp(current, target, damp_factor(half_life, dt));
}

vec4 damp(vec4 current, vec4 target, vec4 half_life, vec4 dt) {
    return lerp(current, target, damp_factor(half_life, dt));
}

// `damp` for angles, which turns the short way round.
float damp_angle(float current, float target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

vec2 damp_angle(vec2 current, vec2 target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

vec2 damp_angle(vec2 current, vec2 target, vec2 half_life, vec2 dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

vec3 damp_angle(vec3 current, vec3 target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

vec3 damp_angle(vec3 current, vec3 target, vec3 half_life, vec3 dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

vec4 damp_angle(vec4 current, vec4 target, float half_life, float dt) {
    return lerp_angle(current, target, damp_factor(half_life, dt));
}

vec4 damp_angle(vec4 current, vec4 target, vec4 half_life, vec4 dt) {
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
    return Motion(target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

struct Motion2 {
    vec2 position;
    vec2 velocity;
};

Motion2 smooth_damp(vec2 position, vec2 velocity, vec2 target, float smooth_time, float dt) {
    float rate = 2.0 / max(smooth_time, 1e-9);
    float elapsed = min(rate * max(dt, 0.0), 80.0);
    vec2 gap = position - target;
    vec2 drift = (velocity / rate + gap) * elapsed;
    float decay = smooth_time > 0.0 ? exp(-elapsed) : 0.0;
    return Motion2(target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

Motion2 smooth_damp(vec2 position, vec2 velocity, vec2 target, vec2 smooth_time, vec2 dt) {
    vec2 rate = 2.0 / max(smooth_time, 1e-9);
    vec2 elapsed = min(rate * max(dt, 0.0), 80.0);
    vec2 gap = position - target;
    vec2 drift = (velocity / rate + gap) * elapsed;
    vec2 decay = mix(vec2(0.0), exp(-elapsed), greaterThan(smooth_time, vec2(0.0)));
    return Motion2(target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

struct Motion3 {
    vec3 position;
    vec3 velocity;
};

Motion3 smooth_damp(vec3 position, vec3 velocity, vec3 target, float smooth_time, float dt) {
    float rate = 2.0 / max(smooth_time, 1e-9);
    float elapsed = min(rate * max(dt, 0.0), 80.0);
    vec3 gap = position - target;
    vec3 drift = (velocity / rate + gap) * elapsed;
    float decay = smooth_time > 0.0 ? exp(-elapsed) : 0.0;
    return Motion3(target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

Motion3 smooth_damp(vec3 position, vec3 velocity, vec3 target, vec3 smooth_time, vec3 dt) {
    vec3 rate = 2.0 / max(smooth_time, 1e-9);
    vec3 elapsed = min(rate * max(dt, 0.0), 80.0);
    vec3 gap = position - target;
    vec3 drift = (velocity / rate + gap) * elapsed;
    vec3 decay = mix(vec3(0.0), exp(-elapsed), greaterThan(smooth_time, vec3(0.0)));
    return Motion3(target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

struct Motion4 {
    vec4 position;
    vec4 velocity;
};

Motion4 smooth_damp(vec4 position, vec4 velocity, vec4 target, float smooth_time, float dt) {
    float rate = 2.0 / max(smooth_time, 1e-9);
    float elapsed = min(rate * max(dt, 0.0), 80.0);
    vec4 gap = position - target;
    vec4 drift = (velocity / rate + gap) * elapsed;
    float decay = smooth_time > 0.0 ? exp(-elapsed) : 0.0;
    return Motion4(target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

Motion4 smooth_damp(vec4 position, vec4 velocity, vec4 target, vec4 smooth_time, vec4 dt) {
    vec4 rate = 2.0 / max(smooth_time, 1e-9);
    vec4 elapsed = min(rate * max(dt, 0.0), 80.0);
    vec4 gap = position - target;
    vec4 drift = (velocity / rate + gap) * elapsed;
    vec4 decay = mix(vec4(0.0), exp(-elapsed), greaterThan(smooth_time, vec4(0.0)));
    return Motion4(target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
float move_towards(float current, float target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

vec2 move_towards(vec2 current, vec2 target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

vec2 move_towards(vec2 current, vec2 target, vec2 max_step) {
    vec2 reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

vec3 move_towards(vec3 current, vec3 target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

vec3 move_towards(vec3 current, vec3 target, vec3 max_step) {
    vec3 reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

vec4 move_towards(vec4 current, vec4 target, float max_step) {
    float reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

vec4 move_towards(vec4 current, vec4 target, vec4 max_step) {
    vec4 reach = max(max_step, 0.0);
    return min(max(target, current - reach), current + reach);
}

// Moves current straight toward target by at most max_distance.
//
// It lands on target exactly, and a negative distance counts as 0.
vec2 move_point_towards(vec2 current, vec2 target, float max_distance) {
    float reach = max(max_distance, 0.0);
    float gap = distance(current, target);
    return gap <= reach ? target : current + (target - current) * (reach / gap);
}

vec3 move_point_towards(vec3 current, vec3 target, float max_distance) {
    float reach = max(max_distance, 0.0);
    float gap = distance(current, target);
    return gap <= reach ? target : current + (target - current) * (reach / gap);
}

vec4 move_point_towards(vec4 current, vec4 target, float max_distance) {
    float reach = max(max_distance, 0.0);
    float gap = distance(current, target);
    return gap <= reach ? target : current + (target - current) * (reach / gap);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
Motion euler_step(float position, float velocity, float acceleration, float dt) {
    return Motion(position + velocity * dt, velocity + acceleration * dt);
}

Motion2 euler_step(vec2 position, vec2 velocity, vec2 acceleration, float dt) {
    return Motion2(position + velocity * dt, velocity + acceleration * dt);
}

Motion2 euler_step(vec2 position, vec2 velocity, vec2 acceleration, vec2 dt) {
    return Motion2(position + velocity * dt, velocity + acceleration * dt);
}

Motion3 euler_step(vec3 position, vec3 velocity, vec3 acceleration, float dt) {
    return Motion3(position + velocity * dt, velocity + acceleration * dt);
}

Motion3 euler_step(vec3 position, vec3 velocity, vec3 acceleration, vec3 dt) {
    return Motion3(position + velocity * dt, velocity + acceleration * dt);
}

Motion4 euler_step(vec4 position, vec4 velocity, vec4 acceleration, float dt) {
    return Motion4(position + velocity * dt, velocity + acceleration * dt);
}

Motion4 euler_step(vec4 position, vec4 velocity, vec4 acceleration, vec4 dt) {
    return Motion4(position + velocity * dt, velocity + acceleration * dt);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
Motion semi_implicit_euler_step(float position, float velocity, float acceleration, float dt) {
    float following = velocity + acceleration * dt;
    return Motion(position + following * dt, following);
}

Motion2 semi_implicit_euler_step(vec2 position, vec2 velocity, vec2 acceleration, float dt) {
    vec2 following = velocity + acceleration * dt;
    return Motion2(position + following * dt, following);
}

Motion2 semi_implicit_euler_step(vec2 position, vec2 velocity, vec2 acceleration, vec2 dt) {
    vec2 following = velocity + acceleration * dt;
    return Motion2(position + following * dt, following);
}

Motion3 semi_implicit_euler_step(vec3 position, vec3 velocity, vec3 acceleration, float dt) {
    vec3 following = velocity + acceleration * dt;
    return Motion3(position + following * dt, following);
}

Motion3 semi_implicit_euler_step(vec3 position, vec3 velocity, vec3 acceleration, vec3 dt) {
    vec3 following = velocity + acceleration * dt;
    return Motion3(position + following * dt, following);
}

Motion4 semi_implicit_euler_step(vec4 position, vec4 velocity, vec4 acceleration, float dt) {
    vec4 following = velocity + acceleration * dt;
    return Motion4(position + following * dt, following);
}

Motion4 semi_implicit_euler_step(vec4 position, vec4 velocity, vec4 acceleration, vec4 dt) {
    vec4 following = velocity + acceleration * dt;
    return Motion4(position + following * dt, following);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
float verlet_step(float position, float previous, float acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

vec2 verlet_step(vec2 position, vec2 previous, vec2 acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

vec2 verlet_step(vec2 position, vec2 previous, vec2 acceleration, vec2 dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

vec3 verlet_step(vec3 position, vec3 previous, vec3 acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

vec3 verlet_step(vec3 position, vec3 previous, vec3 acceleration, vec3 dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

vec4 verlet_step(vec4 position, vec4 previous, vec4 acceleration, float dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

vec4 verlet_step(vec4 position, vec4 previous, vec4 acceleration, vec4 dt) {
    return position + (position - previous) + acceleration * (dt * dt);
}

// The point at t on the Bezier curve from a to c with control point b.
//
// It extrapolates beyond 0 and 1.
vec2 bezier_quadratic(vec2 a, vec2 b, vec2 c, float t) {
    return lerp(lerp(a, b, t), lerp(b, c, t), t);
}

vec3 bezier_quadratic(vec3 a, vec3 b, vec3 c, float t) {
    return lerp(lerp(a, b, t), lerp(b, c, t), t);
}

vec4 bezier_quadratic(vec4 a, vec4 b, vec4 c, float t) {
    return lerp(lerp(a, b, t), lerp(b, c, t), t);
}

// The derivative of `bezier_quadratic` by t. It is zero where the curve comes to rest.
vec2 bezier_quadratic_tangent(vec2 a, vec2 b, vec2 c, float t) {
    return 2.0 * lerp(b - a, c - b, t);
}

vec3 bezier_quadratic_tangent(vec3 a, vec3 b, vec3 c, float t) {
    return 2.0 * lerp(b - a, c - b, t);
}

vec4 bezier_quadratic_tangent(vec4 a, vec4 b, vec4 c, float t) {
    return 2.0 * lerp(b - a, c - b, t);
}

// The point at t on the Bezier curve from a to d with control points b and c.
//
// It extrapolates beyond 0 and 1.
vec2 bezier_cubic(vec2 a, vec2 b, vec2 c, vec2 d, float t) {
    return lerp(bezier_quadratic(a, b, c, t), bezier_quadratic(b, c, d, t), t);
}

vec3 bezier_cubic(vec3 a, vec3 b, vec3 c, vec3 d, float t) {
    return lerp(bezier_quadratic(a, b, c, t), bezier_quadratic(b, c, d, t), t);
}

vec4 bezier_cubic(vec4 a, vec4 b, vec4 c, vec4 d, float t) {
    return lerp(bezier_quadratic(a, b, c, t), bezier_quadratic(b, c, d, t), t);
}

// The derivative of `bezier_cubic` by t. It is zero where the curve comes to rest.
vec2 bezier_cubic_tangent(vec2 a, vec2 b, vec2 c, vec2 d, float t) {
    return 3.0 * bezier_quadratic(b - a, c - b, d - c, t);
}

vec3 bezier_cubic_tangent(vec3 a, vec3 b, vec3 c, vec3 d, float t) {
    return 3.0 * bezier_quadratic(b - a, c - b, d - c, t);
}

vec4 bezier_cubic_tangent(vec4 a, vec4 b, vec4 c, vec4 d, float t) {
    return 3.0 * bezier_quadratic(b - a, c - b, d - c, t);
}

// The point at t on the cubic that leaves a and reaches b with these velocities.
vec2 hermite(vec2 a, vec2 a_velocity, vec2 b, vec2 b_velocity, float t) {
    return bezier_cubic(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

vec3 hermite(vec3 a, vec3 a_velocity, vec3 b, vec3 b_velocity, float t) {
    return bezier_cubic(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

vec4 hermite(vec4 a, vec4 a_velocity, vec4 b, vec4 b_velocity, float t) {
    return bezier_cubic(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

// The uniform Catmull-Rom spline, from a at t = 0 to b at t = 1. Points may coincide.
vec2 catmull_rom(vec2 before, vec2 a, vec2 b, vec2 after, float t) {
    return hermite(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

vec3 catmull_rom(vec3 before, vec3 a, vec3 b, vec3 after, float t) {
    return hermite(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

vec4 catmull_rom(vec4 before, vec4 a, vec4 b, vec4 after, float t) {
    return hermite(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

// The derivative of `catmull_rom` by t. It is zero where the curve comes to rest.
vec2 catmull_rom_tangent(vec2 before, vec2 a, vec2 b, vec2 after, float t) {
    return bezier_cubic_tangent(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

vec3 catmull_rom_tangent(vec3 before, vec3 a, vec3 b, vec3 after, float t) {
    return bezier_cubic_tangent(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

vec4 catmull_rom_tangent(vec4 before, vec4 a, vec4 b, vec4 after, float t) {
    return bezier_cubic_tangent(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

#endif
