//! Writes a changed scene back into the text that it came from, touching only what changed.

mod document;
mod layout;
mod patch;

use crate::{Format, Scene, embedded, glib};
use shadelab_base::{Error, Result, files};
use std::path::{Path, PathBuf};

impl Scene {
    /// The files to write for this scene to be at `path`: it first, then what a lesson needs beside it.
    /// `base` is the scene as it was read, before any change.
    pub fn files_to_save(&self, base: &Self, path: &Path) -> Result<Vec<(PathBuf, String)>> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let real = |folder| files::real(folder).ok_or_else(|| files::failed("write", path, "there is no such folder"));
        let from = real(self.origin.folder())?;
        let to = real(folder)?;
        if self.origin.format == Format::Glib {
            if files::extension(path) != "glib" || from != to {
                return Err(Error::input("a GLIB scene is saved as a .glib file in its own folder"));
            }
            return Ok(vec![(path.to_owned(), glib::write(self, base)?)]);
        }
        if files::extension(path) != "toml" {
            return Err(Error::input("a scene's name has to end in .toml"));
        }
        let mut scene = self.clone();
        let mut beside = Vec::new();
        if self.origin.format == Format::Lesson {
            let needed = embedded::lesson_files(&self.origin.stem(), false)?.into_iter().skip(1);
            beside.extend(needed.map(|(name, text)| (folder.join(name), text)));
        } else if from != to {
            scene.move_names(&from, &to);
        }
        Ok([(path.to_owned(), document::text(&scene, base))].into_iter().chain(beside).collect())
    }

    /// Makes the names that are relative to the folder `from` lead to the same files from the folder `to`.
    fn move_names(&mut self, from: &Path, to: &Path) {
        let way_back = pathdiff::diff_paths(from, to).unwrap_or_else(|| from.to_owned());
        for name in self.file_names_mut() {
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
}
