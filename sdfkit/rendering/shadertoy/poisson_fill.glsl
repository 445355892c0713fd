// One level of a convolution pyramid that fills what is transparent from what is not. The weights
// are those for boundary interpolation in Farbman, Fattal and Lischinski, Convolution Pyramids, 2011.

uniform sampler2D u_pyramidTex0;  // going down, the finer level; going up, this level as it was
uniform sampler2D u_pyramidTex1;  // going up, the coarser level
uniform bool u_pyramidUpscaling;
uniform vec2 u_resolution;

const vec3 H = vec3(1.0334, 0.6836, 0.1507), G = vec3(0.7753, 0.0312, 0.0);
const float UPWARD_GAIN = 0.0270;

// The weights are for taps 0, 1 and 2 steps from the centre. All is zero outside the picture.
vec4 convolved(sampler2D image, vec3 weights, int reach, float step_in_pixels) {
    vec2 pixel = 1.0 / u_resolution;
    vec4 sum = vec4(0.0);
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            vec2 at = gl_FragCoord.xy * pixel + vec2(x, y) * pixel * step_in_pixels;
            bool is_inside = min(at.x, at.y) > 0.0 && max(at.x, at.y) < 1.0;
            if (is_inside) sum += weights[abs(x)] * weights[abs(y)] * textureLod(image, at, 0.0);
        }
    }
    return sum;
}

void main() {
    vec4 sum = u_pyramidUpscaling
        ? convolved(u_pyramidTex0, G, 1, 1.0) + UPWARD_GAIN * convolved(u_pyramidTex1, H, 2, 2.0)
        : convolved(u_pyramidTex0, H, 2, 0.5);
    gl_FragColor = sum.a > 0.0 ? sum / sum.a : vec4(0.0);
}
