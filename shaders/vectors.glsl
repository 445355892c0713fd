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
    float angle = 2.0 * atan2(length(u - v), length(u + v));
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : angle;
}

float angle_between(vec3 a, vec3 b) {
    vec3 u = sk_normalize(a);
    vec3 v = sk_normalize(b);
    float angle = 2.0 * atan2(length(u - v), length(u + v));
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : angle;
}

float angle_between(vec4 a, vec4 b) {
    vec4 u = sk_normalize(a);
    vec4 v = sk_normalize(b);
    float angle = 2.0 * atan2(length(u - v), length(u + v));
    return dot(u, u) * dot(v, v) == 0.0 ? 0.0 : angle;
}

// The multiple of onto that is nearest to v. Onto a zero vector it is 0.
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

// The part of v along onto. Onto a zero vector it is zero.
vec2 project(vec2 v, vec2 onto) {
    return onto * projection_factor(v, onto);
}

vec3 project(vec3 v, vec3 onto) {
    return onto * projection_factor(v, onto);
}

vec4 project(vec4 v, vec4 onto) {
    return onto * projection_factor(v, onto);
}

// The signed length of the part of v along onto. Onto a zero vector it is 0.
float scalar_projection(vec2 v, vec2 onto) {
    return dot(v, sk_normalize(onto));
}

float scalar_projection(vec3 v, vec3 onto) {
    return dot(v, sk_normalize(onto));
}

float scalar_projection(vec4 v, vec4 onto) {
    return dot(v, sk_normalize(onto));
}

// The part of v across onto. With a zero vector it is all of v.
vec2 reject(vec2 v, vec2 onto) {
    return v - project(v, onto);
}

vec3 reject(vec3 v, vec3 onto) {
    return v - project(v, onto);
}

vec4 reject(vec4 v, vec4 onto) {
    return v - project(v, onto);
}

#endif
