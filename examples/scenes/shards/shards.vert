#version 330 compatibility
// Leaves the vertex in model space, where the geometry shader works.

void main() {
    gl_FrontColor = gl_Color;
    gl_Position = gl_Vertex;
}
