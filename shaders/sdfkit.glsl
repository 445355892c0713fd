// The whole of sdfkit's GLSL library.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_ALL
#define SDFKIT_ALL

#include "elementary.glsl"
#include "interpolation.glsl"
#include "easing.glsl"
#include "vectors.glsl"
#include "motion.glsl"
#include "frames.glsl"
#include "color.glsl"
#include "noise.glsl"
#include "curved.glsl"
#include "shape_parts.glsl"
#include "shapes_2d.glsl"
#include "shapes_3d.glsl"

#endif
