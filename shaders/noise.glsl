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
    return float(int(bits >> 8u)) * 5.9604645e-8;
}

// Smooth noise from -1 to 1, with a random value at each integer lattice point.
float value_noise(vec2 p) {
    vec2 t1 = floor(p);
    vec2 t2 = p - t1;
    uvec2 t3 = uvec2(ivec2(t1 - floor(p / 16777216.0) * 16777216.0));
    vec2 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = (t3.y + 1u) & 0xFFFFFFu;
    float t8 = hash_to_float(hash_uint(t5 ^ t6));
    uint t9 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    float t10 = hash_to_float(hash_uint(t9 ^ t6));
    float t11 = lerp(t8, hash_to_float(hash_uint(t5 ^ t7)), t4.y);
    float t12 = 2.0 * lerp(t11, lerp(t10, hash_to_float(hash_uint(t9 ^ t7)), t4.y), t4.x);
    return clamp(t12 - 1.0, -1.0, 1.0);
}

float value_noise(vec3 p) {
    vec3 t1 = floor(p);
    vec3 t2 = p - t1;
    uvec3 t3 = uvec3(ivec3(t1 - floor(p / 16777216.0) * 16777216.0));
    vec3 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = (t3.z + 1u) & 0xFFFFFFu;
    float t10 = hash_to_float(hash_uint(t7 ^ t8));
    uint t11 = (t3.y + 1u) & 0xFFFFFFu;
    uint t12 = hash_uint(t5 ^ t11);
    float t13 = hash_to_float(hash_uint(t12 ^ t8));
    float t14 = lerp(t10, hash_to_float(hash_uint(t7 ^ t9)), t4.z);
    uint t15 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t16 = hash_uint(t15 ^ t6);
    float t17 = hash_to_float(hash_uint(t16 ^ t8));
    uint t18 = hash_uint(t15 ^ t11);
    float t19 = hash_to_float(hash_uint(t18 ^ t8));
    float t20 = lerp(t17, hash_to_float(hash_uint(t16 ^ t9)), t4.z);
    float t21 = lerp(t14, lerp(t13, hash_to_float(hash_uint(t12 ^ t9)), t4.z), t4.y);
    float t22 = lerp(t20, lerp(t19, hash_to_float(hash_uint(t18 ^ t9)), t4.z), t4.y);
    return clamp(2.0 * lerp(t21, t22, t4.x) - 1.0, -1.0, 1.0);
}

float value_noise(vec4 p) {
    vec4 t1 = floor(p);
    vec4 t2 = p - t1;
    uvec4 t3 = uvec4(ivec4(t1 - floor(p / 16777216.0) * 16777216.0));
    vec4 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    uint t10 = t3.w & 0xFFFFFFu;
    uint t11 = (t3.w + 1u) & 0xFFFFFFu;
    float t12 = hash_to_float(hash_uint(t9 ^ t10));
    uint t13 = (t3.z + 1u) & 0xFFFFFFu;
    uint t14 = hash_uint(t7 ^ t13);
    float t15 = hash_to_float(hash_uint(t14 ^ t10));
    float t16 = lerp(t12, hash_to_float(hash_uint(t9 ^ t11)), t4.w);
    uint t17 = (t3.y + 1u) & 0xFFFFFFu;
    uint t18 = hash_uint(t5 ^ t17);
    uint t19 = hash_uint(t18 ^ t8);
    float t20 = hash_to_float(hash_uint(t19 ^ t10));
    uint t21 = hash_uint(t18 ^ t13);
    float t22 = hash_to_float(hash_uint(t21 ^ t10));
    float t23 = lerp(t20, hash_to_float(hash_uint(t19 ^ t11)), t4.w);
    float t24 = lerp(t16, lerp(t15, hash_to_float(hash_uint(t14 ^ t11)), t4.w), t4.z);
    float t25 = lerp(t23, lerp(t22, hash_to_float(hash_uint(t21 ^ t11)), t4.w), t4.z);
    uint t26 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t27 = hash_uint(t26 ^ t6);
    uint t28 = hash_uint(t27 ^ t8);
    float t29 = hash_to_float(hash_uint(t28 ^ t10));
    uint t30 = hash_uint(t27 ^ t13);
    float t31 = hash_to_float(hash_uint(t30 ^ t10));
    float t32 = lerp(t29, hash_to_float(hash_uint(t28 ^ t11)), t4.w);
    uint t33 = hash_uint(t26 ^ t17);
    uint t34 = hash_uint(t33 ^ t8);
    float t35 = hash_to_float(hash_uint(t34 ^ t10));
    uint t36 = hash_uint(t33 ^ t13);
    float t37 = hash_to_float(hash_uint(t36 ^ t10));
    float t38 = lerp(t35, hash_to_float(hash_uint(t34 ^ t11)), t4.w);
    float t39 = lerp(t32, lerp(t31, hash_to_float(hash_uint(t30 ^ t11)), t4.w), t4.z);
    float t40 = lerp(t38, lerp(t37, hash_to_float(hash_uint(t36 ^ t11)), t4.w), t4.z);
    float t41 = 2.0 * lerp(lerp(t24, t25, t4.y), lerp(t39, t40, t4.y), t4.x) - 1.0;
    return clamp(t41, -1.0, 1.0);
}

// Smooth noise from -1 to 1, after Perlin.
//
// At each integer lattice point it is 0, with a random gradient.
float gradient_noise(vec2 p) {
    vec2 t1 = floor(p);
    vec2 t2 = p - t1;
    uvec2 t3 = uvec2(ivec2(t1 - floor(p / 16777216.0) * 16777216.0));
    vec2 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = (t3.y + 1u) & 0xFFFFFFu;
    uint t9 = hash_uint(t5 ^ t8);
    vec2 t10 = vec2(ivec2(int(t9 & 255u), int((t9 >> 8u) & 255u))) / 127.5 - 1.0;
    float t11 = dot(vec2(ivec2(int(t7 & 255u), int((t7 >> 8u) & 255u))) / 127.5 - 1.0, t2);
    uint t12 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t13 = hash_uint(t12 ^ t6);
    vec2 t14 = vec2(ivec2(int(t13 & 255u), int((t13 >> 8u) & 255u))) / 127.5 - 1.0;
    uint t15 = hash_uint(t12 ^ t8);
    vec2 t16 = vec2(ivec2(int(t15 & 255u), int((t15 >> 8u) & 255u))) / 127.5 - 1.0;
    float t17 = lerp(dot(t14, t2 - vec2(1.0, 0.0)), dot(t16, t2 - 1.0), t4.y);
    float t18 = lerp(lerp(t11, dot(t10, t2 - vec2(0.0, 1.0)), t4.y), t17, t4.x);
    return clamp(t18, -1.0, 1.0);
}

float gradient_noise(vec3 p) {
    vec3 t1 = floor(p);
    vec3 t2 = p - t1;
    uvec3 t3 = uvec3(ivec3(t1 - floor(p / 16777216.0) * 16777216.0));
    vec3 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    vec3 t10 = vec3(ivec3(int(t9 & 255u), int((t9 >> 8u) & 255u), int((t9 >> 16u) & 255u)));
    uint t11 = (t3.z + 1u) & 0xFFFFFFu;
    uint t12 = hash_uint(t7 ^ t11);
    vec3 t13 = vec3(ivec3(int(t12 & 255u), int((t12 >> 8u) & 255u), int((t12 >> 16u) & 255u)));
    float t14 = dot(t13 / 127.5 - 1.0, t2 - vec3(0.0, 0.0, 1.0));
    uint t15 = (t3.y + 1u) & 0xFFFFFFu;
    uint t16 = hash_uint(t5 ^ t15);
    uint t17 = hash_uint(t16 ^ t8);
    vec3 t18 = vec3(ivec3(int(t17 & 255u), int((t17 >> 8u) & 255u), int((t17 >> 16u) & 255u)));
    uint t19 = hash_uint(t16 ^ t11);
    vec3 t20 = vec3(ivec3(int(t19 & 255u), int((t19 >> 8u) & 255u), int((t19 >> 16u) & 255u)));
    float t21 = dot(t18 / 127.5 - 1.0, t2 - vec3(0.0, 1.0, 0.0));
    float t22 = lerp(t21, dot(t20 / 127.5 - 1.0, t2 - vec3(0.0, 1.0, 1.0)), t4.z);
    uint t23 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t24 = hash_uint(t23 ^ t6);
    uint t25 = hash_uint(t24 ^ t8);
    vec3 t26 = vec3(ivec3(int(t25 & 255u), int((t25 >> 8u) & 255u), int((t25 >> 16u) & 255u)));
    uint t27 = hash_uint(t24 ^ t11);
    vec3 t28 = vec3(ivec3(int(t27 & 255u), int((t27 >> 8u) & 255u), int((t27 >> 16u) & 255u)));
    float t29 = dot(t26 / 127.5 - 1.0, t2 - vec3(1.0, 0.0, 0.0));
    uint t30 = hash_uint(t23 ^ t15);
    uint t31 = hash_uint(t30 ^ t8);
    vec3 t32 = vec3(ivec3(int(t31 & 255u), int((t31 >> 8u) & 255u), int((t31 >> 16u) & 255u)));
    uint t33 = hash_uint(t30 ^ t11);
    vec3 t34 = vec3(ivec3(int(t33 & 255u), int((t33 >> 8u) & 255u), int((t33 >> 16u) & 255u)));
    float t35 = dot(t32 / 127.5 - 1.0, t2 - vec3(1.0, 1.0, 0.0));
    float t36 = lerp(t29, dot(t28 / 127.5 - 1.0, t2 - vec3(1.0, 0.0, 1.0)), t4.z);
    float t37 = lerp(t36, lerp(t35, dot(t34 / 127.5 - 1.0, t2 - 1.0), t4.z), t4.y);
    float t38 = lerp(lerp(lerp(dot(t10 / 127.5 - 1.0, t2), t14, t4.z), t22, t4.y), t37, t4.x);
    return clamp(t38 * 0.6666667, -1.0, 1.0);
}

float gradient_noise(vec4 p) {
    vec4 t1 = floor(p);
    vec4 t2 = p - t1;
    uvec4 t3 = uvec4(ivec4(t1 - floor(p / 16777216.0) * 16777216.0));
    vec4 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    uint t10 = t3.w & 0xFFFFFFu;
    uint t11 = hash_uint(t9 ^ t10);
    int t12 = int((t11 >> 16u) & 255u);
    ivec4 t13 = ivec4(int(t11 & 255u), int((t11 >> 8u) & 255u), t12, int((t11 >> 24u) & 255u));
    uint t14 = (t3.w + 1u) & 0xFFFFFFu;
    uint t15 = hash_uint(t9 ^ t14);
    int t16 = int((t15 >> 16u) & 255u);
    ivec4 t17 = ivec4(int(t15 & 255u), int((t15 >> 8u) & 255u), t16, int((t15 >> 24u) & 255u));
    float t18 = dot(vec4(t17) / 127.5 - 1.0, t2 - vec4(0.0, 0.0, 0.0, 1.0));
    uint t19 = (t3.z + 1u) & 0xFFFFFFu;
    uint t20 = hash_uint(t7 ^ t19);
    uint t21 = hash_uint(t20 ^ t10);
    int t22 = int((t21 >> 16u) & 255u);
    ivec4 t23 = ivec4(int(t21 & 255u), int((t21 >> 8u) & 255u), t22, int((t21 >> 24u) & 255u));
    uint t24 = hash_uint(t20 ^ t14);
    int t25 = int((t24 >> 16u) & 255u);
    ivec4 t26 = ivec4(int(t24 & 255u), int((t24 >> 8u) & 255u), t25, int((t24 >> 24u) & 255u));
    float t27 = dot(vec4(t23) / 127.5 - 1.0, t2 - vec4(0.0, 0.0, 1.0, 0.0));
    float t28 = lerp(t27, dot(vec4(t26) / 127.5 - 1.0, t2 - vec4(0.0, 0.0, 1.0, 1.0)), t4.w);
    uint t29 = (t3.y + 1u) & 0xFFFFFFu;
    uint t30 = hash_uint(t5 ^ t29);
    uint t31 = hash_uint(t30 ^ t8);
    uint t32 = hash_uint(t31 ^ t10);
    int t33 = int((t32 >> 16u) & 255u);
    ivec4 t34 = ivec4(int(t32 & 255u), int((t32 >> 8u) & 255u), t33, int((t32 >> 24u) & 255u));
    uint t35 = hash_uint(t31 ^ t14);
    int t36 = int((t35 >> 16u) & 255u);
    ivec4 t37 = ivec4(int(t35 & 255u), int((t35 >> 8u) & 255u), t36, int((t35 >> 24u) & 255u));
    float t38 = dot(vec4(t34) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 0.0, 0.0));
    uint t39 = hash_uint(t30 ^ t19);
    uint t40 = hash_uint(t39 ^ t10);
    int t41 = int((t40 >> 16u) & 255u);
    ivec4 t42 = ivec4(int(t40 & 255u), int((t40 >> 8u) & 255u), t41, int((t40 >> 24u) & 255u));
    uint t43 = hash_uint(t39 ^ t14);
    int t44 = int((t43 >> 16u) & 255u);
    ivec4 t45 = ivec4(int(t43 & 255u), int((t43 >> 8u) & 255u), t44, int((t43 >> 24u) & 255u));
    float t46 = dot(vec4(t42) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 1.0, 0.0));
    float t47 = lerp(t38, dot(vec4(t37) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 0.0, 1.0)), t4.w);
    float t48 = lerp(t46, dot(vec4(t45) / 127.5 - 1.0, t2 - vec4(0.0, 1.0, 1.0, 1.0)), t4.w);
    float t49 = lerp(lerp(dot(vec4(t13) / 127.5 - 1.0, t2), t18, t4.w), t28, t4.z);
    uint t50 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t51 = hash_uint(t50 ^ t6);
    uint t52 = hash_uint(t51 ^ t8);
    uint t53 = hash_uint(t52 ^ t10);
    int t54 = int((t53 >> 16u) & 255u);
    ivec4 t55 = ivec4(int(t53 & 255u), int((t53 >> 8u) & 255u), t54, int((t53 >> 24u) & 255u));
    uint t56 = hash_uint(t52 ^ t14);
    int t57 = int((t56 >> 16u) & 255u);
    ivec4 t58 = ivec4(int(t56 & 255u), int((t56 >> 8u) & 255u), t57, int((t56 >> 24u) & 255u));
    float t59 = dot(vec4(t55) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 0.0, 0.0));
    uint t60 = hash_uint(t51 ^ t19);
    uint t61 = hash_uint(t60 ^ t10);
    int t62 = int((t61 >> 16u) & 255u);
    ivec4 t63 = ivec4(int(t61 & 255u), int((t61 >> 8u) & 255u), t62, int((t61 >> 24u) & 255u));
    uint t64 = hash_uint(t60 ^ t14);
    int t65 = int((t64 >> 16u) & 255u);
    ivec4 t66 = ivec4(int(t64 & 255u), int((t64 >> 8u) & 255u), t65, int((t64 >> 24u) & 255u));
    float t67 = dot(vec4(t63) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 1.0, 0.0));
    float t68 = lerp(t59, dot(vec4(t58) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 0.0, 1.0)), t4.w);
    float t69 = lerp(t67, dot(vec4(t66) / 127.5 - 1.0, t2 - vec4(1.0, 0.0, 1.0, 1.0)), t4.w);
    uint t70 = hash_uint(t50 ^ t29);
    uint t71 = hash_uint(t70 ^ t8);
    uint t72 = hash_uint(t71 ^ t10);
    int t73 = int((t72 >> 16u) & 255u);
    ivec4 t74 = ivec4(int(t72 & 255u), int((t72 >> 8u) & 255u), t73, int((t72 >> 24u) & 255u));
    uint t75 = hash_uint(t71 ^ t14);
    int t76 = int((t75 >> 16u) & 255u);
    ivec4 t77 = ivec4(int(t75 & 255u), int((t75 >> 8u) & 255u), t76, int((t75 >> 24u) & 255u));
    float t78 = dot(vec4(t74) / 127.5 - 1.0, t2 - vec4(1.0, 1.0, 0.0, 0.0));
    uint t79 = hash_uint(t70 ^ t19);
    uint t80 = hash_uint(t79 ^ t10);
    int t81 = int((t80 >> 16u) & 255u);
    ivec4 t82 = ivec4(int(t80 & 255u), int((t80 >> 8u) & 255u), t81, int((t80 >> 24u) & 255u));
    uint t83 = hash_uint(t79 ^ t14);
    int t84 = int((t83 >> 16u) & 255u);
    ivec4 t85 = ivec4(int(t83 & 255u), int((t83 >> 8u) & 255u), t84, int((t83 >> 24u) & 255u));
    float t86 = dot(vec4(t82) / 127.5 - 1.0, t2 - vec4(1.0, 1.0, 1.0, 0.0));
    float t87 = lerp(t78, dot(vec4(t77) / 127.5 - 1.0, t2 - vec4(1.0, 1.0, 0.0, 1.0)), t4.w);
    float t88 = lerp(t87, lerp(t86, dot(vec4(t85) / 127.5 - 1.0, t2 - 1.0), t4.w), t4.z);
    float t89 = lerp(t49, lerp(t47, t48, t4.z), t4.y);
    return clamp(lerp(t89, lerp(lerp(t68, t69, t4.z), t88, t4.y), t4.x) * 0.5, -1.0, 1.0);
}

// Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.
//
// Each octave multiplies the frequency by lacunarity, and the amplitude by gain.
float fbm(vec2 p, int octaves, float lacunarity, float gain) {
    int t1 = min(octaves, 32);
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    for (int i = 0; i < t1; i++) {
        float octave = gradient_noise(p * frequency + 17.31 * float(i));
        float finer = clamp(frequency * lacunarity, -1e9, 1e9);
        float weaker = clamp(weight * gain, -1e9, 1e9);
        total += weight * octave;
        weights += abs(weight);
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
    int t1 = min(octaves, 32);
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    for (int i = 0; i < t1; i++) {
        float octave = gradient_noise(p * frequency + 17.31 * float(i));
        float finer = clamp(frequency * lacunarity, -1e9, 1e9);
        float weaker = clamp(weight * gain, -1e9, 1e9);
        total += weight * octave;
        weights += abs(weight);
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
    int t1 = min(octaves, 32);
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    for (int i = 0; i < t1; i++) {
        float octave = gradient_noise(p * frequency + 17.31 * float(i));
        float finer = clamp(frequency * lacunarity, -1e9, 1e9);
        float weaker = clamp(weight * gain, -1e9, 1e9);
        total += weight * octave;
        weights += abs(weight);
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
