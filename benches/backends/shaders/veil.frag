#version 330 core
in vec3 v_position;
out vec4 color;

void main() {
    color = vec4(fract(v_position + v_position.z), 0.1 + 0.2 * fract(v_position.x));
}
