// sdfkit: frames.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_FRAMES
#define SDFKIT_FRAMES

#include "elementary.glsl"
#include "interpolation.glsl"
#include "vectors.glsl"

// The inverse times the determinant. Unlike the inverse, it always exists.
mat2 adjugate(mat2 m) {
    return mat2(vec2(m[1][1], -m[0][1]), vec2(-m[1][0], m[0][0]));
}

mat3 adjugate(mat3 m) {
    float t1 = -(m[0][1] * m[2][2] + m[2][1] * -m[0][2]);
    float t2 = m[1][1] * m[2][2] + m[2][1] * -m[1][2];
    float t3 = -(m[1][0] * m[2][2] + m[2][0] * -m[1][2]);
    float t4 = -(m[0][0] * m[1][2] + m[1][0] * -m[0][2]);
    float t5 = -(m[0][0] * m[2][1] + m[2][0] * -m[0][1]);
    float t6 = m[1][0] * m[2][1] + m[2][0] * -m[1][1];
    vec3 t7 = vec3(t2, t1, m[0][1] * m[1][2] + m[1][1] * -m[0][2]);
    vec3 t8 = vec3(t3, m[0][0] * m[2][2] + m[2][0] * -m[0][2], t4);
    return mat3(t7, t8, vec3(t6, t5, m[0][0] * m[1][1] + m[1][0] * -m[0][1]));
}

mat4 adjugate(mat4 m) {
    float t1 = m[2][2] * m[3][3] + m[3][2] * -m[2][3];
    float t2 = m[1][2] * m[3][3] + m[3][2] * -m[1][3];
    float t3 = m[1][2] * m[2][3] + m[2][2] * -m[1][3];
    float t4 = -(m[0][2] * m[3][3] + m[3][2] * -m[0][3]);
    float t5 = m[0][2] * m[2][3] + m[2][2] * -m[0][3];
    float t6 = m[0][2] * m[1][3] + m[1][2] * -m[0][3];
    float t7 = m[2][1] * m[3][3] + m[3][1] * -m[2][3];
    float t8 = m[1][1] * m[3][3] + m[3][1] * -m[1][3];
    float t9 = m[1][1] * m[2][3] + m[2][1] * -m[1][3];
    float t10 = -(m[0][1] * m[3][3] + m[3][1] * -m[0][3]);
    float t11 = m[0][1] * m[2][3] + m[2][1] * -m[0][3];
    float t12 = m[0][1] * m[1][3] + m[1][1] * -m[0][3];
    float t13 = m[2][1] * m[3][2] + m[3][1] * -m[2][2];
    float t14 = m[1][1] * m[3][2] + m[3][1] * -m[1][2];
    float t15 = m[1][1] * m[2][2] + m[2][1] * -m[1][2];
    float t16 = -(m[0][1] * m[3][2] + m[3][1] * -m[0][2]);
    float t17 = m[0][1] * m[2][2] + m[2][1] * -m[0][2];
    float t18 = m[0][1] * m[1][2] + m[1][1] * -m[0][2];
    float t19 = -(m[0][1] * t3 + m[1][1] * -t5 + m[2][1] * t6);
    float t20 = -(m[0][1] * t1 + m[2][1] * t4 + m[3][1] * t5);
    float t21 = m[1][1] * t1 + m[2][1] * -t2 + m[3][1] * t3;
    float t22 = -(m[1][0] * t1 + m[2][0] * -t2 + m[3][0] * t3);
    float t23 = -(m[0][0] * t2 + m[1][0] * t4 + m[3][0] * t6);
    float t24 = m[0][0] * t3 + m[1][0] * -t5 + m[2][0] * t6;
    float t25 = -(m[0][0] * t9 + m[1][0] * -t11 + m[2][0] * t12);
    float t26 = -(m[0][0] * t7 + m[2][0] * t10 + m[3][0] * t11);
    float t27 = m[1][0] * t7 + m[2][0] * -t8 + m[3][0] * t9;
    float t28 = -(m[1][0] * t13 + m[2][0] * -t14 + m[3][0] * t15);
    float t29 = -(m[0][0] * t14 + m[1][0] * t16 + m[3][0] * t18);
    float t30 = m[0][0] * t15 + m[1][0] * -t17 + m[2][0] * t18;
    vec4 t31 = vec4(t21, t20, m[0][1] * t2 + m[1][1] * t4 + m[3][1] * t6, t19);
    vec4 t32 = vec4(t22, m[0][0] * t1 + m[2][0] * t4 + m[3][0] * t5, t23, t24);
    vec4 t33 = vec4(t27, t26, m[0][0] * t8 + m[1][0] * t10 + m[3][0] * t12, t25);
    vec4 t34 = vec4(t28, m[0][0] * t13 + m[2][0] * t16 + m[3][0] * t17, t29, t30);
    return mat4(t31, t32, t33, t34);
}

// The inverse of m. For a singular m the result is the zero matrix.
mat2 sk_inverse(mat2 m) {
    float t1 = determinant(m);
    return adjugate(m) * (t1 == 0.0 ? 0.0 : 1.0 / t1);
}

mat3 sk_inverse(mat3 m) {
    float t1 = determinant(m);
    return adjugate(m) * (t1 == 0.0 ? 0.0 : 1.0 / t1);
}

mat4 sk_inverse(mat4 m) {
    float t1 = determinant(m);
    return adjugate(m) * (t1 == 0.0 ? 0.0 : 1.0 / t1);
}

// The coordinates of v in the basis of the matrix's columns, which may be skewed.
//
// For a singular basis the result is zero.
vec2 coordinates_in_basis(vec2 v, mat2 basis) {
    float t1 = determinant(basis);
    return t1 == 0.0 ? vec2(0.0) : adjugate(basis) * v / t1;
}

vec3 coordinates_in_basis(vec3 v, mat3 basis) {
    float t1 = determinant(basis);
    return t1 == 0.0 ? vec3(0.0) : adjugate(basis) * v / t1;
}

vec4 coordinates_in_basis(vec4 v, mat4 basis) {
    float t1 = determinant(basis);
    return t1 == 0.0 ? vec4(0.0) : adjugate(basis) * v / t1;
}

// A right-handed basis whose third column lies along direction. Zero gives the identity.
mat3 orthonormal_basis(vec3 direction) {
    vec3 z = normalize_or(direction, vec3(0.0, 0.0, 1.0));
    vec3 t1 = cross(abs(z.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, -1.0), z);
    vec3 x = sk_normalize(t1);
    return mat3(x, cross(z, x), z);
}

// The homogeneous matrix that applies linear, then moves by translation.
mat4 affine_matrix(mat3 linear, vec3 translation) {
    vec4 t1 = vec4(translation, 1.0);
    return mat4(vec4(linear[0], 0.0), vec4(linear[1], 0.0), vec4(linear[2], 0.0), t1);
}

// The matrix that scales each axis.
mat3 scale_matrix(vec3 factors) {
    vec3 t1 = vec3(factors.x, 0.0, 0.0);
    return mat3(t1, vec3(0.0, factors.y, 0.0), vec3(0.0, 0.0, factors.z));
}

// Transforms a point by a homogeneous matrix, and divides by w.
//
// Where w is 0 the result is zero.
vec3 matrix_transform_point(mat4 m, vec3 p) {
    vec4 image = m * vec4(p, 1.0);
    return image.w == 0.0 ? vec3(0.0) : image.xyz / image.w;
}

// Transforms a vector by a homogeneous matrix, without its translation.
vec3 matrix_transform_direction(mat4 m, vec3 v) {
    return (m * vec4(v, 0.0)).xyz;
}

// The unit normal of a surface that m has transformed, also under stretching and mirroring.
//
// It is zero for a zero normal, or if m collapses the surface.
vec3 matrix_transform_normal(mat4 m, vec3 normal) {
    vec3 x = m[0].xyz;
    vec3 y = m[1].xyz;
    vec3 z = m[2].xyz;
    vec3 t1 = cross(y, z);
    vec3 turned = mat3(t1, cross(z, x), cross(x, y)) * sk_normalize(normal);
    return sk_normalize(dot(x, t1) < 0.0 ? -turned : turned);
}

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
    float t1 = angle / 2.0;
    vec4 turn = vec4(sk_normalize(axis) * sin(t1), cos(t1));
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

// The rotation matrix of a quaternion.
mat3 quat_to_matrix(vec4 q) {
    vec3 t1 = quat_rotate(q, vec3(1.0, 0.0, 0.0));
    vec3 t2 = quat_rotate(q, vec3(0.0, 1.0, 0.0));
    return mat3(t1, t2, quat_rotate(q, vec3(0.0, 0.0, 1.0)));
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
    return quat_normalize(arc < 1e-5 ? lerp(start, end, t) : along_arc);
}

struct AxisAngle {
    vec3 axis;
    float angle;
};

// The unit axis, and the angle from 0 to pi. With no turn the axis is +y.
AxisAngle quat_to_axis_angle(vec4 q) {
    vec4 sk_short = q.w < 0.0 ? -q : q;
    return AxisAngle(normalize_or(sk_short.xyz, vec3(0.0, 1.0, 0.0)), 2.0 * atan2(length(sk_short.xyz), sk_short.w));
}

// The angle of the shortest turn from one rotation to the other.
float quat_angle(vec4 a, vec4 b) {
    AxisAngle quat_to_axis_angle_of = quat_to_axis_angle(quat_multiply(quat_normalize(b), quat_inverse(a)));
    return quat_to_axis_angle_of.angle;
}

// The shortest turn from a to b: a half turn if they are opposite, and none if one is zero.
vec4 quat_between(vec3 a, vec3 b) {
    vec3 u = sk_normalize(a);
    vec3 v = sk_normalize(b);
    vec3 axis = normalize_or(cross(u, u + v), orthonormal_basis(u)[0]);
    return quat_from_axis_angle(axis, angle_between(u, v));
}

// The quaternion of a rotation matrix. The zero matrix gives no rotation.
vec4 quat_from_matrix(mat3 m) {
    float xx = m[0][0];
    float yy = m[1][1];
    float zz = m[2][2];
    float xy = m[1][0] + m[0][1];
    float yz = m[2][1] + m[1][2];
    float zx = m[0][2] + m[2][0];
    vec3 spin = vec3(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]);
    float t1 = 1.0 + xx;
    float t2 = 1.0 - xx;
    vec4 by_x = vec4(t1 - yy - zz, xy, zx, spin.x);
    vec4 t3 = xx < -yy ? vec4(zx, yz, t2 - yy + zz, spin.z) : vec4(spin, t1 + yy + zz);
    vec4 t4 = zz < 0.0 ? (xx > yy ? by_x : vec4(xy, t2 + yy - zz, yz, spin.y)) : t3;
    return quat_normalize(t4);
}

// The rotation by Euler angles about the fixed x, then y, then z axis: SciPy's "xyz".
vec4 quat_from_euler(vec3 angles) {
    float t1 = angles.x / 2.0;
    vec4 x = vec4(vec3(1.0, 0.0, 0.0) * sin(t1), cos(t1));
    float t2 = angles.y / 2.0;
    vec4 y = vec4(vec3(0.0, 1.0, 0.0) * sin(t2), cos(t2));
    float t3 = angles.z / 2.0;
    vec4 z = vec4(vec3(0.0, 0.0, 1.0) * sin(t3), cos(t3));
    return quat_multiply(z, quat_multiply(y, x));
}

// The angles for `quat_from_euler`, with y within a quarter turn. In gimbal lock, z is 0.
vec3 quat_to_euler(vec4 q) {
    vec4 t1 = quat_normalize(q);
    float x = t1.x;
    float y = t1.y;
    float z = t1.z;
    float w = t1.w;
    vec2 of_sum = vec2(w - y, x + z);
    vec2 of_difference = vec2(w + y, x - z);
    vec2 half_sum = to_polar(of_sum);
    vec2 half_difference = to_polar(of_difference);
    float a = half_sum.x < 1e-7 ? half_difference.y : half_sum.y;
    float b = half_difference.x < 1e-7 ? half_sum.y : half_difference.y;
    float pitch = 2.0 * atan2(half_difference.x, half_sum.x) - 1.5707964;
    return vec3(wrap_angle(a + b), pitch, wrap_angle(a - b));
}

// Yaw about y, then pitch about the new x, then roll about the new z: SciPy's "YXZ".
vec4 quat_from_yaw_pitch_roll(vec3 angles) {
    return quat_from_euler(angles.zyx).yzxw;
}

// The angles for `quat_from_yaw_pitch_roll`. Looking straight up or down, yaw is 0.
vec3 quat_to_yaw_pitch_roll(vec4 q) {
    return quat_to_euler(q.zxyw).zyx;
}

// The rotation that points -z along forward, with +y toward up.
//
// A zero forward is -z. Where forward lies along up, +x stays as near to +x as it can.
mat3 look_axes(vec3 forward, vec3 up) {
    vec3 back = normalize_or(-forward, vec3(0.0, 0.0, 1.0));
    vec3 side = cross(sk_normalize(up), back);
    vec3 spare = normalize_or(reject(vec3(1.0, 0.0, 0.0), back), vec3(0.0, 0.0, 1.0));
    vec3 right = sk_normalize(reject(length(side) < 1e-6 ? spare : side, back));
    return mat3(right, cross(back, right), back);
}

mat3 look_axes(vec3 forward) {
    return look_axes(forward, vec3(0.0, 1.0, 0.0));
}

// `look_axes`, as a quaternion.
vec4 look_rotation(vec3 forward, vec3 up) {
    return quat_from_matrix(look_axes(forward, up));
}

vec4 look_rotation(vec3 forward) {
    return look_rotation(forward, vec3(0.0, 1.0, 0.0));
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

// A point of the parent's space in local space. With scale 0 the result is the origin.
vec2 inverse_transform_point(vec2 position, mat2 axes, float scale, vec2 p) {
    return scale == 0.0 ? vec2(0.0) : (p - position) * axes / scale;
}

vec3 inverse_transform_point(vec3 position, mat3 axes, float scale, vec3 p) {
    return scale == 0.0 ? vec3(0.0) : (p - position) * axes / scale;
}

vec4 inverse_transform_point(vec4 position, mat4 axes, float scale, vec4 p) {
    return scale == 0.0 ? vec4(0.0) : (p - position) * axes / scale;
}

// A direction of the parent's space in local space.
vec2 inverse_transform_direction(mat2 axes, vec2 v) {
    return v * axes;
}

vec3 inverse_transform_direction(mat3 axes, vec3 v) {
    return v * axes;
}

vec4 inverse_transform_direction(mat4 axes, vec4 v) {
    return v * axes;
}

// A local normal in the parent's space, at length 1. A zero normal stays zero.
vec2 transform_normal(mat2 axes, float scale, vec2 normal) {
    return sk_normalize(axes * normal) * (scale < 0.0 ? -1.0 : 1.0);
}

vec3 transform_normal(mat3 axes, float scale, vec3 normal) {
    return sk_normalize(axes * normal) * (scale < 0.0 ? -1.0 : 1.0);
}

vec4 transform_normal(mat4 axes, float scale, vec4 normal) {
    return sk_normalize(axes * normal) * (scale < 0.0 ? -1.0 : 1.0);
}

// The homogeneous matrix of a 2D or 3D frame.
mat3 frame_matrix(vec2 position, mat2 axes, float scale) {
    return mat3(vec3(axes[0] * scale, 0.0), vec3(axes[1] * scale, 0.0), vec3(position, 1.0));
}

mat4 frame_matrix(vec3 position, mat3 axes, float scale) {
    vec4 t1 = vec4(axes[0] * scale, 0.0);
    vec4 t2 = vec4(axes[1] * scale, 0.0);
    return mat4(t1, t2, vec4(axes[2] * scale, 0.0), vec4(position, 1.0));
}

// The view matrix, from the world to a camera that looks along its -z. See `look_axes`.
mat4 look_at(vec3 eye, vec3 target, vec3 up) {
    mat3 axes = look_axes(target - eye, up);
    return affine_matrix(transpose(axes), -eye * axes);
}

mat4 look_at(vec3 eye, vec3 target) {
    return look_at(eye, target, vec3(0.0, 1.0, 0.0));
}

// The projection for a vertical field of view. An axis with no extent collapses to 0.
mat4 perspective(float fov, float aspect, float near, float far) {
    float t1 = fov / 2.0;
    float t2 = sin(t1);
    float zoom = t2 == 0.0 ? 0.0 : cos(t1) / t2;
    float t3 = near - far;
    float per_depth = t3 == 0.0 ? 0.0 : 1.0 / t3;
    vec4 x = vec4(aspect == 0.0 ? 0.0 : zoom / aspect, 0.0, 0.0, 0.0);
    vec4 y = vec4(0.0, zoom, 0.0, 0.0);
    vec4 t4 = vec4(0.0, 0.0, 2.0 * near * far * per_depth, 0.0);
    return mat4(x, y, vec4(0.0, 0.0, (near + far) * per_depth, -1.0), t4);
}

// The projection of a box in front of the camera. An axis with no extent collapses to 0.
mat4 orthographic(float left, float right, float bottom, float top, float near, float far) {
    vec3 lo = vec3(left, bottom, -near);
    vec3 hi = vec3(right, top, -far);
    vec3 t1 = hi - lo;
    vec3 per_size = mix(1.0 / t1, vec3(0.0), equal(t1, vec3(0.0)));
    return affine_matrix(scale_matrix(2.0 * per_size), -(lo + hi) * per_size);
}

struct ScreenPoint {
    vec2 pixel;
    float depth;
    bool in_front;
};

// The pixel and depth at which a point appears.
//
// A point in the plane of the eye gives the screen's centre, with in_front false.
ScreenPoint world_to_screen(vec3 p, mat4 view_projection, vec2 size) {
    vec4 clip = view_projection * vec4(p, 1.0);
    vec3 unit = (clip.w == 0.0 ? vec3(0.0) : clip.xyz / clip.w) * vec3(0.5, -0.5, 0.5) + 0.5;
    return ScreenPoint(unit.xy * size, unit.z, clip.w > 0.0);
}

struct Ray {
    vec3 origin;
    vec3 direction;
};

// The ray through a pixel, from the near plane. A singular matrix gives a zero ray.
Ray screen_to_ray(vec2 pixel, mat4 view_projection, vec2 size) {
    vec2 t1 = 2.0 * mix(pixel / size, vec2(0.0), equal(size, vec2(0.0))) - 1.0;
    vec2 clip = t1 * vec2(1.0, -1.0);
    mat4 undo = sk_inverse(view_projection);
    vec3 origin = matrix_transform_point(undo, vec3(clip, -1.0));
    vec4 deeper = undo[2];
    return Ray(origin, sk_normalize(deeper.xyz - origin * deeper.w));
}

struct PlaneHit {
    bool hit;
    vec2 point;
};

// Where a ray meets a plane.
//
// A ray that is parallel to the plane or points away from it misses, and gives its own origin.
PlaneHit intersect_plane(vec2 origin, vec2 direction, vec2 point, vec2 normal) {
    float approach = dot(direction, normal);
    float along = approach == 0.0 ? 0.0 : dot(point - origin, normal) / approach;
    bool hit = approach != 0.0 && along >= 0.0;
    return PlaneHit(hit, origin + direction * (hit ? along : 0.0));
}

struct PlaneHit2 {
    bool hit;
    vec3 point;
};

PlaneHit2 intersect_plane(vec3 origin, vec3 direction, vec3 point, vec3 normal) {
    float approach = dot(direction, normal);
    float along = approach == 0.0 ? 0.0 : dot(point - origin, normal) / approach;
    bool hit = approach != 0.0 && along >= 0.0;
    return PlaneHit2(hit, origin + direction * (hit ? along : 0.0));
}

struct PlaneHit3 {
    bool hit;
    vec4 point;
};

PlaneHit3 intersect_plane(vec4 origin, vec4 direction, vec4 point, vec4 normal) {
    float approach = dot(direction, normal);
    float along = approach == 0.0 ? 0.0 : dot(point - origin, normal) / approach;
    bool hit = approach != 0.0 && along >= 0.0;
    return PlaneHit3(hit, origin + direction * (hit ? along : 0.0));
}

// The point of a plane that lies under a pixel. See `intersect_plane`.
PlaneHit2 screen_to_plane(vec2 pixel, mat4 view_projection, vec2 size, vec3 point, vec3 normal) {
    Ray screen_to_ray_of = screen_to_ray(pixel, view_projection, size);
    return intersect_plane(screen_to_ray_of.origin, screen_to_ray_of.direction, point, normal);
}

#endif
