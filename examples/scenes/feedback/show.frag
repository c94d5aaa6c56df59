#version 330 core
uniform sampler2D ink;
out vec4 color;

void main() {
    vec3 amount = 2.0 * texelFetch(ink, ivec2(gl_FragCoord.xy), 0).rgb + vec3(0.04, 0.05, 0.09);
    color = vec4(amount / (1.0 + amount), 1.0);
}
