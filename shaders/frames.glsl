// sdfkit: frames.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_FRAMES
#define SDFKIT_FRAMES

#include "interpolation.glsl"
#include "vectors.glsl"

// The matrix that turns counter-clockwise by angle.
mat2 rotation_2d(float angle) {
    float c = cos(angle);
    float s = sin(angle);
    return mat2(vec2(c, s), vec2(-s, c));
}

// v, turned counter-clockwise by angle.
vec2 rotate_2d(vec2 v, float angle) {
    return rotation_2d(angle) * v;
}

// The turn by angle, counter-clockwise seen from the tip of axis. A zero axis gives no turn.
vec4 quat_from_axis_angle(vec3 axis, float angle) {
    vec4 turn = vec4(sk_normalize(axis) * sin(angle / 2.0), cos(angle / 2.0));
    return dot(axis, axis) == 0.0 ? vec4(0.0, 0.0, 0.0, 1.0) : turn;
}

// q at length 1. The zero quaternion gives (0, 0, 0, 1).
vec4 quat_normalize(vec4 q) {
    return normalize_or(q, vec4(0.0, 0.0, 0.0, 1.0));
}

// The Hamilton product: the rotation that does first, then second.
vec4 quat_multiply(vec4 second, vec4 first) {
    vec3 a = second.xyz;
    vec3 b = first.xyz;
    return vec4(second.w * b + first.w * a + cross(a, b), second.w * first.w - dot(a, b));
}

// The opposite rotation, at length 1.
vec4 quat_inverse(vec4 q) {
    return quat_normalize(vec4(-q.xyz, q.w));
}

// v, turned by q.
vec3 quat_rotate(vec4 q, vec3 v) {
    float t1 = dot(q, q);
    vec3 sideways = cross(q.xyz * (t1 == 0.0 ? 0.0 : 2.0 / t1), v);
    return v + q.w * sideways + cross(q.xyz, sideways);
}

// The matrix that turns as q does.
mat3 quat_to_matrix(vec4 q) {
    return mat3(quat_rotate(q, vec3(1.0, 0.0, 0.0)), quat_rotate(q, vec3(0.0, 1.0, 0.0)), quat_rotate(q, vec3(0.0, 0.0, 1.0)));
}

// The matrix that turns by angle about axis. A zero axis gives the identity.
mat3 rotation_3d(vec3 axis, float angle) {
    return quat_to_matrix(quat_from_axis_angle(axis, angle));
}

// Turns from q0 to q1 at a steady rate, the short way. The result has length 1.
vec4 slerp(vec4 q0, vec4 q1, float t) {
    vec4 start = quat_normalize(q0);
    vec4 target = quat_normalize(q1);
    vec4 end = dot(start, target) < 0.0 ? -target : target;
    float arc = angle_between(start, end);
    vec4 along_arc = start * sin((1.0 - t) * arc) + end * sin(t * arc);
    return quat_normalize(arc < 1e-05 ? lerp(start, end, t) : along_arc);
}

// A local point in the parent's space. The columns of axes are the frame's unit axes.
vec2 transform_point(vec2 position, mat2 axes, float scale, vec2 p) {
    return position + axes * p * scale;
}

vec3 transform_point(vec3 position, mat3 axes, float scale, vec3 p) {
    return position + axes * p * scale;
}

vec4 transform_point(vec4 position, mat4 axes, float scale, vec4 p) {
    return position + axes * p * scale;
}

// A local direction in the parent's space.
vec2 transform_direction(mat2 axes, vec2 v) {
    return axes * v;
}

vec3 transform_direction(mat3 axes, vec3 v) {
    return axes * v;
}

vec4 transform_direction(mat4 axes, vec4 v) {
    return axes * v;
}

// A point of the parent's space in the local one. With scale 0 it is the origin.
vec2 inverse_transform_point(vec2 position, mat2 axes, float scale, vec2 p) {
    return scale == 0.0 ? vec2(0.0) : (p - position) * axes / scale;
}

vec3 inverse_transform_point(vec3 position, mat3 axes, float scale, vec3 p) {
    return scale == 0.0 ? vec3(0.0) : (p - position) * axes / scale;
}

vec4 inverse_transform_point(vec4 position, mat4 axes, float scale, vec4 p) {
    return scale == 0.0 ? vec4(0.0) : (p - position) * axes / scale;
}

// A direction of the parent's space in the local one.
vec2 inverse_transform_direction(mat2 axes, vec2 v) {
    return v * axes;
}

vec3 inverse_transform_direction(mat3 axes, vec3 v) {
    return v * axes;
}

vec4 inverse_transform_direction(mat4 axes, vec4 v) {
    return v * axes;
}

// The homogeneous matrix of a 2D or 3D frame.
mat3 frame_matrix(vec2 position, mat2 axes, float scale) {
    mat2 t1 = transpose(axes);
    return mat3(vec3(vec2(t1[0][0], t1[1][0]) * scale, 0.0), vec3(vec2(t1[0][1], t1[1][1]) * scale, 0.0), vec3(position, 1.0));
}

mat4 frame_matrix(vec3 position, mat3 axes, float scale) {
    mat3 t1 = transpose(axes);
    return mat4(vec4(vec3(t1[0][0], t1[1][0], t1[2][0]) * scale, 0.0), vec4(vec3(t1[0][1], t1[1][1], t1[2][1]) * scale, 0.0), vec4(vec3(t1[0][2], t1[1][2], t1[2][2]) * scale, 0.0), vec4(position, 1.0));
}

#endif
