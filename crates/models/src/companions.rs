//! Finding the files that a model names. Exporters write paths as they were on the author's disk, so a path
//! that leads nowhere is tried again without its leading folders.

use shadelab_base::files;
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
