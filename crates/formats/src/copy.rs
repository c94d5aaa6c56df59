//! The files that `shadelab new` writes.

use crate::write::{afresh, move_names};
use shadelab_base::{Result, files, limits};
use shadelab_scene::{Anchor, Scene, embedded};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

/// The names and texts of a lesson's files, its scene first. With `shaders`, the built-in lighting is
/// among them, and the scene's objects use that copy.
pub fn lesson_files(lesson: &str, shaders: bool) -> Result<Vec<(String, String)>> {
    let all = embedded::lesson_files(lesson)?.iter().chain(embedded::LIGHTING.iter().filter(|_| shaders));
    let mut files = Vec::from_iter(all.map(|&(name, text)| (name.to_owned(), text.to_owned())));
    if shaders {
        let mut scene: toml_edit::DocumentMut = files[0].1.parse().expect("a lesson is valid TOML");
        for object in scene["object"].as_array_of_tables_mut().expect("a lesson has objects").iter_mut() {
            let copy = toml_edit::InlineTable::from_iter([("vertex", "lit.vert"), ("fragment", "lit.frag")]);
            object.entry("shader").or_insert(toml_edit::value(copy));
        }
        files[0].1 = scene.to_string();
    }
    Ok(files)
}

/// A path from `folder`, if it never leaves it.
fn inside(folder: &Path, path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.strip_prefix(folder).ok()?.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// A scene as TOML in `folder`, and then copies of the files that it `needs`. If some of those lie outside its own
/// folder, it names them all where they are.
pub fn converted_files(scene: &Scene, needs: &BTreeSet<PathBuf>, folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let home = scene.origin.folder();
    let is_needed = |path: &&PathBuf| path.is_file() && !files::is_same(path, &scene.origin.path);
    let needs = Vec::from_iter(needs.iter().filter(is_needed));
    let mut converted = scene.clone();
    let mut copied = BTreeSet::from_iter(needs.iter().filter_map(|path| inside(home, path)));
    if needs.iter().any(|path| inside(home, path).is_none()) {
        move_names(&mut converted, &files::resolved(home), &files::resolved(folder));
        // Noise is found by its place beside the scene, not by a name.
        copied.retain(|path| files::extension(path) == "tex" && path.to_string_lossy().starts_with("noise"));
    }
    let camera = &mut converted.settings.camera;
    let is_idle = |anchor: &mut Anchor| {
        [camera.position, camera.target, camera.up.or(Some(glam::Vec3::Y))]
            == [anchor.position, anchor.target, anchor.up].map(Some)
    };
    camera.anchor.take_if(is_idle);
    let mut all = vec![(folder.join(format!("{}.toml", scene.origin.stem())), afresh(&converted).into_bytes())];
    for path in copied.iter().filter(|path| !files::is_same(&home.join(path), &folder.join(path))) {
        all.push((folder.join(path), files::read(&home.join(path), limits::FILE_BYTES)?));
    }
    Ok(all)
}
