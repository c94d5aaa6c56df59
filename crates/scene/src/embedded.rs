//! The files inside the program: the lessons, and the shaders that scenes get by default.

use shadelab_base::{Error, Result, unknown};

/// The lessons' names, in the order that they are taught.
pub const LESSONS: [&str; 5] = ["pyramid", "basics", "lights", "normals", "disco"];

/// The folder that our own shaders seem to be in.
pub const LIBRARY: &str = "shadelab/";

macro_rules! files {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

/// The built-in lighting.
pub const LIGHTING: Files = files!("shaders": "lit.vert", "lit.frag", "lighting.glsl", "surface.glsl");

const OTHER_SHADERS: Files = files!("shaders": "plain.vert", "plain.frag", "fullscreen.vert");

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

pub fn library_file(name: &str) -> Result<&'static str> {
    // What a lesson's shaders include is there for any shader.
    let included = FILES.iter().copied().flatten().filter(|(name, _)| name.ends_with(".glsl"));
    find(LIGHTING.iter().chain(OTHER_SHADERS).chain(included), name)
}

pub fn lesson_file(name: &str) -> Result<&'static str> {
    find(FILES.iter().copied().flatten(), name)
}

/// The names and texts of a lesson's files, its scene first.
pub fn lesson_files(lesson: &str) -> Result<Files> {
    let index = LESSONS.iter().position(|name| name.eq_ignore_ascii_case(lesson));
    index.map(|index| FILES[index]).ok_or_else(|| Error::input(unknown("lesson", lesson, LESSONS)))
}
