//! What scenes name: meshes, textures and programs, each loaded once and kept until its files change.

mod meshes;
mod noise;
mod programs;
mod structure;
mod substitutes;
mod textures;

pub(crate) use meshes::{Form, Geometry, Outline, Recipe, Size};
pub(crate) use programs::Compiled;
pub(crate) use structure::{Structure, Surface};
pub use substitutes::{Substitute, Substitutes};
pub(crate) use textures::TextureSource;

use crate::{Format, Origin, Shader, embedded};
use rustc_hash::FxHashMap;
use shadelab_base::limits::Limit;
use shadelab_base::{Error, Result, files};
use shadelab_frame::Texture;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Reads the files of one scene, and notes which.
pub(crate) struct Reader<'a> {
    origin: &'a Origin,
    files: Vec<PathBuf>,
    warnings: Vec<Error>,
}

impl Reader<'_> {
    fn locate(&self, name: &str) -> PathBuf {
        if self.origin.format == Format::Lesson && embedded::lesson_file(name).is_ok() {
            name.into()
        } else {
            files::locate(self.origin.folder(), name)
        }
    }

    fn read(&mut self, path: &Path, limit: Limit) -> Result<Cow<'static, [u8]>> {
        if let (Format::Lesson, Ok(text)) = (self.origin.format, embedded::lesson_file(&path.to_string_lossy())) {
            return Ok(text.as_bytes().into());
        }
        self.files.push(path.to_owned());
        files::read(path, limit).map(Cow::Owned)
    }
}

struct Entry<V> {
    /// A failure is kept too, so that it is not met again on every frame.
    value: Result<Arc<V>>,
    files: Vec<PathBuf>,
    warnings: Vec<Error>,
    used: bool,
}

struct Cache<K, V>(FxHashMap<K, Entry<V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    fn get(&mut self, key: &K, origin: &Origin, load: impl FnOnce(&mut Reader) -> Result<V>) -> Result<Arc<V>> {
        if let Some(entry) = self.0.get_mut(key) {
            entry.used = true;
            return entry.value.clone();
        }
        let mut reader = Reader { origin, files: Vec::new(), warnings: Vec::new() };
        let value = load(&mut reader).map(Arc::new);
        self.0.insert(
            key.clone(),
            Entry { value: value.clone(), files: reader.files, warnings: reader.warnings, used: true },
        );
        value
    }

    fn refresh(&mut self, changed: &dyn Fn(&Path) -> bool) {
        self.0.retain(|_, entry| {
            std::mem::take(&mut entry.used) && entry.value.is_ok() && !entry.files.iter().any(|file| changed(file))
        });
    }

    fn sources(&self) -> impl Iterator<Item = (&[PathBuf], &[Error])> {
        self.0.values().map(|entry| (&entry.files[..], &entry.warnings[..]))
    }
}

/// The loaded files of one scene.
#[derive(Default)]
pub struct Assets {
    meshes: Cache<Recipe, Geometry>,
    textures: Cache<TextureSource, Texture>,
    programs: Cache<(Option<Shader>, Structure), Compiled>,
    /// The programs that do not depend on the scene's structure.
    plain_programs: FxHashMap<Option<Shader>, Structure>,
    substitutes: Substitutes,
    notes: Vec<Error>,
}

impl Assets {
    fn sources(&self) -> impl Iterator<Item = (&[PathBuf], &[Error])> {
        self.meshes.sources().chain(self.textures.sources()).chain(self.programs.sources())
    }

    /// The files that have been read or looked for, and all that its models name.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        self.sources().flat_map(|(files, _)| files).cloned().collect()
    }

    /// The files that shaders have been read from.
    pub fn shader_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.programs.sources().flat_map(|(files, _)| files)
    }

    /// Reads other shaders from now on in place of some of the scene's.
    pub fn substitute(&mut self, substitutes: Substitutes) {
        (self.substitutes, self.programs, self.plain_programs) = (substitutes, Cache::default(), FxHashMap::default());
    }

    /// What was odd about those files, short of an error.
    pub fn warnings(&self) -> Vec<Error> {
        let mut warnings =
            Vec::from_iter(self.sources().flat_map(|(_, warnings)| warnings).chain(&self.notes).cloned());
        warnings.sort_by(|a, b| (a.place(), a.message()).cmp(&(b.place(), b.message())));
        warnings.dedup();
        warnings
    }

    /// Adds to the warnings, until the next [`Self::refresh`].
    pub fn warn(&mut self, warning: Error) {
        self.notes.extend((!self.notes.contains(&warning)).then_some(warning));
    }

    /// Forgets what was made from files that have `changed`, what failed, and what was not used since the last call.
    pub fn refresh(&mut self, changed: impl Fn(&Path) -> bool) {
        self.notes.clear();
        self.meshes.refresh(&changed);
        self.textures.refresh(&changed);
        self.programs.refresh(&changed);
        self.plain_programs
            .retain(|shader, structure| self.programs.0.contains_key(&(shader.clone(), structure.clone())));
    }

    pub(crate) fn geometry(&mut self, recipe: &Recipe, origin: &Origin) -> Result<Arc<Geometry>> {
        self.meshes.get(recipe, origin, |reader| recipe.make(reader))
    }

    pub(crate) fn texture(&mut self, source: &TextureSource, origin: &Origin) -> Result<Arc<Texture>> {
        self.textures.get(source, origin, |reader| source.load(reader))
    }

    /// A user's program, or with none the built-in lighting.
    pub(crate) fn program(
        &mut self,
        shader: &Option<Shader>,
        structure: Structure,
        origin: &Origin,
        gstap: bool,
    ) -> Result<Arc<Compiled>> {
        let known = self.plain_programs.get(shader).cloned();
        let is_known = known.is_some();
        let key = (shader.clone(), known.unwrap_or(structure));
        let compiled = self
            .programs
            .get(&key, origin, |reader| Compiled::new(reader, shader.as_ref(), &key.1, &self.substitutes, gstap))?;
        if !compiled.uses_structure && !is_known {
            self.plain_programs.insert(key.0, key.1);
        }
        Ok(compiled)
    }
}
