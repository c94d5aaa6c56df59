//! Saves the scene that is on screen, without ever overwriting other work unasked.

use super::Lab;
use shadelab_base::outputs::Outputs;
use shadelab_base::{Error, Result, files, limits};
use shadelab_frame::PictureFile;
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq)]
pub(crate) enum Saved {
    Done,
    /// Nothing was written, because this would be lost.
    WouldOverwrite(String),
}

/// Those of `STEM.EXTENSION`, `STEM-2.EXTENSION` and so on that are not there yet.
fn unused(folder: &Path, stem: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
    let name =
        move |count| if count == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{count}.{extension}") };
    (1..).map(move |count| folder.join(name(count))).filter(|path| path.symlink_metadata().is_err())
}

impl Lab {
    /// The scene's own file. A lesson and a model have none to save into.
    pub fn own_file(&self) -> Option<&Path> {
        self.base.origin.format.is_editable().then_some(&self.base.origin.path)
    }

    /// A name to offer for a new file.
    pub fn new_file(&self) -> PathBuf {
        let origin = &self.base.origin;
        unused(origin.folder(), &origin.stem(), origin.format.extension()).next().expect("some name is free")
    }

    /// A new file in the current folder, under a name that the scene has no use for.
    pub fn new_screenshot(&self) -> Result<PictureFile> {
        let mut outputs = Outputs::sparing(&self.named_files);
        let stem = self.base.origin.stem();
        let path = unused(Path::new(""), &stem, "png").find(|path| outputs.is_free(path)).expect("some name is free");
        PictureFile::claim(&mut outputs, &path)
    }

    /// What writing `text` to `file` would lose.
    fn loss(&self, file: &Path, text: &str) -> Option<String> {
        let is_own = self.own_file().is_some_and(|own| files::is_same(own, file));
        let expected = if is_own { &self.base.origin.text } else { text };
        let bytes = files::read(file, limits::SCENE_BYTES);
        if !file.exists() || bytes.is_ok_and(|bytes| files::text(&bytes) == expected) {
            return None;
        }
        let state = if is_own { "has been edited since it was last loaded" } else { "exists already" };
        Some(format!("{} {state}.", file.display()))
    }

    /// Saves the user's changes. Only with `overwrite` does other work give way.
    pub fn save(&mut self, path: &Path, overwrite: bool) -> Result<Saved> {
        // The window's size and the moment on screen are not changes to the scene.
        let mut scene = self.scene.clone();
        scene.settings.size = self.base.settings.size;
        scene.settings.time = self.base.settings.time;
        let contents = shadelab_formats::files_to_save(&scene, &self.base, path)?;
        let (_, text) = &contents[0];
        let saved = shadelab_formats::parse(text, path)
            .map_err(|error| Error::input(format!("nothing was saved, since it would not open again: {error}")))?;
        let own = self.own_file();
        let mut outputs = Outputs::sparing(self.named_files.iter().filter(|file| Some(file.as_path()) != own));
        let claimed = contents.iter().map(|(file, _)| outputs.claim(file)).collect::<Result<Vec<_>>>()?;
        if let Some(loss) = contents.iter().find_map(|(file, text)| self.loss(file, text)).filter(|_| !overwrite) {
            return Ok(Saved::WouldOverwrite(loss));
        }
        // The scene comes last, so that it never names a file that is not there yet.
        for (output, (_, text)) in claimed.iter().zip(&contents).skip(1) {
            output.write(text.as_bytes())?;
        }
        let original = own.and_then(|own| files::read(own, limits::SCENE_BYTES).ok()).unwrap_or_default();
        claimed[0].write(&files::encoded_like(&original, text))?;
        self.base = saved;
        self.given.clear();
        self.edits.clear();
        self.replay_at_this_time();
        Ok(Saved::Done)
    }
}
