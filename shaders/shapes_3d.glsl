// sdfkit: shapes 3d.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_SHAPES_3D
#define SDFKIT_SHAPES_3D

#include "vectors.glsl"
#include "shape_parts.glsl"

// A ball about the origin. With radius 0 it is a point.
float sd_sphere(vec3 p, float radius) {
    return length(p) - radius;
}

// The segment from a to b, thickened by radius. Where a == b it is a sphere.
float sd_capsule(vec3 p, vec3 a, vec3 b, float radius) {
    return segment_distance(p, a, b) - radius;
}

// A cylinder about the y axis. With a size of 0 it is a disc or a segment.
float sd_cylinder(vec3 p, float radius, float half_height) {
    return corner_distance(vec2(length(p.xz) - radius, abs(p.y) - half_height));
}

// A ring about the y axis. If the tube is the thicker, the hole closes to two dimples.
float sd_torus(vec3 p, float major_radius, float minor_radius) {
    vec2 q = vec2(length(p.xz) - major_radius, p.y);
    float tip = sqrt(max(minor_radius * minor_radius - major_radius * major_radius, 0.0));
    bool is_under = minor_radius > major_radius && abs(q.y) * major_radius < -q.x * tip;
    return is_under ? -length(vec2(length(p.xz), abs(p.y) - tip)) : length(q) - minor_radius;
}

// A box about the origin. The corner radius stops at the smallest half size.
float sd_box(vec3 p, vec3 half_size, float corner_radius) {
    float radius = min(corner_radius, min(min(half_size.x, half_size.y), half_size.z));
    return corner_distance(abs(p) - (half_size - radius)) - radius;
}

float sd_box(vec3 p, vec3 half_size) {
    return sd_box(p, half_size, 0.0);
}

// All that lies behind a plane, offset from the origin along normal. A zero normal is +y.
float sd_plane(vec3 p, vec3 normal, float offset) {
    return dot(p, normalize_or(normal, vec3(0.0, 1.0, 0.0))) - offset;
}

float sd_plane(vec3 p, vec3 normal) {
    return sd_plane(p, normal, 0.0);
}

float sd_plane(vec3 p) {
    return sd_plane(p, vec3(0.0, 1.0, 0.0), 0.0);
}

#endif
