//! From the names in `mtllib` and `usemtl` to materials. Names are collected first and looked up at the end,
//! since a library may be named after its materials are used. Nothing here is an error: a model without its
//! materials is still worth seeing.

use super::mtl::{self, Map, Material};
use crate::scanner::Source;
use crate::soup::Soup;
use crate::{Model, Surface, companions};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_base::{Error, files, limits};
use std::path::{Path, PathBuf};

/// The statements about materials, each with its offset in the text.
#[derive(Default)]
pub struct Libraries {
    mentions: Vec<(usize, String)>,
    selections: Vec<(usize, [usize; 3], String)>,
}

/// A library that has been read.
struct Library {
    path: PathBuf,
    text: String,
}

impl Libraries {
    /// Notes an `mtllib` statement.
    pub fn mention(&mut self, offset: usize, names: String) {
        self.mentions.push((offset, names));
    }

    /// Notes a `usemtl` statement, and the corners it starts at.
    pub fn select(&mut self, offset: usize, starts: [usize; 3], name: String) {
        self.selections.push((offset, starts, name));
    }

    /// Gives `soup` its materials, and `model` the warnings and the files.
    pub fn resolve(self, source: Source, soup: &mut Soup, model: &mut Model) {
        let (libraries, complete) = self.load(source, model);
        let mut defined = FxHashMap::default();
        for library in &libraries {
            let source = Source { path: &library.path, text: &library.text };
            for (name, material) in mtl::read(source, model) {
                // The format has libraries searched in order, so the first definition wins.
                defined.entry(name).or_insert((source, material));
            }
        }
        let mut used = FxHashMap::default();
        for (offset, starts, name) in &self.selections {
            let name = mtl::unquoted(name);
            let index = *used.entry(name).or_insert_with(|| {
                let Some((library, material)) = defined.remove(name) else {
                    // A missing library explains its materials, and Blender writes `None` or `(null)` for no material.
                    if complete && !matches!(name, "" | "None" | "(null)") {
                        let message = format!("no library defines the material `{name}`; the default is used");
                        model.warn(|| Error::input(message).at(source.place(*offset)));
                    }
                    return None;
                };
                soup.surfaces.push(with_pictures(material, library, model));
                Some(soup.surfaces.len() - 1)
            });
            soup.materials.push((*starts, index));
        }
    }

    /// The libraries and the files that they name, for a model whose materials are not wanted.
    pub fn files(self, source: Source) -> Vec<PathBuf> {
        let mut scratch = Model::default();
        for library in self.load(source, &mut scratch).0 {
            mtl::read(Source { path: &library.path, text: &library.text }, &mut scratch);
        }
        scratch.files
    }

    /// Reads each library once, and tells whether all could be read.
    fn load(&self, source: Source, model: &mut Model) -> (Vec<Library>, bool) {
        let mut libraries = Vec::new();
        let mut complete = true;
        let mut statements = FxHashSet::default();
        let mut paths = FxHashSet::default();
        for (offset, names) in self.mentions.iter().filter(|(_, names)| statements.insert(names)) {
            for path in library_paths(source.path, names) {
                if !paths.insert(files::real(&path).unwrap_or_else(|| path.clone())) {
                    continue;
                }
                model.files.push(path.clone());
                match files::read(&path, limits::FILE_BYTES) {
                    Ok(bytes) => libraries.push(Library { path, text: files::text(&bytes).into_owned() }),
                    Err(error) => {
                        complete = false;
                        model
                            .warn(|| companions::missing(error, "the default material is used", source.place(*offset)));
                    }
                }
            }
        }
        (libraries, complete)
    }
}

/// The files that `mtllib NAMES` means. A blank is more often part of a name than between two, so only one after
/// `.mtl` separates.
fn library_paths(owner: &Path, names: &str) -> Vec<PathBuf> {
    let find = |name: &str| companions::find(owner, name.trim());
    if names.starts_with('"') {
        return names.split('"').filter(|name| !name.trim().is_empty()).map(find).collect();
    }
    let mut paths = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for word in names.split_inclusive(char::is_whitespace) {
        end += word.len();
        if end == names.len() || files::extension(Path::new(word.trim())) == "mtl" {
            paths.push(find(mtl::unquoted(names[start..end].trim())));
            start = end;
        }
    }
    paths
}

/// The material with those of its pictures that exist. Only materials in use come here.
fn with_pictures(material: Material, library: Source, model: &mut Model) -> Surface {
    let mut find = |map: Map| companions::picture(library.path, &map.name, model, || library.place(map.offset));
    Surface {
        diffuse_map: material.diffuse_map.and_then(&mut find),
        specular_map: material.specular_map.and_then(&mut find),
        ..material.surface
    }
}
