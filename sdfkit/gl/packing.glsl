// The pack functions of GLSL ES 3.00, which desktop GLSL has only from 4.20.

uint sk_join_halves_(uvec2 halves) { return (halves.x & 0xffffu) | (halves.y << 16); }
uvec2 sk_split_halves_(uint word) { return uvec2(word & 0xffffu, word >> 16); }

uint sk_packUnorm2x16_(vec2 v) {
    return sk_join_halves_(uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0)));
}

vec2 sk_unpackUnorm2x16_(uint word) { return vec2(sk_split_halves_(word)) / 65535.0; }

uint sk_packSnorm2x16_(vec2 v) {
    return sk_join_halves_(uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0))));
}

vec2 sk_unpackSnorm2x16_(uint word) {
    return max(vec2(ivec2(sk_split_halves_(word) << 16) >> 16) / 32767.0, -1.0);
}

// A half has 13 bits less of fraction than a float, and an exponent whose bias is 112 less.
// Below 2^-14 it counts in steps of 2^-24.
uint sk_to_half_(float value) {
    uint bits = floatBitsToUint(value), magnitude = bits & 0x7fffffffu;
    uint rounded = (magnitude + 0xfffu + ((magnitude >> 13) & 1u)) >> 13;  // ties go to even
    uint result = min(rounded - (112u << 10), 0x7c00u);
    if (magnitude < 113u << 23) result = uint(roundEven(abs(value) * 16777216.0));
    if (magnitude > 0x7f800000u) result = 0x7e00u;  // NaN
    return result | ((bits >> 31) << 15);
}

float sk_from_half_(uint bits) {
    uint magnitude = bits & 0x7fffu;
    uint result = (magnitude << 13) + ((magnitude < 0x7c00u ? 112u : 224u) << 23);
    if (magnitude < 0x400u) result = floatBitsToUint(float(magnitude) / 16777216.0);
    return uintBitsToFloat(result | ((bits >> 15) << 31));
}

uint sk_packHalf2x16_(vec2 v) { return sk_join_halves_(uvec2(sk_to_half_(v.x), sk_to_half_(v.y))); }

vec2 sk_unpackHalf2x16_(uint word) {
    uvec2 halves = sk_split_halves_(word);
    return vec2(sk_from_half_(halves.x), sk_from_half_(halves.y));
}
