//! Draws small scenes of passes on both back ends, and checks what a target holds.

use crate::common::{Folder, backends};
use shadelab::{Renderer, Scene};

/// Passes positions through as clip coordinates.
pub const CLIP: &str = "in vec4 position; void main() { gl_Position = position; }";
pub const PAINT: &str = "uniform vec4 paint; out vec4 color; void main() { color = paint; }";

/// It fails at its end, with all that went wrong.
pub struct Rig {
    pub folder: Folder,
    pub renderers: Vec<Renderer>,
    pub tolerance: f32,
    faults: Vec<String>,
}

/// An object that covers the picture at a depth from 0 to 1, with more keys.
pub fn sheet(depth: f32, keys: &str) -> String {
    let z = 2.0 * depth - 1.0;
    format!(
        "[[object]]\nmesh.position = [[-1, -1, {z}], [3, -1, {z}], [-1, 3, {z}]]\n\
         shader = {{ vertex = 'clip.vert', fragment = 'paint.frag' }}\n{keys}\n"
    )
}

impl Rig {
    pub fn new() -> Self {
        let folder = Folder::with(&[("clip.vert", CLIP), ("paint.frag", PAINT)]);
        Self { folder, renderers: backends(), tolerance: 1e-5, faults: Vec::new() }
    }

    /// Writes a fragment shader whose `color` is an expression, which may use `uv` and the whole `pixel`.
    pub fn shader(&self, name: &str, declarations: &str, color: &str) {
        let main = format!("void main() {{ ivec2 pixel = ivec2(gl_FragCoord.xy); color = vec4({color}); }}");
        self.folder.write(name, format!("#version 410 core\nin vec2 uv; out vec4 color;\n{declarations}\n{main}"));
    }

    /// A scene of 4x4 pixels with one sample.
    pub fn scene(&self, text: &str) -> shadelab::Result<Scene> {
        Scene::from_toml(&format!("size = [4, 4]\nsamples = 1\n{text}"), self.folder.path(""))
    }

    /// `expected` takes a texel from the bottom left, with faces and layers side by side.
    pub fn check(&mut self, what: &str, text: &str, target: &str, expected: impl Fn(u32, u32) -> [f32; 4]) {
        let mut scene = self.scene(text).unwrap_or_else(|error| panic!("{what}: {error}"));
        for renderer in &mut self.renderers {
            let time = scene.time();
            let fault = match renderer.floats_at(&mut scene, time, target) {
                Err(error) => Some(error.to_string()),
                Ok(floats) => floats.pixels.iter().zip(0..).find_map(|(drawn, index)| {
                    let [width, height] = floats.size;
                    let [x, y] = [index % width, height - 1 - index / width];
                    let wanted = expected(x, y);
                    let is_near =
                        drawn.iter().zip(wanted).all(|(drawn, wanted)| (drawn - wanted).abs() <= self.tolerance);
                    (!is_near).then(|| format!("texel {x},{y} is {drawn:?}, not {wanted:?}"))
                }),
            };
            self.faults.extend(fault.map(|fault| format!("{what}, on {}: {fault}", renderer.device())));
        }
    }

    /// Checks an expression of a full-screen pass into floats, after the tables in `before`.
    pub fn reads(&mut self, before: &str, declarations: &str, color: &str, expected: impl Fn(u32, u32) -> [f32; 4]) {
        self.shader("read.frag", declarations, color);
        let last = "[target.out]\nformat = 'rgba32f'\n[[pass]]\ncolor = 'out'\nfullscreen = 'read.frag'";
        self.check(color, &format!("{before}\n{last}"), "out", expected);
    }

    /// Checks that a scene is refused with these words, at the line that has `blamed`.
    #[track_caller]
    pub fn refuses(&mut self, text: &str, words: &str, blamed: &str) {
        let error = self.scene(text).and_then(|mut scene| self.renderers[0].render(&mut scene)).unwrap_err();
        let is_right =
            error.message().contains(words) && error.place().is_some_and(|place| place.text.contains(blamed));
        self.faults.extend((!is_right).then(|| format!("expected `{words}` at `{blamed}`, but got: {error}")));
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        assert!(self.faults.is_empty() || std::thread::panicking(), "\n{}", self.faults.join("\n"));
    }
}
