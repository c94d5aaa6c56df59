// Covers the target with one triangle. Each vec2 that the fragment shader takes is added as an output.
void main() {
    gl_Position = gl_Vertex;
    gl_TexCoord[0] = vec4(gl_Vertex.xy * 0.5 + 0.5, 0.0, 1.0);
}
