#version 330 core
// Half of a binomial blur over nine texels. A lookup between two texels weighs both at once.
uniform sampler2D glow;
uniform bool across;
uniform vec2 u_resolution;
in vec2 uv;
out vec4 color;

vec3 pair(vec2 offset) {
    return texture(glow, uv - offset).rgb + texture(glow, uv + offset).rgb;
}

void main() {
    vec2 texel = (across ? vec2(1, 0) : vec2(0, 1)) / u_resolution;
    vec3 sum = 70.0 * texture(glow, uv).rgb + 84.0 * pair(texel * 4.0 / 3.0) + 9.0 * pair(texel * 28.0 / 9.0);
    color = vec4(sum / 256.0, 1.0);
}
