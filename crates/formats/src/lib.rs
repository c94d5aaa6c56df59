//! Scene files. Each reader yields an ordinary [`Scene`], and a changed scene is written back into the text that it
//! came from.

mod around_model;
mod copy;
mod glib;
mod lone_shader;
mod shadertoy;
mod toml_scene;
mod write;

pub use copy::{converted_files, lesson_files};
pub use write::files_to_save;

use shadelab_base::{Error, ErrorKind, Place, Result, files, limits, nearest, unknown};
use shadelab_scene::{Format, LESSONS, Origin, Scene, embedded};
use std::path::Path;

/// Reads a lesson by its name, or a file by its extension. `FILE.json#NAME` is one of an export's shaders.
pub fn open(input: impl AsRef<Path>) -> Result<Scene> {
    let path = input.as_ref();
    let name = path.to_string_lossy();
    if let Some(lesson) = LESSONS.iter().find(|lesson| lesson.eq_ignore_ascii_case(&name)) {
        let file = format!("{lesson}.toml");
        return toml_scene::read(Origin::new(Format::Lesson, file.as_ref(), embedded::lesson_file(&file)?));
    }
    if let Some((file, part)) = shadelab_shadertoy::split_name(&name).filter(|_| !path.exists()) {
        return shadertoy::read(file.as_ref(), Some(part));
    }
    match files::extension(path).as_str() {
        "json" => shadertoy::read(path, None),
        extension if lone_shader::EXTENSIONS.contains(&extension) => lone_shader::read(path),
        "toml" | "glib" => parse(&files::text(&files::read(path, limits::SCENE_BYTES)?), path),
        extension if shadelab_models::EXTENSIONS.contains(&extension) => {
            Ok(around_model::scene(Origin::new(Format::Model, path, "")))
        }
        "" if !path.exists() || nearest(&name, LESSONS).is_some() => {
            Err(Error::input(unknown("lesson", &name, LESSONS)))
        }
        _ => {
            let models = shadelab_models::EXTENSIONS.join(", .");
            let message = format!(
                "a scene ends in .toml or .glib, a lone shader in .frag, .fs, .glsl or .json, and a model in .{models}"
            );
            Err(Error::new(ErrorKind::File, message).at(Place::file(name)))
        }
    }
}

/// Reads the text of a scene that is, or would be, the file at `path`.
pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Scene> {
    let path = path.as_ref();
    if files::extension(path) == "glib" {
        glib::read(Origin::new(Format::Glib, path, text))
    } else {
        toml_scene::read(Origin::new(Format::Toml, path, text))
    }
}
