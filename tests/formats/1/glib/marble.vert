#version 330 compatibility
out vec3 vModel, vColor;
out vec2 vST;
out float vLight;
void main() {
    vModel = gl_Vertex.xyz;
    vColor = gl_Color.rgb;
    vST = gl_MultiTexCoord0.st;
    vLight = abs(normalize(gl_NormalMatrix * gl_Normal).z);
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
}
