// sdfkit: shapes 2d.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_SHAPES_2D
#define SDFKIT_SHAPES_2D

#include "vectors.glsl"
#include "frames.glsl"
#include "shape_parts.glsl"

// A disc about the origin. With radius 0 it is a point.
float sd_circle(vec2 p, float radius) {
    return length(p) - radius;
}

// A rectangle, turned about its centre. The corner radius stops at the smaller half size.
float sd_rectangle(vec2 p, vec2 half_size, vec2 center, float angle, float corner_radius) {
    float radius = min(corner_radius, min(half_size.x, half_size.y));
    vec2 local = (p - center) * rotation_2d(angle);
    return corner_distance(abs(local) - (half_size - radius)) - radius;
}

float sd_rectangle(vec2 p, vec2 half_size, vec2 center, float angle) {
    return sd_rectangle(p, half_size, center, angle, 0.0);
}

float sd_rectangle(vec2 p, vec2 half_size, vec2 center) {
    return sd_rectangle(p, half_size, center, 0.0, 0.0);
}

float sd_rectangle(vec2 p, vec2 half_size) {
    return sd_rectangle(p, half_size, vec2(0.0), 0.0, 0.0);
}

// A rectangle from a to b, of this full width. Where a == b its axis is +x.
float sd_oriented_rectangle(vec2 p, vec2 a, vec2 b, float thickness) {
    vec2 axis = normalize_or(b - a, vec2(1.0, 0.0));
    vec2 offset = p - (a + b) / 2.0;
    vec2 local = vec2(dot(axis, offset), cross_2d(axis, offset));
    return corner_distance(abs(local) - vec2(distance(a, b), thickness) / 2.0);
}

#endif
