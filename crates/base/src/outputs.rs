//! Writing files without losing any.
//!
//! The only way to write a file is an [`Output`], and the only way to get one is to claim its path from
//! [`Outputs`], which knows the files that the inputs name. A command makes its claims before it starts work.

use crate::files::{failed, real};
use crate::{Error, ErrorKind, Result};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use tempfile::NamedTempFile;

/// Held for reading while a temporary file, or only a part of a set of files, exists.
static UNFINISHED: RwLock<()> = RwLock::new(());

/// Ends the process once the files that are being written are whole.
pub fn exit_between_writes(status: i32) -> ! {
    let _no_more = UNFINISHED.write();
    std::process::exit(status)
}

/// The error for a failed write. The cause's own text would name our temporary file.
fn write_failed(path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => failed("write", path, "there is no such folder"),
        kind => failed("write", path, kind),
    }
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(Path::new("")).join(".")
}

/// Where a write to `path` would land: behind any links, even one whose file is not there yet.
fn destination(path: &Path) -> PathBuf {
    real(path).unwrap_or_else(|| {
        let path = fs::read_link(path).map_or_else(|_| path.to_owned(), |target| folder_of(path).join(target));
        real(&folder_of(&path)).map_or_else(|| path.clone(), |folder| folder.join(path.file_name().unwrap_or_default()))
    })
}

/// What two names of one file have in common. Letter case is left out, because scenes find their files in any,
/// and so do Windows and macOS.
fn identity(destination: &Path) -> String {
    destination.to_string_lossy().to_lowercase()
}

#[derive(Clone, Copy)]
enum Taken {
    Input,
    Output,
}

/// The files that one command may not write, and those that it will.
#[derive(Default)]
pub struct Outputs {
    taken: HashMap<String, Taken>,
    writable_folders: HashSet<PathBuf>,
}

impl Outputs {
    /// `inputs` are all the files that the command's inputs name, whether or not they exist or get read.
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let taken = inputs.into_iter().map(|input| (identity(&destination(input.as_ref())), Taken::Input));
        Self { taken: taken.collect(), writable_folders: HashSet::new() }
    }

    /// Whether `path` is neither an input nor an output.
    pub fn is_free(&self, path: &Path) -> bool {
        !self.taken.contains_key(&identity(&destination(path)))
    }

    /// Checks that `path` can be written, and is neither an input nor another output.
    pub fn claim(&mut self, path: &Path) -> Result<Output> {
        let refuse = |why: &str| Err(failed("write", path, why));
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            return Ok(Output { path: path.to_owned(), replaces: None });
        }
        let destination = destination(path);
        match (self.taken.get(&identity(&destination)), existing) {
            (Some(Taken::Input), _) => return refuse("the input names that file; choose another name"),
            (Some(Taken::Output), _) => return refuse("another output has that name"),
            (None, Some(metadata)) if metadata.is_dir() => return refuse("it is a folder"),
            (None, Some(metadata)) if metadata.permissions().readonly() => return refuse("it is read-only"),
            (None, _) => {}
        }
        if let Err(cause) = fs::symlink_metadata(path)
            && cause.kind() != io::ErrorKind::NotFound
        {
            return Err(write_failed(path, &cause));
        }
        let folder = folder_of(&destination);
        if !self.writable_folders.contains(&folder) {
            tempfile::tempfile_in(&folder).map_err(|cause| write_failed(path, &cause))?;
            self.writable_folders.insert(folder);
        }
        self.taken.insert(identity(&destination), Taken::Output);
        Ok(Output { path: path.to_owned(), replaces: Some(destination) })
    }
}

/// A path that may be written.
pub struct Output {
    path: PathBuf,
    /// None for a device or a pipe, which must be written to and not replaced.
    replaces: Option<PathBuf>,
}

impl Output {
    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file without a name to prepare the contents in, so that not even a killed run leaves anything behind.
    pub fn scratch(&self) -> Result<fs::File> {
        let folder = self.replaces.as_deref().map_or_else(std::env::temp_dir, folder_of);
        tempfile::tempfile_in(folder).map_err(|cause| write_failed(&self.path, &cause))
    }

    /// Writes the file through `fill`. What is at the path changes only once all has gone well.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let fail = |cause: io::Error| write_failed(&self.path, &cause);
        let Some(destination) = &self.replaces else {
            let mut out = BufWriter::new(fs::OpenOptions::new().write(true).open(&self.path).map_err(fail)?);
            return fill(&mut out).and_then(|()| out.flush()).map_err(fail);
        };
        let _unfinished = UNFINISHED.read();
        draft(destination, fill).map_err(fail)?.persist(destination).map(drop).map_err(|error| fail(error.error))
    }

    /// Writes `bytes` as [`Self::write_with`] does.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(|out| out.write_all(bytes))
    }
}

/// A whole temporary file beside `destination`, with the permissions of the file that is there.
fn draft(destination: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let create = |path: &Path| fs::OpenOptions::new().write(true).create_new(true).open(path);
    let mut draft = tempfile::Builder::new().prefix(".shadelab-").make_in(folder_of(destination), create)?;
    let mut out = BufWriter::new(draft.as_file_mut());
    fill(&mut out)?;
    out.into_inner()?;
    if let Ok(metadata) = fs::metadata(destination) {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(draft)
}

/// Makes new files, and the folders that they need: all of them, or none. No file that exists is replaced.
pub fn create_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let message = format!("`{}` is there already, so nothing was written", taken.display());
        return Err(Error::new(ErrorKind::File, message));
    }
    let _unfinished = UNFINISHED.read();
    let mut made = Vec::new();
    for (path, bytes) in files {
        if let Err(cause) = create(path, bytes.as_ref(), &mut made) {
            for path in made.iter().rev() {
                // The first failure is the one to tell.
                drop(fs::remove_file(path).or_else(|_| fs::remove_dir(path)));
            }
            return Err(write_failed(path, &cause));
        }
    }
    Ok(())
}

/// Makes one new file, and adds it to `made` after the folders that it took.
fn create(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let folders = Vec::from_iter(path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()));
    for folder in folders.into_iter().rev() {
        if !folder.exists() {
            fs::create_dir(folder)?;
            made.push(folder.to_owned());
        }
    }
    draft(path, |out| out.write_all(bytes))?.persist_noclobber(path)?;
    made.push(path.to_owned());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(folder: &Path) -> usize {
        fs::read_dir(folder).unwrap().count()
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let output = Outputs::default().claim(&folder.path().join("a.png")).unwrap();
        output.write(b"old").unwrap();
        output.write_with(|out| out.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into()))).unwrap_err();
        assert_eq!(fs::read(output.path()).unwrap(), b"old");
        assert_eq!(entries(folder.path()), 1);
    }

    #[test]
    #[cfg(unix)]
    fn an_input_is_known_by_any_of_its_names() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir(path("maps")).unwrap();
        fs::write(path("maps/wood.png"), "wood").unwrap();
        std::os::unix::fs::symlink("maps", path("alias")).unwrap();
        std::os::unix::fs::symlink("maps/wood.png", path("link.png")).unwrap();
        let mut outputs = Outputs::sparing([path("maps/wood.png"), path("missing.png")]);
        for name in ["alias/wood.png", "link.png", "maps/../maps/WOOD.png", "missing.png"] {
            assert!(outputs.claim(&path(name)).is_err(), "{name}");
        }
        assert!(outputs.claim(&path("wood.png")).is_ok());
        assert!(outputs.claim(&path("./wood.png")).is_err());
    }

    #[test]
    fn a_set_of_files_that_fails_halfway_is_taken_back() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("file"), "mine").unwrap();
        let files = ["new/deeper/a.toml", "b.toml", "file/c.toml"].map(|name| (folder.path().join(name), "text"));
        create_all(&files).unwrap_err();
        assert_eq!(entries(folder.path()), 1);
    }
}
