//! Finds and reads the files that a scene names.

use shadelab_base::limits::Limit;
use shadelab_base::{Error, Result, files};
use shadelab_scene::{Format, Origin, embedded};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// Reads the files of one scene, and notes which.
pub(crate) struct Reader<'a> {
    pub origin: &'a Origin,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Error>,
}

impl Reader<'_> {
    pub fn locate(&self, name: &str) -> PathBuf {
        if self.origin.format == Format::Lesson && embedded::lesson_file(name).is_ok() {
            name.into()
        } else {
            files::locate(self.origin.folder(), name)
        }
    }

    pub fn read(&mut self, path: &Path, limit: Limit) -> Result<Cow<'static, [u8]>> {
        if let (Format::Lesson, Ok(text)) = (self.origin.format, embedded::lesson_file(&path.to_string_lossy())) {
            return Ok(text.as_bytes().into());
        }
        self.files.push(path.to_owned());
        files::read(path, limit).map(Cow::Owned)
    }
}
