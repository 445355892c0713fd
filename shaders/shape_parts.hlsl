// sdfkit: shape parts.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_SHAPE_PARTS
#define SDFKIT_SHAPE_PARTS

#include "elementary.hlsl"
#include "vectors.hlsl"
#include "frames.hlsl"

struct Edge {
    float gap;
    float side;
};

// p's distance to the segment from a to b, and its side: negative on the left.
//
// Where a == b the side is positive.
Edge edge_from(float2 p, float2 a, float2 b) {
    float size = distance(a, b);
    float2 unit = normalize_or(b - a, float2(1.0, 0.0));
    float2 t1 = p - a;
    float side = cross_2d(t1, unit);
    float along = dot(t1, unit);
    float beyond = max(-along, along - size);
    float gap = beyond > 0.0 ? length(float2(side, beyond)) : abs(side);
    Edge result = {gap, size > 0.0 ? side : 1.0};
    return result;
}

// Adds the edge from a to b to a polygon's running (distance, sign) at p.
//
// The sign follows the even-odd rule: it flips if the edge crosses the ray from p toward +x.
float2 add_edge(float2 outline, float2 p, float2 a, float2 b) {
    bool t1 = a.x < b.x;
    float2 start = t1 ? b : a;
    float2 end = t1 ? a : b;
    Edge edge_from_of = edge_from(p, start, end);
    float gap = edge_from_of.gap;
    float side = edge_from_of.side;
    bool crosses = (a.y <= p.y) != (b.y <= p.y) && (side < 0.0) == (end.y > start.y);
    return float2(min(outline.x, gap), crosses ? -outline.y : outline.y);
}

// The unit vector at this angle clockwise of +y. The angle is clamped from 0 to pi.
float2 from_top(float angle) {
    float limited = clamp(angle, 0.0, 3.1415927);
    return float2(sin(limited), cos(limited));
}

// Folds p by count-fold rotational and mirror symmetry.
//
// The result lies within pi / count clockwise of +y.
float2 fold_polar(float2 p, int count) {
    float step = 6.2831855 / float(count);
    float2 t1 = rotate_2d(p, step * round(sk_atan2(p.x, p.y) / step));
    return float2(abs(t1.x), t1.y);
}

// The signed distance to the convex hull of two balls, one of which may contain the other.
float tapered_distance(float2 p, float2 a, float2 b, float radius_a, float radius_b) {
    float size = distance(a, b);
    float shrink = radius_a - radius_b;
    float2 t1 = p - a;
    float2 t2 = b - a;
    float along = projection_factor(t1, t2);
    float aside = length(t1 - t2 * along);
    float slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    float t3 = clamp(along - aside * shrink / slant, 0.0, 1.0);
    float t = slant > 0.0 ? t3 : (shrink < 0.0 ? 1.0 : 0.0);
    return length(t1 - t2 * t) - (radius_a - shrink * t);
}

float tapered_distance(float3 p, float3 a, float3 b, float radius_a, float radius_b) {
    float size = distance(a, b);
    float shrink = radius_a - radius_b;
    float3 t1 = p - a;
    float3 t2 = b - a;
    float along = projection_factor(t1, t2);
    float aside = length(t1 - t2 * along);
    float slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    float t3 = clamp(along - aside * shrink / slant, 0.0, 1.0);
    float t = slant > 0.0 ? t3 : (shrink < 0.0 ? 1.0 : 0.0);
    return length(t1 - t2 * t) - (radius_a - shrink * t);
}

float tapered_distance(float4 p, float4 a, float4 b, float radius_a, float radius_b) {
    float size = distance(a, b);
    float shrink = radius_a - radius_b;
    float4 t1 = p - a;
    float4 t2 = b - a;
    float along = projection_factor(t1, t2);
    float aside = length(t1 - t2 * along);
    float slant = size * sqrt(max(size * size - shrink * shrink, 0.0));
    float t3 = clamp(along - aside * shrink / slant, 0.0, 1.0);
    float t = slant > 0.0 ? t3 : (shrink < 0.0 ? 1.0 : 0.0);
    return length(t1 - t2 * t) - (radius_a - shrink * t);
}

// The signed distance to an ellipse or ellipsoid, as the farthest of its tangent planes.
float ellipse_distance(float2 p, float2 radii) {
    float2 t1 = abs(p);
    float2 t2 = max(t1, radii);
    float scale = max(max(t2.x, t2.y), 1e-30);
    float2 q = max(t1 / scale, 1e-15);
    float2 r = radii / scale;
    float2 t3 = r * r;
    float2 excess = t3 - min(t3.x, t3.y);
    float2 t4 = r * q;
    float2 t5 = t4 - excess;
    float first = max(max(t5.x, t5.y), 1e-30);
    float s = first;
    float step = 1.0;
    [loop] for (int i = 0; i < 48; i++) {
        if (step <= 1e-6 * s) break;
        float2 t6 = s + excess;
        float2 unit = t4 / t6;
        float size = length(unit);
        float t7 = dot(unit, unit / t6);
        float rise = max(t7 == 0.0 ? 0.0 : (size - 1.0) * size * size / t7, 0.0);
        s += rise;
        step = rise;
    }
    float2 normal = sk_normalize(q * (s / (s + excess)));
    return dot(t1, normal) - length(radii * normal);
}

float ellipse_distance(float3 p, float3 radii) {
    float3 t1 = abs(p);
    float3 t2 = max(t1, radii);
    float scale = max(max(max(t2.x, t2.y), t2.z), 1e-30);
    float3 q = max(t1 / scale, 1e-15);
    float3 r = radii / scale;
    float3 t3 = r * r;
    float3 excess = t3 - min(min(t3.x, t3.y), t3.z);
    float3 t4 = r * q;
    float3 t5 = t4 - excess;
    float first = max(max(max(t5.x, t5.y), t5.z), 1e-30);
    float s = first;
    float step = 1.0;
    [loop] for (int i = 0; i < 48; i++) {
        if (step <= 1e-6 * s) break;
        float3 t6 = s + excess;
        float3 unit = t4 / t6;
        float size = length(unit);
        float t7 = dot(unit, unit / t6);
        float rise = max(t7 == 0.0 ? 0.0 : (size - 1.0) * size * size / t7, 0.0);
        s += rise;
        step = rise;
    }
    float3 normal = sk_normalize(q * (s / (s + excess)));
    return dot(t1, normal) - length(radii * normal);
}

float ellipse_distance(float4 p, float4 radii) {
    float4 t1 = abs(p);
    float4 t2 = max(t1, radii);
    float scale = max(max(max(max(t2.x, t2.y), t2.z), t2.w), 1e-30);
    float4 q = max(t1 / scale, 1e-15);
    float4 r = radii / scale;
    float4 t3 = r * r;
    float4 excess = t3 - min(min(min(t3.x, t3.y), t3.z), t3.w);
    float4 t4 = r * q;
    float4 t5 = t4 - excess;
    float first = max(max(max(max(t5.x, t5.y), t5.z), t5.w), 1e-30);
    float s = first;
    float step = 1.0;
    [loop] for (int i = 0; i < 48; i++) {
        if (step <= 1e-6 * s) break;
        float4 t6 = s + excess;
        float4 unit = t4 / t6;
        float size = length(unit);
        float t7 = dot(unit, unit / t6);
        float rise = max(t7 == 0.0 ? 0.0 : (size - 1.0) * size * size / t7, 0.0);
        s += rise;
        step = rise;
    }
    float4 normal = sk_normalize(q * (s / (s + excess)));
    return dot(t1, normal) - length(radii * normal);
}

#endif
