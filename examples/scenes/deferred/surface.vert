#version 330 core
// Lays the instances out in rows of seven.
uniform mat4 u_model, u_view_projection;
uniform mat3 u_normal_matrix;
uniform float spacing;
in vec3 a_position, a_normal;
out vec3 P, N;

void main() {
    P = (u_model * vec4(a_position, 1.0)).xyz + spacing * vec3(gl_InstanceID % 7, 0, gl_InstanceID / 7);
    N = u_normal_matrix * a_normal;
    gl_Position = u_view_projection * vec4(P, 1.0);
}
