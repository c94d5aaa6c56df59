//! The files that `shadelab new` writes.

use crate::write::{afresh, move_names};
use shadelab_base::{Result, files, limits};
use shadelab_scene::{Anchor, Scene, embedded};
use shadelab_shadertoy::Tab;
use std::collections::{BTreeMap, BTreeSet};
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

/// Gives each pass whose code is inside Shadertoy's JSON a file of its own. Returns those files' names and texts.
fn unpack_passes(scene: &mut Scene) -> Result<BTreeMap<String, String>> {
    let home = scene.origin.folder().to_owned();
    let mut unpacked = BTreeMap::new();
    for name in scene.passes.iter_mut().flat_map(|pass| [&mut pass.fullscreen, &mut pass.common]).flatten() {
        let Some((file, part)) = shadelab_shadertoy::split_name(name) else { continue };
        let bytes = files::read(&files::locate(&home, file), limits::SCENE_BYTES)?;
        let pass = shadelab_shadertoy::Pass::named(&files::text(&bytes), file, part)?;
        let extension = if pass.tab == Tab::Common { "glsl" } else { "frag" };
        *name = format!("{}.{extension}", pass.tab.word().to_lowercase().replace(' ', "-"));
        unpacked.insert(name.clone(), pass.code);
    }
    Ok(unpacked)
}

/// A scene as TOML in `folder`, and then copies of the files that it `needs`. If some of those lie outside its own
/// folder, it names them all where they are.
pub fn converted_files(scene: &Scene, needs: &BTreeSet<PathBuf>, folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let home = scene.origin.folder();
    let mut converted = scene.clone();
    // A lone shader is both the scene and one of its files.
    let names_itself =
        converted.file_names_mut().iter().any(|name| files::is_same(&home.join(&**name), &scene.origin.path));
    let is_needed = |path: &&PathBuf| path.is_file() && (names_itself || !files::is_same(path, &scene.origin.path));
    let needs = Vec::from_iter(needs.iter().filter(is_needed));
    let mut copied = BTreeSet::from_iter(needs.iter().filter_map(|path| inside(home, path)));
    let mut unpacked = BTreeMap::new();
    if needs.iter().all(|path| inside(home, path).is_some()) {
        unpacked = unpack_passes(&mut converted)?;
    } else {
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
    all.extend(unpacked.into_iter().map(|(name, code)| (folder.join(name), code.into_bytes())));
    for path in copied.iter().filter(|path| !files::is_same(&home.join(path), &folder.join(path))) {
        all.push((folder.join(path), files::read(&home.join(path), limits::FILE_BYTES)?));
    }
    Ok(all)
}
