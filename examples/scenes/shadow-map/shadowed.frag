#version 330 core
struct Paint { vec3 diffuse; };
uniform Paint paint;
uniform sampler2DShadow shadow_map;
uniform vec3 sun_direction;
uniform float softness;
in vec3 normal, in_map;
out vec4 color;

// The share of the sun that gets here. Each lookup is 1 where the map holds nothing nearer to the sun.
float sunlight() {
    vec2 step = 0.5 * softness / vec2(textureSize(shadow_map, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y += 2)
        for (int x = -1; x <= 1; x += 2)
            sum += texture(shadow_map, in_map + vec3(step * vec2(x, y), 0.0));
    return sum / 4.0;
}

void main() {
    vec3 N = normalize(normal);
    float lit = sunlight() * max(dot(N, normalize(sun_direction)), 0.0);
    vec3 sky = vec3(0.3, 0.35, 0.45) * (0.85 + 0.15 * N.y);
    color = vec4(paint.diffuse * (sky + lit * vec3(1.0, 0.9, 0.72)), 1.0);
}
