#version 330 core
struct Lamp { vec3 position, diffuse; };
uniform Lamp source;
uniform float stripes;
uniform vec3 paints[2];
uniform sampler2D grain;
in vec3 position, normal;
in vec2 uv;
out vec4 color;
void main() {
    float lambert = max(dot(normalize(normal), normalize(source.position - position)), 0.0);
    vec3 paint = paints[int(uv.y * stripes) % 2] * (0.7 + 0.3 * texture(grain, 2.0 * uv).r);
    color = vec4(paint * (0.4 + lambert * source.diffuse), 0.8);
}
