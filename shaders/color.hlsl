// sdfkit: color.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_COLOR
#define SDFKIT_COLOR

#include "elementary.hlsl"
#include "interpolation.hlsl"

// Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line.
float srgb_to_linear(float color) {
    return color <= 0.04045 ? color / 12.92 : pow((color + 0.055) / 1.055, 2.4);
}

float2 srgb_to_linear(float2 color) {
    return choose(color <= 0.04045, color / 12.92, pow((color + 0.055) / 1.055, 2.4));
}

float3 srgb_to_linear(float3 color) {
    return choose(color <= 0.04045, color / 12.92, pow((color + 0.055) / 1.055, 2.4));
}

float4 srgb_to_linear(float4 color) {
    return choose(color <= 0.04045, color / 12.92, pow((color + 0.055) / 1.055, 2.4));
}

// Encodes linear light as sRGB. Below 0 the curve continues as a straight line.
float linear_to_srgb(float color) {
    return color <= 0.0031308 ? color * 12.92 : 1.055 * pow(color, 0.41666666) - 0.055;
}

float2 linear_to_srgb(float2 color) {
    return choose(color <= 0.0031308, color * 12.92, 1.055 * pow(color, 0.41666666) - 0.055);
}

float3 linear_to_srgb(float3 color) {
    return choose(color <= 0.0031308, color * 12.92, 1.055 * pow(color, 0.41666666) - 0.055);
}

float4 linear_to_srgb(float4 color) {
    return choose(color <= 0.0031308, color * 12.92, 1.055 * pow(color, 0.41666666) - 0.055);
}

// The relative luminance of an sRGB colour, from 0 to 1.
float luminance(float3 color) {
    return dot(srgb_to_linear(color), float3(0.2126, 0.7152, 0.0722));
}

// Hue in turns, saturation and value. Grey has hue 0, and black saturation 0.
float3 rgb_to_hsv(float3 color) {
    float r = color.x;
    float g = color.y;
    float b = color.z;
    float value = max(max(r, g), b);
    float chroma = value - min(min(r, g), b);
    float sixths = value == r ? g - b : (value == g ? b - r + 2.0 * chroma : r - g + 4.0 * chroma);
    float t1 = 6.0 * chroma;
    float t2 = frac(t1 == 0.0 ? 0.0 : sixths / t1);
    return float3(t2, value == 0.0 ? 0.0 : chroma / value, value);
}

// The colour with this hue in turns, saturation and value. The hue wraps around.
float3 hsv_to_rgb(float3 hsv) {
    float3 turns_away = abs(frac(hsv.x - float3(0.0, 0.33333334, 0.6666667) + 0.5) - 0.5);
    return hsv.z * (1.0 - hsv.y * clamp(6.0 * turns_away - 1.0, 0.0, 1.0));
}

// An sRGB colour in OKLab, a perceptually uniform space: lightness and two colour axes.
float3 rgb_to_oklab(float3 color) {
    float3x3 t1 = float3x3(0.41222146, 0.53633255, 0.051445995, 0.2119035, 0.6806995, 0.10739696, 0.08830246, 0.28171885, 0.6299787);
    float3 cones = mul(t1, srgb_to_linear(color));
    float3x3 t2 = float3x3(0.21045426, 0.7936178, -0.004072047, 1.9779985, -2.4285922, 0.4505937, 0.025904037, 0.78277177, -0.80867577);
    return mul(t2, float3(sign(cones)) * pow(abs(cones), (float3)0.33333334));
}

// An OKLab colour in sRGB. A colour out of gamut has channels outside 0 to 1.
float3 oklab_to_rgb(float3 lab) {
    float3x3 t1 = float3x3(1.0, 0.39633778, 0.21580376, 1.0, -0.105561346, -0.06385417, 1.0, -0.089484185, -1.2914855);
    float3 roots = mul(t1, lab);
    float3x3 t2 = float3x3(4.0767417, -3.3077116, 0.23096994, -1.268438, 2.6097574, -0.34131938, -0.0041960864, -0.7034186, 1.7076147);
    return linear_to_srgb(mul(t2, roots * roots * roots));
}

// Blends two sRGB colours in OKLab. t and the result are clamped from 0 to 1.
float3 lerp_oklab(float3 a, float3 b, float t) {
    return clamp(oklab_to_rgb(lerp_clamped(rgb_to_oklab(a), rgb_to_oklab(b), t)), 0.0, 1.0);
}

// A colour with a cosine wave in each channel.
//
// Frequency and phase are in turns, and the defaults give a rainbow.
float3 cosine_palette(float t, float3 middle, float3 swing, float3 frequency, float3 phase) {
    return middle + swing * cos(6.2831855 * (frequency * t + phase));
}

float3 cosine_palette(float t, float3 middle, float3 swing, float3 frequency) {
    return cosine_palette(t, middle, swing, frequency, float3(0.0, 0.6666667, 0.33333334));
}

float3 cosine_palette(float t, float3 middle, float3 swing) {
    return cosine_palette(t, middle, swing, (float3)1.0, float3(0.0, 0.6666667, 0.33333334));
}

float3 cosine_palette(float t, float3 middle) {
    float3 t1 = float3(0.0, 0.6666667, 0.33333334);
    return cosine_palette(t, middle, (float3)0.5, (float3)1.0, t1);
}

float3 cosine_palette(float t) {
    float3 t1 = float3(0.0, 0.6666667, 0.33333334);
    return cosine_palette(t, (float3)0.5, (float3)0.5, (float3)1.0, t1);
}

// top composited over bottom, with straight alpha. Where both are clear the result is zero.
float4 alpha_blend(float4 top, float4 bottom) {
    float showing = bottom.w * (1.0 - top.w);
    float alpha = top.w + showing;
    float3 t1 = alpha == 0.0 ? (float3)0.0 : (top.xyz * top.w + bottom.xyz * showing) / alpha;
    return float4(t1, alpha);
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
float3 sample_gradient(float4 stops[3], float t) {
    float3 color = stops[0].xyz;
    for (int i = 0; i < 2; i++) {
        float4 start = stops[i];
        int t1 = clamp(i + 1, 0, 2);
        float4 end = stops[t1];
        float t2 = t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t);
        color = sk_lerp(color, end.xyz, t2);
    }
    return color;
}

float3 sample_gradient(float4 stops[4], float t) {
    float3 color = stops[0].xyz;
    for (int i = 0; i < 3; i++) {
        float4 start = stops[i];
        int t1 = clamp(i + 1, 0, 3);
        float4 end = stops[t1];
        float t2 = t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t);
        color = sk_lerp(color, end.xyz, t2);
    }
    return color;
}

float3 sample_gradient(float4 stops[5], float t) {
    float3 color = stops[0].xyz;
    for (int i = 0; i < 4; i++) {
        float4 start = stops[i];
        int t1 = clamp(i + 1, 0, 4);
        float4 end = stops[t1];
        float t2 = t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t);
        color = sk_lerp(color, end.xyz, t2);
    }
    return color;
}

float3 sample_gradient(float4 stops[6], float t) {
    float3 color = stops[0].xyz;
    for (int i = 0; i < 5; i++) {
        float4 start = stops[i];
        int t1 = clamp(i + 1, 0, 5);
        float4 end = stops[t1];
        float t2 = t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t);
        color = sk_lerp(color, end.xyz, t2);
    }
    return color;
}

float3 sample_gradient(float4 stops[7], float t) {
    float3 color = stops[0].xyz;
    for (int i = 0; i < 6; i++) {
        float4 start = stops[i];
        int t1 = clamp(i + 1, 0, 6);
        float4 end = stops[t1];
        float t2 = t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t);
        color = sk_lerp(color, end.xyz, t2);
    }
    return color;
}

float3 sample_gradient(float4 stops[8], float t) {
    float3 color = stops[0].xyz;
    for (int i = 0; i < 7; i++) {
        float4 start = stops[i];
        int t1 = clamp(i + 1, 0, 7);
        float4 end = stops[t1];
        float t2 = t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t);
        color = sk_lerp(color, end.xyz, t2);
    }
    return color;
}

#endif
