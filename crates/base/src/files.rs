//! Finding and reading the files that scenes name.

use crate::limits::Limit;
use crate::{Error, ErrorKind, Place, Result};
use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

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

/// The absolute path of a file or folder that exists, with its links resolved. On Windows it has no `\\?\` before
/// it, which messages would show and other programs refuse.
pub fn real(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(if path.as_os_str().is_empty() { Path::new(".") } else { path }).ok()
}

/// As [`real`], but the end of the path need not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let known = path.ancestors().find_map(|start| Some(real(start)?.join(path.strip_prefix(start).ok()?)));
    known.unwrap_or_else(|| path.to_owned())
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same(a: &Path, b: &Path) -> bool {
    real(a).is_some_and(|a| Some(a) == real(b))
}

/// `text` as bytes in the manner of the file that it was edited from: with that file's byte-order mark and
/// encoding, and with the bytes that [`text`] could not decode put back.
pub fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let utf16 = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    match original {
        [0xff, 0xfe, ..] => return utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => return utf16().flat_map(u16::to_be_bytes).collect(),
        _ => {}
    }
    let mut undecoded = Vec::new();
    for chunk in original.utf8_chunks() {
        undecoded.extend(chunk.valid().matches('\u{fffd}').map(str::as_bytes));
        undecoded.extend(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()));
    }
    let mut undecoded = undecoded.into_iter();
    let mut bytes = if original.starts_with("\u{feff}".as_bytes()) { "\u{feff}".into() } else { Vec::new() };
    for (index, piece) in text.split('\u{fffd}').enumerate() {
        if index > 0 {
            bytes.extend(undecoded.next().unwrap_or("\u{fffd}".as_bytes()));
        }
        bytes.extend(piece.as_bytes());
    }
    bytes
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
    fn an_edited_text_keeps_its_files_encoding() {
        for original in [&b"a = 1 # caf\xe9 \xef\xbf\xbd"[..], b"\xef\xbb\xbfa = 1", b"\xff\xfea\0=\x001\0"] {
            let expected = Vec::from_iter(original.iter().map(|&byte| if byte == b'1' { b'2' } else { byte }));
            assert_eq!(encoded_like(original, &text(original).replace('1', "2")), expected);
        }
    }
}
