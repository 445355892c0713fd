// sdfkit: shape parts.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_SHAPE_PARTS
#define SDFKIT_SHAPE_PARTS

#include "elementary.glsl"
#include "vectors.glsl"
#include "frames.glsl"

struct Edge {
    float gap;
    float side;
};

// p's distance to the segment from a to b, and its side: negative on the left.
//
// Where a == b the side is positive.
Edge edge_from(vec2 p, vec2 a, vec2 b) {
    float size = distance(a, b);
    vec2 unit = normalize_or(b - a, vec2(1.0, 0.0));
    float side = cross_2d(p - a, unit);
    float along = dot(p - a, unit);
    float beyond = max(-along, along - size);
    float gap = beyond > 0.0 ? length(vec2(side, beyond)) : abs(side);
    return Edge(gap, size > 0.0 ? side : 1.0);
}

// Adds the edge from a to b to a polygon's running (distance, sign) at p.
//
// The sign follows the even-odd rule: it flips if the edge crosses the ray from p toward +x.
vec2 add_edge(vec2 outline, vec2 p, vec2 a, vec2 b) {
    vec2 start = a.x < b.x ? b : a;
    vec2 end = a.x < b.x ? a : b;
    Edge edge_from_of = edge_from(p, start, end);
    bool crosses = a.y <= p.y != b.y <= p.y && edge_from_of.side < 0.0 == end.y > start.y;
    return vec2(min(outline.x, edge_from_of.gap), crosses ? -outline.y : outline.y);
}

// The unit vector at this angle clockwise of +y. The angle is clamped from 0 to pi.
vec2 from_top(float angle) {
    float limited = clamp(angle, 0.0, 3.1415927);
    return vec2(sin(limited), cos(limited));
}

// Folds p by count-fold rotational and mirror symmetry.
//
// The result lies within pi / count clockwise of +y.
vec2 fold_polar(vec2 p, int count) {
    float step = 6.2831855 / float(count);
    vec2 t1 = rotate_2d(p, step * roundEven(atan2(p.x, p.y) / step));
    return vec2(abs(t1.x), t1.y);
}

// The signed distance to the convex hull of two balls, one of which may contain the other.
float tapered_distance(vec2 p, vec2 a, vec2 b, float radius_a, float radius_b) {
    float size = distance(a, b);
    float shrink = radius_a - radius_b;
    float along = projection_factor(p - a, b - a);
    float aside = length(p - a - (b - a) * along);
    float slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    float t = slant > 0.0 ? clamp(along - aside * shrink / slant, 0.0, 1.0) : (shrink < 0.0 ? 1.0 : 0.0);
    float nearest = t;
    return length(p - a - (b - a) * nearest) - (radius_a - shrink * nearest);
}

float tapered_distance(vec3 p, vec3 a, vec3 b, float radius_a, float radius_b) {
    float size = distance(a, b);
    float shrink = radius_a - radius_b;
    float along = projection_factor(p - a, b - a);
    float aside = length(p - a - (b - a) * along);
    float slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    float t = slant > 0.0 ? clamp(along - aside * shrink / slant, 0.0, 1.0) : (shrink < 0.0 ? 1.0 : 0.0);
    float nearest = t;
    return length(p - a - (b - a) * nearest) - (radius_a - shrink * nearest);
}

float tapered_distance(vec4 p, vec4 a, vec4 b, float radius_a, float radius_b) {
    float size = distance(a, b);
    float shrink = radius_a - radius_b;
    float along = projection_factor(p - a, b - a);
    float aside = length(p - a - (b - a) * along);
    float slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    float t = slant > 0.0 ? clamp(along - aside * shrink / slant, 0.0, 1.0) : (shrink < 0.0 ? 1.0 : 0.0);
    float nearest = t;
    return length(p - a - (b - a) * nearest) - (radius_a - shrink * nearest);
}

// The signed distance to an ellipse or ellipsoid, as the farthest of its tangent planes.
float ellipse_distance(vec2 p, vec2 radii) {
    vec2 t1 = max(abs(p), radii);
    float scale = max(max(t1.x, t1.y), 1e-30);
    vec2 q = max(abs(p) / scale, 1e-15);
    vec2 r = radii / scale;
    vec2 t2 = r * r;
    vec2 excess = r * r - min(t2.x, t2.y);
    vec2 t3 = r * q - excess;
    float first = max(max(t3.x, t3.y), 1e-30);
    float s = first;
    float step = 1.0;
    for (int i = 0; i < 48; i++) {
        if (step <= 1e-06 * s) break;
        vec2 unit = r * q / (s + excess);
        float size = length(unit);
        float t4 = dot(unit, unit / (s + excess));
        float rise = max(t4 == 0.0 ? 0.0 : (size - 1.0) * size * size / t4, 0.0);
        s = s + rise;
        step = rise;
    }
    vec2 normal = sk_normalize(q * (s / (s + excess)));
    return dot(abs(p), normal) - length(radii * normal);
}

float ellipse_distance(vec3 p, vec3 radii) {
    vec3 t1 = max(abs(p), radii);
    float scale = max(max(max(t1.x, t1.y), t1.z), 1e-30);
    vec3 q = max(abs(p) / scale, 1e-15);
    vec3 r = radii / scale;
    vec3 t2 = r * r;
    vec3 excess = r * r - min(min(t2.x, t2.y), t2.z);
    vec3 t3 = r * q - excess;
    float first = max(max(max(t3.x, t3.y), t3.z), 1e-30);
    float s = first;
    float step = 1.0;
    for (int i = 0; i < 48; i++) {
        if (step <= 1e-06 * s) break;
        vec3 unit = r * q / (s + excess);
        float size = length(unit);
        float t4 = dot(unit, unit / (s + excess));
        float rise = max(t4 == 0.0 ? 0.0 : (size - 1.0) * size * size / t4, 0.0);
        s = s + rise;
        step = rise;
    }
    vec3 normal = sk_normalize(q * (s / (s + excess)));
    return dot(abs(p), normal) - length(radii * normal);
}

float ellipse_distance(vec4 p, vec4 radii) {
    vec4 t1 = max(abs(p), radii);
    float scale = max(max(max(max(t1.x, t1.y), t1.z), t1.w), 1e-30);
    vec4 q = max(abs(p) / scale, 1e-15);
    vec4 r = radii / scale;
    vec4 t2 = r * r;
    vec4 excess = r * r - min(min(min(t2.x, t2.y), t2.z), t2.w);
    vec4 t3 = r * q - excess;
    float first = max(max(max(max(t3.x, t3.y), t3.z), t3.w), 1e-30);
    float s = first;
    float step = 1.0;
    for (int i = 0; i < 48; i++) {
        if (step <= 1e-06 * s) break;
        vec4 unit = r * q / (s + excess);
        float size = length(unit);
        float t4 = dot(unit, unit / (s + excess));
        float rise = max(t4 == 0.0 ? 0.0 : (size - 1.0) * size * size / t4, 0.0);
        s = s + rise;
        step = rise;
    }
    vec4 normal = sk_normalize(q * (s / (s + excess)));
    return dot(abs(p), normal) - length(radii * normal);
}

#endif
