// sdfkit: interpolation.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_INTERPOLATION
#define SDFKIT_INTERPOLATION

// Blends from a, exactly at t = 0, to b, exactly at t = 1, and goes on beyond.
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

// `lerp`, stopping at a and at b.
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

// How far value lies from a (0) toward b (1). Where a == b it is 0.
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

// `inverse_lerp`, kept from 0 to 1.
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

// Carries value from one range to another. Where in_min == in_max it is out_min.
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

// `remap`, stopping at out_min and at out_max. Either range may run downward.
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

// The same direction, above -pi and up to pi.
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

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
float lerp_angle(float a, float b, float t) {
    return a + wrap_angle(b - a) * t;
}

vec2 lerp_angle(vec2 a, vec2 b, float t) {
    return a + wrap_angle(b - a) * t;
}

vec2 lerp_angle(vec2 a, vec2 b, vec2 t) {
    return a + wrap_angle(b - a) * t;
}

vec3 lerp_angle(vec3 a, vec3 b, float t) {
    return a + wrap_angle(b - a) * t;
}

vec3 lerp_angle(vec3 a, vec3 b, vec3 t) {
    return a + wrap_angle(b - a) * t;
}

vec4 lerp_angle(vec4 a, vec4 b, float t) {
    return a + wrap_angle(b - a) * t;
}

vec4 lerp_angle(vec4 a, vec4 b, vec4 t) {
    return a + wrap_angle(b - a) * t;
}

// The smaller, rounded off where the two are within k of each other. With k = 0 it is min.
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

// The larger, rounded off where the two are within k of each other. With k = 0 it is max.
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

#endif
