// sdfkit: easing.
// Generated from sdfkit's formulas. MIT licence.

#ifndef SDFKIT_EASING
#define SDFKIT_EASING

#include "elementary.hlsl"

// The quad easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_quad(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t * t);
}

float2 ease_in_quad(float2 t) {
    return choose(t <= 0.0, (float2)0.0, choose(t >= 1.0, (float2)1.0, t * t));
}

float3 ease_in_quad(float3 t) {
    return choose(t <= 0.0, (float3)0.0, choose(t >= 1.0, (float3)1.0, t * t));
}

float4 ease_in_quad(float4 t) {
    return choose(t <= 0.0, (float4)0.0, choose(t >= 1.0, (float4)1.0, t * t));
}

// The quad easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_quad(float t) {
    float t1 = 1.0 - t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t1 * t1);
}

float2 ease_out_quad(float2 t) {
    float2 t1 = 1.0 - t;
    return choose(t <= 0.0, (float2)0.0, choose(t >= 1.0, (float2)1.0, 1.0 - t1 * t1));
}

float3 ease_out_quad(float3 t) {
    float3 t1 = 1.0 - t;
    return choose(t <= 0.0, (float3)0.0, choose(t >= 1.0, (float3)1.0, 1.0 - t1 * t1));
}

float4 ease_out_quad(float4 t) {
    float4 t1 = 1.0 - t;
    return choose(t <= 0.0, (float4)0.0, choose(t >= 1.0, (float4)1.0, 1.0 - t1 * t1));
}

// The quad easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_quad(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

float2 ease_in_out_quad(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float2 t3 = t2 * t2 / 2.0;
    float2 t4 = choose(t >= 1.0, (float2)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float2)0.0, t4);
}

float3 ease_in_out_quad(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float3 t3 = t2 * t2 / 2.0;
    float3 t4 = choose(t >= 1.0, (float3)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float3)0.0, t4);
}

float4 ease_in_out_quad(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float4 t3 = t2 * t2 / 2.0;
    float4 t4 = choose(t >= 1.0, (float4)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float4)0.0, t4);
}

// The cubic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_cubic(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t * t * t);
}

float2 ease_in_cubic(float2 t) {
    return choose(t <= 0.0, (float2)0.0, choose(t >= 1.0, (float2)1.0, t * t * t));
}

float3 ease_in_cubic(float3 t) {
    return choose(t <= 0.0, (float3)0.0, choose(t >= 1.0, (float3)1.0, t * t * t));
}

float4 ease_in_cubic(float4 t) {
    return choose(t <= 0.0, (float4)0.0, choose(t >= 1.0, (float4)1.0, t * t * t));
}

// The cubic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_cubic(float t) {
    float t1 = 1.0 - t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t1 * t1 * t1);
}

float2 ease_out_cubic(float2 t) {
    float2 t1 = 1.0 - t;
    float2 t2 = choose(t >= 1.0, (float2)1.0, 1.0 - t1 * t1 * t1);
    return choose(t <= 0.0, (float2)0.0, t2);
}

float3 ease_out_cubic(float3 t) {
    float3 t1 = 1.0 - t;
    float3 t2 = choose(t >= 1.0, (float3)1.0, 1.0 - t1 * t1 * t1);
    return choose(t <= 0.0, (float3)0.0, t2);
}

float4 ease_out_cubic(float4 t) {
    float4 t1 = 1.0 - t;
    float4 t2 = choose(t >= 1.0, (float4)1.0, 1.0 - t1 * t1 * t1);
    return choose(t <= 0.0, (float4)0.0, t2);
}

// The cubic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_cubic(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2 * t2 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

float2 ease_in_out_cubic(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float2 t3 = t2 * t2 * t2 / 2.0;
    float2 t4 = choose(t >= 1.0, (float2)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float2)0.0, t4);
}

float3 ease_in_out_cubic(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float3 t3 = t2 * t2 * t2 / 2.0;
    float3 t4 = choose(t >= 1.0, (float3)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float3)0.0, t4);
}

float4 ease_in_out_cubic(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float4 t3 = t2 * t2 * t2 / 2.0;
    float4 t4 = choose(t >= 1.0, (float4)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float4)0.0, t4);
}

// The quart easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_quart(float t) {
    float t1 = t * t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t1 * t1);
}

float2 ease_in_quart(float2 t) {
    float2 t1 = t * t;
    return choose(t <= 0.0, (float2)0.0, choose(t >= 1.0, (float2)1.0, t1 * t1));
}

float3 ease_in_quart(float3 t) {
    float3 t1 = t * t;
    return choose(t <= 0.0, (float3)0.0, choose(t >= 1.0, (float3)1.0, t1 * t1));
}

float4 ease_in_quart(float4 t) {
    float4 t1 = t * t;
    return choose(t <= 0.0, (float4)0.0, choose(t >= 1.0, (float4)1.0, t1 * t1));
}

// The quart easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_quart(float t) {
    float t1 = 1.0 - t;
    float t2 = t1 * t1;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t2 * t2);
}

float2 ease_out_quart(float2 t) {
    float2 t1 = 1.0 - t;
    float2 t2 = t1 * t1;
    return choose(t <= 0.0, (float2)0.0, choose(t >= 1.0, (float2)1.0, 1.0 - t2 * t2));
}

float3 ease_out_quart(float3 t) {
    float3 t1 = 1.0 - t;
    float3 t2 = t1 * t1;
    return choose(t <= 0.0, (float3)0.0, choose(t >= 1.0, (float3)1.0, 1.0 - t2 * t2));
}

float4 ease_out_quart(float4 t) {
    float4 t1 = 1.0 - t;
    float4 t2 = t1 * t1;
    return choose(t <= 0.0, (float4)0.0, choose(t >= 1.0, (float4)1.0, 1.0 - t2 * t2));
}

// The quart easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_quart(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2;
    float t4 = t3 * t3 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t4 : 1.0 - t4));
}

float2 ease_in_out_quart(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float2 t3 = t2 * t2;
    float2 t4 = t3 * t3 / 2.0;
    float2 t5 = choose(t >= 1.0, (float2)1.0, choose(t1, t4, 1.0 - t4));
    return choose(t <= 0.0, (float2)0.0, t5);
}

float3 ease_in_out_quart(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float3 t3 = t2 * t2;
    float3 t4 = t3 * t3 / 2.0;
    float3 t5 = choose(t >= 1.0, (float3)1.0, choose(t1, t4, 1.0 - t4));
    return choose(t <= 0.0, (float3)0.0, t5);
}

float4 ease_in_out_quart(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float4 t3 = t2 * t2;
    float4 t4 = t3 * t3 / 2.0;
    float4 t5 = choose(t >= 1.0, (float4)1.0, choose(t1, t4, 1.0 - t4));
    return choose(t <= 0.0, (float4)0.0, t5);
}

// The quint easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_quint(float t) {
    float t1 = t * t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t1 * t1 * t);
}

float2 ease_in_quint(float2 t) {
    float2 t1 = t * t;
    return choose(t <= 0.0, (float2)0.0, choose(t >= 1.0, (float2)1.0, t1 * t1 * t));
}

float3 ease_in_quint(float3 t) {
    float3 t1 = t * t;
    return choose(t <= 0.0, (float3)0.0, choose(t >= 1.0, (float3)1.0, t1 * t1 * t));
}

float4 ease_in_quint(float4 t) {
    float4 t1 = t * t;
    return choose(t <= 0.0, (float4)0.0, choose(t >= 1.0, (float4)1.0, t1 * t1 * t));
}

// The quint easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_quint(float t) {
    float t1 = 1.0 - t;
    float t2 = t1 * t1;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - t2 * t2 * t1);
}

float2 ease_out_quint(float2 t) {
    float2 t1 = 1.0 - t;
    float2 t2 = t1 * t1;
    float2 t3 = choose(t >= 1.0, (float2)1.0, 1.0 - t2 * t2 * t1);
    return choose(t <= 0.0, (float2)0.0, t3);
}

float3 ease_out_quint(float3 t) {
    float3 t1 = 1.0 - t;
    float3 t2 = t1 * t1;
    float3 t3 = choose(t >= 1.0, (float3)1.0, 1.0 - t2 * t2 * t1);
    return choose(t <= 0.0, (float3)0.0, t3);
}

float4 ease_out_quint(float4 t) {
    float4 t1 = 1.0 - t;
    float4 t2 = t1 * t1;
    float4 t3 = choose(t >= 1.0, (float4)1.0, 1.0 - t2 * t2 * t1);
    return choose(t <= 0.0, (float4)0.0, t3);
}

// The quint easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_quint(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2;
    float t4 = t3 * t3 * t2 / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t4 : 1.0 - t4));
}

float2 ease_in_out_quint(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float2 t3 = t2 * t2;
    float2 t4 = t3 * t3 * t2 / 2.0;
    float2 t5 = choose(t >= 1.0, (float2)1.0, choose(t1, t4, 1.0 - t4));
    return choose(t <= 0.0, (float2)0.0, t5);
}

float3 ease_in_out_quint(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float3 t3 = t2 * t2;
    float3 t4 = t3 * t3 * t2 / 2.0;
    float3 t5 = choose(t >= 1.0, (float3)1.0, choose(t1, t4, 1.0 - t4));
    return choose(t <= 0.0, (float3)0.0, t5);
}

float4 ease_in_out_quint(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float4 t3 = t2 * t2;
    float4 t4 = t3 * t3 * t2 / 2.0;
    float4 t5 = choose(t >= 1.0, (float4)1.0, choose(t1, t4, 1.0 - t4));
    return choose(t <= 0.0, (float4)0.0, t5);
}

// The sine easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_sine(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - sin((1.0 - t) * 1.5707964));
}

float2 ease_in_sine(float2 t) {
    float2 t1 = choose(t >= 1.0, (float2)1.0, 1.0 - sin((1.0 - t) * 1.5707964));
    return choose(t <= 0.0, (float2)0.0, t1);
}

float3 ease_in_sine(float3 t) {
    float3 t1 = choose(t >= 1.0, (float3)1.0, 1.0 - sin((1.0 - t) * 1.5707964));
    return choose(t <= 0.0, (float3)0.0, t1);
}

float4 ease_in_sine(float4 t) {
    float4 t1 = choose(t >= 1.0, (float4)1.0, 1.0 - sin((1.0 - t) * 1.5707964));
    return choose(t <= 0.0, (float4)0.0, t1);
}

// The sine easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_sine(float t) {
    float t1 = t >= 1.0 ? 1.0 : 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964));
    return t <= 0.0 ? 0.0 : t1;
}

float2 ease_out_sine(float2 t) {
    float2 t1 = choose(t >= 1.0, (float2)1.0, 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964)));
    return choose(t <= 0.0, (float2)0.0, t1);
}

float3 ease_out_sine(float3 t) {
    float3 t1 = choose(t >= 1.0, (float3)1.0, 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964)));
    return choose(t <= 0.0, (float3)0.0, t1);
}

float4 ease_out_sine(float4 t) {
    float4 t1 = choose(t >= 1.0, (float4)1.0, 1.0 - (1.0 - sin((1.0 - (1.0 - t)) * 1.5707964)));
    return choose(t <= 0.0, (float4)0.0, t1);
}

// The sine easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_sine(float t) {
    bool t1 = t < 0.5;
    float t2 = (1.0 - sin((1.0 - 2.0 * (t1 ? t : 1.0 - t)) * 1.5707964)) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t2 : 1.0 - t2));
}

float2 ease_in_out_sine(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = (1.0 - sin((1.0 - 2.0 * choose(t1, t, 1.0 - t)) * 1.5707964)) / 2.0;
    float2 t3 = choose(t >= 1.0, (float2)1.0, choose(t1, t2, 1.0 - t2));
    return choose(t <= 0.0, (float2)0.0, t3);
}

float3 ease_in_out_sine(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = (1.0 - sin((1.0 - 2.0 * choose(t1, t, 1.0 - t)) * 1.5707964)) / 2.0;
    float3 t3 = choose(t >= 1.0, (float3)1.0, choose(t1, t2, 1.0 - t2));
    return choose(t <= 0.0, (float3)0.0, t3);
}

float4 ease_in_out_sine(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = (1.0 - sin((1.0 - 2.0 * choose(t1, t, 1.0 - t)) * 1.5707964)) / 2.0;
    float4 t3 = choose(t >= 1.0, (float4)1.0, choose(t1, t2, 1.0 - t2));
    return choose(t <= 0.0, (float4)0.0, t3);
}

// The expo easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_expo(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : exp2(10.0 * (t - 1.0)));
}

float2 ease_in_expo(float2 t) {
    float2 t1 = choose(t >= 1.0, (float2)1.0, exp2(10.0 * (t - 1.0)));
    return choose(t <= 0.0, (float2)0.0, t1);
}

float3 ease_in_expo(float3 t) {
    float3 t1 = choose(t >= 1.0, (float3)1.0, exp2(10.0 * (t - 1.0)));
    return choose(t <= 0.0, (float3)0.0, t1);
}

float4 ease_in_expo(float4 t) {
    float4 t1 = choose(t >= 1.0, (float4)1.0, exp2(10.0 * (t - 1.0)));
    return choose(t <= 0.0, (float4)0.0, t1);
}

// The expo easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_expo(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - exp2(10.0 * (1.0 - t - 1.0)));
}

float2 ease_out_expo(float2 t) {
    float2 t1 = choose(t >= 1.0, (float2)1.0, 1.0 - exp2(10.0 * (1.0 - t - 1.0)));
    return choose(t <= 0.0, (float2)0.0, t1);
}

float3 ease_out_expo(float3 t) {
    float3 t1 = choose(t >= 1.0, (float3)1.0, 1.0 - exp2(10.0 * (1.0 - t - 1.0)));
    return choose(t <= 0.0, (float3)0.0, t1);
}

float4 ease_out_expo(float4 t) {
    float4 t1 = choose(t >= 1.0, (float4)1.0, 1.0 - exp2(10.0 * (1.0 - t - 1.0)));
    return choose(t <= 0.0, (float4)0.0, t1);
}

// The expo easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_expo(float t) {
    bool t1 = t < 0.5;
    float t2 = exp2(10.0 * (2.0 * (t1 ? t : 1.0 - t) - 1.0)) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t2 : 1.0 - t2));
}

float2 ease_in_out_expo(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = exp2(10.0 * (2.0 * choose(t1, t, 1.0 - t) - 1.0)) / 2.0;
    float2 t3 = choose(t >= 1.0, (float2)1.0, choose(t1, t2, 1.0 - t2));
    return choose(t <= 0.0, (float2)0.0, t3);
}

float3 ease_in_out_expo(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = exp2(10.0 * (2.0 * choose(t1, t, 1.0 - t) - 1.0)) / 2.0;
    float3 t3 = choose(t >= 1.0, (float3)1.0, choose(t1, t2, 1.0 - t2));
    return choose(t <= 0.0, (float3)0.0, t3);
}

float4 ease_in_out_expo(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = exp2(10.0 * (2.0 * choose(t1, t, 1.0 - t) - 1.0)) / 2.0;
    float4 t3 = choose(t >= 1.0, (float4)1.0, choose(t1, t2, 1.0 - t2));
    return choose(t <= 0.0, (float4)0.0, t3);
}

// The circ easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_circ(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - sqrt(max(1.0 - t * t, 0.0)));
}

float2 ease_in_circ(float2 t) {
    float2 t1 = choose(t >= 1.0, (float2)1.0, 1.0 - sqrt(max(1.0 - t * t, 0.0)));
    return choose(t <= 0.0, (float2)0.0, t1);
}

float3 ease_in_circ(float3 t) {
    float3 t1 = choose(t >= 1.0, (float3)1.0, 1.0 - sqrt(max(1.0 - t * t, 0.0)));
    return choose(t <= 0.0, (float3)0.0, t1);
}

float4 ease_in_circ(float4 t) {
    float4 t1 = choose(t >= 1.0, (float4)1.0, 1.0 - sqrt(max(1.0 - t * t, 0.0)));
    return choose(t <= 0.0, (float4)0.0, t1);
}

// The circ easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_circ(float t) {
    float t1 = 1.0 - t;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0))));
}

float2 ease_out_circ(float2 t) {
    float2 t1 = 1.0 - t;
    float2 t2 = choose(t >= 1.0, (float2)1.0, 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0))));
    return choose(t <= 0.0, (float2)0.0, t2);
}

float3 ease_out_circ(float3 t) {
    float3 t1 = 1.0 - t;
    float3 t2 = choose(t >= 1.0, (float3)1.0, 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0))));
    return choose(t <= 0.0, (float3)0.0, t2);
}

float4 ease_out_circ(float4 t) {
    float4 t1 = 1.0 - t;
    float4 t2 = choose(t >= 1.0, (float4)1.0, 1.0 - (1.0 - sqrt(max(1.0 - t1 * t1, 0.0))));
    return choose(t <= 0.0, (float4)0.0, t2);
}

// The circ easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_circ(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

float2 ease_in_out_circ(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float2 t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    float2 t4 = choose(t >= 1.0, (float2)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float2)0.0, t4);
}

float3 ease_in_out_circ(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float3 t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    float3 t4 = choose(t >= 1.0, (float3)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float3)0.0, t4);
}

float4 ease_in_out_circ(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float4 t3 = (1.0 - sqrt(max(1.0 - t2 * t2, 0.0))) / 2.0;
    float4 t4 = choose(t >= 1.0, (float4)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float4)0.0, t4);
}

// The back easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_back(float t) {
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : t * t * (t + 1.70158 * (t - 1.0)));
}

float2 ease_in_back(float2 t) {
    float2 t1 = choose(t >= 1.0, (float2)1.0, t * t * (t + 1.70158 * (t - 1.0)));
    return choose(t <= 0.0, (float2)0.0, t1);
}

float3 ease_in_back(float3 t) {
    float3 t1 = choose(t >= 1.0, (float3)1.0, t * t * (t + 1.70158 * (t - 1.0)));
    return choose(t <= 0.0, (float3)0.0, t1);
}

float4 ease_in_back(float4 t) {
    float4 t1 = choose(t >= 1.0, (float4)1.0, t * t * (t + 1.70158 * (t - 1.0)));
    return choose(t <= 0.0, (float4)0.0, t1);
}

// The back easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_back(float t) {
    float t1 = 1.0 - t;
    float t2 = t >= 1.0 ? 1.0 : 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0));
    return t <= 0.0 ? 0.0 : t2;
}

float2 ease_out_back(float2 t) {
    float2 t1 = 1.0 - t;
    float2 t2 = choose(t >= 1.0, (float2)1.0, 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0)));
    return choose(t <= 0.0, (float2)0.0, t2);
}

float3 ease_out_back(float3 t) {
    float3 t1 = 1.0 - t;
    float3 t2 = choose(t >= 1.0, (float3)1.0, 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0)));
    return choose(t <= 0.0, (float3)0.0, t2);
}

float4 ease_out_back(float4 t) {
    float4 t1 = 1.0 - t;
    float4 t2 = choose(t >= 1.0, (float4)1.0, 1.0 - t1 * t1 * (t1 + 1.70158 * (t1 - 1.0)));
    return choose(t <= 0.0, (float4)0.0, t2);
}

// The back easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_back(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t);
    float t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

float2 ease_in_out_back(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float2 t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    float2 t4 = choose(t >= 1.0, (float2)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float2)0.0, t4);
}

float3 ease_in_out_back(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float3 t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    float3 t4 = choose(t >= 1.0, (float3)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float3)0.0, t4);
}

float4 ease_in_out_back(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.0 * choose(t1, t, 1.0 - t);
    float4 t3 = t2 * t2 * (t2 + 2.5949094 * (t2 - 1.0)) / 2.0;
    float4 t4 = choose(t >= 1.0, (float4)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float4)0.0, t4);
}

// The elastic easing, at the start. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_elastic(float t) {
    float t1 = t - 1.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : exp2(10.0 * t1) * cos(t1 * 20.94395));
}

float2 ease_in_elastic(float2 t) {
    float2 t1 = t - 1.0;
    float2 t2 = choose(t >= 1.0, (float2)1.0, exp2(10.0 * t1) * cos(t1 * 20.94395));
    return choose(t <= 0.0, (float2)0.0, t2);
}

float3 ease_in_elastic(float3 t) {
    float3 t1 = t - 1.0;
    float3 t2 = choose(t >= 1.0, (float3)1.0, exp2(10.0 * t1) * cos(t1 * 20.94395));
    return choose(t <= 0.0, (float3)0.0, t2);
}

float4 ease_in_elastic(float4 t) {
    float4 t1 = t - 1.0;
    float4 t2 = choose(t >= 1.0, (float4)1.0, exp2(10.0 * t1) * cos(t1 * 20.94395));
    return choose(t <= 0.0, (float4)0.0, t2);
}

// The elastic easing, at the end. It is 0 up to t = 0, and 1 from t = 1.
float ease_out_elastic(float t) {
    float t1 = 1.0 - t - 1.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395));
}

float2 ease_out_elastic(float2 t) {
    float2 t1 = 1.0 - t - 1.0;
    float2 t2 = choose(t >= 1.0, (float2)1.0, 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395));
    return choose(t <= 0.0, (float2)0.0, t2);
}

float3 ease_out_elastic(float3 t) {
    float3 t1 = 1.0 - t - 1.0;
    float3 t2 = choose(t >= 1.0, (float3)1.0, 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395));
    return choose(t <= 0.0, (float3)0.0, t2);
}

float4 ease_out_elastic(float4 t) {
    float4 t1 = 1.0 - t - 1.0;
    float4 t2 = choose(t >= 1.0, (float4)1.0, 1.0 - exp2(10.0 * t1) * cos(t1 * 20.94395));
    return choose(t <= 0.0, (float4)0.0, t2);
}

// The elastic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1.
float ease_in_out_elastic(float t) {
    bool t1 = t < 0.5;
    float t2 = 2.0 * (t1 ? t : 1.0 - t) - 1.0;
    float t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    return t <= 0.0 ? 0.0 : (t >= 1.0 ? 1.0 : (t1 ? t3 : 1.0 - t3));
}

float2 ease_in_out_elastic(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.0 * choose(t1, t, 1.0 - t) - 1.0;
    float2 t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    float2 t4 = choose(t >= 1.0, (float2)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float2)0.0, t4);
}

float3 ease_in_out_elastic(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.0 * choose(t1, t, 1.0 - t) - 1.0;
    float3 t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    float3 t4 = choose(t >= 1.0, (float3)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float3)0.0, t4);
}

float4 ease_in_out_elastic(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.0 * choose(t1, t, 1.0 - t) - 1.0;
    float4 t3 = exp2(10.0 * t2) * cos(t2 * 13.962634) / 2.0;
    float4 t4 = choose(t >= 1.0, (float4)1.0, choose(t1, t3, 1.0 - t3));
    return choose(t <= 0.0, (float4)0.0, t4);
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

float2 ease_in_bounce(float2 t) {
    float2 t1 = 2.75 * (1.0 - t);
    float2 t2 = t1 - 1.5;
    float2 t3 = t1 - 2.25;
    float2 t4 = t1 - 2.625;
    float2 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    float2 t6 = choose(t >= 1.0, (float2)1.0, 1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    return choose(t <= 0.0, (float2)0.0, t6);
}

float3 ease_in_bounce(float3 t) {
    float3 t1 = 2.75 * (1.0 - t);
    float3 t2 = t1 - 1.5;
    float3 t3 = t1 - 2.25;
    float3 t4 = t1 - 2.625;
    float3 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    float3 t6 = choose(t >= 1.0, (float3)1.0, 1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    return choose(t <= 0.0, (float3)0.0, t6);
}

float4 ease_in_bounce(float4 t) {
    float4 t1 = 2.75 * (1.0 - t);
    float4 t2 = t1 - 1.5;
    float4 t3 = t1 - 2.25;
    float4 t4 = t1 - 2.625;
    float4 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    float4 t6 = choose(t >= 1.0, (float4)1.0, 1.0 - min(t5, 1.0 + t4 * t4 - 0.015625));
    return choose(t <= 0.0, (float4)0.0, t6);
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

float2 ease_out_bounce(float2 t) {
    float2 t1 = 2.75 * (1.0 - (1.0 - t));
    float2 t2 = t1 - 1.5;
    float2 t3 = t1 - 2.25;
    float2 t4 = t1 - 2.625;
    float2 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    float2 t6 = choose(t >= 1.0, (float2)1.0, 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625)));
    return choose(t <= 0.0, (float2)0.0, t6);
}

float3 ease_out_bounce(float3 t) {
    float3 t1 = 2.75 * (1.0 - (1.0 - t));
    float3 t2 = t1 - 1.5;
    float3 t3 = t1 - 2.25;
    float3 t4 = t1 - 2.625;
    float3 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    float3 t6 = choose(t >= 1.0, (float3)1.0, 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625)));
    return choose(t <= 0.0, (float3)0.0, t6);
}

float4 ease_out_bounce(float4 t) {
    float4 t1 = 2.75 * (1.0 - (1.0 - t));
    float4 t2 = t1 - 1.5;
    float4 t3 = t1 - 2.25;
    float4 t4 = t1 - 2.625;
    float4 t5 = min(min(t1 * t1, 1.0 + t2 * t2 - 0.25), 1.0 + t3 * t3 - 0.0625);
    float4 t6 = choose(t >= 1.0, (float4)1.0, 1.0 - (1.0 - min(t5, 1.0 + t4 * t4 - 0.015625)));
    return choose(t <= 0.0, (float4)0.0, t6);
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

float2 ease_in_out_bounce(float2 t) {
    bool2 t1 = t < 0.5;
    float2 t2 = 2.75 * (1.0 - 2.0 * choose(t1, t, 1.0 - t));
    float2 t3 = t2 - 1.5;
    float2 t4 = t2 - 2.25;
    float2 t5 = t2 - 2.625;
    float2 t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    float2 t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    float2 t8 = choose(t >= 1.0, (float2)1.0, choose(t1, t7, 1.0 - t7));
    return choose(t <= 0.0, (float2)0.0, t8);
}

float3 ease_in_out_bounce(float3 t) {
    bool3 t1 = t < 0.5;
    float3 t2 = 2.75 * (1.0 - 2.0 * choose(t1, t, 1.0 - t));
    float3 t3 = t2 - 1.5;
    float3 t4 = t2 - 2.25;
    float3 t5 = t2 - 2.625;
    float3 t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    float3 t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    float3 t8 = choose(t >= 1.0, (float3)1.0, choose(t1, t7, 1.0 - t7));
    return choose(t <= 0.0, (float3)0.0, t8);
}

float4 ease_in_out_bounce(float4 t) {
    bool4 t1 = t < 0.5;
    float4 t2 = 2.75 * (1.0 - 2.0 * choose(t1, t, 1.0 - t));
    float4 t3 = t2 - 1.5;
    float4 t4 = t2 - 2.25;
    float4 t5 = t2 - 2.625;
    float4 t6 = min(min(t2 * t2, 1.0 + t3 * t3 - 0.25), 1.0 + t4 * t4 - 0.0625);
    float4 t7 = (1.0 - min(t6, 1.0 + t5 * t5 - 0.015625)) / 2.0;
    float4 t8 = choose(t >= 1.0, (float4)1.0, choose(t1, t7, 1.0 - t7));
    return choose(t <= 0.0, (float4)0.0, t8);
}

#endif
