// sdfkit: noise.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_NOISE
#define SDFKIT_NOISE

#include "interpolation.glsl"

// Scrambles 32 bits, one to one, with Chris Wellons's lowbias32 constants.
uint hash_uint(uint x) {
    uint seeded = x + 2654435769u;
    uint once = (seeded ^ (seeded >> 16u)) * 2146121005u;
    uint twice = (once ^ (once >> 15u)) * 2221713035u;
    return twice ^ (twice >> 16u);
}

// 32 pseudorandom bits for a cell of a 2D grid.
uint hash_2d(ivec2 cell) {
    uvec2 t1 = uvec2(cell);
    return hash_uint(hash_uint(t1.x) ^ t1.y);
}

// 32 pseudorandom bits for a cell of a 3D grid.
uint hash_3d(ivec3 cell) {
    uvec3 t1 = uvec3(cell);
    return hash_uint(hash_uint(hash_uint(t1.x) ^ t1.y) ^ t1.z);
}

// A number from 0 up to 1, from the top 24 bits. It is exact in float32.
float hash_to_float(uint bits) {
    return float(int(bits >> 8u)) * 5.9604645e-08;
}

// Smooth noise from -1 to 1, with a random value at each integer lattice point.
float value_noise(vec2 p) {
    vec2 t1 = p - floor(p);
    uvec2 t2 = uvec2(ivec2(floor(p) - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec2 t3 = t1 * t1 * t1 * (10.0 + t1 * (6.0 * t1 - 15.0));
    uint t4 = hash_uint(0u ^ ((t2.x + 0u) & 16777215u));
    float t5 = lerp(hash_to_float(hash_uint(t4 ^ ((t2.y + 0u) & 16777215u))), hash_to_float(hash_uint(t4 ^ ((t2.y + 1u) & 16777215u))), t3.y);
    uint t6 = hash_uint(0u ^ ((t2.x + 1u) & 16777215u));
    float t7 = lerp(hash_to_float(hash_uint(t6 ^ ((t2.y + 0u) & 16777215u))), hash_to_float(hash_uint(t6 ^ ((t2.y + 1u) & 16777215u))), t3.y);
    return clamp(2.0 * lerp(t5, t7, t3.x) - 1.0, -1.0, 1.0);
}

float value_noise(vec3 p) {
    vec3 t1 = p - floor(p);
    uvec3 t2 = uvec3(ivec3(floor(p) - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec3 t3 = t1 * t1 * t1 * (10.0 + t1 * (6.0 * t1 - 15.0));
    uint t4 = hash_uint(0u ^ ((t2.x + 0u) & 16777215u));
    uint t5 = hash_uint(t4 ^ ((t2.y + 0u) & 16777215u));
    float t6 = lerp(hash_to_float(hash_uint(t5 ^ ((t2.z + 0u) & 16777215u))), hash_to_float(hash_uint(t5 ^ ((t2.z + 1u) & 16777215u))), t3.z);
    uint t7 = hash_uint(t4 ^ ((t2.y + 1u) & 16777215u));
    float t8 = lerp(hash_to_float(hash_uint(t7 ^ ((t2.z + 0u) & 16777215u))), hash_to_float(hash_uint(t7 ^ ((t2.z + 1u) & 16777215u))), t3.z);
    uint t9 = hash_uint(0u ^ ((t2.x + 1u) & 16777215u));
    uint t10 = hash_uint(t9 ^ ((t2.y + 0u) & 16777215u));
    float t11 = lerp(hash_to_float(hash_uint(t10 ^ ((t2.z + 0u) & 16777215u))), hash_to_float(hash_uint(t10 ^ ((t2.z + 1u) & 16777215u))), t3.z);
    uint t12 = hash_uint(t9 ^ ((t2.y + 1u) & 16777215u));
    float t13 = lerp(hash_to_float(hash_uint(t12 ^ ((t2.z + 0u) & 16777215u))), hash_to_float(hash_uint(t12 ^ ((t2.z + 1u) & 16777215u))), t3.z);
    return clamp(2.0 * lerp(lerp(t6, t8, t3.y), lerp(t11, t13, t3.y), t3.x) - 1.0, -1.0, 1.0);
}

float value_noise(vec4 p) {
    vec4 t1 = p - floor(p);
    uvec4 t2 = uvec4(ivec4(floor(p) - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec4 t3 = t1 * t1 * t1 * (10.0 + t1 * (6.0 * t1 - 15.0));
    uint t4 = hash_uint(0u ^ ((t2.x + 0u) & 16777215u));
    uint t5 = hash_uint(t4 ^ ((t2.y + 0u) & 16777215u));
    uint t6 = hash_uint(t5 ^ ((t2.z + 0u) & 16777215u));
    float t7 = lerp(hash_to_float(hash_uint(t6 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t6 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    uint t8 = hash_uint(t5 ^ ((t2.z + 1u) & 16777215u));
    float t9 = lerp(hash_to_float(hash_uint(t8 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t8 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    uint t10 = hash_uint(t4 ^ ((t2.y + 1u) & 16777215u));
    uint t11 = hash_uint(t10 ^ ((t2.z + 0u) & 16777215u));
    float t12 = lerp(hash_to_float(hash_uint(t11 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t11 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    uint t13 = hash_uint(t10 ^ ((t2.z + 1u) & 16777215u));
    float t14 = lerp(hash_to_float(hash_uint(t13 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t13 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    uint t15 = hash_uint(0u ^ ((t2.x + 1u) & 16777215u));
    uint t16 = hash_uint(t15 ^ ((t2.y + 0u) & 16777215u));
    uint t17 = hash_uint(t16 ^ ((t2.z + 0u) & 16777215u));
    float t18 = lerp(hash_to_float(hash_uint(t17 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t17 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    uint t19 = hash_uint(t16 ^ ((t2.z + 1u) & 16777215u));
    float t20 = lerp(hash_to_float(hash_uint(t19 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t19 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    uint t21 = hash_uint(t15 ^ ((t2.y + 1u) & 16777215u));
    uint t22 = hash_uint(t21 ^ ((t2.z + 0u) & 16777215u));
    float t23 = lerp(hash_to_float(hash_uint(t22 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t22 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    uint t24 = hash_uint(t21 ^ ((t2.z + 1u) & 16777215u));
    float t25 = lerp(hash_to_float(hash_uint(t24 ^ ((t2.w + 0u) & 16777215u))), hash_to_float(hash_uint(t24 ^ ((t2.w + 1u) & 16777215u))), t3.w);
    float t26 = lerp(lerp(lerp(t7, t9, t3.z), lerp(t12, t14, t3.z), t3.y), lerp(lerp(t18, t20, t3.z), lerp(t23, t25, t3.z), t3.y), t3.x);
    return clamp(2.0 * t26 - 1.0, -1.0, 1.0);
}

// Smooth noise from -1 to 1, after Perlin.
//
// At each integer lattice point it is 0, with a random gradient.
float gradient_noise(vec2 p) {
    vec2 t1 = p - floor(p);
    uvec2 t2 = uvec2(ivec2(floor(p) - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec2 t3 = t1 * t1 * t1 * (10.0 + t1 * (6.0 * t1 - 15.0));
    uint t4 = hash_uint(0u ^ ((t2.x + 0u) & 16777215u));
    uint t5 = hash_uint(t4 ^ ((t2.y + 0u) & 16777215u));
    float t6 = dot(vec2(ivec2(int((t5 >> 0u) & 255u), int((t5 >> 8u) & 255u))) / 127.5 - 1.0, t1 - vec2(0.0));
    uint t7 = hash_uint(t4 ^ ((t2.y + 1u) & 16777215u));
    float t8 = dot(vec2(ivec2(int((t7 >> 0u) & 255u), int((t7 >> 8u) & 255u))) / 127.5 - 1.0, t1 - vec2(0.0, 1.0));
    uint t9 = hash_uint(0u ^ ((t2.x + 1u) & 16777215u));
    uint t10 = hash_uint(t9 ^ ((t2.y + 0u) & 16777215u));
    float t11 = dot(vec2(ivec2(int((t10 >> 0u) & 255u), int((t10 >> 8u) & 255u))) / 127.5 - 1.0, t1 - vec2(1.0, 0.0));
    uint t12 = hash_uint(t9 ^ ((t2.y + 1u) & 16777215u));
    float t13 = dot(vec2(ivec2(int((t12 >> 0u) & 255u), int((t12 >> 8u) & 255u))) / 127.5 - 1.0, t1 - vec2(1.0));
    return clamp(lerp(lerp(t6, t8, t3.y), lerp(t11, t13, t3.y), t3.x) * 1.0, -1.0, 1.0);
}

float gradient_noise(vec3 p) {
    vec3 t1 = p - floor(p);
    uvec3 t2 = uvec3(ivec3(floor(p) - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec3 t3 = t1 * t1 * t1 * (10.0 + t1 * (6.0 * t1 - 15.0));
    uint t4 = hash_uint(0u ^ ((t2.x + 0u) & 16777215u));
    uint t5 = hash_uint(t4 ^ ((t2.y + 0u) & 16777215u));
    uint t6 = hash_uint(t5 ^ ((t2.z + 0u) & 16777215u));
    vec3 t7 = vec3(ivec3(int((t6 >> 0u) & 255u), int((t6 >> 8u) & 255u), int((t6 >> 16u) & 255u)));
    uint t8 = hash_uint(t5 ^ ((t2.z + 1u) & 16777215u));
    vec3 t9 = vec3(ivec3(int((t8 >> 0u) & 255u), int((t8 >> 8u) & 255u), int((t8 >> 16u) & 255u)));
    float t10 = lerp(dot(t7 / 127.5 - 1.0, t1 - vec3(0.0)), dot(t9 / 127.5 - 1.0, t1 - vec3(0.0, 0.0, 1.0)), t3.z);
    uint t11 = hash_uint(t4 ^ ((t2.y + 1u) & 16777215u));
    uint t12 = hash_uint(t11 ^ ((t2.z + 0u) & 16777215u));
    ivec3 t13 = ivec3(int((t12 >> 0u) & 255u), int((t12 >> 8u) & 255u), int((t12 >> 16u) & 255u));
    uint t14 = hash_uint(t11 ^ ((t2.z + 1u) & 16777215u));
    ivec3 t15 = ivec3(int((t14 >> 0u) & 255u), int((t14 >> 8u) & 255u), int((t14 >> 16u) & 255u));
    float t16 = lerp(dot(vec3(t13) / 127.5 - 1.0, t1 - vec3(0.0, 1.0, 0.0)), dot(vec3(t15) / 127.5 - 1.0, t1 - vec3(0.0, 1.0, 1.0)), t3.z);
    uint t17 = hash_uint(0u ^ ((t2.x + 1u) & 16777215u));
    uint t18 = hash_uint(t17 ^ ((t2.y + 0u) & 16777215u));
    uint t19 = hash_uint(t18 ^ ((t2.z + 0u) & 16777215u));
    ivec3 t20 = ivec3(int((t19 >> 0u) & 255u), int((t19 >> 8u) & 255u), int((t19 >> 16u) & 255u));
    uint t21 = hash_uint(t18 ^ ((t2.z + 1u) & 16777215u));
    ivec3 t22 = ivec3(int((t21 >> 0u) & 255u), int((t21 >> 8u) & 255u), int((t21 >> 16u) & 255u));
    float t23 = lerp(dot(vec3(t20) / 127.5 - 1.0, t1 - vec3(1.0, 0.0, 0.0)), dot(vec3(t22) / 127.5 - 1.0, t1 - vec3(1.0, 0.0, 1.0)), t3.z);
    uint t24 = hash_uint(t17 ^ ((t2.y + 1u) & 16777215u));
    uint t25 = hash_uint(t24 ^ ((t2.z + 0u) & 16777215u));
    ivec3 t26 = ivec3(int((t25 >> 0u) & 255u), int((t25 >> 8u) & 255u), int((t25 >> 16u) & 255u));
    uint t27 = hash_uint(t24 ^ ((t2.z + 1u) & 16777215u));
    ivec3 t28 = ivec3(int((t27 >> 0u) & 255u), int((t27 >> 8u) & 255u), int((t27 >> 16u) & 255u));
    float t29 = lerp(dot(vec3(t26) / 127.5 - 1.0, t1 - vec3(1.0, 1.0, 0.0)), dot(vec3(t28) / 127.5 - 1.0, t1 - vec3(1.0)), t3.z);
    return clamp(lerp(lerp(t10, t16, t3.y), lerp(t23, t29, t3.y), t3.x) * 0.6666667, -1.0, 1.0);
}

float gradient_noise(vec4 p) {
    vec4 t1 = p - floor(p);
    uvec4 t2 = uvec4(ivec4(floor(p) - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec4 t3 = t1 * t1 * t1 * (10.0 + t1 * (6.0 * t1 - 15.0));
    uint t4 = hash_uint(0u ^ ((t2.x + 0u) & 16777215u));
    uint t5 = hash_uint(t4 ^ ((t2.y + 0u) & 16777215u));
    uint t6 = hash_uint(t5 ^ ((t2.z + 0u) & 16777215u));
    uint t7 = hash_uint(t6 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t8 = ivec4(int((t7 >> 0u) & 255u), int((t7 >> 8u) & 255u), int((t7 >> 16u) & 255u), int((t7 >> 24u) & 255u));
    uint t9 = hash_uint(t6 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t10 = ivec4(int((t9 >> 0u) & 255u), int((t9 >> 8u) & 255u), int((t9 >> 16u) & 255u), int((t9 >> 24u) & 255u));
    float t11 = lerp(dot(vec4(t8) / 127.5 - 1.0, t1 - vec4(0.0)), dot(vec4(t10) / 127.5 - 1.0, t1 - vec4(0.0, 0.0, 0.0, 1.0)), t3.w);
    uint t12 = hash_uint(t5 ^ ((t2.z + 1u) & 16777215u));
    uint t13 = hash_uint(t12 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t14 = ivec4(int((t13 >> 0u) & 255u), int((t13 >> 8u) & 255u), int((t13 >> 16u) & 255u), int((t13 >> 24u) & 255u));
    uint t15 = hash_uint(t12 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t16 = ivec4(int((t15 >> 0u) & 255u), int((t15 >> 8u) & 255u), int((t15 >> 16u) & 255u), int((t15 >> 24u) & 255u));
    float t17 = lerp(dot(vec4(t14) / 127.5 - 1.0, t1 - vec4(0.0, 0.0, 1.0, 0.0)), dot(vec4(t16) / 127.5 - 1.0, t1 - vec4(0.0, 0.0, 1.0, 1.0)), t3.w);
    uint t18 = hash_uint(t4 ^ ((t2.y + 1u) & 16777215u));
    uint t19 = hash_uint(t18 ^ ((t2.z + 0u) & 16777215u));
    uint t20 = hash_uint(t19 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t21 = ivec4(int((t20 >> 0u) & 255u), int((t20 >> 8u) & 255u), int((t20 >> 16u) & 255u), int((t20 >> 24u) & 255u));
    uint t22 = hash_uint(t19 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t23 = ivec4(int((t22 >> 0u) & 255u), int((t22 >> 8u) & 255u), int((t22 >> 16u) & 255u), int((t22 >> 24u) & 255u));
    float t24 = lerp(dot(vec4(t21) / 127.5 - 1.0, t1 - vec4(0.0, 1.0, 0.0, 0.0)), dot(vec4(t23) / 127.5 - 1.0, t1 - vec4(0.0, 1.0, 0.0, 1.0)), t3.w);
    uint t25 = hash_uint(t18 ^ ((t2.z + 1u) & 16777215u));
    uint t26 = hash_uint(t25 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t27 = ivec4(int((t26 >> 0u) & 255u), int((t26 >> 8u) & 255u), int((t26 >> 16u) & 255u), int((t26 >> 24u) & 255u));
    uint t28 = hash_uint(t25 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t29 = ivec4(int((t28 >> 0u) & 255u), int((t28 >> 8u) & 255u), int((t28 >> 16u) & 255u), int((t28 >> 24u) & 255u));
    float t30 = lerp(dot(vec4(t27) / 127.5 - 1.0, t1 - vec4(0.0, 1.0, 1.0, 0.0)), dot(vec4(t29) / 127.5 - 1.0, t1 - vec4(0.0, 1.0, 1.0, 1.0)), t3.w);
    uint t31 = hash_uint(0u ^ ((t2.x + 1u) & 16777215u));
    uint t32 = hash_uint(t31 ^ ((t2.y + 0u) & 16777215u));
    uint t33 = hash_uint(t32 ^ ((t2.z + 0u) & 16777215u));
    uint t34 = hash_uint(t33 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t35 = ivec4(int((t34 >> 0u) & 255u), int((t34 >> 8u) & 255u), int((t34 >> 16u) & 255u), int((t34 >> 24u) & 255u));
    uint t36 = hash_uint(t33 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t37 = ivec4(int((t36 >> 0u) & 255u), int((t36 >> 8u) & 255u), int((t36 >> 16u) & 255u), int((t36 >> 24u) & 255u));
    float t38 = lerp(dot(vec4(t35) / 127.5 - 1.0, t1 - vec4(1.0, 0.0, 0.0, 0.0)), dot(vec4(t37) / 127.5 - 1.0, t1 - vec4(1.0, 0.0, 0.0, 1.0)), t3.w);
    uint t39 = hash_uint(t32 ^ ((t2.z + 1u) & 16777215u));
    uint t40 = hash_uint(t39 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t41 = ivec4(int((t40 >> 0u) & 255u), int((t40 >> 8u) & 255u), int((t40 >> 16u) & 255u), int((t40 >> 24u) & 255u));
    uint t42 = hash_uint(t39 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t43 = ivec4(int((t42 >> 0u) & 255u), int((t42 >> 8u) & 255u), int((t42 >> 16u) & 255u), int((t42 >> 24u) & 255u));
    float t44 = lerp(dot(vec4(t41) / 127.5 - 1.0, t1 - vec4(1.0, 0.0, 1.0, 0.0)), dot(vec4(t43) / 127.5 - 1.0, t1 - vec4(1.0, 0.0, 1.0, 1.0)), t3.w);
    uint t45 = hash_uint(t31 ^ ((t2.y + 1u) & 16777215u));
    uint t46 = hash_uint(t45 ^ ((t2.z + 0u) & 16777215u));
    uint t47 = hash_uint(t46 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t48 = ivec4(int((t47 >> 0u) & 255u), int((t47 >> 8u) & 255u), int((t47 >> 16u) & 255u), int((t47 >> 24u) & 255u));
    uint t49 = hash_uint(t46 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t50 = ivec4(int((t49 >> 0u) & 255u), int((t49 >> 8u) & 255u), int((t49 >> 16u) & 255u), int((t49 >> 24u) & 255u));
    float t51 = lerp(dot(vec4(t48) / 127.5 - 1.0, t1 - vec4(1.0, 1.0, 0.0, 0.0)), dot(vec4(t50) / 127.5 - 1.0, t1 - vec4(1.0, 1.0, 0.0, 1.0)), t3.w);
    uint t52 = hash_uint(t45 ^ ((t2.z + 1u) & 16777215u));
    uint t53 = hash_uint(t52 ^ ((t2.w + 0u) & 16777215u));
    ivec4 t54 = ivec4(int((t53 >> 0u) & 255u), int((t53 >> 8u) & 255u), int((t53 >> 16u) & 255u), int((t53 >> 24u) & 255u));
    uint t55 = hash_uint(t52 ^ ((t2.w + 1u) & 16777215u));
    ivec4 t56 = ivec4(int((t55 >> 0u) & 255u), int((t55 >> 8u) & 255u), int((t55 >> 16u) & 255u), int((t55 >> 24u) & 255u));
    float t57 = lerp(dot(vec4(t54) / 127.5 - 1.0, t1 - vec4(1.0, 1.0, 1.0, 0.0)), dot(vec4(t56) / 127.5 - 1.0, t1 - vec4(1.0)), t3.w);
    float t58 = lerp(lerp(lerp(t11, t17, t3.z), lerp(t24, t30, t3.z), t3.y), lerp(lerp(t38, t44, t3.z), lerp(t51, t57, t3.z), t3.y), t3.x);
    return clamp(t58 * 0.5, -1.0, 1.0);
}

// Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.
//
// Each octave multiplies the frequency by lacunarity, and the amplitude by gain.
float fbm(vec2 p, int octaves, float lacunarity, float gain) {
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    for (int i = 0; i < min(octaves, 32); i++) {
        float octave = gradient_noise(p * frequency + 17.31 * float(i));
        float finer = clamp(frequency * lacunarity, -1e+09, 1e+09);
        float weaker = clamp(weight * gain, -1e+09, 1e+09);
        total = total + weight * octave;
        weights = weights + abs(weight);
        frequency = finer;
        weight = weaker;
    }
    return weights == 0.0 ? 0.0 : total / weights;
}

float fbm(vec2 p, int octaves, float lacunarity) {
    return fbm(p, octaves, lacunarity, 0.5);
}

float fbm(vec2 p, int octaves) {
    return fbm(p, octaves, 2.0, 0.5);
}

float fbm(vec2 p) {
    return fbm(p, 5, 2.0, 0.5);
}

float fbm(vec3 p, int octaves, float lacunarity, float gain) {
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    for (int i = 0; i < min(octaves, 32); i++) {
        float octave = gradient_noise(p * frequency + 17.31 * float(i));
        float finer = clamp(frequency * lacunarity, -1e+09, 1e+09);
        float weaker = clamp(weight * gain, -1e+09, 1e+09);
        total = total + weight * octave;
        weights = weights + abs(weight);
        frequency = finer;
        weight = weaker;
    }
    return weights == 0.0 ? 0.0 : total / weights;
}

float fbm(vec3 p, int octaves, float lacunarity) {
    return fbm(p, octaves, lacunarity, 0.5);
}

float fbm(vec3 p, int octaves) {
    return fbm(p, octaves, 2.0, 0.5);
}

float fbm(vec3 p) {
    return fbm(p, 5, 2.0, 0.5);
}

float fbm(vec4 p, int octaves, float lacunarity, float gain) {
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    for (int i = 0; i < min(octaves, 32); i++) {
        float octave = gradient_noise(p * frequency + 17.31 * float(i));
        float finer = clamp(frequency * lacunarity, -1e+09, 1e+09);
        float weaker = clamp(weight * gain, -1e+09, 1e+09);
        total = total + weight * octave;
        weights = weights + abs(weight);
        frequency = finer;
        weight = weaker;
    }
    return weights == 0.0 ? 0.0 : total / weights;
}

float fbm(vec4 p, int octaves, float lacunarity) {
    return fbm(p, octaves, lacunarity, 0.5);
}

float fbm(vec4 p, int octaves) {
    return fbm(p, octaves, 2.0, 0.5);
}

float fbm(vec4 p) {
    return fbm(p, 5, 2.0, 0.5);
}

#endif
