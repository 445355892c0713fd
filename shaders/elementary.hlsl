// sdfkit: elementary.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_ELEMENTARY
#define SDFKIT_ELEMENTARY

// x, clamped from 0 to 1.
float sk_saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

float2 sk_saturate(float2 x) {
    return clamp(x, 0.0, 1.0);
}

float3 sk_saturate(float3 x) {
    return clamp(x, 0.0, 1.0);
}

float4 sk_saturate(float4 x) {
    return clamp(x, 0.0, 1.0);
}

// a / b, or 0 where b is 0.
float safe_divide(float a, float b) {
    return b == 0.0 ? 0.0 : a / b;
}

float2 safe_divide(float2 a, float b) {
    return b == 0.0 ? (float2)0.0 : a / b;
}

// if_true where condition holds, else if_false, for each component.
float2 choose(bool2 condition, float2 if_true, float2 if_false) {
    return float2(condition.x ? if_true.x : if_false.x, condition.y ? if_true.y : if_false.y);
}

float2 safe_divide(float2 a, float2 b) {
    return choose(b == 0.0, (float2)0.0, a / b);
}

float3 safe_divide(float3 a, float b) {
    return b == 0.0 ? (float3)0.0 : a / b;
}

float3 choose(bool3 condition, float3 if_true, float3 if_false) {
    float t1 = condition.x ? if_true.x : if_false.x;
    float t2 = condition.y ? if_true.y : if_false.y;
    return float3(t1, t2, condition.z ? if_true.z : if_false.z);
}

float3 safe_divide(float3 a, float3 b) {
    return choose(b == 0.0, (float3)0.0, a / b);
}

float4 safe_divide(float4 a, float b) {
    return b == 0.0 ? (float4)0.0 : a / b;
}

float4 choose(bool4 condition, float4 if_true, float4 if_false) {
    float t1 = condition.x ? if_true.x : if_false.x;
    float t2 = condition.y ? if_true.y : if_false.y;
    float t3 = condition.z ? if_true.z : if_false.z;
    return float4(t1, t2, t3, condition.w ? if_true.w : if_false.w);
}

float4 safe_divide(float4 a, float4 b) {
    return choose(b == 0.0, (float4)0.0, a / b);
}

// The square root. At 0 and below, the result and its slope are 0.
float sk_sqrt(float x) {
    return sqrt(max(x, 0.0));
}

float2 sk_sqrt(float2 x) {
    return sqrt(max(x, 0.0));
}

float3 sk_sqrt(float3 x) {
    return sqrt(max(x, 0.0));
}

float4 sk_sqrt(float4 x) {
    return sqrt(max(x, 0.0));
}

// The natural logarithm. At 0 and below it is -750, lower than that of any positive float.
float sk_log(float x) {
    return x <= 0.0 ? -750.0 : log(x);
}

float2 sk_log(float2 x) {
    return choose(x <= 0.0, (float2)-750.0, log(x));
}

float3 sk_log(float3 x) {
    return choose(x <= 0.0, (float3)-750.0, log(x));
}

float4 sk_log(float4 x) {
    return choose(x <= 0.0, (float4)-750.0, log(x));
}

// The logarithm to base 2.
//
// At 0 and below it is -1500, lower than that of any positive float.
float sk_log2(float x) {
    return x <= 0.0 ? -1500.0 : log2(x);
}

float2 sk_log2(float2 x) {
    return choose(x <= 0.0, (float2)-1500.0, log2(x));
}

float3 sk_log2(float3 x) {
    return choose(x <= 0.0, (float3)-1500.0, log2(x));
}

float4 sk_log2(float4 x) {
    return choose(x <= 0.0, (float4)-1500.0, log2(x));
}

// The angle of the point (x, y), above -pi and up to pi. At the origin it is 0.
float sk_atan2(float y, float x) {
    return y == 0.0 ? (x < 0.0 ? 3.1415927 : 0.0) + (x == 0.0 ? 0.0 : y / x) : atan2(y, x);
}

float2 sk_atan2(float2 y, float2 x) {
    float2 t1 = choose(x < 0.0, (float2)3.1415927, (float2)0.0);
    float2 on_axis = t1 + choose(x == 0.0, (float2)0.0, y / x);
    return choose(y == 0.0, on_axis, atan2(y, x));
}

float3 sk_atan2(float3 y, float3 x) {
    float3 t1 = choose(x < 0.0, (float3)3.1415927, (float3)0.0);
    float3 on_axis = t1 + choose(x == 0.0, (float3)0.0, y / x);
    return choose(y == 0.0, on_axis, atan2(y, x));
}

float4 sk_atan2(float4 y, float4 x) {
    float4 t1 = choose(x < 0.0, (float4)3.1415927, (float4)0.0);
    float4 on_axis = t1 + choose(x == 0.0, (float4)0.0, y / x);
    return choose(y == 0.0, on_axis, atan2(y, x));
}

// The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0.
float sk_asin(float x) {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

float2 sk_asin(float2 x) {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

float3 sk_asin(float3 x) {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

float4 sk_asin(float4 x) {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

// The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0.
float sk_acos(float x) {
    return sk_atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

float2 sk_acos(float2 x) {
    return sk_atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

float3 sk_acos(float3 x) {
    return sk_atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

float4 sk_acos(float4 x) {
    return sk_atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

// The hyperbolic sine.
float sk_sinh(float x) {
    float square = x * x;
    float t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    float series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return abs(x) < 0.25 ? x * series : (exp(x) - exp(-x)) / 2.0;
}

float2 sk_sinh(float2 x) {
    float2 square = x * x;
    float2 t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    float2 series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return choose(abs(x) < 0.25, x * series, (exp(x) - exp(-x)) / 2.0);
}

float3 sk_sinh(float3 x) {
    float3 square = x * x;
    float3 t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    float3 series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return choose(abs(x) < 0.25, x * series, (exp(x) - exp(-x)) / 2.0);
}

float4 sk_sinh(float4 x) {
    float4 square = x * x;
    float4 t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    float4 series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return choose(abs(x) < 0.25, x * series, (exp(x) - exp(-x)) / 2.0);
}

// The hyperbolic tangent. It never overflows.
float sk_tanh(float x) {
    float bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

float2 sk_tanh(float2 x) {
    float2 bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

float3 sk_tanh(float3 x) {
    float3 bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

float4 sk_tanh(float4 x) {
    float4 bounded = clamp(x, -20.0, 20.0);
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

float2 sk_asinh(float2 x) {
    float2 root = sqrt(x * x + 1.0);
    float2 t1 = abs(x);
    float2 rough = sk_log(t1 + root);
    float2 refined = rough - (sk_sinh(rough) - t1) / root;
    return choose(x < 0.0, -refined, refined);
}

float3 sk_asinh(float3 x) {
    float3 root = sqrt(x * x + 1.0);
    float3 t1 = abs(x);
    float3 rough = sk_log(t1 + root);
    float3 refined = rough - (sk_sinh(rough) - t1) / root;
    return choose(x < 0.0, -refined, refined);
}

float4 sk_asinh(float4 x) {
    float4 root = sqrt(x * x + 1.0);
    float4 t1 = abs(x);
    float4 rough = sk_log(t1 + root);
    float4 refined = rough - (sk_sinh(rough) - t1) / root;
    return choose(x < 0.0, -refined, refined);
}

// The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0.
float sk_acosh(float x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

float2 sk_acosh(float2 x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

float3 sk_acosh(float3 x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

float4 sk_acosh(float4 x) {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

// The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21.
float sk_atanh(float x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

float2 sk_atanh(float2 x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

float3 sk_atanh(float3 x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

float4 sk_atanh(float4 x) {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

#endif
