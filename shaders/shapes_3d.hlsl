// sdfkit: shapes 3d.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_SHAPES_3D
#define SDFKIT_SHAPES_3D

#include "elementary.hlsl"
#include "vectors.hlsl"
#include "shape_parts.hlsl"
#include "shapes_2d.hlsl"

// A ball about the origin. With radius 0 it is a point.
float sd_sphere(float3 p, float radius) {
    return length(p) - radius;
}

// The segment from a to b, thickened by radius. Where a == b it is a sphere.
float sd_capsule(float3 p, float3 a, float3 b, float radius) {
    return distance(p, project_on_segment(p, a, b)) - radius;
}

// A cylinder about the y axis. With a size of 0 it is a disc or a segment.
float sd_cylinder(float3 p, float radius, float half_height) {
    return corner_distance(float2(length(p.xz) - radius, abs(p.y) - half_height));
}

// A ring about the y axis. If the tube is the thicker, the hole closes to two dimples.
float sd_torus(float3 p, float major_radius, float minor_radius) {
    float t1 = length(p.xz);
    float2 q = float2(t1 - major_radius, p.y);
    float tip = sqrt(max(minor_radius * minor_radius - major_radius * major_radius, 0.0));
    bool is_under = minor_radius > major_radius && abs(q.y) * major_radius < -q.x * tip;
    return is_under ? -length(float2(t1, abs(p.y) - tip)) : length(q) - minor_radius;
}

// An ellipsoid with these semi-axes. With one of them 0 it is flat.
float sd_ellipsoid(float3 p, float3 radii) {
    return ellipse_distance(p, radii);
}

// The convex hull of two balls.
//
// If one ball contains the other, the shape is the larger ball.
float sd_round_cone(float3 p, float3 a, float3 b, float radius_a, float radius_b) {
    return tapered_distance(p, a, b, radius_a, radius_b);
}

// A cylinder with round rims. The corner radius is at most the smaller of its sizes.
float sd_rounded_cylinder(float3 p, float radius, float half_height, float corner_radius) {
    float rim = min(corner_radius, min(radius, half_height));
    return sd_cylinder(p, radius - rim, half_height - rim) - rim;
}

// A cylinder from a to b. Where a == b it is a disc that faces +y.
float sd_oriented_cylinder(float3 p, float3 a, float3 b, float radius) {
    float3 axis = normalize_or(b - a, float3(0.0, 1.0, 0.0));
    float3 offset = p - (a + b) / 2.0;
    float along = dot(offset, axis);
    float aside = length(offset - axis * along);
    return corner_distance(float2(aside - radius, abs(along) - distance(a, b) / 2.0));
}

// An endless cylinder about the y axis. With radius 0 it is that axis.
float sd_infinite_cylinder(float3 p, float radius) {
    return length(p.xz) - radius;
}

// A pipe whose wall is centred on radius. Too thick for a bore, it is a cylinder.
float sd_tube(float3 p, float radius, float half_height, float thickness) {
    return corner_distance(float2(sd_ring(p.xz, radius, thickness), abs(p.y) - half_height));
}

// A cone with its base at y = -half_height and its tip above. It may be a disc or a segment.
float sd_cone(float3 p, float radius, float half_height) {
    return sd_isosceles_triangle(float2(length(p.xz), p.y), radius, half_height);
}

// A cone with its tip cut off. With equal radii it is a cylinder.
float sd_capped_cone(float3 p, float bottom_radius, float top_radius, float half_height) {
    return sd_trapezoid(float2(length(p.xz), p.y), bottom_radius, top_radius, half_height);
}

// The part of a torus within half_angle of +z, with round ends.
//
// From pi on it is the whole torus.
float sd_capped_torus(float3 p, float major_radius, float minor_radius, float half_angle) {
    return length(float2(sd_arc(p.xz, major_radius, half_angle, 0.0), p.y)) - minor_radius;
}

// A chain's link: an upright torus, elongated along y. With half_length 0 it is round.
float sd_link(float3 p, float major_radius, float minor_radius, float half_length) {
    float3 t1 = float3(p.xz, max(abs(p.y) - half_length, 0.0));
    return sd_torus(t1, major_radius, minor_radius);
}

// The part of a ball within half_angle of +y. At 0 it is a segment, and from pi on a ball.
float sd_spherical_sector(float3 p, float radius, float half_angle) {
    return sd_pie(float2(length(p.xz), p.y), radius, half_angle);
}

// The part of a ball above this height.
//
// At a height of radius or more it is the topmost point.
float sd_cut_sphere(float3 p, float radius, float height) {
    return sd_cut_disk(float2(length(p.xz), p.y), radius, height);
}

// The part of a hollow ball within half_angle of -y, with a round rim.
//
// From pi on it is closed.
float sd_bowl(float3 p, float radius, float half_angle, float thickness) {
    return sd_arc(float2(length((-p).xz), (-p).y), radius, half_angle, thickness);
}

// A ball minus another at y = offset. If all would be cut, its lowest point stays.
float sd_cratered_sphere(float3 p, float radius, float cut_radius, float offset) {
    return sd_moon(float2(length(p.xz), p.y).yx, radius, cut_radius, offset);
}

// A `vesica`, revolved about the line through its tips. With offset 0 it is a ball.
float sd_spindle(float3 p, float radius, float offset) {
    return sd_vesica(float2(length(p.xz), p.y), radius, offset);
}

// An `egg`, revolved about y. With a tip_radius of radius or more it is a ball.
float sd_ovoid(float3 p, float radius, float tip_radius) {
    return sd_egg(float2(length(p.xz), p.y), radius, tip_radius);
}

// A box about the origin. The corner radius is at most the smallest half size.
float sd_box(float3 p, float3 half_size, float corner_radius) {
    float radius = min(corner_radius, min(min(half_size.x, half_size.y), half_size.z));
    return corner_distance(abs(p) - (half_size - radius)) - radius;
}

float sd_box(float3 p, float3 half_size) {
    return sd_box(p, half_size, 0.0);
}

// Everything behind a plane that is offset from the origin along normal.
//
// A zero normal is +y.
float sd_plane(float3 p, float3 normal, float offset) {
    return dot(p, normalize_or(normal, float3(0.0, 1.0, 0.0))) - offset;
}

float sd_plane(float3 p, float3 normal) {
    return sd_plane(p, normal, 0.0);
}

float sd_plane(float3 p) {
    return sd_plane(p, float3(0.0, 1.0, 0.0), 0.0);
}

// The twelve edges of a box, as square bars inside it. Thick enough, they fill it.
float sd_box_frame(float3 p, float3 half_size, float thickness) {
    float3 solid = abs(p) - half_size;
    float3 t1 = -solid - choose(thickness < half_size, (float3)thickness, 2.0 * half_size + 1.0);
    float3 bar = max(solid, t1);
    float along_x = corner_distance(float3(solid.x, bar.yz));
    float along_y = corner_distance(float3(solid.y, bar.zx));
    return min(min(along_x, along_y), corner_distance(float3(solid.z, bar.xy)));
}

// A regular polygon extruded along y, with a corner at +z. It may be flat, or a segment.
float sd_prism(float3 p, float radius, float half_height, int sides) {
    float2 t1 = float2(sd_regular_polygon(p.xz, radius, sides), abs(p.y) - half_height);
    return corner_distance(t1);
}

// A `prism` with three sides. It may be flat, or a segment.
float sd_triangular_prism(float3 p, float radius, float half_height) {
    return sd_prism(p, radius, half_height, 3);
}

// A `prism` with six sides. It may be flat, or a segment.
float sd_hexagonal_prism(float3 p, float radius, float half_height) {
    return sd_prism(p, radius, half_height, 6);
}

// Half of a box: a ramp that rises toward +x. With a size of 0 it is flat.
float sd_wedge(float3 p, float3 half_size) {
    float2 corner = half_size.xy;
    float profile = sd_triangle(p.xy, -corner, corner * float2(1.0, -1.0), corner);
    return corner_distance(float2(profile, abs(p.z) - half_size.z));
}

// p's distance to a triangle, and its signed distance to the triangle's plane.
//
// That is positive on the side from which a, b, c run counter-clockwise.
Edge face_from(float3 p, float3 a, float3 b, float3 c) {
    float3 t1 = b - a;
    float3 normal = sk_normalize(cross(sk_normalize(t1), sk_normalize(c - a)));
    float3 t2 = p - a;
    float side = dot(t2, normal);
    float t3 = min(dot(cross(t1, t2), normal), dot(cross(c - b, p - b), normal));
    bool is_over = min(t3, dot(cross(a - c, p - c), normal)) > 0.0;
    float t4 = distance(p, project_on_segment(p, a, b));
    float t5 = min(t4, distance(p, project_on_segment(p, b, c)));
    Edge result = {is_over ? abs(side) : min(t5, distance(p, project_on_segment(p, c, a))), side};
    return result;
}

// A triangle in space, with a round rim. With its corners in line it is a capsule.
float sd_facet(float3 p, float3 a, float3 b, float3 c, float thickness) {
    Edge face_from_of = face_from(p, a, b, c);
    return face_from_of.gap - thickness / 2.0;
}

float sd_facet(float3 p, float3 a, float3 b, float3 c) {
    return sd_facet(p, a, b, c, 0.0);
}

// A pyramid on a square base at y = -half_height.
//
// With a size of 0 it is a square or a segment.
float sd_pyramid(float3 p, float half_width, float half_height) {
    float2 t1 = abs(p.xz);
    float3 q = float3(max(t1.x, t1.y), p.y, min(t1.x, t1.y));
    float3 corner = float3(half_width, -half_height, half_width);
    float3 t2 = corner * float3(1.0, 1.0, -1.0);
    Edge face_from_of = face_from(q, corner, t2, float3(0.0, half_height, 0.0));
    float gap = face_from_of.gap;
    float side = face_from_of.side;
    float below = -half_height - p.y;
    float to_base = q.x <= half_width ? abs(below) : gap;
    float t3 = min(gap, to_base);
    return side < 0.0 && below < 0.0 ? -t3 : t3;
}

// A regular tetrahedron with its corners at this radius, one at +y.
//
// With radius 0 it is a point.
float sd_tetrahedron(float3 p, float radius) {
    float t1 = dot(p, float3(0.0, 0.8164966, -0.57735026));
    float3 t2 = t1 < 0.0 ? p - float3(0.0, 1.6329932, -1.1547005) * t1 : p;
    float t3 = dot(t2, float3(1.0, 0.0, 0.0));
    float3 t4 = t3 < 0.0 ? t2 - float3(2.0, 0.0, 0.0) * t3 : t2;
    float t5 = dot(t4, float3(-0.5, 0.0, 0.8660254));
    float3 t6 = t5 < 0.0 ? t4 - float3(-1.0, 0.0, 1.7320508) * t5 : t4;
    float t7 = dot(t6, float3(0.0, 0.8164966, -0.57735026));
    float3 t8 = t7 < 0.0 ? t6 - float3(0.0, 1.6329932, -1.1547005) * t7 : t6;
    float t9 = dot(t8, float3(1.0, 0.0, 0.0));
    float3 t10 = t9 < 0.0 ? t8 - float3(2.0, 0.0, 0.0) * t9 : t8;
    float t11 = dot(t10, float3(-0.5, 0.0, 0.8660254));
    float3 t12 = t11 < 0.0 ? t10 - float3(-1.0, 0.0, 1.7320508) * t11 : t10;
    float3 t13 = t12 - float3(0.0, 1.0, 0.0) * radius;
    float t14 = dot(t13, float3(0.8164966, 0.33333334, 0.47140452));
    float t15 = dot(t13, float3(-0.57735026, 0.47140452, 0.6666667));
    float t16 = length(float3(t14, t15, max(dot(t13, float3(0.0, 0.8164966, -0.57735026)), 0.0)));
    return t15 > 0.0 ? t16 : t14;
}

// A regular octahedron with its corners on the axes, at this radius.
//
// With radius 0 it is a point.
float sd_octahedron(float3 p, float radius) {
    float t1 = dot(p, float3(0.0, 0.70710677, -0.70710677));
    float3 t2 = t1 < 0.0 ? p - float3(0.0, 1.4142135, -1.4142135) * t1 : p;
    float t3 = dot(t2, float3(1.0, 0.0, 0.0));
    float3 t4 = t3 < 0.0 ? t2 - float3(2.0, 0.0, 0.0) * t3 : t2;
    float t5 = dot(t4, float3(-0.70710677, 0.0, 0.70710677));
    float3 t6 = t5 < 0.0 ? t4 - float3(-1.4142135, 0.0, 1.4142135) * t5 : t4;
    float t7 = dot(t6, float3(0.0, 0.70710677, -0.70710677));
    float3 t8 = t7 < 0.0 ? t6 - float3(0.0, 1.4142135, -1.4142135) * t7 : t6;
    float t9 = dot(t8, float3(1.0, 0.0, 0.0));
    float3 t10 = t9 < 0.0 ? t8 - float3(2.0, 0.0, 0.0) * t9 : t8;
    float t11 = dot(t10, float3(-0.70710677, 0.0, 0.70710677));
    float3 t12 = t11 < 0.0 ? t10 - float3(-1.4142135, 0.0, 1.4142135) * t11 : t10;
    float t13 = dot(t12, float3(0.0, 0.70710677, -0.70710677));
    float3 t14 = t13 < 0.0 ? t12 - float3(0.0, 1.4142135, -1.4142135) * t13 : t12;
    float t15 = dot(t14, float3(1.0, 0.0, 0.0));
    float3 t16 = t15 < 0.0 ? t14 - float3(2.0, 0.0, 0.0) * t15 : t14;
    float t17 = dot(t16, float3(-0.70710677, 0.0, 0.70710677));
    float3 t18 = t17 < 0.0 ? t16 - float3(-1.4142135, 0.0, 1.4142135) * t17 : t16;
    float3 t19 = t18 - float3(0.0, 1.0, 0.0) * radius;
    float t20 = dot(t19, (float3)0.57735026);
    float t21 = dot(t19, float3(-0.8164966, 0.4082483, 0.4082483));
    float t22 = length(float3(t20, t21, max(dot(t19, float3(0.0, 0.70710677, -0.70710677)), 0.0)));
    return t21 > 0.0 ? t22 : t20;
}

// A regular dodecahedron with its corners at this radius. With radius 0 it is a point.
float sd_dodecahedron(float3 p, float radius) {
    float t1 = dot(p, float3(0.809017, 0.309017, -0.5));
    float3 t2 = t1 < 0.0 ? p - float3(1.618034, 0.618034, -1.0) * t1 : p;
    float t3 = dot(t2, float3(0.5, -0.809017, 0.309017));
    float3 t4 = t3 < 0.0 ? t2 - float3(1.0, -1.618034, 0.618034) * t3 : t2;
    float t5 = dot(t4, float3(-0.809017, 0.309017, 0.5));
    float3 t6 = t5 < 0.0 ? t4 - float3(-1.618034, 0.618034, 1.0) * t5 : t4;
    float t7 = dot(t6, float3(0.809017, 0.309017, -0.5));
    float3 t8 = t7 < 0.0 ? t6 - float3(1.618034, 0.618034, -1.0) * t7 : t6;
    float t9 = dot(t8, float3(0.5, -0.809017, 0.309017));
    float3 t10 = t9 < 0.0 ? t8 - float3(1.0, -1.618034, 0.618034) * t9 : t8;
    float t11 = dot(t10, float3(-0.809017, 0.309017, 0.5));
    float3 t12 = t11 < 0.0 ? t10 - float3(-1.618034, 0.618034, 1.0) * t11 : t10;
    float t13 = dot(t12, float3(0.809017, 0.309017, -0.5));
    float3 t14 = t13 < 0.0 ? t12 - float3(1.618034, 0.618034, -1.0) * t13 : t12;
    float t15 = dot(t14, float3(0.5, -0.809017, 0.309017));
    float3 t16 = t15 < 0.0 ? t14 - float3(1.0, -1.618034, 0.618034) * t15 : t14;
    float t17 = dot(t16, float3(-0.809017, 0.309017, 0.5));
    float3 t18 = t17 < 0.0 ? t16 - float3(-1.618034, 0.618034, 1.0) * t17 : t16;
    float t19 = dot(t18, float3(0.809017, 0.309017, -0.5));
    float3 t20 = t19 < 0.0 ? t18 - float3(1.618034, 0.618034, -1.0) * t19 : t18;
    float t21 = dot(t20, float3(0.5, -0.809017, 0.309017));
    float3 t22 = t21 < 0.0 ? t20 - float3(1.0, -1.618034, 0.618034) * t21 : t20;
    float t23 = dot(t22, float3(-0.809017, 0.309017, 0.5));
    float3 t24 = t23 < 0.0 ? t22 - float3(-1.618034, 0.618034, 1.0) * t23 : t22;
    float t25 = dot(t24, float3(0.809017, 0.309017, -0.5));
    float3 t26 = t25 < 0.0 ? t24 - float3(1.618034, 0.618034, -1.0) * t25 : t24;
    float t27 = dot(t26, float3(0.5, -0.809017, 0.309017));
    float3 t28 = t27 < 0.0 ? t26 - float3(1.0, -1.618034, 0.618034) * t27 : t26;
    float t29 = dot(t28, float3(-0.809017, 0.309017, 0.5));
    float3 t30 = t29 < 0.0 ? t28 - float3(-1.618034, 0.618034, 1.0) * t29 : t28;
    float3 t31 = t30 - (float3)0.57735026 * radius;
    float t32 = dot(t31, float3(0.5257311, 0.0, 0.8506508));
    float t33 = dot(t31, float3(-0.26286554, 0.95105654, 0.16245985));
    float t34 = length(float3(t32, t33, max(dot(t31, float3(0.809017, 0.309017, -0.5)), 0.0)));
    return t33 > 0.0 ? t34 : t32;
}

// A regular icosahedron with its corners at this radius. With radius 0 it is a point.
float sd_icosahedron(float3 p, float radius) {
    float t1 = dot(p, float3(0.0, 1.0, -0.0));
    float3 t2 = t1 < 0.0 ? p - float3(0.0, 2.0, -0.0) * t1 : p;
    float t3 = dot(t2, float3(1.0, 0.0, 0.0));
    float3 t4 = t3 < 0.0 ? t2 - float3(2.0, 0.0, 0.0) * t3 : t2;
    float t5 = dot(t4, float3(-0.809017, -0.5, 0.309017));
    float3 t6 = t5 < 0.0 ? t4 - float3(-1.618034, -1.0, 0.618034) * t5 : t4;
    float t7 = dot(t6, float3(0.0, 1.0, -0.0));
    float3 t8 = t7 < 0.0 ? t6 - float3(0.0, 2.0, -0.0) * t7 : t6;
    float t9 = dot(t8, float3(1.0, 0.0, 0.0));
    float3 t10 = t9 < 0.0 ? t8 - float3(2.0, 0.0, 0.0) * t9 : t8;
    float t11 = dot(t10, float3(-0.809017, -0.5, 0.309017));
    float3 t12 = t11 < 0.0 ? t10 - float3(-1.618034, -1.0, 0.618034) * t11 : t10;
    float t13 = dot(t12, float3(0.0, 1.0, -0.0));
    float3 t14 = t13 < 0.0 ? t12 - float3(0.0, 2.0, -0.0) * t13 : t12;
    float t15 = dot(t14, float3(1.0, 0.0, 0.0));
    float3 t16 = t15 < 0.0 ? t14 - float3(2.0, 0.0, 0.0) * t15 : t14;
    float t17 = dot(t16, float3(-0.809017, -0.5, 0.309017));
    float3 t18 = t17 < 0.0 ? t16 - float3(-1.618034, -1.0, 0.618034) * t17 : t16;
    float t19 = dot(t18, float3(0.0, 1.0, -0.0));
    float3 t20 = t19 < 0.0 ? t18 - float3(0.0, 2.0, -0.0) * t19 : t18;
    float t21 = dot(t20, float3(1.0, 0.0, 0.0));
    float3 t22 = t21 < 0.0 ? t20 - float3(2.0, 0.0, 0.0) * t21 : t20;
    float t23 = dot(t22, float3(-0.809017, -0.5, 0.309017));
    float3 t24 = t23 < 0.0 ? t22 - float3(-1.618034, -1.0, 0.618034) * t23 : t22;
    float t25 = dot(t24, float3(0.0, 1.0, -0.0));
    float3 t26 = t25 < 0.0 ? t24 - float3(0.0, 2.0, -0.0) * t25 : t24;
    float t27 = dot(t26, float3(1.0, 0.0, 0.0));
    float3 t28 = t27 < 0.0 ? t26 - float3(2.0, 0.0, 0.0) * t27 : t26;
    float t29 = dot(t28, float3(-0.809017, -0.5, 0.309017));
    float3 t30 = t29 < 0.0 ? t28 - float3(-1.618034, -1.0, 0.618034) * t29 : t28;
    float3 t31 = t30 - float3(0.0, 0.5257311, 0.8506508) * radius;
    float t32 = dot(t31, float3(0.3568221, -0.0, 0.93417233));
    float t33 = dot(t31, float3(-0.93417233, 0.0, 0.3568221));
    float t34 = length(float3(t32, t33, max(dot(t31, float3(0.0, 1.0, -0.0)), 0.0)));
    return t33 > 0.0 ? t34 : t32;
}

// An endless wall along the gyroid, at least this thick. With period 0 it fills all space.
float sd_gyroid(float3 p, float period, float thickness) {
    float per_radian = max(period, 1e-9) / 6.2831855;
    float3 q = p / per_radian;
    return abs(dot(sin(q), cos(q.yzx))) * per_radian / 1.7320508 - thickness / 2.0;
}

// A cube with square tunnels, for at most 12 levels. With half_size 0 it is a point.
float sd_menger_sponge(float3 p, float half_size, int levels) {
    float cube = sd_box(p, (float3)half_size, 0.0);
    int t1 = min(levels, 12);
    float distance = cube;
    float cell = max(2.0 * half_size, 1e-9);
    [loop] for (int i = 0; i < t1; i++) {
        float3 q = abs(p - cell * round(p / cell));
        float3 t2 = max(q, q.yzx);
        float tunnels = min(min(t2.x, t2.y), t2.z) - cell / 6.0;
        distance = max(distance, -tunnels);
        cell /= 3.0;
    }
    return distance;
}

float sd_menger_sponge(float3 p, float half_size) {
    return sd_menger_sponge(p, half_size, 3);
}

// x to the power y. A negative x counts as 0 unless y is a whole number.
float sk_pow(float x, float y) {
    float magnitude = pow(abs(x), y);
    bool is_odd = y - 2.0 * floor(y / 2.0) == 1.0;
    bool t1 = x < 0.0;
    bool is_real = x > 0.0 || (t1 && floor(y) == y);
    float at_zero = y == 1.0 ? x : (y > 0.0 ? 0.0 : (y == 0.0 ? 1.0 : asfloat(0x7F800000u)));
    return is_real ? (t1 && is_odd ? -magnitude : magnitude) : at_zero;
}

// The radius beyond which every point escapes, and which therefore bounds the Mandelbulb.
float mandelbulb_radius(float exponent) {
    return sk_pow(2.0, 1.0 / (clamp(exponent, 2.0, 16.0) - 1.0));
}

// White and Nylander's fractal.
//
// The exponent is clamped from 2 to 16, and the iterations to 20.
float sd_mandelbulb(float3 p, float exponent, int iterations) {
    float n = clamp(exponent, 2.0, 16.0);
    float3 start = clamp_length(p, 2.0);
    int passes = min(iterations, 20);
    float3 z = start;
    float growth = 1.0;
    [loop] for (int i = 0; i < passes; i++) {
        if (length(z) > 2.01) break;
        float3 t1 = to_spherical(z);
        float radius = t1.x;
        float polar = t1.y;
        float azimuth = t1.z;
        float stretch = sk_pow(radius, n - 1.0);
        float3 following = from_spherical(float3(stretch * radius, polar * n, azimuth * n)) + start;
        z = following;
        growth = min(n * stretch * growth + 1.0, 1e9);
    }
    float size = max(length(z), 0.3);
    return max(0.5 * size * sk_log(size) / growth, length(p) - mandelbulb_radius(n));
}

float sd_mandelbulb(float3 p, float exponent) {
    return sd_mandelbulb(p, exponent, 8);
}

float sd_mandelbulb(float3 p) {
    return sd_mandelbulb(p, 8.0, 8);
}

// An ISO metric thread along y, of this major diameter and full length.
//
// `chamfer` bevels both ends at 45 degrees. With pitch 0 it is a cylinder.
float sd_thread(float3 p, float diameter, float pitch, float length2, float chamfer, int starts, int left_handed) {
    float radius = length(p.xz);
    float crest = diameter / 2.0;
    float step = max(pitch, 1e-15);
    float root = crest - 0.5412659 * step;
    float rise = step * float(starts * (1 - 2 * left_handed)) / 6.2831855;
    float height = p.y - rise * sk_atan2(p.x, p.z);
    float inner = min(max(root, 0.0), radius);
    float cosine = inner / length(float2(inner, rise));
    float2 q = float2(radius, abs(height - step * round(height / step)) * cosine);
    float2 from_top = q - float2(crest, 0.0625 * step * cosine);
    float2 from_bottom = q - float2(root, 0.375 * step * cosine);
    float2 down = float2(-0.5412659, 0.3125 * cosine);
    float mitred = min(max(cross_2d(from_top, down) / length(down), from_top.x), from_bottom.x);
    bool is_past_top = min(from_top.y, -dot(from_top, down)) > 0.0;
    bool is_past_bottom = min(-from_bottom.y, dot(from_bottom, down)) > 0.0;
    float rounded = is_past_top ? length(from_top) : mitred;
    float endless = is_past_bottom ? -length(from_bottom) : rounded;
    float2 beyond = float2(radius - crest, abs(p.y) - length2 / 2.0);
    float bevel = (beyond.x + beyond.y + chamfer) * 0.70710677;
    return max(endless, max(corner_distance(beyond), bevel));
}

float sd_thread(float3 p, float diameter, float pitch, float length, float chamfer, int starts) {
    return sd_thread(p, diameter, pitch, length, chamfer, starts, 0);
}

float sd_thread(float3 p, float diameter, float pitch, float length, float chamfer) {
    return sd_thread(p, diameter, pitch, length, chamfer, 1, 0);
}

float sd_thread(float3 p, float diameter, float pitch, float length) {
    return sd_thread(p, diameter, pitch, length, 0.0, 1, 0);
}

#endif
