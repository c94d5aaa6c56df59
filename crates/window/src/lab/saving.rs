//! Saves the scene that is on screen, without ever overwriting other work unasked.

use super::Lab;
use shadelab_base::{Error, Result, files, limits};
use shadelab_scene::{Format, Scene};
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq)]
pub(crate) enum Saved {
    Done,
    /// Nothing was written, because this would be lost.
    WouldOverwrite(String),
}

fn on_disk(path: &Path) -> Option<String> {
    files::read(path, limits::SCENE_BYTES).ok().map(|bytes| files::text(&bytes).into_owned())
}

/// The first of `STEM.EXTENSION`, `STEM-2.EXTENSION` and so on that is not there yet.
fn unused(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let name = |count| if count == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{count}.{extension}") };
    (1..)
        .map(|count| folder.join(name(count)))
        .find(|path| path.symlink_metadata().is_err())
        .expect("some name is free")
}

impl Lab {
    /// The scene's own file. A lesson and a model have none to save into.
    pub fn own_file(&self) -> Option<&Path> {
        matches!(self.base.origin.format, Format::Toml | Format::Glib).then_some(&self.base.origin.path)
    }

    /// A name to offer for a new file.
    pub fn new_file(&self) -> PathBuf {
        let origin = &self.base.origin;
        unused(origin.folder(), &origin.stem(), if origin.format == Format::Glib { "glib" } else { "toml" })
    }

    pub fn new_screenshot(&self) -> PathBuf {
        unused(Path::new(""), &self.base.origin.stem(), "png")
    }

    /// Saves the scene at the size of the picture on screen. Only with `overwrite` does other work give way.
    pub fn save(&mut self, path: &Path, size: [u32; 2], overwrite: bool) -> Result<Saved> {
        let mut scene = self.scene.clone();
        scene.settings.size = size;
        let contents = scene.files_to_save(&self.base, path)?;
        let is_own = self.own_file().is_some_and(|own| own.canonicalize().ok() == path.canonicalize().ok());
        let loss =
            |(file, text): &(PathBuf, String)| match (file.exists().then(|| on_disk(file)), is_own && file == path) {
                (None, _) => None,
                (Some(old), true) if old.as_deref() != Some(&self.base.origin.text) => {
                    Some(format!("{} has been edited since it was last loaded.", file.display()))
                }
                (Some(_), true) => self
                    .contested
                    .first()
                    .map(|setting| format!("`{setting}` has been changed both here and in {}.", file.display())),
                (Some(old), false) => {
                    (old.as_ref() != Some(text)).then(|| format!("{} exists already.", file.display()))
                }
            };
        if let Some(loss) = contents.iter().find_map(loss).filter(|_| !overwrite) {
            return Ok(Saved::WouldOverwrite(loss));
        }
        let saved = Scene::parse(&contents[0].1, path)
            .map_err(|error| Error::input(format!("nothing was saved, since it would not open again: {error}")))?;
        contents.iter().rev().try_for_each(|(file, text)| files::write(file, text.as_bytes()))?;
        *self =
            Self { paused: self.paused, view: self.view, revision: self.revision + 1, ..Self::new(saved, Vec::new()) };
        Ok(Saved::Done)
    }
}
