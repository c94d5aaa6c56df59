#version 330 core
// The room's own glow is worked out per vertex; the spots need every pixel's position.

uniform mat4 u_model, u_view_projection;
uniform mat3 u_normal_matrix;
uniform vec3 lamp;

in vec3 a_position, a_normal;
out vec3 position;
out float glow;

void main() {
    position = (u_model * vec4(a_position, 1.0)).xyz;
    vec3 N = normalize(u_normal_matrix * a_normal);
    glow = abs(dot(N, normalize(lamp - position)));
    gl_Position = u_view_projection * vec4(position, 1.0);
}
