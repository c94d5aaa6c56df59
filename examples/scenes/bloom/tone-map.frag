#version 330 core
// Adds the glow, and brings the sum into what a screen can show.
uniform sampler2D light, glow;
uniform float strength, exposure;
in vec2 uv;
out vec4 color;

void main() {
    vec3 radiance = exposure * (texelFetch(light, ivec2(gl_FragCoord.xy), 0).rgb + strength * texture(glow, uv).rgb);
    // Reinhard's curve, and a gamma of 2.
    color = vec4(sqrt(radiance / (1.0 + radiance)), 1.0);
}
