// sdfkit: curved.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_CURVED
#define SDFKIT_CURVED

#include "elementary.glsl"
#include "vectors.glsl"
#include "frames.glsl"

// The arc length for each radian of a circle with this radius.
//
// With curvature 0 it is radius.
float curved_sine(float radius, float curvature) {
    float rate = sqrt(abs(curvature));
    float angle = rate * radius;
    float bent = curvature > 0.0 ? sin(angle) : sk_sinh(clamp(angle, -40.0, 40.0));
    return curvature == 0.0 ? radius : bent / rate;
}

// A circle's circumference on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).
//
// A radius past the far pole starts over.
float circle_circumference(float radius, float curvature) {
    return 6.2831855 * abs(curved_sine(radius, curvature));
}

float circle_circumference(float radius) {
    return circle_circumference(radius, 0.0);
}

// A circle's area on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).
//
// It stays accurate for a small radius.
float circle_area(float radius, float curvature) {
    float t1 = curved_sine(radius / 2.0, curvature);
    return 12.566371 * (t1 * t1);
}

float circle_area(float radius) {
    return circle_area(radius, 0.0);
}

// The length of the shortest arc from a to b on the unit sphere. With a zero vector it is 0.
float spherical_distance(vec3 a, vec3 b) {
    return angle_between(a, b);
}

// The point a fraction t along the shortest arc from a to b.
//
// Between opposite points it follows one fixed arc.
vec3 spherical_geodesic(vec3 a, vec3 b, float t) {
    AxisAngle quat_to_axis_angle_of = quat_to_axis_angle(quat_between(a, b));
    vec3 axis = quat_to_axis_angle_of.axis;
    float angle = quat_to_axis_angle_of.angle;
    return quat_rotate(quat_from_axis_angle(axis, angle * t), sk_normalize(a));
}

// The area of a triangle on the unit sphere, by Van Oosterom and Strackee's formula.
//
// Where corners coincide it is 0.
float spherical_triangle_area(vec3 a, vec3 b, vec3 c) {
    vec3 u = sk_normalize(a);
    vec3 v = sk_normalize(b);
    vec3 w = sk_normalize(c);
    float t1 = atan2(abs(dot(u, cross(v - u, w - u))), 1.0 + dot(u, v) + dot(v, w) + dot(w, u));
    return 2.0 * t1;
}

// Moves p by the hyperbolic translation that takes the disk's centre to offset.
//
// It preserves distances, and -offset undoes it.
vec2 poincare_translate(vec2 p, vec2 offset) {
    vec2 z = clamp_length(p, 0.999999);
    vec2 a = clamp_length(offset, 0.999999);
    vec2 total = z + a;
    float real = 1.0 + dot(a, z);
    float imaginary = cross_2d(a, z);
    vec2 quotient = total * real + vec2(total.y, -total.x) * imaginary;
    float t1 = real * real + imaginary * imaginary;
    return t1 == 0.0 ? vec2(0.0) : quotient / t1;
}

// The hyperbolic distance between two points of the Poincare disk.
float hyperbolic_distance(vec2 a, vec2 b) {
    vec2 u = clamp_length(a, 0.999999);
    vec2 v = clamp_length(b, 0.999999);
    float t1 = sk_asinh(distance(u, v) / sqrt(max((1.0 - dot(u, u)) * (1.0 - dot(v, v)), 0.0)));
    return 2.0 * t1;
}

// The point a fraction t along the geodesic from a to b. Where a == b the result is a.
vec2 hyperbolic_geodesic(vec2 a, vec2 b, float t) {
    vec2 heading = sk_normalize(poincare_translate(b, -a));
    return poincare_translate(heading * sk_tanh(t * hyperbolic_distance(a, b) / 2.0), a);
}

// The area of a hyperbolic triangle, which is below pi. Where corners coincide it is 0.
float hyperbolic_triangle_area(vec2 a, vec2 b, vec2 c) {
    vec2 u = poincare_translate(b, -a);
    vec2 v = poincare_translate(c, -a);
    return 2.0 * atan2(abs(cross_2d(u, v)), 1.0 - dot(u, v));
}

// A point of the Poincare disk in the Klein disk, where geodesics are straight.
vec2 poincare_to_klein(vec2 p) {
    vec2 z = clamp_length(p, 0.999999);
    return 2.0 * z / (1.0 + dot(z, z));
}

// A point of the Klein disk in the Poincare disk. One beyond the rim counts as on it.
vec2 klein_to_poincare(vec2 p) {
    vec2 z = clamp_length(p, 1.0);
    return z / (1.0 + sqrt(max(1.0 - dot(z, z), 0.0)));
}

// A point of the Poincare disk on the hyperboloid z * z - x * x - y * y = 1.
vec3 poincare_to_hyperboloid(vec2 p) {
    vec2 z = clamp_length(p, 0.999999);
    float t1 = dot(z, z);
    return vec3(2.0 * z, 1.0 + t1) / (1.0 - t1);
}

// A point of the hyperboloid in the Poincare disk. The lower sheet counts as the upper one.
vec2 hyperboloid_to_poincare(vec3 p) {
    return p.xy / (1.0 + abs(p.z));
}

// A point of the Poincare disk in the upper half plane. The centre goes to (0, 1).
vec2 poincare_to_half_plane(vec2 p) {
    vec2 z = clamp_length(p, 0.999999);
    float t1 = 1.0 - z.y;
    return vec2(2.0 * z.x, 1.0 - dot(z, z)) / (z.x * z.x + t1 * t1);
}

// A point of the upper half plane in the Poincare disk. The lower half counts as the upper.
vec2 half_plane_to_poincare(vec2 p) {
    float t1 = 1.0 + abs(p.y);
    return vec2(2.0 * p.x, dot(p, p) - 1.0) / (p.x * p.x + t1 * t1);
}

struct Tile {
    vec2 point;
    int crossings;
    float edge_distance;
};

// Folds a point into the central tile of the {p, q} tiling: p-gons, q at each corner.
//
// Where (p - 2)(q - 2) is 4 or less there is no such tiling, and the whole disk is one tile.
Tile hyperbolic_tiling(vec2 point, int p, int q) {
    float half_side = 3.1415927 / float(max(p, 3));
    float half_corner = 3.1415927 / float(max(q, 3));
    float t1 = cos(half_corner);
    float t2 = sin(half_side);
    float excess = t1 * t1 - t2 * t2;
    float center = excess > 1e-6 ? t1 / sqrt(max(excess, 0.0)) : 1.0;
    float radius_squared = center * center - 1.0;
    vec2 t3 = clamp_length(point, 0.999999);
    float t4 = -2.0 * half_side;
    float t5 = 2.0 * half_side;
    vec2 start = rotate_2d(t3, t4 * roundEven(atan2(t3.y, t3.x) / t5));
    vec2 z = start;
    int crossings = 0;
    for (int i = 0; i < 40; i++) {
        vec2 t6 = vec2(center, 0.0);
        vec2 away = z - t6;
        float t7 = dot(away, away);
        if (t7 - radius_squared >= 0.0) break;
        vec2 t8 = away * (radius_squared / t7) + t6;
        z = rotate_2d(t8, t4 * roundEven(atan2(t8.y, t8.x) / t5));
        crossings = i + 1;
    }
    vec2 t9 = z - vec2(center, 0.0);
    float t10 = sqrt(max(radius_squared, 0.0)) * (1.0 - dot(z, z));
    return Tile(z, crossings, sk_asinh(t10 == 0.0 ? 0.0 : (dot(t9, t9) - radius_squared) / t10));
}

#endif
