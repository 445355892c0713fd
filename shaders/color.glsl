// sdfkit: color.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_COLOR
#define SDFKIT_COLOR

// The light that an sRGB colour stands for. Below 0 it goes on in a straight line.
float srgb_to_linear(float color) {
    return color <= 0.04045 ? color / 12.92 : pow((color + 0.055) / 1.055, 2.4);
}

vec2 srgb_to_linear(vec2 color) {
    return mix(pow((color + 0.055) / 1.055, vec2(2.4)), color / 12.92, lessThanEqual(color, vec2(0.04045)));
}

vec3 srgb_to_linear(vec3 color) {
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

vec4 srgb_to_linear(vec4 color) {
    return mix(pow((color + 0.055) / 1.055, vec4(2.4)), color / 12.92, lessThanEqual(color, vec4(0.04045)));
}

// Linear light as sRGB. Below 0 it goes on in a straight line.
float linear_to_srgb(float color) {
    return color <= 0.0031308 ? color * 12.92 : 1.055 * pow(color, 0.41666666) - 0.055;
}

vec2 linear_to_srgb(vec2 color) {
    return mix(1.055 * pow(color, vec2(0.41666666)) - 0.055, color * 12.92, lessThanEqual(color, vec2(0.0031308)));
}

vec3 linear_to_srgb(vec3 color) {
    return mix(1.055 * pow(color, vec3(0.41666666)) - 0.055, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

vec4 linear_to_srgb(vec4 color) {
    return mix(1.055 * pow(color, vec4(0.41666666)) - 0.055, color * 12.92, lessThanEqual(color, vec4(0.0031308)));
}

#endif
