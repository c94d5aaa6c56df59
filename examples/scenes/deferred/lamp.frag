#version 330 core
in vec3 glow;
out vec4 color;

void main() {
    color = vec4(0.4 + glow, 1.0);
}
