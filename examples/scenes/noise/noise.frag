#version 330 compatibility
// The noise is looked up in model space, so the pattern runs through the object as if it were carved.

uniform sampler3D Noise3;
uniform float uNoiseFreq, uNoiseAmp, uStripes;
uniform vec4 uStone, uVein;

in vec3 vModel, vEye, vNormal;

void main() {
    // Each octave is centred on 0.5.
    vec4 octaves = texture(Noise3, uNoiseFreq * vModel) - 0.5;
    float bend = uNoiseAmp * dot(octaves, vec4(1.0));
    float stripe = 0.5 + 0.5 * sin(uStripes * (vModel.x + vModel.y) + bend);
    vec3 stone = mix(uStone.rgb, uVein.rgb, stripe * stripe);

    vec3 N = normalize(vNormal), L = normalize(vec3(-1.0, 1.2, 1.2)), V = normalize(-vEye);
    float shine = pow(max(dot(N, normalize(L + V)), 0.0), 90.0);
    gl_FragColor = vec4(stone * (0.25 + 0.75 * max(dot(N, L), 0.0)) + 0.4 * shine, 1.0);
}
