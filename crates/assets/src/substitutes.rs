//! Shader files that stand in for a scene's own, as a student's do for the teacher's.

use shadelab_base::{Error, ErrorKind, Result, files};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Substitute {
    /// The scene's file.
    pub original: PathBuf,
    /// The file that is read in its place, and that file's text.
    pub path: PathBuf,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Default)]
pub struct Substitutes {
    pub files: Vec<Substitute>,
    /// If they are not trusted, the only folder that they may include from, with its links resolved.
    pub confined_to: Option<PathBuf>,
}

impl Substitutes {
    pub(crate) fn standing_in_for(&self, path: &Path) -> Option<&Substitute> {
        self.files.iter().find(|file| files::is_same(&file.original, path))
    }

    /// The file that an untrusted one at `from` may include as `name`. A file outside its folder gets the
    /// same answer as one that is not there, so that nothing can be learnt of either.
    pub(crate) fn confine(&self, from: &Path, name: &str) -> Result<PathBuf> {
        let path = files::locate(from.parent().unwrap_or(from), name);
        let is_inside = files::real(&path)
            .is_some_and(|real| self.confined_to.as_ref().is_some_and(|folder| real.starts_with(folder)));
        if is_inside {
            Ok(path)
        } else {
            Err(Error::new(ErrorKind::File, format!("`{name}` is not a file inside the submission")))
        }
    }
}
