#version 330 core
in vec3 a_position;
out vec2 place;

void main() {
    place = a_position.xy;
    gl_Position = vec4(a_position, 1.0);
}
