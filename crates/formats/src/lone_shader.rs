//! The scene that a lone fragment shader is shown in.

use shadelab_base::{Result, files, limits};
use shadelab_scene::{Format, Origin, Pass, Scene, Settings};
use std::path::Path;

pub const EXTENSIONS: [&str; 3] = ["frag", "fs", "glsl"];

/// A scene for full-screen passes, which has none yet.
pub(crate) fn blank(origin: Origin, title: String) -> Scene {
    Scene {
        settings: Settings { title, size: [800, 450], samples: 1, ..Settings::default() },
        origin,
        ..Scene::default()
    }
}

pub(crate) fn read(path: &Path) -> Result<Scene> {
    files::read(path, limits::SHADER_BYTES)?;
    let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut scene = blank(Origin::new(Format::Shader, path, ""), file.clone());
    scene.passes.push(Pass { name: Some("Image".into()), fullscreen: Some(file), ..Pass::default() });
    Ok(scene)
}
