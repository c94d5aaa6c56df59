//! The files inside the program: the lessons, and the shaders that scenes get by default.

use shadelab_base::{Error, Result, unknown};

/// The lessons' names, in the order that they are taught.
pub const LESSONS: [&str; 5] = ["pyramid", "basics", "lights", "normals", "disco"];

/// The folder that our own shaders seem to be in.
pub(crate) const LIBRARY: &str = "shadelab/";

macro_rules! files {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

const SHADERS: Files =
    files!("shaders": "lit.vert", "lit.frag", "lighting.glsl", "surface.glsl", "plain.vert", "plain.frag");

/// Each lesson's scene, and then what it needs.
const FILES: [Files; 5] = [
    files!("lessons": "pyramid.toml"),
    files!("lessons": "basics.toml"),
    files!("lessons": "lights.toml"),
    files!("lessons": "normals.toml", "knot.obj"),
    files!("lessons": "disco.toml", "disco.vert", "disco.frag", "mirror-ball.glsl"),
];

fn find(
    files: impl Iterator<Item = &'static (&'static str, &'static str)> + Clone,
    name: &str,
) -> Result<&'static str> {
    let missing = || Error::input(unknown("built-in file", name, files.clone().map(|file| file.0)));
    files.clone().find(|file| file.0.eq_ignore_ascii_case(name)).map(|file| file.1).ok_or_else(missing)
}

pub(crate) fn library_file(name: &str) -> Result<&'static str> {
    // What a lesson's shaders include is there for any shader.
    let included = FILES.iter().copied().flatten().filter(|(name, _)| name.ends_with(".glsl"));
    find(SHADERS.iter().chain(included), name)
}

pub(crate) fn lesson_file(name: &str) -> Result<&'static str> {
    find(FILES.iter().copied().flatten(), name)
}

/// The names and texts of a lesson's files, its scene first. With `shaders`, the built-in lighting is
/// among them, and the scene's objects use that copy.
pub fn lesson_files(lesson: &str, shaders: bool) -> Result<Vec<(String, String)>> {
    let index = LESSONS
        .iter()
        .position(|name| name.eq_ignore_ascii_case(lesson))
        .ok_or_else(|| Error::input(unknown("lesson", lesson, LESSONS)))?;
    let lighting = SHADERS.iter().filter(|(name, _)| shaders && !name.starts_with("plain"));
    let mut files =
        Vec::from_iter(FILES[index].iter().chain(lighting).map(|&(name, text)| (name.to_owned(), text.to_owned())));
    if shaders {
        let mut scene: toml_edit::DocumentMut = files[0].1.parse().expect("a lesson is valid TOML");
        for object in scene["object"].as_array_of_tables_mut().expect("a lesson has objects").iter_mut() {
            object.entry("shader").or_insert(toml_edit::value(toml_edit::InlineTable::from_iter([
                ("vertex", "lit.vert"),
                ("fragment", "lit.frag"),
            ])));
        }
        files[0].1 = scene.to_string();
    }
    Ok(files)
}
