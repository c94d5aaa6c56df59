// What a GLIB scene gets when it names no fragment shader.
void main() {
    gl_FragColor = gl_Color;
}
