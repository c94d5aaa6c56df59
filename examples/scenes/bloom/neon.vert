#version 330 core
uniform mat4 u_model, u_view_projection;
uniform mat3 u_normal_matrix;
in vec3 a_position, a_normal;
out vec3 P, normal;

void main() {
    P = (u_model * vec4(a_position, 1.0)).xyz;
    normal = u_normal_matrix * a_normal;
    gl_Position = u_view_projection * vec4(P, 1.0);
}
