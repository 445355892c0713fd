// sdfkit: color.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_COLOR
#define SDFKIT_COLOR

#include "interpolation.glsl"

// Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line.
float srgb_to_linear(float color) {
    return color <= 0.04045 ? color / 12.92 : pow((color + 0.055) / 1.055, 2.4);
}

vec2 srgb_to_linear(vec2 color) {
    vec2 t1 = pow((color + 0.055) / 1.055, vec2(2.4));
    return mix(t1, color / 12.92, lessThanEqual(color, vec2(0.04045)));
}

vec3 srgb_to_linear(vec3 color) {
    vec3 t1 = pow((color + 0.055) / 1.055, vec3(2.4));
    return mix(t1, color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

vec4 srgb_to_linear(vec4 color) {
    vec4 t1 = pow((color + 0.055) / 1.055, vec4(2.4));
    return mix(t1, color / 12.92, lessThanEqual(color, vec4(0.04045)));
}

// Encodes linear light as sRGB. Below 0 the curve continues as a straight line.
float linear_to_srgb(float color) {
    return color <= 0.0031308 ? color * 12.92 : 1.055 * pow(color, 0.41666666) - 0.055;
}

vec2 linear_to_srgb(vec2 color) {
    vec2 t1 = 1.055 * pow(color, vec2(0.41666666)) - 0.055;
    return mix(t1, color * 12.92, lessThanEqual(color, vec2(0.0031308)));
}

vec3 linear_to_srgb(vec3 color) {
    vec3 t1 = 1.055 * pow(color, vec3(0.41666666)) - 0.055;
    return mix(t1, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

vec4 linear_to_srgb(vec4 color) {
    vec4 t1 = 1.055 * pow(color, vec4(0.41666666)) - 0.055;
    return mix(t1, color * 12.92, lessThanEqual(color, vec4(0.0031308)));
}

// The relative luminance of an sRGB colour, from 0 to 1.
float luminance(vec3 color) {
    return dot(srgb_to_linear(color), vec3(0.2126, 0.7152, 0.0722));
}

// Hue in turns, saturation and value. Grey has hue 0, and black saturation 0.
vec3 rgb_to_hsv(vec3 color) {
    float r = color.x;
    float g = color.y;
    float b = color.z;
    float value = max(max(r, g), b);
    float chroma = value - min(min(r, g), b);
    float sixths = value == r ? g - b : (value == g ? b - r + 2.0 * chroma : r - g + 4.0 * chroma);
    float t1 = 6.0 * chroma;
    float t2 = fract(t1 == 0.0 ? 0.0 : sixths / t1);
    return vec3(t2, value == 0.0 ? 0.0 : chroma / value, value);
}

// The colour with this hue in turns, saturation and value. The hue wraps around.
vec3 hsv_to_rgb(vec3 hsv) {
    vec3 turns_away = abs(fract(hsv.x - vec3(0.0, 0.33333334, 0.6666667) + 0.5) - 0.5);
    return hsv.z * (1.0 - hsv.y * clamp(6.0 * turns_away - 1.0, 0.0, 1.0));
}

// An sRGB colour in OKLab, a perceptually uniform space: lightness and two colour axes.
vec3 rgb_to_oklab(vec3 color) {
    mat3 t1 = mat3(0.41222146, 0.2119035, 0.08830246, 0.53633255, 0.6806995, 0.28171885, 0.051445995, 0.10739696, 0.6299787);
    vec3 cones = t1 * srgb_to_linear(color);
    mat3 t2 = mat3(0.21045426, 1.9779985, 0.025904037, 0.7936178, -2.4285922, 0.78277177, -0.004072047, 0.4505937, -0.80867577);
    return t2 * (sign(cones) * pow(abs(cones), vec3(0.33333334)));
}

// An OKLab colour in sRGB. A colour out of gamut has channels outside 0 to 1.
vec3 oklab_to_rgb(vec3 lab) {
    mat3 t1 = mat3(1.0, 1.0, 1.0, 0.39633778, -0.105561346, -0.089484185, 0.21580376, -0.06385417, -1.2914855);
    vec3 roots = t1 * lab;
    mat3 t2 = mat3(4.0767417, -1.268438, -0.0041960864, -3.3077116, 2.6097574, -0.7034186, 0.23096994, -0.34131938, 1.7076147);
    return linear_to_srgb(t2 * (roots * roots * roots));
}

// Blends two sRGB colours in OKLab. t and the result are clamped from 0 to 1.
vec3 lerp_oklab(vec3 a, vec3 b, float t) {
    return clamp(oklab_to_rgb(lerp_clamped(rgb_to_oklab(a), rgb_to_oklab(b), t)), 0.0, 1.0);
}

// A colour with a cosine wave in each channel.
//
// Frequency and phase are in turns, and the defaults give a rainbow.
vec3 cosine_palette(float t, vec3 middle, vec3 swing, vec3 frequency, vec3 phase) {
    return middle + swing * cos(6.2831855 * (frequency * t + phase));
}

vec3 cosine_palette(float t, vec3 middle, vec3 swing, vec3 frequency) {
    return cosine_palette(t, middle, swing, frequency, vec3(0.0, 0.6666667, 0.33333334));
}

vec3 cosine_palette(float t, vec3 middle, vec3 swing) {
    return cosine_palette(t, middle, swing, vec3(1.0), vec3(0.0, 0.6666667, 0.33333334));
}

vec3 cosine_palette(float t, vec3 middle) {
    return cosine_palette(t, middle, vec3(0.5), vec3(1.0), vec3(0.0, 0.6666667, 0.33333334));
}

vec3 cosine_palette(float t) {
    vec3 t1 = vec3(0.0, 0.6666667, 0.33333334);
    return cosine_palette(t, vec3(0.5), vec3(0.5), vec3(1.0), t1);
}

// top composited over bottom, with straight alpha. Where both are clear the result is zero.
vec4 alpha_blend(vec4 top, vec4 bottom) {
    float showing = bottom.w * (1.0 - top.w);
    float alpha = top.w + showing;
    vec3 t1 = alpha == 0.0 ? vec3(0.0) : (top.xyz * top.w + bottom.xyz * showing) / alpha;
    return vec4(t1, alpha);
}

// The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.
//
// Beyond the ends it keeps the end colours. Two stops at one position make a hard edge.
vec3 sample_gradient(vec4 stops[3], float t) {
    vec3 color = stops[0].xyz;
    for (int i = 0; i < 2; i++) {
        vec4 start = stops[i];
        int t1 = clamp(i + 1, 0, 2);
        vec4 end = stops[t1];
        color = lerp(color, end.xyz, t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t));
    }
    return color;
}

vec3 sample_gradient(vec4 stops[4], float t) {
    vec3 color = stops[0].xyz;
    for (int i = 0; i < 3; i++) {
        vec4 start = stops[i];
        int t1 = clamp(i + 1, 0, 3);
        vec4 end = stops[t1];
        color = lerp(color, end.xyz, t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t));
    }
    return color;
}

vec3 sample_gradient(vec4 stops[5], float t) {
    vec3 color = stops[0].xyz;
    for (int i = 0; i < 4; i++) {
        vec4 start = stops[i];
        int t1 = clamp(i + 1, 0, 4);
        vec4 end = stops[t1];
        color = lerp(color, end.xyz, t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t));
    }
    return color;
}

vec3 sample_gradient(vec4 stops[6], float t) {
    vec3 color = stops[0].xyz;
    for (int i = 0; i < 5; i++) {
        vec4 start = stops[i];
        int t1 = clamp(i + 1, 0, 5);
        vec4 end = stops[t1];
        color = lerp(color, end.xyz, t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t));
    }
    return color;
}

vec3 sample_gradient(vec4 stops[7], float t) {
    vec3 color = stops[0].xyz;
    for (int i = 0; i < 6; i++) {
        vec4 start = stops[i];
        int t1 = clamp(i + 1, 0, 6);
        vec4 end = stops[t1];
        color = lerp(color, end.xyz, t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t));
    }
    return color;
}

vec3 sample_gradient(vec4 stops[8], float t) {
    vec3 color = stops[0].xyz;
    for (int i = 0; i < 7; i++) {
        vec4 start = stops[i];
        int t1 = clamp(i + 1, 0, 7);
        vec4 end = stops[t1];
        color = lerp(color, end.xyz, t >= end.w ? 1.0 : inverse_lerp_clamped(start.w, end.w, t));
    }
    return color;
}

#endif
