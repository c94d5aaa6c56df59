#version 330 core
uniform sampler2D picture;
in vec2 place;
out vec4 color;

void main() {
    color = vec4(0.0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) color += texture(picture, place * 0.5 + vec2(x, y) / 700.0) / 9.0;
}
