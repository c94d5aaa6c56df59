//! Reading the files that scenes name, and writing results without ever leaving half a file.

use crate::limits::Limit;
use crate::{Error, ErrorKind, Place, Result};
use std::borrow::Cow;
use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::RwLock;

/// The error for a failed attempt to `verb` the file at `path`.
pub fn failed(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::File, format!("cannot {verb} `{}`: {cause}", path.display()))
}

/// Reads a regular file. Pipes and devices are refused unopened, since they may never end.
pub fn read(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let fail = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => failed("read", path, "there is no such file"),
        _ => failed("read", path, cause),
    };
    let metadata = fs::metadata(path).map_err(fail)?;
    if !metadata.is_file() {
        return Err(failed("read", path, "it is not a regular file"));
    }
    let length = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limit.check(length).map_err(|error| error.at(Place::file(path.display())))?;
    let mut bytes = Vec::with_capacity(length);
    fs::File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(fail)?;
    Ok(bytes)
}

/// Bytes as text: UTF-8, or what a byte-order mark says. What is not valid becomes U+FFFD.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Where `name` is in `folder`, as Windows would find it: with either slash, in any letter case.
/// If nothing matches, the path is as written, for the error that reading it gives.
pub fn locate(folder: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    // Two slashes begin a network share on Windows, and a scene may not open a connection.
    let name = name.strip_prefix("//").unwrap_or(&name).replace("//", "/");
    let exact = folder.join(&name);
    if exact.exists() {
        return exact;
    }
    let step = |path: PathBuf, part: Component| match path.join(part) {
        next if next.exists() => Some(next),
        _ => {
            let wanted = part.as_os_str().to_string_lossy().to_lowercase();
            let entries = fs::read_dir(path.join(".")).ok()?.filter_map(|entry| Some(entry.ok()?.file_name()));
            entries.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min().map(|name| path.join(name))
        }
    };
    Path::new(&name).components().try_fold(folder.to_owned(), step).unwrap_or(exact)
}

/// The error for a failed write. The cause's own text would name our temporary file.
pub fn write_failed(path: &Path, cause: &io::Error) -> Error {
    if cause.kind() == io::ErrorKind::NotFound {
        failed("write", path, "there is no such folder")
    } else {
        failed("write", path, cause.kind())
    }
}

/// Held for reading while a temporary file exists.
static DRAFTS: RwLock<()> = RwLock::new(());

/// Ends the process once the files that are being written are whole.
pub fn exit_between_writes(status: i32) -> ! {
    let _no_more = DRAFTS.write();
    std::process::exit(status)
}

/// Writes a file through `fill`. The file at `path` changes only once all has gone well.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fail = |cause: io::Error| write_failed(path, &cause);
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe must be written to, not replaced.
        let mut out = BufWriter::new(fs::OpenOptions::new().write(true).open(path).map_err(fail)?);
        return fill(&mut out).and_then(|()| out.flush().map_err(fail));
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new("")).join(".");
    let create = |path: &Path| fs::OpenOptions::new().write(true).create_new(true).open(path);
    let _draft = DRAFTS.read();
    let mut draft = tempfile::Builder::new().prefix(".shadelab-").make_in(folder, create).map_err(fail)?;
    let mut out = BufWriter::new(draft.as_file_mut());
    fill(&mut out)?;
    out.into_inner().map_err(|error| fail(error.into_error()))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions()).map_err(fail)?;
    }
    draft.persist(target).map(drop).map_err(|error| fail(error.error))
}

/// Writes `bytes` as [`write_with`] does.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |out| out.write_all(bytes).map_err(|cause| failed("write", path, cause)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_name_whatever_its_case_and_slashes() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("Maps")).unwrap();
        fs::write(folder.path().join("Maps/Wood.BMP"), "wood").unwrap();
        assert_eq!(fs::read(locate(folder.path(), "maps\\wood.bmp")).unwrap(), b"wood");
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        write(&path, b"old").unwrap();
        write_with(&path, |out| out.write_all(b"half").map_or(Ok(()), |()| Err(Error::input("stop")))).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
