// The whole of sdfkit's WGSL library.
// Generated from sdfkit's formulas. MIT licence.

// x, clamped from 0 to 1.
fn sk_saturate(x: f32) -> f32 {
    return clamp(x, 0.0, 1.0);
}

// x, clamped from 0 to 1.
fn saturate_vec2(x: vec2f) -> vec2f {
    return clamp(x, vec2f(0.0), vec2f(1.0));
}

// x, clamped from 0 to 1.
fn saturate_vec3(x: vec3f) -> vec3f {
    return clamp(x, vec3f(0.0), vec3f(1.0));
}

// x, clamped from 0 to 1.
fn saturate_vec4(x: vec4f) -> vec4f {
    return clamp(x, vec4f(0.0), vec4f(1.0));
}

// a / b, or 0 where b is 0.
fn safe_divide(a: f32, b: f32) -> f32 {
    return select(a / b, 0.0, b == 0.0);
}

// a / b, or 0 where b is 0.
fn safe_divide_vec2(a: vec2f, b: f32) -> vec2f {
    return select(a / b, vec2f(0.0), b == 0.0);
}

// a / b, or 0 where b is 0.
fn safe_divide_vec2_vec2(a: vec2f, b: vec2f) -> vec2f {
    return select(a / b, vec2f(0.0), b == vec2f(0.0));
}

// a / b, or 0 where b is 0.
fn safe_divide_vec3(a: vec3f, b: f32) -> vec3f {
    return select(a / b, vec3f(0.0), b == 0.0);
}

// a / b, or 0 where b is 0.
fn safe_divide_vec3_vec3(a: vec3f, b: vec3f) -> vec3f {
    return select(a / b, vec3f(0.0), b == vec3f(0.0));
}

// a / b, or 0 where b is 0.
fn safe_divide_vec4(a: vec4f, b: f32) -> vec4f {
    return select(a / b, vec4f(0.0), b == 0.0);
}

// a / b, or 0 where b is 0.
fn safe_divide_vec4_vec4(a: vec4f, b: vec4f) -> vec4f {
    return select(a / b, vec4f(0.0), b == vec4f(0.0));
}

// The square root. At 0 and below, the result and its slope are 0.
fn sk_sqrt(x: f32) -> f32 {
    return sqrt(max(x, 0.0));
}

// The square root. At 0 and below, the result and its slope are 0.
fn sqrt_vec2(x: vec2f) -> vec2f {
    return sqrt(max(x, vec2f(0.0)));
}

// The square root. At 0 and below, the result and its slope are 0.
fn sqrt_vec3(x: vec3f) -> vec3f {
    return sqrt(max(x, vec3f(0.0)));
}

// The square root. At 0 and below, the result and its slope are 0.
fn sqrt_vec4(x: vec4f) -> vec4f {
    return sqrt(max(x, vec4f(0.0)));
}

// The natural logarithm. At 0 and below it is -750, lower than that of any positive float.
fn sk_log(x: f32) -> f32 {
    return select(log(x), -750.0, x <= 0.0);
}

// The natural logarithm. At 0 and below it is -750, lower than that of any positive float.
fn log_vec2(x: vec2f) -> vec2f {
    return select(log(x), vec2f(-750.0), x <= vec2f(0.0));
}

// The natural logarithm. At 0 and below it is -750, lower than that of any positive float.
fn log_vec3(x: vec3f) -> vec3f {
    return select(log(x), vec3f(-750.0), x <= vec3f(0.0));
}

// The natural logarithm. At 0 and below it is -750, lower than that of any positive float.
fn log_vec4(x: vec4f) -> vec4f {
    return select(log(x), vec4f(-750.0), x <= vec4f(0.0));
}

// The logarithm to base 2.
//
// At 0 and below it is -1500, lower than that of any positive float.
fn sk_log2(x: f32) -> f32 {
    return select(log2(x), -1500.0, x <= 0.0);
}

// The logarithm to base 2.
//
// At 0 and below it is -1500, lower than that of any positive float.
fn log2_vec2(x: vec2f) -> vec2f {
    return select(log2(x), vec2f(-1500.0), x <= vec2f(0.0));
}

// The logarithm to base 2.
//
// At 0 and below it is -1500, lower than that of any positive float.
fn log2_vec3(x: vec3f) -> vec3f {
    return select(log2(x), vec3f(-1500.0), x <= vec3f(0.0));
}

// The logarithm to base 2.
//
// At 0 and below it is -1500, lower than that of any positive float.
fn log2_vec4(x: vec4f) -> vec4f {
    return select(log2(x), vec4f(-1500.0), x <= vec4f(0.0));
}

// The angle of the point (x, y), above -pi and up to pi. At the origin it is 0.
fn sk_atan2(y: f32, x: f32) -> f32 {
    let on_axis = select(0.0, 3.1415927, x < 0.0) + select(y / x, 0.0, x == 0.0);
    return select(atan2(y, x), on_axis, y == 0.0);
}

// The angle of the point (x, y), above -pi and up to pi. At the origin it is 0.
fn atan2_vec2(y: vec2f, x: vec2f) -> vec2f {
    let t1 = select(vec2f(0.0), vec2f(3.1415927), x < vec2f(0.0));
    let on_axis = t1 + select(y / x, vec2f(0.0), x == vec2f(0.0));
    return select(atan2(y, x), on_axis, y == vec2f(0.0));
}

// The angle of the point (x, y), above -pi and up to pi. At the origin it is 0.
fn atan2_vec3(y: vec3f, x: vec3f) -> vec3f {
    let t1 = select(vec3f(0.0), vec3f(3.1415927), x < vec3f(0.0));
    let on_axis = t1 + select(y / x, vec3f(0.0), x == vec3f(0.0));
    return select(atan2(y, x), on_axis, y == vec3f(0.0));
}

// The angle of the point (x, y), above -pi and up to pi. At the origin it is 0.
fn atan2_vec4(y: vec4f, x: vec4f) -> vec4f {
    let t1 = select(vec4f(0.0), vec4f(3.1415927), x < vec4f(0.0));
    let on_axis = t1 + select(y / x, vec4f(0.0), x == vec4f(0.0));
    return select(atan2(y, x), on_axis, y == vec4f(0.0));
}

// The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn sk_asin(x: f32) -> f32 {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), 0.0)));
}

// The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn asin_vec2(x: vec2f) -> vec2f {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), vec2f(0.0))));
}

// The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn asin_vec3(x: vec3f) -> vec3f {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), vec3f(0.0))));
}

// The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn asin_vec4(x: vec4f) -> vec4f {
    return atan2(x, sqrt(max((1.0 - x) * (1.0 + x), vec4f(0.0))));
}

// The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn sk_acos(x: f32) -> f32 {
    return sk_atan2(sqrt(max((1.0 - x) * (1.0 + x), 0.0)), x);
}

// The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn acos_vec2(x: vec2f) -> vec2f {
    return atan2_vec2(sqrt(max((1.0 - x) * (1.0 + x), vec2f(0.0))), x);
}

// The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn acos_vec3(x: vec3f) -> vec3f {
    return atan2_vec3(sqrt(max((1.0 - x) * (1.0 + x), vec3f(0.0))), x);
}

// The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0.
fn acos_vec4(x: vec4f) -> vec4f {
    return atan2_vec4(sqrt(max((1.0 - x) * (1.0 + x), vec4f(0.0))), x);
}

// The hyperbolic sine.
fn sk_sinh(x: f32) -> f32 {
    let square = x * x;
    let t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    let series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return select((exp(x) - exp(-x)) / 2.0, x * series, abs(x) < 0.25);
}

// The hyperbolic sine.
fn sinh_vec2(x: vec2f) -> vec2f {
    let square = x * x;
    let t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    let series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return select((exp(x) - exp(-x)) / 2.0, x * series, abs(x) < vec2f(0.25));
}

// The hyperbolic sine.
fn sinh_vec3(x: vec3f) -> vec3f {
    let square = x * x;
    let t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    let series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return select((exp(x) - exp(-x)) / 2.0, x * series, abs(x) < vec3f(0.25));
}

// The hyperbolic sine.
fn sinh_vec4(x: vec4f) -> vec4f {
    let square = x * x;
    let t1 = square * (1.0 + square * (1.0 + square * (1.0 + square / 156.0) / 110.0) / 72.0);
    let series = 1.0 + square * (1.0 + square * (1.0 + t1 / 42.0) / 20.0) / 6.0;
    return select((exp(x) - exp(-x)) / 2.0, x * series, abs(x) < vec4f(0.25));
}

// The hyperbolic tangent. It never overflows.
fn sk_tanh(x: f32) -> f32 {
    let bounded = clamp(x, -20.0, 20.0);
    return sk_sinh(bounded) / cosh(bounded);
}

// The hyperbolic tangent. It never overflows.
fn tanh_vec2(x: vec2f) -> vec2f {
    let bounded = clamp(x, vec2f(-20.0), vec2f(20.0));
    return sinh_vec2(bounded) / cosh(bounded);
}

// The hyperbolic tangent. It never overflows.
fn tanh_vec3(x: vec3f) -> vec3f {
    let bounded = clamp(x, vec3f(-20.0), vec3f(20.0));
    return sinh_vec3(bounded) / cosh(bounded);
}

// The hyperbolic tangent. It never overflows.
fn tanh_vec4(x: vec4f) -> vec4f {
    let bounded = clamp(x, vec4f(-20.0), vec4f(20.0));
    return sinh_vec4(bounded) / cosh(bounded);
}

// The inverse hyperbolic sine.
fn sk_asinh(x: f32) -> f32 {
    let root = sqrt(x * x + 1.0);
    let t1 = abs(x);
    let rough = sk_log(t1 + root);
    let refined = rough - (sk_sinh(rough) - t1) / root;
    return select(refined, -refined, x < 0.0);
}

// The inverse hyperbolic sine.
fn asinh_vec2(x: vec2f) -> vec2f {
    let root = sqrt(x * x + 1.0);
    let t1 = abs(x);
    let rough = log_vec2(t1 + root);
    let refined = rough - (sinh_vec2(rough) - t1) / root;
    return select(refined, -refined, x < vec2f(0.0));
}

// The inverse hyperbolic sine.
fn asinh_vec3(x: vec3f) -> vec3f {
    let root = sqrt(x * x + 1.0);
    let t1 = abs(x);
    let rough = log_vec3(t1 + root);
    let refined = rough - (sinh_vec3(rough) - t1) / root;
    return select(refined, -refined, x < vec3f(0.0));
}

// The inverse hyperbolic sine.
fn asinh_vec4(x: vec4f) -> vec4f {
    let root = sqrt(x * x + 1.0);
    let t1 = abs(x);
    let rough = log_vec4(t1 + root);
    let refined = rough - (sinh_vec4(rough) - t1) / root;
    return select(refined, -refined, x < vec4f(0.0));
}

// The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0.
fn sk_acosh(x: f32) -> f32 {
    return sk_asinh(sqrt(max(max(x - 1.0, 0.0) * (x + 1.0), 0.0)));
}

// The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0.
fn acosh_vec2(x: vec2f) -> vec2f {
    return asinh_vec2(sqrt(max(max(x - 1.0, vec2f(0.0)) * (x + 1.0), vec2f(0.0))));
}

// The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0.
fn acosh_vec3(x: vec3f) -> vec3f {
    return asinh_vec3(sqrt(max(max(x - 1.0, vec3f(0.0)) * (x + 1.0), vec3f(0.0))));
}

// The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0.
fn acosh_vec4(x: vec4f) -> vec4f {
    return asinh_vec4(sqrt(max(max(x - 1.0, vec4f(0.0)) * (x + 1.0), vec4f(0.0))));
}

// The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21.
fn sk_atanh(x: f32) -> f32 {
    return sk_asinh(clamp(x, -1.0, 1.0) / sqrt(max(max((1.0 - x) * (1.0 + x), 1e-18), 0.0)));
}

// The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21.
fn atanh_vec2(x: vec2f) -> vec2f {
    let t1 = sqrt(max(max((1.0 - x) * (1.0 + x), vec2f(1e-18)), vec2f(0.0)));
    return asinh_vec2(clamp(x, vec2f(-1.0), vec2f(1.0)) / t1);
}

// The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21.
fn atanh_vec3(x: vec3f) -> vec3f {
    let t1 = sqrt(max(max((1.0 - x) * (1.0 + x), vec3f(1e-18)), vec3f(0.0)));
    return asinh_vec3(clamp(x, vec3f(-1.0), vec3f(1.0)) / t1);
}

// The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21.
fn atanh_vec4(x: vec4f) -> vec4f {
    let t1 = sqrt(max(max((1.0 - x) * (1.0 + x), vec4f(1e-18)), vec4f(0.0)));
    return asinh_vec4(clamp(x, vec4f(-1.0), vec4f(1.0)) / t1);
}

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
fn lerp(a: f32, b: f32, t: f32) -> f32 {
    return (1.0 - t) * a + t * b;
}

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
fn lerp_vec2(a: vec2f, b: vec2f, t: f32) -> vec2f {
    return (1.0 - t) * a + t * b;
}

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
fn lerp_vec2_vec2(a: vec2f, b: vec2f, t: vec2f) -> vec2f {
    return (1.0 - t) * a + t * b;
}

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
fn lerp_vec3(a: vec3f, b: vec3f, t: f32) -> vec3f {
    return (1.0 - t) * a + t * b;
}

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
fn lerp_vec3_vec3(a: vec3f, b: vec3f, t: vec3f) -> vec3f {
    return (1.0 - t) * a + t * b;
}

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
fn lerp_vec4(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return (1.0 - t) * a + t * b;
}

// Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates.
fn lerp_vec4_vec4(a: vec4f, b: vec4f, t: vec4f) -> vec4f {
    return (1.0 - t) * a + t * b;
}

// `lerp` with t clamped from 0 to 1.
fn lerp_clamped(a: f32, b: f32, t: f32) -> f32 {
    return lerp(a, b, clamp(t, 0.0, 1.0));
}

// `lerp` with t clamped from 0 to 1.
fn lerp_clamped_vec2(a: vec2f, b: vec2f, t: f32) -> vec2f {
    return lerp_vec2(a, b, clamp(t, 0.0, 1.0));
}

// `lerp` with t clamped from 0 to 1.
fn lerp_clamped_vec2_vec2(a: vec2f, b: vec2f, t: vec2f) -> vec2f {
    return lerp_vec2_vec2(a, b, clamp(t, vec2f(0.0), vec2f(1.0)));
}

// `lerp` with t clamped from 0 to 1.
fn lerp_clamped_vec3(a: vec3f, b: vec3f, t: f32) -> vec3f {
    return lerp_vec3(a, b, clamp(t, 0.0, 1.0));
}

// `lerp` with t clamped from 0 to 1.
fn lerp_clamped_vec3_vec3(a: vec3f, b: vec3f, t: vec3f) -> vec3f {
    return lerp_vec3_vec3(a, b, clamp(t, vec3f(0.0), vec3f(1.0)));
}

// `lerp` with t clamped from 0 to 1.
fn lerp_clamped_vec4(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return lerp_vec4(a, b, clamp(t, 0.0, 1.0));
}

// `lerp` with t clamped from 0 to 1.
fn lerp_clamped_vec4_vec4(a: vec4f, b: vec4f, t: vec4f) -> vec4f {
    return lerp_vec4_vec4(a, b, clamp(t, vec4f(0.0), vec4f(1.0)));
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
fn inverse_lerp(a: f32, b: f32, value: f32) -> f32 {
    let t1 = b - a;
    return select((value - a) / t1, 0.0, t1 == 0.0);
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
fn inverse_lerp_vec2(a: f32, b: f32, value: vec2f) -> vec2f {
    let t1 = b - a;
    return select((value - a) / t1, vec2f(0.0), t1 == 0.0);
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
fn inverse_lerp_vec2_vec2(a: vec2f, b: vec2f, value: vec2f) -> vec2f {
    let t1 = b - a;
    return select((value - a) / t1, vec2f(0.0), t1 == vec2f(0.0));
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
fn inverse_lerp_vec3(a: f32, b: f32, value: vec3f) -> vec3f {
    let t1 = b - a;
    return select((value - a) / t1, vec3f(0.0), t1 == 0.0);
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
fn inverse_lerp_vec3_vec3(a: vec3f, b: vec3f, value: vec3f) -> vec3f {
    let t1 = b - a;
    return select((value - a) / t1, vec3f(0.0), t1 == vec3f(0.0));
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
fn inverse_lerp_vec4(a: f32, b: f32, value: vec4f) -> vec4f {
    let t1 = b - a;
    return select((value - a) / t1, vec4f(0.0), t1 == 0.0);
}

// The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0.
fn inverse_lerp_vec4_vec4(a: vec4f, b: vec4f, value: vec4f) -> vec4f {
    let t1 = b - a;
    return select((value - a) / t1, vec4f(0.0), t1 == vec4f(0.0));
}

// `inverse_lerp`, clamped from 0 to 1.
fn inverse_lerp_clamped(a: f32, b: f32, value: f32) -> f32 {
    return clamp(inverse_lerp(a, b, value), 0.0, 1.0);
}

// `inverse_lerp`, clamped from 0 to 1.
fn inverse_lerp_clamped_vec2(a: f32, b: f32, value: vec2f) -> vec2f {
    return clamp(inverse_lerp_vec2(a, b, value), vec2f(0.0), vec2f(1.0));
}

// `inverse_lerp`, clamped from 0 to 1.
fn inverse_lerp_clamped_vec2_vec2(a: vec2f, b: vec2f, value: vec2f) -> vec2f {
    return clamp(inverse_lerp_vec2_vec2(a, b, value), vec2f(0.0), vec2f(1.0));
}

// `inverse_lerp`, clamped from 0 to 1.
fn inverse_lerp_clamped_vec3(a: f32, b: f32, value: vec3f) -> vec3f {
    return clamp(inverse_lerp_vec3(a, b, value), vec3f(0.0), vec3f(1.0));
}

// `inverse_lerp`, clamped from 0 to 1.
fn inverse_lerp_clamped_vec3_vec3(a: vec3f, b: vec3f, value: vec3f) -> vec3f {
    return clamp(inverse_lerp_vec3_vec3(a, b, value), vec3f(0.0), vec3f(1.0));
}

// `inverse_lerp`, clamped from 0 to 1.
fn inverse_lerp_clamped_vec4(a: f32, b: f32, value: vec4f) -> vec4f {
    return clamp(inverse_lerp_vec4(a, b, value), vec4f(0.0), vec4f(1.0));
}

// `inverse_lerp`, clamped from 0 to 1.
fn inverse_lerp_clamped_vec4_vec4(a: vec4f, b: vec4f, value: vec4f) -> vec4f {
    return clamp(inverse_lerp_vec4_vec4(a, b, value), vec4f(0.0), vec4f(1.0));
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
fn remap(in_min: f32, in_max: f32, out_min: f32, out_max: f32, value: f32) -> f32 {
    return lerp(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
fn remap_vec2(in_min: f32, in_max: f32, out_min: vec2f, out_max: vec2f, value: f32) -> vec2f {
    return lerp_vec2(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
fn remap_vec2_vec2(in_min: vec2f, in_max: vec2f, out_min: vec2f, out_max: vec2f, value: vec2f) -> vec2f {
    return lerp_vec2_vec2(out_min, out_max, inverse_lerp_vec2_vec2(in_min, in_max, value));
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
fn remap_vec3(in_min: f32, in_max: f32, out_min: vec3f, out_max: vec3f, value: f32) -> vec3f {
    return lerp_vec3(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
fn remap_vec3_vec3(in_min: vec3f, in_max: vec3f, out_min: vec3f, out_max: vec3f, value: vec3f) -> vec3f {
    return lerp_vec3_vec3(out_min, out_max, inverse_lerp_vec3_vec3(in_min, in_max, value));
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
fn remap_vec4(in_min: f32, in_max: f32, out_min: vec4f, out_max: vec4f, value: f32) -> vec4f {
    return lerp_vec4(out_min, out_max, inverse_lerp(in_min, in_max, value));
}

// Maps value linearly from one range to another. Where in_min == in_max it gives out_min.
fn remap_vec4_vec4(in_min: vec4f, in_max: vec4f, out_min: vec4f, out_max: vec4f, value: vec4f) -> vec4f {
    return lerp_vec4_vec4(out_min, out_max, inverse_lerp_vec4_vec4(in_min, in_max, value));
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
fn remap_clamped(in_min: f32, in_max: f32, out_min: f32, out_max: f32, value: f32) -> f32 {
    return lerp(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
fn remap_clamped_vec2(in_min: f32, in_max: f32, out_min: vec2f, out_max: vec2f, value: f32) -> vec2f {
    return lerp_vec2(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
fn remap_clamped_vec2_vec2(in_min: vec2f, in_max: vec2f, out_min: vec2f, out_max: vec2f, value: vec2f) -> vec2f {
    let t1 = inverse_lerp_clamped_vec2_vec2(in_min, in_max, value);
    return lerp_vec2_vec2(out_min, out_max, t1);
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
fn remap_clamped_vec3(in_min: f32, in_max: f32, out_min: vec3f, out_max: vec3f, value: f32) -> vec3f {
    return lerp_vec3(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
fn remap_clamped_vec3_vec3(in_min: vec3f, in_max: vec3f, out_min: vec3f, out_max: vec3f, value: vec3f) -> vec3f {
    let t1 = inverse_lerp_clamped_vec3_vec3(in_min, in_max, value);
    return lerp_vec3_vec3(out_min, out_max, t1);
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
fn remap_clamped_vec4(in_min: f32, in_max: f32, out_min: vec4f, out_max: vec4f, value: f32) -> vec4f {
    return lerp_vec4(out_min, out_max, inverse_lerp_clamped(in_min, in_max, value));
}

// `remap`, clamped between out_min and out_max. Either range may run downward.
fn remap_clamped_vec4_vec4(in_min: vec4f, in_max: vec4f, out_min: vec4f, out_max: vec4f, value: vec4f) -> vec4f {
    let t1 = inverse_lerp_clamped_vec4_vec4(in_min, in_max, value);
    return lerp_vec4_vec4(out_min, out_max, t1);
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
fn sk_smoothstep(edge0: f32, edge1: f32, x: f32) -> f32 {
    let t = select(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), edge0 == edge1);
    return t * t * (3.0 - 2.0 * t);
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
fn smoothstep_vec2(edge0: f32, edge1: f32, x: vec2f) -> vec2f {
    let t1 = inverse_lerp_clamped_vec2(edge0, edge1, x);
    let t = select(t1, step(vec2f(edge0), x), edge0 == edge1);
    return t * t * (3.0 - 2.0 * t);
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
fn smoothstep_vec2_vec2(edge0: vec2f, edge1: vec2f, x: vec2f) -> vec2f {
    let t1 = inverse_lerp_clamped_vec2_vec2(edge0, edge1, x);
    let t = select(t1, step(edge0, x), edge0 == edge1);
    return t * t * (3.0 - 2.0 * t);
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
fn smoothstep_vec3(edge0: f32, edge1: f32, x: vec3f) -> vec3f {
    let t1 = inverse_lerp_clamped_vec3(edge0, edge1, x);
    let t = select(t1, step(vec3f(edge0), x), edge0 == edge1);
    return t * t * (3.0 - 2.0 * t);
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
fn smoothstep_vec3_vec3(edge0: vec3f, edge1: vec3f, x: vec3f) -> vec3f {
    let t1 = inverse_lerp_clamped_vec3_vec3(edge0, edge1, x);
    let t = select(t1, step(edge0, x), edge0 == edge1);
    return t * t * (3.0 - 2.0 * t);
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
fn smoothstep_vec4(edge0: f32, edge1: f32, x: vec4f) -> vec4f {
    let t1 = inverse_lerp_clamped_vec4(edge0, edge1, x);
    let t = select(t1, step(vec4f(edge0), x), edge0 == edge1);
    return t * t * (3.0 - 2.0 * t);
}

// Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`.
fn smoothstep_vec4_vec4(edge0: vec4f, edge1: vec4f, x: vec4f) -> vec4f {
    let t1 = inverse_lerp_clamped_vec4_vec4(edge0, edge1, x);
    let t = select(t1, step(edge0, x), edge0 == edge1);
    return t * t * (3.0 - 2.0 * t);
}

// The equivalent angle above -pi and up to pi.
fn wrap_angle(angle: f32) -> f32 {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

// The equivalent angle above -pi and up to pi.
fn wrap_angle_vec2(angle: vec2f) -> vec2f {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

// The equivalent angle above -pi and up to pi.
fn wrap_angle_vec3(angle: vec3f) -> vec3f {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

// The equivalent angle above -pi and up to pi.
fn wrap_angle_vec4(angle: vec4f) -> vec4f {
    return angle - 6.2831855 * ceil(angle / 6.2831855 - 0.5);
}

// The shortest turn from a to b. A half turn is +pi.
fn delta_angle(a: f32, b: f32) -> f32 {
    return wrap_angle(b - a);
}

// The shortest turn from a to b. A half turn is +pi.
fn delta_angle_vec2(a: vec2f, b: vec2f) -> vec2f {
    return wrap_angle_vec2(b - a);
}

// The shortest turn from a to b. A half turn is +pi.
fn delta_angle_vec3(a: vec3f, b: vec3f) -> vec3f {
    return wrap_angle_vec3(b - a);
}

// The shortest turn from a to b. A half turn is +pi.
fn delta_angle_vec4(a: vec4f, b: vec4f) -> vec4f {
    return wrap_angle_vec4(b - a);
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
fn lerp_angle(a: f32, b: f32, t: f32) -> f32 {
    return a + delta_angle(a, b) * t;
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
fn lerp_angle_vec2(a: vec2f, b: vec2f, t: f32) -> vec2f {
    return a + delta_angle_vec2(a, b) * t;
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
fn lerp_angle_vec2_vec2(a: vec2f, b: vec2f, t: vec2f) -> vec2f {
    return a + delta_angle_vec2(a, b) * t;
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
fn lerp_angle_vec3(a: vec3f, b: vec3f, t: f32) -> vec3f {
    return a + delta_angle_vec3(a, b) * t;
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
fn lerp_angle_vec3_vec3(a: vec3f, b: vec3f, t: vec3f) -> vec3f {
    return a + delta_angle_vec3(a, b) * t;
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
fn lerp_angle_vec4(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return a + delta_angle_vec4(a, b) * t;
}

// Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise.
fn lerp_angle_vec4_vec4(a: vec4f, b: vec4f, t: vec4f) -> vec4f {
    return a + delta_angle_vec4(a, b) * t;
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
fn smooth_min(a: f32, b: f32, k: f32) -> f32 {
    let overlap = max(k - abs(b - a), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
fn smooth_min_vec2(a: vec2f, b: vec2f, k: f32) -> vec2f {
    let overlap = max(k - abs(b - a), vec2f(0.0));
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
fn smooth_min_vec2_vec2(a: vec2f, b: vec2f, k: vec2f) -> vec2f {
    let overlap = max(k - abs(b - a), vec2f(0.0));
    return min(a, b) - overlap * overlap * (0.25 / max(k, vec2f(1e-30)));
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
fn smooth_min_vec3(a: vec3f, b: vec3f, k: f32) -> vec3f {
    let overlap = max(k - abs(b - a), vec3f(0.0));
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
fn smooth_min_vec3_vec3(a: vec3f, b: vec3f, k: vec3f) -> vec3f {
    let overlap = max(k - abs(b - a), vec3f(0.0));
    return min(a, b) - overlap * overlap * (0.25 / max(k, vec3f(1e-30)));
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
fn smooth_min_vec4(a: vec4f, b: vec4f, k: f32) -> vec4f {
    let overlap = max(k - abs(b - a), vec4f(0.0));
    return min(a, b) - overlap * overlap * (0.25 / max(k, 1e-30));
}

// The minimum of a and b, rounded off where they are within k. With k = 0 it is min.
fn smooth_min_vec4_vec4(a: vec4f, b: vec4f, k: vec4f) -> vec4f {
    let overlap = max(k - abs(b - a), vec4f(0.0));
    return min(a, b) - overlap * overlap * (0.25 / max(k, vec4f(1e-30)));
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
fn smooth_max(a: f32, b: f32, k: f32) -> f32 {
    return -smooth_min(-a, -b, k);
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
fn smooth_max_vec2(a: vec2f, b: vec2f, k: f32) -> vec2f {
    return -smooth_min_vec2(-a, -b, k);
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
fn smooth_max_vec2_vec2(a: vec2f, b: vec2f, k: vec2f) -> vec2f {
    return -smooth_min_vec2_vec2(-a, -b, k);
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
fn smooth_max_vec3(a: vec3f, b: vec3f, k: f32) -> vec3f {
    return -smooth_min_vec3(-a, -b, k);
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
fn smooth_max_vec3_vec3(a: vec3f, b: vec3f, k: vec3f) -> vec3f {
    return -smooth_min_vec3_vec3(-a, -b, k);
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
fn smooth_max_vec4(a: vec4f, b: vec4f, k: f32) -> vec4f {
    return -smooth_min_vec4(-a, -b, k);
}

// The maximum of a and b, rounded off where they are within k. With k = 0 it is max.
fn smooth_max_vec4_vec4(a: vec4f, b: vec4f, k: vec4f) -> vec4f {
    return -smooth_min_vec4_vec4(-a, -b, k);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
fn chamfer_min(a: f32, b: f32, k: f32) -> f32 {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
fn chamfer_min_vec2(a: vec2f, b: vec2f, k: f32) -> vec2f {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
fn chamfer_min_vec2_vec2(a: vec2f, b: vec2f, k: vec2f) -> vec2f {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
fn chamfer_min_vec3(a: vec3f, b: vec3f, k: f32) -> vec3f {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
fn chamfer_min_vec3_vec3(a: vec3f, b: vec3f, k: vec3f) -> vec3f {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
fn chamfer_min_vec4(a: vec4f, b: vec4f, k: f32) -> vec4f {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, bevelled where they are within k. With k = 0 it is min.
fn chamfer_min_vec4_vec4(a: vec4f, b: vec4f, k: vec4f) -> vec4f {
    return min(min(a, b), (a + b - k) / 2.0);
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
fn stairs_min(a: f32, b: f32, k: f32, steps: i32) -> f32 {
    let rise = k / f32(steps + 1);
    let t1 = 2.0 * rise;
    let t2 = min(max(round(select((a - b + k) / t1, 0.0, t1 == 0.0)), 1.0), f32(steps));
    let height = rise * t2;
    return min(min(a, b), max(a - height, b - (k - height)));
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
fn stairs_min_vec2(a: vec2f, b: vec2f, k: f32, steps: i32) -> vec2f {
    let rise = k / f32(steps + 1);
    let t1 = 2.0 * rise;
    let t2 = max(round(select((a - b + k) / t1, vec2f(0.0), t1 == 0.0)), vec2f(1.0));
    let height = rise * min(t2, vec2f(f32(steps)));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
fn stairs_min_vec2_vec2(a: vec2f, b: vec2f, k: vec2f, steps: i32) -> vec2f {
    let rise = k / f32(steps + 1);
    let t1 = 2.0 * rise;
    let t2 = max(round(select((a - b + k) / t1, vec2f(0.0), t1 == vec2f(0.0))), vec2f(1.0));
    let height = rise * min(t2, vec2f(f32(steps)));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
fn stairs_min_vec3(a: vec3f, b: vec3f, k: f32, steps: i32) -> vec3f {
    let rise = k / f32(steps + 1);
    let t1 = 2.0 * rise;
    let t2 = max(round(select((a - b + k) / t1, vec3f(0.0), t1 == 0.0)), vec3f(1.0));
    let height = rise * min(t2, vec3f(f32(steps)));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
fn stairs_min_vec3_vec3(a: vec3f, b: vec3f, k: vec3f, steps: i32) -> vec3f {
    let rise = k / f32(steps + 1);
    let t1 = 2.0 * rise;
    let t2 = max(round(select((a - b + k) / t1, vec3f(0.0), t1 == vec3f(0.0))), vec3f(1.0));
    let height = rise * min(t2, vec3f(f32(steps)));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
fn stairs_min_vec4(a: vec4f, b: vec4f, k: f32, steps: i32) -> vec4f {
    let rise = k / f32(steps + 1);
    let t1 = 2.0 * rise;
    let t2 = max(round(select((a - b + k) / t1, vec4f(0.0), t1 == 0.0)), vec4f(1.0));
    let height = rise * min(t2, vec4f(f32(steps)));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// The minimum of a and b, with steps where they are within k. With k = 0 it is min.
fn stairs_min_vec4_vec4(a: vec4f, b: vec4f, k: vec4f, steps: i32) -> vec4f {
    let rise = k / f32(steps + 1);
    let t1 = 2.0 * rise;
    let t2 = max(round(select((a - b + k) / t1, vec4f(0.0), t1 == vec4f(0.0))), vec4f(1.0));
    let height = rise * min(t2, vec4f(f32(steps)));
    return min(min(a, b), max(a - height, b - (k - height)));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
fn smootherstep(edge0: f32, edge1: f32, x: f32) -> f32 {
    let t = select(inverse_lerp_clamped(edge0, edge1, x), step(edge0, x), edge0 == edge1);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
fn smootherstep_vec2(edge0: f32, edge1: f32, x: vec2f) -> vec2f {
    let t1 = inverse_lerp_clamped_vec2(edge0, edge1, x);
    let t = select(t1, step(vec2f(edge0), x), edge0 == edge1);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
fn smootherstep_vec2_vec2(edge0: vec2f, edge1: vec2f, x: vec2f) -> vec2f {
    let t1 = inverse_lerp_clamped_vec2_vec2(edge0, edge1, x);
    let t = select(t1, step(edge0, x), edge0 == edge1);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
fn smootherstep_vec3(edge0: f32, edge1: f32, x: vec3f) -> vec3f {
    let t1 = inverse_lerp_clamped_vec3(edge0, edge1, x);
    let t = select(t1, step(vec3f(edge0), x), edge0 == edge1);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
fn smootherstep_vec3_vec3(edge0: vec3f, edge1: vec3f, x: vec3f) -> vec3f {
    let t1 = inverse_lerp_clamped_vec3_vec3(edge0, edge1, x);
    let t = select(t1, step(edge0, x), edge0 == edge1);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
fn smootherstep_vec4(edge0: f32, edge1: f32, x: vec4f) -> vec4f {
    let t1 = inverse_lerp_clamped_vec4(edge0, edge1, x);
    let t = select(t1, step(vec4f(edge0), x), edge0 == edge1);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Like `smoothstep`, and its second derivative is 0 at the edges too.
fn smootherstep_vec4_vec4(edge0: vec4f, edge1: vec4f, x: vec4f) -> vec4f {
    let t1 = inverse_lerp_clamped_vec4_vec4(edge0, edge1, x);
    let t = select(t1, step(edge0, x), edge0 == edge1);
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
fn exp_lerp(a: f32, b: f32, t: f32) -> f32 {
    let t1 = t < 0.5;
    let nearer = select(b, a, t1);
    let growth = clamp((sk_log(abs(b)) - sk_log(abs(a))) * select(t - 1.0, t, t1), -60.0, 60.0);
    return select(lerp(a, b, t), nearer * exp(growth), sign(a) * sign(b) > 0.0);
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
fn exp_lerp_vec2(a: vec2f, b: vec2f, t: f32) -> vec2f {
    let t1 = t < 0.5;
    let nearer = select(b, a, t1);
    let t2 = (log_vec2(abs(b)) - log_vec2(abs(a))) * select(t - 1.0, t, t1);
    let growth = clamp(t2, vec2f(-60.0), vec2f(60.0));
    return select(lerp_vec2(a, b, t), nearer * exp(growth), sign(a) * sign(b) > vec2f(0.0));
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
fn exp_lerp_vec2_vec2(a: vec2f, b: vec2f, t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let nearer = select(b, a, t1);
    let t2 = (log_vec2(abs(b)) - log_vec2(abs(a))) * select(t - 1.0, t, t1);
    let growth = clamp(t2, vec2f(-60.0), vec2f(60.0));
    let t3 = sign(a) * sign(b) > vec2f(0.0);
    return select(lerp_vec2_vec2(a, b, t), nearer * exp(growth), t3);
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
fn exp_lerp_vec3(a: vec3f, b: vec3f, t: f32) -> vec3f {
    let t1 = t < 0.5;
    let nearer = select(b, a, t1);
    let t2 = (log_vec3(abs(b)) - log_vec3(abs(a))) * select(t - 1.0, t, t1);
    let growth = clamp(t2, vec3f(-60.0), vec3f(60.0));
    return select(lerp_vec3(a, b, t), nearer * exp(growth), sign(a) * sign(b) > vec3f(0.0));
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
fn exp_lerp_vec3_vec3(a: vec3f, b: vec3f, t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let nearer = select(b, a, t1);
    let t2 = (log_vec3(abs(b)) - log_vec3(abs(a))) * select(t - 1.0, t, t1);
    let growth = clamp(t2, vec3f(-60.0), vec3f(60.0));
    let t3 = sign(a) * sign(b) > vec3f(0.0);
    return select(lerp_vec3_vec3(a, b, t), nearer * exp(growth), t3);
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
fn exp_lerp_vec4(a: vec4f, b: vec4f, t: f32) -> vec4f {
    let t1 = t < 0.5;
    let nearer = select(b, a, t1);
    let t2 = (log_vec4(abs(b)) - log_vec4(abs(a))) * select(t - 1.0, t, t1);
    let growth = clamp(t2, vec4f(-60.0), vec4f(60.0));
    return select(lerp_vec4(a, b, t), nearer * exp(growth), sign(a) * sign(b) > vec4f(0.0));
}

// Blends from a to b by equal ratios, as for zoom or pitch.
//
// Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60.
fn exp_lerp_vec4_vec4(a: vec4f, b: vec4f, t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let nearer = select(b, a, t1);
    let t2 = (log_vec4(abs(b)) - log_vec4(abs(a))) * select(t - 1.0, t, t1);
    let growth = clamp(t2, vec4f(-60.0), vec4f(60.0));
    let t3 = sign(a) * sign(b) > vec4f(0.0);
    return select(lerp_vec4_vec4(a, b, t), nearer * exp(growth), t3);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
fn inverse_exp_lerp(a: f32, b: f32, value: f32) -> f32 {
    let t1 = sign(a);
    let has_one_sign = t1 * sign(b) > 0.0 && t1 * sign(value) > 0.0;
    let by_ratio = inverse_lerp(sk_log(abs(a)), sk_log(abs(b)), sk_log(abs(value)));
    return select(inverse_lerp(a, b, value), by_ratio, has_one_sign);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
fn inverse_exp_lerp_vec2(a: f32, b: f32, value: vec2f) -> vec2f {
    let t1 = sign(a);
    let has_one_sign = vec2<bool>(t1 * sign(b) > 0.0) & (t1 * sign(value) > vec2f(0.0));
    let by_ratio = inverse_lerp_vec2(sk_log(abs(a)), sk_log(abs(b)), log_vec2(abs(value)));
    return select(inverse_lerp_vec2(a, b, value), by_ratio, has_one_sign);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
fn inverse_exp_lerp_vec2_vec2(a: vec2f, b: vec2f, value: vec2f) -> vec2f {
    let t1 = sign(a);
    let has_one_sign = (t1 * sign(b) > vec2f(0.0)) & (t1 * sign(value) > vec2f(0.0));
    let by_ratio = inverse_lerp_vec2_vec2(log_vec2(abs(a)), log_vec2(abs(b)), log_vec2(abs(value)));
    return select(inverse_lerp_vec2_vec2(a, b, value), by_ratio, has_one_sign);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
fn inverse_exp_lerp_vec3(a: f32, b: f32, value: vec3f) -> vec3f {
    let t1 = sign(a);
    let has_one_sign = vec3<bool>(t1 * sign(b) > 0.0) & (t1 * sign(value) > vec3f(0.0));
    let by_ratio = inverse_lerp_vec3(sk_log(abs(a)), sk_log(abs(b)), log_vec3(abs(value)));
    return select(inverse_lerp_vec3(a, b, value), by_ratio, has_one_sign);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
fn inverse_exp_lerp_vec3_vec3(a: vec3f, b: vec3f, value: vec3f) -> vec3f {
    let t1 = sign(a);
    let has_one_sign = (t1 * sign(b) > vec3f(0.0)) & (t1 * sign(value) > vec3f(0.0));
    let by_ratio = inverse_lerp_vec3_vec3(log_vec3(abs(a)), log_vec3(abs(b)), log_vec3(abs(value)));
    return select(inverse_lerp_vec3_vec3(a, b, value), by_ratio, has_one_sign);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
fn inverse_exp_lerp_vec4(a: f32, b: f32, value: vec4f) -> vec4f {
    let t1 = sign(a);
    let has_one_sign = vec4<bool>(t1 * sign(b) > 0.0) & (t1 * sign(value) > vec4f(0.0));
    let by_ratio = inverse_lerp_vec4(sk_log(abs(a)), sk_log(abs(b)), log_vec4(abs(value)));
    return select(inverse_lerp_vec4(a, b, value), by_ratio, has_one_sign);
}

// The t at which `exp_lerp(a, b, t)` gives value.
//
// Unless all three have the same sign, it gives `inverse_lerp`.
fn inverse_exp_lerp_vec4_vec4(a: vec4f, b: vec4f, value: vec4f) -> vec4f {
    let t1 = sign(a);
    let has_one_sign = (t1 * sign(b) > vec4f(0.0)) & (t1 * sign(value) > vec4f(0.0));
    let by_ratio = inverse_lerp_vec4_vec4(log_vec4(abs(a)), log_vec4(abs(b)), log_vec4(abs(value)));
    return select(inverse_lerp_vec4_vec4(a, b, value), by_ratio, has_one_sign);
}

// a / b rounded down. Division by 0 gives 0.
fn floor_divide(a: f32, b: f32) -> f32 {
    let low = floor(a / b);
    let t1 = low + 1.0;
    let is_short = t1 * b == a;
    let is_over = (a - select(b * low, 0.0, low == 0.0)) * b < 0.0;
    return select(select(select(low, low - 1.0, is_over), t1, is_short), 0.0, b == 0.0);
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
fn sk_mod(x: f32, y: f32) -> f32 {
    let t1 = floor_divide(x, y);
    return x - select(y * t1, 0.0, t1 == 0.0);
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
fn wrap(low: f32, high: f32, x: f32) -> f32 {
    return select(low + sk_mod(x - low, high - low), low, low == high);
}

// a / b rounded down. Division by 0 gives 0.
fn floor_divide_vec2(a: vec2f, b: f32) -> vec2f {
    let low = floor(a / b);
    let t1 = low + 1.0;
    let is_short = t1 * b == a;
    let is_over = (a - select(b * low, vec2f(0.0), low == vec2f(0.0))) * b < vec2f(0.0);
    let t2 = select(select(low, low - 1.0, is_over), t1, is_short);
    return select(t2, vec2f(0.0), b == 0.0);
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
fn mod_vec2_float(x: vec2f, y: f32) -> vec2f {
    let t1 = floor_divide_vec2(x, y);
    return x - select(y * t1, vec2f(0.0), t1 == vec2f(0.0));
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
fn wrap_vec2(low: f32, high: f32, x: vec2f) -> vec2f {
    return select(low + mod_vec2_float(x - low, high - low), vec2f(low), low == high);
}

// a / b rounded down. Division by 0 gives 0.
fn floor_divide_vec2_vec2(a: vec2f, b: vec2f) -> vec2f {
    let low = floor(a / b);
    let t1 = low + 1.0;
    let is_short = t1 * b == a;
    let is_over = (a - select(b * low, vec2f(0.0), low == vec2f(0.0))) * b < vec2f(0.0);
    let t2 = select(select(low, low - 1.0, is_over), t1, is_short);
    return select(t2, vec2f(0.0), b == vec2f(0.0));
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
fn mod_vec2(x: vec2f, y: vec2f) -> vec2f {
    let t1 = floor_divide_vec2_vec2(x, y);
    return x - select(y * t1, vec2f(0.0), t1 == vec2f(0.0));
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
fn wrap_vec2_vec2(low: vec2f, high: vec2f, x: vec2f) -> vec2f {
    return select(low + mod_vec2(x - low, high - low), low, low == high);
}

// a / b rounded down. Division by 0 gives 0.
fn floor_divide_vec3(a: vec3f, b: f32) -> vec3f {
    let low = floor(a / b);
    let t1 = low + 1.0;
    let is_short = t1 * b == a;
    let is_over = (a - select(b * low, vec3f(0.0), low == vec3f(0.0))) * b < vec3f(0.0);
    let t2 = select(select(low, low - 1.0, is_over), t1, is_short);
    return select(t2, vec3f(0.0), b == 0.0);
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
fn mod_vec3_float(x: vec3f, y: f32) -> vec3f {
    let t1 = floor_divide_vec3(x, y);
    return x - select(y * t1, vec3f(0.0), t1 == vec3f(0.0));
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
fn wrap_vec3(low: f32, high: f32, x: vec3f) -> vec3f {
    return select(low + mod_vec3_float(x - low, high - low), vec3f(low), low == high);
}

// a / b rounded down. Division by 0 gives 0.
fn floor_divide_vec3_vec3(a: vec3f, b: vec3f) -> vec3f {
    let low = floor(a / b);
    let t1 = low + 1.0;
    let is_short = t1 * b == a;
    let is_over = (a - select(b * low, vec3f(0.0), low == vec3f(0.0))) * b < vec3f(0.0);
    let t2 = select(select(low, low - 1.0, is_over), t1, is_short);
    return select(t2, vec3f(0.0), b == vec3f(0.0));
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
fn mod_vec3(x: vec3f, y: vec3f) -> vec3f {
    let t1 = floor_divide_vec3_vec3(x, y);
    return x - select(y * t1, vec3f(0.0), t1 == vec3f(0.0));
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
fn wrap_vec3_vec3(low: vec3f, high: vec3f, x: vec3f) -> vec3f {
    return select(low + mod_vec3(x - low, high - low), low, low == high);
}

// a / b rounded down. Division by 0 gives 0.
fn floor_divide_vec4(a: vec4f, b: f32) -> vec4f {
    let low = floor(a / b);
    let t1 = low + 1.0;
    let is_short = t1 * b == a;
    let is_over = (a - select(b * low, vec4f(0.0), low == vec4f(0.0))) * b < vec4f(0.0);
    let t2 = select(select(low, low - 1.0, is_over), t1, is_short);
    return select(t2, vec4f(0.0), b == 0.0);
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
fn mod_vec4_float(x: vec4f, y: f32) -> vec4f {
    let t1 = floor_divide_vec4(x, y);
    return x - select(y * t1, vec4f(0.0), t1 == vec4f(0.0));
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
fn wrap_vec4(low: f32, high: f32, x: vec4f) -> vec4f {
    return select(low + mod_vec4_float(x - low, high - low), vec4f(low), low == high);
}

// a / b rounded down. Division by 0 gives 0.
fn floor_divide_vec4_vec4(a: vec4f, b: vec4f) -> vec4f {
    let low = floor(a / b);
    let t1 = low + 1.0;
    let is_short = t1 * b == a;
    let is_over = (a - select(b * low, vec4f(0.0), low == vec4f(0.0))) * b < vec4f(0.0);
    let t2 = select(select(low, low - 1.0, is_over), t1, is_short);
    return select(t2, vec4f(0.0), b == vec4f(0.0));
}

// The remainder of x / y, with the sign of y. Where y is 0 it is x.
fn mod_vec4(x: vec4f, y: vec4f) -> vec4f {
    let t1 = floor_divide_vec4_vec4(x, y);
    return x - select(y * t1, vec4f(0.0), t1 == vec4f(0.0));
}

// x, wrapped into the range from low up to high. Where low == high the result is low.
fn wrap_vec4_vec4(low: vec4f, high: vec4f, x: vec4f) -> vec4f {
    return select(low + mod_vec4(x - low, high - low), low, low == high);
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
fn ping_pong(x: f32, length: f32) -> f32 {
    return abs(wrap(-length, length, x));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
fn ping_pong_vec2(x: vec2f, length: f32) -> vec2f {
    return abs(wrap_vec2(-length, length, x));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
fn ping_pong_vec2_vec2(x: vec2f, length: vec2f) -> vec2f {
    return abs(wrap_vec2_vec2(-length, length, x));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
fn ping_pong_vec3(x: vec3f, length: f32) -> vec3f {
    return abs(wrap_vec3(-length, length, x));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
fn ping_pong_vec3_vec3(x: vec3f, length: vec3f) -> vec3f {
    return abs(wrap_vec3_vec3(-length, length, x));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
fn ping_pong_vec4(x: vec4f, length: f32) -> vec4f {
    return abs(wrap_vec4(-length, length, x));
}

// A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0.
fn ping_pong_vec4_vec4(x: vec4f, length: vec4f) -> vec4f {
    return abs(wrap_vec4_vec4(-length, length, x));
}

// The quad easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quad(t: f32) -> f32 {
    return select(select(t * t, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quad easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quad_vec2(t: vec2f) -> vec2f {
    return select(select(t * t, vec2f(1.0), t >= vec2f(1.0)), vec2f(0.0), t <= vec2f(0.0));
}

// The quad easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quad_vec3(t: vec3f) -> vec3f {
    return select(select(t * t, vec3f(1.0), t >= vec3f(1.0)), vec3f(0.0), t <= vec3f(0.0));
}

// The quad easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quad_vec4(t: vec4f) -> vec4f {
    return select(select(t * t, vec4f(1.0), t >= vec4f(1.0)), vec4f(0.0), t <= vec4f(0.0));
}

// The quad easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quad(t: f32) -> f32 {
    let t1 = 1.0 - t;
    return select(select(1.0 - t1 * t1, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quad easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quad_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - t1 * t1, vec2f(1.0), t >= vec2f(1.0));
    return select(t2, vec2f(0.0), t <= vec2f(0.0));
}

// The quad easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quad_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - t1 * t1, vec3f(1.0), t >= vec3f(1.0));
    return select(t2, vec3f(0.0), t <= vec3f(0.0));
}

// The quad easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quad_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - t1 * t1, vec4f(1.0), t >= vec4f(1.0));
    return select(t2, vec4f(0.0), t <= vec4f(0.0));
}

// The quad easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quad(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 / 2.0;
    return select(select(select(1.0 - t3, t3, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quad easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quad_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t4, vec2f(0.0), t <= vec2f(0.0));
}

// The quad easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quad_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t4, vec3f(0.0), t <= vec3f(0.0));
}

// The quad easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quad_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t4, vec4f(0.0), t <= vec4f(0.0));
}

// The cubic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_cubic(t: f32) -> f32 {
    return select(select(t * t * t, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The cubic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_cubic_vec2(t: vec2f) -> vec2f {
    let t1 = select(t * t * t, vec2f(1.0), t >= vec2f(1.0));
    return select(t1, vec2f(0.0), t <= vec2f(0.0));
}

// The cubic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_cubic_vec3(t: vec3f) -> vec3f {
    let t1 = select(t * t * t, vec3f(1.0), t >= vec3f(1.0));
    return select(t1, vec3f(0.0), t <= vec3f(0.0));
}

// The cubic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_cubic_vec4(t: vec4f) -> vec4f {
    let t1 = select(t * t * t, vec4f(1.0), t >= vec4f(1.0));
    return select(t1, vec4f(0.0), t <= vec4f(0.0));
}

// The cubic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_cubic(t: f32) -> f32 {
    let t1 = 1.0 - t;
    return select(select(1.0 - t1 * t1 * t1, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The cubic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_cubic_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - t1 * t1 * t1, vec2f(1.0), t >= vec2f(1.0));
    return select(t2, vec2f(0.0), t <= vec2f(0.0));
}

// The cubic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_cubic_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - t1 * t1 * t1, vec3f(1.0), t >= vec3f(1.0));
    return select(t2, vec3f(0.0), t <= vec3f(0.0));
}

// The cubic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_cubic_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - t1 * t1 * t1, vec4f(1.0), t >= vec4f(1.0));
    return select(t2, vec4f(0.0), t <= vec4f(0.0));
}

// The cubic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_cubic(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * t2 / 2.0;
    return select(select(select(1.0 - t3, t3, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The cubic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_cubic_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * t2 / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t4, vec2f(0.0), t <= vec2f(0.0));
}

// The cubic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_cubic_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * t2 / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t4, vec3f(0.0), t <= vec3f(0.0));
}

// The cubic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_cubic_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * t2 / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t4, vec4f(0.0), t <= vec4f(0.0));
}

// The quart easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quart(t: f32) -> f32 {
    let t1 = t * t;
    return select(select(t1 * t1, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quart easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quart_vec2(t: vec2f) -> vec2f {
    let t1 = t * t;
    let t2 = select(t1 * t1, vec2f(1.0), t >= vec2f(1.0));
    return select(t2, vec2f(0.0), t <= vec2f(0.0));
}

// The quart easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quart_vec3(t: vec3f) -> vec3f {
    let t1 = t * t;
    let t2 = select(t1 * t1, vec3f(1.0), t >= vec3f(1.0));
    return select(t2, vec3f(0.0), t <= vec3f(0.0));
}

// The quart easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quart_vec4(t: vec4f) -> vec4f {
    let t1 = t * t;
    let t2 = select(t1 * t1, vec4f(1.0), t >= vec4f(1.0));
    return select(t2, vec4f(0.0), t <= vec4f(0.0));
}

// The quart easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quart(t: f32) -> f32 {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    return select(select(1.0 - t2 * t2, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quart easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quart_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    let t3 = select(1.0 - t2 * t2, vec2f(1.0), t >= vec2f(1.0));
    return select(t3, vec2f(0.0), t <= vec2f(0.0));
}

// The quart easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quart_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    let t3 = select(1.0 - t2 * t2, vec3f(1.0), t >= vec3f(1.0));
    return select(t3, vec3f(0.0), t <= vec3f(0.0));
}

// The quart easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quart_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    let t3 = select(1.0 - t2 * t2, vec4f(1.0), t >= vec4f(1.0));
    return select(t3, vec4f(0.0), t <= vec4f(0.0));
}

// The quart easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quart(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 / 2.0;
    return select(select(select(1.0 - t4, t4, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quart easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quart_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 / 2.0;
    let t5 = select(select(1.0 - t4, t4, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t5, vec2f(0.0), t <= vec2f(0.0));
}

// The quart easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quart_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 / 2.0;
    let t5 = select(select(1.0 - t4, t4, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t5, vec3f(0.0), t <= vec3f(0.0));
}

// The quart easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quart_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 / 2.0;
    let t5 = select(select(1.0 - t4, t4, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t5, vec4f(0.0), t <= vec4f(0.0));
}

// The quint easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quint(t: f32) -> f32 {
    let t1 = t * t;
    return select(select(t1 * t1 * t, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quint easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quint_vec2(t: vec2f) -> vec2f {
    let t1 = t * t;
    let t2 = select(t1 * t1 * t, vec2f(1.0), t >= vec2f(1.0));
    return select(t2, vec2f(0.0), t <= vec2f(0.0));
}

// The quint easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quint_vec3(t: vec3f) -> vec3f {
    let t1 = t * t;
    let t2 = select(t1 * t1 * t, vec3f(1.0), t >= vec3f(1.0));
    return select(t2, vec3f(0.0), t <= vec3f(0.0));
}

// The quint easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_quint_vec4(t: vec4f) -> vec4f {
    let t1 = t * t;
    let t2 = select(t1 * t1 * t, vec4f(1.0), t >= vec4f(1.0));
    return select(t2, vec4f(0.0), t <= vec4f(0.0));
}

// The quint easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quint(t: f32) -> f32 {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    return select(select(1.0 - t2 * t2 * t1, 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quint easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quint_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    let t3 = select(1.0 - t2 * t2 * t1, vec2f(1.0), t >= vec2f(1.0));
    return select(t3, vec2f(0.0), t <= vec2f(0.0));
}

// The quint easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quint_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    let t3 = select(1.0 - t2 * t2 * t1, vec3f(1.0), t >= vec3f(1.0));
    return select(t3, vec3f(0.0), t <= vec3f(0.0));
}

// The quint easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_quint_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - t;
    let t2 = t1 * t1;
    let t3 = select(1.0 - t2 * t2 * t1, vec4f(1.0), t >= vec4f(1.0));
    return select(t3, vec4f(0.0), t <= vec4f(0.0));
}

// The quint easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quint(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 * t2 / 2.0;
    return select(select(select(1.0 - t4, t4, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The quint easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quint_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 * t2 / 2.0;
    let t5 = select(select(1.0 - t4, t4, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t5, vec2f(0.0), t <= vec2f(0.0));
}

// The quint easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quint_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 * t2 / 2.0;
    let t5 = select(select(1.0 - t4, t4, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t5, vec3f(0.0), t <= vec3f(0.0));
}

// The quint easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_quint_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2;
    let t4 = t3 * t3 * t2 / 2.0;
    let t5 = select(select(1.0 - t4, t4, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t5, vec4f(0.0), t <= vec4f(0.0));
}

// The sine easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_sine(t: f32) -> f32 {
    return select(select(1.0 - sin((1.0 - t) * 1.5707964), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The sine easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_sine_vec2(t: vec2f) -> vec2f {
    let t1 = select(1.0 - sin((1.0 - t) * 1.5707964), vec2f(1.0), t >= vec2f(1.0));
    return select(t1, vec2f(0.0), t <= vec2f(0.0));
}

// The sine easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_sine_vec3(t: vec3f) -> vec3f {
    let t1 = select(1.0 - sin((1.0 - t) * 1.5707964), vec3f(1.0), t >= vec3f(1.0));
    return select(t1, vec3f(0.0), t <= vec3f(0.0));
}

// The sine easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_sine_vec4(t: vec4f) -> vec4f {
    let t1 = select(1.0 - sin((1.0 - t) * 1.5707964), vec4f(1.0), t >= vec4f(1.0));
    return select(t1, vec4f(0.0), t <= vec4f(0.0));
}

// The sine easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_sine(t: f32) -> f32 {
    let t1 = select(1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964)), 1.0, t >= 1.0);
    return select(t1, 0.0, t <= 0.0);
}

// The sine easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_sine_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    return select(select(t1, vec2f(1.0), t >= vec2f(1.0)), vec2f(0.0), t <= vec2f(0.0));
}

// The sine easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_sine_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    return select(select(t1, vec3f(1.0), t >= vec3f(1.0)), vec3f(0.0), t <= vec3f(0.0));
}

// The sine easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_sine_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    return select(select(t1, vec4f(1.0), t >= vec4f(1.0)), vec4f(0.0), t <= vec4f(0.0));
}

// The sine easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_sine(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = (1.0 - sin((1.0 - 2.0 * select(1.0 - t, t, t1)) * 1.5707964)) / 2.0;
    return select(select(select(1.0 - t2, t2, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The sine easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_sine_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = (1.0 - sin((1.0 - 2.0 * select(1.0 - t, t, t1)) * 1.5707964)) / 2.0;
    let t3 = select(select(1.0 - t2, t2, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t3, vec2f(0.0), t <= vec2f(0.0));
}

// The sine easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_sine_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = (1.0 - sin((1.0 - 2.0 * select(1.0 - t, t, t1)) * 1.5707964)) / 2.0;
    let t3 = select(select(1.0 - t2, t2, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t3, vec3f(0.0), t <= vec3f(0.0));
}

// The sine easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_sine_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = (1.0 - sin((1.0 - 2.0 * select(1.0 - t, t, t1)) * 1.5707964)) / 2.0;
    let t3 = select(select(1.0 - t2, t2, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t3, vec4f(0.0), t <= vec4f(0.0));
}

// The expo easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_expo(t: f32) -> f32 {
    return select(select(exp2(10.0 * (t - 1.0)), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The expo easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_expo_vec2(t: vec2f) -> vec2f {
    let t1 = select(exp2(10.0 * (t - 1.0)), vec2f(1.0), t >= vec2f(1.0));
    return select(t1, vec2f(0.0), t <= vec2f(0.0));
}

// The expo easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_expo_vec3(t: vec3f) -> vec3f {
    let t1 = select(exp2(10.0 * (t - 1.0)), vec3f(1.0), t >= vec3f(1.0));
    return select(t1, vec3f(0.0), t <= vec3f(0.0));
}

// The expo easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_expo_vec4(t: vec4f) -> vec4f {
    let t1 = select(exp2(10.0 * (t - 1.0)), vec4f(1.0), t >= vec4f(1.0));
    return select(t1, vec4f(0.0), t <= vec4f(0.0));
}

// The expo easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_expo(t: f32) -> f32 {
    return select(select(1.0 - exp2(10.0 * (1.0 - t - 1.0)), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The expo easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_expo_vec2(t: vec2f) -> vec2f {
    let t1 = select(1.0 - exp2(10.0 * (1.0 - t - 1.0)), vec2f(1.0), t >= vec2f(1.0));
    return select(t1, vec2f(0.0), t <= vec2f(0.0));
}

// The expo easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_expo_vec3(t: vec3f) -> vec3f {
    let t1 = select(1.0 - exp2(10.0 * (1.0 - t - 1.0)), vec3f(1.0), t >= vec3f(1.0));
    return select(t1, vec3f(0.0), t <= vec3f(0.0));
}

// The expo easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_expo_vec4(t: vec4f) -> vec4f {
    let t1 = select(1.0 - exp2(10.0 * (1.0 - t - 1.0)), vec4f(1.0), t >= vec4f(1.0));
    return select(t1, vec4f(0.0), t <= vec4f(0.0));
}

// The expo easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_expo(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = exp2(10.0 * (2.0 * select(1.0 - t, t, t1) - 1.0)) / 2.0;
    return select(select(select(1.0 - t2, t2, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The expo easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_expo_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = exp2(10.0 * (2.0 * select(1.0 - t, t, t1) - 1.0)) / 2.0;
    let t3 = select(select(1.0 - t2, t2, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t3, vec2f(0.0), t <= vec2f(0.0));
}

// The expo easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_expo_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = exp2(10.0 * (2.0 * select(1.0 - t, t, t1) - 1.0)) / 2.0;
    let t3 = select(select(1.0 - t2, t2, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t3, vec3f(0.0), t <= vec3f(0.0));
}

// The expo easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_expo_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = exp2(10.0 * (2.0 * select(1.0 - t, t, t1) - 1.0)) / 2.0;
    let t3 = select(select(1.0 - t2, t2, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t3, vec4f(0.0), t <= vec4f(0.0));
}

// The circ easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_circ(t: f32) -> f32 {
    return select(select(1.0 - sqrt(max(1.0 - t * t, 0.0)), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The circ easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_circ_vec2(t: vec2f) -> vec2f {
    let t1 = select(1.0 - sqrt(max(1.0 - t * t, vec2f(0.0))), vec2f(1.0), t >= vec2f(1.0));
    return select(t1, vec2f(0.0), t <= vec2f(0.0));
}

// The circ easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_circ_vec3(t: vec3f) -> vec3f {
    let t1 = select(1.0 - sqrt(max(1.0 - t * t, vec3f(0.0))), vec3f(1.0), t >= vec3f(1.0));
    return select(t1, vec3f(0.0), t <= vec3f(0.0));
}

// The circ easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_circ_vec4(t: vec4f) -> vec4f {
    let t1 = select(1.0 - sqrt(max(1.0 - t * t, vec4f(0.0))), vec4f(1.0), t >= vec4f(1.0));
    return select(t1, vec4f(0.0), t <= vec4f(0.0));
}

// The circ easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_circ(t: f32) -> f32 {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0))), 1.0, t >= 1.0);
    return select(t2, 0.0, t <= 0.0);
}

// The circ easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_circ_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - t;
    let t2 = 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, vec2f(0.0))));
    return select(select(t2, vec2f(1.0), t >= vec2f(1.0)), vec2f(0.0), t <= vec2f(0.0));
}

// The circ easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_circ_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - t;
    let t2 = 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, vec3f(0.0))));
    return select(select(t2, vec3f(1.0), t >= vec3f(1.0)), vec3f(0.0), t <= vec3f(0.0));
}

// The circ easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_circ_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - t;
    let t2 = 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, vec4f(0.0))));
    return select(select(t2, vec4f(1.0), t >= vec4f(1.0)), vec4f(0.0), t <= vec4f(0.0));
}

// The circ easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_circ(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    return select(select(select(1.0 - t3, t3, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The circ easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_circ_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = (1.0 - sqrt(max(1.0 - t2 * t2, vec2f(0.0)))) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t4, vec2f(0.0), t <= vec2f(0.0));
}

// The circ easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_circ_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = (1.0 - sqrt(max(1.0 - t2 * t2, vec3f(0.0)))) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t4, vec3f(0.0), t <= vec3f(0.0));
}

// The circ easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_circ_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = (1.0 - sqrt(max(1.0 - t2 * t2, vec4f(0.0)))) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t4, vec4f(0.0), t <= vec4f(0.0));
}

// The back easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_back(t: f32) -> f32 {
    return select(select(t * t * (t + 1.70158 * (t - 1.0)), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The back easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_back_vec2(t: vec2f) -> vec2f {
    let t1 = select(t * t * (t + 1.70158 * (t - 1.0)), vec2f(1.0), t >= vec2f(1.0));
    return select(t1, vec2f(0.0), t <= vec2f(0.0));
}

// The back easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_back_vec3(t: vec3f) -> vec3f {
    let t1 = select(t * t * (t + 1.70158 * (t - 1.0)), vec3f(1.0), t >= vec3f(1.0));
    return select(t1, vec3f(0.0), t <= vec3f(0.0));
}

// The back easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_back_vec4(t: vec4f) -> vec4f {
    let t1 = select(t * t * (t + 1.70158 * (t - 1.0)), vec4f(1.0), t >= vec4f(1.0));
    return select(t1, vec4f(0.0), t <= vec4f(0.0));
}

// The back easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_back(t: f32) -> f32 {
    let t1 = 1.0 - t;
    let t2 = select(1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0)), 1.0, t >= 1.0);
    return select(t2, 0.0, t <= 0.0);
}

// The back easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_back_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - t;
    let t2 = 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    return select(select(t2, vec2f(1.0), t >= vec2f(1.0)), vec2f(0.0), t <= vec2f(0.0));
}

// The back easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_back_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - t;
    let t2 = 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    return select(select(t2, vec3f(1.0), t >= vec3f(1.0)), vec3f(0.0), t <= vec3f(0.0));
}

// The back easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_back_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - t;
    let t2 = 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    return select(select(t2, vec4f(1.0), t >= vec4f(1.0)), vec4f(0.0), t <= vec4f(0.0));
}

// The back easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_back(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    return select(select(select(1.0 - t3, t3, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The back easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_back_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t4, vec2f(0.0), t <= vec2f(0.0));
}

// The back easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_back_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t4, vec3f(0.0), t <= vec3f(0.0));
}

// The back easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_back_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1);
    let t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t4, vec4f(0.0), t <= vec4f(0.0));
}

// The elastic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_elastic(t: f32) -> f32 {
    let t1 = t - 1.0;
    let t2 = select(exp2(10.0 * t1) * cos(t1 * 20.94395), 1.0, t >= 1.0);
    return select(t2, 0.0, t <= 0.0);
}

// The elastic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_elastic_vec2(t: vec2f) -> vec2f {
    let t1 = t - 1.0;
    let t2 = select(exp2(10.0 * t1) * cos(t1 * 20.94395), vec2f(1.0), t >= vec2f(1.0));
    return select(t2, vec2f(0.0), t <= vec2f(0.0));
}

// The elastic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_elastic_vec3(t: vec3f) -> vec3f {
    let t1 = t - 1.0;
    let t2 = select(exp2(10.0 * t1) * cos(t1 * 20.94395), vec3f(1.0), t >= vec3f(1.0));
    return select(t2, vec3f(0.0), t <= vec3f(0.0));
}

// The elastic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_elastic_vec4(t: vec4f) -> vec4f {
    let t1 = t - 1.0;
    let t2 = select(exp2(10.0 * t1) * cos(t1 * 20.94395), vec4f(1.0), t >= vec4f(1.0));
    return select(t2, vec4f(0.0), t <= vec4f(0.0));
}

// The elastic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_elastic(t: f32) -> f32 {
    let t1 = 1.0 - t - 1.0;
    let t2 = select(1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395), 1.0, t >= 1.0);
    return select(t2, 0.0, t <= 0.0);
}

// The elastic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_elastic_vec2(t: vec2f) -> vec2f {
    let t1 = 1.0 - t - 1.0;
    let t2 = select(1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395), vec2f(1.0), t >= vec2f(1.0));
    return select(t2, vec2f(0.0), t <= vec2f(0.0));
}

// The elastic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_elastic_vec3(t: vec3f) -> vec3f {
    let t1 = 1.0 - t - 1.0;
    let t2 = select(1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395), vec3f(1.0), t >= vec3f(1.0));
    return select(t2, vec3f(0.0), t <= vec3f(0.0));
}

// The elastic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_elastic_vec4(t: vec4f) -> vec4f {
    let t1 = 1.0 - t - 1.0;
    let t2 = select(1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395), vec4f(1.0), t >= vec4f(1.0));
    return select(t2, vec4f(0.0), t <= vec4f(0.0));
}

// The elastic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_elastic(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.0 * select(1.0 - t, t, t1) - 1.0;
    let t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    return select(select(select(1.0 - t3, t3, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The elastic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_elastic_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1) - 1.0;
    let t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t4, vec2f(0.0), t <= vec2f(0.0));
}

// The elastic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_elastic_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1) - 1.0;
    let t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t4, vec3f(0.0), t <= vec3f(0.0));
}

// The elastic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_elastic_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.0 * select(1.0 - t, t, t1) - 1.0;
    let t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    let t4 = select(select(1.0 - t3, t3, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t4, vec4f(0.0), t <= vec4f(0.0));
}

// The bounce easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_bounce(t: f32) -> f32 {
    let t1 = 2.75 * (1.0 - t);
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = select(1.0 - min(t5, 1.0 + t4 * t4 - 0.015625), 1.0, t >= 1.0);
    return select(t6, 0.0, t <= 0.0);
}

// The bounce easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_bounce_vec2(t: vec2f) -> vec2f {
    let t1 = 2.75 * (1.0 - t);
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = select(1.0 - min(t5, 1.0 + t4 * t4 - 0.015625), vec2f(1.0), t >= vec2f(1.0));
    return select(t6, vec2f(0.0), t <= vec2f(0.0));
}

// The bounce easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_bounce_vec3(t: vec3f) -> vec3f {
    let t1 = 2.75 * (1.0 - t);
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = select(1.0 - min(t5, 1.0 + t4 * t4 - 0.015625), vec3f(1.0), t >= vec3f(1.0));
    return select(t6, vec3f(0.0), t <= vec3f(0.0));
}

// The bounce easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_bounce_vec4(t: vec4f) -> vec4f {
    let t1 = 2.75 * (1.0 - t);
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = select(1.0 - min(t5, 1.0 + t4 * t4 - 0.015625), vec4f(1.0), t >= vec4f(1.0));
    return select(t6, vec4f(0.0), t <= vec4f(0.0));
}

// The bounce easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_bounce(t: f32) -> f32 {
    let t1 = 2.75 * (1.0 - (1.0 - t));
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = select(1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625)), 1.0, t >= 1.0);
    return select(t6, 0.0, t <= 0.0);
}

// The bounce easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_bounce_vec2(t: vec2f) -> vec2f {
    let t1 = 2.75 * (1.0 - (1.0 - t));
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    return select(select(t6, vec2f(1.0), t >= vec2f(1.0)), vec2f(0.0), t <= vec2f(0.0));
}

// The bounce easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_bounce_vec3(t: vec3f) -> vec3f {
    let t1 = 2.75 * (1.0 - (1.0 - t));
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    return select(select(t6, vec3f(1.0), t >= vec3f(1.0)), vec3f(0.0), t <= vec3f(0.0));
}

// The bounce easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
fn ease_out_bounce_vec4(t: vec4f) -> vec4f {
    let t1 = 2.75 * (1.0 - (1.0 - t));
    let t2 = t1 - 1.5;
    let t3 = t1 - 2.25;
    let t4 = t1 - 2.625;
    let t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    let t6 = 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    return select(select(t6, vec4f(1.0), t >= vec4f(1.0)), vec4f(0.0), t <= vec4f(0.0));
}

// The bounce easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_bounce(t: f32) -> f32 {
    let t1 = t < 0.5;
    let t2 = 2.75 * (1.0 - 2.0 * select(1.0 - t, t, t1));
    let t3 = t2 - 1.5;
    let t4 = t2 - 2.25;
    let t5 = t2 - 2.625;
    let t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    let t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    return select(select(select(1.0 - t7, t7, t1), 1.0, t >= 1.0), 0.0, t <= 0.0);
}

// The bounce easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_bounce_vec2(t: vec2f) -> vec2f {
    let t1 = t < vec2f(0.5);
    let t2 = 2.75 * (1.0 - 2.0 * select(1.0 - t, t, t1));
    let t3 = t2 - 1.5;
    let t4 = t2 - 2.25;
    let t5 = t2 - 2.625;
    let t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    let t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    let t8 = select(select(1.0 - t7, t7, t1), vec2f(1.0), t >= vec2f(1.0));
    return select(t8, vec2f(0.0), t <= vec2f(0.0));
}

// The bounce easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_bounce_vec3(t: vec3f) -> vec3f {
    let t1 = t < vec3f(0.5);
    let t2 = 2.75 * (1.0 - 2.0 * select(1.0 - t, t, t1));
    let t3 = t2 - 1.5;
    let t4 = t2 - 2.25;
    let t5 = t2 - 2.625;
    let t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    let t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    let t8 = select(select(1.0 - t7, t7, t1), vec3f(1.0), t >= vec3f(1.0));
    return select(t8, vec3f(0.0), t <= vec3f(0.0));
}

// The bounce easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
fn ease_in_out_bounce_vec4(t: vec4f) -> vec4f {
    let t1 = t < vec4f(0.5);
    let t2 = 2.75 * (1.0 - 2.0 * select(1.0 - t, t, t1));
    let t3 = t2 - 1.5;
    let t4 = t2 - 2.25;
    let t5 = t2 - 2.625;
    let t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    let t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    let t8 = select(select(1.0 - t7, t7, t1), vec4f(1.0), t >= vec4f(1.0));
    return select(t8, vec4f(0.0), t <= vec4f(0.0));
}

// The signed area that a and b span: positive where b lies counter-clockwise of a.
fn cross_2d(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// v, turned a quarter counter-clockwise.
fn perpendicular(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

// The smallest component.
fn min_component_vec2(v: vec2f) -> f32 {
    return min(v.x, v.y);
}

// The smallest component.
fn min_component_vec3(v: vec3f) -> f32 {
    return min(min(v.x, v.y), v.z);
}

// The smallest component.
fn min_component_vec4(v: vec4f) -> f32 {
    return min(min(min(v.x, v.y), v.z), v.w);
}

// The largest component.
fn max_component_vec2(v: vec2f) -> f32 {
    return max(v.x, v.y);
}

// The largest component.
fn max_component_vec3(v: vec3f) -> f32 {
    return max(max(v.x, v.y), v.z);
}

// The largest component.
fn max_component_vec4(v: vec4f) -> f32 {
    return max(max(max(v.x, v.y), v.z), v.w);
}

// The signed distance to the region where every component of q is negative.
fn corner_distance_vec2(q: vec2f) -> f32 {
    return length(max(q, vec2f(0.0))) + min(max(q.x, q.y), 0.0);
}

// The signed distance to the region where every component of q is negative.
fn corner_distance_vec3(q: vec3f) -> f32 {
    return length(max(q, vec3f(0.0))) + min(max(max(q.x, q.y), q.z), 0.0);
}

// The signed distance to the region where every component of q is negative.
fn corner_distance_vec4(q: vec4f) -> f32 {
    return length(max(q, vec4f(0.0))) + min(max(max(max(q.x, q.y), q.z), q.w), 0.0);
}

// v at length 1. The zero vector stays zero.
fn normalize_vec2(v: vec2f) -> vec2f {
    let t1 = length(v);
    return select(v / t1, vec2f(0.0), t1 == 0.0);
}

// v at length 1. The zero vector stays zero.
fn normalize_vec3(v: vec3f) -> vec3f {
    let t1 = length(v);
    return select(v / t1, vec3f(0.0), t1 == 0.0);
}

// v at length 1. The zero vector stays zero.
fn normalize_vec4(v: vec4f) -> vec4f {
    let t1 = length(v);
    return select(v / t1, vec4f(0.0), t1 == 0.0);
}

// v at length 1, or fallback where v is the zero vector.
fn normalize_or_vec2(v: vec2f, fallback: vec2f) -> vec2f {
    let size = length(v);
    return select(v / size, fallback, size == 0.0);
}

// v at length 1, or fallback where v is the zero vector.
fn normalize_or_vec3(v: vec3f, fallback: vec3f) -> vec3f {
    let size = length(v);
    return select(v / size, fallback, size == 0.0);
}

// v at length 1, or fallback where v is the zero vector.
fn normalize_or_vec4(v: vec4f, fallback: vec4f) -> vec4f {
    let size = length(v);
    return select(v / size, fallback, size == 0.0);
}

// The angle from 0 to pi, accurate near both ends. With a zero vector it is 0.
fn angle_between_vec2(a: vec2f, b: vec2f) -> f32 {
    let u = normalize_vec2(a);
    let v = normalize_vec2(b);
    let angle = 2.0 * sk_atan2(length(u - v), length(u + v));
    return select(angle, 0.0, dot(u, u) * dot(v, v) == 0.0);
}

// The angle from 0 to pi, accurate near both ends. With a zero vector it is 0.
fn angle_between_vec3(a: vec3f, b: vec3f) -> f32 {
    let u = normalize_vec3(a);
    let v = normalize_vec3(b);
    let angle = 2.0 * sk_atan2(length(u - v), length(u + v));
    return select(angle, 0.0, dot(u, u) * dot(v, v) == 0.0);
}

// The angle from 0 to pi, accurate near both ends. With a zero vector it is 0.
fn angle_between_vec4(a: vec4f, b: vec4f) -> f32 {
    let u = normalize_vec4(a);
    let v = normalize_vec4(b);
    let angle = 2.0 * sk_atan2(length(u - v), length(u + v));
    return select(angle, 0.0, dot(u, u) * dot(v, v) == 0.0);
}

// The t for which t * onto is nearest to v. For a zero onto the result is 0.
fn projection_factor_vec2(v: vec2f, onto: vec2f) -> f32 {
    let t1 = dot(onto, onto);
    return select(dot(v, onto) / t1, 0.0, t1 == 0.0);
}

// The t for which t * onto is nearest to v. For a zero onto the result is 0.
fn projection_factor_vec3(v: vec3f, onto: vec3f) -> f32 {
    let t1 = dot(onto, onto);
    return select(dot(v, onto) / t1, 0.0, t1 == 0.0);
}

// The t for which t * onto is nearest to v. For a zero onto the result is 0.
fn projection_factor_vec4(v: vec4f, onto: vec4f) -> f32 {
    let t1 = dot(onto, onto);
    return select(dot(v, onto) / t1, 0.0, t1 == 0.0);
}

// The component of v parallel to onto. For a zero onto the result is zero.
fn project_vec2(v: vec2f, onto: vec2f) -> vec2f {
    return onto * projection_factor_vec2(v, onto);
}

// The component of v parallel to onto. For a zero onto the result is zero.
fn project_vec3(v: vec3f, onto: vec3f) -> vec3f {
    return onto * projection_factor_vec3(v, onto);
}

// The component of v parallel to onto. For a zero onto the result is zero.
fn project_vec4(v: vec4f, onto: vec4f) -> vec4f {
    return onto * projection_factor_vec4(v, onto);
}

// The signed length of v's component along onto. For a zero onto the result is 0.
fn scalar_projection_vec2(v: vec2f, onto: vec2f) -> f32 {
    return dot(v, normalize_vec2(onto));
}

// The signed length of v's component along onto. For a zero onto the result is 0.
fn scalar_projection_vec3(v: vec3f, onto: vec3f) -> f32 {
    return dot(v, normalize_vec3(onto));
}

// The signed length of v's component along onto. For a zero onto the result is 0.
fn scalar_projection_vec4(v: vec4f, onto: vec4f) -> f32 {
    return dot(v, normalize_vec4(onto));
}

// The component of v perpendicular to onto. For a zero onto the result is v.
fn reject_vec2(v: vec2f, onto: vec2f) -> vec2f {
    return v - project_vec2(v, onto);
}

// The component of v perpendicular to onto. For a zero onto the result is v.
fn reject_vec3(v: vec3f, onto: vec3f) -> vec3f {
    return v - project_vec3(v, onto);
}

// The component of v perpendicular to onto. For a zero onto the result is v.
fn reject_vec4(v: vec4f, onto: vec4f) -> vec4f {
    return v - project_vec4(v, onto);
}

// v, shortened to max_length if it is longer. A max_length of 0 or less gives zero.
fn clamp_length_vec2(v: vec2f, max_length: f32) -> vec2f {
    let size = length(v);
    let limit = max(max_length, 0.0);
    return select(v, v * (limit / size), size > limit);
}

// v, shortened to max_length if it is longer. A max_length of 0 or less gives zero.
fn clamp_length_vec3(v: vec3f, max_length: f32) -> vec3f {
    let size = length(v);
    let limit = max(max_length, 0.0);
    return select(v, v * (limit / size), size > limit);
}

// v, shortened to max_length if it is longer. A max_length of 0 or less gives zero.
fn clamp_length_vec4(v: vec4f, max_length: f32) -> vec4f {
    let size = length(v);
    let limit = max(max_length, 0.0);
    return select(v, v * (limit / size), size > limit);
}

// v, bounced off a surface. The normal may have any length; a zero one leaves v as it is.
fn reflect_vec2(v: vec2f, normal: vec2f) -> vec2f {
    return v - 2.0 * project_vec2(v, normal);
}

// v, bounced off a surface. The normal may have any length; a zero one leaves v as it is.
fn reflect_vec3(v: vec3f, normal: vec3f) -> vec3f {
    return v - 2.0 * project_vec3(v, normal);
}

// v, bounced off a surface. The normal may have any length; a zero one leaves v as it is.
fn reflect_vec4(v: vec4f, normal: vec4f) -> vec4f {
    return v - 2.0 * project_vec4(v, normal);
}

// The unit direction of v after refraction at a surface, which it may meet from either side.
//
// eta is the index of refraction before the surface over that after it. Under total internal
// reflection, and for a zero v or normal, the result is zero.
fn refract_vec2(v: vec2f, normal: vec2f, eta: f32) -> vec2f {
    let incoming = normalize_vec2(v);
    let unit = normalize_vec2(normal);
    let sideways = eta * reject_vec2(incoming, unit);
    let forward = 1.0 - dot(sideways, sideways);
    let t1 = unit * select(-1.0, 1.0, dot(incoming, unit) > 0.0) * sqrt(max(forward, 0.0));
    let t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return select(sideways + t1, vec2f(0.0), t2);
}

// The unit direction of v after refraction at a surface, which it may meet from either side.
//
// eta is the index of refraction before the surface over that after it. Under total internal
// reflection, and for a zero v or normal, the result is zero.
fn refract_vec3(v: vec3f, normal: vec3f, eta: f32) -> vec3f {
    let incoming = normalize_vec3(v);
    let unit = normalize_vec3(normal);
    let sideways = eta * reject_vec3(incoming, unit);
    let forward = 1.0 - dot(sideways, sideways);
    let t1 = unit * select(-1.0, 1.0, dot(incoming, unit) > 0.0) * sqrt(max(forward, 0.0));
    let t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return select(sideways + t1, vec3f(0.0), t2);
}

// The unit direction of v after refraction at a surface, which it may meet from either side.
//
// eta is the index of refraction before the surface over that after it. Under total internal
// reflection, and for a zero v or normal, the result is zero.
fn refract_vec4(v: vec4f, normal: vec4f, eta: f32) -> vec4f {
    let incoming = normalize_vec4(v);
    let unit = normalize_vec4(normal);
    let sideways = eta * reject_vec4(incoming, unit);
    let forward = 1.0 - dot(sideways, sideways);
    let t1 = unit * select(-1.0, 1.0, dot(incoming, unit) > 0.0) * sqrt(max(forward, 0.0));
    let t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return select(sideways + t1, vec4f(0.0), t2);
}

// The turn from a to b, counter-clockwise, above -pi and up to pi.
//
// With a zero vector it is 0.
fn signed_angle(a: vec2f, b: vec2f) -> f32 {
    return sk_atan2(cross_2d(a, b), dot(a, b));
}

// The angle from a to b about axis, counter-clockwise as seen from the axis's tip.
//
// It is 0 if a or b lies along the axis.
fn signed_angle_about(a: vec3f, b: vec3f, axis: vec3f) -> f32 {
    let unit = normalize_vec3(axis);
    let u = cross(unit, a);
    let v = cross(unit, b);
    return sk_atan2(dot(cross(u, v), unit), dot(u, v));
}

// The point nearest to p on the plane through point. With a zero normal the result is p.
fn project_on_plane_vec2(p: vec2f, point: vec2f, normal: vec2f) -> vec2f {
    return p - project_vec2(p - point, normal);
}

// The point nearest to p on the plane through point. With a zero normal the result is p.
fn project_on_plane_vec3(p: vec3f, point: vec3f, normal: vec3f) -> vec3f {
    return p - project_vec3(p - point, normal);
}

// The point nearest to p on the plane through point. With a zero normal the result is p.
fn project_on_plane_vec4(p: vec4f, point: vec4f, normal: vec4f) -> vec4f {
    return p - project_vec4(p - point, normal);
}

// The point nearest to p on the line through a and b. Where a == b the result is a.
fn project_on_line_vec2(p: vec2f, a: vec2f, b: vec2f) -> vec2f {
    return a + project_vec2(p - a, b - a);
}

// The point nearest to p on the line through a and b. Where a == b the result is a.
fn project_on_line_vec3(p: vec3f, a: vec3f, b: vec3f) -> vec3f {
    return a + project_vec3(p - a, b - a);
}

// The point nearest to p on the line through a and b. Where a == b the result is a.
fn project_on_line_vec4(p: vec4f, a: vec4f, b: vec4f) -> vec4f {
    return a + project_vec4(p - a, b - a);
}

// The point nearest to p on the segment from a to b. Where a == b the result is a.
fn project_on_segment_vec2(p: vec2f, a: vec2f, b: vec2f) -> vec2f {
    let t1 = b - a;
    return a + t1 * clamp(projection_factor_vec2(p - a, t1), 0.0, 1.0);
}

// The point nearest to p on the segment from a to b. Where a == b the result is a.
fn project_on_segment_vec3(p: vec3f, a: vec3f, b: vec3f) -> vec3f {
    let t1 = b - a;
    return a + t1 * clamp(projection_factor_vec3(p - a, t1), 0.0, 1.0);
}

// The point nearest to p on the segment from a to b. Where a == b the result is a.
fn project_on_segment_vec4(p: vec4f, a: vec4f, b: vec4f) -> vec4f {
    let t1 = b - a;
    return a + t1 * clamp(projection_factor_vec4(p - a, t1), 0.0, 1.0);
}

// The polar coordinates of p: (radius, angle from +x). The origin gives (0, 0).
fn to_polar(p: vec2f) -> vec2f {
    return vec2f(length(p), sk_atan2(p.y, p.x));
}

// The point at (radius, angle from +x).
fn from_polar(polar: vec2f) -> vec2f {
    return polar.x * vec2f(cos(polar.y), sin(polar.y));
}

// The spherical coordinates of p: (radius, angle down from +y, azimuth from +z toward +x).
//
// Undefined angles are 0.
fn to_spherical(p: vec3f) -> vec3f {
    return vec3f(length(p), sk_atan2(length(p.xz), p.y), sk_atan2(p.x, p.z));
}

// The point at (radius, angle down from +y, azimuth from +z toward +x).
fn from_spherical(spherical: vec3f) -> vec3f {
    let radius = spherical.x;
    let polar = spherical.y;
    let azimuth = spherical.z;
    let t1 = sin(polar);
    return radius * vec3f(t1 * sin(azimuth), cos(polar), t1 * cos(azimuth));
}

// The fraction of a gap that closes in dt, if it halves every half_life.
//
// With half_life 0 the result is 1.
fn damp_factor(half_life: f32, dt: f32) -> f32 {
    return select(1.0, 1.0 - exp2(-max(dt, 0.0) / half_life), half_life > 0.0);
}

// The fraction of a gap that closes in dt, if it halves every half_life.
//
// With half_life 0 the result is 1.
fn damp_factor_vec2(half_life: vec2f, dt: vec2f) -> vec2f {
    let t1 = 1.0 - exp2(-max(dt, vec2f(0.0)) / half_life);
    return select(vec2f(1.0), t1, half_life > vec2f(0.0));
}

// The fraction of a gap that closes in dt, if it halves every half_life.
//
// With half_life 0 the result is 1.
fn damp_factor_vec3(half_life: vec3f, dt: vec3f) -> vec3f {
    let t1 = 1.0 - exp2(-max(dt, vec3f(0.0)) / half_life);
    return select(vec3f(1.0), t1, half_life > vec3f(0.0));
}

// The fraction of a gap that closes in dt, if it halves every half_life.
//
// With half_life 0 the result is 1.
fn damp_factor_vec4(half_life: vec4f, dt: vec4f) -> vec4f {
    let t1 = 1.0 - exp2(-max(dt, vec4f(0.0)) / half_life);
    return select(vec4f(1.0), t1, half_life > vec4f(0.0));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
fn damp(current: f32, sk_target: f32, half_life: f32, dt: f32) -> f32 {
    return lerp(current, sk_target, damp_factor(half_life, dt));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
fn damp_vec2(current: vec2f, sk_target: vec2f, half_life: f32, dt: f32) -> vec2f {
    return lerp_vec2(current, sk_target, damp_factor(half_life, dt));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
fn damp_vec2_vec2(current: vec2f, sk_target: vec2f, half_life: vec2f, dt: vec2f) -> vec2f {
    return lerp_vec2_vec2(current, sk_target, damp_factor_vec2(half_life, dt));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
fn damp_vec3(current: vec3f, sk_target: vec3f, half_life: f32, dt: f32) -> vec3f {
    return lerp_vec3(current, sk_target, damp_factor(half_life, dt));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
fn damp_vec3_vec3(current: vec3f, sk_target: vec3f, half_life: vec3f, dt: vec3f) -> vec3f {
    return lerp_vec3_vec3(current, sk_target, damp_factor_vec3(half_life, dt));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
fn damp_vec4(current: vec4f, sk_target: vec4f, half_life: f32, dt: f32) -> vec4f {
    return lerp_vec4(current, sk_target, damp_factor(half_life, dt));
}

// Moves current toward target, halving the gap every half_life at any frame rate.
//
// With half_life 0 the result is target.
fn damp_vec4_vec4(current: vec4f, sk_target: vec4f, half_life: vec4f, dt: vec4f) -> vec4f {
    return lerp_vec4_vec4(current, sk_target, damp_factor_vec4(half_life, dt));
}

// `damp` for angles, which turns the short way round.
fn damp_angle(current: f32, sk_target: f32, half_life: f32, dt: f32) -> f32 {
    return lerp_angle(current, sk_target, damp_factor(half_life, dt));
}

// `damp` for angles, which turns the short way round.
fn damp_angle_vec2(current: vec2f, sk_target: vec2f, half_life: f32, dt: f32) -> vec2f {
    return lerp_angle_vec2(current, sk_target, damp_factor(half_life, dt));
}

// `damp` for angles, which turns the short way round.
fn damp_angle_vec2_vec2(current: vec2f, sk_target: vec2f, half_life: vec2f, dt: vec2f) -> vec2f {
    return lerp_angle_vec2_vec2(current, sk_target, damp_factor_vec2(half_life, dt));
}

// `damp` for angles, which turns the short way round.
fn damp_angle_vec3(current: vec3f, sk_target: vec3f, half_life: f32, dt: f32) -> vec3f {
    return lerp_angle_vec3(current, sk_target, damp_factor(half_life, dt));
}

// `damp` for angles, which turns the short way round.
fn damp_angle_vec3_vec3(current: vec3f, sk_target: vec3f, half_life: vec3f, dt: vec3f) -> vec3f {
    return lerp_angle_vec3_vec3(current, sk_target, damp_factor_vec3(half_life, dt));
}

// `damp` for angles, which turns the short way round.
fn damp_angle_vec4(current: vec4f, sk_target: vec4f, half_life: f32, dt: f32) -> vec4f {
    return lerp_angle_vec4(current, sk_target, damp_factor(half_life, dt));
}

// `damp` for angles, which turns the short way round.
fn damp_angle_vec4_vec4(current: vec4f, sk_target: vec4f, half_life: vec4f, dt: vec4f) -> vec4f {
    return lerp_angle_vec4_vec4(current, sk_target, damp_factor_vec4(half_life, dt));
}

struct Motion {
    position: f32,
    velocity: f32,
}

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
fn smooth_damp(position: f32, velocity: f32, sk_target: f32, smooth_time: f32, dt: f32) -> Motion {
    let rate = 2.0 / max(smooth_time, 1e-9);
    let elapsed = min(rate * max(dt, 0.0), 80.0);
    let gap = position - sk_target;
    let drift = (velocity / rate + gap) * elapsed;
    let decay = select(0.0, exp(-elapsed), smooth_time > 0.0);
    return Motion(sk_target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

struct Motion2 {
    position: vec2f,
    velocity: vec2f,
}

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
fn smooth_damp_vec2(position: vec2f, velocity: vec2f, sk_target: vec2f, smooth_time: f32, dt: f32) -> Motion2 {
    let rate = 2.0 / max(smooth_time, 1e-9);
    let elapsed = min(rate * max(dt, 0.0), 80.0);
    let gap = position - sk_target;
    let drift = (velocity / rate + gap) * elapsed;
    let decay = select(0.0, exp(-elapsed), smooth_time > 0.0);
    return Motion2(sk_target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
fn smooth_damp_vec2_vec2(position: vec2f, velocity: vec2f, sk_target: vec2f, smooth_time: vec2f, dt: vec2f) -> Motion2 {
    let rate = 2.0 / max(smooth_time, vec2f(1e-9));
    let elapsed = min(rate * max(dt, vec2f(0.0)), vec2f(80.0));
    let gap = position - sk_target;
    let drift = (velocity / rate + gap) * elapsed;
    let decay = select(vec2f(0.0), exp(-elapsed), smooth_time > vec2f(0.0));
    return Motion2(sk_target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

struct Motion3 {
    position: vec3f,
    velocity: vec3f,
}

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
fn smooth_damp_vec3(position: vec3f, velocity: vec3f, sk_target: vec3f, smooth_time: f32, dt: f32) -> Motion3 {
    let rate = 2.0 / max(smooth_time, 1e-9);
    let elapsed = min(rate * max(dt, 0.0), 80.0);
    let gap = position - sk_target;
    let drift = (velocity / rate + gap) * elapsed;
    let decay = select(0.0, exp(-elapsed), smooth_time > 0.0);
    return Motion3(sk_target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
fn smooth_damp_vec3_vec3(position: vec3f, velocity: vec3f, sk_target: vec3f, smooth_time: vec3f, dt: vec3f) -> Motion3 {
    let rate = 2.0 / max(smooth_time, vec3f(1e-9));
    let elapsed = min(rate * max(dt, vec3f(0.0)), vec3f(80.0));
    let gap = position - sk_target;
    let drift = (velocity / rate + gap) * elapsed;
    let decay = select(vec3f(0.0), exp(-elapsed), smooth_time > vec3f(0.0));
    return Motion3(sk_target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

struct Motion4 {
    position: vec4f,
    velocity: vec4f,
}

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
fn smooth_damp_vec4(position: vec4f, velocity: vec4f, sk_target: vec4f, smooth_time: f32, dt: f32) -> Motion4 {
    let rate = 2.0 / max(smooth_time, 1e-9);
    let elapsed = min(rate * max(dt, 0.0), 80.0);
    let gap = position - sk_target;
    let drift = (velocity / rate + gap) * elapsed;
    let decay = select(0.0, exp(-elapsed), smooth_time > 0.0);
    return Motion4(sk_target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

// An exact step of a critically damped spring. With smooth_time 0 it rests at target.
fn smooth_damp_vec4_vec4(position: vec4f, velocity: vec4f, sk_target: vec4f, smooth_time: vec4f, dt: vec4f) -> Motion4 {
    let rate = 2.0 / max(smooth_time, vec4f(1e-9));
    let elapsed = min(rate * max(dt, vec4f(0.0)), vec4f(80.0));
    let gap = position - sk_target;
    let drift = (velocity / rate + gap) * elapsed;
    let decay = select(vec4f(0.0), exp(-elapsed), smooth_time > vec4f(0.0));
    return Motion4(sk_target + (gap + drift) * decay, (velocity - rate * drift) * decay);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
fn move_towards(current: f32, sk_target: f32, max_step: f32) -> f32 {
    let reach = max(max_step, 0.0);
    return min(max(sk_target, current - reach), current + reach);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
fn move_towards_vec2(current: vec2f, sk_target: vec2f, max_step: f32) -> vec2f {
    let reach = max(max_step, 0.0);
    return min(max(sk_target, current - reach), current + reach);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
fn move_towards_vec2_vec2(current: vec2f, sk_target: vec2f, max_step: vec2f) -> vec2f {
    let reach = max(max_step, vec2f(0.0));
    return min(max(sk_target, current - reach), current + reach);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
fn move_towards_vec3(current: vec3f, sk_target: vec3f, max_step: f32) -> vec3f {
    let reach = max(max_step, 0.0);
    return min(max(sk_target, current - reach), current + reach);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
fn move_towards_vec3_vec3(current: vec3f, sk_target: vec3f, max_step: vec3f) -> vec3f {
    let reach = max(max_step, vec3f(0.0));
    return min(max(sk_target, current - reach), current + reach);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
fn move_towards_vec4(current: vec4f, sk_target: vec4f, max_step: f32) -> vec4f {
    let reach = max(max_step, 0.0);
    return min(max(sk_target, current - reach), current + reach);
}

// Moves each component of current toward target by at most max_step.
//
// It lands on target exactly, and a negative step counts as 0.
fn move_towards_vec4_vec4(current: vec4f, sk_target: vec4f, max_step: vec4f) -> vec4f {
    let reach = max(max_step, vec4f(0.0));
    return min(max(sk_target, current - reach), current + reach);
}

// Moves current straight toward target by at most max_distance.
//
// It lands on target exactly, and a negative distance counts as 0.
fn move_point_towards_vec2(current: vec2f, sk_target: vec2f, max_distance: f32) -> vec2f {
    let reach = max(max_distance, 0.0);
    let gap = distance(current, sk_target);
    return select(current + (sk_target - current) * (reach / gap), sk_target, gap <= reach);
}

// Moves current straight toward target by at most max_distance.
//
// It lands on target exactly, and a negative distance counts as 0.
fn move_point_towards_vec3(current: vec3f, sk_target: vec3f, max_distance: f32) -> vec3f {
    let reach = max(max_distance, 0.0);
    let gap = distance(current, sk_target);
    return select(current + (sk_target - current) * (reach / gap), sk_target, gap <= reach);
}

// Moves current straight toward target by at most max_distance.
//
// It lands on target exactly, and a negative distance counts as 0.
fn move_point_towards_vec4(current: vec4f, sk_target: vec4f, max_distance: f32) -> vec4f {
    let reach = max(max_distance, 0.0);
    let gap = distance(current, sk_target);
    return select(current + (sk_target - current) * (reach / gap), sk_target, gap <= reach);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
fn euler_step(position: f32, velocity: f32, acceleration: f32, dt: f32) -> Motion {
    return Motion(position + velocity * dt, velocity + acceleration * dt);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
fn euler_step_vec2(position: vec2f, velocity: vec2f, acceleration: vec2f, dt: f32) -> Motion2 {
    return Motion2(position + velocity * dt, velocity + acceleration * dt);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
fn euler_step_vec2_vec2(position: vec2f, velocity: vec2f, acceleration: vec2f, dt: vec2f) -> Motion2 {
    return Motion2(position + velocity * dt, velocity + acceleration * dt);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
fn euler_step_vec3(position: vec3f, velocity: vec3f, acceleration: vec3f, dt: f32) -> Motion3 {
    return Motion3(position + velocity * dt, velocity + acceleration * dt);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
fn euler_step_vec3_vec3(position: vec3f, velocity: vec3f, acceleration: vec3f, dt: vec3f) -> Motion3 {
    return Motion3(position + velocity * dt, velocity + acceleration * dt);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
fn euler_step_vec4(position: vec4f, velocity: vec4f, acceleration: vec4f, dt: f32) -> Motion4 {
    return Motion4(position + velocity * dt, velocity + acceleration * dt);
}

// One step of explicit Euler, which moves with the old velocity. It gains energy.
fn euler_step_vec4_vec4(position: vec4f, velocity: vec4f, acceleration: vec4f, dt: vec4f) -> Motion4 {
    return Motion4(position + velocity * dt, velocity + acceleration * dt);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
fn semi_implicit_euler_step(position: f32, velocity: f32, acceleration: f32, dt: f32) -> Motion {
    let following = velocity + acceleration * dt;
    return Motion(position + following * dt, following);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
fn semi_implicit_euler_step_vec2(position: vec2f, velocity: vec2f, acceleration: vec2f, dt: f32) -> Motion2 {
    let following = velocity + acceleration * dt;
    return Motion2(position + following * dt, following);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
fn semi_implicit_euler_step_vec2_vec2(position: vec2f, velocity: vec2f, acceleration: vec2f, dt: vec2f) -> Motion2 {
    let following = velocity + acceleration * dt;
    return Motion2(position + following * dt, following);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
fn semi_implicit_euler_step_vec3(position: vec3f, velocity: vec3f, acceleration: vec3f, dt: f32) -> Motion3 {
    let following = velocity + acceleration * dt;
    return Motion3(position + following * dt, following);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
fn semi_implicit_euler_step_vec3_vec3(position: vec3f, velocity: vec3f, acceleration: vec3f, dt: vec3f) -> Motion3 {
    let following = velocity + acceleration * dt;
    return Motion3(position + following * dt, following);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
fn semi_implicit_euler_step_vec4(position: vec4f, velocity: vec4f, acceleration: vec4f, dt: f32) -> Motion4 {
    let following = velocity + acceleration * dt;
    return Motion4(position + following * dt, following);
}

// One step of semi-implicit Euler, which moves with the new velocity.
//
// That keeps orbits and springs bounded.
fn semi_implicit_euler_step_vec4_vec4(position: vec4f, velocity: vec4f, acceleration: vec4f, dt: vec4f) -> Motion4 {
    let following = velocity + acceleration * dt;
    return Motion4(position + following * dt, following);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
fn verlet_step(position: f32, previous: f32, acceleration: f32, dt: f32) -> f32 {
    return position + (position - previous) + acceleration * (dt * dt);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
fn verlet_step_vec2(position: vec2f, previous: vec2f, acceleration: vec2f, dt: f32) -> vec2f {
    return position + (position - previous) + acceleration * (dt * dt);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
fn verlet_step_vec2_vec2(position: vec2f, previous: vec2f, acceleration: vec2f, dt: vec2f) -> vec2f {
    return position + (position - previous) + acceleration * (dt * dt);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
fn verlet_step_vec3(position: vec3f, previous: vec3f, acceleration: vec3f, dt: f32) -> vec3f {
    return position + (position - previous) + acceleration * (dt * dt);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
fn verlet_step_vec3_vec3(position: vec3f, previous: vec3f, acceleration: vec3f, dt: vec3f) -> vec3f {
    return position + (position - previous) + acceleration * (dt * dt);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
fn verlet_step_vec4(position: vec4f, previous: vec4f, acceleration: vec4f, dt: f32) -> vec4f {
    return position + (position - previous) + acceleration * (dt * dt);
}

// One step of Verlet integration: the next position, from the last two.
//
// dt must stay the same from step to step.
fn verlet_step_vec4_vec4(position: vec4f, previous: vec4f, acceleration: vec4f, dt: vec4f) -> vec4f {
    return position + (position - previous) + acceleration * (dt * dt);
}

// The point at t on the Bezier curve from a to c with control point b.
//
// It extrapolates beyond 0 and 1.
fn bezier_quadratic_vec2(a: vec2f, b: vec2f, c: vec2f, t: f32) -> vec2f {
    return lerp_vec2(lerp_vec2(a, b, t), lerp_vec2(b, c, t), t);
}

// The point at t on the Bezier curve from a to c with control point b.
//
// It extrapolates beyond 0 and 1.
fn bezier_quadratic_vec3(a: vec3f, b: vec3f, c: vec3f, t: f32) -> vec3f {
    return lerp_vec3(lerp_vec3(a, b, t), lerp_vec3(b, c, t), t);
}

// The point at t on the Bezier curve from a to c with control point b.
//
// It extrapolates beyond 0 and 1.
fn bezier_quadratic_vec4(a: vec4f, b: vec4f, c: vec4f, t: f32) -> vec4f {
    return lerp_vec4(lerp_vec4(a, b, t), lerp_vec4(b, c, t), t);
}

// The derivative of `bezier_quadratic` by t. It is zero where the curve comes to rest.
fn bezier_quadratic_tangent_vec2(a: vec2f, b: vec2f, c: vec2f, t: f32) -> vec2f {
    return 2.0 * lerp_vec2(b - a, c - b, t);
}

// The derivative of `bezier_quadratic` by t. It is zero where the curve comes to rest.
fn bezier_quadratic_tangent_vec3(a: vec3f, b: vec3f, c: vec3f, t: f32) -> vec3f {
    return 2.0 * lerp_vec3(b - a, c - b, t);
}

// The derivative of `bezier_quadratic` by t. It is zero where the curve comes to rest.
fn bezier_quadratic_tangent_vec4(a: vec4f, b: vec4f, c: vec4f, t: f32) -> vec4f {
    return 2.0 * lerp_vec4(b - a, c - b, t);
}

// The point at t on the Bezier curve from a to d with control points b and c.
//
// It extrapolates beyond 0 and 1.
fn bezier_cubic_vec2(a: vec2f, b: vec2f, c: vec2f, d: vec2f, t: f32) -> vec2f {
    return lerp_vec2(bezier_quadratic_vec2(a, b, c, t), bezier_quadratic_vec2(b, c, d, t), t);
}

// The point at t on the Bezier curve from a to d with control points b and c.
//
// It extrapolates beyond 0 and 1.
fn bezier_cubic_vec3(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    return lerp_vec3(bezier_quadratic_vec3(a, b, c, t), bezier_quadratic_vec3(b, c, d, t), t);
}

// The point at t on the Bezier curve from a to d with control points b and c.
//
// It extrapolates beyond 0 and 1.
fn bezier_cubic_vec4(a: vec4f, b: vec4f, c: vec4f, d: vec4f, t: f32) -> vec4f {
    return lerp_vec4(bezier_quadratic_vec4(a, b, c, t), bezier_quadratic_vec4(b, c, d, t), t);
}

// The derivative of `bezier_cubic` by t. It is zero where the curve comes to rest.
fn bezier_cubic_tangent_vec2(a: vec2f, b: vec2f, c: vec2f, d: vec2f, t: f32) -> vec2f {
    return 3.0 * bezier_quadratic_vec2(b - a, c - b, d - c, t);
}

// The derivative of `bezier_cubic` by t. It is zero where the curve comes to rest.
fn bezier_cubic_tangent_vec3(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    return 3.0 * bezier_quadratic_vec3(b - a, c - b, d - c, t);
}

// The derivative of `bezier_cubic` by t. It is zero where the curve comes to rest.
fn bezier_cubic_tangent_vec4(a: vec4f, b: vec4f, c: vec4f, d: vec4f, t: f32) -> vec4f {
    return 3.0 * bezier_quadratic_vec4(b - a, c - b, d - c, t);
}

// The point at t on the cubic that leaves a and reaches b with these velocities.
fn hermite_vec2(a: vec2f, a_velocity: vec2f, b: vec2f, b_velocity: vec2f, t: f32) -> vec2f {
    return bezier_cubic_vec2(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

// The point at t on the cubic that leaves a and reaches b with these velocities.
fn hermite_vec3(a: vec3f, a_velocity: vec3f, b: vec3f, b_velocity: vec3f, t: f32) -> vec3f {
    return bezier_cubic_vec3(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

// The point at t on the cubic that leaves a and reaches b with these velocities.
fn hermite_vec4(a: vec4f, a_velocity: vec4f, b: vec4f, b_velocity: vec4f, t: f32) -> vec4f {
    return bezier_cubic_vec4(a, a + a_velocity / 3.0, b - b_velocity / 3.0, b, t);
}

// The uniform Catmull-Rom spline, from a at t = 0 to b at t = 1. Points may coincide.
fn catmull_rom_vec2(before: vec2f, a: vec2f, b: vec2f, after: vec2f, t: f32) -> vec2f {
    return hermite_vec2(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

// The uniform Catmull-Rom spline, from a at t = 0 to b at t = 1. Points may coincide.
fn catmull_rom_vec3(before: vec3f, a: vec3f, b: vec3f, after: vec3f, t: f32) -> vec3f {
    return hermite_vec3(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

// The uniform Catmull-Rom spline, from a at t = 0 to b at t = 1. Points may coincide.
fn catmull_rom_vec4(before: vec4f, a: vec4f, b: vec4f, after: vec4f, t: f32) -> vec4f {
    return hermite_vec4(a, (b - before) / 2.0, b, (after - a) / 2.0, t);
}

// The derivative of `catmull_rom` by t. It is zero where the curve comes to rest.
fn catmull_rom_tangent_vec2(before: vec2f, a: vec2f, b: vec2f, after: vec2f, t: f32) -> vec2f {
    return bezier_cubic_tangent_vec2(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

// The derivative of `catmull_rom` by t. It is zero where the curve comes to rest.
fn catmull_rom_tangent_vec3(before: vec3f, a: vec3f, b: vec3f, after: vec3f, t: f32) -> vec3f {
    return bezier_cubic_tangent_vec3(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

// The derivative of `catmull_rom` by t. It is zero where the curve comes to rest.
fn catmull_rom_tangent_vec4(before: vec4f, a: vec4f, b: vec4f, after: vec4f, t: f32) -> vec4f {
    return bezier_cubic_tangent_vec4(a, a + (b - before) / 6.0, b - (after - a) / 6.0, b, t);
}

// The inverse times the determinant. Unlike the inverse, it always exists.
fn adjugate_mat2(m: mat2x2f) -> mat2x2f {
    return mat2x2f(vec2f(m[1][1], -m[0][1]), vec2f(-m[1][0], m[0][0]));
}

// The inverse times the determinant. Unlike the inverse, it always exists.
fn adjugate_mat3(m: mat3x3f) -> mat3x3f {
    let t1 = -(m[0][1] * m[2][2] + m[2][1] * -m[0][2]);
    let t2 = m[1][1] * m[2][2] + m[2][1] * -m[1][2];
    let t3 = -(m[1][0] * m[2][2] + m[2][0] * -m[1][2]);
    let t4 = -(m[0][0] * m[1][2] + m[1][0] * -m[0][2]);
    let t5 = -(m[0][0] * m[2][1] + m[2][0] * -m[0][1]);
    let t6 = m[1][0] * m[2][1] + m[2][0] * -m[1][1];
    let t7 = vec3f(t2, t1, m[0][1] * m[1][2] + m[1][1] * -m[0][2]);
    let t8 = vec3f(t3, m[0][0] * m[2][2] + m[2][0] * -m[0][2], t4);
    return mat3x3f(t7, t8, vec3f(t6, t5, m[0][0] * m[1][1] + m[1][0] * -m[0][1]));
}

// The inverse times the determinant. Unlike the inverse, it always exists.
fn adjugate_mat4(m: mat4x4f) -> mat4x4f {
    let t1 = m[2][2] * m[3][3] + m[3][2] * -m[2][3];
    let t2 = m[1][2] * m[3][3] + m[3][2] * -m[1][3];
    let t3 = m[1][2] * m[2][3] + m[2][2] * -m[1][3];
    let t4 = -(m[0][2] * m[3][3] + m[3][2] * -m[0][3]);
    let t5 = m[0][2] * m[2][3] + m[2][2] * -m[0][3];
    let t6 = m[0][2] * m[1][3] + m[1][2] * -m[0][3];
    let t7 = m[2][1] * m[3][3] + m[3][1] * -m[2][3];
    let t8 = m[1][1] * m[3][3] + m[3][1] * -m[1][3];
    let t9 = m[1][1] * m[2][3] + m[2][1] * -m[1][3];
    let t10 = -(m[0][1] * m[3][3] + m[3][1] * -m[0][3]);
    let t11 = m[0][1] * m[2][3] + m[2][1] * -m[0][3];
    let t12 = m[0][1] * m[1][3] + m[1][1] * -m[0][3];
    let t13 = m[2][1] * m[3][2] + m[3][1] * -m[2][2];
    let t14 = m[1][1] * m[3][2] + m[3][1] * -m[1][2];
    let t15 = m[1][1] * m[2][2] + m[2][1] * -m[1][2];
    let t16 = -(m[0][1] * m[3][2] + m[3][1] * -m[0][2]);
    let t17 = m[0][1] * m[2][2] + m[2][1] * -m[0][2];
    let t18 = m[0][1] * m[1][2] + m[1][1] * -m[0][2];
    let t19 = -(m[0][1] * t3 + m[1][1] * -t5 + m[2][1] * t6);
    let t20 = -(m[0][1] * t1 + m[2][1] * t4 + m[3][1] * t5);
    let t21 = m[1][1] * t1 + m[2][1] * -t2 + m[3][1] * t3;
    let t22 = -(m[1][0] * t1 + m[2][0] * -t2 + m[3][0] * t3);
    let t23 = -(m[0][0] * t2 + m[1][0] * t4 + m[3][0] * t6);
    let t24 = m[0][0] * t3 + m[1][0] * -t5 + m[2][0] * t6;
    let t25 = -(m[0][0] * t9 + m[1][0] * -t11 + m[2][0] * t12);
    let t26 = -(m[0][0] * t7 + m[2][0] * t10 + m[3][0] * t11);
    let t27 = m[1][0] * t7 + m[2][0] * -t8 + m[3][0] * t9;
    let t28 = -(m[1][0] * t13 + m[2][0] * -t14 + m[3][0] * t15);
    let t29 = -(m[0][0] * t14 + m[1][0] * t16 + m[3][0] * t18);
    let t30 = m[0][0] * t15 + m[1][0] * -t17 + m[2][0] * t18;
    let t31 = vec4f(t21, t20, m[0][1] * t2 + m[1][1] * t4 + m[3][1] * t6, t19);
    let t32 = vec4f(t22, m[0][0] * t1 + m[2][0] * t4 + m[3][0] * t5, t23, t24);
    let t33 = vec4f(t27, t26, m[0][0] * t8 + m[1][0] * t10 + m[3][0] * t12, t25);
    let t34 = vec4f(t28, m[0][0] * t13 + m[2][0] * t16 + m[3][0] * t17, t29, t30);
    return mat4x4f(t31, t32, t33, t34);
}

// The inverse of m. For a singular m the result is the zero matrix.
fn inverse_mat2(m: mat2x2f) -> mat2x2f {
    let t1 = determinant(m);
    return adjugate_mat2(m) * select(1.0 / t1, 0.0, t1 == 0.0);
}

// The inverse of m. For a singular m the result is the zero matrix.
fn inverse_mat3(m: mat3x3f) -> mat3x3f {
    let t1 = determinant(m);
    return adjugate_mat3(m) * select(1.0 / t1, 0.0, t1 == 0.0);
}

// The inverse of m. For a singular m the result is the zero matrix.
fn inverse_mat4(m: mat4x4f) -> mat4x4f {
    let t1 = determinant(m);
    return adjugate_mat4(m) * select(1.0 / t1, 0.0, t1 == 0.0);
}

// The coordinates of v in the basis of the matrix's columns, which may be skewed.
//
// For a singular basis the result is zero.
fn coordinates_in_basis_vec2(v: vec2f, basis: mat2x2f) -> vec2f {
    let t1 = determinant(basis);
    return select(adjugate_mat2(basis) * v / t1, vec2f(0.0), t1 == 0.0);
}

// The coordinates of v in the basis of the matrix's columns, which may be skewed.
//
// For a singular basis the result is zero.
fn coordinates_in_basis_vec3(v: vec3f, basis: mat3x3f) -> vec3f {
    let t1 = determinant(basis);
    return select(adjugate_mat3(basis) * v / t1, vec3f(0.0), t1 == 0.0);
}

// The coordinates of v in the basis of the matrix's columns, which may be skewed.
//
// For a singular basis the result is zero.
fn coordinates_in_basis_vec4(v: vec4f, basis: mat4x4f) -> vec4f {
    let t1 = determinant(basis);
    return select(adjugate_mat4(basis) * v / t1, vec4f(0.0), t1 == 0.0);
}

// A right-handed basis whose third column lies along direction. Zero gives the identity.
fn orthonormal_basis(direction: vec3f) -> mat3x3f {
    let z = normalize_or_vec3(direction, vec3f(0.0, 0.0, 1.0));
    let t1 = cross(select(vec3f(0.0, 0.0, -1.0), vec3f(0.0, 1.0, 0.0), abs(z.y) < 0.9), z);
    let x = normalize_vec3(t1);
    return mat3x3f(x, cross(z, x), z);
}

// The homogeneous matrix that applies linear, then moves by translation.
fn affine_matrix(linear: mat3x3f, translation: vec3f) -> mat4x4f {
    let t1 = vec4f(translation, 1.0);
    return mat4x4f(vec4f(linear[0], 0.0), vec4f(linear[1], 0.0), vec4f(linear[2], 0.0), t1);
}

// The matrix that scales each axis.
fn scale_matrix(factors: vec3f) -> mat3x3f {
    let t1 = vec3f(factors.x, 0.0, 0.0);
    return mat3x3f(t1, vec3f(0.0, factors.y, 0.0), vec3f(0.0, 0.0, factors.z));
}

// Transforms a point by a homogeneous matrix, and divides by w.
//
// Where w is 0 the result is zero.
fn matrix_transform_point(m: mat4x4f, p: vec3f) -> vec3f {
    let image = m * vec4f(p, 1.0);
    return select(image.xyz / image.w, vec3f(0.0), image.w == 0.0);
}

// Transforms a vector by a homogeneous matrix, without its translation.
fn matrix_transform_direction(m: mat4x4f, v: vec3f) -> vec3f {
    return (m * vec4f(v, 0.0)).xyz;
}

// The unit normal of a surface that m has transformed, also under stretching and mirroring.
//
// It is zero for a zero normal, or if m collapses the surface.
fn matrix_transform_normal(m: mat4x4f, normal: vec3f) -> vec3f {
    let x = m[0].xyz;
    let y = m[1].xyz;
    let z = m[2].xyz;
    let t1 = cross(y, z);
    let turned = mat3x3f(t1, cross(z, x), cross(x, y)) * normalize_vec3(normal);
    return normalize_vec3(select(turned, -turned, dot(x, t1) < 0.0));
}

// The matrix that turns counter-clockwise by angle.
fn rotation_2d(angle: f32) -> mat2x2f {
    let c = cos(angle);
    let s = sin(angle);
    return mat2x2f(vec2f(c, s), vec2f(-s, c));
}

// v, turned counter-clockwise by angle.
fn rotate_2d(v: vec2f, angle: f32) -> vec2f {
    return rotation_2d(angle) * v;
}

// The turn by angle, counter-clockwise seen from the tip of axis. A zero axis gives no turn.
fn quat_from_axis_angle(axis: vec3f, angle: f32) -> vec4f {
    let t1 = angle / 2.0;
    let turn = vec4f(normalize_vec3(axis) * sin(t1), cos(t1));
    return select(turn, vec4f(0.0, 0.0, 0.0, 1.0), dot(axis, axis) == 0.0);
}

// q at length 1. The zero quaternion gives (0, 0, 0, 1).
fn quat_normalize(q: vec4f) -> vec4f {
    return normalize_or_vec4(q, vec4f(0.0, 0.0, 0.0, 1.0));
}

// The Hamilton product: the rotation that does first, then second.
fn quat_multiply(second: vec4f, first: vec4f) -> vec4f {
    let a = second.xyz;
    let b = first.xyz;
    return vec4f(second.w * b + first.w * a + cross(a, b), second.w * first.w - dot(a, b));
}

// The opposite rotation, at length 1.
fn quat_inverse(q: vec4f) -> vec4f {
    return quat_normalize(vec4f(-q.xyz, q.w));
}

// v, turned by q.
fn quat_rotate(q: vec4f, v: vec3f) -> vec3f {
    let t1 = dot(q, q);
    let sideways = cross(q.xyz * select(2.0 / t1, 0.0, t1 == 0.0), v);
    return v + q.w * sideways + cross(q.xyz, sideways);
}

// The rotation matrix of a quaternion.
fn quat_to_matrix(q: vec4f) -> mat3x3f {
    let t1 = quat_rotate(q, vec3f(1.0, 0.0, 0.0));
    let t2 = quat_rotate(q, vec3f(0.0, 1.0, 0.0));
    return mat3x3f(t1, t2, quat_rotate(q, vec3f(0.0, 0.0, 1.0)));
}

// The matrix that turns by angle about axis. A zero axis gives the identity.
fn rotation_3d(axis: vec3f, angle: f32) -> mat3x3f {
    return quat_to_matrix(quat_from_axis_angle(axis, angle));
}

// Turns from q0 to q1 at a steady rate, the short way. The result has length 1.
fn slerp(q0: vec4f, q1: vec4f, t: f32) -> vec4f {
    let start = quat_normalize(q0);
    let sk_target = quat_normalize(q1);
    let end = select(sk_target, -sk_target, dot(start, sk_target) < 0.0);
    let arc = angle_between_vec4(start, end);
    let along_arc = start * sin((1.0 - t) * arc) + end * sin(t * arc);
    return quat_normalize(select(along_arc, lerp_vec4(start, end, t), arc < 1e-5));
}

struct AxisAngle {
    axis: vec3f,
    angle: f32,
}

// The unit axis, and the angle from 0 to pi. With no turn the axis is +y.
fn quat_to_axis_angle(q: vec4f) -> AxisAngle {
    let short = select(q, -q, q.w < 0.0);
    return AxisAngle(normalize_or_vec3(short.xyz, vec3f(0.0, 1.0, 0.0)), 2.0 * sk_atan2(length(short.xyz), short.w));
}

// The angle of the shortest turn from one rotation to the other.
fn quat_angle(a: vec4f, b: vec4f) -> f32 {
    let quat_to_axis_angle_of = quat_to_axis_angle(quat_multiply(quat_normalize(b), quat_inverse(a)));
    return quat_to_axis_angle_of.angle;
}

// The shortest turn from a to b: a half turn if they are opposite, and none if one is zero.
fn quat_between(a: vec3f, b: vec3f) -> vec4f {
    let u = normalize_vec3(a);
    let v = normalize_vec3(b);
    let axis = normalize_or_vec3(cross(u, u + v), orthonormal_basis(u)[0]);
    return quat_from_axis_angle(axis, angle_between_vec3(u, v));
}

// The quaternion of a rotation matrix. The zero matrix gives no rotation.
fn quat_from_matrix(m: mat3x3f) -> vec4f {
    let xx = m[0][0];
    let yy = m[1][1];
    let zz = m[2][2];
    let xy = m[1][0] + m[0][1];
    let yz = m[2][1] + m[1][2];
    let zx = m[0][2] + m[2][0];
    let spin = vec3f(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]);
    let t1 = 1.0 + xx;
    let t2 = 1.0 - xx;
    let by_x = vec4f(t1 - yy - zz, xy, zx, spin.x);
    let t3 = select(vec4f(spin, t1 + yy + zz), vec4f(zx, yz, t2 - yy + zz, spin.z), xx < -yy);
    let t4 = select(t3, select(vec4f(xy, t2 + yy - zz, yz, spin.y), by_x, xx > yy), zz < 0.0);
    return quat_normalize(t4);
}

// The rotation by Euler angles about the fixed x, then y, then z axis: SciPy's "xyz".
fn quat_from_euler(angles: vec3f) -> vec4f {
    let t1 = angles.x / 2.0;
    let x = vec4f(vec3f(1.0, 0.0, 0.0) * sin(t1), cos(t1));
    let t2 = angles.y / 2.0;
    let y = vec4f(vec3f(0.0, 1.0, 0.0) * sin(t2), cos(t2));
    let t3 = angles.z / 2.0;
    let z = vec4f(vec3f(0.0, 0.0, 1.0) * sin(t3), cos(t3));
    return quat_multiply(z, quat_multiply(y, x));
}

// The angles for `quat_from_euler`, with y within a quarter turn. In gimbal lock, z is 0.
fn quat_to_euler(q: vec4f) -> vec3f {
    let t1 = quat_normalize(q);
    let x = t1.x;
    let y = t1.y;
    let z = t1.z;
    let w = t1.w;
    let of_sum = vec2f(w - y, x + z);
    let of_difference = vec2f(w + y, x - z);
    let half_sum = to_polar(of_sum);
    let half_difference = to_polar(of_difference);
    let a = select(half_sum.y, half_difference.y, half_sum.x < 1e-7);
    let b = select(half_difference.y, half_sum.y, half_difference.x < 1e-7);
    let pitch = 2.0 * sk_atan2(half_difference.x, half_sum.x) - 1.5707964;
    return vec3f(wrap_angle(a + b), pitch, wrap_angle(a - b));
}

// Yaw about y, then pitch about the new x, then roll about the new z: SciPy's "YXZ".
fn quat_from_yaw_pitch_roll(angles: vec3f) -> vec4f {
    return quat_from_euler(angles.zyx).yzxw;
}

// The angles for `quat_from_yaw_pitch_roll`. Looking straight up or down, yaw is 0.
fn quat_to_yaw_pitch_roll(q: vec4f) -> vec3f {
    return quat_to_euler(q.zxyw).zyx;
}

// The rotation that points -z along forward, with +y toward up.
//
// A zero forward is -z. Where forward lies along up, +x stays as near to +x as it can.
// Defaults: up = (0, 1, 0).
fn look_axes(forward: vec3f, up: vec3f) -> mat3x3f {
    let back = normalize_or_vec3(-forward, vec3f(0.0, 0.0, 1.0));
    let side = cross(normalize_vec3(up), back);
    let spare = normalize_or_vec3(reject_vec3(vec3f(1.0, 0.0, 0.0), back), vec3f(0.0, 0.0, 1.0));
    let right = normalize_vec3(reject_vec3(select(side, spare, length(side) < 1e-6), back));
    return mat3x3f(right, cross(back, right), back);
}

// `look_axes`, as a quaternion.
// Defaults: up = (0, 1, 0).
fn look_rotation(forward: vec3f, up: vec3f) -> vec4f {
    return quat_from_matrix(look_axes(forward, up));
}

// A local point in the parent's space. The columns of axes are the frame's unit axes.
fn transform_point_vec2(position: vec2f, axes: mat2x2f, scale: f32, p: vec2f) -> vec2f {
    return position + axes * p * scale;
}

// A local point in the parent's space. The columns of axes are the frame's unit axes.
fn transform_point_vec3(position: vec3f, axes: mat3x3f, scale: f32, p: vec3f) -> vec3f {
    return position + axes * p * scale;
}

// A local point in the parent's space. The columns of axes are the frame's unit axes.
fn transform_point_vec4(position: vec4f, axes: mat4x4f, scale: f32, p: vec4f) -> vec4f {
    return position + axes * p * scale;
}

// A local direction in the parent's space.
fn transform_direction_vec2(axes: mat2x2f, v: vec2f) -> vec2f {
    return axes * v;
}

// A local direction in the parent's space.
fn transform_direction_vec3(axes: mat3x3f, v: vec3f) -> vec3f {
    return axes * v;
}

// A local direction in the parent's space.
fn transform_direction_vec4(axes: mat4x4f, v: vec4f) -> vec4f {
    return axes * v;
}

// A point of the parent's space in local space. With scale 0 the result is the origin.
fn inverse_transform_point_vec2(position: vec2f, axes: mat2x2f, scale: f32, p: vec2f) -> vec2f {
    return select((p - position) * axes / scale, vec2f(0.0), scale == 0.0);
}

// A point of the parent's space in local space. With scale 0 the result is the origin.
fn inverse_transform_point_vec3(position: vec3f, axes: mat3x3f, scale: f32, p: vec3f) -> vec3f {
    return select((p - position) * axes / scale, vec3f(0.0), scale == 0.0);
}

// A point of the parent's space in local space. With scale 0 the result is the origin.
fn inverse_transform_point_vec4(position: vec4f, axes: mat4x4f, scale: f32, p: vec4f) -> vec4f {
    return select((p - position) * axes / scale, vec4f(0.0), scale == 0.0);
}

// A direction of the parent's space in local space.
fn inverse_transform_direction_vec2(axes: mat2x2f, v: vec2f) -> vec2f {
    return v * axes;
}

// A direction of the parent's space in local space.
fn inverse_transform_direction_vec3(axes: mat3x3f, v: vec3f) -> vec3f {
    return v * axes;
}

// A direction of the parent's space in local space.
fn inverse_transform_direction_vec4(axes: mat4x4f, v: vec4f) -> vec4f {
    return v * axes;
}

// A local normal in the parent's space, at length 1. A zero normal stays zero.
fn transform_normal_vec2(axes: mat2x2f, scale: f32, normal: vec2f) -> vec2f {
    return normalize_vec2(axes * normal) * select(1.0, -1.0, scale < 0.0);
}

// A local normal in the parent's space, at length 1. A zero normal stays zero.
fn transform_normal_vec3(axes: mat3x3f, scale: f32, normal: vec3f) -> vec3f {
    return normalize_vec3(axes * normal) * select(1.0, -1.0, scale < 0.0);
}

// A local normal in the parent's space, at length 1. A zero normal stays zero.
fn transform_normal_vec4(axes: mat4x4f, scale: f32, normal: vec4f) -> vec4f {
    return normalize_vec4(axes * normal) * select(1.0, -1.0, scale < 0.0);
}

// The homogeneous matrix of a 2D or 3D frame.
fn frame_matrix_vec2(position: vec2f, axes: mat2x2f, scale: f32) -> mat3x3f {
    let t1 = vec3f(axes[0] * scale, 0.0);
    return mat3x3f(t1, vec3f(axes[1] * scale, 0.0), vec3f(position, 1.0));
}

// The homogeneous matrix of a 2D or 3D frame.
fn frame_matrix_vec3(position: vec3f, axes: mat3x3f, scale: f32) -> mat4x4f {
    let t1 = vec4f(axes[0] * scale, 0.0);
    let t2 = vec4f(axes[1] * scale, 0.0);
    return mat4x4f(t1, t2, vec4f(axes[2] * scale, 0.0), vec4f(position, 1.0));
}

// The view matrix, from the world to a camera that looks along its -z. See `look_axes`.
// Defaults: up = (0, 1, 0).
fn look_at(eye: vec3f, sk_target: vec3f, up: vec3f) -> mat4x4f {
    let axes = look_axes(sk_target - eye, up);
    return affine_matrix(transpose(axes), -eye * axes);
}

// The projection for a vertical field of view. An axis with no extent collapses to 0.
fn perspective(fov: f32, aspect: f32, near: f32, far: f32) -> mat4x4f {
    let t1 = fov / 2.0;
    let t2 = sin(t1);
    let zoom = select(cos(t1) / t2, 0.0, t2 == 0.0);
    let t3 = near - far;
    let per_depth = select(1.0 / t3, 0.0, t3 == 0.0);
    let x = vec4f(select(zoom / aspect, 0.0, aspect == 0.0), 0.0, 0.0, 0.0);
    let y = vec4f(0.0, zoom, 0.0, 0.0);
    let t4 = vec4f(0.0, 0.0, 2.0 * near * far * per_depth, 0.0);
    return mat4x4f(x, y, vec4f(0.0, 0.0, (near + far) * per_depth, -1.0), t4);
}

// The projection of a box in front of the camera. An axis with no extent collapses to 0.
fn orthographic(left: f32, right: f32, bottom: f32, top: f32, near: f32, far: f32) -> mat4x4f {
    let lo = vec3f(left, bottom, -near);
    let hi = vec3f(right, top, -far);
    let t1 = hi - lo;
    let per_size = select(1.0 / t1, vec3f(0.0), t1 == vec3f(0.0));
    return affine_matrix(scale_matrix(2.0 * per_size), -(lo + hi) * per_size);
}

struct ScreenPoint {
    pixel: vec2f,
    depth: f32,
    in_front: bool,
}

// The pixel and depth at which a point appears.
//
// A point in the plane of the eye gives the screen's centre, with in_front false.
fn world_to_screen(p: vec3f, view_projection: mat4x4f, size: vec2f) -> ScreenPoint {
    let clip = view_projection * vec4f(p, 1.0);
    let unit = select(clip.xyz / clip.w, vec3f(0.0), clip.w == 0.0) * vec3f(0.5, -0.5, 0.5) + 0.5;
    return ScreenPoint(unit.xy * size, unit.z, clip.w > 0.0);
}

struct Ray {
    origin: vec3f,
    direction: vec3f,
}

// The ray through a pixel, from the near plane. A singular matrix gives a zero ray.
fn screen_to_ray(pixel: vec2f, view_projection: mat4x4f, size: vec2f) -> Ray {
    let t1 = 2.0 * select(pixel / size, vec2f(0.0), size == vec2f(0.0)) - 1.0;
    let clip = t1 * vec2f(1.0, -1.0);
    let undo = inverse_mat4(view_projection);
    let origin = matrix_transform_point(undo, vec3f(clip, -1.0));
    let deeper = undo[2];
    return Ray(origin, normalize_vec3(deeper.xyz - origin * deeper.w));
}

struct PlaneHit {
    hit: bool,
    point: vec2f,
}

// Where a ray meets a plane.
//
// A ray that is parallel to the plane or points away from it misses, and gives its own origin.
fn intersect_plane_vec2(origin: vec2f, direction: vec2f, point: vec2f, normal: vec2f) -> PlaneHit {
    let approach = dot(direction, normal);
    let along = select(dot(point - origin, normal) / approach, 0.0, approach == 0.0);
    let hit = approach != 0.0 && along >= 0.0;
    return PlaneHit(hit, origin + direction * select(0.0, along, hit));
}

struct PlaneHit2 {
    hit: bool,
    point: vec3f,
}

// Where a ray meets a plane.
//
// A ray that is parallel to the plane or points away from it misses, and gives its own origin.
fn intersect_plane_vec3(origin: vec3f, direction: vec3f, point: vec3f, normal: vec3f) -> PlaneHit2 {
    let approach = dot(direction, normal);
    let along = select(dot(point - origin, normal) / approach, 0.0, approach == 0.0);
    let hit = approach != 0.0 && along >= 0.0;
    return PlaneHit2(hit, origin + direction * select(0.0, along, hit));
}

struct PlaneHit3 {
    hit: bool,
    point: vec4f,
}

// Where a ray meets a plane.
//
// A ray that is parallel to the plane or points away from it misses, and gives its own origin.
fn intersect_plane_vec4(origin: vec4f, direction: vec4f, point: vec4f, normal: vec4f) -> PlaneHit3 {
    let approach = dot(direction, normal);
    let along = select(dot(point - origin, normal) / approach, 0.0, approach == 0.0);
    let hit = approach != 0.0 && along >= 0.0;
    return PlaneHit3(hit, origin + direction * select(0.0, along, hit));
}

// The point of a plane that lies under a pixel. See `intersect_plane`.
fn screen_to_plane(pixel: vec2f, view_projection: mat4x4f, size: vec2f, point: vec3f, normal: vec3f) -> PlaneHit2 {
    let screen_to_ray_of = screen_to_ray(pixel, view_projection, size);
    return intersect_plane_vec3(screen_to_ray_of.origin, screen_to_ray_of.direction, point, normal);
}

// Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line.
fn srgb_to_linear(color: f32) -> f32 {
    return select(pow((color + 0.055) / 1.055, 2.4), color / 12.92, color <= 0.04045);
}

// Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line.
fn srgb_to_linear_vec2(color: vec2f) -> vec2f {
    let t1 = pow((color + 0.055) / 1.055, vec2f(2.4));
    return select(t1, color / 12.92, color <= vec2f(0.04045));
}

// Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line.
fn srgb_to_linear_vec3(color: vec3f) -> vec3f {
    let t1 = pow((color + 0.055) / 1.055, vec3f(2.4));
    return select(t1, color / 12.92, color <= vec3f(0.04045));
}

// Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line.
fn srgb_to_linear_vec4(color: vec4f) -> vec4f {
    let t1 = pow((color + 0.055) / 1.055, vec4f(2.4));
    return select(t1, color / 12.92, color <= vec4f(0.04045));
}

// Encodes linear light as sRGB. Below 0 the curve continues as a straight line.
fn linear_to_srgb(color: f32) -> f32 {
    return select(1.055 * pow(color, 0.41666666) - 0.055, color * 12.92, color <= 0.0031308);
}

// Encodes linear light as sRGB. Below 0 the curve continues as a straight line.
fn linear_to_srgb_vec2(color: vec2f) -> vec2f {
    let t1 = 1.055 * pow(color, vec2f(0.41666666)) - 0.055;
    return select(t1, color * 12.92, color <= vec2f(0.0031308));
}

// Encodes linear light as sRGB. Below 0 the curve continues as a straight line.
fn linear_to_srgb_vec3(color: vec3f) -> vec3f {
    let t1 = 1.055 * pow(color, vec3f(0.41666666)) - 0.055;
    return select(t1, color * 12.92, color <= vec3f(0.0031308));
}

// Encodes linear light as sRGB. Below 0 the curve continues as a straight line.
fn linear_to_srgb_vec4(color: vec4f) -> vec4f {
    let t1 = 1.055 * pow(color, vec4f(0.41666666)) - 0.055;
    return select(t1, color * 12.92, color <= vec4f(0.0031308));
}

// The relative luminance of an sRGB colour, from 0 to 1.
fn luminance(color: vec3f) -> f32 {
    return dot(srgb_to_linear_vec3(color), vec3f(0.2126, 0.7152, 0.0722));
}

// Hue in turns, saturation and value. Grey has hue 0, and black saturation 0.
fn rgb_to_hsv(color: vec3f) -> vec3f {
    let r = color.x;
    let g = color.y;
    let b = color.z;
    let value = max(max(r, g), b);
    let chroma = value - min(min(r, g), b);
    let t1 = select(r - g + 4.0 * chroma, b - r + 2.0 * chroma, value == g);
    let sixths = select(t1, g - b, value == r);
    let t2 = 6.0 * chroma;
    let t3 = fract(select(sixths / t2, 0.0, t2 == 0.0));
    return vec3f(t3, select(chroma / value, 0.0, value == 0.0), value);
}

// The colour with this hue in turns, saturation and value. The hue wraps around.
fn hsv_to_rgb(hsv: vec3f) -> vec3f {
    let turns_away = abs(fract(hsv.x - vec3f(0.0, 0.33333334, 0.6666667) + 0.5) - 0.5);
    return hsv.z * (1.0 - hsv.y * clamp(6.0 * turns_away - 1.0, vec3f(0.0), vec3f(1.0)));
}

// An sRGB colour in OKLab, a perceptually uniform space: lightness and two colour axes.
fn rgb_to_oklab(color: vec3f) -> vec3f {
    let t1 = mat3x3f(0.41222146, 0.2119035, 0.08830246, 0.53633255, 0.6806995, 0.28171885, 0.051445995, 0.10739696, 0.6299787);
    let cones = t1 * srgb_to_linear_vec3(color);
    let t2 = mat3x3f(0.21045426, 1.9779985, 0.025904037, 0.7936178, -2.4285922, 0.78277177, -0.004072047, 0.4505937, -0.80867577);
    return t2 * (sign(cones) * pow(abs(cones), vec3f(0.33333334)));
}

// An OKLab colour in sRGB. A colour out of gamut has channels outside 0 to 1.
fn oklab_to_rgb(lab: vec3f) -> vec3f {
    let t1 = mat3x3f(1.0, 1.0, 1.0, 0.39633778, -0.105561346, -0.089484185, 0.21580376, -0.06385417, -1.2914855);
    let roots = t1 * lab;
    let t2 = mat3x3f(4.0767417, -1.268438, -0.0041960864, -3.3077116, 2.6097574, -0.7034186, 0.23096994, -0.34131938, 1.7076147);
    return linear_to_srgb_vec3(t2 * (roots * roots * roots));
}

// Blends two sRGB colours in OKLab. t and the result are clamped from 0 to 1.
fn lerp_oklab(a: vec3f, b: vec3f, t: f32) -> vec3f {
    let t1 = oklab_to_rgb(lerp_clamped_vec3(rgb_to_oklab(a), rgb_to_oklab(b), t));
    return clamp(t1, vec3f(0.0), vec3f(1.0));
}

// A colour with a cosine wave in each channel.
//
// Frequency and phase are in turns, and the defaults give a rainbow.
// Defaults: middle = (0.5, 0.5, 0.5), swing = (0.5, 0.5, 0.5), frequency = (1, 1, 1), phase = (0, 0.6666666666666666, 0.3333333333333333).
fn cosine_palette(t: f32, middle: vec3f, swing: vec3f, frequency: vec3f, phase: vec3f) -> vec3f {
    return middle + swing * cos(6.2831855 * (frequency * t + phase));
}

// top composited over bottom, with straight alpha. Where both are clear the result is zero.
fn alpha_blend(top: vec4f, bottom: vec4f) -> vec4f {
    let showing = bottom.w * (1.0 - top.w);
    let alpha = top.w + showing;
    let t1 = select((top.xyz * top.w + bottom.xyz * showing) / alpha, vec3f(0.0), alpha == 0.0);
    return vec4f(t1, alpha);
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
fn sample_gradient_3(stops: array<vec4f, 3>, t: f32) -> vec3f {
    var color = stops[0].xyz;
    for (var i = 0; i < 2; i++) {
        let start = stops[i];
        let t1 = clamp(i + 1, 0, 2);
        let end = stops[t1];
        let t2 = select(inverse_lerp_clamped(start.w, end.w, t), 1.0, t >= end.w);
        color = lerp_vec3(color, end.xyz, t2);
    }
    return color;
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
fn sample_gradient_4(stops: array<vec4f, 4>, t: f32) -> vec3f {
    var color = stops[0].xyz;
    for (var i = 0; i < 3; i++) {
        let start = stops[i];
        let t1 = clamp(i + 1, 0, 3);
        let end = stops[t1];
        let t2 = select(inverse_lerp_clamped(start.w, end.w, t), 1.0, t >= end.w);
        color = lerp_vec3(color, end.xyz, t2);
    }
    return color;
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
fn sample_gradient_5(stops: array<vec4f, 5>, t: f32) -> vec3f {
    var color = stops[0].xyz;
    for (var i = 0; i < 4; i++) {
        let start = stops[i];
        let t1 = clamp(i + 1, 0, 4);
        let end = stops[t1];
        let t2 = select(inverse_lerp_clamped(start.w, end.w, t), 1.0, t >= end.w);
        color = lerp_vec3(color, end.xyz, t2);
    }
    return color;
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
fn sample_gradient_6(stops: array<vec4f, 6>, t: f32) -> vec3f {
    var color = stops[0].xyz;
    for (var i = 0; i < 5; i++) {
        let start = stops[i];
        let t1 = clamp(i + 1, 0, 5);
        let end = stops[t1];
        let t2 = select(inverse_lerp_clamped(start.w, end.w, t), 1.0, t >= end.w);
        color = lerp_vec3(color, end.xyz, t2);
    }
    return color;
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
fn sample_gradient_7(stops: array<vec4f, 7>, t: f32) -> vec3f {
    var color = stops[0].xyz;
    for (var i = 0; i < 6; i++) {
        let start = stops[i];
        let t1 = clamp(i + 1, 0, 6);
        let end = stops[t1];
        let t2 = select(inverse_lerp_clamped(start.w, end.w, t), 1.0, t >= end.w);
        color = lerp_vec3(color, end.xyz, t2);
    }
    return color;
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
fn sample_gradient_8(stops: array<vec4f, 8>, t: f32) -> vec3f {
    var color = stops[0].xyz;
    for (var i = 0; i < 7; i++) {
        let start = stops[i];
        let t1 = clamp(i + 1, 0, 7);
        let end = stops[t1];
        let t2 = select(inverse_lerp_clamped(start.w, end.w, t), 1.0, t >= end.w);
        color = lerp_vec3(color, end.xyz, t2);
    }
    return color;
}

// Scrambles 32 bits, one to one, with Chris Wellons's lowbias32 constants.
fn hash_uint(x: u32) -> u32 {
    let seeded = x + 0x9E3779B9u;
    let once = (seeded ^ (seeded >> 16u)) * 0x7FEB352Du;
    let twice = (once ^ (once >> 15u)) * 0x846CA68Bu;
    return twice ^ (twice >> 16u);
}

// 32 pseudorandom bits for a cell of a 2D grid.
fn hash_2d(cell: vec2i) -> u32 {
    let t1 = vec2u(cell);
    return hash_uint(hash_uint(t1.x) ^ t1.y);
}

// 32 pseudorandom bits for a cell of a 3D grid.
fn hash_3d(cell: vec3i) -> u32 {
    let t1 = vec3u(cell);
    return hash_uint(hash_uint(hash_uint(t1.x) ^ t1.y) ^ t1.z);
}

// A number from 0 up to 1, from the top 24 bits. It is exact in float32.
fn hash_to_float(bits: u32) -> f32 {
    return f32(i32(bits >> 8u)) * 5.9604645e-8;
}

// Smooth noise from -1 to 1, with a random value at each integer lattice point.
fn value_noise_vec2(p: vec2f) -> f32 {
    let t1 = floor(p);
    let t2 = p - t1;
    let t3 = vec2u(vec2i(t1 - floor(p / 16777216.0) * 16777216.0));
    let t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    let t5 = hash_uint(t3.x & 0xFFFFFFu);
    let t6 = t3.y & 0xFFFFFFu;
    let t7 = (t3.y + 1u) & 0xFFFFFFu;
    let t8 = hash_to_float(hash_uint(t5 ^ t6));
    let t9 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    let t10 = hash_to_float(hash_uint(t9 ^ t6));
    let t11 = lerp(t8, hash_to_float(hash_uint(t5 ^ t7)), t4.y);
    let t12 = 2.0 * lerp(t11, lerp(t10, hash_to_float(hash_uint(t9 ^ t7)), t4.y), t4.x);
    return clamp(t12 - 1.0, -1.0, 1.0);
}

// Smooth noise from -1 to 1, with a random value at each integer lattice point.
fn value_noise_vec3(p: vec3f) -> f32 {
    let t1 = floor(p);
    let t2 = p - t1;
    let t3 = vec3u(vec3i(t1 - floor(p / 16777216.0) * 16777216.0));
    let t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    let t5 = hash_uint(t3.x & 0xFFFFFFu);
    let t6 = t3.y & 0xFFFFFFu;
    let t7 = hash_uint(t5 ^ t6);
    let t8 = t3.z & 0xFFFFFFu;
    let t9 = (t3.z + 1u) & 0xFFFFFFu;
    let t10 = hash_to_float(hash_uint(t7 ^ t8));
    let t11 = (t3.y + 1u) & 0xFFFFFFu;
    let t12 = hash_uint(t5 ^ t11);
    let t13 = hash_to_float(hash_uint(t12 ^ t8));
    let t14 = lerp(t10, hash_to_float(hash_uint(t7 ^ t9)), t4.z);
    let t15 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    let t16 = hash_uint(t15 ^ t6);
    let t17 = hash_to_float(hash_uint(t16 ^ t8));
    let t18 = hash_uint(t15 ^ t11);
    let t19 = hash_to_float(hash_uint(t18 ^ t8));
    let t20 = lerp(t17, hash_to_float(hash_uint(t16 ^ t9)), t4.z);
    let t21 = lerp(t14, lerp(t13, hash_to_float(hash_uint(t12 ^ t9)), t4.z), t4.y);
    let t22 = lerp(t20, lerp(t19, hash_to_float(hash_uint(t18 ^ t9)), t4.z), t4.y);
    return clamp(2.0 * lerp(t21, t22, t4.x) - 1.0, -1.0, 1.0);
}

// Smooth noise from -1 to 1, with a random value at each integer lattice point.
fn value_noise_vec4(p: vec4f) -> f32 {
    let t1 = floor(p);
    let t2 = p - t1;
    let t3 = vec4u(vec4i(t1 - floor(p / 16777216.0) * 16777216.0));
    let t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    let t5 = hash_uint(t3.x & 0xFFFFFFu);
    let t6 = t3.y & 0xFFFFFFu;
    let t7 = hash_uint(t5 ^ t6);
    let t8 = t3.z & 0xFFFFFFu;
    let t9 = hash_uint(t7 ^ t8);
    let t10 = t3.w & 0xFFFFFFu;
    let t11 = (t3.w + 1u) & 0xFFFFFFu;
    let t12 = hash_to_float(hash_uint(t9 ^ t10));
    let t13 = (t3.z + 1u) & 0xFFFFFFu;
    let t14 = hash_uint(t7 ^ t13);
    let t15 = hash_to_float(hash_uint(t14 ^ t10));
    let t16 = lerp(t12, hash_to_float(hash_uint(t9 ^ t11)), t4.w);
    let t17 = (t3.y + 1u) & 0xFFFFFFu;
    let t18 = hash_uint(t5 ^ t17);
    let t19 = hash_uint(t18 ^ t8);
    let t20 = hash_to_float(hash_uint(t19 ^ t10));
    let t21 = hash_uint(t18 ^ t13);
    let t22 = hash_to_float(hash_uint(t21 ^ t10));
    let t23 = lerp(t20, hash_to_float(hash_uint(t19 ^ t11)), t4.w);
    let t24 = lerp(t16, lerp(t15, hash_to_float(hash_uint(t14 ^ t11)), t4.w), t4.z);
    let t25 = lerp(t23, lerp(t22, hash_to_float(hash_uint(t21 ^ t11)), t4.w), t4.z);
    let t26 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    let t27 = hash_uint(t26 ^ t6);
    let t28 = hash_uint(t27 ^ t8);
    let t29 = hash_to_float(hash_uint(t28 ^ t10));
    let t30 = hash_uint(t27 ^ t13);
    let t31 = hash_to_float(hash_uint(t30 ^ t10));
    let t32 = lerp(t29, hash_to_float(hash_uint(t28 ^ t11)), t4.w);
    let t33 = hash_uint(t26 ^ t17);
    let t34 = hash_uint(t33 ^ t8);
    let t35 = hash_to_float(hash_uint(t34 ^ t10));
    let t36 = hash_uint(t33 ^ t13);
    let t37 = hash_to_float(hash_uint(t36 ^ t10));
    let t38 = lerp(t35, hash_to_float(hash_uint(t34 ^ t11)), t4.w);
    let t39 = lerp(t32, lerp(t31, hash_to_float(hash_uint(t30 ^ t11)), t4.w), t4.z);
    let t40 = lerp(t38, lerp(t37, hash_to_float(hash_uint(t36 ^ t11)), t4.w), t4.z);
    let t41 = 2.0 * lerp(lerp(t24, t25, t4.y), lerp(t39, t40, t4.y), t4.x) - 1.0;
    return clamp(t41, -1.0, 1.0);
}

// Smooth noise from -1 to 1, after Perlin.
//
// At each integer lattice point it is 0, with a random gradient.
fn gradient_noise_vec2(p: vec2f) -> f32 {
    let t1 = floor(p);
    let t2 = p - t1;
    let t3 = vec2u(vec2i(t1 - floor(p / 16777216.0) * 16777216.0));
    let t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    let t5 = hash_uint(t3.x & 0xFFFFFFu);
    let t6 = t3.y & 0xFFFFFFu;
    let t7 = hash_uint(t5 ^ t6);
    let t8 = (t3.y + 1u) & 0xFFFFFFu;
    let t9 = hash_uint(t5 ^ t8);
    let t10 = vec2f(vec2i(i32(t9 & 255u), i32((t9 >> 8u) & 255u))) / 127.5 - 1.0;
    let t11 = dot(vec2f(vec2i(i32(t7 & 255u), i32((t7 >> 8u) & 255u))) / 127.5 - 1.0, t2);
    let t12 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    let t13 = hash_uint(t12 ^ t6);
    let t14 = vec2f(vec2i(i32(t13 & 255u), i32((t13 >> 8u) & 255u))) / 127.5 - 1.0;
    let t15 = hash_uint(t12 ^ t8);
    let t16 = vec2f(vec2i(i32(t15 & 255u), i32((t15 >> 8u) & 255u))) / 127.5 - 1.0;
    let t17 = lerp(dot(t14, t2 - vec2f(1.0, 0.0)), dot(t16, t2 - 1.0), t4.y);
    let t18 = lerp(lerp(t11, dot(t10, t2 - vec2f(0.0, 1.0)), t4.y), t17, t4.x);
    return clamp(t18, -1.0, 1.0);
}

// Smooth noise from -1 to 1, after Perlin.
//
// At each integer lattice point it is 0, with a random gradient.
fn gradient_noise_vec3(p: vec3f) -> f32 {
    let t1 = floor(p);
    let t2 = p - t1;
    let t3 = vec3u(vec3i(t1 - floor(p / 16777216.0) * 16777216.0));
    let t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    let t5 = hash_uint(t3.x & 0xFFFFFFu);
    let t6 = t3.y & 0xFFFFFFu;
    let t7 = hash_uint(t5 ^ t6);
    let t8 = t3.z & 0xFFFFFFu;
    let t9 = hash_uint(t7 ^ t8);
    let t10 = vec3f(vec3i(i32(t9 & 255u), i32((t9 >> 8u) & 255u), i32((t9 >> 16u) & 255u)));
    let t11 = (t3.z + 1u) & 0xFFFFFFu;
    let t12 = hash_uint(t7 ^ t11);
    let t13 = vec3f(vec3i(i32(t12 & 255u), i32((t12 >> 8u) & 255u), i32((t12 >> 16u) & 255u)));
    let t14 = dot(t13 / 127.5 - 1.0, t2 - vec3f(0.0, 0.0, 1.0));
    let t15 = (t3.y + 1u) & 0xFFFFFFu;
    let t16 = hash_uint(t5 ^ t15);
    let t17 = hash_uint(t16 ^ t8);
    let t18 = vec3f(vec3i(i32(t17 & 255u), i32((t17 >> 8u) & 255u), i32((t17 >> 16u) & 255u)));
    let t19 = hash_uint(t16 ^ t11);
    let t20 = vec3f(vec3i(i32(t19 & 255u), i32((t19 >> 8u) & 255u), i32((t19 >> 16u) & 255u)));
    let t21 = dot(t18 / 127.5 - 1.0, t2 - vec3f(0.0, 1.0, 0.0));
    let t22 = lerp(t21, dot(t20 / 127.5 - 1.0, t2 - vec3f(0.0, 1.0, 1.0)), t4.z);
    let t23 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    let t24 = hash_uint(t23 ^ t6);
    let t25 = hash_uint(t24 ^ t8);
    let t26 = vec3f(vec3i(i32(t25 & 255u), i32((t25 >> 8u) & 255u), i32((t25 >> 16u) & 255u)));
    let t27 = hash_uint(t24 ^ t11);
    let t28 = vec3f(vec3i(i32(t27 & 255u), i32((t27 >> 8u) & 255u), i32((t27 >> 16u) & 255u)));
    let t29 = dot(t26 / 127.5 - 1.0, t2 - vec3f(1.0, 0.0, 0.0));
    let t30 = hash_uint(t23 ^ t15);
    let t31 = hash_uint(t30 ^ t8);
    let t32 = vec3f(vec3i(i32(t31 & 255u), i32((t31 >> 8u) & 255u), i32((t31 >> 16u) & 255u)));
    let t33 = hash_uint(t30 ^ t11);
    let t34 = vec3f(vec3i(i32(t33 & 255u), i32((t33 >> 8u) & 255u), i32((t33 >> 16u) & 255u)));
    let t35 = dot(t32 / 127.5 - 1.0, t2 - vec3f(1.0, 1.0, 0.0));
    let t36 = lerp(t29, dot(t28 / 127.5 - 1.0, t2 - vec3f(1.0, 0.0, 1.0)), t4.z);
    let t37 = lerp(t36, lerp(t35, dot(t34 / 127.5 - 1.0, t2 - 1.0), t4.z), t4.y);
    let t38 = lerp(lerp(lerp(dot(t10 / 127.5 - 1.0, t2), t14, t4.z), t22, t4.y), t37, t4.x);
    return clamp(t38 * 0.6666667, -1.0, 1.0);
}

// Smooth noise from -1 to 1, after Perlin.
//
// At each integer lattice point it is 0, with a random gradient.
fn gradient_noise_vec4(p: vec4f) -> f32 {
    let t1 = floor(p);
    let t2 = p - t1;
    let t3 = vec4u(vec4i(t1 - floor(p / 16777216.0) * 16777216.0));
    let t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    let t5 = hash_uint(t3.x & 0xFFFFFFu);
    let t6 = t3.y & 0xFFFFFFu;
    let t7 = hash_uint(t5 ^ t6);
    let t8 = t3.z & 0xFFFFFFu;
    let t9 = hash_uint(t7 ^ t8);
    let t10 = t3.w & 0xFFFFFFu;
    let t11 = hash_uint(t9 ^ t10);
    let t12 = i32((t11 >> 16u) & 255u);
    let t13 = vec4i(i32(t11 & 255u), i32((t11 >> 8u) & 255u), t12, i32((t11 >> 24u) & 255u));
    let t14 = (t3.w + 1u) & 0xFFFFFFu;
    let t15 = hash_uint(t9 ^ t14);
    let t16 = i32((t15 >> 16u) & 255u);
    let t17 = vec4i(i32(t15 & 255u), i32((t15 >> 8u) & 255u), t16, i32((t15 >> 24u) & 255u));
    let t18 = dot(vec4f(t17) / 127.5 - 1.0, t2 - vec4f(0.0, 0.0, 0.0, 1.0));
    let t19 = (t3.z + 1u) & 0xFFFFFFu;
    let t20 = hash_uint(t7 ^ t19);
    let t21 = hash_uint(t20 ^ t10);
    let t22 = i32((t21 >> 16u) & 255u);
    let t23 = vec4i(i32(t21 & 255u), i32((t21 >> 8u) & 255u), t22, i32((t21 >> 24u) & 255u));
    let t24 = hash_uint(t20 ^ t14);
    let t25 = i32((t24 >> 16u) & 255u);
    let t26 = vec4i(i32(t24 & 255u), i32((t24 >> 8u) & 255u), t25, i32((t24 >> 24u) & 255u));
    let t27 = dot(vec4f(t23) / 127.5 - 1.0, t2 - vec4f(0.0, 0.0, 1.0, 0.0));
    let t28 = lerp(t27, dot(vec4f(t26) / 127.5 - 1.0, t2 - vec4f(0.0, 0.0, 1.0, 1.0)), t4.w);
    let t29 = (t3.y + 1u) & 0xFFFFFFu;
    let t30 = hash_uint(t5 ^ t29);
    let t31 = hash_uint(t30 ^ t8);
    let t32 = hash_uint(t31 ^ t10);
    let t33 = i32((t32 >> 16u) & 255u);
    let t34 = vec4i(i32(t32 & 255u), i32((t32 >> 8u) & 255u), t33, i32((t32 >> 24u) & 255u));
    let t35 = hash_uint(t31 ^ t14);
    let t36 = i32((t35 >> 16u) & 255u);
    let t37 = vec4i(i32(t35 & 255u), i32((t35 >> 8u) & 255u), t36, i32((t35 >> 24u) & 255u));
    let t38 = dot(vec4f(t34) / 127.5 - 1.0, t2 - vec4f(0.0, 1.0, 0.0, 0.0));
    let t39 = hash_uint(t30 ^ t19);
    let t40 = hash_uint(t39 ^ t10);
    let t41 = i32((t40 >> 16u) & 255u);
    let t42 = vec4i(i32(t40 & 255u), i32((t40 >> 8u) & 255u), t41, i32((t40 >> 24u) & 255u));
    let t43 = hash_uint(t39 ^ t14);
    let t44 = i32((t43 >> 16u) & 255u);
    let t45 = vec4i(i32(t43 & 255u), i32((t43 >> 8u) & 255u), t44, i32((t43 >> 24u) & 255u));
    let t46 = dot(vec4f(t42) / 127.5 - 1.0, t2 - vec4f(0.0, 1.0, 1.0, 0.0));
    let t47 = lerp(t38, dot(vec4f(t37) / 127.5 - 1.0, t2 - vec4f(0.0, 1.0, 0.0, 1.0)), t4.w);
    let t48 = lerp(t46, dot(vec4f(t45) / 127.5 - 1.0, t2 - vec4f(0.0, 1.0, 1.0, 1.0)), t4.w);
    let t49 = lerp(lerp(dot(vec4f(t13) / 127.5 - 1.0, t2), t18, t4.w), t28, t4.z);
    let t50 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    let t51 = hash_uint(t50 ^ t6);
    let t52 = hash_uint(t51 ^ t8);
    let t53 = hash_uint(t52 ^ t10);
    let t54 = i32((t53 >> 16u) & 255u);
    let t55 = vec4i(i32(t53 & 255u), i32((t53 >> 8u) & 255u), t54, i32((t53 >> 24u) & 255u));
    let t56 = hash_uint(t52 ^ t14);
    let t57 = i32((t56 >> 16u) & 255u);
    let t58 = vec4i(i32(t56 & 255u), i32((t56 >> 8u) & 255u), t57, i32((t56 >> 24u) & 255u));
    let t59 = dot(vec4f(t55) / 127.5 - 1.0, t2 - vec4f(1.0, 0.0, 0.0, 0.0));
    let t60 = hash_uint(t51 ^ t19);
    let t61 = hash_uint(t60 ^ t10);
    let t62 = i32((t61 >> 16u) & 255u);
    let t63 = vec4i(i32(t61 & 255u), i32((t61 >> 8u) & 255u), t62, i32((t61 >> 24u) & 255u));
    let t64 = hash_uint(t60 ^ t14);
    let t65 = i32((t64 >> 16u) & 255u);
    let t66 = vec4i(i32(t64 & 255u), i32((t64 >> 8u) & 255u), t65, i32((t64 >> 24u) & 255u));
    let t67 = dot(vec4f(t63) / 127.5 - 1.0, t2 - vec4f(1.0, 0.0, 1.0, 0.0));
    let t68 = lerp(t59, dot(vec4f(t58) / 127.5 - 1.0, t2 - vec4f(1.0, 0.0, 0.0, 1.0)), t4.w);
    let t69 = lerp(t67, dot(vec4f(t66) / 127.5 - 1.0, t2 - vec4f(1.0, 0.0, 1.0, 1.0)), t4.w);
    let t70 = hash_uint(t50 ^ t29);
    let t71 = hash_uint(t70 ^ t8);
    let t72 = hash_uint(t71 ^ t10);
    let t73 = i32((t72 >> 16u) & 255u);
    let t74 = vec4i(i32(t72 & 255u), i32((t72 >> 8u) & 255u), t73, i32((t72 >> 24u) & 255u));
    let t75 = hash_uint(t71 ^ t14);
    let t76 = i32((t75 >> 16u) & 255u);
    let t77 = vec4i(i32(t75 & 255u), i32((t75 >> 8u) & 255u), t76, i32((t75 >> 24u) & 255u));
    let t78 = dot(vec4f(t74) / 127.5 - 1.0, t2 - vec4f(1.0, 1.0, 0.0, 0.0));
    let t79 = hash_uint(t70 ^ t19);
    let t80 = hash_uint(t79 ^ t10);
    let t81 = i32((t80 >> 16u) & 255u);
    let t82 = vec4i(i32(t80 & 255u), i32((t80 >> 8u) & 255u), t81, i32((t80 >> 24u) & 255u));
    let t83 = hash_uint(t79 ^ t14);
    let t84 = i32((t83 >> 16u) & 255u);
    let t85 = vec4i(i32(t83 & 255u), i32((t83 >> 8u) & 255u), t84, i32((t83 >> 24u) & 255u));
    let t86 = dot(vec4f(t82) / 127.5 - 1.0, t2 - vec4f(1.0, 1.0, 1.0, 0.0));
    let t87 = lerp(t78, dot(vec4f(t77) / 127.5 - 1.0, t2 - vec4f(1.0, 1.0, 0.0, 1.0)), t4.w);
    let t88 = lerp(t87, lerp(t86, dot(vec4f(t85) / 127.5 - 1.0, t2 - 1.0), t4.w), t4.z);
    let t89 = lerp(t49, lerp(t47, t48, t4.z), t4.y);
    return clamp(lerp(t89, lerp(lerp(t68, t69, t4.z), t88, t4.y), t4.x) * 0.5, -1.0, 1.0);
}

// Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.
//
// Each octave multiplies the frequency by lacunarity, and the amplitude by gain.
// Defaults: octaves = 5, lacunarity = 2, gain = 0.5.
fn fbm_vec2(p: vec2f, octaves: i32, lacunarity: f32, gain: f32) -> f32 {
    let t1 = min(octaves, 32);
    var total = 0.0;
    var weights = 0.0;
    var frequency = 1.0;
    var weight = 1.0;
    for (var i = 0; i < t1; i++) {
        let octave = gradient_noise_vec2(p * frequency + 17.31 * f32(i));
        let finer = clamp(frequency * lacunarity, -1e9, 1e9);
        let weaker = clamp(weight * gain, -1e9, 1e9);
        total += weight * octave;
        weights += abs(weight);
        frequency = finer;
        weight = weaker;
    }
    return select(total / weights, 0.0, weights == 0.0);
}

// Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.
//
// Each octave multiplies the frequency by lacunarity, and the amplitude by gain.
// Defaults: octaves = 5, lacunarity = 2, gain = 0.5.
fn fbm_vec3(p: vec3f, octaves: i32, lacunarity: f32, gain: f32) -> f32 {
    let t1 = min(octaves, 32);
    var total = 0.0;
    var weights = 0.0;
    var frequency = 1.0;
    var weight = 1.0;
    for (var i = 0; i < t1; i++) {
        let octave = gradient_noise_vec3(p * frequency + 17.31 * f32(i));
        let finer = clamp(frequency * lacunarity, -1e9, 1e9);
        let weaker = clamp(weight * gain, -1e9, 1e9);
        total += weight * octave;
        weights += abs(weight);
        frequency = finer;
        weight = weaker;
    }
    return select(total / weights, 0.0, weights == 0.0);
}

// Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.
//
// Each octave multiplies the frequency by lacunarity, and the amplitude by gain.
// Defaults: octaves = 5, lacunarity = 2, gain = 0.5.
fn fbm_vec4(p: vec4f, octaves: i32, lacunarity: f32, gain: f32) -> f32 {
    let t1 = min(octaves, 32);
    var total = 0.0;
    var weights = 0.0;
    var frequency = 1.0;
    var weight = 1.0;
    for (var i = 0; i < t1; i++) {
        let octave = gradient_noise_vec4(p * frequency + 17.31 * f32(i));
        let finer = clamp(frequency * lacunarity, -1e9, 1e9);
        let weaker = clamp(weight * gain, -1e9, 1e9);
        total += weight * octave;
        weights += abs(weight);
        frequency = finer;
        weight = weaker;
    }
    return select(total / weights, 0.0, weights == 0.0);
}

// The arc length for each radian of a circle with this radius.
//
// With curvature 0 it is radius.
fn curved_sine(radius: f32, curvature: f32) -> f32 {
    let rate = sqrt(abs(curvature));
    let angle = rate * radius;
    let bent = select(sk_sinh(clamp(angle, -40.0, 40.0)), sin(angle), curvature > 0.0);
    return select(bent / rate, radius, curvature == 0.0);
}

// A circle's circumference on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).
//
// A radius past the far pole starts over.
// Defaults: curvature = 0.
fn circle_circumference(radius: f32, curvature: f32) -> f32 {
    return 6.2831855 * abs(curved_sine(radius, curvature));
}

// A circle's area on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).
//
// It stays accurate for a small radius.
// Defaults: curvature = 0.
fn circle_area(radius: f32, curvature: f32) -> f32 {
    let t1 = curved_sine(radius / 2.0, curvature);
    return 12.566371 * (t1 * t1);
}

// The length of the shortest arc from a to b on the unit sphere. With a zero vector it is 0.
fn spherical_distance(a: vec3f, b: vec3f) -> f32 {
    return angle_between_vec3(a, b);
}

// The point a fraction t along the shortest arc from a to b.
//
// Between opposite points it follows one fixed arc.
fn spherical_geodesic(a: vec3f, b: vec3f, t: f32) -> vec3f {
    let quat_to_axis_angle_of = quat_to_axis_angle(quat_between(a, b));
    let axis = quat_to_axis_angle_of.axis;
    let angle = quat_to_axis_angle_of.angle;
    return quat_rotate(quat_from_axis_angle(axis, angle * t), normalize_vec3(a));
}

// The area of a triangle on the unit sphere, by Van Oosterom and Strackee's formula.
//
// Where corners coincide it is 0.
fn spherical_triangle_area(a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let u = normalize_vec3(a);
    let v = normalize_vec3(b);
    let w = normalize_vec3(c);
    let t1 = 1.0 + dot(u, v) + dot(v, w) + dot(w, u);
    return 2.0 * sk_atan2(abs(dot(u, cross(v - u, w - u))), t1);
}

// Moves p by the hyperbolic translation that takes the disk's centre to offset.
//
// It preserves distances, and -offset undoes it.
fn poincare_translate(p: vec2f, offset: vec2f) -> vec2f {
    let z = clamp_length_vec2(p, 0.999999);
    let a = clamp_length_vec2(offset, 0.999999);
    let total = z + a;
    let real = 1.0 + dot(a, z);
    let imaginary = cross_2d(a, z);
    let quotient = total * real + vec2f(total.y, -total.x) * imaginary;
    let t1 = real * real + imaginary * imaginary;
    return select(quotient / t1, vec2f(0.0), t1 == 0.0);
}

// The hyperbolic distance between two points of the Poincare disk.
fn hyperbolic_distance(a: vec2f, b: vec2f) -> f32 {
    let u = clamp_length_vec2(a, 0.999999);
    let v = clamp_length_vec2(b, 0.999999);
    let t1 = sk_asinh(distance(u, v) / sqrt(max((1.0 - dot(u, u)) * (1.0 - dot(v, v)), 0.0)));
    return 2.0 * t1;
}

// The point a fraction t along the geodesic from a to b. Where a == b the result is a.
fn hyperbolic_geodesic(a: vec2f, b: vec2f, t: f32) -> vec2f {
    let heading = normalize_vec2(poincare_translate(b, -a));
    return poincare_translate(heading * sk_tanh(t * hyperbolic_distance(a, b) / 2.0), a);
}

// The area of a hyperbolic triangle, which is below pi. Where corners coincide it is 0.
fn hyperbolic_triangle_area(a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let u = poincare_translate(b, -a);
    let v = poincare_translate(c, -a);
    return 2.0 * sk_atan2(abs(cross_2d(u, v)), 1.0 - dot(u, v));
}

// A point of the Poincare disk in the Klein disk, where geodesics are straight.
fn poincare_to_klein(p: vec2f) -> vec2f {
    let z = clamp_length_vec2(p, 0.999999);
    return 2.0 * z / (1.0 + dot(z, z));
}

// A point of the Klein disk in the Poincare disk. One beyond the rim counts as on it.
fn klein_to_poincare(p: vec2f) -> vec2f {
    let z = clamp_length_vec2(p, 1.0);
    return z / (1.0 + sqrt(max(1.0 - dot(z, z), 0.0)));
}

// A point of the Poincare disk on the hyperboloid z * z - x * x - y * y = 1.
fn poincare_to_hyperboloid(p: vec2f) -> vec3f {
    let z = clamp_length_vec2(p, 0.999999);
    let t1 = dot(z, z);
    return vec3f(2.0 * z, 1.0 + t1) / (1.0 - t1);
}

// A point of the hyperboloid in the Poincare disk. The lower sheet counts as the upper one.
fn hyperboloid_to_poincare(p: vec3f) -> vec2f {
    return p.xy / (1.0 + abs(p.z));
}

// A point of the Poincare disk in the upper half plane. The centre goes to (0, 1).
fn poincare_to_half_plane(p: vec2f) -> vec2f {
    let z = clamp_length_vec2(p, 0.999999);
    let t1 = 1.0 - z.y;
    return vec2f(2.0 * z.x, 1.0 - dot(z, z)) / (z.x * z.x + t1 * t1);
}

// A point of the upper half plane in the Poincare disk. The lower half counts as the upper.
fn half_plane_to_poincare(p: vec2f) -> vec2f {
    let t1 = 1.0 + abs(p.y);
    return vec2f(2.0 * p.x, dot(p, p) - 1.0) / (p.x * p.x + t1 * t1);
}

struct Tile {
    point: vec2f,
    crossings: i32,
    edge_distance: f32,
}

// Folds a point into the central tile of the {p, q} tiling: p-gons, q at each corner.
//
// Where (p - 2)(q - 2) is 4 or less there is no such tiling, and the whole disk is one tile.
fn hyperbolic_tiling(point: vec2f, p: i32, q: i32) -> Tile {
    let half_side = 3.1415927 / f32(max(p, 3));
    let half_corner = 3.1415927 / f32(max(q, 3));
    let t1 = cos(half_corner);
    let t2 = sin(half_side);
    let excess = t1 * t1 - t2 * t2;
    let center = select(1.0, t1 / sqrt(max(excess, 0.0)), excess > 1e-6);
    let radius_squared = center * center - 1.0;
    let t3 = clamp_length_vec2(point, 0.999999);
    let t4 = -2.0 * half_side;
    let t5 = 2.0 * half_side;
    let start = rotate_2d(t3, t4 * round(sk_atan2(t3.y, t3.x) / t5));
    var z = start;
    var crossings = 0;
    for (var i = 0; i < 40; i++) {
        let t6 = vec2f(center, 0.0);
        let away = z - t6;
        let t7 = dot(away, away);
        if t7 - radius_squared >= 0.0 { break; }
        let t8 = away * (radius_squared / t7) + t6;
        z = rotate_2d(t8, t4 * round(sk_atan2(t8.y, t8.x) / t5));
        crossings = i + 1;
    }
    let t9 = z - vec2f(center, 0.0);
    let t10 = sqrt(max(radius_squared, 0.0)) * (1.0 - dot(z, z));
    return Tile(z, crossings, sk_asinh(select((dot(t9, t9) - radius_squared) / t10, 0.0, t10 == 0.0)));
}

struct Edge {
    gap: f32,
    side: f32,
}

// p's distance to the segment from a to b, and its side: negative on the left.
//
// Where a == b the side is positive.
fn edge_from(p: vec2f, a: vec2f, b: vec2f) -> Edge {
    let size = distance(a, b);
    let unit = normalize_or_vec2(b - a, vec2f(1.0, 0.0));
    let t1 = p - a;
    let side = cross_2d(t1, unit);
    let along = dot(t1, unit);
    let beyond = max(-along, along - size);
    let gap = select(abs(side), length(vec2f(side, beyond)), beyond > 0.0);
    return Edge(gap, select(1.0, side, size > 0.0));
}

// Adds the edge from a to b to a polygon's running (distance, sign) at p.
//
// The sign follows the even-odd rule: it flips if the edge crosses the ray from p toward +x.
fn add_edge(outline: vec2f, p: vec2f, a: vec2f, b: vec2f) -> vec2f {
    let t1 = a.x < b.x;
    let start = select(a, b, t1);
    let end = select(b, a, t1);
    let edge_from_of = edge_from(p, start, end);
    let gap = edge_from_of.gap;
    let side = edge_from_of.side;
    let crosses = (a.y <= p.y) != (b.y <= p.y) && (side < 0.0) == (end.y > start.y);
    return vec2f(min(outline.x, gap), select(outline.y, -outline.y, crosses));
}

// The unit vector at this angle clockwise of +y. The angle is clamped from 0 to pi.
fn from_top(angle: f32) -> vec2f {
    let limited = clamp(angle, 0.0, 3.1415927);
    return vec2f(sin(limited), cos(limited));
}

// Folds p by count-fold rotational and mirror symmetry.
//
// The result lies within pi / count clockwise of +y.
fn fold_polar(p: vec2f, count: i32) -> vec2f {
    let step = 6.2831855 / f32(count);
    let t1 = rotate_2d(p, step * round(sk_atan2(p.x, p.y) / step));
    return vec2f(abs(t1.x), t1.y);
}

// The signed distance to the convex hull of two balls, one of which may contain the other.
fn tapered_distance_vec2(p: vec2f, a: vec2f, b: vec2f, radius_a: f32, radius_b: f32) -> f32 {
    let size = distance(a, b);
    let shrink = radius_a - radius_b;
    let t1 = p - a;
    let t2 = b - a;
    let along = projection_factor_vec2(t1, t2);
    let aside = length(t1 - t2 * along);
    let slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    let t3 = clamp(along - aside * shrink / slant, 0.0, 1.0);
    let t = select(select(0.0, 1.0, shrink < 0.0), t3, slant > 0.0);
    return length(t1 - t2 * t) - (radius_a - shrink * t);
}

// The signed distance to the convex hull of two balls, one of which may contain the other.
fn tapered_distance_vec3(p: vec3f, a: vec3f, b: vec3f, radius_a: f32, radius_b: f32) -> f32 {
    let size = distance(a, b);
    let shrink = radius_a - radius_b;
    let t1 = p - a;
    let t2 = b - a;
    let along = projection_factor_vec3(t1, t2);
    let aside = length(t1 - t2 * along);
    let slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    let t3 = clamp(along - aside * shrink / slant, 0.0, 1.0);
    let t = select(select(0.0, 1.0, shrink < 0.0), t3, slant > 0.0);
    return length(t1 - t2 * t) - (radius_a - shrink * t);
}

// The signed distance to the convex hull of two balls, one of which may contain the other.
fn tapered_distance_vec4(p: vec4f, a: vec4f, b: vec4f, radius_a: f32, radius_b: f32) -> f32 {
    let size = distance(a, b);
    let shrink = radius_a - radius_b;
    let t1 = p - a;
    let t2 = b - a;
    let along = projection_factor_vec4(t1, t2);
    let aside = length(t1 - t2 * along);
    let slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    let t3 = clamp(along - aside * shrink / slant, 0.0, 1.0);
    let t = select(select(0.0, 1.0, shrink < 0.0), t3, slant > 0.0);
    return length(t1 - t2 * t) - (radius_a - shrink * t);
}

// The signed distance to an ellipse or ellipsoid, as the farthest of its tangent planes.
fn ellipse_distance_vec2(p: vec2f, radii: vec2f) -> f32 {
    let t1 = abs(p);
    let t2 = max(t1, radii);
    let scale = max(max(t2.x, t2.y), 1e-30);
    let q = max(t1 / scale, vec2f(1e-15));
    let r = radii / scale;
    let t3 = r * r;
    let excess = t3 - min(t3.x, t3.y);
    let t4 = r * q;
    let t5 = t4 - excess;
    let first = max(max(t5.x, t5.y), 1e-30);
    var s = first;
    var step = 1.0;
    for (var i = 0; i < 48; i++) {
        if step <= 1e-6 * s { break; }
        let t6 = s + excess;
        let unit = t4 / t6;
        let size = length(unit);
        let t7 = dot(unit, unit / t6);
        let rise = max(select((size - 1.0) * size * size / t7, 0.0, t7 == 0.0), 0.0);
        s += rise;
        step = rise;
    }
    let normal = normalize_vec2(q * (s / (s + excess)));
    return dot(t1, normal) - length(radii * normal);
}

// The signed distance to an ellipse or ellipsoid, as the farthest of its tangent planes.
fn ellipse_distance_vec3(p: vec3f, radii: vec3f) -> f32 {
    let t1 = abs(p);
    let t2 = max(t1, radii);
    let scale = max(max(max(t2.x, t2.y), t2.z), 1e-30);
    let q = max(t1 / scale, vec3f(1e-15));
    let r = radii / scale;
    let t3 = r * r;
    let excess = t3 - min(min(t3.x, t3.y), t3.z);
    let t4 = r * q;
    let t5 = t4 - excess;
    let first = max(max(max(t5.x, t5.y), t5.z), 1e-30);
    var s = first;
    var step = 1.0;
    for (var i = 0; i < 48; i++) {
        if step <= 1e-6 * s { break; }
        let t6 = s + excess;
        let unit = t4 / t6;
        let size = length(unit);
        let t7 = dot(unit, unit / t6);
        let rise = max(select((size - 1.0) * size * size / t7, 0.0, t7 == 0.0), 0.0);
        s += rise;
        step = rise;
    }
    let normal = normalize_vec3(q * (s / (s + excess)));
    return dot(t1, normal) - length(radii * normal);
}

// The signed distance to an ellipse or ellipsoid, as the farthest of its tangent planes.
fn ellipse_distance_vec4(p: vec4f, radii: vec4f) -> f32 {
    let t1 = abs(p);
    let t2 = max(t1, radii);
    let scale = max(max(max(max(t2.x, t2.y), t2.z), t2.w), 1e-30);
    let q = max(t1 / scale, vec4f(1e-15));
    let r = radii / scale;
    let t3 = r * r;
    let excess = t3 - min(min(min(t3.x, t3.y), t3.z), t3.w);
    let t4 = r * q;
    let t5 = t4 - excess;
    let first = max(max(max(max(t5.x, t5.y), t5.z), t5.w), 1e-30);
    var s = first;
    var step = 1.0;
    for (var i = 0; i < 48; i++) {
        if step <= 1e-6 * s { break; }
        let t6 = s + excess;
        let unit = t4 / t6;
        let size = length(unit);
        let t7 = dot(unit, unit / t6);
        let rise = max(select((size - 1.0) * size * size / t7, 0.0, t7 == 0.0), 0.0);
        s += rise;
        step = rise;
    }
    let normal = normalize_vec4(q * (s / (s + excess)));
    return dot(t1, normal) - length(radii * normal);
}

// A disc about the origin. With radius 0 it is a point.
fn sd_circle(p: vec2f, radius: f32) -> f32 {
    return length(p) - radius;
}

// An ellipse with these semi-axes. With one of them 0 it is a segment.
fn sd_ellipse(p: vec2f, radii: vec2f) -> f32 {
    return ellipse_distance_vec2(p, radii);
}

// A band of this full thickness along a circle. Too thick for a hole, it is a disc.
fn sd_ring(p: vec2f, radius: f32, thickness: f32) -> f32 {
    let outward = length(p) - radius;
    return select(outward, abs(outward), thickness < 2.0 * radius) - thickness / 2.0;
}

// The convex hull of two discs.
//
// If one disc contains the other, the shape is the larger disc.
fn sd_uneven_capsule(p: vec2f, a: vec2f, b: vec2f, radius_a: f32, radius_b: f32) -> f32 {
    return tapered_distance_vec2(p, a, b, radius_a, radius_b);
}

// The part of a ring within half_angle of +y, with flat ends.
//
// From pi on it is the whole ring.
fn sd_ring_sector(p: vec2f, radius: f32, half_angle: f32, thickness: f32) -> f32 {
    let end = from_top(half_angle);
    let t1 = thickness / 2.0;
    let inner = max(radius - t1, 0.0);
    let outer = radius + t1;
    let band = sd_ring(p, radius, thickness);
    let t2 = abs(p.x);
    let edge_from_of = edge_from(vec2f(t2, p.y), end * inner, end * outer);
    let is_within = select(t2 * end.y - p.y * end.x, edge_from_of.side, thickness > 0.0) < 0.0;
    let t3 = min(edge_from_of.gap, select(edge_from_of.gap, abs(band), is_within));
    return select(band, select(t3, -t3, is_within && band < 0.0), half_angle < 3.1415927);
}

// The part of a disc within half_angle of +y. At 0 it is a segment, and from pi on a disc.
fn sd_pie(p: vec2f, radius: f32, half_angle: f32) -> f32 {
    return sd_ring_sector(p, radius / 2.0, half_angle, radius);
}

// The part of a circle within half_angle of +y, with round ends.
//
// From pi on it is the whole circle.
// Defaults: thickness = 0.
fn sd_arc(p: vec2f, radius: f32, half_angle: f32, thickness: f32) -> f32 {
    let end = from_top(half_angle);
    let is_within = normalize_or_vec2(p, vec2f(0.0, 1.0)).y >= end.y;
    let t1 = distance(vec2f(abs(p.x), p.y), end * radius);
    let gap = select(t1, abs(length(p) - radius), is_within);
    return gap - thickness / 2.0;
}

// The part of a disc above this height.
//
// At a height of radius or more it is the topmost point.
fn sd_cut_disk(p: vec2f, radius: f32, height: f32) -> f32 {
    let level = min(max(height, -radius), radius);
    let corner = vec2f(sqrt(max(radius * radius - level * level, 0.0)), level);
    let rim = length(p) - radius;
    let edge_from_of = edge_from(vec2f(abs(p.x), p.y), vec2f(-corner.x, level), corner);
    let chord = edge_from_of.gap;
    let is_under_arc = normalize_or_vec2(p, vec2f(0.0, 1.0)).y * radius >= level;
    let t1 = min(chord, select(chord, abs(rim), is_under_arc));
    return select(t1, -t1, rim < 0.0 && p.y > level);
}

// The lens where discs at x = -offset and offset overlap. The offset is at most the radius.
fn sd_vesica(p: vec2f, radius: f32, offset: f32) -> f32 {
    let q = abs(p);
    let shift = min(offset, radius);
    let tip = sqrt(max(radius * radius - shift * shift, 0.0));
    let is_past_tip = (q.y - tip) * shift > q.x * tip;
    let t1 = distance(q, vec2f(-shift, 0.0)) - radius;
    return select(t1, distance(q, vec2f(0.0, tip)), is_past_tip);
}

// A disc minus another at x = offset. If all would be cut, its leftmost point stays.
fn sd_moon(p: vec2f, radius: f32, cut_radius: f32, offset: f32) -> f32 {
    let q = vec2f(p.x, abs(p.y));
    let cut = min(cut_radius, radius + offset);
    let from_cut = q - vec2f(offset, 0.0);
    let t1 = radius * radius;
    let t2 = max((t1 - cut * cut + offset * offset) / max(2.0 * offset, 1e-18), -radius);
    let x = min(t2, radius);
    let to_tip = distance(q, vec2f(x, sqrt(max(t1 - x * x, 0.0))));
    let outer = length(q) - radius;
    let inner = cut - length(from_cut);
    let to_outer = select(to_tip, abs(outer), normalize_or_vec2(q, vec2f(-1.0, 0.0)).x * radius <= x);
    let t3 = normalize_or_vec2(from_cut, vec2f(-1.0, 0.0)).x * cut <= x - offset;
    let to_inner = select(to_tip, abs(inner), t3);
    let t4 = min(to_outer, to_inner);
    return select(t4, -t4, outer < 0.0 && inner < 0.0);
}

// Half a disc under a pointed arch with a round tip.
//
// With a tip_radius of radius or more it is a disc.
fn sd_egg(p: vec2f, radius: f32, tip_radius: f32) -> f32 {
    let tip = min(tip_radius, radius);
    let core = radius - tip;
    return select(sd_vesica(p, 2.0 * core, core), length(p) - core, p.y < 0.0) - tip;
}

// A heart made of a tilted square and two lobes, with its tip at y = -size.
//
// With size 0 it is a point.
fn sd_heart(p: vec2f, size: f32) -> f32 {
    let q = vec2f(abs(p.x), p.y);
    let edge_from_of = edge_from(q, vec2f(0.0, -size), vec2f(size, 0.0));
    let gap = edge_from_of.gap;
    let side = edge_from_of.side;
    let t1 = min(gap, distance(q, vec2f(0.0, size)));
    let lobe = distance(q, vec2f(size / 2.0)) - size * 0.70710677;
    return select(select(t1, -t1, side < 0.0), lobe, q.x + q.y > size);
}

// Half a disc on walls that reach down to y = -depth. With radius 0 it is a segment.
fn sd_tunnel(p: vec2f, radius: f32, depth: f32) -> f32 {
    let t1 = vec2f(select(abs(p.x), length(p), p.y > 0.0) - radius, -depth - p.y);
    return corner_distance_vec2(t1);
}

// Half a ring on legs that reach down to y = -depth. The thickness stops where they touch.
fn sd_horseshoe(p: vec2f, radius: f32, depth: f32, thickness: f32) -> f32 {
    let t1 = abs(select(abs(p.x), length(p), p.y > 0.0) - radius);
    let across = t1 - min(thickness / 2.0, radius);
    return corner_distance_vec2(vec2f(across, -depth - p.y));
}

// Four points on the axes, joined by hollow quarter circles. With radius 0 it is a point.
fn sd_sparkle(p: vec2f, radius: f32) -> f32 {
    let q = abs(p);
    let from_tip = vec2f(max(q.x, q.y) - radius, min(q.x, q.y));
    return select(length(from_tip), radius - length(q - radius), from_tip.x < 0.0);
}

// A regular polygon with half a disc on each side, reaching to radius. One petal points up.
fn sd_flower(p: vec2f, radius: f32, petals: i32) -> f32 {
    let q = fold_polar(p, petals);
    let corner = from_top(3.1415927 / f32(petals));
    let notch = corner * radius / (corner.x + corner.y);
    let t1 = distance(q, vec2f(0.0, notch.y)) - notch.x;
    return select(-distance(q, notch), t1, q.y >= notch.y);
}

// A rectangle, turned about its centre. The corner radius is at most the smaller half size.
// Defaults: center = (0, 0), angle = 0, corner_radius = 0.
fn sd_rectangle(p: vec2f, half_size: vec2f, center: vec2f, angle: f32, corner_radius: f32) -> f32 {
    let radius = min(corner_radius, min(half_size.x, half_size.y));
    let local = (p - center) * rotation_2d(angle);
    return corner_distance_vec2(abs(local) - (half_size - radius)) - radius;
}

// A rectangle from a to b, of this full width. Where a == b its axis is +x.
fn sd_oriented_rectangle(p: vec2f, a: vec2f, b: vec2f, thickness: f32) -> f32 {
    let axis = normalize_or_vec2(b - a, vec2f(1.0, 0.0));
    let offset = p - (a + b) / 2.0;
    let local = vec2f(dot(axis, offset), cross_2d(axis, offset));
    return corner_distance_vec2(abs(local) - vec2f(distance(a, b), thickness) / 2.0);
}

// A rectangle with a radius for each corner, counter-clockwise from the top right.
//
// Each radius is at most the smaller half size.
fn sd_rounded_rectangle(p: vec2f, half_size: vec2f, corner_radii: vec4f) -> f32 {
    let pair = select(corner_radii.xy, corner_radii.wz, p.y < 0.0);
    let radius = min(select(pair.x, pair.y, p.x < 0.0), min(half_size.x, half_size.y));
    return corner_distance_vec2(abs(p) - (half_size - radius)) - radius;
}

// A rectangle with chamfer cut from each side at the corners, up to the smaller half size.
fn sd_chamfered_rectangle(p: vec2f, half_size: vec2f, chamfer: f32) -> f32 {
    let w = half_size.x;
    let h = half_size.y;
    let cut = min(chamfer, min(w, h));
    let t1 = abs(p);
    let t2 = vec2f(w, h - cut);
    let t3 = vec2f(w - cut, h);
    let t4 = add_edge(add_edge(vec2f(1e18, 1.0), t1, vec2f(w, -h), t2), t1, t2, t3);
    let t5 = add_edge(t4, t1, t3, vec2f(0.0, h));
    return t5.x * t5.y;
}

// A diamond with its corners on the axes. With a size of 0 it is a segment.
fn sd_rhombus(p: vec2f, half_size: vec2f) -> f32 {
    let t1 = vec2f(half_size.x, 0.0);
    let t2 = add_edge(vec2f(1e18, 1.0), abs(p), t1, vec2f(0.0, half_size.y));
    return t2.x * t2.y;
}

// A trapezoid that is symmetric about y, with a level bottom and top.
//
// With a width of 0 it is a triangle.
fn sd_trapezoid(p: vec2f, bottom_half_width: f32, top_half_width: f32, half_height: f32) -> f32 {
    let bottom = vec2f(bottom_half_width, -half_height);
    let top = vec2f(top_half_width, half_height);
    let t1 = vec2f(abs(p.x), p.y);
    let t2 = add_edge(vec2f(1e18, 1.0), t1, vec2f(0.0, -half_height), bottom);
    let t3 = add_edge(add_edge(t2, t1, bottom, top), t1, top, vec2f(0.0, half_height));
    return t3.x * t3.y;
}

// A triangle with its base at y = -half_height and its tip above.
//
// With a size of 0 it is a segment.
fn sd_isosceles_triangle(p: vec2f, half_width: f32, half_height: f32) -> f32 {
    let base = vec2f(half_width, -half_height);
    let t1 = vec2f(abs(p.x), p.y);
    let t2 = add_edge(vec2f(1e18, 1.0), t1, vec2f(0.0, -half_height), base);
    let t3 = add_edge(t2, t1, base, vec2f(0.0, half_height));
    return t3.x * t3.y;
}

// A rectangle whose top is moved right by skew, and its bottom left. It may be flat.
fn sd_parallelogram(p: vec2f, half_size: vec2f, skew: f32) -> f32 {
    let right = half_size + vec2f(skew, 0.0);
    let left = vec2f(skew - half_size.x, half_size.y);
    let t1 = add_edge(add_edge(vec2f(1e18, 1.0), p, right, left), p, left, -right);
    let t2 = add_edge(add_edge(t1, p, -right, -left), p, -left, right);
    return t2.x * t2.y;
}

// Any triangle, in either winding. With its corners in line it is a segment.
fn sd_triangle(p: vec2f, a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let t1 = add_edge(add_edge(add_edge(vec2f(1e18, 1.0), p, a, b), p, b, c), p, c, a);
    return t1.x * t1.y;
}

// A cross of two bars of this full width. At its thickest it is a square.
fn sd_plus(p: vec2f, half_size: f32, thickness: f32) -> f32 {
    let q = abs(p);
    let half = min(thickness / 2.0, half_size);
    let folded = vec2f(max(q.x, q.y), min(q.x, q.y));
    let t1 = max(-distance(folded, vec2f(half)), folded.x - half_size);
    let to_arm = corner_distance_vec2(folded - vec2f(half_size, half));
    return select(to_arm, t1, folded.x < half);
}

// An arrow from a to b, with a head this long and wide. A short one is all head.
fn sd_arrow(p: vec2f, a: vec2f, b: vec2f, thickness: f32, head_size: f32) -> f32 {
    let axis = normalize_or_vec2(b - a, vec2f(1.0, 0.0));
    let size = distance(a, b);
    let t1 = p - a;
    let local = vec2f(abs(cross_2d(axis, t1)), dot(axis, t1));
    let head = min(head_size, size);
    let shaft = min(thickness, head) / 2.0;
    let neck = size - head;
    let t2 = vec2f(shaft, 0.0);
    let t3 = vec2f(shaft, neck);
    let t4 = vec2f(head / 2.0, neck);
    let t5 = add_edge(add_edge(vec2f(1e18, 1.0), local, vec2f(0.0), t2), local, t2, t3);
    let t6 = add_edge(add_edge(t5, local, t3, t4), local, t4, vec2f(0.0, size));
    return t6.x * t6.y;
}

// A solid flight that climbs from the origin toward +x. With a size of 0 it is a segment.
fn sd_stairs(p: vec2f, step_size: vec2f, steps: i32) -> f32 {
    let t1 = f32(steps);
    let top = step_size * t1;
    let last = steps - 1;
    let nearer = floor(projection_factor_vec2(p, step_size) - 0.5);
    let t2 = max(nearer, 0.0);
    let t3 = f32(last);
    let t4 = step_size * (min(t2, t3) + vec2f(0.0, 1.0));
    let t5 = max(nearer + 1.0, 0.0);
    let t6 = step_size * (min(t5, t3) + vec2f(0.0, 1.0));
    let t7 = corner_distance_vec2(max(vec2f(t4.x, 0.0) - p, p - vec2f(top.x, t4.y)));
    let t8 = corner_distance_vec2(max(vec2f(t6.x, 0.0) - p, p - vec2f(top.x, t6.y)));
    let t9 = step_size * (min(0.0, t3) + vec2f(0.0, 1.0));
    let t10 = step_size * (f32(min(max(last, 0), last)) + vec2f(0.0, 1.0));
    let t11 = corner_distance_vec2(max(vec2f(t9.x, 0.0) - p, p - vec2f(top.x, t9.y)));
    let t12 = corner_distance_vec2(max(vec2f(t10.x, 0.0) - p, p - vec2f(top.x, t10.y)));
    let outside = min(min(t7, t8), min(t11, t12));
    let t13 = (p - step_size * min(max(nearer + 2.0, 0.0), t1)) * vec2f(1.0, -1.0);
    let t14 = corner_distance_vec2((p - step_size * min(t5, t1)) * vec2f(1.0, -1.0));
    let t15 = corner_distance_vec2((p - step_size * min(t2, t1)) * vec2f(1.0, -1.0));
    let air = min(min(t15, min(t14, corner_distance_vec2(t13))), min(p.x, top.y - p.y));
    return select(max(-air, max(p.x - top.x, -p.y)), outside, outside > 0.0);
}

// Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat.
fn sd_polygon_3(p: vec2f, vertices: array<vec2f, 3>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    var previous = vertices[2];
    for (var i = 0; i < 3; i++) {
        let t1 = vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

// Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat.
fn sd_polygon_4(p: vec2f, vertices: array<vec2f, 4>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    var previous = vertices[3];
    for (var i = 0; i < 4; i++) {
        let t1 = vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

// Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat.
fn sd_polygon_5(p: vec2f, vertices: array<vec2f, 5>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    var previous = vertices[4];
    for (var i = 0; i < 5; i++) {
        let t1 = vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

// Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat.
fn sd_polygon_6(p: vec2f, vertices: array<vec2f, 6>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    var previous = vertices[5];
    for (var i = 0; i < 6; i++) {
        let t1 = vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

// Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat.
fn sd_polygon_7(p: vec2f, vertices: array<vec2f, 7>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    var previous = vertices[6];
    for (var i = 0; i < 7; i++) {
        let t1 = vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

// Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat.
fn sd_polygon_8(p: vec2f, vertices: array<vec2f, 8>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    var previous = vertices[7];
    for (var i = 0; i < 8; i++) {
        let t1 = vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

// Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order.
fn sd_outline_3(p: vec2f, edges: array<vec4f, 3>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    for (var i = 0; i < 3; i++) {
        let t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

// Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order.
fn sd_outline_4(p: vec2f, edges: array<vec4f, 4>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    for (var i = 0; i < 4; i++) {
        let t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

// Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order.
fn sd_outline_5(p: vec2f, edges: array<vec4f, 5>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    for (var i = 0; i < 5; i++) {
        let t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

// Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order.
fn sd_outline_6(p: vec2f, edges: array<vec4f, 6>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    for (var i = 0; i < 6; i++) {
        let t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

// Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order.
fn sd_outline_7(p: vec2f, edges: array<vec4f, 7>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    for (var i = 0; i < 7; i++) {
        let t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

// Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order.
fn sd_outline_8(p: vec2f, edges: array<vec4f, 8>) -> f32 {
    var outline = vec2f(1e18, 1.0);
    for (var i = 0; i < 8; i++) {
        let t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

// Everything behind a line that is offset from the origin along normal. A zero normal is +y.
// Defaults: normal = (0, 1), offset = 0.
fn sd_half_plane(p: vec2f, normal: vec2f, offset: f32) -> f32 {
    return dot(p, normalize_or_vec2(normal, vec2f(0.0, 1.0))) - offset;
}

// A star with its notches at inner_radius. With inner_radius 0 it is only spokes.
fn sd_star(p: vec2f, radius: f32, inner_radius: f32, points: i32) -> f32 {
    let notch = from_top(3.1415927 / f32(points)) * inner_radius;
    let edge_from_of = edge_from(fold_polar(p, points), notch, vec2f(0.0, radius));
    let gap = edge_from_of.gap;
    let side = edge_from_of.side;
    return select(gap, -gap, side < 0.0);
}

// A regular polygon with its corners at this radius. With radius 0 it is a point.
fn sd_regular_polygon(p: vec2f, radius: f32, sides: i32) -> f32 {
    return sd_star(p, radius, radius * cos(3.1415927 / f32(sides)), sides);
}

// An equilateral triangle with its corners at this radius. With radius 0 it is a point.
fn sd_equilateral_triangle(p: vec2f, radius: f32) -> f32 {
    return sd_regular_polygon(p, radius, 3);
}

// A regular pentagon with its corners at this radius. With radius 0 it is a point.
fn sd_pentagon(p: vec2f, radius: f32) -> f32 {
    return sd_regular_polygon(p, radius, 5);
}

// A regular hexagon with its corners at this radius. With radius 0 it is a point.
fn sd_hexagon(p: vec2f, radius: f32) -> f32 {
    return sd_regular_polygon(p, radius, 6);
}

// A regular octagon with its corners at this radius. With radius 0 it is a point.
fn sd_octagon(p: vec2f, radius: f32) -> f32 {
    return sd_regular_polygon(p, radius, 8);
}

// The five-pointed star whose edges line up. With radius 0 it is a point.
fn sd_pentagram(p: vec2f, radius: f32) -> f32 {
    return sd_star(p, radius, radius * 0.76393205 / 2.0, 5);
}

// The star that two triangles make. With radius 0 it is a point.
fn sd_hexagram(p: vec2f, radius: f32) -> f32 {
    return sd_star(p, radius, radius / 1.7320508, 6);
}

// A cog with straight flanks. The depth of its teeth is at most the radius.
fn sd_gear(p: vec2f, radius: f32, tooth_depth: f32, teeth: i32) -> f32 {
    let q = fold_polar(p, teeth);
    let half_pitch = 3.1415927 / f32(teeth);
    let tip = from_top(0.3 * half_pitch) * radius;
    let t1 = from_top(0.7 * half_pitch);
    let t2 = max(radius - tooth_depth, 0.0);
    let foot = t1 * t2;
    let next_foot = from_top(1.3 * half_pitch) * t2;
    let edge_from_of = edge_from(q, tip, vec2f(-tip.x, tip.y));
    let edge_from_of2 = edge_from(q, foot, tip);
    let edge_from_of3 = edge_from(q, next_foot, foot);
    let beside_tip = select(edge_from_of3.side, edge_from_of2.side, cross_2d(t1, q) > 0.0);
    let side = select(beside_tip, edge_from_of.side, cross_2d(tip, q) > 0.0);
    let t3 = min(min(edge_from_of.gap, edge_from_of2.gap), edge_from_of3.gap);
    return select(t3, -t3, side < 0.0);
}

// A line from a to b with round ends, of this full width. Where a == b it is a disc.
// Defaults: thickness = 0.
fn sd_segment(p: vec2f, a: vec2f, b: vec2f, thickness: f32) -> f32 {
    let edge_from_of = edge_from(p, a, b);
    return edge_from_of.gap - thickness / 2.0;
}

// An open chain of segments with round joints. Vertices may repeat.
// Defaults: thickness = 0.
fn sd_polyline_3(p: vec2f, vertices: array<vec2f, 3>, thickness: f32) -> f32 {
    var nearest = 1e18;
    for (var i = 0; i < 2; i++) {
        let t1 = clamp(i + 1, 0, 2);
        nearest = min(nearest, sd_segment(p, vertices[i], vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

// An open chain of segments with round joints. Vertices may repeat.
// Defaults: thickness = 0.
fn sd_polyline_4(p: vec2f, vertices: array<vec2f, 4>, thickness: f32) -> f32 {
    var nearest = 1e18;
    for (var i = 0; i < 3; i++) {
        let t1 = clamp(i + 1, 0, 3);
        nearest = min(nearest, sd_segment(p, vertices[i], vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

// An open chain of segments with round joints. Vertices may repeat.
// Defaults: thickness = 0.
fn sd_polyline_5(p: vec2f, vertices: array<vec2f, 5>, thickness: f32) -> f32 {
    var nearest = 1e18;
    for (var i = 0; i < 4; i++) {
        let t1 = clamp(i + 1, 0, 4);
        nearest = min(nearest, sd_segment(p, vertices[i], vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

// An open chain of segments with round joints. Vertices may repeat.
// Defaults: thickness = 0.
fn sd_polyline_6(p: vec2f, vertices: array<vec2f, 6>, thickness: f32) -> f32 {
    var nearest = 1e18;
    for (var i = 0; i < 5; i++) {
        let t1 = clamp(i + 1, 0, 5);
        nearest = min(nearest, sd_segment(p, vertices[i], vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

// An open chain of segments with round joints. Vertices may repeat.
// Defaults: thickness = 0.
fn sd_polyline_7(p: vec2f, vertices: array<vec2f, 7>, thickness: f32) -> f32 {
    var nearest = 1e18;
    for (var i = 0; i < 6; i++) {
        let t1 = clamp(i + 1, 0, 6);
        nearest = min(nearest, sd_segment(p, vertices[i], vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

// An open chain of segments with round joints. Vertices may repeat.
// Defaults: thickness = 0.
fn sd_polyline_8(p: vec2f, vertices: array<vec2f, 8>, thickness: f32) -> f32 {
    var nearest = 1e18;
    for (var i = 0; i < 7; i++) {
        let t1 = clamp(i + 1, 0, 7);
        nearest = min(nearest, sd_segment(p, vertices[i], vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

// An X: the diagonals of a square, with round ends. With half_size 0 it is a disc.
// Defaults: thickness = 0.
fn sd_saltire(p: vec2f, half_size: f32, thickness: f32) -> f32 {
    return sd_segment(abs(p), vec2f(0.0), vec2f(half_size), thickness);
}

// The t of the point on a quadratic Bezier curve that is nearest to p.
fn nearest_on_bezier(p: vec2f, a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let offset = a - p;
    let lead = b - a;
    let bend = a - 2.0 * b + c;
    let k0 = dot(offset, lead);
    let k1 = 2.0 * dot(lead, lead) + dot(offset, bend);
    let k2 = 3.0 * dot(lead, bend);
    let k3 = dot(bend, bend);
    var t = vec2f(0.0, 1.0);
    var change = 1.0;
    for (var i = 0; i < 24; i++) {
        if change < 1e-7 { break; }
        let slope = k0 + t * (k1 + t * (k2 + t * k3));
        let t1 = t - slope / max(k1 + t * (2.0 * k2 + 3.0 * t * k3), vec2f(1e-30));
        let following = clamp(t1, vec2f(0.0), vec2f(1.0));
        let t2 = abs(following - t);
        t = following;
        change = max(t2.x, t2.y);
    }
    let t3 = 2.0 * lead;
    let first = offset + t.x * (t3 + t.x * bend);
    let last = offset + t.y * (t3 + t.y * bend);
    return select(t.y, t.x, dot(first, first) <= dot(last, last));
}

// The Bezier curve from a to c with control point b. The points may be in line, or coincide.
// Defaults: thickness = 0.
fn sd_quadratic_bezier(p: vec2f, a: vec2f, b: vec2f, c: vec2f, thickness: f32) -> f32 {
    let t = nearest_on_bezier(p, a, b, c);
    return distance(p, bezier_quadratic_vec2(a, b, c, t)) - thickness / 2.0;
}

// The area under a parabola that stands on the x axis. With a size of 0 it is a segment.
fn sd_parabola(p: vec2f, half_width: f32, height: f32) -> f32 {
    let q = vec2f(abs(p.x), p.y);
    let t1 = vec2f(0.0, height);
    let t2 = vec2f(half_width / 2.0, height);
    let t3 = vec2f(half_width, 0.0);
    let t = nearest_on_bezier(q, t1, t2, t3);
    let point = bezier_quadratic_vec2(t1, t2, t3, t);
    let heading = bezier_quadratic_tangent_vec2(t1, t2, t3, t);
    let side = cross_2d(normalize_or_vec2(heading, vec2f(1.0, 0.0)), q - point);
    let edge_from_of = edge_from(q, vec2f(-half_width, 0.0), t3);
    let base = edge_from_of.gap;
    let gap = distance(q, point);
    let is_on_curve = gap < 1e-4 * half_width && t > 0.0 && t < 1.0;
    let is_inside = side < 0.0 && p.y > 0.0 && q.x < half_width;
    let t4 = min(base, select(gap, abs(side), is_on_curve));
    return select(t4, -t4, is_inside);
}

// A ball about the origin. With radius 0 it is a point.
fn sd_sphere(p: vec3f, radius: f32) -> f32 {
    return length(p) - radius;
}

// The segment from a to b, thickened by radius. Where a == b it is a sphere.
fn sd_capsule(p: vec3f, a: vec3f, b: vec3f, radius: f32) -> f32 {
    return distance(p, project_on_segment_vec3(p, a, b)) - radius;
}

// A cylinder about the y axis. With a size of 0 it is a disc or a segment.
fn sd_cylinder(p: vec3f, radius: f32, half_height: f32) -> f32 {
    return corner_distance_vec2(vec2f(length(p.xz) - radius, abs(p.y) - half_height));
}

// A ring about the y axis. If the tube is the thicker, the hole closes to two dimples.
fn sd_torus(p: vec3f, major_radius: f32, minor_radius: f32) -> f32 {
    let t1 = length(p.xz);
    let q = vec2f(t1 - major_radius, p.y);
    let tip = sqrt(max(minor_radius * minor_radius - major_radius * major_radius, 0.0));
    let is_under = minor_radius > major_radius && abs(q.y) * major_radius < -q.x * tip;
    return select(length(q) - minor_radius, -length(vec2f(t1, abs(p.y) - tip)), is_under);
}

// An ellipsoid with these semi-axes. With one of them 0 it is flat.
fn sd_ellipsoid(p: vec3f, radii: vec3f) -> f32 {
    return ellipse_distance_vec3(p, radii);
}

// The convex hull of two balls.
//
// If one ball contains the other, the shape is the larger ball.
fn sd_round_cone(p: vec3f, a: vec3f, b: vec3f, radius_a: f32, radius_b: f32) -> f32 {
    return tapered_distance_vec3(p, a, b, radius_a, radius_b);
}

// A cylinder with round rims. The corner radius is at most the smaller of its sizes.
fn sd_rounded_cylinder(p: vec3f, radius: f32, half_height: f32, corner_radius: f32) -> f32 {
    let rim = min(corner_radius, min(radius, half_height));
    return sd_cylinder(p, radius - rim, half_height - rim) - rim;
}

// A cylinder from a to b. Where a == b it is a disc that faces +y.
fn sd_oriented_cylinder(p: vec3f, a: vec3f, b: vec3f, radius: f32) -> f32 {
    let axis = normalize_or_vec3(b - a, vec3f(0.0, 1.0, 0.0));
    let offset = p - (a + b) / 2.0;
    let along = dot(offset, axis);
    let aside = length(offset - axis * along);
    return corner_distance_vec2(vec2f(aside - radius, abs(along) - distance(a, b) / 2.0));
}

// An endless cylinder about the y axis. With radius 0 it is that axis.
fn sd_infinite_cylinder(p: vec3f, radius: f32) -> f32 {
    return length(p.xz) - radius;
}

// A pipe whose wall is centred on radius. Too thick for a bore, it is a cylinder.
fn sd_tube(p: vec3f, radius: f32, half_height: f32, thickness: f32) -> f32 {
    let t1 = vec2f(sd_ring(p.xz, radius, thickness), abs(p.y) - half_height);
    return corner_distance_vec2(t1);
}

// A cone with its base at y = -half_height and its tip above. It may be a disc or a segment.
fn sd_cone(p: vec3f, radius: f32, half_height: f32) -> f32 {
    return sd_isosceles_triangle(vec2f(length(p.xz), p.y), radius, half_height);
}

// A cone with its tip cut off. With equal radii it is a cylinder.
fn sd_capped_cone(p: vec3f, bottom_radius: f32, top_radius: f32, half_height: f32) -> f32 {
    return sd_trapezoid(vec2f(length(p.xz), p.y), bottom_radius, top_radius, half_height);
}

// The part of a torus within half_angle of +z, with round ends.
//
// From pi on it is the whole torus.
fn sd_capped_torus(p: vec3f, major_radius: f32, minor_radius: f32, half_angle: f32) -> f32 {
    return length(vec2f(sd_arc(p.xz, major_radius, half_angle, 0.0), p.y)) - minor_radius;
}

// A chain's link: an upright torus, elongated along y. With half_length 0 it is round.
fn sd_link(p: vec3f, major_radius: f32, minor_radius: f32, half_length: f32) -> f32 {
    let t1 = vec3f(p.xz, max(abs(p.y) - half_length, 0.0));
    return sd_torus(t1, major_radius, minor_radius);
}

// The part of a ball within half_angle of +y. At 0 it is a segment, and from pi on a ball.
fn sd_spherical_sector(p: vec3f, radius: f32, half_angle: f32) -> f32 {
    return sd_pie(vec2f(length(p.xz), p.y), radius, half_angle);
}

// The part of a ball above this height.
//
// At a height of radius or more it is the topmost point.
fn sd_cut_sphere(p: vec3f, radius: f32, height: f32) -> f32 {
    return sd_cut_disk(vec2f(length(p.xz), p.y), radius, height);
}

// The part of a hollow ball within half_angle of -y, with a round rim.
//
// From pi on it is closed.
fn sd_bowl(p: vec3f, radius: f32, half_angle: f32, thickness: f32) -> f32 {
    return sd_arc(vec2f(length((-p).xz), (-p).y), radius, half_angle, thickness);
}

// A ball minus another at y = offset. If all would be cut, its lowest point stays.
fn sd_cratered_sphere(p: vec3f, radius: f32, cut_radius: f32, offset: f32) -> f32 {
    return sd_moon(vec2f(length(p.xz), p.y).yx, radius, cut_radius, offset);
}

// A `vesica`, revolved about the line through its tips. With offset 0 it is a ball.
fn sd_spindle(p: vec3f, radius: f32, offset: f32) -> f32 {
    return sd_vesica(vec2f(length(p.xz), p.y), radius, offset);
}

// An `egg`, revolved about y. With a tip_radius of radius or more it is a ball.
fn sd_ovoid(p: vec3f, radius: f32, tip_radius: f32) -> f32 {
    return sd_egg(vec2f(length(p.xz), p.y), radius, tip_radius);
}

// A box about the origin. The corner radius is at most the smallest half size.
// Defaults: corner_radius = 0.
fn sd_box(p: vec3f, half_size: vec3f, corner_radius: f32) -> f32 {
    let radius = min(corner_radius, min(min(half_size.x, half_size.y), half_size.z));
    return corner_distance_vec3(abs(p) - (half_size - radius)) - radius;
}

// Everything behind a plane that is offset from the origin along normal.
//
// A zero normal is +y.
// Defaults: normal = (0, 1, 0), offset = 0.
fn sd_plane(p: vec3f, normal: vec3f, offset: f32) -> f32 {
    return dot(p, normalize_or_vec3(normal, vec3f(0.0, 1.0, 0.0))) - offset;
}

// The twelve edges of a box, as square bars inside it. Thick enough, they fill it.
fn sd_box_frame(p: vec3f, half_size: vec3f, thickness: f32) -> f32 {
    let solid = abs(p) - half_size;
    let t1 = select(2.0 * half_size + 1.0, vec3f(thickness), vec3f(thickness) < half_size);
    let bar = max(solid, -solid - t1);
    let along_x = corner_distance_vec3(vec3f(solid.x, bar.yz));
    let along_y = corner_distance_vec3(vec3f(solid.y, bar.zx));
    return min(min(along_x, along_y), corner_distance_vec3(vec3f(solid.z, bar.xy)));
}

// A regular polygon extruded along y, with a corner at +z. It may be flat, or a segment.
fn sd_prism(p: vec3f, radius: f32, half_height: f32, sides: i32) -> f32 {
    let t1 = vec2f(sd_regular_polygon(p.xz, radius, sides), abs(p.y) - half_height);
    return corner_distance_vec2(t1);
}

// A `prism` with three sides. It may be flat, or a segment.
fn sd_triangular_prism(p: vec3f, radius: f32, half_height: f32) -> f32 {
    return sd_prism(p, radius, half_height, 3);
}

// A `prism` with six sides. It may be flat, or a segment.
fn sd_hexagonal_prism(p: vec3f, radius: f32, half_height: f32) -> f32 {
    return sd_prism(p, radius, half_height, 6);
}

// Half of a box: a ramp that rises toward +x. With a size of 0 it is flat.
fn sd_wedge(p: vec3f, half_size: vec3f) -> f32 {
    let corner = half_size.xy;
    let profile = sd_triangle(p.xy, -corner, corner * vec2f(1.0, -1.0), corner);
    return corner_distance_vec2(vec2f(profile, abs(p.z) - half_size.z));
}

// p's distance to a triangle, and its signed distance to the triangle's plane.
//
// That is positive on the side from which a, b, c run counter-clockwise.
fn face_from(p: vec3f, a: vec3f, b: vec3f, c: vec3f) -> Edge {
    let t1 = b - a;
    let normal = normalize_vec3(cross(normalize_vec3(t1), normalize_vec3(c - a)));
    let t2 = p - a;
    let side = dot(t2, normal);
    let t3 = min(dot(cross(t1, t2), normal), dot(cross(c - b, p - b), normal));
    let is_over = min(t3, dot(cross(a - c, p - c), normal)) > 0.0;
    let t4 = distance(p, project_on_segment_vec3(p, a, b));
    let t5 = min(t4, distance(p, project_on_segment_vec3(p, b, c)));
    let rim = min(t5, distance(p, project_on_segment_vec3(p, c, a)));
    return Edge(select(rim, abs(side), is_over), side);
}

// A triangle in space, with a round rim. With its corners in line it is a capsule.
// Defaults: thickness = 0.
fn sd_facet(p: vec3f, a: vec3f, b: vec3f, c: vec3f, thickness: f32) -> f32 {
    let face_from_of = face_from(p, a, b, c);
    return face_from_of.gap - thickness / 2.0;
}

// A pyramid on a square base at y = -half_height.
//
// With a size of 0 it is a square or a segment.
fn sd_pyramid(p: vec3f, half_width: f32, half_height: f32) -> f32 {
    let t1 = abs(p.xz);
    let q = vec3f(max(t1.x, t1.y), p.y, min(t1.x, t1.y));
    let corner = vec3f(half_width, -half_height, half_width);
    let face_from_of = face_from(q, corner, corner * vec3f(1.0, 1.0, -1.0), vec3f(0.0, half_height, 0.0));
    let gap = face_from_of.gap;
    let side = face_from_of.side;
    let below = -half_height - p.y;
    let to_base = select(gap, abs(below), q.x <= half_width);
    let t2 = min(gap, to_base);
    return select(t2, -t2, side < 0.0 && below < 0.0);
}

// A regular tetrahedron with its corners at this radius, one at +y.
//
// With radius 0 it is a point.
fn sd_tetrahedron(p: vec3f, radius: f32) -> f32 {
    let t1 = dot(p, vec3f(0.0, 0.8164966, -0.57735026));
    let t2 = select(p, p - vec3f(0.0, 1.6329932, -1.1547005) * t1, t1 < 0.0);
    let t3 = dot(t2, vec3f(1.0, 0.0, 0.0));
    let t4 = select(t2, t2 - vec3f(2.0, 0.0, 0.0) * t3, t3 < 0.0);
    let t5 = dot(t4, vec3f(-0.5, 0.0, 0.8660254));
    let t6 = select(t4, t4 - vec3f(-1.0, 0.0, 1.7320508) * t5, t5 < 0.0);
    let t7 = dot(t6, vec3f(0.0, 0.8164966, -0.57735026));
    let t8 = select(t6, t6 - vec3f(0.0, 1.6329932, -1.1547005) * t7, t7 < 0.0);
    let t9 = dot(t8, vec3f(1.0, 0.0, 0.0));
    let t10 = select(t8, t8 - vec3f(2.0, 0.0, 0.0) * t9, t9 < 0.0);
    let t11 = dot(t10, vec3f(-0.5, 0.0, 0.8660254));
    let t12 = select(t10, t10 - vec3f(-1.0, 0.0, 1.7320508) * t11, t11 < 0.0);
    let t13 = t12 - vec3f(0.0, 1.0, 0.0) * radius;
    let t14 = dot(t13, vec3f(0.8164966, 0.33333334, 0.47140452));
    let t15 = dot(t13, vec3f(-0.57735026, 0.47140452, 0.6666667));
    let t16 = length(vec3f(t14, t15, max(dot(t13, vec3f(0.0, 0.8164966, -0.57735026)), 0.0)));
    return select(t14, t16, t15 > 0.0);
}

// A regular octahedron with its corners on the axes, at this radius.
//
// With radius 0 it is a point.
fn sd_octahedron(p: vec3f, radius: f32) -> f32 {
    let t1 = dot(p, vec3f(0.0, 0.70710677, -0.70710677));
    let t2 = select(p, p - vec3f(0.0, 1.4142135, -1.4142135) * t1, t1 < 0.0);
    let t3 = dot(t2, vec3f(1.0, 0.0, 0.0));
    let t4 = select(t2, t2 - vec3f(2.0, 0.0, 0.0) * t3, t3 < 0.0);
    let t5 = dot(t4, vec3f(-0.70710677, 0.0, 0.70710677));
    let t6 = select(t4, t4 - vec3f(-1.4142135, 0.0, 1.4142135) * t5, t5 < 0.0);
    let t7 = dot(t6, vec3f(0.0, 0.70710677, -0.70710677));
    let t8 = select(t6, t6 - vec3f(0.0, 1.4142135, -1.4142135) * t7, t7 < 0.0);
    let t9 = dot(t8, vec3f(1.0, 0.0, 0.0));
    let t10 = select(t8, t8 - vec3f(2.0, 0.0, 0.0) * t9, t9 < 0.0);
    let t11 = dot(t10, vec3f(-0.70710677, 0.0, 0.70710677));
    let t12 = select(t10, t10 - vec3f(-1.4142135, 0.0, 1.4142135) * t11, t11 < 0.0);
    let t13 = dot(t12, vec3f(0.0, 0.70710677, -0.70710677));
    let t14 = select(t12, t12 - vec3f(0.0, 1.4142135, -1.4142135) * t13, t13 < 0.0);
    let t15 = dot(t14, vec3f(1.0, 0.0, 0.0));
    let t16 = select(t14, t14 - vec3f(2.0, 0.0, 0.0) * t15, t15 < 0.0);
    let t17 = dot(t16, vec3f(-0.70710677, 0.0, 0.70710677));
    let t18 = select(t16, t16 - vec3f(-1.4142135, 0.0, 1.4142135) * t17, t17 < 0.0);
    let t19 = t18 - vec3f(0.0, 1.0, 0.0) * radius;
    let t20 = dot(t19, vec3f(0.57735026));
    let t21 = dot(t19, vec3f(-0.8164966, 0.4082483, 0.4082483));
    let t22 = length(vec3f(t20, t21, max(dot(t19, vec3f(0.0, 0.70710677, -0.70710677)), 0.0)));
    return select(t20, t22, t21 > 0.0);
}

// A regular dodecahedron with its corners at this radius. With radius 0 it is a point.
fn sd_dodecahedron(p: vec3f, radius: f32) -> f32 {
    let t1 = dot(p, vec3f(0.809017, 0.309017, -0.5));
    let t2 = select(p, p - vec3f(1.618034, 0.618034, -1.0) * t1, t1 < 0.0);
    let t3 = dot(t2, vec3f(0.5, -0.809017, 0.309017));
    let t4 = select(t2, t2 - vec3f(1.0, -1.618034, 0.618034) * t3, t3 < 0.0);
    let t5 = dot(t4, vec3f(-0.809017, 0.309017, 0.5));
    let t6 = select(t4, t4 - vec3f(-1.618034, 0.618034, 1.0) * t5, t5 < 0.0);
    let t7 = dot(t6, vec3f(0.809017, 0.309017, -0.5));
    let t8 = select(t6, t6 - vec3f(1.618034, 0.618034, -1.0) * t7, t7 < 0.0);
    let t9 = dot(t8, vec3f(0.5, -0.809017, 0.309017));
    let t10 = select(t8, t8 - vec3f(1.0, -1.618034, 0.618034) * t9, t9 < 0.0);
    let t11 = dot(t10, vec3f(-0.809017, 0.309017, 0.5));
    let t12 = select(t10, t10 - vec3f(-1.618034, 0.618034, 1.0) * t11, t11 < 0.0);
    let t13 = dot(t12, vec3f(0.809017, 0.309017, -0.5));
    let t14 = select(t12, t12 - vec3f(1.618034, 0.618034, -1.0) * t13, t13 < 0.0);
    let t15 = dot(t14, vec3f(0.5, -0.809017, 0.309017));
    let t16 = select(t14, t14 - vec3f(1.0, -1.618034, 0.618034) * t15, t15 < 0.0);
    let t17 = dot(t16, vec3f(-0.809017, 0.309017, 0.5));
    let t18 = select(t16, t16 - vec3f(-1.618034, 0.618034, 1.0) * t17, t17 < 0.0);
    let t19 = dot(t18, vec3f(0.809017, 0.309017, -0.5));
    let t20 = select(t18, t18 - vec3f(1.618034, 0.618034, -1.0) * t19, t19 < 0.0);
    let t21 = dot(t20, vec3f(0.5, -0.809017, 0.309017));
    let t22 = select(t20, t20 - vec3f(1.0, -1.618034, 0.618034) * t21, t21 < 0.0);
    let t23 = dot(t22, vec3f(-0.809017, 0.309017, 0.5));
    let t24 = select(t22, t22 - vec3f(-1.618034, 0.618034, 1.0) * t23, t23 < 0.0);
    let t25 = dot(t24, vec3f(0.809017, 0.309017, -0.5));
    let t26 = select(t24, t24 - vec3f(1.618034, 0.618034, -1.0) * t25, t25 < 0.0);
    let t27 = dot(t26, vec3f(0.5, -0.809017, 0.309017));
    let t28 = select(t26, t26 - vec3f(1.0, -1.618034, 0.618034) * t27, t27 < 0.0);
    let t29 = dot(t28, vec3f(-0.809017, 0.309017, 0.5));
    let t30 = select(t28, t28 - vec3f(-1.618034, 0.618034, 1.0) * t29, t29 < 0.0);
    let t31 = t30 - vec3f(0.57735026) * radius;
    let t32 = dot(t31, vec3f(0.5257311, 0.0, 0.8506508));
    let t33 = dot(t31, vec3f(-0.26286554, 0.95105654, 0.16245985));
    let t34 = length(vec3f(t32, t33, max(dot(t31, vec3f(0.809017, 0.309017, -0.5)), 0.0)));
    return select(t32, t34, t33 > 0.0);
}

// A regular icosahedron with its corners at this radius. With radius 0 it is a point.
fn sd_icosahedron(p: vec3f, radius: f32) -> f32 {
    let t1 = dot(p, vec3f(0.0, 1.0, -0.0));
    let t2 = select(p, p - vec3f(0.0, 2.0, -0.0) * t1, t1 < 0.0);
    let t3 = dot(t2, vec3f(1.0, 0.0, 0.0));
    let t4 = select(t2, t2 - vec3f(2.0, 0.0, 0.0) * t3, t3 < 0.0);
    let t5 = dot(t4, vec3f(-0.809017, -0.5, 0.309017));
    let t6 = select(t4, t4 - vec3f(-1.618034, -1.0, 0.618034) * t5, t5 < 0.0);
    let t7 = dot(t6, vec3f(0.0, 1.0, -0.0));
    let t8 = select(t6, t6 - vec3f(0.0, 2.0, -0.0) * t7, t7 < 0.0);
    let t9 = dot(t8, vec3f(1.0, 0.0, 0.0));
    let t10 = select(t8, t8 - vec3f(2.0, 0.0, 0.0) * t9, t9 < 0.0);
    let t11 = dot(t10, vec3f(-0.809017, -0.5, 0.309017));
    let t12 = select(t10, t10 - vec3f(-1.618034, -1.0, 0.618034) * t11, t11 < 0.0);
    let t13 = dot(t12, vec3f(0.0, 1.0, -0.0));
    let t14 = select(t12, t12 - vec3f(0.0, 2.0, -0.0) * t13, t13 < 0.0);
    let t15 = dot(t14, vec3f(1.0, 0.0, 0.0));
    let t16 = select(t14, t14 - vec3f(2.0, 0.0, 0.0) * t15, t15 < 0.0);
    let t17 = dot(t16, vec3f(-0.809017, -0.5, 0.309017));
    let t18 = select(t16, t16 - vec3f(-1.618034, -1.0, 0.618034) * t17, t17 < 0.0);
    let t19 = dot(t18, vec3f(0.0, 1.0, -0.0));
    let t20 = select(t18, t18 - vec3f(0.0, 2.0, -0.0) * t19, t19 < 0.0);
    let t21 = dot(t20, vec3f(1.0, 0.0, 0.0));
    let t22 = select(t20, t20 - vec3f(2.0, 0.0, 0.0) * t21, t21 < 0.0);
    let t23 = dot(t22, vec3f(-0.809017, -0.5, 0.309017));
    let t24 = select(t22, t22 - vec3f(-1.618034, -1.0, 0.618034) * t23, t23 < 0.0);
    let t25 = dot(t24, vec3f(0.0, 1.0, -0.0));
    let t26 = select(t24, t24 - vec3f(0.0, 2.0, -0.0) * t25, t25 < 0.0);
    let t27 = dot(t26, vec3f(1.0, 0.0, 0.0));
    let t28 = select(t26, t26 - vec3f(2.0, 0.0, 0.0) * t27, t27 < 0.0);
    let t29 = dot(t28, vec3f(-0.809017, -0.5, 0.309017));
    let t30 = select(t28, t28 - vec3f(-1.618034, -1.0, 0.618034) * t29, t29 < 0.0);
    let t31 = t30 - vec3f(0.0, 0.5257311, 0.8506508) * radius;
    let t32 = dot(t31, vec3f(0.3568221, -0.0, 0.93417233));
    let t33 = dot(t31, vec3f(-0.93417233, 0.0, 0.3568221));
    let t34 = length(vec3f(t32, t33, max(dot(t31, vec3f(0.0, 1.0, -0.0)), 0.0)));
    return select(t32, t34, t33 > 0.0);
}

// An endless wall along the gyroid, at least this thick. With period 0 it fills all space.
fn sd_gyroid(p: vec3f, period: f32, thickness: f32) -> f32 {
    let per_radian = max(period, 1e-9) / 6.2831855;
    let q = p / per_radian;
    return abs(dot(sin(q), cos(q.yzx))) * per_radian / 1.7320508 - thickness / 2.0;
}

// A cube with square tunnels, for at most 12 levels. With half_size 0 it is a point.
// Defaults: levels = 3.
fn sd_menger_sponge(p: vec3f, half_size: f32, levels: i32) -> f32 {
    let cube = sd_box(p, vec3f(half_size), 0.0);
    let t1 = min(levels, 12);
    var distance = cube;
    var cell = max(2.0 * half_size, 1e-9);
    for (var i = 0; i < t1; i++) {
        let q = abs(p - cell * round(p / cell));
        let t2 = max(q, q.yzx);
        let tunnels = min(min(t2.x, t2.y), t2.z) - cell / 6.0;
        distance = max(distance, -tunnels);
        cell /= 3.0;
    }
    return distance;
}

// A constant expression may not be infinite or NaN, but a call's result may.
fn float_from_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}

// x to the power y. A negative x counts as 0 unless y is a whole number.
fn sk_pow(x: f32, y: f32) -> f32 {
    let magnitude = pow(abs(x), y);
    let is_odd = y - 2.0 * floor(y / 2.0) == 1.0;
    let t1 = x < 0.0;
    let is_real = x > 0.0 || (t1 && floor(y) == y);
    let t2 = select(select(float_from_bits(0x7F800000u), 1.0, y == 0.0), 0.0, y > 0.0);
    let t3 = select(magnitude, -magnitude, t1 && is_odd);
    return select(select(t2, x, y == 1.0), t3, is_real);
}

// The radius beyond which every point escapes, and which therefore bounds the Mandelbulb.
fn mandelbulb_radius(exponent: f32) -> f32 {
    return sk_pow(2.0, 1.0 / (clamp(exponent, 2.0, 16.0) - 1.0));
}

// White and Nylander's fractal.
//
// The exponent is clamped from 2 to 16, and the iterations to 20.
// Defaults: exponent = 8, iterations = 8.
fn sd_mandelbulb(p: vec3f, exponent: f32, iterations: i32) -> f32 {
    let n = clamp(exponent, 2.0, 16.0);
    let start = clamp_length_vec3(p, 2.0);
    let passes = min(iterations, 20);
    var z = start;
    var growth = 1.0;
    for (var i = 0; i < passes; i++) {
        if length(z) > 2.01 { break; }
        let t1 = to_spherical(z);
        let radius = t1.x;
        let polar = t1.y;
        let azimuth = t1.z;
        let stretch = sk_pow(radius, n - 1.0);
        let following = from_spherical(vec3f(stretch * radius, polar * n, azimuth * n)) + start;
        z = following;
        growth = min(n * stretch * growth + 1.0, 1e9);
    }
    let size = max(length(z), 0.3);
    return max(0.5 * size * sk_log(size) / growth, length(p) - mandelbulb_radius(n));
}

// An ISO metric thread along y, of this major diameter and full length.
//
// `chamfer` bevels both ends at 45 degrees. With pitch 0 it is a cylinder.
// Defaults: chamfer = 0, starts = 1, left_handed = 0.
fn sd_thread(p: vec3f, diameter: f32, pitch: f32, length2: f32, chamfer: f32, starts: i32, left_handed: i32) -> f32 {
    let radius = length(p.xz);
    let crest = diameter / 2.0;
    let step = max(pitch, 1e-15);
    let root = crest - 0.5412659 * step;
    let rise = step * f32(starts * (1 - 2 * left_handed)) / 6.2831855;
    let height = p.y - rise * sk_atan2(p.x, p.z);
    let inner = min(max(root, 0.0), radius);
    let cosine = inner / length(vec2f(inner, rise));
    let q = vec2f(radius, abs(height - step * round(height / step)) * cosine);
    let from_top = q - vec2f(crest, 0.0625 * step * cosine);
    let from_bottom = q - vec2f(root, 0.375 * step * cosine);
    let down = vec2f(-0.5412659, 0.3125 * cosine);
    let mitred = min(max(cross_2d(from_top, down) / length(down), from_top.x), from_bottom.x);
    let is_past_top = min(from_top.y, -dot(from_top, down)) > 0.0;
    let is_past_bottom = min(-from_bottom.y, dot(from_bottom, down)) > 0.0;
    let rounded = select(mitred, length(from_top), is_past_top);
    let endless = select(rounded, -length(from_bottom), is_past_bottom);
    let beyond = vec2f(radius - crest, abs(p.y) - length2 / 2.0);
    let bevel = (beyond.x + beyond.y + chamfer) * 0.70710677;
    return max(endless, max(corner_distance_vec2(beyond), bevel));
}
