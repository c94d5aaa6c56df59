#version 330 core
#include "lamps.glsl"

uniform sampler2D positions, normals;
out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 P = texelFetch(positions, pixel, 0).xyz;
    vec3 N = texelFetch(normals, pixel, 0).xyz;
    vec3 sum = vec3(0.002, 0.003, 0.006);
    for (int lamp = 0; lamp < LAMPS; lamp++) {
        vec3 to_lamp = lamp_position(lamp) - P;
        float nearness = 1.0 / (0.3 + dot(to_lamp, to_lamp));
        sum += 0.6 * lamp_color(lamp) * max(dot(N, to_lamp), 0.0) * nearness * nearness;
    }
    // A gamma of 2.
    color = vec4(sqrt(sum), 1.0);
}
