#version 330 core
uniform float u_time;
in vec2 place;
out vec4 color;

vec2 gradient(vec2 cell) {
    vec3 mixed = fract(cell.xyx * vec3(0.1372, 0.2819, 0.0911));
    mixed += dot(mixed, mixed.yzx + 21.7);
    return fract(mixed.xy * mixed.zx) * 2.0 - 1.0;
}

float noise(vec2 p) {
    vec2 cell = floor(p), inside = p - cell, ease = smoothstep(0.0, 1.0, inside);
    float corners[4];
    for (int corner = 0; corner < 4; corner++) {
        vec2 offset = vec2(corner % 2, corner / 2);
        corners[corner] = dot(gradient(cell + offset), inside - offset);
    }
    return mix(mix(corners[0], corners[1], ease.x), mix(corners[2], corners[3], ease.x), ease.y);
}

void main() {
    float sum = 0.0;
    for (float scale = 1.0; scale < 20.0; scale *= 2.0) sum += noise(place * 3.0 * scale + u_time) / scale;
    color = vec4(mix(vec3(0.2, 0.4, 0.8), vec3(1.0), smoothstep(-0.1, 0.5, sum)), 1.0);
}
