// sdfkit: elementary.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_ELEMENTARY
#define SDFKIT_ELEMENTARY

// x, clamped from 0 to 1.
float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

vec2 saturate(vec2 x) {
    return clamp(x, 0.0, 1.0);
}

vec3 saturate(vec3 x) {
    return clamp(x, 0.0, 1.0);
}

vec4 saturate(vec4 x) {
    return clamp(x, 0.0, 1.0);
}

// a / b, or 0 where b is 0.
float safe_divide(float a, float b) {
    return b == 0.0 ? 0.0 : a / b;
}

vec2 safe_divide(vec2 a, float b) {
    return b == 0.0 ? vec2(0.0) : a / b;
}

vec2 safe_divide(vec2 a, vec2 b) {
    return mix(a / b, vec2(0.0), equal(b, vec2(0.0)));
}

vec3 safe_divide(vec3 a, float b) {
    return b == 0.0 ? vec3(0.0) : a / b;
}

vec3 safe_divide(vec3 a, vec3 b) {
    return mix(a / b, vec3(0.0), equal(b, vec3(0.0)));
}

vec4 safe_divide(vec4 a, float b) {
    return b == 0.0 ? vec4(0.0) : a / b;
}

vec4 safe_divide(vec4 a, vec4 b) {
    return mix(a / b, vec4(0.0), equal(b, vec4(0.0)));
}

// The square root. At 0 and below, the result and its slope are 0.
float sk_sqrt(float x) {
    return sqrt(max(x, 0.0));
}

vec2 sk_sqrt(vec2 x) {
    return sqrt(max(x, 0.0));
}

vec3 sk_sqrt(vec3 x) {
    return sqrt(max(x, 0.0));
}

vec4 sk_sqrt(vec4 x) {
    return sqrt(max(x, 0.0));
}

// The natural logarithm. At 0 and below it is -750, lower than that of any positive float.
float sk_log(float x) {
    return x <= 0.0 ? -750.0 : log(x);
}

vec2 sk_log(vec2 x) {
    return mix(log(x), vec2(-750.0), lessThanEqual(x, vec2(0.0)));
}

vec3 sk_log(vec3 x) {
    return mix(log(x), vec3(-750.0), lessThanEqual(x, vec3(0.0)));
}

vec4 sk_log(vec4 x) {
    return mix(log(x), vec4(-750.0), lessThanEqual(x, vec4(0.0)));
}

// The logarithm to base 2.
//
// At 0 and below it is -1500, lower than that of any positive float.
float sk_log2(float x) {
    return x <= 0.0 ? -1500.0 : log2(x);
}

vec2 sk_log2(vec2 x) {
    return mix(log2(x), vec2(-1500.0), lessThanEqual(x, vec2(0.0)));
}

vec3 sk_log2(vec3 x) {
    return mix(log2(x), vec3(-1500.0), lessThanEqual(x, vec3(0.0)));
}

vec4 sk_log2(vec4 x) {
    return mix(log2(x), vec4(-1500.0), lessThanEqual(x, vec4(0.0)));
}

// The angle of the point (x, y), above -pi and up to pi. At the origin it is 0.
float atan2(float y, float x) {
    return y == 0.0 ? (x < 0.0 ? 3.1415927 : 0.0) + (x == 0.0 ? 0.0 : y / x) : atan(y, x);
}

vec2 atan2(vec2 y, vec2 x) {
    vec2 t1 = mix(vec2(0.0), vec2(3.1415927), lessThan(x, vec2(0.0)));
    vec2 on_axis = t1 + mix(y / x, vec2(0.0), equal(x, vec2(0.0)));
    return mix(atan(y, x), on_axis, equal(y, vec2(0.0)));
}

vec3 atan2(vec3 y, vec3 x) {
    vec3 t1 = mix(vec3(0.0), vec3(3.1415927), lessThan(x, vec3(0.0)));
    vec3 on_axis = t1 + mix(y / x, vec3(0.0), equal(x, vec3(0.0)));
    return mix(atan(y, x), on_axis, equal(y, vec3(0.0)));
}

vec4 atan2(vec4 y, vec4 x) {
    vec4 t1 = mix(vec4(0.0), vec4(3.1415927), lessThan(x, vec4(0.0)));
    vec4 on_axis = t1 + mix(y / x, vec4(0.0), equal(x, vec4(0.0)));
    return mix(atan(y, x), on_axis, equal(y, vec4(0.0)));
}

// The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0.
float sk_asin(float x) {
    return atan(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

vec2 sk_asin(vec2 x) {
    return atan(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

vec3 sk_asin(vec3 x) {
    return atan(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

vec4 sk_asin(vec4 x) {
    return atan(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

// The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0.
float sk_acos(float x) {
    return atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

vec2 sk_acos(vec2 x) {
    return atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

vec3 sk_acos(vec3 x) {
    return atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

vec4 sk_acos(vec4 x) {
    return atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

// The hyperbolic sine.
float sk_sinh(float x) {
    float square = x * x;
    float t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    float series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return abs(x) < 0.25 ? x * series : (exp(x) - exp(-x)) / 2.0;
}

vec2 sk_sinh(vec2 x) {
    vec2 square = x * x;
    vec2 t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    vec2 series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return mix((exp(x) - exp(-x)) / 2.0, x * series, lessThan(abs(x), vec2(0.25)));
}

vec3 sk_sinh(vec3 x) {
    vec3 square = x * x;
    vec3 t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    vec3 series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return mix((exp(x) - exp(-x)) / 2.0, x * series, lessThan(abs(x), vec3(0.25)));
}

vec4 sk_sinh(vec4 x) {
    vec4 square = x * x;
    vec4 t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    vec4 series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return mix((exp(x) - exp(-x)) / 2.0, x * series, lessThan(abs(x), vec4(0.25)));
}

// The hyperbolic tangent. It never overflows.
float sk_tanh(float x) {
    float bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

vec2 sk_tanh(vec2 x) {
    vec2 bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

vec3 sk_tanh(vec3 x) {
    vec3 bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

vec4 sk_tanh(vec4 x) {
    vec4 bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

// The inverse hyperbolic sine.
float sk_asinh(float x) {
    float root = sqrt(x * x + 1.0);
    float t1 = abs(x);
    float rough = sk_log(t1 + root);
    float refined = rough - (sk_sinh(rough) - t1) / root;
    return x < 0.0 ? -refined : refined;
}

vec2 sk_asinh(vec2 x) {
    vec2 root = sqrt(x * x + 1.0);
    vec2 t1 = abs(x);
    vec2 rough = sk_log(t1 + root);
    vec2 refined = rough - (sk_sinh(rough) - t1) / root;
    return mix(refined, -refined, lessThan(x, vec2(0.0)));
}

vec3 sk_asinh(vec3 x) {
    vec3 root = sqrt(x * x + 1.0);
    vec3 t1 = abs(x);
    vec3 rough = sk_log(t1 + root);
    vec3 refined = rough - (sk_sinh(rough) - t1) / root;
    return mix(refined, -refined, lessThan(x, vec3(0.0)));
}

vec4 sk_asinh(vec4 x) {
    vec4 root = sqrt(x * x + 1.0);
    vec4 t1 = abs(x);
    vec4 rough = sk_log(t1 + root);
    vec4 refined = rough - (sk_sinh(rough) - t1) / root;
    return mix(refined, -refined, lessThan(x, vec4(0.0)));
}

// The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0.
float sk_acosh(float x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

vec2 sk_acosh(vec2 x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

vec3 sk_acosh(vec3 x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

vec4 sk_acosh(vec4 x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

// The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21.
float sk_atanh(float x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

vec2 sk_atanh(vec2 x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

vec3 sk_atanh(vec3 x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

vec4 sk_atanh(vec4 x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

#endif
