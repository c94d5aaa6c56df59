#version 330 core
// Carries the ink one step along a current, lets it fade, and adds a drop from each of three pens.
uniform sampler2D ink;
uniform vec2 u_resolution;
uniform float u_time, fade, swirl;
in vec2 uv;
out vec4 color;

void main() {
    vec2 shape = vec2(u_resolution.x / u_resolution.y, 1.0);
    vec2 here = (uv - 0.5) * shape;
    vec2 current = 0.004 * here + 0.0012 * swirl * sin(14.0 * here.yx + u_time);
    vec3 sum = texture(ink, uv - current / shape).rgb * (1.0 - fade);
    for (int pen = 0; pen < 3; pen++) {
        float phase = 2.1 * float(pen);
        vec2 away = here - vec2(0.3 * cos(2.0 * u_time + phase), 0.22 * sin(3.0 * u_time + 2.0 * phase));
        float drop = max(1.0 - dot(away, away) / 0.0012, 0.0);
        sum += drop * drop * (0.52 + 0.48 * cos(phase + vec3(0.5, 2.0, 3.8)));
    }
    color = vec4(sum, 1.0);
}
