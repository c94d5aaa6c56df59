#version 330 core
// Keeps the light above the threshold. Four lookups cover the sixteen pixels that this one stands for.
uniform sampler2D light;
uniform float threshold;
in vec2 uv;
out vec4 color;

void main() {
    vec2 pixel = 1.0 / vec2(textureSize(light, 0));
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; y += 2)
        for (int x = -1; x <= 1; x += 2)
            sum += max(texture(light, uv + pixel * vec2(x, y)).rgb - threshold, 0.0);
    color = vec4(sum / 4.0, 1.0);
}
