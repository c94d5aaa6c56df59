#version 330 compatibility

out vec3 vModel, vEye, vNormal;

void main() {
    vModel = gl_Vertex.xyz;
    vEye = (gl_ModelViewMatrix * gl_Vertex).xyz;
    vNormal = gl_NormalMatrix * gl_Normal;
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
}
