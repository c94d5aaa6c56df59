#version 330 core
// Lambert's law in a few flat bands, one hard highlight, and ink where the surface turns away from the eye.

const vec3 INK = vec3(0.13, 0.1, 0.2);

struct Paint { vec3 diffuse; };

uniform Paint paint;
uniform vec3 lamp, u_eye;
uniform int bands;
uniform float outline;

in vec3 position, normal;
out vec4 color;

// Like step(), but softened over about a pixel.
float edge(float threshold, float x) {
    return clamp((x - threshold) / max(fwidth(x), 1e-5) + 0.5, 0.0, 1.0);
}

void main() {
    vec3 N = normalize(normal), L = normalize(lamp - position), V = normalize(u_eye - position);
    float light = 0.0;
    for (int band = 0; band < bands; band++)
        light += edge((band + 0.3) / bands, dot(N, L)) / bands;

    vec3 shadow = paint.diffuse * vec3(0.45, 0.38, 0.6);
    vec3 lit = mix(mix(shadow, paint.diffuse, light), vec3(1.0), edge(0.988, dot(N, normalize(L + V))));
    color = vec4(mix(INK, lit, edge(outline, abs(dot(N, V)))), 1.0);
}
