//! The bytes that a glTF file refers to: in its binary chunk, in data URIs, or in other files.

use super::document::{Document, item};
use crate::{Model, companions};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use shadelab_base::{Error, Result, files, limits};
use std::borrow::Cow;
use std::path::Path;

/// Where a URI leads.
pub enum Target {
    Data(Vec<u8>),
    /// A file's name, for [`companions::find`].
    File(String),
}

impl Target {
    /// Any URI that would need a connection is refused.
    pub fn of(owner: &Path, uri: &str) -> Result<Self> {
        let is_scheme = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let (scheme, rest) = uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("file", uri));
        match scheme.to_ascii_lowercase().as_str() {
            "data" => data(rest).map(Self::Data).ok_or_else(|| Error::input("its data URI is malformed")),
            // Not all exporters escape names, so one with a `%` may be meant as it stands.
            "file" if rest.contains('%') && companions::find(owner, rest).is_file() => Ok(Self::File(rest.into())),
            "file" => Ok(Self::File(percent_decode_str(rest).decode_utf8_lossy().into_owned())),
            _ => Err(Error::input(format!("`{uri:.100}` is not a file, and a model may not open a connection"))),
        }
    }
}

fn data(uri: &str) -> Option<Vec<u8>> {
    let (kind, text) = uri.split_once(',')?;
    let bytes = if text.contains('%') { percent_decode_str(text).collect() } else { Cow::from(text.as_bytes()) };
    if !kind.ends_with(";base64") {
        return Some(bytes.into_owned());
    }
    let padding = bytes.iter().rev().take_while(|&&byte| byte == b'=').count();
    STANDARD_NO_PAD.decode(&bytes[..bytes.len() - padding]).ok()
}

pub struct Buffers<'a> {
    pub document: &'a Document,
    /// A file is here once, however many buffers name it.
    contents: Vec<Cow<'a, [u8]>>,
    /// Each buffer's place in `contents`.
    places: Vec<usize>,
    /// The length of all the contents.
    pub bytes: usize,
}

impl<'a> Buffers<'a> {
    pub fn load(document: &'a Document, binary: Option<&'a [u8]>, path: &Path, model: &mut Model) -> Result<Self> {
        let binary = binary.unwrap_or_default();
        let mut buffers = Self { document, contents: vec![binary.into()], places: Vec::new(), bytes: binary.len() };
        let mut known = FxHashMap::default();
        for (index, buffer) in document.buffers.iter().enumerate() {
            let mut load = |uri: &str| match Target::of(path, uri)? {
                Target::Data(bytes) => buffers.add(bytes),
                Target::File(name) => {
                    let file = companions::find(path, &name);
                    let identity = files::real(&file).unwrap_or_else(|| file.clone());
                    if let Some(&place) = known.get(&identity) {
                        return Ok(place);
                    }
                    let place = buffers.add(files::read(&file, limits::FILE_BYTES)?)?;
                    known.insert(identity, place);
                    model.files.push(file);
                    Ok(place)
                }
            };
            let place = buffer.uri.as_deref().map_or(Ok(0), &mut load);
            buffers.places.push(place.map_err(|error| error.within(format!("buffer {index}")))?);
        }
        Ok(buffers)
    }

    fn add(&mut self, bytes: Vec<u8>) -> Result<usize> {
        self.bytes += bytes.len();
        self.contents.push(bytes.into());
        limits::FILE_BYTES.check(self.bytes).map(|()| self.contents.len() - 1)
    }

    /// A buffer view's bytes, and its stride or 0.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize)> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let buffer = &self.contents[*item(&self.places, view.buffer, "buffer")?];
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let too_long = || Error::input(format!("buffer view {index} reaches past its buffer's {} bytes", buffer.len()));
        Ok((bytes.ok_or_else(too_long)?, view.byte_stride))
    }
}
