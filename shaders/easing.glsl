// sdfkit: easing.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_EASING
#define SDFKIT_EASING

// The quad easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_quad(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t * t);
}

vec2 ease_in_quad(vec2 t) {
    vec2 t1 = mix(t * t, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t1, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_quad(vec3 t) {
    vec3 t1 = mix(t * t, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t1, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_quad(vec4 t) {
    vec4 t1 = mix(t * t, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t1, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quad easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_quad(float t) {
    float t1 = 1.0 - t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t1 * t1);
}

vec2 ease_out_quad(vec2 t) {
    vec2 t1 = 1.0 - t;
    vec2 t2 = mix(1.0 - t1 * t1, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t2, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_quad(vec3 t) {
    vec3 t1 = 1.0 - t;
    vec3 t2 = mix(1.0 - t1 * t1, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t2, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_quad(vec4 t) {
    vec4 t1 = 1.0 - t;
    vec4 t2 = mix(1.0 - t1 * t1, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t2, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quad easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_quad(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

vec2 ease_in_out_quad(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec2 t3 = t2 * t2 / 2.0;
    vec2 t4 = mix(mix(1.0 - t3, t3, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t4, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_quad(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec3 t3 = t2 * t2 / 2.0;
    vec3 t4 = mix(mix(1.0 - t3, t3, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t4, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_quad(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec4 t3 = t2 * t2 / 2.0;
    vec4 t4 = mix(mix(1.0 - t3, t3, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t4, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The cubic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_cubic(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t * t * t);
}

vec2 ease_in_cubic(vec2 t) {
    vec2 t1 = mix(t * t * t, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t1, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_cubic(vec3 t) {
    vec3 t1 = mix(t * t * t, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t1, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_cubic(vec4 t) {
    vec4 t1 = mix(t * t * t, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t1, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The cubic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_cubic(float t) {
    float t1 = 1.0 - t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t1 * t1 * t1);
}

vec2 ease_out_cubic(vec2 t) {
    vec2 t1 = 1.0 - t;
    vec2 t2 = mix(1.0 - t1 * t1 * t1, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t2, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_cubic(vec3 t) {
    vec3 t1 = 1.0 - t;
    vec3 t2 = mix(1.0 - t1 * t1 * t1, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t2, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_cubic(vec4 t) {
    vec4 t1 = 1.0 - t;
    vec4 t2 = mix(1.0 - t1 * t1 * t1, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t2, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The cubic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_cubic(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2 * t2 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

vec2 ease_in_out_cubic(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec2 t3 = t2 * t2 * t2 / 2.0;
    vec2 t4 = mix(mix(1.0 - t3, t3, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t4, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_cubic(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec3 t3 = t2 * t2 * t2 / 2.0;
    vec3 t4 = mix(mix(1.0 - t3, t3, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t4, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_cubic(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec4 t3 = t2 * t2 * t2 / 2.0;
    vec4 t4 = mix(mix(1.0 - t3, t3, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t4, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quart easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_quart(float t) {
    float t1 = t * t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t1 * t1);
}

vec2 ease_in_quart(vec2 t) {
    vec2 t1 = t * t;
    vec2 t2 = mix(t1 * t1, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t2, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_quart(vec3 t) {
    vec3 t1 = t * t;
    vec3 t2 = mix(t1 * t1, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t2, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_quart(vec4 t) {
    vec4 t1 = t * t;
    vec4 t2 = mix(t1 * t1, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t2, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quart easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_quart(float t) {
    float t1 = 1.0 - t;
    float t2 = t1 * t1;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t2 * t2);
}

vec2 ease_out_quart(vec2 t) {
    vec2 t1 = 1.0 - t;
    vec2 t2 = t1 * t1;
    vec2 t3 = mix(1.0 - t2 * t2, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_quart(vec3 t) {
    vec3 t1 = 1.0 - t;
    vec3 t2 = t1 * t1;
    vec3 t3 = mix(1.0 - t2 * t2, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_quart(vec4 t) {
    vec4 t1 = 1.0 - t;
    vec4 t2 = t1 * t1;
    vec4 t3 = mix(1.0 - t2 * t2, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quart easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_quart(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2;
    float t4 = t3 * t3 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t4 : 1.0 - t4));
}

vec2 ease_in_out_quart(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec2 t3 = t2 * t2;
    vec2 t4 = t3 * t3 / 2.0;
    vec2 t5 = mix(mix(1.0 - t4, t4, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t5, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_quart(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec3 t3 = t2 * t2;
    vec3 t4 = t3 * t3 / 2.0;
    vec3 t5 = mix(mix(1.0 - t4, t4, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t5, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_quart(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec4 t3 = t2 * t2;
    vec4 t4 = t3 * t3 / 2.0;
    vec4 t5 = mix(mix(1.0 - t4, t4, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t5, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quint easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_quint(float t) {
    float t1 = t * t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t1 * t1 * t);
}

vec2 ease_in_quint(vec2 t) {
    vec2 t1 = t * t;
    vec2 t2 = mix(t1 * t1 * t, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t2, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_quint(vec3 t) {
    vec3 t1 = t * t;
    vec3 t2 = mix(t1 * t1 * t, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t2, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_quint(vec4 t) {
    vec4 t1 = t * t;
    vec4 t2 = mix(t1 * t1 * t, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t2, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quint easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_quint(float t) {
    float t1 = 1.0 - t;
    float t2 = t1 * t1;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t2 * t2 * t1);
}

vec2 ease_out_quint(vec2 t) {
    vec2 t1 = 1.0 - t;
    vec2 t2 = t1 * t1;
    vec2 t3 = mix(1.0 - t2 * t2 * t1, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_quint(vec3 t) {
    vec3 t1 = 1.0 - t;
    vec3 t2 = t1 * t1;
    vec3 t3 = mix(1.0 - t2 * t2 * t1, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_quint(vec4 t) {
    vec4 t1 = 1.0 - t;
    vec4 t2 = t1 * t1;
    vec4 t3 = mix(1.0 - t2 * t2 * t1, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The quint easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_quint(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2;
    float t4 = t3 * t3 * t2 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t4 : 1.0 - t4));
}

vec2 ease_in_out_quint(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec2 t3 = t2 * t2;
    vec2 t4 = t3 * t3 * t2 / 2.0;
    vec2 t5 = mix(mix(1.0 - t4, t4, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t5, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_quint(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec3 t3 = t2 * t2;
    vec3 t4 = t3 * t3 * t2 / 2.0;
    vec3 t5 = mix(mix(1.0 - t4, t4, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t5, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_quint(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec4 t3 = t2 * t2;
    vec4 t4 = t3 * t3 * t2 / 2.0;
    vec4 t5 = mix(mix(1.0 - t4, t4, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t5, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The sine easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_sine(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - sin((1.0 - t) * 1.5707964));
}

vec2 ease_in_sine(vec2 t) {
    vec2 t1 = mix(1.0 - sin((1.0 - t) * 1.5707964), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t1, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_sine(vec3 t) {
    vec3 t1 = mix(1.0 - sin((1.0 - t) * 1.5707964), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t1, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_sine(vec4 t) {
    vec4 t1 = mix(1.0 - sin((1.0 - t) * 1.5707964), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t1, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The sine easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_sine(float t) {
    float t1 = t >= 1.0 ? 1.0 : 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    return t <= 0.0 ? 0.0 : t1;
}

vec2 ease_out_sine(vec2 t) {
    vec2 t1 = 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    vec2 t2 = mix(t1, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t2, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_sine(vec3 t) {
    vec3 t1 = 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    vec3 t2 = mix(t1, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t2, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_sine(vec4 t) {
    vec4 t1 = 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    vec4 t2 = mix(t1, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t2, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The sine easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_sine(float t) {
    bool t1 = t < 0.5;
    float t2 = (1.0 - sin((1.0 - 2.0 * (t1 ? t : 1.0 - t)) * 1.5707964)) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t2 : 1.0 - t2));
}

vec2 ease_in_out_sine(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = (1.0 - sin((1.0 - 2.0 * mix(1.0 - t, t, t1)) * 1.5707964)) / 2.0;
    vec2 t3 = mix(mix(1.0 - t2, t2, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_sine(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = (1.0 - sin((1.0 - 2.0 * mix(1.0 - t, t, t1)) * 1.5707964)) / 2.0;
    vec3 t3 = mix(mix(1.0 - t2, t2, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_sine(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = (1.0 - sin((1.0 - 2.0 * mix(1.0 - t, t, t1)) * 1.5707964)) / 2.0;
    vec4 t3 = mix(mix(1.0 - t2, t2, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The expo easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_expo(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : exp2(10.0 * (t - 1.0)));
}

vec2 ease_in_expo(vec2 t) {
    vec2 t1 = mix(exp2(10.0 * (t - 1.0)), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t1, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_expo(vec3 t) {
    vec3 t1 = mix(exp2(10.0 * (t - 1.0)), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t1, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_expo(vec4 t) {
    vec4 t1 = mix(exp2(10.0 * (t - 1.0)), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t1, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The expo easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_expo(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - exp2(10.0 * (1.0 - t - 1.0)));
}

vec2 ease_out_expo(vec2 t) {
    vec2 t1 = mix(1.0 - exp2(10.0 * (1.0 - t - 1.0)), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t1, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_expo(vec3 t) {
    vec3 t1 = mix(1.0 - exp2(10.0 * (1.0 - t - 1.0)), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t1, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_expo(vec4 t) {
    vec4 t1 = mix(1.0 - exp2(10.0 * (1.0 - t - 1.0)), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t1, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The expo easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_expo(float t) {
    bool t1 = t < 0.5;
    float t2 = exp2(10.0 * (2.0 * (t1 ? t : 1.0 - t) - 1.0)) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t2 : 1.0 - t2));
}

vec2 ease_in_out_expo(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = exp2(10.0 * (2.0 * mix(1.0 - t, t, t1) - 1.0)) / 2.0;
    vec2 t3 = mix(mix(1.0 - t2, t2, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_expo(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = exp2(10.0 * (2.0 * mix(1.0 - t, t, t1) - 1.0)) / 2.0;
    vec3 t3 = mix(mix(1.0 - t2, t2, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_expo(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = exp2(10.0 * (2.0 * mix(1.0 - t, t, t1) - 1.0)) / 2.0;
    vec4 t3 = mix(mix(1.0 - t2, t2, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The circ easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_circ(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - sqrt(max(1.0 - t * t, 0.0)));
}

vec2 ease_in_circ(vec2 t) {
    vec2 t1 = mix(1.0 - sqrt(max(1.0 - t * t, 0.0)), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t1, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_circ(vec3 t) {
    vec3 t1 = mix(1.0 - sqrt(max(1.0 - t * t, 0.0)), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t1, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_circ(vec4 t) {
    vec4 t1 = mix(1.0 - sqrt(max(1.0 - t * t, 0.0)), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t1, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The circ easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_circ(float t) {
    float t1 = 1.0 - t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0))));
}

vec2 ease_out_circ(vec2 t) {
    vec2 t1 = 1.0 - t;
    vec2 t2 = 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0)));
    vec2 t3 = mix(t2, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_circ(vec3 t) {
    vec3 t1 = 1.0 - t;
    vec3 t2 = 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0)));
    vec3 t3 = mix(t2, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_circ(vec4 t) {
    vec4 t1 = 1.0 - t;
    vec4 t2 = 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0)));
    vec4 t3 = mix(t2, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The circ easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_circ(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

vec2 ease_in_out_circ(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec2 t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    vec2 t4 = mix(mix(1.0 - t3, t3, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t4, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_circ(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec3 t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    vec3 t4 = mix(mix(1.0 - t3, t3, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t4, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_circ(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec4 t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    vec4 t4 = mix(mix(1.0 - t3, t3, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t4, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The back easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_back(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t * t * (t + 1.70158 * (t - 1.0)));
}

vec2 ease_in_back(vec2 t) {
    vec2 t1 = mix(t * t * (t + 1.70158 * (t - 1.0)), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t1, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_back(vec3 t) {
    vec3 t1 = mix(t * t * (t + 1.70158 * (t - 1.0)), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t1, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_back(vec4 t) {
    vec4 t1 = mix(t * t * (t + 1.70158 * (t - 1.0)), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t1, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The back easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_back(float t) {
    float t1 = 1.0 - t;
    float t2 = t >= 1.0 ? 1.0 : 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    return t <= 0.0 ? 0.0 : t2;
}

vec2 ease_out_back(vec2 t) {
    vec2 t1 = 1.0 - t;
    vec2 t2 = 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    vec2 t3 = mix(t2, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_back(vec3 t) {
    vec3 t1 = 1.0 - t;
    vec3 t2 = 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    vec3 t3 = mix(t2, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_back(vec4 t) {
    vec4 t1 = 1.0 - t;
    vec4 t2 = 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    vec4 t3 = mix(t2, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The back easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_back(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

vec2 ease_in_out_back(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec2 t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    vec2 t4 = mix(mix(1.0 - t3, t3, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t4, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_back(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec3 t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    vec3 t4 = mix(mix(1.0 - t3, t3, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t4, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_back(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.0 * mix(1.0 - t, t, t1);
    vec4 t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    vec4 t4 = mix(mix(1.0 - t3, t3, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t4, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The elastic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_elastic(float t) {
    float t1 = t - 1.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : exp2(10.0 * t1) * cos(t1 * 20.94395));
}

vec2 ease_in_elastic(vec2 t) {
    vec2 t1 = t - 1.0;
    vec2 t2 = exp2(10.0 * t1) * cos(t1 * 20.94395);
    vec2 t3 = mix(t2, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_elastic(vec3 t) {
    vec3 t1 = t - 1.0;
    vec3 t2 = exp2(10.0 * t1) * cos(t1 * 20.94395);
    vec3 t3 = mix(t2, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_elastic(vec4 t) {
    vec4 t1 = t - 1.0;
    vec4 t2 = exp2(10.0 * t1) * cos(t1 * 20.94395);
    vec4 t3 = mix(t2, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The elastic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_elastic(float t) {
    float t1 = 1.0 - t - 1.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395));
}

vec2 ease_out_elastic(vec2 t) {
    vec2 t1 = 1.0 - t - 1.0;
    vec2 t2 = 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395);
    vec2 t3 = mix(t2, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t3, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_elastic(vec3 t) {
    vec3 t1 = 1.0 - t - 1.0;
    vec3 t2 = 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395);
    vec3 t3 = mix(t2, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t3, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_elastic(vec4 t) {
    vec4 t1 = 1.0 - t - 1.0;
    vec4 t2 = 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395);
    vec4 t3 = mix(t2, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t3, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The elastic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_elastic(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t) - 1.0;
    float t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

vec2 ease_in_out_elastic(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.0 * mix(1.0 - t, t, t1) - 1.0;
    vec2 t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    vec2 t4 = mix(mix(1.0 - t3, t3, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t4, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_elastic(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.0 * mix(1.0 - t, t, t1) - 1.0;
    vec3 t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    vec3 t4 = mix(mix(1.0 - t3, t3, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t4, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_elastic(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.0 * mix(1.0 - t, t, t1) - 1.0;
    vec4 t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    vec4 t4 = mix(mix(1.0 - t3, t3, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t4, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The bounce easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_bounce(float t) {
    float t1 = 2.75 * (1.0 - t);
    float t2 = t1 - 1.5;
    float t3 = t1 - 2.25;
    float t4 = t1 - 2.625;
    float t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
}

vec2 ease_in_bounce(vec2 t) {
    vec2 t1 = 2.75 * (1.0 - t);
    vec2 t2 = t1 - 1.5;
    vec2 t3 = t1 - 2.25;
    vec2 t4 = t1 - 2.625;
    vec2 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    vec2 t6 = 1.0 - min(t5, 1.0 + t4 * t4 - 0.015625);
    vec2 t7 = mix(t6, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t7, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_bounce(vec3 t) {
    vec3 t1 = 2.75 * (1.0 - t);
    vec3 t2 = t1 - 1.5;
    vec3 t3 = t1 - 2.25;
    vec3 t4 = t1 - 2.625;
    vec3 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    vec3 t6 = 1.0 - min(t5, 1.0 + t4 * t4 - 0.015625);
    vec3 t7 = mix(t6, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t7, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_bounce(vec4 t) {
    vec4 t1 = 2.75 * (1.0 - t);
    vec4 t2 = t1 - 1.5;
    vec4 t3 = t1 - 2.25;
    vec4 t4 = t1 - 2.625;
    vec4 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    vec4 t6 = 1.0 - min(t5, 1.0 + t4 * t4 - 0.015625);
    vec4 t7 = mix(t6, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t7, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The bounce easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_bounce(float t) {
    float t1 = 2.75 * (1.0 - (1.0 - t));
    float t2 = t1 - 1.5;
    float t3 = t1 - 2.25;
    float t4 = t1 - 2.625;
    float t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    float t6 = t >= 1.0 ? 1.0 : 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    return t <= 0.0 ? 0.0 : t6;
}

vec2 ease_out_bounce(vec2 t) {
    vec2 t1 = 2.75 * (1.0 - (1.0 - t));
    vec2 t2 = t1 - 1.5;
    vec2 t3 = t1 - 2.25;
    vec2 t4 = t1 - 2.625;
    vec2 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    vec2 t6 = 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    vec2 t7 = mix(t6, vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t7, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_out_bounce(vec3 t) {
    vec3 t1 = 2.75 * (1.0 - (1.0 - t));
    vec3 t2 = t1 - 1.5;
    vec3 t3 = t1 - 2.25;
    vec3 t4 = t1 - 2.625;
    vec3 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    vec3 t6 = 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    vec3 t7 = mix(t6, vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t7, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_out_bounce(vec4 t) {
    vec4 t1 = 2.75 * (1.0 - (1.0 - t));
    vec4 t2 = t1 - 1.5;
    vec4 t3 = t1 - 2.25;
    vec4 t4 = t1 - 2.625;
    vec4 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    vec4 t6 = 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    vec4 t7 = mix(t6, vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t7, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

// The bounce easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_bounce(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.75 * (1.0 - 2.0 * (t1 ? t : 1.0 - t));
    float t3 = t2 - 1.5;
    float t4 = t2 - 2.25;
    float t5 = t2 - 2.625;
    float t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    float t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t7 : 1.0 - t7));
}

vec2 ease_in_out_bounce(vec2 t) {
    bvec2 t1 = lessThan(t, vec2(0.5));
    vec2 t2 = 2.75 * (1.0 - 2.0 * mix(1.0 - t, t, t1));
    vec2 t3 = t2 - 1.5;
    vec2 t4 = t2 - 2.25;
    vec2 t5 = t2 - 2.625;
    vec2 t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    vec2 t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    vec2 t8 = mix(mix(1.0 - t7, t7, t1), vec2(1.0), greaterThanEqual(t, vec2(1.0)));
    return mix(t8, vec2(0.0), lessThanEqual(t, vec2(0.0)));
}

vec3 ease_in_out_bounce(vec3 t) {
    bvec3 t1 = lessThan(t, vec3(0.5));
    vec3 t2 = 2.75 * (1.0 - 2.0 * mix(1.0 - t, t, t1));
    vec3 t3 = t2 - 1.5;
    vec3 t4 = t2 - 2.25;
    vec3 t5 = t2 - 2.625;
    vec3 t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    vec3 t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    vec3 t8 = mix(mix(1.0 - t7, t7, t1), vec3(1.0), greaterThanEqual(t, vec3(1.0)));
    return mix(t8, vec3(0.0), lessThanEqual(t, vec3(0.0)));
}

vec4 ease_in_out_bounce(vec4 t) {
    bvec4 t1 = lessThan(t, vec4(0.5));
    vec4 t2 = 2.75 * (1.0 - 2.0 * mix(1.0 - t, t, t1));
    vec4 t3 = t2 - 1.5;
    vec4 t4 = t2 - 2.25;
    vec4 t5 = t2 - 2.625;
    vec4 t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    vec4 t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    vec4 t8 = mix(mix(1.0 - t7, t7, t1), vec4(1.0), greaterThanEqual(t, vec4(1.0)));
    return mix(t8, vec4(0.0), lessThanEqual(t, vec4(0.0)));
}

#endif
