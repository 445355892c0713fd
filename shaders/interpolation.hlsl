// sdfkit: interpolation.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_INTERPOLATION
#define SDFKIT_INTERPOLATION

#include "elementary.hlsl"

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
float sk_lerp(float a, float b, float t) {
    return (1.0 - t) * a + t * b;
}

float2 sk_lerp(float2 a, float2 b, float t) {
    return (1.0 - t) * a + t * b;
}

float2 sk_lerp(float2 a, float2 b, float2 t) {
    return (1.0 - t) * a + t * b;
}

float3 sk_lerp(float3 a, float3 b, float t) {
    return (1.0 - t) * a + t * b;
}

float3 sk_lerp(float3 a, float3 b, float3 t) {
    return (1.0 - t) * a + t * b;
}

float4 sk_lerp(float4 a, float4 b, float t) {
    return (1.0 - t) * a + t * b;
}

float4 sk_lerp(float4 a, float4 b, float4 t) {
    return (1.0 - t) * a + t * b;
}

// `lerp` with t clamped from 0 to 1.
float lerp_clamped(float a, float b, float t) {
    return sk_lerp(a, b, clamp(t, 0.0, 1.0));
}

float2 lerp_clamped(float2 a, float2 b, float t) {
    return sk_lerp(a, b, clamp(t, 0.0, 1.0));
}

float2 lerp_clamped(float2 a, float2 b, float2 t) {
    return sk_lerp(a, b, clamp(t, 0.0, 1.0));
}

float3 lerp_clamped(float3 a, float3 b, float t) {
    return sk_lerp(a, b, clamp(t, 0.0, 1.0));
}

float3 lerp_clamped(float3 a, float3 b, float3 t) {
    return sk_lerp(a, b, clamp(t, 0.0, 1.0));
}

float4 lerp_clamped(float4 a, float4 b, float t) {
    return sk_lerp(a, b, clamp(t, 0.0, 1.0));
}

float4 lerp_clamped(float4 a, float4 b, float4 t) {
    return sk_lerp(a, b, clamp(t, 0.0, 1.0));
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
float inverse_lerp(float a, float b, float value) {
    float t1 = b - a;
    return t1 == 0.0 ? 0.0 : (value - a) / t1;
}

float2 inverse_lerp(float a, float b, float2 value) {
    float t1 = b - a;
    return t1 == 0.0 ? (float2)0.0 : (value - a) / t1;
}

float2 inverse_lerp(float2 a, float2 b, float2 value) {
    float2 t1 = b - a;
    return choose(t1 == 0.0, (float2)0.0, (value - a) / t1);
}

float3 inverse_lerp(float a, float b, float3 value) {
    float t1 = b - a;
    return t1 == 0.0 ? (float3)0.0 : (value - a) / t1;
}

float3 inverse_lerp(float3 a, float3 b, float3 value) {
    float3 t1 = b - a;
    return choose(t1 == 0.0, (float3)0.0, (value - a) / t1);
}

float4 inverse_lerp(float a, float b, float4 value) {
    float t1 = b - a;
    return t1 == 0.0 ? (float4)0.0 : (value - a) / t1;
}

float4 inverse_lerp(float4 a, float4 b, float4 value) {
    float4 t1 = b - a;
    return choose(t1 == 0.0, (float4)0.0, (value - a) / t1);
}

// `inverse_lerp`, clamped from 0 to 1.
float inverse_lerp_clamped(float a, float b, float value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

float2 inverse_lerp_clamped(float a, float b, float2 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

float2 inverse_lerp_clamped(float2 a, float2 b, float2 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

float3 inverse_lerp_clamped(float a, float b, float3 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

float3 inverse_lerp_clamped(float3 a, float3 b, float3 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

float4 inverse_lerp_clamped(float a, float b, float4 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

float4 inverse_lerp_clamped(float4 a, float4 b, float4 value) {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
float remap(float in_min, float in_max, float out_min, float out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

float2 remap(float in_min, float in_max, float2 out_min, float2 out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

float2 remap(float2 in_min, float2 in_max, float2 out_min, float2 out_max, float2 value) {
    return sk_lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

float3 remap(float in_min, float in_max, float3 out_min, float3 out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

float3 remap(float3 in_min, float3 in_max, float3 out_min, float3 out_max, float3 value) {
    return sk_lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

float4 remap(float in_min, float in_max, float4 out_min, float4 out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

float4 remap(float4 in_min, float4 in_max, float4 out_min, float4 out_max, float4 value) {
    return sk_lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
float remap_clamped(float in_min, float in_max, float out_min, float out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

float2 remap_clamped(float in_min, float in_max, float2 out_min, float2 out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

float2 remap_clamped(float2 in_min, float2 in_max, float2 out_min, float2 out_max, float2 value) {
    return sk_lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

float3 remap_clamped(float in_min, float in_max, float3 out_min, float3 out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

float3 remap_clamped(float3 in_min, float3 in_max, float3 out_min, float3 out_max, float3 value) {
    return sk_lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

float4 remap_clamped(float in_min, float in_max, float4 out_min, float4 out_max, float value) {
    return sk_lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

float4 remap_clamped(float4 in_min, float4 in_max, float4 out_min, float4 out_max, float4 value) {
    return sk_lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
float sk_smoothstep(float edge0, float edge1, float x) {
    float t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

float2 sk_smoothstep(float edge0, float edge1, float2 x) {
    float2 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

float2 sk_smoothstep(float2 edge0, float2 edge1, float2 x) {
    float2 t = choose(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x));
    return t * t * (3.0 - 2.0 * t);
}

float3 sk_smoothstep(float edge0, float edge1, float3 x) {
    float3 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

float3 sk_smoothstep(float3 edge0, float3 edge1, float3 x) {
    float3 t = choose(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x));
    return t * t * (3.0 - 2.0 * t);
}

float4 sk_smoothstep(float edge0, float edge1, float4 x) {
    float4 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * (3.0 - 2.0 * t);
}

float4 sk_smoothstep(float4 edge0, float4 edge1, float4 x) {
    float4 t = choose(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x));
    return t * t * (3.0 - 2.0 * t);
}

// The equivalent angle above -pi and up to pi.
float wrap_angle(float angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

float2 wrap_angle(float2 angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

float3 wrap_angle(float3 angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

float4 wrap_angle(float4 angle) {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

// The shortest turn from a to b. A half turn is +pi.
float delta_angle(float a, float b) {
    return wrap_angle(b - a);
}

float2 delta_angle(float2 a, float2 b) {
    return wrap_angle(b - a);
}

float3 delta_angle(float3 a, float3 b) {
    return wrap_angle(b - a);
}

float4 delta_angle(float4 a, float4 b) {
    return wrap_angle(b - a);
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
float lerp_angle(float a, float b, float t) {
    return a + delta_angle(a, b) * t;
}

float2 lerp_angle(float2 a, float2 b, float t) {
    return a + delta_angle(a, b) * t;
}

float2 lerp_angle(float2 a, float2 b, float2 t) {
    return a + delta_angle(a, b) * t;
}

float3 lerp_angle(float3 a, float3 b, float t) {
    return a + delta_angle(a, b) * t;
}

float3 lerp_angle(float3 a, float3 b, float3 t) {
    return a + delta_angle(a, b) * t;
}

float4 lerp_angle(float4 a, float4 b, float t) {
    return a + delta_angle(a, b) * t;
}

float4 lerp_angle(float4 a, float4 b, float4 t) {
    return a + delta_angle(a, b) * t;
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
float smooth_min(float a, float b, float k) {
    float overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

float2 smooth_min(float2 a, float2 b, float k) {
    float2 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

float2 smooth_min(float2 a, float2 b, float2 k) {
    float2 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

float3 smooth_min(float3 a, float3 b, float k) {
    float3 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

float3 smooth_min(float3 a, float3 b, float3 k) {
    float3 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

float4 smooth_min(float4 a, float4 b, float k) {
    float4 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

float4 smooth_min(float4 a, float4 b, float4 k) {
    float4 overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
float smooth_max(float a, float b, float k) {
    return -smooth_min(-a, -b, k);
}

float2 smooth_max(float2 a, float2 b, float k) {
    return -smooth_min(-a, -b, k);
}

float2 smooth_max(float2 a, float2 b, float2 k) {
    return -smooth_min(-a, -b, k);
}

float3 smooth_max(float3 a, float3 b, float k) {
    return -smooth_min(-a, -b, k);
}

float3 smooth_max(float3 a, float3 b, float3 k) {
    return -smooth_min(-a, -b, k);
}

float4 smooth_max(float4 a, float4 b, float k) {
    return -smooth_min(-a, -b, k);
}

float4 smooth_max(float4 a, float4 b, float4 k) {
    return -smooth_min(-a, -b, k);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
float chamfer_min(float a, float b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

float2 chamfer_min(float2 a, float2 b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

float2 chamfer_min(float2 a, float2 b, float2 k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

float3 chamfer_min(float3 a, float3 b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

float3 chamfer_min(float3 a, float3 b, float3 k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

float4 chamfer_min(float4 a, float4 b, float k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

float4 chamfer_min(float4 a, float4 b, float4 k) {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
float stairs_min(float a, float b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    float height = rise * min(max(round(t1 == 0.0 ? 0.0 : (a - b + k) / t1), 1.0), float(steps));
    return min(min(a, b), max(a - height, b - (k - height)));
}

float2 stairs_min(float2 a, float2 b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    float2 t2 = min(max(round(t1 == 0.0 ? (float2)0.0 : (a - b + k) / t1), 1.0), float(steps));
    float2 height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

float2 stairs_min(float2 a, float2 b, float2 k, int steps) {
    float2 rise = k / float(steps + 1);
    float2 t1 = 2.0 * rise;
    float2 t2 = max(round(choose(t1 == 0.0, (float2)0.0, (a - b + k) / t1)), 1.0);
    float2 height = rise * min(t2, float(steps));
    return min(min(a, b), max(a - height, b - (k - height)));
}

float3 stairs_min(float3 a, float3 b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    float3 t2 = min(max(round(t1 == 0.0 ? (float3)0.0 : (a - b + k) / t1), 1.0), float(steps));
    float3 height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

float3 stairs_min(float3 a, float3 b, float3 k, int steps) {
    float3 rise = k / float(steps + 1);
    float3 t1 = 2.0 * rise;
    float3 t2 = max(round(choose(t1 == 0.0, (float3)0.0, (a - b + k) / t1)), 1.0);
    float3 height = rise * min(t2, float(steps));
    return min(min(a, b), max(a - height, b - (k - height)));
}

float4 stairs_min(float4 a, float4 b, float k, int steps) {
    float rise = k / float(steps + 1);
    float t1 = 2.0 * rise;
    float4 t2 = min(max(round(t1 == 0.0 ? (float4)0.0 : (a - b + k) / t1), 1.0), float(steps));
    float4 height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

float4 stairs_min(float4 a, float4 b, float4 k, int steps) {
    float4 rise = k / float(steps + 1);
    float4 t1 = 2.0 * rise;
    float4 t2 = max(round(choose(t1 == 0.0, (float4)0.0, (a - b + k) / t1)), 1.0);
    float4 height = rise * min(t2, float(steps));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
float smootherstep(float edge0, float edge1, float x) {
    float t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

float2 smootherstep(float edge0, float edge1, float2 x) {
    float2 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

float2 smootherstep(float2 edge0, float2 edge1, float2 x) {
    float2 t = choose(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x));
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

float3 smootherstep(float edge0, float edge1, float3 x) {
    float3 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

float3 smootherstep(float3 edge0, float3 edge1, float3 x) {
    float3 t = choose(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x));
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

float4 smootherstep(float edge0, float edge1, float4 x) {
    float4 t = edge0 == edge1 ? step(edge0, x) : inverse_lerp_clamped(edge0, edge1, x);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

float4 smootherstep(float4 edge0, float4 edge1, float4 x) {
    float4 t = choose(edge0 == edge1, step(edge0, x), inverse_lerp_clamped(edge0, edge1, x));
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
float exp_lerp(float a, float b, float t) {
    bool t1 = t < 0.5;
    float nearer = t1 ? a : b;
    float growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    return float(sign(a)) * float(sign(b)) > 0.0 ? nearer * exp(growth) : sk_lerp(a, b, t);
}

float2 exp_lerp(float2 a, float2 b, float t) {
    bool t1 = t < 0.5;
    float2 nearer = t1 ? a : b;
    float2 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    bool2 t2 = float2(sign(a)) * float2(sign(b)) > 0.0;
    return choose(t2, nearer * exp(growth), sk_lerp(a, b, t));
}

float2 exp_lerp(float2 a, float2 b, float2 t) {
    bool2 t1 = t < 0.5;
    float2 nearer = choose(t1, a, b);
    float2 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * choose(t1, t, t - 1.0), -60.0, 60.0);
    bool2 t2 = float2(sign(a)) * float2(sign(b)) > 0.0;
    return choose(t2, nearer * exp(growth), sk_lerp(a, b, t));
}

float3 exp_lerp(float3 a, float3 b, float t) {
    bool t1 = t < 0.5;
    float3 nearer = t1 ? a : b;
    float3 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    bool3 t2 = float3(sign(a)) * float3(sign(b)) > 0.0;
    return choose(t2, nearer * exp(growth), sk_lerp(a, b, t));
}

float3 exp_lerp(float3 a, float3 b, float3 t) {
    bool3 t1 = t < 0.5;
    float3 nearer = choose(t1, a, b);
    float3 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * choose(t1, t, t - 1.0), -60.0, 60.0);
    bool3 t2 = float3(sign(a)) * float3(sign(b)) > 0.0;
    return choose(t2, nearer * exp(growth), sk_lerp(a, b, t));
}

float4 exp_lerp(float4 a, float4 b, float t) {
    bool t1 = t < 0.5;
    float4 nearer = t1 ? a : b;
    float4 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * (t1 ? t : t - 1.0), -60.0, 60.0);
    bool4 t2 = float4(sign(a)) * float4(sign(b)) > 0.0;
    return choose(t2, nearer * exp(growth), sk_lerp(a, b, t));
}

float4 exp_lerp(float4 a, float4 b, float4 t) {
    bool4 t1 = t < 0.5;
    float4 nearer = choose(t1, a, b);
    float4 growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * choose(t1, t, t - 1.0), -60.0, 60.0);
    bool4 t2 = float4(sign(a)) * float4(sign(b)) > 0.0;
    return choose(t2, nearer * exp(growth), sk_lerp(a, b, t));
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
float inverse_exp_lerp(float a, float b, float value) {
    float t1 = float(sign(a));
    bool has_one_sign = t1 * float(sign(b)) > 0.0 && t1 * float(sign(value)) > 0.0;
    float by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return has_one_sign ? by_ratio : inverse_lerp(a, b, value);
}

float2 inverse_exp_lerp(float a, float b, float2 value) {
    float2 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    float t1 = float(sign(a));
    bool t2 = t1 * float(sign(b)) > 0.0;
    bool2 t3 = t1 * float2(sign(value)) > 0.0;
    bool2 has_one_sign = bool2(t2 && t3.x, t2 && t3.y);
    return choose(has_one_sign, by_ratio, inverse_lerp(a, b, value));
}

float2 inverse_exp_lerp(float2 a, float2 b, float2 value) {
    float2 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    float2 t1 = float2(sign(a));
    bool2 t2 = t1 * float2(sign(b)) > 0.0;
    bool2 t3 = t1 * float2(sign(value)) > 0.0;
    bool2 has_one_sign = bool2(t2.x && t3.x, t2.y && t3.y);
    return choose(has_one_sign, by_ratio, inverse_lerp(a, b, value));
}

float3 inverse_exp_lerp(float a, float b, float3 value) {
    float3 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    float t1 = float(sign(a));
    bool t2 = t1 * float(sign(b)) > 0.0;
    bool3 t3 = t1 * float3(sign(value)) > 0.0;
    bool3 has_one_sign = bool3(t2 && t3.x, t2 && t3.y, t2 && t3.z);
    return choose(has_one_sign, by_ratio, inverse_lerp(a, b, value));
}

float3 inverse_exp_lerp(float3 a, float3 b, float3 value) {
    float3 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    float3 t1 = float3(sign(a));
    bool3 t2 = t1 * float3(sign(b)) > 0.0;
    bool3 t3 = t1 * float3(sign(value)) > 0.0;
    bool3 has_one_sign = bool3(t2.x && t3.x, t2.y && t3.y, t2.z && t3.z);
    return choose(has_one_sign, by_ratio, inverse_lerp(a, b, value));
}

float4 inverse_exp_lerp(float a, float b, float4 value) {
    float4 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    float t1 = float(sign(a));
    bool t2 = t1 * float(sign(b)) > 0.0;
    bool4 t3 = t1 * float4(sign(value)) > 0.0;
    bool4 has_one_sign = bool4(t2 && t3.x, t2 && t3.y, t2 && t3.z, t2 && t3.w);
    return choose(has_one_sign, by_ratio, inverse_lerp(a, b, value));
}

float4 inverse_exp_lerp(float4 a, float4 b, float4 value) {
    float4 by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    float4 t1 = float4(sign(a));
    bool4 t2 = t1 * float4(sign(b)) > 0.0;
    bool4 t3 = t1 * float4(sign(value)) > 0.0;
    bool4 has_one_sign = bool4(t2.x && t3.x, t2.y && t3.y, t2.z && t3.z, t2.w && t3.w);
    return choose(has_one_sign, by_ratio, inverse_lerp(a, b, value));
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
float mod(float x, float y) {
    float t1 = floor_divide(x, y);
    return x - (t1 == 0.0 ? 0.0 : y * t1);
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
float wrap(float low, float high, float x) {
    return low == high ? low : low + mod(x - low, high - low);
}

float2 floor_divide(float2 a, float b) {
    float2 low = floor(a / b);
    float2 t1 = low + 1.0;
    bool2 is_short = t1 * b == a;
    bool2 is_over = (a - choose(low == 0.0, (float2)0.0, b * low)) * b < 0.0;
    return b == 0.0 ? (float2)0.0 : choose(is_short, t1, choose(is_over, low - 1.0, low));
}

float2 mod(float2 x, float y) {
    float2 t1 = floor_divide(x, y);
    return x - choose(t1 == 0.0, (float2)0.0, y * t1);
}

float2 wrap(float low, float high, float2 x) {
    return low == high ? (float2)low : low + mod(x - low, high - low);
}

float2 floor_divide(float2 a, float2 b) {
    float2 low = floor(a / b);
    float2 t1 = low + 1.0;
    bool2 is_short = t1 * b == a;
    bool2 is_over = (a - choose(low == 0.0, (float2)0.0, b * low)) * b < 0.0;
    float2 t2 = choose(is_short, t1, choose(is_over, low - 1.0, low));
    return choose(b == 0.0, (float2)0.0, t2);
}

float2 mod(float2 x, float2 y) {
    float2 t1 = floor_divide(x, y);
    return x - choose(t1 == 0.0, (float2)0.0, y * t1);
}

float2 wrap(float2 low, float2 high, float2 x) {
    return choose(low == high, low, low + mod(x - low, high - low));
}

float3 floor_divide(float3 a, float b) {
    float3 low = floor(a / b);
    float3 t1 = low + 1.0;
    bool3 is_short = t1 * b == a;
    bool3 is_over = (a - choose(low == 0.0, (float3)0.0, b * low)) * b < 0.0;
    return b == 0.0 ? (float3)0.0 : choose(is_short, t1, choose(is_over, low - 1.0, low));
}

float3 mod(float3 x, float y) {
    float3 t1 = floor_divide(x, y);
    return x - choose(t1 == 0.0, (float3)0.0, y * t1);
}

float3 wrap(float low, float high, float3 x) {
    return low == high ? (float3)low : low + mod(x - low, high - low);
}

float3 floor_divide(float3 a, float3 b) {
    float3 low = floor(a / b);
    float3 t1 = low + 1.0;
    bool3 is_short = t1 * b == a;
    bool3 is_over = (a - choose(low == 0.0, (float3)0.0, b * low)) * b < 0.0;
    float3 t2 = choose(is_short, t1, choose(is_over, low - 1.0, low));
    return choose(b == 0.0, (float3)0.0, t2);
}

float3 mod(float3 x, float3 y) {
    float3 t1 = floor_divide(x, y);
    return x - choose(t1 == 0.0, (float3)0.0, y * t1);
}

float3 wrap(float3 low, float3 high, float3 x) {
    return choose(low == high, low, low + mod(x - low, high - low));
}

float4 floor_divide(float4 a, float b) {
    float4 low = floor(a / b);
    float4 t1 = low + 1.0;
    bool4 is_short = t1 * b == a;
    bool4 is_over = (a - choose(low == 0.0, (float4)0.0, b * low)) * b < 0.0;
    return b == 0.0 ? (float4)0.0 : choose(is_short, t1, choose(is_over, low - 1.0, low));
}

float4 mod(float4 x, float y) {
    float4 t1 = floor_divide(x, y);
    return x - choose(t1 == 0.0, (float4)0.0, y * t1);
}

float4 wrap(float low, float high, float4 x) {
    return low == high ? (float4)low : low + mod(x - low, high - low);
}

float4 floor_divide(float4 a, float4 b) {
    float4 low = floor(a / b);
    float4 t1 = low + 1.0;
    bool4 is_short = t1 * b == a;
    bool4 is_over = (a - choose(low == 0.0, (float4)0.0, b * low)) * b < 0.0;
    float4 t2 = choose(is_short, t1, choose(is_over, low - 1.0, low));
    return choose(b == 0.0, (float4)0.0, t2);
}

float4 mod(float4 x, float4 y) {
    float4 t1 = floor_divide(x, y);
    return x - choose(t1 == 0.0, (float4)0.0, y * t1);
}

float4 wrap(float4 low, float4 high, float4 x) {
    return choose(low == high, low, low + mod(x - low, high - low));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
float ping_pong(float x, float length) {
    return abs(wrap(-length, length, x));
}

float2 ping_pong(float2 x, float length) {
    return abs(wrap(-length, length, x));
}

float2 ping_pong(float2 x, float2 length) {
    return abs(wrap(-length, length, x));
}

float3 ping_pong(float3 x, float length) {
    return abs(wrap(-length, length, x));
}

float3 ping_pong(float3 x, float3 length) {
    return abs(wrap(-length, length, x));
}

float4 ping_pong(float4 x, float length) {
    return abs(wrap(-length, length, x));
}

float4 ping_pong(float4 x, float4 length) {
    return abs(wrap(-length, length, x));
}

#endif
