//! Writes a changed scene back into the text that it came from, touching only what changed.

mod afresh;
mod document;
mod layout;
mod patch;

pub(crate) use afresh::afresh;

use crate::glib;
use shadelab_base::{Error, Result, files};
use shadelab_scene::{Format, Scene, embedded};
use std::path::{Path, PathBuf};

/// The files to write for a scene to be at `path`: it first, then what a lesson needs beside it.
/// `base` is the scene as it was read, before any change.
pub fn files_to_save(scene: &Scene, base: &Scene, path: &Path) -> Result<Vec<(PathBuf, String)>> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let real = |folder| files::real(folder).ok_or_else(|| files::failed("write", path, "there is no such folder"));
    let from = real(scene.origin.folder())?;
    let to = real(folder)?;
    if scene.origin.format == Format::Glib {
        if files::extension(path) != "glib" || from != to {
            return Err(Error::input("a GLIB scene is saved as a .glib file in its own folder"));
        }
        return Ok(vec![(path.to_owned(), glib::write(scene, base)?)]);
    }
    if files::extension(path) != "toml" {
        return Err(Error::input("a scene's name has to end in .toml"));
    }
    let mut scene = scene.clone();
    let mut beside = Vec::new();
    if scene.origin.format == Format::Lesson {
        let needed = &embedded::lesson_files(&scene.origin.stem())?[1..];
        beside.extend(needed.iter().map(|&(name, text)| (folder.join(name), text.to_owned())));
    } else if from != to {
        move_names(&mut scene, &from, &to);
    }
    let text = if matches!(scene.origin.format, Format::Model | Format::Shader) {
        afresh(&scene)
    } else {
        document::text(&scene, base)
    };
    Ok([(path.to_owned(), text)].into_iter().chain(beside).collect())
}

/// Makes the names that are relative to the folder `from` lead to the same files from the folder `to`.
pub(crate) fn move_names(scene: &mut Scene, from: &Path, to: &Path) {
    let way_back = pathdiff::diff_paths(from, to).unwrap_or_else(|| from.to_owned());
    for name in scene.file_names_mut() {
        if !name.starts_with(embedded::LIBRARY) && Path::new(name).is_relative() {
            // A scene that was kept above its new folder needs no way out and in again.
            let path = files::locate(from, name);
            let folder = path.parent().and_then(files::real).filter(|_| name.contains(".."));
            let path =
                folder.zip(path.file_name()).map_or_else(|| from.join(&*name), |(folder, file)| folder.join(file));
            let direct = pathdiff::diff_paths(path, to);
            *name = direct.unwrap_or_else(|| way_back.join(&*name)).to_string_lossy().replace('\\', "/");
        }
    }
}
