// sdfkit: shapes 2d.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_SHAPES_2D
#define SDFKIT_SHAPES_2D

#include "vectors.hlsl"
#include "motion.hlsl"
#include "frames.hlsl"
#include "shape_parts.hlsl"

// A disc about the origin. With radius 0 it is a point.
float sd_circle(float2 p, float radius) {
    return length(p) - radius;
}

// An ellipse with these semi-axes. With one of them 0 it is a segment.
float sd_ellipse(float2 p, float2 radii) {
    return ellipse_distance(p, radii);
}

// A band of this full thickness along a circle. Too thick for a hole, it is a disc.
float sd_ring(float2 p, float radius, float thickness) {
    float outward = length(p) - radius;
    return (thickness < 2.0 * radius ? abs(outward) : outward) - thickness / 2.0;
}

// The convex hull of two discs.
//
// If one disc contains the other, the shape is the larger disc.
float sd_uneven_capsule(float2 p, float2 a, float2 b, float radius_a, float radius_b) {
    return tapered_distance(p, a, b, radius_a, radius_b);
}

// The part of a ring within half_angle of +y, with flat ends.
//
// From pi on it is the whole ring.
float sd_ring_sector(float2 p, float radius, float half_angle, float thickness) {
    float2 end = from_top(half_angle);
    float t1 = thickness / 2.0;
    float inner = max(radius - t1, 0.0);
    float outer = radius + t1;
    float band = sd_ring(p, radius, thickness);
    float t2 = abs(p.x);
    Edge edge_from_of = edge_from(float2(t2, p.y), end * inner, end * outer);
    bool is_within = (thickness > 0.0 ? edge_from_of.side : t2 * end.y - p.y * end.x) < 0.0;
    float t3 = min(edge_from_of.gap, is_within ? abs(band) : edge_from_of.gap);
    return half_angle < 3.1415927 ? (is_within && band < 0.0 ? -t3 : t3) : band;
}

// The part of a disc within half_angle of +y. At 0 it is a segment, and from pi on a disc.
float sd_pie(float2 p, float radius, float half_angle) {
    return sd_ring_sector(p, radius / 2.0, half_angle, radius);
}

// The part of a circle within half_angle of +y, with round ends.
//
// From pi on it is the whole circle.
float sd_arc(float2 p, float radius, float half_angle, float thickness) {
    float2 end = from_top(half_angle);
    bool is_within = normalize_or(p, float2(0.0, 1.0)).y >= end.y;
    float t1 = distance(float2(abs(p.x), p.y), end * radius);
    float gap = is_within ? abs(length(p) - radius) : t1;
    return gap - thickness / 2.0;
}

float sd_arc(float2 p, float radius, float half_angle) {
    return sd_arc(p, radius, half_angle, 0.0);
}

// The part of a disc above this height.
//
// At a height of radius or more it is the topmost point.
float sd_cut_disk(float2 p, float radius, float height) {
    float level = min(max(height, -radius), radius);
    float2 corner = float2(sqrt(max(radius * radius - level * level, 0.0)), level);
    float rim = length(p) - radius;
    Edge edge_from_of = edge_from(float2(abs(p.x), p.y), float2(-corner.x, level), corner);
    float chord = edge_from_of.gap;
    bool is_under_arc = normalize_or(p, float2(0.0, 1.0)).y * radius >= level;
    float t1 = min(chord, is_under_arc ? abs(rim) : chord);
    return rim < 0.0 && p.y > level ? -t1 : t1;
}

// The lens where discs at x = -offset and offset overlap. The offset is at most the radius.
float sd_vesica(float2 p, float radius, float offset) {
    float2 q = abs(p);
    float shift = min(offset, radius);
    float tip = sqrt(max(radius * radius - shift * shift, 0.0));
    bool is_past_tip = (q.y - tip) * shift > q.x * tip;
    float t1 = distance(q, float2(-shift, 0.0)) - radius;
    return is_past_tip ? distance(q, float2(0.0, tip)) : t1;
}

// A disc minus another at x = offset. If all would be cut, its leftmost point stays.
float sd_moon(float2 p, float radius, float cut_radius, float offset) {
    float2 q = float2(p.x, abs(p.y));
    float cut = min(cut_radius, radius + offset);
    float2 from_cut = q - float2(offset, 0.0);
    float t1 = radius * radius;
    float t2 = max((t1 - cut * cut + offset * offset) / max(2.0 * offset, 1e-18), -radius);
    float x = min(t2, radius);
    float to_tip = distance(q, float2(x, sqrt(max(t1 - x * x, 0.0))));
    float outer = length(q) - radius;
    float inner = cut - length(from_cut);
    float to_outer = normalize_or(q, float2(-1.0, 0.0)).x * radius <= x ? abs(outer) : to_tip;
    bool t3 = normalize_or(from_cut, float2(-1.0, 0.0)).x * cut <= x - offset;
    float to_inner = t3 ? abs(inner) : to_tip;
    float t4 = min(to_outer, to_inner);
    return outer < 0.0 && inner < 0.0 ? -t4 : t4;
}

// Half a disc under a pointed arch with a round tip.
//
// With a tip_radius of radius or more it is a disc.
float sd_egg(float2 p, float radius, float tip_radius) {
    float tip = min(tip_radius, radius);
    float core = radius - tip;
    return (p.y < 0.0 ? length(p) - core : sd_vesica(p, 2.0 * core, core)) - tip;
}

// A heart made of a tilted square and two lobes, with its tip at y = -size.
//
// With size 0 it is a point.
float sd_heart(float2 p, float size) {
    float2 q = float2(abs(p.x), p.y);
    Edge edge_from_of = edge_from(q, float2(0.0, -size), float2(size, 0.0));
    float gap = edge_from_of.gap;
    float side = edge_from_of.side;
    float t1 = min(gap, distance(q, float2(0.0, size)));
    float lobe = distance(q, (float2)(size / 2.0)) - size * 0.70710677;
    return q.x + q.y > size ? lobe : (side < 0.0 ? -t1 : t1);
}

// Half a disc on walls that reach down to y = -depth. With radius 0 it is a segment.
float sd_tunnel(float2 p, float radius, float depth) {
    return corner_distance(float2((p.y > 0.0 ? length(p) : abs(p.x)) - radius, -depth - p.y));
}

// Half a ring on legs that reach down to y = -depth. The thickness stops where they touch.
float sd_horseshoe(float2 p, float radius, float depth, float thickness) {
    float across = abs((p.y > 0.0 ? length(p) : abs(p.x)) - radius) - min(thickness / 2.0, radius);
    return corner_distance(float2(across, -depth - p.y));
}

// Four points on the axes, joined by hollow quarter circles. With radius 0 it is a point.
float sd_sparkle(float2 p, float radius) {
    float2 q = abs(p);
    float2 from_tip = float2(max(q.x, q.y) - radius, min(q.x, q.y));
    return from_tip.x < 0.0 ? radius - length(q - radius) : length(from_tip);
}

// A regular polygon with half a disc on each side, reaching to radius. One petal points up.
float sd_flower(float2 p, float radius, int petals) {
    float2 q = fold_polar(p, petals);
    float2 corner = from_top(3.1415927 / float(petals));
    float2 notch = corner * radius / (corner.x + corner.y);
    return q.y >= notch.y ? distance(q, float2(0.0, notch.y)) - notch.x : -distance(q, notch);
}

// A rectangle, turned about its centre. The corner radius is at most the smaller half size.
float sd_rectangle(float2 p, float2 half_size, float2 center, float angle, float corner_radius) {
    float radius = min(corner_radius, min(half_size.x, half_size.y));
    float2 local = mul(p - center, rotation_2d(angle));
    return corner_distance(abs(local) - (half_size - radius)) - radius;
}

float sd_rectangle(float2 p, float2 half_size, float2 center, float angle) {
    return sd_rectangle(p, half_size, center, angle, 0.0);
}

float sd_rectangle(float2 p, float2 half_size, float2 center) {
    return sd_rectangle(p, half_size, center, 0.0, 0.0);
}

float sd_rectangle(float2 p, float2 half_size) {
    return sd_rectangle(p, half_size, (float2)0.0, 0.0, 0.0);
}

// A rectangle from a to b, of this full width. Where a == b its axis is +x.
float sd_oriented_rectangle(float2 p, float2 a, float2 b, float thickness) {
    float2 axis = normalize_or(b - a, float2(1.0, 0.0));
    float2 offset = p - (a + b) / 2.0;
    float2 local = float2(dot(axis, offset), cross_2d(axis, offset));
    return corner_distance(abs(local) - float2(distance(a, b), thickness) / 2.0);
}

// A rectangle with a radius for each corner, counter-clockwise from the top right.
//
// Each radius is at most the smaller half size.
float sd_rounded_rectangle(float2 p, float2 half_size, float4 corner_radii) {
    float2 pair = p.y < 0.0 ? corner_radii.wz : corner_radii.xy;
    float radius = min(p.x < 0.0 ? pair.y : pair.x, min(half_size.x, half_size.y));
    return corner_distance(abs(p) - (half_size - radius)) - radius;
}

// A rectangle with chamfer cut from each side at the corners, up to the smaller half size.
float sd_chamfered_rectangle(float2 p, float2 half_size, float chamfer) {
    float w = half_size.x;
    float h = half_size.y;
    float cut = min(chamfer, min(w, h));
    float2 t1 = abs(p);
    float2 t2 = float2(w, h - cut);
    float2 t3 = float2(w - cut, h);
    float2 t4 = add_edge(add_edge(float2(1e18, 1.0), t1, float2(w, -h), t2), t1, t2, t3);
    float2 t5 = add_edge(t4, t1, t3, float2(0.0, h));
    return t5.x * t5.y;
}

// A diamond with its corners on the axes. With a size of 0 it is a segment.
float sd_rhombus(float2 p, float2 half_size) {
    float2 t1 = float2(half_size.x, 0.0);
    float2 t2 = add_edge(float2(1e18, 1.0), abs(p), t1, float2(0.0, half_size.y));
    return t2.x * t2.y;
}

// A trapezoid that is symmetric about y, with a level bottom and top.
//
// With a width of 0 it is a triangle.
float sd_trapezoid(float2 p, float bottom_half_width, float top_half_width, float half_height) {
    float2 bottom = float2(bottom_half_width, -half_height);
    float2 top = float2(top_half_width, half_height);
    float2 t1 = float2(abs(p.x), p.y);
    float2 t2 = add_edge(float2(1e18, 1.0), t1, float2(0.0, -half_height), bottom);
    float2 t3 = add_edge(add_edge(t2, t1, bottom, top), t1, top, float2(0.0, half_height));
    return t3.x * t3.y;
}

// A triangle with its base at y = -half_height and its tip above.
//
// With a size of 0 it is a segment.
float sd_isosceles_triangle(float2 p, float half_width, float half_height) {
    float2 base = float2(half_width, -half_height);
    float2 t1 = float2(abs(p.x), p.y);
    float2 t2 = add_edge(float2(1e18, 1.0), t1, float2(0.0, -half_height), base);
    float2 t3 = add_edge(t2, t1, base, float2(0.0, half_height));
    return t3.x * t3.y;
}

// A rectangle whose top is moved right by skew, and its bottom left. It may be flat.
float sd_parallelogram(float2 p, float2 half_size, float skew) {
    float2 right = half_size + float2(skew, 0.0);
    float2 left = float2(skew - half_size.x, half_size.y);
    float2 t1 = add_edge(add_edge(float2(1e18, 1.0), p, right, left), p, left, -right);
    float2 t2 = add_edge(add_edge(t1, p, -right, -left), p, -left, right);
    return t2.x * t2.y;
}

// Any triangle, in either winding. With its corners in line it is a segment.
float sd_triangle(float2 p, float2 a, float2 b, float2 c) {
    float2 t1 = add_edge(add_edge(add_edge(float2(1e18, 1.0), p, a, b), p, b, c), p, c, a);
    return t1.x * t1.y;
}

// A cross of two bars of this full width. At its thickest it is a square.
float sd_plus(float2 p, float half_size, float thickness) {
    float2 q = abs(p);
    float sk_half = min(thickness / 2.0, half_size);
    float2 folded = float2(max(q.x, q.y), min(q.x, q.y));
    float t1 = max(-distance(folded, (float2)sk_half), folded.x - half_size);
    return folded.x < sk_half ? t1 : corner_distance(folded - float2(half_size, sk_half));
}

// An arrow from a to b, with a head this long and wide. A short one is all head.
float sd_arrow(float2 p, float2 a, float2 b, float thickness, float head_size) {
    float2 axis = normalize_or(b - a, float2(1.0, 0.0));
    float size = distance(a, b);
    float2 t1 = p - a;
    float2 local = float2(abs(cross_2d(axis, t1)), dot(axis, t1));
    float head = min(head_size, size);
    float shaft = min(thickness, head) / 2.0;
    float neck = size - head;
    float2 t2 = float2(shaft, 0.0);
    float2 t3 = float2(shaft, neck);
    float2 t4 = float2(head / 2.0, neck);
    float2 t5 = add_edge(add_edge(float2(1e18, 1.0), local, (float2)0.0, t2), local, t2, t3);
    float2 t6 = add_edge(add_edge(t5, local, t3, t4), local, t4, float2(0.0, size));
    return t6.x * t6.y;
}

// A solid flight that climbs from the origin toward +x. With a size of 0 it is a segment.
float sd_stairs(float2 p, float2 step_size, int steps) {
    float t1 = float(steps);
    float2 top = step_size * t1;
    int last = steps - 1;
    float nearer = floor(projection_factor(p, step_size) - 0.5);
    float t2 = max(nearer, 0.0);
    float t3 = float(last);
    float2 t4 = step_size * (min(t2, t3) + float2(0.0, 1.0));
    float t5 = max(nearer + 1.0, 0.0);
    float2 t6 = step_size * (min(t5, t3) + float2(0.0, 1.0));
    float t7 = corner_distance(max(float2(t4.x, 0.0) - p, p - float2(top.x, t4.y)));
    float2 t8 = step_size * (min(0.0, t3) + float2(0.0, 1.0));
    float2 t9 = step_size * (float(min(max(last, 0), last)) + float2(0.0, 1.0));
    float t10 = corner_distance(max(float2(t8.x, 0.0) - p, p - float2(top.x, t8.y)));
    float t11 = min(t7, corner_distance(max(float2(t6.x, 0.0) - p, p - float2(top.x, t6.y))));
    float t12 = min(t10, corner_distance(max(float2(t9.x, 0.0) - p, p - float2(top.x, t9.y))));
    float outside = min(t11, t12);
    float2 t13 = (p - step_size * min(max(nearer + 2.0, 0.0), t1)) * float2(1.0, -1.0);
    float t14 = corner_distance((p - step_size * min(t5, t1)) * float2(1.0, -1.0));
    float t15 = corner_distance((p - step_size * min(t2, t1)) * float2(1.0, -1.0));
    float air = min(min(t15, min(t14, corner_distance(t13))), min(p.x, top.y - p.y));
    return outside > 0.0 ? outside : max(-air, max(p.x - top.x, -p.y));
}

// Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat.
float sd_polygon(float2 p, float2 sk_vertices[3]) {
    float2 outline = float2(1e18, 1.0);
    float2 previous = sk_vertices[2];
    for (int i = 0; i < 3; i++) {
        float2 t1 = sk_vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

float sd_polygon(float2 p, float2 sk_vertices[4]) {
    float2 outline = float2(1e18, 1.0);
    float2 previous = sk_vertices[3];
    for (int i = 0; i < 4; i++) {
        float2 t1 = sk_vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

float sd_polygon(float2 p, float2 sk_vertices[5]) {
    float2 outline = float2(1e18, 1.0);
    float2 previous = sk_vertices[4];
    for (int i = 0; i < 5; i++) {
        float2 t1 = sk_vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

float sd_polygon(float2 p, float2 sk_vertices[6]) {
    float2 outline = float2(1e18, 1.0);
    float2 previous = sk_vertices[5];
    for (int i = 0; i < 6; i++) {
        float2 t1 = sk_vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

float sd_polygon(float2 p, float2 sk_vertices[7]) {
    float2 outline = float2(1e18, 1.0);
    float2 previous = sk_vertices[6];
    for (int i = 0; i < 7; i++) {
        float2 t1 = sk_vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

float sd_polygon(float2 p, float2 sk_vertices[8]) {
    float2 outline = float2(1e18, 1.0);
    float2 previous = sk_vertices[7];
    for (int i = 0; i < 8; i++) {
        float2 t1 = sk_vertices[i];
        outline = add_edge(outline, p, previous, t1);
        previous = t1;
    }
    return outline.x * outline.y;
}

// Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order.
float sd_outline(float2 p, float4 edges[3]) {
    float2 outline = float2(1e18, 1.0);
    for (int i = 0; i < 3; i++) {
        float4 t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

float sd_outline(float2 p, float4 edges[4]) {
    float2 outline = float2(1e18, 1.0);
    for (int i = 0; i < 4; i++) {
        float4 t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

float sd_outline(float2 p, float4 edges[5]) {
    float2 outline = float2(1e18, 1.0);
    for (int i = 0; i < 5; i++) {
        float4 t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

float sd_outline(float2 p, float4 edges[6]) {
    float2 outline = float2(1e18, 1.0);
    for (int i = 0; i < 6; i++) {
        float4 t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

float sd_outline(float2 p, float4 edges[7]) {
    float2 outline = float2(1e18, 1.0);
    for (int i = 0; i < 7; i++) {
        float4 t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

float sd_outline(float2 p, float4 edges[8]) {
    float2 outline = float2(1e18, 1.0);
    for (int i = 0; i < 8; i++) {
        float4 t1 = edges[i];
        outline = add_edge(outline, p, t1.xy, t1.zw);
    }
    return outline.x * outline.y;
}

// Everything behind a line that is offset from the origin along normal. A zero normal is +y.
float sd_half_plane(float2 p, float2 normal, float offset) {
    return dot(p, normalize_or(normal, float2(0.0, 1.0))) - offset;
}

float sd_half_plane(float2 p, float2 normal) {
    return sd_half_plane(p, normal, 0.0);
}

float sd_half_plane(float2 p) {
    return sd_half_plane(p, float2(0.0, 1.0), 0.0);
}

// A star with its notches at inner_radius. With inner_radius 0 it is only spokes.
float sd_star(float2 p, float radius, float inner_radius, int points) {
    float2 notch = from_top(3.1415927 / float(points)) * inner_radius;
    Edge edge_from_of = edge_from(fold_polar(p, points), notch, float2(0.0, radius));
    float gap = edge_from_of.gap;
    float side = edge_from_of.side;
    return side < 0.0 ? -gap : gap;
}

// A regular polygon with its corners at this radius. With radius 0 it is a point.
float sd_regular_polygon(float2 p, float radius, int sides) {
    return sd_star(p, radius, radius * cos(3.1415927 / float(sides)), sides);
}

// An equilateral triangle with its corners at this radius. With radius 0 it is a point.
float sd_equilateral_triangle(float2 p, float radius) {
    return sd_regular_polygon(p, radius, 3);
}

// A regular pentagon with its corners at this radius. With radius 0 it is a point.
float sd_pentagon(float2 p, float radius) {
    return sd_regular_polygon(p, radius, 5);
}

// A regular hexagon with its corners at this radius. With radius 0 it is a point.
float sd_hexagon(float2 p, float radius) {
    return sd_regular_polygon(p, radius, 6);
}

// A regular octagon with its corners at this radius. With radius 0 it is a point.
float sd_octagon(float2 p, float radius) {
    return sd_regular_polygon(p, radius, 8);
}

// The five-pointed star whose edges line up. With radius 0 it is a point.
float sd_pentagram(float2 p, float radius) {
    return sd_star(p, radius, radius * 0.76393205 / 2.0, 5);
}

// The star that two triangles make. With radius 0 it is a point.
float sd_hexagram(float2 p, float radius) {
    return sd_star(p, radius, radius / 1.7320508, 6);
}

// A cog with straight flanks. The depth of its teeth is at most the radius.
float sd_gear(float2 p, float radius, float tooth_depth, int teeth) {
    float2 q = fold_polar(p, teeth);
    float half_pitch = 3.1415927 / float(teeth);
    float2 tip = from_top(0.3 * half_pitch) * radius;
    float2 t1 = from_top(0.7 * half_pitch);
    float t2 = max(radius - tooth_depth, 0.0);
    float2 foot = t1 * t2;
    float2 next_foot = from_top(1.3 * half_pitch) * t2;
    Edge edge_from_of = edge_from(q, tip, float2(-tip.x, tip.y));
    Edge edge_from_of2 = edge_from(q, foot, tip);
    Edge edge_from_of3 = edge_from(q, next_foot, foot);
    float beside_tip = cross_2d(t1, q) > 0.0 ? edge_from_of2.side : edge_from_of3.side;
    float side = cross_2d(tip, q) > 0.0 ? edge_from_of.side : beside_tip;
    float t3 = min(min(edge_from_of.gap, edge_from_of2.gap), edge_from_of3.gap);
    return side < 0.0 ? -t3 : t3;
}

// A line from a to b with round ends, of this full width. Where a == b it is a disc.
float sd_segment(float2 p, float2 a, float2 b, float thickness) {
    Edge edge_from_of = edge_from(p, a, b);
    return edge_from_of.gap - thickness / 2.0;
}

float sd_segment(float2 p, float2 a, float2 b) {
    return sd_segment(p, a, b, 0.0);
}

// An open chain of segments with round joints. Vertices may repeat.
float sd_polyline(float2 p, float2 sk_vertices[3], float thickness) {
    float nearest = 1e18;
    for (int i = 0; i < 2; i++) {
        int t1 = clamp(i + 1, 0, 2);
        nearest = min(nearest, sd_segment(p, sk_vertices[i], sk_vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

float sd_polyline(float2 p, float2 sk_vertices[3]) {
    return sd_polyline(p, sk_vertices, 0.0);
}

float sd_polyline(float2 p, float2 sk_vertices[4], float thickness) {
    float nearest = 1e18;
    for (int i = 0; i < 3; i++) {
        int t1 = clamp(i + 1, 0, 3);
        nearest = min(nearest, sd_segment(p, sk_vertices[i], sk_vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

float sd_polyline(float2 p, float2 sk_vertices[4]) {
    return sd_polyline(p, sk_vertices, 0.0);
}

float sd_polyline(float2 p, float2 sk_vertices[5], float thickness) {
    float nearest = 1e18;
    for (int i = 0; i < 4; i++) {
        int t1 = clamp(i + 1, 0, 4);
        nearest = min(nearest, sd_segment(p, sk_vertices[i], sk_vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

float sd_polyline(float2 p, float2 sk_vertices[5]) {
    return sd_polyline(p, sk_vertices, 0.0);
}

float sd_polyline(float2 p, float2 sk_vertices[6], float thickness) {
    float nearest = 1e18;
    for (int i = 0; i < 5; i++) {
        int t1 = clamp(i + 1, 0, 5);
        nearest = min(nearest, sd_segment(p, sk_vertices[i], sk_vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

float sd_polyline(float2 p, float2 sk_vertices[6]) {
    return sd_polyline(p, sk_vertices, 0.0);
}

float sd_polyline(float2 p, float2 sk_vertices[7], float thickness) {
    float nearest = 1e18;
    for (int i = 0; i < 6; i++) {
        int t1 = clamp(i + 1, 0, 6);
        nearest = min(nearest, sd_segment(p, sk_vertices[i], sk_vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

float sd_polyline(float2 p, float2 sk_vertices[7]) {
    return sd_polyline(p, sk_vertices, 0.0);
}

float sd_polyline(float2 p, float2 sk_vertices[8], float thickness) {
    float nearest = 1e18;
    for (int i = 0; i < 7; i++) {
        int t1 = clamp(i + 1, 0, 7);
        nearest = min(nearest, sd_segment(p, sk_vertices[i], sk_vertices[t1], 0.0));
    }
    return nearest - thickness / 2.0;
}

float sd_polyline(float2 p, float2 sk_vertices[8]) {
    return sd_polyline(p, sk_vertices, 0.0);
}

// An X: the diagonals of a square, with round ends. With half_size 0 it is a disc.
float sd_saltire(float2 p, float half_size, float thickness) {
    return sd_segment(abs(p), (float2)0.0, (float2)half_size, thickness);
}

float sd_saltire(float2 p, float half_size) {
    return sd_saltire(p, half_size, 0.0);
}

// The t of the point on a quadratic Bezier curve that is nearest to p.
float nearest_on_bezier(float2 p, float2 a, float2 b, float2 c) {
    float2 offset = a - p;
    float2 lead = b - a;
    float2 bend = a - 2.0 * b + c;
    float k0 = dot(offset, lead);
    float k1 = 2.0 * dot(lead, lead) + dot(offset, bend);
    float k2 = 3.0 * dot(lead, bend);
    float k3 = dot(bend, bend);
    float2 t = float2(0.0, 1.0);
    float change = 1.0;
    [loop] for (int i = 0; i < 24; i++) {
        if (change < 1e-7) break;
        float2 slope = k0 + t * (k1 + t * (k2 + t * k3));
        float2 following = clamp(t - slope / max(k1 + t * (2.0 * k2 + 3.0 * t * k3), 1e-30), 0.0, 1.0);
        float2 t1 = abs(following - t);
        t = following;
        change = max(t1.x, t1.y);
    }
    float2 t2 = 2.0 * lead;
    float2 first = offset + t.x * (t2 + t.x * bend);
    float2 last = offset + t.y * (t2 + t.y * bend);
    return dot(first, first) <= dot(last, last) ? t.x : t.y;
}

// The Bezier curve from a to c with control point b. The points may be in line, or coincide.
float sd_quadratic_bezier(float2 p, float2 a, float2 b, float2 c, float thickness) {
    float t = nearest_on_bezier(p, a, b, c);
    return distance(p, bezier_quadratic(a, b, c, t)) - thickness / 2.0;
}

float sd_quadratic_bezier(float2 p, float2 a, float2 b, float2 c) {
    return sd_quadratic_bezier(p, a, b, c, 0.0);
}

// The area under a parabola that stands on the x axis. With a size of 0 it is a segment.
float sd_parabola(float2 p, float half_width, float height) {
    float2 q = float2(abs(p.x), p.y);
    float2 t1 = float2(0.0, height);
    float2 t2 = float2(half_width / 2.0, height);
    float2 t3 = float2(half_width, 0.0);
    float t = nearest_on_bezier(q, t1, t2, t3);
    float2 sk_point = bezier_quadratic(t1, t2, t3, t);
    float2 heading = bezier_quadratic_tangent(t1, t2, t3, t);
    float side = cross_2d(normalize_or(heading, float2(1.0, 0.0)), q - sk_point);
    Edge edge_from_of = edge_from(q, float2(-half_width, 0.0), t3);
    float base = edge_from_of.gap;
    float gap = distance(q, sk_point);
    bool is_on_curve = gap < 1e-4 * half_width && t > 0.0 && t < 1.0;
    bool is_inside = side < 0.0 && p.y > 0.0 && q.x < half_width;
    float t4 = min(base, is_on_curve ? abs(side) : gap);
    return is_inside ? -t4 : t4;
}

#endif
