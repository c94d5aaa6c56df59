//! Finds a student's files, and no others.

use crate::exercise::Exercise;
use shadelab_base::{Error, ErrorKind, Result, files, limits};
use shadelab_scene::{Substitute, Substitutes};
use std::path::{Path, PathBuf};

/// A folder is searched this deep, and for this many entries.
const DEEPEST: usize = 12;
const MOST_ENTRIES: usize = 50_000;

fn refused(message: String) -> Error {
    Error::new(ErrorKind::File, message)
}

/// The files that stand in for the teacher's: each found whatever its letter case or subfolder.
pub(crate) fn substitutes(exercise: &Exercise, folder: &Path) -> Result<Substitutes> {
    let real = folder
        .canonicalize()
        .ok()
        .filter(|real| real.is_dir())
        .ok_or_else(|| refused("this is not a folder".into()))?;
    let is_junk = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && matches!(entry.file_name().to_str(), Some(".git" | "__MACOSX"))
    };
    let entries = walkdir::WalkDir::new(folder)
        .max_depth(DEEPEST)
        .into_iter()
        .filter_entry(|entry| !is_junk(entry))
        .take(MOST_ENTRIES);
    let all =
        Vec::from_iter(entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path));
    let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase().replace('\\', "/"));
    let find = |(name, original): &(String, PathBuf)| {
        let wanted = lower(name.as_ref());
        // The one at the wanted path is best, and else the one nearest the top.
        let rank = |path: &PathBuf| (!lower(path).ends_with(&wanted), path.components().count());
        let mut found = Vec::from_iter(all.iter().filter(|path| {
            lower(path.file_name().unwrap_or_default().as_ref()).as_os_str() == wanted.file_name().unwrap_or_default()
        }));
        found.sort_by_key(|path| (rank(path), *path));
        let path = *found.first().ok_or_else(|| refused(format!("`{name}` is missing")))?;
        let read = |path: &Path| match path.canonicalize().is_ok_and(|path| path.starts_with(&real)) {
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
