#version 330 core

uniform samplerCube sky;
uniform vec3 u_eye;

in vec3 position;
out vec4 color;

void main() {
    color = texture(sky, position - u_eye);
}
