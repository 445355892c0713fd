// sdfkit: shape parts.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_SHAPE_PARTS
#define SDFKIT_SHAPE_PARTS

#include "vectors.glsl"

// The signed distance to the region where every component of q is negative.
float corner_distance(vec2 q) {
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0);
}

float corner_distance(vec3 q) {
    return length(max(q, 0.0)) + min(max(max(q.x, q.y), q.z), 0.0);
}

float corner_distance(vec4 q) {
    return length(max(q, 0.0)) + min(max(max(max(q.x, q.y), q.z), q.w), 0.0);
}

// The distance to the segment from a to b, which may be one point.
float segment_distance(vec2 p, vec2 a, vec2 b) {
    float along = clamp(projection_factor(p - a, b - a), 0.0, 1.0);
    return length(p - a - (b - a) * along);
}

float segment_distance(vec3 p, vec3 a, vec3 b) {
    float along = clamp(projection_factor(p - a, b - a), 0.0, 1.0);
    return length(p - a - (b - a) * along);
}

float segment_distance(vec4 p, vec4 a, vec4 b) {
    float along = clamp(projection_factor(p - a, b - a), 0.0, 1.0);
    return length(p - a - (b - a) * along);
}

#endif
