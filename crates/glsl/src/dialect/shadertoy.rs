//! Shadertoy's convention: the shader defines `mainImage`, and the site declares the rest.

use super::Unit;
use crate::Fullscreen;
use crate::spirv::SamplerKind;
use crate::token::{Token, nesting, text_at};
use rustc_hash::FxHashSet;

const UNIFORMS: [&str; 11] = [
    "vec3 iResolution",
    "float iTime",
    "float iGlobalTime",
    "float iTimeDelta",
    "float iFrameRate",
    "int iFrame",
    "vec4 iMouse",
    "vec4 iDate",
    "vec3 iChannelResolution[4]",
    "float iChannelTime[4]",
    "float iSampleRate",
];

/// The function that the shader has to define.
pub(crate) fn entry(fullscreen: &Fullscreen) -> &'static str {
    if fullscreen.draws_faces { "mainCubemap" } else { "mainImage" }
}

/// A `main` that calls [`entry`], on one line.
pub(crate) fn main(fullscreen: &Fullscreen) -> String {
    let call = match fullscreen.draws_faces {
        true => "mainCubemap(gl_FragColor, gl_FragCoord.xy, vec3(0.0), sl_direction());",
        false => "mainImage(gl_FragColor, gl_FragCoord.xy);",
    };
    let alpha = if fullscreen.is_opaque { "gl_FragColor.a = 1.0;" } else { "" };
    format!("void main() {{ gl_FragColor = vec4(0.0); {call} {alpha} }}")
}

/// The way from a cube's centre through the pixel: table 3.19 of the OpenGL 3.3 specification.
const DIRECTION: &str = " uniform int sl_Face; vec3 sl_direction() { vec2 p = 2.0 * gl_FragCoord.xy / iResolution.xy - 1.0; \
    vec3 faces[6] = vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y), vec3(p.x, -1, -p.y), \
    vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1)); return normalize(faces[sl_Face]); }";

const ASSERTS: &str = " void st_assert(bool holds) {} void st_assert(bool holds, int number) {}";

/// The names that are declared outside all brackets.
fn globals(tokens: &[Token]) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    let mut depth = 0;
    for [before, token] in tokens.array_windows() {
        depth += nesting(&before.text);
        if depth == 0 && (before.is_word() || before.text == ",") {
            names.insert(token.text.as_str());
        }
    }
    names
}

/// What the site declares, less what the shader declares itself.
pub(super) fn declarations(tokens: &[Token], fullscreen: &Fullscreen) -> String {
    let own = globals(tokens);
    let channel = |(kind, index): (&Option<SamplerKind>, usize)| {
        format!("{} iChannel{index}", kind.unwrap_or(SamplerKind::D2).glsl_name())
    };
    let mut text = String::new();
    for uniform in UNIFORMS.map(String::from).into_iter().chain(fullscreen.channels.iter().zip(0..).map(channel)) {
        if uniform.split([' ', '[']).nth(1).is_some_and(|name| !own.contains(name)) {
            text += &format!(" uniform {uniform};");
        }
    }
    for (name, definition) in [("sl_direction", DIRECTION), ("st_assert", ASSERTS)] {
        if !own.contains(name) && tokens.iter().any(|token| token.text == name) {
            text += definition;
        }
    }
    text
}

impl Unit {
    /// Makes a cube map of a channel that has nothing on it, if it is among a call's `arguments`. Pasted code does
    /// not say what its channels were.
    pub(super) fn retype_channel(&mut self, arguments: &[Token]) -> Option<()> {
        let is_argument = |name: &String| (0..arguments.len()).any(|index| text_at(arguments, index) == name);
        let name = self.unfed_channels.extract_if(.., |name| is_argument(name)).next()?;
        self.prelude = self.prelude.replace(&format!("sampler2D {name};"), &format!("samplerCube {name};"));
        Some(())
    }
}
