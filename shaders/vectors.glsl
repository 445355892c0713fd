// sdfkit: vectors.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_VECTORS
#define SDFKIT_VECTORS

#include "elementary.glsl"

// The signed area that a and b span: positive where b lies counter-clockwise of a.
float cross_2d(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// v, turned a quarter counter-clockwise.
vec2 perpendicular(vec2 v) {
    return vec2(-v.y, v.x);
}

// The smallest component.
float min_component(vec2 v) {
    return min(v.x, v.y);
}

float min_component(vec3 v) {
    return min(min(v.x, v.y), v.z);
}

float min_component(vec4 v) {
    return min(min(min(v.x, v.y), v.z), v.w);
}

// The largest component.
float max_component(vec2 v) {
    return max(v.x, v.y);
}

float max_component(vec3 v) {
    return max(max(v.x, v.y), v.z);
}

float max_component(vec4 v) {
    return max(max(max(v.x, v.y), v.z), v.w);
}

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

// v at length 1. The zero vector stays zero.
vec2 sk_normalize(vec2 v) {
    float t1 = length(v);
    return t1 == 0.0 ? vec2(0.0) : v / t1;
}

vec3 sk_normalize(vec3 v) {
    float t1 = length(v);
    return t1 == 0.0 ? vec3(0.0) : v / t1;
}

vec4 sk_normalize(vec4 v) {
    float t1 = length(v);
    return t1 == 0.0 ? vec4(0.0) : v / t1;
}

// v at length 1, or fallback where v is the zero vector.
vec2 normalize_or(vec2 v, vec2 fallback) {
    float size = length(v);
    return size == 0.0 ? fallback : v / size;
}

vec3 normalize_or(vec3 v, vec3 fallback) {
    float size = length(v);
    return size == 0.0 ? fallback : v / size;
}

vec4 normalize_or(vec4 v, vec4 fallback) {
    float size = length(v);
    return size == 0.0 ? fallback : v / size;
}

// The angle from 0 to pi, accurate near both ends. With a zero vector it is 0.
float angle_between(vec2 a, vec2 b) {
    vec2 u = sk_normalize(a);
    vec2 v = sk_normalize(b);
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : 2.0 * atan2(length(u - v), length(u + v));
}

float angle_between(vec3 a, vec3 b) {
    vec3 u = sk_normalize(a);
    vec3 v = sk_normalize(b);
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : 2.0 * atan2(length(u - v), length(u + v));
}

float angle_between(vec4 a, vec4 b) {
    vec4 u = sk_normalize(a);
    vec4 v = sk_normalize(b);
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : 2.0 * atan2(length(u - v), length(u + v));
}

// The t for which t * onto is nearest to v. For a zero onto the result is 0.
float projection_factor(vec2 v, vec2 onto) {
    float t1 = dot(onto, onto);
    return t1 == 0.0 ? 0.0 : dot(v, onto) / t1;
}

float projection_factor(vec3 v, vec3 onto) {
    float t1 = dot(onto, onto);
    return t1 == 0.0 ? 0.0 : dot(v, onto) / t1;
}

float projection_factor(vec4 v, vec4 onto) {
    float t1 = dot(onto, onto);
    return t1 == 0.0 ? 0.0 : dot(v, onto) / t1;
}

// The component of v parallel to onto. For a zero onto the result is zero.
vec2 project(vec2 v, vec2 onto) {
    return onto * projection_factor(v, onto);
}

vec3 project(vec3 v, vec3 onto) {
    return onto * projection_factor(v, onto);
}

vec4 project(vec4 v, vec4 onto) {
    return onto * projection_factor(v, onto);
}

// The signed length of v's component along onto. For a zero onto the result is 0.
float scalar_projection(vec2 v, vec2 onto) {
    return dot(v, sk_normalize(onto));
}

float scalar_projection(vec3 v, vec3 onto) {
    return dot(v, sk_normalize(onto));
}

float scalar_projection(vec4 v, vec4 onto) {
    return dot(v, sk_normalize(onto));
}

// The component of v perpendicular to onto. For a zero onto the result is v.
vec2 reject(vec2 v, vec2 onto) {
    return v - project(v, onto);
}

vec3 reject(vec3 v, vec3 onto) {
    return v - project(v, onto);
}

vec4 reject(vec4 v, vec4 onto) {
    return v - project(v, onto);
}

// v, shortened to max_length if it is longer. A max_length of 0 or less gives zero.
vec2 clamp_length(vec2 v, float max_length) {
    float size = length(v);
    float limit = max(max_length, 0.0);
    return size > limit ? v * (limit / size) : v;
}

vec3 clamp_length(vec3 v, float max_length) {
    float size = length(v);
    float limit = max(max_length, 0.0);
    return size > limit ? v * (limit / size) : v;
}

vec4 clamp_length(vec4 v, float max_length) {
    float size = length(v);
    float limit = max(max_length, 0.0);
    return size > limit ? v * (limit / size) : v;
}

// v, bounced off a surface. The normal may have any length; a zero one leaves v as it is.
vec2 sk_reflect(vec2 v, vec2 normal) {
    return v - 2.0 * project(v, normal);
}

vec3 sk_reflect(vec3 v, vec3 normal) {
    return v - 2.0 * project(v, normal);
}

vec4 sk_reflect(vec4 v, vec4 normal) {
    return v - 2.0 * project(v, normal);
}

// The unit direction of v after refraction at a surface, which it may meet from either side.
//
// eta is the index of refraction before the surface over that after it. Under total internal
// reflection, and for a zero v or normal, the result is zero.
vec2 sk_refract(vec2 v, vec2 normal, float eta) {
    vec2 incoming = sk_normalize(v);
    vec2 unit = sk_normalize(normal);
    vec2 sideways = eta * reject(incoming, unit);
    float forward = 1.0 - dot(sideways, sideways);
    vec2 t1 = unit * (dot(incoming, unit) > 0.0 ? 1.0 : -1.0) * sqrt(max(forward, 0.0));
    bool t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return t2 ? vec2(0.0) : sideways + t1;
}

vec3 sk_refract(vec3 v, vec3 normal, float eta) {
    vec3 incoming = sk_normalize(v);
    vec3 unit = sk_normalize(normal);
    vec3 sideways = eta * reject(incoming, unit);
    float forward = 1.0 - dot(sideways, sideways);
    vec3 t1 = unit * (dot(incoming, unit) > 0.0 ? 1.0 : -1.0) * sqrt(max(forward, 0.0));
    bool t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return t2 ? vec3(0.0) : sideways + t1;
}

vec4 sk_refract(vec4 v, vec4 normal, float eta) {
    vec4 incoming = sk_normalize(v);
    vec4 unit = sk_normalize(normal);
    vec4 sideways = eta * reject(incoming, unit);
    float forward = 1.0 - dot(sideways, sideways);
    vec4 t1 = unit * (dot(incoming, unit) > 0.0 ? 1.0 : -1.0) * sqrt(max(forward, 0.0));
    bool t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return t2 ? vec4(0.0) : sideways + t1;
}

// The turn from a to b, counter-clockwise, above -pi and up to pi.
//
// With a zero vector it is 0.
float signed_angle(vec2 a, vec2 b) {
    return atan2(cross_2d(a, b), dot(a, b));
}

// The angle from a to b about axis, counter-clockwise as seen from the axis's tip.
//
// It is 0 if a or b lies along the axis.
float signed_angle_about(vec3 a, vec3 b, vec3 axis) {
    vec3 unit = sk_normalize(axis);
    vec3 u = cross(unit, a);
    vec3 v = cross(unit, b);
    return atan2(dot(cross(u, v), unit), dot(u, v));
}

// The point nearest to p on the plane through point. With a zero normal the result is p.
vec2 project_on_plane(vec2 p, vec2 point, vec2 normal) {
    return p - project(p - point, normal);
}

vec3 project_on_plane(vec3 p, vec3 point, vec3 normal) {
    return p - project(p - point, normal);
}

vec4 project_on_plane(vec4 p, vec4 point, vec4 normal) {
    return p - project(p - point, normal);
}

// The point nearest to p on the line through a and b. Where a == b the result is a.
vec2 project_on_line(vec2 p, vec2 a, vec2 b) {
    return a + project(p - a, b - a);
}

vec3 project_on_line(vec3 p, vec3 a, vec3 b) {
    return a + project(p - a, b - a);
}

vec4 project_on_line(vec4 p, vec4 a, vec4 b) {
    return a + project(p - a, b - a);
}

// The point nearest to p on the segment from a to b. Where a == b the result is a.
vec2 project_on_segment(vec2 p, vec2 a, vec2 b) {
    vec2 t1 = b - a;
    return a + t1 * clamp(projection_factor(p - a, t1), 0.0, 1.0);
}

vec3 project_on_segment(vec3 p, vec3 a, vec3 b) {
    vec3 t1 = b - a;
    return a + t1 * clamp(projection_factor(p - a, t1), 0.0, 1.0);
}

vec4 project_on_segment(vec4 p, vec4 a, vec4 b) {
    vec4 t1 = b - a;
    return a + t1 * clamp(projection_factor(p - a, t1), 0.0, 1.0);
}

// The polar coordinates of p: (radius, angle from +x). The origin gives (0, 0).
vec2 to_polar(vec2 p) {
    return vec2(length(p), atan2(p.y, p.x));
}

// The point at (radius, angle from +x).
vec2 from_polar(vec2 polar) {
    return polar.x * vec2(cos(polar.y), sin(polar.y));
}

// The spherical coordinates of p: (radius, angle down from +y, azimuth from +z toward +x).
//
// Undefined angles are 0.
vec3 to_spherical(vec3 p) {
    return vec3(length(p), atan2(length(p.xz), p.y), atan2(p.x, p.z));
}

// The point at (radius, angle down from +y, azimuth from +z toward +x).
vec3 from_spherical(vec3 spherical) {
    float radius = spherical.x;
    float polar = spherical.y;
    float azimuth = spherical.z;
    float t1 = sin(polar);
    return radius * vec3(t1 * sin(azimuth), cos(polar), t1 * cos(azimuth));
}

#endif
