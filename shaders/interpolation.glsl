// sdfkit: interpolation.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_INTERPOLATION
#define SDFKIT_INTERPOLATION

#include "elementary.glsl"

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
float lerp(float a, float b, float t) {
    return (1.0 - t) * a + t * b;
}

vec2 lerp(vec2 a, vec2 b, float t) {
    return (1.0 - t) * a + t * b;
}

vec2 lerp(vec2 a, vec2 b, vec2 t) {
    return (1.0 - t) * a + t * b;
}

vec3 lerp(vec3 a, vec3 b, float t) {
    return (1.0 - t) * a + t * b;
}

vec3 lerp(vec3 a, vec3 b, vec3 t) {
    return (1.0 - t) * a + t * b;
}

vec4 lerp(vec4 a, vec4 b, float t) {
    return (1.0 - t) * a + t * b;
}

vec4 lerp(vec4 a, vec4 b, vec4 t) {
    return (1.0 - t) * a + t * b;
}

// `lerp` with t clamped from 0 to 1.
float lerp_clamped(float a, float b, float t) {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

vec2 lerp_clamped(vec2 a, vec2 b, float t) {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

vec2 lerp_clamped(vec2 a, vec2 b, vec2 t) {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

vec3 lerp_clamped(vec3 a, vec3 b, float t) {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

vec3 lerp_clamped(vec3 a, vec3 b, vec3 t) {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

vec4 lerp_clamped(vec4 a, vec4 b, float t) {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

vec4 lerp_clamped(vec4 a, vec4 b, vec4 t) {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
float inverse_lerp(float a, float b, float value) {
    float t1 = b - a;
    return t1 == 0.0 ? 0.0 : (value - a) / t1;
}

vec2 inverse_lerp(float a, float b, vec2 value) {
    float t1 = b - a;
    return t1 == 0.0 ? vec2(0.0) : (value - a) / t1;
}

vec2 inverse_lerp(vec2 a, vec2 b, vec2 value) {
    vec2 t1 = b - a;
    return mix((value - a) / t1, vec2(0.0), equal(t1, vec2(0.0)));
}

vec3 inverse_lerp(float a, float b, vec3 value) {
    float t1 = b - a;
    return t1 == 0.0 ? vec3(0.0) : (value - a) / t1;
}

vec3 inverse_lerp(vec3 a, vec3 b, vec3 value) {
    vec3 t1 = b - a;
    return mix((value - a) / t1, vec3(0.0), equal(t1, vec3(0.0)));
}

vec4 inverse_lerp(float a, float b, vec4 value) {
    float t1 = b - a;
    return t1 == 0.0 ? vec4(0.0) : (value - a) / t1;
}

vec4 inverse_lerp(vec4 a, vec4 b, vec4 value) {
    vec4 t1 = b - a;
    return mix((value - a) / t1, vec4(0.0), equal(t1, vec4(0.0)));
}

// `inverse_lerp`, clamped from 0 to 1.
float inverse_lerp_clamped(float a, float b, float value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

vec2 inverse_lerp_clamped(float a, float b, vec2 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

vec2 inverse_lerp_clamped(vec2 a, vec2 b, vec2 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

vec3 inverse_lerp_clamped(float a, float b, vec3 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

vec3 inverse_lerp_clamped(vec3 a, vec3 b, vec3 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

vec4 inverse_lerp_clamped(float a, float b, vec4 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

vec4 inverse_lerp_clamped(vec4 a, vec4 b, vec4 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
float remap(float in_min, float in_max, float out_min, float out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

vec2 remap(float in_min, float in_max, vec2 out_min, vec2 out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

vec2 remap(vec2 in_min, vec2 in_max, vec2 out_min, vec2 out_max, vec2 value) {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

vec3 remap(float in_min, float in_max, vec3 out_min, vec3 out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

vec3 remap(vec3 in_min, vec3 in_max, vec3 out_min, vec3 out_max, vec3 value) {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

vec4 remap(float in_min, float in_max, vec4 out_min, vec4 out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

vec4 remap(vec4 in_min, vec4 in_max, vec4 out_min, vec4 out_max, vec4 value) {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
float remap_clamped(float in_min, float in_max, float out_min, float out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

vec2 remap_clamped(float in_min, float in_max, vec2 out_min, vec2 out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

vec2 remap_clamped(vec2 in_min, vec2 in_max, vec2 out_min, vec2 out_max, vec2 value) {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

vec3 remap_clamped(float in_min, float in_max, vec3 out_min, vec3 out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

vec3 remap_clamped(vec3 in_min, vec3 in_max, vec3 out_min, vec3 out_max, vec3 value) {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

vec4 remap_clamped(float in_min, float in_max, vec4 out_min, vec4 out_max, float value) {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

vec4 remap_clamped(vec4 in_min, vec4 in_max, vec4 out_min, vec4 out_max, vec4 value) {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
float sk_smoothstep(float edge0, float edge1, float x) {
    float t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

vec2 sk_smoothstep(float edge0, float edge1, vec2 x) {
    vec2 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

vec2 sk_smoothstep(vec2 edge0, vec2 edge1, vec2 x) {
    vec2 t = mix(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), equal(edge0, edge1));
    return t * t * (3.0 - 2.0 * t);
}

vec3 sk_smoothstep(float edge0, float edge1, vec3 x) {
    vec3 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

vec3 sk_smoothstep(vec3 edge0, vec3 edge1, vec3 x) {
    vec3 t = mix(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), equal(edge0, edge1));
    return t * t * (3.0 - 2.0 * t);
}

vec4 sk_smoothstep(float edge0, float edge1, vec4 x) {
    vec4 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

vec4 sk_smoothstep(vec4 edge0, vec4 edge1, vec4 x) {
    vec4 t = mix(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), equal(edge0, edge1));
    return t * t * (3.0 - 2.0 * t);
}

// The equivalent angle above -pi and up to pi.
float wrap_angle(float angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

vec2 wrap_angle(vec2 angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

vec3 wrap_angle(vec3 angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

vec4 wrap_angle(vec4 angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

// The shortest turn from a to b. A half turn is +pi.
float delta_angle(float a, float b) {
    return wrap_angle(b - a);
}

vec2 delta_angle(vec2 a, vec2 b) {
    return wrap_angle(b - a);
}

vec3 delta_angle(vec3 a, vec3 b) {
    return wrap_angle(b - a);
}

vec4 delta_angle(vec4 a, vec4 b) {
    return wrap_angle(b - a);
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
float lerp_angle(float a, float b, float t) {
    return a + delta_angle(a, b) * t;
}

vec2 lerp_angle(vec2 a, vec2 b, float t) {
    return a + delta_angle(a, b) * t;
}

vec2 lerp_angle(vec2 a, vec2 b, vec2 t) {
    return a + delta_angle(a, b) * t;
}

vec3 lerp_angle(vec3 a, vec3 b, float t) {
    return a + delta_angle(a, b) * t;
}

vec3 lerp_angle(vec3 a, vec3 b, vec3 t) {
    return a + delta_angle(a, b) * t;
}

vec4 lerp_angle(vec4 a, vec4 b, float t) {
    return a + delta_angle(a, b) * t;
}

vec4 lerp_angle(vec4 a, vec4 b, vec4 t) {
    return a + delta_angle(a, b) * t;
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
float smooth_min(float a, float b, float k) {
    float overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

vec2 smooth_min(vec2 a, vec2 b, float k) {
    vec2 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

vec2 smooth_min(vec2 a, vec2 b, vec2 k) {
    vec2 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

vec3 smooth_min(vec3 a, vec3 b, float k) {
    vec3 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

vec3 smooth_min(vec3 a, vec3 b, vec3 k) {
    vec3 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

vec4 smooth_min(vec4 a, vec4 b, float k) {
    vec4 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

vec4 smooth_min(vec4 a, vec4 b, vec4 k) {
    vec4 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
float smooth_max(float a, float b, float k) {
    return -smooth_min(-a, -b, k);
}

vec2 smooth_max(vec2 a, vec2 b, float k) {
    return -smooth_min(-a, -b, k);
}

vec2 smooth_max(vec2 a, vec2 b, vec2 k) {
    return -smooth_min(-a, -b, k);
}

vec3 smooth_max(vec3 a, vec3 b, float k) {
    return -smooth_min(-a, -b, k);
}

vec3 smooth_max(vec3 a, vec3 b, vec3 k) {
    return -smooth_min(-a, -b, k);
}

vec4 smooth_max(vec4 a, vec4 b, float k) {
    return -smooth_min(-a, -b, k);
}

vec4 smooth_max(vec4 a, vec4 b, vec4 k) {
    return -smooth_min(-a, -b, k);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
float chamfer_min(float a, float b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

vec2 chamfer_min(vec2 a, vec2 b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

vec2 chamfer_min(vec2 a, vec2 b, vec2 k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

vec3 chamfer_min(vec3 a, vec3 b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

vec3 chamfer_min(vec3 a, vec3 b, vec3 k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

vec4 chamfer_min(vec4 a, vec4 b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

vec4 chamfer_min(vec4 a, vec4 b, vec4 k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
float stairs_min(float a, float b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    float t2 = min(max(roundEven(t1 == 0.0 ? 0.0 : (a - b + k) / t1), 1.0), float(steps));
    float height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

vec2 stairs_min(vec2 a, vec2 b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    vec2 t2 = min(max(roundEven(t1 == 0.0 ? vec2(0.0) : (a - b + k) / t1), 1.0), float(steps));
    vec2 height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

vec2 stairs_min(vec2 a, vec2 b, vec2 k, int steps) {
    vec2 rise = k / float(steps + 1);
    vec2 t1 = 2.0 * rise;
    vec2 t2 = max(roundEven(mix((a - b + k) / t1, vec2(0.0), equal(t1, vec2(0.0)))), 1.0);
    vec2 height = rise * min(t2, float(steps));
    return min(min(a, b), max(a - height, b - (k - height)));
}

vec3 stairs_min(vec3 a, vec3 b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    vec3 t2 = min(max(roundEven(t1 == 0.0 ? vec3(0.0) : (a - b + k) / t1), 1.0), float(steps));
    vec3 height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

vec3 stairs_min(vec3 a, vec3 b, vec3 k, int steps) {
    vec3 rise = k / float(steps + 1);
    vec3 t1 = 2.0 * rise;
    vec3 t2 = max(roundEven(mix((a - b + k) / t1, vec3(0.0), equal(t1, vec3(0.0)))), 1.0);
    vec3 height = rise * min(t2, float(steps));
    return min(min(a, b), max(a - height, b - (k - height)));
}

vec4 stairs_min(vec4 a, vec4 b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    vec4 t2 = min(max(roundEven(t1 == 0.0 ? vec4(0.0) : (a - b + k) / t1), 1.0), float(steps));
    vec4 height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

vec4 stairs_min(vec4 a, vec4 b, vec4 k, int steps) {
    vec4 rise = k / float(steps + 1);
    vec4 t1 = 2.0 * rise;
    vec4 t2 = max(roundEven(mix((a - b + k) / t1, vec4(0.0), equal(t1, vec4(0.0)))), 1.0);
    vec4 height = rise * min(t2, float(steps));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
float smootherstep(float edge0, float edge1, float x) {
    float t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

vec2 smootherstep(float edge0, float edge1, vec2 x) {
    vec2 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

vec2 smootherstep(vec2 edge0, vec2 edge1, vec2 x) {
    vec2 t = mix(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), equal(edge0, edge1));
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

vec3 smootherstep(float edge0, float edge1, vec3 x) {
    vec3 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

vec3 smootherstep(vec3 edge0, vec3 edge1, vec3 x) {
    vec3 t = mix(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), equal(edge0, edge1));
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

vec4 smootherstep(float edge0, float edge1, vec4 x) {
    vec4 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

vec4 smootherstep(vec4 edge0, vec4 edge1, vec4 x) {
    vec4 t = mix(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), equal(edge0, edge1));
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
float exp_lerp(float a, float b, float t) {
    bool t1 = t < 0.5;
    float nearer = t1 ? a : b;
    float growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    return sign(a) * sign(b) > 0.0 ? nearer * exp(growth) : lerp(a, b, t);
}

vec2 exp_lerp(vec2 a, vec2 b, float t) {
    bool t1 = t < 0.5;
    vec2 nearer = t1 ? a : b;
    vec2 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    bvec2 t2 = greaterThan(sign(a) * sign(b), vec2(0.0));
    return mix(lerp(a, b, t), nearer * exp(growth), t2);
}

vec2 exp_lerp(vec2 a, vec2 b, vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 nearer = mix(b, a, t1);
    vec2 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * mix(t - 1.0, t, t1), -60.0, 60.0);
    bvec2 t2 = greaterThan(sign(a) * sign(b), vec2(0.0));
    return mix(lerp(a, b, t), nearer * exp(growth), t2);
}

vec3 exp_lerp(vec3 a, vec3 b, float t) {
    bool t1 = t < 0.5;
    vec3 nearer = t1 ? a : b;
    vec3 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    bvec3 t2 = greaterThan(sign(a) * sign(b), vec3(0.0));
    return mix(lerp(a, b, t), nearer * exp(growth), t2);
}

vec3 exp_lerp(vec3 a, vec3 b, vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 nearer = mix(b, a, t1);
    vec3 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * mix(t - 1.0, t, t1), -60.0, 60.0);
    bvec3 t2 = greaterThan(sign(a) * sign(b), vec3(0.0));
    return mix(lerp(a, b, t), nearer * exp(growth), t2);
}

vec4 exp_lerp(vec4 a, vec4 b, float t) {
    bool t1 = t < 0.5;
    vec4 nearer = t1 ? a : b;
    vec4 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    bvec4 t2 = greaterThan(sign(a) * sign(b), vec4(0.0));
    return mix(lerp(a, b, t), nearer * exp(growth), t2);
}

vec4 exp_lerp(vec4 a, vec4 b, vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 nearer = mix(b, a, t1);
    vec4 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * mix(t - 1.0, t, t1), -60.0, 60.0);
    bvec4 t2 = greaterThan(sign(a) * sign(b), vec4(0.0));
    return mix(lerp(a, b, t), nearer * exp(growth), t2);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
float inverse_exp_lerp(float a, float b, float value) {
    float t1 = sign(a);
    bool has_one_sign = t1 * sign(b) > 0.0 && t1 * sign(value) > 0.0;
    float by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return has_one_sign ? by_ratio : inverse_lerp(a, b, value);
}

vec2 inverse_exp_lerp(float a, float b, vec2 value) {
    float t1 = sign(a);
    bool t2 = t1 * sign(b) > 0.0;
    bvec2 t3 = greaterThan(t1 * sign(value), vec2(0.0));
    bvec2 has_one_sign = bvec2(t2 && t3.x, t2 && t3.y);
    vec2 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return mix(inverse_lerp(a, b, value), by_ratio, has_one_sign);
}

vec2 inverse_exp_lerp(vec2 a, vec2 b, vec2 value) {
    vec2 t1 = sign(a);
    bvec2 t2 = greaterThan(t1 * sign(b), vec2(0.0));
    bvec2 t3 = greaterThan(t1 * sign(value), vec2(0.0));
    bvec2 has_one_sign = bvec2(t2.x && t3.x, t2.y && t3.y);
    vec2 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return mix(inverse_lerp(a, b, value), by_ratio, has_one_sign);
}

vec3 inverse_exp_lerp(float a, float b, vec3 value) {
    float t1 = sign(a);
    bool t2 = t1 * sign(b) > 0.0;
    bvec3 t3 = greaterThan(t1 * sign(value), vec3(0.0));
    bvec3 has_one_sign = bvec3(t2 && t3.x, t2 && t3.y, t2 && t3.z);
    vec3 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return mix(inverse_lerp(a, b, value), by_ratio, has_one_sign);
}

vec3 inverse_exp_lerp(vec3 a, vec3 b, vec3 value) {
    vec3 t1 = sign(a);
    bvec3 t2 = greaterThan(t1 * sign(b), vec3(0.0));
    bvec3 t3 = greaterThan(t1 * sign(value), vec3(0.0));
    bvec3 has_one_sign = bvec3(t2.x && t3.x, t2.y && t3.y, t2.z && t3.z);
    vec3 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return mix(inverse_lerp(a, b, value), by_ratio, has_one_sign);
}

vec4 inverse_exp_lerp(float a, float b, vec4 value) {
    float t1 = sign(a);
    bool t2 = t1 * sign(b) > 0.0;
    bvec4 t3 = greaterThan(t1 * sign(value), vec4(0.0));
    bvec4 has_one_sign = bvec4(t2 && t3.x, t2 && t3.y, t2 && t3.z, t2 && t3.w);
    vec4 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return mix(inverse_lerp(a, b, value), by_ratio, has_one_sign);
}

vec4 inverse_exp_lerp(vec4 a, vec4 b, vec4 value) {
    vec4 t1 = sign(a);
    bvec4 t2 = greaterThan(t1 * sign(b), vec4(0.0));
    bvec4 t3 = greaterThan(t1 * sign(value), vec4(0.0));
    bvec4 has_one_sign = bvec4(t2.x && t3.x, t2.y && t3.y, t2.z && t3.z, t2.w && t3.w);
    vec4 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return mix(inverse_lerp(a, b, value), by_ratio, has_one_sign);
}

// a / b rounded down. Division by 0 gives 0.
float floor_divide(float a, float b) {
    float low = floor(a / b);
    float t1 = low + 1.0;
    bool is_short = t1 * b == a;
    bool is_over = (a - (low == 0.0 ? 0.0 : b * low)) * b < 0.0;
    return b == 0.0 ? 0.0 : (is_short ? t1 : (is_over ? low - 1.0 : low));
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
float sk_mod(float x, float y) {
    float t1 = floor_divide(x, y);
    return x - (t1 == 0.0 ? 0.0 : y * t1);
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
float wrap(float low, float high, float x) {
    return low == high ? low : low + sk_mod(x - low, high - low);
}

vec2 floor_divide(vec2 a, float b) {
    vec2 low = floor(a / b);
    vec2 t1 = low + 1.0;
    bvec2 is_short = equal(t1 * b, a);
    bvec2 is_over = lessThan((a - mix(b * low, vec2(0.0), equal(low, vec2(0.0)))) * b, vec2(0.0));
    return b == 0.0 ? vec2(0.0) : mix(mix(low, low - 1.0, is_over), t1, is_short);
}

vec2 sk_mod(vec2 x, float y) {
    vec2 t1 = floor_divide(x, y);
    return x - mix(y * t1, vec2(0.0), equal(t1, vec2(0.0)));
}

vec2 wrap(float low, float high, vec2 x) {
    return low == high ? vec2(low) : low + sk_mod(x - low, high - low);
}

vec2 floor_divide(vec2 a, vec2 b) {
    vec2 low = floor(a / b);
    vec2 t1 = low + 1.0;
    bvec2 is_short = equal(t1 * b, a);
    bvec2 is_over = lessThan((a - mix(b * low, vec2(0.0), equal(low, vec2(0.0)))) * b, vec2(0.0));
    vec2 t2 = mix(mix(low, low - 1.0, is_over), t1, is_short);
    return mix(t2, vec2(0.0), equal(b, vec2(0.0)));
}

vec2 sk_mod(vec2 x, vec2 y) {
    vec2 t1 = floor_divide(x, y);
    return x - mix(y * t1, vec2(0.0), equal(t1, vec2(0.0)));
}

vec2 wrap(vec2 low, vec2 high, vec2 x) {
    return mix(low + sk_mod(x - low, high - low), low, equal(low, high));
}

vec3 floor_divide(vec3 a, float b) {
    vec3 low = floor(a / b);
    vec3 t1 = low + 1.0;
    bvec3 is_short = equal(t1 * b, a);
    bvec3 is_over = lessThan((a - mix(b * low, vec3(0.0), equal(low, vec3(0.0)))) * b, vec3(0.0));
    return b == 0.0 ? vec3(0.0) : mix(mix(low, low - 1.0, is_over), t1, is_short);
}

vec3 sk_mod(vec3 x, float y) {
    vec3 t1 = floor_divide(x, y);
    return x - mix(y * t1, vec3(0.0), equal(t1, vec3(0.0)));
}

vec3 wrap(float low, float high, vec3 x) {
    return low == high ? vec3(low) : low + sk_mod(x - low, high - low);
}

vec3 floor_divide(vec3 a, vec3 b) {
    vec3 low = floor(a / b);
    vec3 t1 = low + 1.0;
    bvec3 is_short = equal(t1 * b, a);
    bvec3 is_over = lessThan((a - mix(b * low, vec3(0.0), equal(low, vec3(0.0)))) * b, vec3(0.0));
    vec3 t2 = mix(mix(low, low - 1.0, is_over), t1, is_short);
    return mix(t2, vec3(0.0), equal(b, vec3(0.0)));
}

vec3 sk_mod(vec3 x, vec3 y) {
    vec3 t1 = floor_divide(x, y);
    return x - mix(y * t1, vec3(0.0), equal(t1, vec3(0.0)));
}

vec3 wrap(vec3 low, vec3 high, vec3 x) {
    return mix(low + sk_mod(x - low, high - low), low, equal(low, high));
}

vec4 floor_divide(vec4 a, float b) {
    vec4 low = floor(a / b);
    vec4 t1 = low + 1.0;
    bvec4 is_short = equal(t1 * b, a);
    bvec4 is_over = lessThan((a - mix(b * low, vec4(0.0), equal(low, vec4(0.0)))) * b, vec4(0.0));
    return b == 0.0 ? vec4(0.0) : mix(mix(low, low - 1.0, is_over), t1, is_short);
}

vec4 sk_mod(vec4 x, float y) {
    vec4 t1 = floor_divide(x, y);
    return x - mix(y * t1, vec4(0.0), equal(t1, vec4(0.0)));
}

vec4 wrap(float low, float high, vec4 x) {
    return low == high ? vec4(low) : low + sk_mod(x - low, high - low);
}

vec4 floor_divide(vec4 a, vec4 b) {
    vec4 low = floor(a / b);
    vec4 t1 = low + 1.0;
    bvec4 is_short = equal(t1 * b, a);
    bvec4 is_over = lessThan((a - mix(b * low, vec4(0.0), equal(low, vec4(0.0)))) * b, vec4(0.0));
    vec4 t2 = mix(mix(low, low - 1.0, is_over), t1, is_short);
    return mix(t2, vec4(0.0), equal(b, vec4(0.0)));
}

vec4 sk_mod(vec4 x, vec4 y) {
    vec4 t1 = floor_divide(x, y);
    return x - mix(y * t1, vec4(0.0), equal(t1, vec4(0.0)));
}

vec4 wrap(vec4 low, vec4 high, vec4 x) {
    return mix(low + sk_mod(x - low, high - low), low, equal(low, high));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
float ping_pong(float x, float length) {
    return abs(wrap(-length, length, x));
}

vec2 ping_pong(vec2 x, float length) {
    return abs(wrap(-length, length, x));
}

vec2 ping_pong(vec2 x, vec2 length) {
    return abs(wrap(-length, length, x));
}

vec3 ping_pong(vec3 x, float length) {
    return abs(wrap(-length, length, x));
}

vec3 ping_pong(vec3 x, vec3 length) {
    return abs(wrap(-length, length, x));
}

vec4 ping_pong(vec4 x, float length) {
    return abs(wrap(-length, length, x));
}

vec4 ping_pong(vec4 x, vec4 length) {
    return abs(wrap(-length, length, x));
}

#endif
