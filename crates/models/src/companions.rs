//! Finding the files that a model names. Exporters write paths as they were on the author's disk, so a path
//! that leads nowhere is tried again without its leading folders.

use crate::{Model, Picture};
use shadelab_base::{Error, Place, files};
use std::path::{Path, PathBuf};

/// How many of a path's last components are tried on their own.
const LONGEST_TAIL: usize = 3;

/// Where the file `name` is, as named by the file at `owner`. If it is nowhere, the path is the one as written.
pub fn find(owner: &Path, name: &str) -> PathBuf {
    let folder = owner.parent().unwrap_or(Path::new(""));
    let written = files::locate(folder, name);
    if written.is_file() {
        return written;
    }
    let cuts: Vec<usize> = name.rmatch_indices(['/', '\\']).take(LONGEST_TAIL).map(|(at, _)| at + 1).collect();
    let mut tails = cuts.iter().rev().map(|&cut| files::locate(folder, &name[cut..]));
    tails.find(|path| path.is_file()).unwrap_or(written)
}

/// The picture that `owner` names at `place`, or a warning if there is none.
pub fn picture(owner: &Path, name: &str, model: &mut Model, place: impl FnOnce() -> Place) -> Option<Picture> {
    let path = find(owner, name);
    if path.is_file() {
        return Some(Picture::File(path));
    }
    model.warn(|| missing(files::failed("read", &path, "there is no such file"), NO_TEXTURE, place()));
    None
}

/// The consequence of a picture that cannot be had.
pub const NO_TEXTURE: &str = "the texture is left out";

/// The warning for a file that cannot be read, placed at the line that names it.
pub fn missing(error: Error, consequence: &str, place: Place) -> Error {
    Error::new(error.kind(), format!("{}; {consequence}", error.message())).at(place)
}
