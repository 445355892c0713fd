// The whole of sdfkit's HLSL library.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_ALL
#define SDFKIT_ALL

#include "elementary.hlsl"
#include "interpolation.hlsl"
#include "easing.hlsl"
#include "vectors.hlsl"
#include "motion.hlsl"
#include "frames.hlsl"
#include "color.hlsl"
#include "noise.hlsl"
#include "curved.hlsl"
#include "shape_parts.hlsl"
#include "shapes_2d.hlsl"
#include "shapes_3d.hlsl"

#endif
