#version 330 core
// A mirror shows what lies along the reflected ray. The sky is far away, so only the ray's direction matters.

uniform samplerCube sky;
uniform vec3 u_eye, metal;

in vec3 position, normal;
out vec4 color;

void main() {
    vec3 N = normalize(normal), V = normalize(u_eye - position);
    // Schlick's approximation: at a glancing angle, any metal reflects all colours.
    vec3 reflectance = mix(metal, vec3(1.0), pow(1.0 - min(abs(dot(N, V)), 1.0), 5.0));
    color = vec4(reflectance * texture(sky, reflect(-V, N)).rgb, 1.0);
}
