#version 330 core
uniform mat4 u_model, u_view, u_projection;
uniform mat3 u_normal_matrix;

in vec3 a_position, a_normal;
out vec3 v_position, v_normal;

void main() {
    vec4 world = u_model * vec4(a_position, 1.0);
    v_position = world.xyz;
    v_normal = normalize(u_normal_matrix * a_normal);
    gl_Position = u_projection * u_view * world;
}
