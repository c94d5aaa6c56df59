#version 330 core
uniform mat4 placed, u_view_projection;
in vec3 a_position, shade;
in vec2 a_uv;
out vec3 position, normal;
out vec2 uv;
void main() {
    position = vec3(placed * vec4(a_position, 1.0));
    normal = 2.0 * shade - 1.0;
    uv = a_uv;
    gl_Position = u_view_projection * vec4(position, 1.0);
}
