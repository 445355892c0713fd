// sdfkit: vectors.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_VECTORS
#define SDFKIT_VECTORS

#include "elementary.hlsl"

// The signed area that a and b span: positive where b lies counter-clockwise of a.
float cross_2d(float2 a, float2 b) {
    return a.x * b.y - a.y * b.x;
}

// v, turned a quarter counter-clockwise.
float2 perpendicular(float2 v) {
    return float2(-v.y, v.x);
}

// The smallest component.
float min_component(float2 v) {
    return min(v.x, v.y);
}

float min_component(float3 v) {
    return min(min(v.x, v.y), v.z);
}

float min_component(float4 v) {
    return min(min(min(v.x, v.y), v.z), v.w);
}

// The largest component.
float max_component(float2 v) {
    return max(v.x, v.y);
}

float max_component(float3 v) {
    return max(max(v.x, v.y), v.z);
}

float max_component(float4 v) {
    return max(max(max(v.x, v.y), v.z), v.w);
}

// The signed distance to the region where every component of q is negative.
float corner_distance(float2 q) {
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0);
}

float corner_distance(float3 q) {
    return length(max(q, 0.0)) + min(max(max(q.x, q.y), q.z), 0.0);
}

float corner_distance(float4 q) {
    return length(max(q, 0.0)) + min(max(max(max(q.x, q.y), q.z), q.w), 0.0);
}

// v at length 1. The zero vector stays zero.
float2 sk_normalize(float2 v) {
    float t1 = length(v);
    return t1 == 0.0 ? (float2)0.0 : v / t1;
}

float3 sk_normalize(float3 v) {
    float t1 = length(v);
    return t1 == 0.0 ? (float3)0.0 : v / t1;
}

float4 sk_normalize(float4 v) {
    float t1 = length(v);
    return t1 == 0.0 ? (float4)0.0 : v / t1;
}

// v at length 1, or fallback where v is the zero vector.
float2 normalize_or(float2 v, float2 fallback) {
    float size = length(v);
    return size == 0.0 ? fallback : v / size;
}

float3 normalize_or(float3 v, float3 fallback) {
    float size = length(v);
    return size == 0.0 ? fallback : v / size;
}

float4 normalize_or(float4 v, float4 fallback) {
    float size = length(v);
    return size == 0.0 ? fallback : v / size;
}

// The angle from 0 to pi, accurate near both ends. With a zero vector it is 0.
float angle_between(float2 a, float2 b) {
    float2 u = sk_normalize(a);
    float2 v = sk_normalize(b);
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : 2.0 * sk_atan2(length(u - v), length(u + v));
}

float angle_between(float3 a, float3 b) {
    float3 u = sk_normalize(a);
    float3 v = sk_normalize(b);
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : 2.0 * sk_atan2(length(u - v), length(u + v));
}

float angle_between(float4 a, float4 b) {
    float4 u = sk_normalize(a);
    float4 v = sk_normalize(b);
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : 2.0 * sk_atan2(length(u - v), length(u + v));
}

// The t for which t * onto is nearest to v. For a zero onto the result is 0.
float projection_factor(float2 v, float2 onto) {
    float t1 = dot(onto, onto);
    return t1 == 0.0 ? 0.0 : dot(v, onto) / t1;
}

float projection_factor(float3 v, float3 onto) {
    float t1 = dot(onto, onto);
    return t1 == 0.0 ? 0.0 : dot(v, onto) / t1;
}

float projection_factor(float4 v, float4 onto) {
    float t1 = dot(onto, onto);
    return t1 == 0.0 ? 0.0 : dot(v, onto) / t1;
}

// The component of v parallel to onto. For a zero onto the result is zero.
float2 project(float2 v, float2 onto) {
    return onto * projection_factor(v, onto);
}

float3 project(float3 v, float3 onto) {
    return onto * projection_factor(v, onto);
}

float4 project(float4 v, float4 onto) {
    return onto * projection_factor(v, onto);
}

// The signed length of v's component along onto. For a zero onto the result is 0.
float scalar_projection(float2 v, float2 onto) {
    return dot(v, sk_normalize(onto));
}

float scalar_projection(float3 v, float3 onto) {
    return dot(v, sk_normalize(onto));
}

float scalar_projection(float4 v, float4 onto) {
    return dot(v, sk_normalize(onto));
}

// The component of v perpendicular to onto. For a zero onto the result is v.
float2 reject(float2 v, float2 onto) {
    return v - project(v, onto);
}

float3 reject(float3 v, float3 onto) {
    return v - project(v, onto);
}

float4 reject(float4 v, float4 onto) {
    return v - project(v, onto);
}

// v, shortened to max_length if it is longer. A max_length of 0 or less gives zero.
float2 clamp_length(float2 v, float max_length) {
    float size = length(v);
    float limit = max(max_length, 0.0);
    return size > limit ? v * (limit / size) : v;
}

float3 clamp_length(float3 v, float max_length) {
    float size = length(v);
    float limit = max(max_length, 0.0);
    return size > limit ? v * (limit / size) : v;
}

float4 clamp_length(float4 v, float max_length) {
    float size = length(v);
    float limit = max(max_length, 0.0);
    return size > limit ? v * (limit / size) : v;
}

// v, bounced off a surface. The normal may have any length; a zero one leaves v as it is.
float2 sk_reflect(float2 v, float2 normal) {
    return v - 2.0 * project(v, normal);
}

float3 sk_reflect(float3 v, float3 normal) {
    return v - 2.0 * project(v, normal);
}

float4 sk_reflect(float4 v, float4 normal) {
    return v - 2.0 * project(v, normal);
}

// The unit direction of v after refraction at a surface, which it may meet from either side.
//
// eta is the index of refraction before the surface over that after it. Under total internal
// reflection, and for a zero v or normal, the result is zero.
float2 sk_refract(float2 v, float2 normal, float eta) {
    float2 incoming = sk_normalize(v);
    float2 unit = sk_normalize(normal);
    float2 sideways = eta * reject(incoming, unit);
    float forward = 1.0 - dot(sideways, sideways);
    float2 t1 = unit * (dot(incoming, unit) > 0.0 ? 1.0 : -1.0) * sqrt(max(forward, 0.0));
    bool t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return t2 ? (float2)0.0 : sideways + t1;
}

float3 sk_refract(float3 v, float3 normal, float eta) {
    float3 incoming = sk_normalize(v);
    float3 unit = sk_normalize(normal);
    float3 sideways = eta * reject(incoming, unit);
    float forward = 1.0 - dot(sideways, sideways);
    float3 t1 = unit * (dot(incoming, unit) > 0.0 ? 1.0 : -1.0) * sqrt(max(forward, 0.0));
    bool t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return t2 ? (float3)0.0 : sideways + t1;
}

float4 sk_refract(float4 v, float4 normal, float eta) {
    float4 incoming = sk_normalize(v);
    float4 unit = sk_normalize(normal);
    float4 sideways = eta * reject(incoming, unit);
    float forward = 1.0 - dot(sideways, sideways);
    float4 t1 = unit * (dot(incoming, unit) > 0.0 ? 1.0 : -1.0) * sqrt(max(forward, 0.0));
    bool t2 = forward < 0.0 || dot(incoming, incoming) * dot(unit, unit) == 0.0;
    return t2 ? (float4)0.0 : sideways + t1;
}

// The turn from a to b, counter-clockwise, above -pi and up to pi.
//
// With a zero vector it is 0.
float signed_angle(float2 a, float2 b) {
    return sk_atan2(cross_2d(a, b), dot(a, b));
}

// The angle from a to b about axis, counter-clockwise as seen from the axis's tip.
//
// It is 0 if a or b lies along the axis.
float signed_angle_about(float3 a, float3 b, float3 axis) {
    float3 unit = sk_normalize(axis);
    float3 u = cross(unit, a);
    float3 v = cross(unit, b);
    return sk_atan2(dot(cross(u, v), unit), dot(u, v));
}

// The point nearest to p on the plane through point. With a zero normal the result is p.
float2 project_on_plane(float2 p, float2 sk_point, float2 normal) {
    return p - project(p - sk_point, normal);
}

float3 project_on_plane(float3 p, float3 sk_point, float3 normal) {
    return p - project(p - sk_point, normal);
}

float4 project_on_plane(float4 p, float4 sk_point, float4 normal) {
    return p - project(p - sk_point, normal);
}

// The point nearest to p on the line through a and b. Where a == b the result is a.
float2 project_on_line(float2 p, float2 a, float2 b) {
    return a + project(p - a, b - a);
}

float3 project_on_line(float3 p, float3 a, float3 b) {
    return a + project(p - a, b - a);
}

float4 project_on_line(float4 p, float4 a, float4 b) {
    return a + project(p - a, b - a);
}

// The point nearest to p on the segment from a to b. Where a == b the result is a.
float2 project_on_segment(float2 p, float2 a, float2 b) {
    float2 t1 = b - a;
    return a + t1 * clamp(projection_factor(p - a, t1), 0.0, 1.0);
}

float3 project_on_segment(float3 p, float3 a, float3 b) {
    float3 t1 = b - a;
    return a + t1 * clamp(projection_factor(p - a, t1), 0.0, 1.0);
}

float4 project_on_segment(float4 p, float4 a, float4 b) {
    float4 t1 = b - a;
    return a + t1 * clamp(projection_factor(p - a, t1), 0.0, 1.0);
}

// The polar coordinates of p: (radius, angle from +x). The origin gives (0, 0).
float2 to_polar(float2 p) {
    return float2(length(p), sk_atan2(p.y, p.x));
}

// The point at (radius, angle from +x).
float2 from_polar(float2 polar) {
    return polar.x * float2(cos(polar.y), sin(polar.y));
}

// The spherical coordinates of p: (radius, angle down from +y, azimuth from +z toward +x).
//
// Undefined angles are 0.
float3 to_spherical(float3 p) {
    return float3(length(p), sk_atan2(length(p.xz), p.y), sk_atan2(p.x, p.z));
}

// The point at (radius, angle down from +y, azimuth from +z toward +x).
float3 from_spherical(float3 spherical) {
    float radius = spherical.x;
    float polar = spherical.y;
    float azimuth = spherical.z;
    float t1 = sin(polar);
    return radius * float3(t1 * sin(azimuth), cos(polar), t1 * cos(azimuth));
}

#endif
