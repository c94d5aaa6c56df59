#version 330 core
uniform float u_time;
uniform vec2 u_resolution;
in vec2 place;
out vec4 color;

float field(vec3 p) {
    vec3 cell = vec3(mod(p.x, 3.0) - 1.5, p.y, mod(p.z, 3.0) - 1.5);
    float ring = length(vec2(length(cell.xz) - 0.8, cell.y + 0.6)) - 0.2;
    return min(min(length(cell) - 0.6, ring), p.y + 1.0);
}

void main() {
    vec3 eye = vec3(0.0, 1.2, u_time), way = normalize(vec3(place * u_resolution / u_resolution.y, -1.8) - vec3(0.0, 0.4, 0.0));
    float travelled = 0.0;
    for (int steps = 0; steps < 96 && travelled < 30.0; steps++) {
        float clear = field(eye + way * travelled);
        if (clear < 0.002 * travelled) break;
        travelled += clear;
    }
    color = vec4(0.6, 0.7, 0.9, 1.0);
    if (travelled < 30.0) {
        vec3 p = eye + way * travelled;
        vec2 nudge = vec2(0.01, 0.0);
        vec3 N = normalize(vec3(field(p + nudge.xyy), field(p + nudge.yxy), field(p + nudge.yyx)) - field(p));
        color.rgb = mix(vec3(0.9, 0.6, 0.3) * (0.2 + max(dot(N, vec3(0.5, 0.8, 0.3)), 0.0)), color.rgb, travelled / 30.0);
    }
}
