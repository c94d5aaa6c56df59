//! Finds a student's files, and no others.

use crate::exercise::Exercise;
use shadelab_assets::{Substitute, Substitutes};
use shadelab_base::{Error, ErrorKind, Result, files, limits};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A folder is searched this deep, and for this many entries.
const DEEPEST: usize = 12;
const MOST_ENTRIES: usize = 50_000;

fn refused(message: String) -> Error {
    Error::new(ErrorKind::File, message)
}

/// A path as it is matched: in lower case, and with either slash.
pub(crate) fn plain(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().replace('\\', "/").into()
}

/// Whether a folder is one that a tool left, and no student's work.
pub(crate) fn is_junk(name: &OsStr) -> bool {
    name == ".git" || name == "__MACOSX"
}

/// The files in a folder and its subfolders. If the exercise is among those, its solution is nobody's answer.
pub(crate) fn files_in(folder: &Path, exercise: &Exercise) -> Vec<PathBuf> {
    let is_passed_over = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (is_junk(entry.file_name()) || files::is_same(entry.path(), exercise.folder()))
    };
    let entries = WalkDir::new(folder).max_depth(DEEPEST).into_iter().filter_entry(|entry| !is_passed_over(entry));
    let found = entries.take(MOST_ENTRIES).flatten().filter(|entry| !entry.file_type().is_dir());
    found.map(walkdir::DirEntry::into_path).collect()
}

/// The files that stand in for the teacher's: each found whatever its letter case or subfolder.
pub(crate) fn substitutes(exercise: &Exercise, folder: &Path) -> Result<Substitutes> {
    let real = files::real(folder).ok_or_else(|| refused("its folder is gone".into()))?;
    let all = files_in(folder, exercise);
    let find = |(name, original): &(String, PathBuf)| {
        let wanted = plain(name.as_ref());
        // The one at the wanted path is best, and else the one nearest the top.
        let rank = |path: &PathBuf| (!plain(path).ends_with(&wanted), path.components().count());
        let mut found = Vec::from_iter(all.iter().filter(|path| plain(path).file_name() == wanted.file_name()));
        found.sort_by_key(|path| (rank(path), *path));
        let path = *found.first().ok_or_else(|| refused(format!("`{name}` is missing")))?;
        let read = |path: &Path| match files::real(path).is_some_and(|path| path.starts_with(&real)) {
            true => files::read(path, limits::SHADER_BYTES),
            false => Err(refused(format!("`{name}` is a link to a file outside the submission"))),
        };
        let bytes = read(path)?;
        if let Some(other) =
            found[1..].iter().find(|other| rank(other) == rank(path) && read(other).ok().as_ref() != Some(&bytes))
        {
            return Err(refused(format!("both `{}` and `{}` could be `{name}`", path.display(), other.display())));
        }
        Ok(Substitute { original: original.clone(), path: path.clone(), text: files::text(&bytes).into() })
    };
    Ok(Substitutes {
        files: exercise.submit.get_ref().iter().map(find).collect::<Result<_>>()?,
        confined_to: Some(real),
    })
}
