// sdfkit: frames.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_FRAMES
#define SDFKIT_FRAMES

#include "elementary.hlsl"
#include "interpolation.hlsl"
#include "vectors.hlsl"

// The inverse times the determinant. Unlike the inverse, it always exists.
float2x2 adjugate(float2x2 m) {
    return transpose(float2x2(float2(m[1][1], -m[1][0]), float2(-m[0][1], m[0][0])));
}

float3x3 adjugate(float3x3 m) {
    float t1 = -(m[1][0] * m[2][2] + m[1][2] * -m[2][0]);
    float t2 = m[1][1] * m[2][2] + m[1][2] * -m[2][1];
    float t3 = -(m[0][1] * m[2][2] + m[0][2] * -m[2][1]);
    float t4 = -(m[0][0] * m[2][1] + m[0][1] * -m[2][0]);
    float t5 = -(m[0][0] * m[1][2] + m[0][2] * -m[1][0]);
    float t6 = m[0][1] * m[1][2] + m[0][2] * -m[1][1];
    float3 t7 = float3(t2, t1, m[1][0] * m[2][1] + m[1][1] * -m[2][0]);
    float3 t8 = float3(t3, m[0][0] * m[2][2] + m[0][2] * -m[2][0], t4);
    float3 t9 = float3(t6, t5, m[0][0] * m[1][1] + m[0][1] * -m[1][0]);
    return transpose(float3x3(t7, t8, t9));
}

float4x4 adjugate(float4x4 m) {
    float t1 = m[2][2] * m[3][3] + m[2][3] * -m[3][2];
    float t2 = m[2][1] * m[3][3] + m[2][3] * -m[3][1];
    float t3 = m[2][1] * m[3][2] + m[2][2] * -m[3][1];
    float t4 = -(m[2][0] * m[3][3] + m[2][3] * -m[3][0]);
    float t5 = m[2][0] * m[3][2] + m[2][2] * -m[3][0];
    float t6 = m[2][0] * m[3][1] + m[2][1] * -m[3][0];
    float t7 = m[1][2] * m[3][3] + m[1][3] * -m[3][2];
    float t8 = m[1][1] * m[3][3] + m[1][3] * -m[3][1];
    float t9 = m[1][1] * m[3][2] + m[1][2] * -m[3][1];
    float t10 = -(m[1][0] * m[3][3] + m[1][3] * -m[3][0]);
    float t11 = m[1][0] * m[3][2] + m[1][2] * -m[3][0];
    float t12 = m[1][0] * m[3][1] + m[1][1] * -m[3][0];
    float t13 = m[1][2] * m[2][3] + m[1][3] * -m[2][2];
    float t14 = m[1][1] * m[2][3] + m[1][3] * -m[2][1];
    float t15 = m[1][1] * m[2][2] + m[1][2] * -m[2][1];
    float t16 = -(m[1][0] * m[2][3] + m[1][3] * -m[2][0]);
    float t17 = m[1][0] * m[2][2] + m[1][2] * -m[2][0];
    float t18 = m[1][0] * m[2][1] + m[1][1] * -m[2][0];
    float t19 = -(m[1][0] * t3 + m[1][1] * -t5 + m[1][2] * t6);
    float t20 = -(m[1][0] * t1 + m[1][2] * t4 + m[1][3] * t5);
    float t21 = m[1][1] * t1 + m[1][2] * -t2 + m[1][3] * t3;
    float t22 = -(m[0][1] * t1 + m[0][2] * -t2 + m[0][3] * t3);
    float t23 = -(m[0][0] * t2 + m[0][1] * t4 + m[0][3] * t6);
    float t24 = m[0][0] * t3 + m[0][1] * -t5 + m[0][2] * t6;
    float t25 = -(m[0][0] * t9 + m[0][1] * -t11 + m[0][2] * t12);
    float t26 = -(m[0][0] * t7 + m[0][2] * t10 + m[0][3] * t11);
    float t27 = m[0][1] * t7 + m[0][2] * -t8 + m[0][3] * t9;
    float t28 = -(m[0][1] * t13 + m[0][2] * -t14 + m[0][3] * t15);
    float t29 = -(m[0][0] * t14 + m[0][1] * t16 + m[0][3] * t18);
    float t30 = m[0][0] * t15 + m[0][1] * -t17 + m[0][2] * t18;
    float4 t31 = float4(t21, t20, m[1][0] * t2 + m[1][1] * t4 + m[1][3] * t6, t19);
    float4 t32 = float4(t22, m[0][0] * t1 + m[0][2] * t4 + m[0][3] * t5, t23, t24);
    float4 t33 = float4(t27, t26, m[0][0] * t8 + m[0][1] * t10 + m[0][3] * t12, t25);
    float4 t34 = float4(t28, m[0][0] * t13 + m[0][2] * t16 + m[0][3] * t17, t29, t30);
    return transpose(float4x4(t31, t32, t33, t34));
}

// The inverse of m. For a singular m the result is the zero matrix.
float2x2 inverse(float2x2 m) {
    float t1 = determinant(m);
    return adjugate(m) * (t1 == 0.0 ? 0.0 : 1.0 / t1);
}

float3x3 inverse(float3x3 m) {
    float t1 = determinant(m);
    return adjugate(m) * (t1 == 0.0 ? 0.0 : 1.0 / t1);
}

float4x4 inverse(float4x4 m) {
    float t1 = determinant(m);
    return adjugate(m) * (t1 == 0.0 ? 0.0 : 1.0 / t1);
}

// The coordinates of v in the basis of the matrix's columns, which may be skewed.
//
// For a singular basis the result is zero.
float2 coordinates_in_basis(float2 v, float2x2 basis) {
    float t1 = determinant(basis);
    return t1 == 0.0 ? (float2)0.0 : mul(adjugate(basis), v) / t1;
}

float3 coordinates_in_basis(float3 v, float3x3 basis) {
    float t1 = determinant(basis);
    return t1 == 0.0 ? (float3)0.0 : mul(adjugate(basis), v) / t1;
}

float4 coordinates_in_basis(float4 v, float4x4 basis) {
    float t1 = determinant(basis);
    return t1 == 0.0 ? (float4)0.0 : mul(adjugate(basis), v) / t1;
}

// A right-handed basis whose third column lies along direction. Zero gives the identity.
float3x3 orthonormal_basis(float3 direction) {
    float3 z = normalize_or(direction, float3(0.0, 0.0, 1.0));
    float3 t1 = cross(abs(z.y) < 0.9 ? float3(0.0, 1.0, 0.0) : float3(0.0, 0.0, -1.0), z);
    float3 x = sk_normalize(t1);
    return transpose(float3x3(x, cross(z, x), z));
}

// The homogeneous matrix that applies linear, then moves by translation.
float4x4 affine_matrix(float3x3 sk_linear, float3 translation) {
    float4 t1 = float4(float3(sk_linear[0][0], sk_linear[1][0], sk_linear[2][0]), 0.0);
    float4 t2 = float4(float3(sk_linear[0][1], sk_linear[1][1], sk_linear[2][1]), 0.0);
    float4 t3 = float4(float3(sk_linear[0][2], sk_linear[1][2], sk_linear[2][2]), 0.0);
    return transpose(float4x4(t1, t2, t3, float4(translation, 1.0)));
}

// The matrix that scales each axis.
float3x3 scale_matrix(float3 factors) {
    float3 t1 = float3(factors.x, 0.0, 0.0);
    return transpose(float3x3(t1, float3(0.0, factors.y, 0.0), float3(0.0, 0.0, factors.z)));
}

// Transforms a point by a homogeneous matrix, and divides by w.
//
// Where w is 0 the result is zero.
float3 matrix_transform_point(float4x4 m, float3 p) {
    float4 image = mul(m, float4(p, 1.0));
    return image.w == 0.0 ? (float3)0.0 : image.xyz / image.w;
}

// Transforms a vector by a homogeneous matrix, without its translation.
float3 matrix_transform_direction(float4x4 m, float3 v) {
    return mul(m, float4(v, 0.0)).xyz;
}

// The unit normal of a surface that m has transformed, also under stretching and mirroring.
//
// It is zero for a zero normal, or if m collapses the surface.
float3 matrix_transform_normal(float4x4 m, float3 normal) {
    float3 x = float3(m[0][0], m[1][0], m[2][0]);
    float3 y = float3(m[0][1], m[1][1], m[2][1]);
    float3 z = float3(m[0][2], m[1][2], m[2][2]);
    float3 t1 = cross(y, z);
    float3 turned = mul(transpose(float3x3(t1, cross(z, x), cross(x, y))), sk_normalize(normal));
    return sk_normalize(dot(x, t1) < 0.0 ? -turned : turned);
}

// The matrix that turns counter-clockwise by angle.
float2x2 rotation_2d(float angle) {
    float c = cos(angle);
    float s = sin(angle);
    return transpose(float2x2(float2(c, s), float2(-s, c)));
}

// v, turned counter-clockwise by angle.
float2 rotate_2d(float2 v, float angle) {
    return mul(rotation_2d(angle), v);
}

// The turn by angle, counter-clockwise seen from the tip of axis. A zero axis gives no turn.
float4 quat_from_axis_angle(float3 axis, float angle) {
    float t1 = angle / 2.0;
    float4 turn = float4(sk_normalize(axis) * sin(t1), cos(t1));
    return dot(axis, axis) == 0.0 ? float4(0.0, 0.0, 0.0, 1.0) : turn;
}

// q at length 1. The zero quaternion gives (0, 0, 0, 1).
float4 quat_normalize(float4 q) {
    return normalize_or(q, float4(0.0, 0.0, 0.0, 1.0));
}

// The Hamilton product: the rotation that does first, then second.
float4 quat_multiply(float4 second, float4 first) {
    float3 a = second.xyz;
    float3 b = first.xyz;
    return float4(second.w * b + first.w * a + cross(a, b), second.w * first.w - dot(a, b));
}

// The opposite rotation, at length 1.
float4 quat_inverse(float4 q) {
    return quat_normalize(float4(-q.xyz, q.w));
}

// v, turned by q.
float3 quat_rotate(float4 q, float3 v) {
    float t1 = dot(q, q);
    float3 sideways = cross(q.xyz * (t1 == 0.0 ? 0.0 : 2.0 / t1), v);
    return v + q.w * sideways + cross(q.xyz, sideways);
}

// The rotation matrix of a quaternion.
float3x3 quat_to_matrix(float4 q) {
    float3 t1 = quat_rotate(q, float3(1.0, 0.0, 0.0));
    float3 t2 = quat_rotate(q, float3(0.0, 1.0, 0.0));
    return transpose(float3x3(t1, t2, quat_rotate(q, float3(0.0, 0.0, 1.0))));
}

// The matrix that turns by angle about axis. A zero axis gives the identity.
float3x3 rotation_3d(float3 axis, float angle) {
    return quat_to_matrix(quat_from_axis_angle(axis, angle));
}

// Turns from q0 to q1 at a steady rate, the short way. The result has length 1.
float4 slerp(float4 q0, float4 q1, float t) {
    float4 start = quat_normalize(q0);
    float4 target = quat_normalize(q1);
    float4 end = dot(start, target) < 0.0 ? -target : target;
    float arc = angle_between(start, end);
    float4 along_arc = start * sin((1.0 - t) * arc) + end * sin(t * arc);
    return quat_normalize(arc < 1e-5 ? sk_lerp(start, end, t) : along_arc);
}

struct AxisAngle {
    float3 axis;
    float angle;
};

// The unit axis, and the angle from 0 to pi. With no turn the axis is +y.
AxisAngle quat_to_axis_angle(float4 q) {
    float4 sk_short = q.w < 0.0 ? -q : q;
    AxisAngle result = {normalize_or(sk_short.xyz, float3(0.0, 1.0, 0.0)), 2.0 * sk_atan2(length(sk_short.xyz), sk_short.w)};
    return result;
}

// The angle of the shortest turn from one rotation to the other.
float quat_angle(float4 a, float4 b) {
    AxisAngle quat_to_axis_angle_of = quat_to_axis_angle(quat_multiply(quat_normalize(b), quat_inverse(a)));
    return quat_to_axis_angle_of.angle;
}

// The shortest turn from a to b: a half turn if they are opposite, and none if one is zero.
float4 quat_between(float3 a, float3 b) {
    float3 u = sk_normalize(a);
    float3 v = sk_normalize(b);
    float3x3 t1 = orthonormal_basis(u);
    float3 axis = normalize_or(cross(u, u + v), float3(t1[0][0], t1[1][0], t1[2][0]));
    return quat_from_axis_angle(axis, angle_between(u, v));
}

// The quaternion of a rotation matrix. The zero matrix gives no rotation.
float4 quat_from_matrix(float3x3 m) {
    float xx = m[0][0];
    float yy = m[1][1];
    float zz = m[2][2];
    float xy = m[0][1] + m[1][0];
    float yz = m[1][2] + m[2][1];
    float zx = m[2][0] + m[0][2];
    float3 spin = float3(m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]);
    float t1 = 1.0 + xx;
    float t2 = 1.0 - xx;
    float4 by_x = float4(t1 - yy - zz, xy, zx, spin.x);
    float4 t3 = xx < -yy ? float4(zx, yz, t2 - yy + zz, spin.z) : float4(spin, t1 + yy + zz);
    float4 t4 = zz < 0.0 ? (xx > yy ? by_x : float4(xy, t2 + yy - zz, yz, spin.y)) : t3;
    return quat_normalize(t4);
}

// The rotation by Euler angles about the fixed x, then y, then z axis: SciPy's "xyz".
float4 quat_from_euler(float3 angles) {
    float t1 = angles.x / 2.0;
    float4 x = float4(float3(1.0, 0.0, 0.0) * sin(t1), cos(t1));
    float t2 = angles.y / 2.0;
    float4 y = float4(float3(0.0, 1.0, 0.0) * sin(t2), cos(t2));
    float t3 = angles.z / 2.0;
    float4 z = float4(float3(0.0, 0.0, 1.0) * sin(t3), cos(t3));
    return quat_multiply(z, quat_multiply(y, x));
}

// The angles for `quat_from_euler`, with y within a quarter turn. In gimbal lock, z is 0.
float3 quat_to_euler(float4 q) {
    float4 t1 = quat_normalize(q);
    float x = t1.x;
    float y = t1.y;
    float z = t1.z;
    float w = t1.w;
    float2 of_sum = float2(w - y, x + z);
    float2 of_difference = float2(w + y, x - z);
    float2 half_sum = to_polar(of_sum);
    float2 half_difference = to_polar(of_difference);
    float a = half_sum.x < 1e-7 ? half_difference.y : half_sum.y;
    float b = half_difference.x < 1e-7 ? half_sum.y : half_difference.y;
    float pitch = 2.0 * sk_atan2(half_difference.x, half_sum.x) - 1.5707964;
    return float3(wrap_angle(a + b), pitch, wrap_angle(a - b));
}

// Yaw about y, then pitch about the new x, then roll about the new z: SciPy's "YXZ".
float4 quat_from_yaw_pitch_roll(float3 angles) {
    return quat_from_euler(angles.zyx).yzxw;
}

// The angles for `quat_from_yaw_pitch_roll`. Looking straight up or down, yaw is 0.
float3 quat_to_yaw_pitch_roll(float4 q) {
    return quat_to_euler(q.zxyw).zyx;
}

// The rotation that points -z along forward, with +y toward up.
//
// A zero forward is -z. Where forward lies along up, +x stays as near to +x as it can.
float3x3 look_axes(float3 forward, float3 up) {
    float3 back = normalize_or(-forward, float3(0.0, 0.0, 1.0));
    float3 side = cross(sk_normalize(up), back);
    float3 spare = normalize_or(reject(float3(1.0, 0.0, 0.0), back), float3(0.0, 0.0, 1.0));
    float3 right = sk_normalize(reject(length(side) < 1e-6 ? spare : side, back));
    return transpose(float3x3(right, cross(back, right), back));
}

float3x3 look_axes(float3 forward) {
    return look_axes(forward, float3(0.0, 1.0, 0.0));
}

// `look_axes`, as a quaternion.
float4 look_rotation(float3 forward, float3 up) {
    return quat_from_matrix(look_axes(forward, up));
}

float4 look_rotation(float3 forward) {
    return look_rotation(forward, float3(0.0, 1.0, 0.0));
}

// A local point in the parent's space. The columns of axes are the frame's unit axes.
float2 transform_point(float2 position, float2x2 axes, float scale, float2 p) {
    return position + mul(axes, p) * scale;
}

float3 transform_point(float3 position, float3x3 axes, float scale, float3 p) {
    return position + mul(axes, p) * scale;
}

float4 transform_point(float4 position, float4x4 axes, float scale, float4 p) {
    return position + mul(axes, p) * scale;
}

// A local direction in the parent's space.
float2 transform_direction(float2x2 axes, float2 v) {
    return mul(axes, v);
}

float3 transform_direction(float3x3 axes, float3 v) {
    return mul(axes, v);
}

float4 transform_direction(float4x4 axes, float4 v) {
    return mul(axes, v);
}

// A point of the parent's space in local space. With scale 0 the result is the origin.
float2 inverse_transform_point(float2 position, float2x2 axes, float scale, float2 p) {
    return scale == 0.0 ? (float2)0.0 : mul(p - position, axes) / scale;
}

float3 inverse_transform_point(float3 position, float3x3 axes, float scale, float3 p) {
    return scale == 0.0 ? (float3)0.0 : mul(p - position, axes) / scale;
}

float4 inverse_transform_point(float4 position, float4x4 axes, float scale, float4 p) {
    return scale == 0.0 ? (float4)0.0 : mul(p - position, axes) / scale;
}

// A direction of the parent's space in local space.
float2 inverse_transform_direction(float2x2 axes, float2 v) {
    return mul(v, axes);
}

float3 inverse_transform_direction(float3x3 axes, float3 v) {
    return mul(v, axes);
}

float4 inverse_transform_direction(float4x4 axes, float4 v) {
    return mul(v, axes);
}

// A local normal in the parent's space, at length 1. A zero normal stays zero.
float2 transform_normal(float2x2 axes, float scale, float2 normal) {
    return sk_normalize(mul(axes, normal)) * (scale < 0.0 ? -1.0 : 1.0);
}

float3 transform_normal(float3x3 axes, float scale, float3 normal) {
    return sk_normalize(mul(axes, normal)) * (scale < 0.0 ? -1.0 : 1.0);
}

float4 transform_normal(float4x4 axes, float scale, float4 normal) {
    return sk_normalize(mul(axes, normal)) * (scale < 0.0 ? -1.0 : 1.0);
}

// The homogeneous matrix of a 2D or 3D frame.
float3x3 frame_matrix(float2 position, float2x2 axes, float scale) {
    float3 t1 = float3(float2(axes[0][0], axes[1][0]) * scale, 0.0);
    float3 t2 = float3(float2(axes[0][1], axes[1][1]) * scale, 0.0);
    return transpose(float3x3(t1, t2, float3(position, 1.0)));
}

float4x4 frame_matrix(float3 position, float3x3 axes, float scale) {
    float4 t1 = float4(float3(axes[0][0], axes[1][0], axes[2][0]) * scale, 0.0);
    float4 t2 = float4(float3(axes[0][1], axes[1][1], axes[2][1]) * scale, 0.0);
    float4 t3 = float4(float3(axes[0][2], axes[1][2], axes[2][2]) * scale, 0.0);
    return transpose(float4x4(t1, t2, t3, float4(position, 1.0)));
}

// The view matrix, from the world to a camera that looks along its -z. See `look_axes`.
float4x4 look_at(float3 eye, float3 target, float3 up) {
    float3x3 axes = look_axes(target - eye, up);
    return affine_matrix(transpose(axes), mul(-eye, axes));
}

float4x4 look_at(float3 eye, float3 target) {
    return look_at(eye, target, float3(0.0, 1.0, 0.0));
}

// The projection for a vertical field of view. An axis with no extent collapses to 0.
float4x4 perspective(float fov, float aspect, float near, float far) {
    float t1 = fov / 2.0;
    float t2 = sin(t1);
    float zoom = t2 == 0.0 ? 0.0 : cos(t1) / t2;
    float t3 = near - far;
    float per_depth = t3 == 0.0 ? 0.0 : 1.0 / t3;
    float4 x = float4(aspect == 0.0 ? 0.0 : zoom / aspect, 0.0, 0.0, 0.0);
    float4 y = float4(0.0, zoom, 0.0, 0.0);
    float4 t4 = float4(0.0, 0.0, 2.0 * near * far * per_depth, 0.0);
    return transpose(float4x4(x, y, float4(0.0, 0.0, (near + far) * per_depth, -1.0), t4));
}

// The projection of a box in front of the camera. An axis with no extent collapses to 0.
float4x4 orthographic(float left, float right, float bottom, float top, float near, float far) {
    float3 lo = float3(left, bottom, -near);
    float3 hi = float3(right, top, -far);
    float3 t1 = hi - lo;
    float3 per_size = choose(t1 == 0.0, (float3)0.0, 1.0 / t1);
    return affine_matrix(scale_matrix(2.0 * per_size), -(lo + hi) * per_size);
}

struct ScreenPoint {
    float2 pixel;
    float depth;
    bool in_front;
};

// The pixel and depth at which a point appears.
//
// A point in the plane of the eye gives the screen's centre, with in_front false.
ScreenPoint world_to_screen(float3 p, float4x4 view_projection, float2 size) {
    float4 clip = mul(view_projection, float4(p, 1.0));
    float3 unit = (clip.w == 0.0 ? (float3)0.0 : clip.xyz / clip.w) * float3(0.5, -0.5, 0.5) + 0.5;
    ScreenPoint result = {unit.xy * size, unit.z, clip.w > 0.0};
    return result;
}

struct Ray {
    float3 origin;
    float3 direction;
};

// The ray through a pixel, from the near plane. A singular matrix gives a zero ray.
Ray screen_to_ray(float2 pixel, float4x4 view_projection, float2 size) {
    float2 clip = (2.0 * choose(size == 0.0, (float2)0.0, pixel / size) - 1.0) * float2(1.0, -1.0);
    float4x4 undo = inverse(view_projection);
    float3 origin = matrix_transform_point(undo, float3(clip, -1.0));
    float4 deeper = float4(undo[0][2], undo[1][2], undo[2][2], undo[3][2]);
    Ray result = {origin, sk_normalize(deeper.xyz - origin * deeper.w)};
    return result;
}

struct PlaneHit {
    bool hit;
    float2 sk_point;
};

// Where a ray meets a plane.
//
// A ray that is parallel to the plane or points away from it misses, and gives its own origin.
PlaneHit intersect_plane(float2 origin, float2 direction, float2 sk_point, float2 normal) {
    float approach = dot(direction, normal);
    float along = approach == 0.0 ? 0.0 : dot(sk_point - origin, normal) / approach;
    bool hit = approach != 0.0 && along >= 0.0;
    PlaneHit result = {hit, origin + direction * (hit ? along : 0.0)};
    return result;
}

struct PlaneHit2 {
    bool hit;
    float3 sk_point;
};

PlaneHit2 intersect_plane(float3 origin, float3 direction, float3 sk_point, float3 normal) {
    float approach = dot(direction, normal);
    float along = approach == 0.0 ? 0.0 : dot(sk_point - origin, normal) / approach;
    bool hit = approach != 0.0 && along >= 0.0;
    PlaneHit2 result = {hit, origin + direction * (hit ? along : 0.0)};
    return result;
}

struct PlaneHit3 {
    bool hit;
    float4 sk_point;
};

PlaneHit3 intersect_plane(float4 origin, float4 direction, float4 sk_point, float4 normal) {
    float approach = dot(direction, normal);
    float along = approach == 0.0 ? 0.0 : dot(sk_point - origin, normal) / approach;
    bool hit = approach != 0.0 && along >= 0.0;
    PlaneHit3 result = {hit, origin + direction * (hit ? along : 0.0)};
    return result;
}

// The point of a plane that lies under a pixel. See `intersect_plane`.
PlaneHit2 screen_to_plane(float2 pixel, float4x4 view_projection, float2 size, float3 sk_point, float3 normal) {
    Ray screen_to_ray_of = screen_to_ray(pixel, view_projection, size);
    return intersect_plane(screen_to_ray_of.origin, screen_to_ray_of.direction, sk_point, normal);
}

#endif
