// sdfkit: noise.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_NOISE
#define SDFKIT_NOISE

#include "interpolation.hlsl"

// Scrambles 32 bits, one to one, with Chris Wellons's lowbias32 constants.
uint hash_uint(uint x) {
    uint seeded = x + 0x9E3779B9u;
    uint once = (seeded ^ (seeded >> 16u)) * 0x7FEB352Du;
    uint twice = (once ^ (once >> 15u)) * 0x846CA68Bu;
    return twice ^ (twice >> 16u);
}

// 32 pseudorandom bits for a cell of a 2D grid.
uint hash_2d(int2 cell) {
    uint2 t1 = uint2(cell);
    return hash_uint(hash_uint(t1.x) ^ t1.y);
}

// 32 pseudorandom bits for a cell of a 3D grid.
uint hash_3d(int3 cell) {
    uint3 t1 = uint3(cell);
    return hash_uint(hash_uint(hash_uint(t1.x) ^ t1.y) ^ t1.z);
}

// A number from 0 up to 1, from the top 24 bits. It is exact in float32.
float hash_to_float(uint bits) {
    return float(int(bits >> 8u)) * 5.9604645e-8;
}

// Smooth noise from -1 to 1, with a random value at each integer lattice point.
float value_noise(float2 p) {
    float2 t1 = floor(p);
    float2 t2 = p - t1;
    uint2 t3 = uint2(int2(t1 - floor(p / 16777216.0) * 16777216.0));
    float2 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = (t3.y + 1u) & 0xFFFFFFu;
    float t8 = hash_to_float(hash_uint(t5 ^ t6));
    uint t9 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    float t10 = hash_to_float(hash_uint(t9 ^ t6));
    float t11 = sk_lerp(t8, hash_to_float(hash_uint(t5 ^ t7)), t4.y);
    float t12 = sk_lerp(t11, sk_lerp(t10, hash_to_float(hash_uint(t9 ^ t7)), t4.y), t4.x);
    return clamp(2.0 * t12 - 1.0, -1.0, 1.0);
}

float value_noise(float3 p) {
    float3 t1 = floor(p);
    float3 t2 = p - t1;
    uint3 t3 = uint3(int3(t1 - floor(p / 16777216.0) * 16777216.0));
    float3 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = (t3.z + 1u) & 0xFFFFFFu;
    float t10 = hash_to_float(hash_uint(t7 ^ t8));
    uint t11 = (t3.y + 1u) & 0xFFFFFFu;
    uint t12 = hash_uint(t5 ^ t11);
    float t13 = hash_to_float(hash_uint(t12 ^ t8));
    float t14 = sk_lerp(t10, hash_to_float(hash_uint(t7 ^ t9)), t4.z);
    uint t15 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t16 = hash_uint(t15 ^ t6);
    float t17 = hash_to_float(hash_uint(t16 ^ t8));
    uint t18 = hash_uint(t15 ^ t11);
    float t19 = hash_to_float(hash_uint(t18 ^ t8));
    float t20 = sk_lerp(t17, hash_to_float(hash_uint(t16 ^ t9)), t4.z);
    float t21 = sk_lerp(t14, sk_lerp(t13, hash_to_float(hash_uint(t12 ^ t9)), t4.z), t4.y);
    float t22 = sk_lerp(t20, sk_lerp(t19, hash_to_float(hash_uint(t18 ^ t9)), t4.z), t4.y);
    return clamp(2.0 * sk_lerp(t21, t22, t4.x) - 1.0, -1.0, 1.0);
}

float value_noise(float4 p) {
    float4 t1 = floor(p);
    float4 t2 = p - t1;
    uint4 t3 = uint4(int4(t1 - floor(p / 16777216.0) * 16777216.0));
    float4 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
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
    float t16 = sk_lerp(t12, hash_to_float(hash_uint(t9 ^ t11)), t4.w);
    uint t17 = (t3.y + 1u) & 0xFFFFFFu;
    uint t18 = hash_uint(t5 ^ t17);
    uint t19 = hash_uint(t18 ^ t8);
    float t20 = hash_to_float(hash_uint(t19 ^ t10));
    uint t21 = hash_uint(t18 ^ t13);
    float t22 = hash_to_float(hash_uint(t21 ^ t10));
    float t23 = sk_lerp(t20, hash_to_float(hash_uint(t19 ^ t11)), t4.w);
    float t24 = sk_lerp(t16, sk_lerp(t15, hash_to_float(hash_uint(t14 ^ t11)), t4.w), t4.z);
    float t25 = sk_lerp(t23, sk_lerp(t22, hash_to_float(hash_uint(t21 ^ t11)), t4.w), t4.z);
    uint t26 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t27 = hash_uint(t26 ^ t6);
    uint t28 = hash_uint(t27 ^ t8);
    float t29 = hash_to_float(hash_uint(t28 ^ t10));
    uint t30 = hash_uint(t27 ^ t13);
    float t31 = hash_to_float(hash_uint(t30 ^ t10));
    float t32 = sk_lerp(t29, hash_to_float(hash_uint(t28 ^ t11)), t4.w);
    uint t33 = hash_uint(t26 ^ t17);
    uint t34 = hash_uint(t33 ^ t8);
    float t35 = hash_to_float(hash_uint(t34 ^ t10));
    uint t36 = hash_uint(t33 ^ t13);
    float t37 = hash_to_float(hash_uint(t36 ^ t10));
    float t38 = sk_lerp(t35, hash_to_float(hash_uint(t34 ^ t11)), t4.w);
    float t39 = sk_lerp(t32, sk_lerp(t31, hash_to_float(hash_uint(t30 ^ t11)), t4.w), t4.z);
    float t40 = sk_lerp(t38, sk_lerp(t37, hash_to_float(hash_uint(t36 ^ t11)), t4.w), t4.z);
    float t41 = 2.0 * sk_lerp(sk_lerp(t24, t25, t4.y), sk_lerp(t39, t40, t4.y), t4.x) - 1.0;
    return clamp(t41, -1.0, 1.0);
}

// Smooth noise from -1 to 1, after Perlin.
//
// At each integer lattice point it is 0, with a random gradient.
float gradient_noise(float2 p) {
    float2 t1 = floor(p);
    float2 t2 = p - t1;
    uint2 t3 = uint2(int2(t1 - floor(p / 16777216.0) * 16777216.0));
    float2 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = (t3.y + 1u) & 0xFFFFFFu;
    uint t9 = hash_uint(t5 ^ t8);
    float2 t10 = float2(int2(int(t9 & 255u), int((t9 >> 8u) & 255u))) / 127.5 - 1.0;
    float t11 = dot(float2(int2(int(t7 & 255u), int((t7 >> 8u) & 255u))) / 127.5 - 1.0, t2);
    uint t12 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t13 = hash_uint(t12 ^ t6);
    float2 t14 = float2(int2(int(t13 & 255u), int((t13 >> 8u) & 255u))) / 127.5 - 1.0;
    uint t15 = hash_uint(t12 ^ t8);
    float2 t16 = float2(int2(int(t15 & 255u), int((t15 >> 8u) & 255u))) / 127.5 - 1.0;
    float t17 = sk_lerp(dot(t14, t2 - float2(1.0, 0.0)), dot(t16, t2 - 1.0), t4.y);
    float t18 = sk_lerp(sk_lerp(t11, dot(t10, t2 - float2(0.0, 1.0)), t4.y), t17, t4.x);
    return clamp(t18, -1.0, 1.0);
}

float gradient_noise(float3 p) {
    float3 t1 = floor(p);
    float3 t2 = p - t1;
    uint3 t3 = uint3(int3(t1 - floor(p / 16777216.0) * 16777216.0));
    float3 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    float3 t10 = float3(int3(int(t9 & 255u), int((t9 >> 8u) & 255u), int((t9 >> 16u) & 255u)));
    uint t11 = (t3.z + 1u) & 0xFFFFFFu;
    uint t12 = hash_uint(t7 ^ t11);
    float3 t13 = float3(int3(int(t12 & 255u), int((t12 >> 8u) & 255u), int((t12 >> 16u) & 255u)));
    float t14 = dot(t13 / 127.5 - 1.0, t2 - float3(0.0, 0.0, 1.0));
    uint t15 = (t3.y + 1u) & 0xFFFFFFu;
    uint t16 = hash_uint(t5 ^ t15);
    uint t17 = hash_uint(t16 ^ t8);
    float3 t18 = float3(int3(int(t17 & 255u), int((t17 >> 8u) & 255u), int((t17 >> 16u) & 255u)));
    uint t19 = hash_uint(t16 ^ t11);
    float3 t20 = float3(int3(int(t19 & 255u), int((t19 >> 8u) & 255u), int((t19 >> 16u) & 255u)));
    float t21 = dot(t18 / 127.5 - 1.0, t2 - float3(0.0, 1.0, 0.0));
    float t22 = sk_lerp(t21, dot(t20 / 127.5 - 1.0, t2 - float3(0.0, 1.0, 1.0)), t4.z);
    uint t23 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t24 = hash_uint(t23 ^ t6);
    uint t25 = hash_uint(t24 ^ t8);
    float3 t26 = float3(int3(int(t25 & 255u), int((t25 >> 8u) & 255u), int((t25 >> 16u) & 255u)));
    uint t27 = hash_uint(t24 ^ t11);
    float3 t28 = float3(int3(int(t27 & 255u), int((t27 >> 8u) & 255u), int((t27 >> 16u) & 255u)));
    float t29 = dot(t26 / 127.5 - 1.0, t2 - float3(1.0, 0.0, 0.0));
    uint t30 = hash_uint(t23 ^ t15);
    uint t31 = hash_uint(t30 ^ t8);
    float3 t32 = float3(int3(int(t31 & 255u), int((t31 >> 8u) & 255u), int((t31 >> 16u) & 255u)));
    uint t33 = hash_uint(t30 ^ t11);
    float3 t34 = float3(int3(int(t33 & 255u), int((t33 >> 8u) & 255u), int((t33 >> 16u) & 255u)));
    float t35 = dot(t32 / 127.5 - 1.0, t2 - float3(1.0, 1.0, 0.0));
    float t36 = sk_lerp(t29, dot(t28 / 127.5 - 1.0, t2 - float3(1.0, 0.0, 1.0)), t4.z);
    float t37 = sk_lerp(t36, sk_lerp(t35, dot(t34 / 127.5 - 1.0, t2 - 1.0), t4.z), t4.y);
    float t38 = sk_lerp(sk_lerp(dot(t10 / 127.5 - 1.0, t2), t14, t4.z), t22, t4.y);
    return clamp(sk_lerp(t38, t37, t4.x) * 0.6666667, -1.0, 1.0);
}

float gradient_noise(float4 p) {
    float4 t1 = floor(p);
    float4 t2 = p - t1;
    uint4 t3 = uint4(int4(t1 - floor(p / 16777216.0) * 16777216.0));
    float4 t4 = t2 * t2 * t2 * (10.0 + t2 * (6.0 * t2 - 15.0));
    uint t5 = hash_uint(t3.x & 0xFFFFFFu);
    uint t6 = t3.y & 0xFFFFFFu;
    uint t7 = hash_uint(t5 ^ t6);
    uint t8 = t3.z & 0xFFFFFFu;
    uint t9 = hash_uint(t7 ^ t8);
    uint t10 = t3.w & 0xFFFFFFu;
    uint t11 = hash_uint(t9 ^ t10);
    int t12 = int((t11 >> 16u) & 255u);
    int4 t13 = int4(int(t11 & 255u), int((t11 >> 8u) & 255u), t12, int((t11 >> 24u) & 255u));
    uint t14 = (t3.w + 1u) & 0xFFFFFFu;
    uint t15 = hash_uint(t9 ^ t14);
    int t16 = int((t15 >> 16u) & 255u);
    int4 t17 = int4(int(t15 & 255u), int((t15 >> 8u) & 255u), t16, int((t15 >> 24u) & 255u));
    float t18 = dot(float4(t17) / 127.5 - 1.0, t2 - float4(0.0, 0.0, 0.0, 1.0));
    uint t19 = (t3.z + 1u) & 0xFFFFFFu;
    uint t20 = hash_uint(t7 ^ t19);
    uint t21 = hash_uint(t20 ^ t10);
    int t22 = int((t21 >> 16u) & 255u);
    int4 t23 = int4(int(t21 & 255u), int((t21 >> 8u) & 255u), t22, int((t21 >> 24u) & 255u));
    uint t24 = hash_uint(t20 ^ t14);
    int t25 = int((t24 >> 16u) & 255u);
    int4 t26 = int4(int(t24 & 255u), int((t24 >> 8u) & 255u), t25, int((t24 >> 24u) & 255u));
    float t27 = dot(float4(t23) / 127.5 - 1.0, t2 - float4(0.0, 0.0, 1.0, 0.0));
    float t28 = dot(float4(t26) / 127.5 - 1.0, t2 - float4(0.0, 0.0, 1.0, 1.0));
    float t29 = sk_lerp(dot(float4(t13) / 127.5 - 1.0, t2), t18, t4.w);
    uint t30 = (t3.y + 1u) & 0xFFFFFFu;
    uint t31 = hash_uint(t5 ^ t30);
    uint t32 = hash_uint(t31 ^ t8);
    uint t33 = hash_uint(t32 ^ t10);
    int t34 = int((t33 >> 16u) & 255u);
    int4 t35 = int4(int(t33 & 255u), int((t33 >> 8u) & 255u), t34, int((t33 >> 24u) & 255u));
    uint t36 = hash_uint(t32 ^ t14);
    int t37 = int((t36 >> 16u) & 255u);
    int4 t38 = int4(int(t36 & 255u), int((t36 >> 8u) & 255u), t37, int((t36 >> 24u) & 255u));
    float t39 = dot(float4(t35) / 127.5 - 1.0, t2 - float4(0.0, 1.0, 0.0, 0.0));
    float t40 = dot(float4(t38) / 127.5 - 1.0, t2 - float4(0.0, 1.0, 0.0, 1.0));
    uint t41 = hash_uint(t31 ^ t19);
    uint t42 = hash_uint(t41 ^ t10);
    int t43 = int((t42 >> 16u) & 255u);
    int4 t44 = int4(int(t42 & 255u), int((t42 >> 8u) & 255u), t43, int((t42 >> 24u) & 255u));
    uint t45 = hash_uint(t41 ^ t14);
    int t46 = int((t45 >> 16u) & 255u);
    int4 t47 = int4(int(t45 & 255u), int((t45 >> 8u) & 255u), t46, int((t45 >> 24u) & 255u));
    float t48 = dot(float4(t44) / 127.5 - 1.0, t2 - float4(0.0, 1.0, 1.0, 0.0));
    float t49 = dot(float4(t47) / 127.5 - 1.0, t2 - float4(0.0, 1.0, 1.0, 1.0));
    float t50 = sk_lerp(sk_lerp(t39, t40, t4.w), sk_lerp(t48, t49, t4.w), t4.z);
    uint t51 = hash_uint((t3.x + 1u) & 0xFFFFFFu);
    uint t52 = hash_uint(t51 ^ t6);
    uint t53 = hash_uint(t52 ^ t8);
    uint t54 = hash_uint(t53 ^ t10);
    int t55 = int((t54 >> 16u) & 255u);
    int4 t56 = int4(int(t54 & 255u), int((t54 >> 8u) & 255u), t55, int((t54 >> 24u) & 255u));
    uint t57 = hash_uint(t53 ^ t14);
    int t58 = int((t57 >> 16u) & 255u);
    int4 t59 = int4(int(t57 & 255u), int((t57 >> 8u) & 255u), t58, int((t57 >> 24u) & 255u));
    float t60 = dot(float4(t56) / 127.5 - 1.0, t2 - float4(1.0, 0.0, 0.0, 0.0));
    float t61 = dot(float4(t59) / 127.5 - 1.0, t2 - float4(1.0, 0.0, 0.0, 1.0));
    uint t62 = hash_uint(t52 ^ t19);
    uint t63 = hash_uint(t62 ^ t10);
    int t64 = int((t63 >> 16u) & 255u);
    int4 t65 = int4(int(t63 & 255u), int((t63 >> 8u) & 255u), t64, int((t63 >> 24u) & 255u));
    uint t66 = hash_uint(t62 ^ t14);
    int t67 = int((t66 >> 16u) & 255u);
    int4 t68 = int4(int(t66 & 255u), int((t66 >> 8u) & 255u), t67, int((t66 >> 24u) & 255u));
    float t69 = dot(float4(t65) / 127.5 - 1.0, t2 - float4(1.0, 0.0, 1.0, 0.0));
    float t70 = dot(float4(t68) / 127.5 - 1.0, t2 - float4(1.0, 0.0, 1.0, 1.0));
    uint t71 = hash_uint(t51 ^ t30);
    uint t72 = hash_uint(t71 ^ t8);
    uint t73 = hash_uint(t72 ^ t10);
    int t74 = int((t73 >> 16u) & 255u);
    int4 t75 = int4(int(t73 & 255u), int((t73 >> 8u) & 255u), t74, int((t73 >> 24u) & 255u));
    uint t76 = hash_uint(t72 ^ t14);
    int t77 = int((t76 >> 16u) & 255u);
    int4 t78 = int4(int(t76 & 255u), int((t76 >> 8u) & 255u), t77, int((t76 >> 24u) & 255u));
    float t79 = dot(float4(t75) / 127.5 - 1.0, t2 - float4(1.0, 1.0, 0.0, 0.0));
    float t80 = dot(float4(t78) / 127.5 - 1.0, t2 - float4(1.0, 1.0, 0.0, 1.0));
    uint t81 = hash_uint(t71 ^ t19);
    uint t82 = hash_uint(t81 ^ t10);
    int t83 = int((t82 >> 16u) & 255u);
    int4 t84 = int4(int(t82 & 255u), int((t82 >> 8u) & 255u), t83, int((t82 >> 24u) & 255u));
    uint t85 = hash_uint(t81 ^ t14);
    int t86 = int((t85 >> 16u) & 255u);
    int4 t87 = int4(int(t85 & 255u), int((t85 >> 8u) & 255u), t86, int((t85 >> 24u) & 255u));
    float t88 = dot(float4(t84) / 127.5 - 1.0, t2 - float4(1.0, 1.0, 1.0, 0.0));
    float t89 = sk_lerp(t88, dot(float4(t87) / 127.5 - 1.0, t2 - 1.0), t4.w);
    float t90 = sk_lerp(sk_lerp(t60, t61, t4.w), sk_lerp(t69, t70, t4.w), t4.z);
    float t91 = sk_lerp(sk_lerp(t29, sk_lerp(t27, t28, t4.w), t4.z), t50, t4.y);
    float t92 = sk_lerp(t90, sk_lerp(sk_lerp(t79, t80, t4.w), t89, t4.z), t4.y);
    return clamp(sk_lerp(t91, t92, t4.x) * 0.5, -1.0, 1.0);
}

// Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.
//
// Each octave multiplies the frequency by lacunarity, and the amplitude by gain.
float fbm(float2 p, int octaves, float lacunarity, float gain) {
    int t1 = min(octaves, 32);
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    [loop] for (int i = 0; i < t1; i++) {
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

float fbm(float2 p, int octaves, float lacunarity) {
    return fbm(p, octaves, lacunarity, 0.5);
}

float fbm(float2 p, int octaves) {
    return fbm(p, octaves, 2.0, 0.5);
}

float fbm(float2 p) {
    return fbm(p, 5, 2.0, 0.5);
}

float fbm(float3 p, int octaves, float lacunarity, float gain) {
    int t1 = min(octaves, 32);
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    [loop] for (int i = 0; i < t1; i++) {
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

float fbm(float3 p, int octaves, float lacunarity) {
    return fbm(p, octaves, lacunarity, 0.5);
}

float fbm(float3 p, int octaves) {
    return fbm(p, octaves, 2.0, 0.5);
}

float fbm(float3 p) {
    return fbm(p, 5, 2.0, 0.5);
}

float fbm(float4 p, int octaves, float lacunarity, float gain) {
    int t1 = min(octaves, 32);
    float total = 0.0;
    float weights = 0.0;
    float frequency = 1.0;
    float weight = 1.0;
    [loop] for (int i = 0; i < t1; i++) {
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

float fbm(float4 p, int octaves, float lacunarity) {
    return fbm(p, octaves, lacunarity, 0.5);
}

float fbm(float4 p, int octaves) {
    return fbm(p, octaves, 2.0, 0.5);
}

float fbm(float4 p) {
    return fbm(p, 5, 2.0, 0.5);
}

#endif
