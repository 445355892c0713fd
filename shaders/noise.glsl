// sdfkit: noise.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_NOISE
#define SDFKIT_NOISE

#include "interpolation.glsl"

// Scrambles 32 bits, one to one, with Chris Wellons's lowbias32 constants.
uint hash_uint(uint x) {
    uint seeded = x + 0x9E3779B9u;
    uint once = (seeded ^ (seeded >> 16u)) * 0x7FEB352Du;
    uint twice = (once ^ (once >> 15u)) * 0x846CA68Bu;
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
    vec2 t1 = floor(p);
    vec2 t2 = p - t1;
    uvec2 t3 = uvec2(ivec2(t1 - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec2 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = (t3.y + 1u) & 0xFFFFFFu;
    uint t8 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    float t9 = lerp(lerp(hash_to_float(hash_uint(t5 ^ t6)), hash_to_float(hash_uint(t5 ^ t7)), t4.y), lerp(hash_to_float(hash_uint(t8 ^ t6)), hash_to_float(hash_uint(t8 ^ t7)), t4.y), t4.x);
    return clamp(2.0 * t9 - 1.0, -1.0, 1.0);
}

float value_noise(vec3 p) {
    vec3 t1 = floor(p);
    vec3 t2 = p - t1;
    uvec3 t3 = uvec3(ivec3(t1 - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec3 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = (t3.z + 1u) & 0xFFFFFFu;
    uint t10 = (t3.y + 1u) & 0xFFFFFFu;
    uint t11 = hash_uint(t5 ^ t10);
    float t12 = lerp(hash_to_float(hash_uint(t11 ^ t8)), hash_to_float(hash_uint(t11 ^ t9)), t4.z);
    float t13 = lerp(lerp(hash_to_float(hash_uint(t7 ^ t8)), hash_to_float(hash_uint(t7 ^ t9)), t4.z), t12, t4.y);
    uint t14 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t15 = hash_uint(t14 ^ t6);
    float t16 = lerp(hash_to_float(hash_uint(t15 ^ t8)), hash_to_float(hash_uint(t15 ^ t9)), t4.z);
    uint t17 = hash_uint(t14 ^ t10);
    float t18 = lerp(hash_to_float(hash_uint(t17 ^ t8)), hash_to_float(hash_uint(t17 ^ t9)), t4.z);
    return clamp(2.0 * lerp(t13, lerp(t16, t18, t4.y), t4.x) - 1.0, -1.0, 1.0);
}

float value_noise(vec4 p) {
    vec4 t1 = floor(p);
    vec4 t2 = p - t1;
    uvec4 t3 = uvec4(ivec4(t1 - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec4 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    uint t10 = t3.w & 0xFFFFFFu;
    uint t11 = (t3.w + 1u) & 0xFFFFFFu;
    float t12 = lerp(hash_to_float(hash_uint(t9 ^ t10)), hash_to_float(hash_uint(t9 ^ t11)), t4.w);
    uint t13 = (t3.z + 1u) & 0xFFFFFFu;
    uint t14 = hash_uint(t7 ^ t13);
    float t15 = lerp(hash_to_float(hash_uint(t14 ^ t10)), hash_to_float(hash_uint(t14 ^ t11)), t4.w);
    uint t16 = (t3.y + 1u) & 0xFFFFFFu;
    uint t17 = hash_uint(t5 ^ t16);
    uint t18 = hash_uint(t17 ^ t8);
    float t19 = lerp(hash_to_float(hash_uint(t18 ^ t10)), hash_to_float(hash_uint(t18 ^ t11)), t4.w);
    uint t20 = hash_uint(t17 ^ t13);
    float t21 = lerp(hash_to_float(hash_uint(t20 ^ t10)), hash_to_float(hash_uint(t20 ^ t11)), t4.w);
    uint t22 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t23 = hash_uint(t22 ^ t6);
    uint t24 = hash_uint(t23 ^ t8);
    float t25 = lerp(hash_to_float(hash_uint(t24 ^ t10)), hash_to_float(hash_uint(t24 ^ t11)), t4.w);
    uint t26 = hash_uint(t23 ^ t13);
    float t27 = lerp(hash_to_float(hash_uint(t26 ^ t10)), hash_to_float(hash_uint(t26 ^ t11)), t4.w);
    uint t28 = hash_uint(t22 ^ t16);
    uint t29 = hash_uint(t28 ^ t8);
    float t30 = lerp(hash_to_float(hash_uint(t29 ^ t10)), hash_to_float(hash_uint(t29 ^ t11)), t4.w);
    uint t31 = hash_uint(t28 ^ t13);
    float t32 = lerp(hash_to_float(hash_uint(t31 ^ t10)), hash_to_float(hash_uint(t31 ^ t11)), t4.w);
    float t33 = lerp(lerp(lerp(t12, t15, t4.z), lerp(t19, t21, t4.z), t4.y), lerp(lerp(t25, t27, t4.z), lerp(t30, t32, t4.z), t4.y), t4.x);
    return clamp(2.0 * t33 - 1.0, -1.0, 1.0);
}

// Smooth noise from -1 to 1, after Perlin.
//
// At each integer lattice point it is 0, with a random gradient.
float gradient_noise(vec2 p) {
    vec2 t1 = floor(p);
    vec2 t2 = p - t1;
    uvec2 t3 = uvec2(ivec2(t1 - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec2 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = (t3.y + 1u) & 0xFFFFFFu;
    uint t9 = hash_uint(t5 ^ t8);
    float t10 = dot(vec2(ivec2(int(t9 & 255u), int((t9 >> 8u) & 255u))) / 127.5 - 1.0, t2 - vec2(0.0, 1.0));
    float t11 = lerp(dot(vec2(ivec2(int(t7 & 255u), int((t7 >> 8u) & 255u))) / 127.5 - 1.0, t2), t10, t4.y);
    uint t12 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t13 = hash_uint(t12 ^ t6);
    float t14 = dot(vec2(ivec2(int(t13 & 255u), int((t13 >> 8u) & 255u))) / 127.5 - 1.0, t2 - vec2(1.0, 0.0));
    uint t15 = hash_uint(t12 ^ t8);
    float t16 = dot(vec2(ivec2(int(t15 & 255u), int((t15 >> 8u) & 255u))) / 127.5 - 1.0, t2 - 1.0);
    return clamp(lerp(t11, lerp(t14, t16, t4.y), t4.x), -1.0, 1.0);
}

float gradient_noise(vec3 p) {
    vec3 t1 = floor(p);
    vec3 t2 = p - t1;
    uvec3 t3 = uvec3(ivec3(t1 - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec3 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    vec3 t10 = vec3(ivec3(int(t9 & 255u), int((t9 >> 8u) & 255u), int((t9 >> 16u) & 255u))) / 127.5;
    uint t11 = (t3.z + 1u) & 0xFFFFFFu;
    uint t12 = hash_uint(t7 ^ t11);
    vec3 t13 = vec3(ivec3(int(t12 & 255u), int((t12 >> 8u) & 255u), int((t12 >> 16u) & 255u))) / 127.5;
    uint t14 = (t3.y + 1u) & 0xFFFFFFu;
    uint t15 = hash_uint(t5 ^ t14);
    uint t16 = hash_uint(t15 ^ t8);
    vec3 t17 = vec3(ivec3(int(t16 & 255u), int((t16 >> 8u) & 255u), int((t16 >> 16u) & 255u))) / 127.5;
    uint t18 = hash_uint(t15 ^ t11);
    vec3 t19 = vec3(ivec3(int(t18 & 255u), int((t18 >> 8u) & 255u), int((t18 >> 16u) & 255u))) / 127.5;
    float t20 = lerp(dot(t17 - 1.0, t2 - vec3(0.0, 1.0, 0.0)), dot(t19 - 1.0, t2 - vec3(0.0, 1.0, 1.0)), t4.z);
    float t21 = lerp(lerp(dot(t10 - 1.0, t2), dot(t13 - 1.0, t2 - vec3(0.0, 0.0, 1.0)), t4.z), t20, t4.y);
    uint t22 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t23 = hash_uint(t22 ^ t6);
    uint t24 = hash_uint(t23 ^ t8);
    vec3 t25 = vec3(ivec3(int(t24 & 255u), int((t24 >> 8u) & 255u), int((t24 >> 16u) & 255u))) / 127.5;
    uint t26 = hash_uint(t23 ^ t11);
    vec3 t27 = vec3(ivec3(int(t26 & 255u), int((t26 >> 8u) & 255u), int((t26 >> 16u) & 255u))) / 127.5;
    float t28 = lerp(dot(t25 - 1.0, t2 - vec3(1.0, 0.0, 0.0)), dot(t27 - 1.0, t2 - vec3(1.0, 0.0, 1.0)), t4.z);
    uint t29 = hash_uint(t22 ^ t14);
    uint t30 = hash_uint(t29 ^ t8);
    vec3 t31 = vec3(ivec3(int(t30 & 255u), int((t30 >> 8u) & 255u), int((t30 >> 16u) & 255u))) / 127.5;
    uint t32 = hash_uint(t29 ^ t11);
    vec3 t33 = vec3(ivec3(int(t32 & 255u), int((t32 >> 8u) & 255u), int((t32 >> 16u) & 255u))) / 127.5;
    float t34 = lerp(t28, lerp(dot(t31 - 1.0, t2 - vec3(1.0, 1.0, 0.0)), dot(t33 - 1.0, t2 - 1.0), t4.z), t4.y);
    return clamp(lerp(t21, t34, t4.x) * 0.6666667, -1.0, 1.0);
}

float gradient_noise(vec4 p) {
    vec4 t1 = floor(p);
    vec4 t2 = p - t1;
    uvec4 t3 = uvec4(ivec4(t1 - floor(p / 1.6777216e+07) * 1.6777216e+07));
    vec4 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    uint t10 = t3.w & 0xFFFFFFu;
    uint t11 = hash_uint(t9 ^ t10);
    ivec4 t12 = ivec4(int(t11 & 255u), int((t11 >> 8u) & 255u), int((t11 >> 16u) & 255u), int((t11 >> 24u) & 255u));
    uint t13 = (t3.w + 1u) & 0xFFFFFFu;
    uint t14 = hash_uint(t9 ^ t13);
    ivec4 t15 = ivec4(int(t14 & 255u), int((t14 >> 8u) & 255u), int((t14 >> 16u) & 255u), int((t14 >> 24u) & 255u));
    float t16 = lerp(dot(vec4(t12) / 127.5 - 1.0, t2), dot(vec4(t15) / 127.5 - 1.0, t2 - vec4(0.0, 0.0, 0.0, 1.0)), t4.w);
    uint t17 = (t3.z + 1u) & 0xFFFFFFu;
    uint t18 = hash_uint(t7 ^ t17);
    uint t19 = hash_uint(t18 ^ t10);
    ivec4 t20 = ivec4(int(t19 & 255u), int((t19 >> 8u) & 255u), int((t19 >> 16u) & 255u), int((t19 >> 24u) & 255u));
    uint t21 = hash_uint(t18 ^ t13);
    ivec4 t22 = ivec4(int(t21 & 255u), int((t21 >> 8u) & 255u), int((t21 >> 16u) & 255u), int((t21 >> 24u) & 255u));
    float t23 = lerp(dot(vec4(t20) / 127.5 - 1.0, t2 - vec4(0.0, 0.0, 1.0, 0.0)), dot(vec4(t22) / 127.5 - 1.0, t2 - vec4(0.0, 0.0, 1.0, 1.0)), t4.w);
    uint t24 = (t3.y + 1u) & 0xFFFFFFu;
    uint t25 = hash_uint(t5 ^ t24);
    uint t26 = hash_uint(t25 ^ t8);
    uint t27 = hash_uint(t26 ^ t10);
    ivec4 t28 = ivec4(int(t27 & 255u), int((t27 >> 8u) & 255u), int((t27 >> 16u) & 255u), int((t27 >> 24u) & 255u));
    uint t29 = hash_uint(t26 ^ t13);
    ivec4 t30 = ivec4(int(t29 & 255u), int((t29 >> 8u) & 255u), int((t29 >> 16u) & 255u), int((t29 >> 24u) & 255u));
    float t31 = lerp(dot(vec4(t28) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 0.0, 0.0)), dot(vec4(t30) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 0.0, 1.0)), t4.w);
    uint t32 = hash_uint(t25 ^ t17);
    uint t33 = hash_uint(t32 ^ t10);
    ivec4 t34 = ivec4(int(t33 & 255u), int((t33 >> 8u) & 255u), int((t33 >> 16u) & 255u), int((t33 >> 24u) & 255u));
    uint t35 = hash_uint(t32 ^ t13);
    ivec4 t36 = ivec4(int(t35 & 255u), int((t35 >> 8u) & 255u), int((t35 >> 16u) & 255u), int((t35 >> 24u) & 255u));
    float t37 = lerp(dot(vec4(t34) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 1.0, 0.0)), dot(vec4(t36) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 1.0, 1.0)), t4.w);
    uint t38 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t39 = hash_uint(t38 ^ t6);
    uint t40 = hash_uint(t39 ^ t8);
    uint t41 = hash_uint(t40 ^ t10);
    ivec4 t42 = ivec4(int(t41 & 255u), int((t41 >> 8u) & 255u), int((t41 >> 16u) & 255u), int((t41 >> 24u) & 255u));
    uint t43 = hash_uint(t40 ^ t13);
    ivec4 t44 = ivec4(int(t43 & 255u), int((t43 >> 8u) & 255u), int((t43 >> 16u) & 255u), int((t43 >> 24u) & 255u));
    float t45 = lerp(dot(vec4(t42) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 0.0, 0.0)), dot(vec4(t44) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 0.0, 1.0)), t4.w);
    uint t46 = hash_uint(t39 ^ t17);
    uint t47 = hash_uint(t46 ^ t10);
    ivec4 t48 = ivec4(int(t47 & 255u), int((t47 >> 8u) & 255u), int((t47 >> 16u) & 255u), int((t47 >> 24u) & 255u));
    uint t49 = hash_uint(t46 ^ t13);
    ivec4 t50 = ivec4(int(t49 & 255u), int((t49 >> 8u) & 255u), int((t49 >> 16u) & 255u), int((t49 >> 24u) & 255u));
    float t51 = lerp(dot(vec4(t48) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 1.0, 0.0)), dot(vec4(t50) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 1.0, 1.0)), t4.w);
    uint t52 = hash_uint(t38 ^ t24);
    uint t53 = hash_uint(t52 ^ t8);
    uint t54 = hash_uint(t53 ^ t10);
    ivec4 t55 = ivec4(int(t54 & 255u), int((t54 >> 8u) & 255u), int((t54 >> 16u) & 255u), int((t54 >> 24u) & 255u));
    uint t56 = hash_uint(t53 ^ t13);
    ivec4 t57 = ivec4(int(t56 & 255u), int((t56 >> 8u) & 255u), int((t56 >> 16u) & 255u), int((t56 >> 24u) & 255u));
    float t58 = lerp(dot(vec4(t55) / 127.5 - 1.0, t2 - vec4(1.0, 1.0, 0.0, 0.0)), dot(vec4(t57) / 127.5 - 1.0, t2 - vec4(1.0, 1.0, 0.0, 1.0)), t4.w);
    uint t59 = hash_uint(t52 ^ t17);
    uint t60 = hash_uint(t59 ^ t10);
    ivec4 t61 = ivec4(int(t60 & 255u), int((t60 >> 8u) & 255u), int((t60 >> 16u) & 255u), int((t60 >> 24u) & 255u));
    uint t62 = hash_uint(t59 ^ t13);
    ivec4 t63 = ivec4(int(t62 & 255u), int((t62 >> 8u) & 255u), int((t62 >> 16u) & 255u), int((t62 >> 24u) & 255u));
    float t64 = lerp(dot(vec4(t61) / 127.5 - 1.0, t2 - vec4(1.0, 1.0, 1.0, 0.0)), dot(vec4(t63) / 127.5 - 1.0, t2 - 1.0), t4.w);
    float t65 = lerp(lerp(lerp(t16, t23, t4.z), lerp(t31, t37, t4.z), t4.y), lerp(lerp(t45, t51, t4.z), lerp(t58, t64, t4.z), t4.y), t4.x);
    return clamp(t65 * 0.5, -1.0, 1.0);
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
