//! What scenes name: meshes, textures and programs, each loaded once and kept until its files change.

mod cache;
mod generated;
mod instances;
mod meshes;
mod noise;
mod pictures;
mod programs;
mod reader;
mod structure;
mod substitutes;
mod textures;
mod typed_mesh;
mod variants;

pub use instances::InstanceTable;
pub use meshes::{Geometry, Recipe};
pub use programs::{Compiled, FullscreenSource, ProgramSource};
pub use structure::{Structure, Surface};
pub use substitutes::{Substitute, Substitutes};
pub use textures::{Content, TextureRequest, kind_of_files};
pub use variants::Variant;

use cache::Cache;
use rustc_hash::FxHashMap;
use shadelab_base::{Error, Result};
use shadelab_frame::{Mesh, Texture};
use shadelab_scene::{Instances, Origin};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use variants::Variants;

/// The loaded files of one scene.
#[derive(Default)]
pub struct Assets {
    meshes: Cache<Recipe, Geometry>,
    variants: Variants,
    instances: Cache<Instances, InstanceTable>,
    textures: Cache<TextureRequest, Texture>,
    programs: Cache<(ProgramSource, Structure), Compiled>,
    /// The programs that do not depend on the scene's structure, and the structure that each is kept under.
    plain_programs: FxHashMap<ProgramSource, Structure>,
    substitutes: Substitutes,
    notes: Vec<Error>,
}

impl Assets {
    fn sources(&self) -> impl Iterator<Item = (&[PathBuf], &[Error])> {
        self.meshes
            .sources()
            .chain(self.instances.sources())
            .chain(self.textures.sources())
            .chain(self.programs.sources())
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
        self.substitutes = substitutes;
        self.programs = Cache::default();
        self.plain_programs = FxHashMap::default();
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
        self.variants.forget_unused();
        self.instances.refresh(&changed);
        self.textures.refresh(&changed);
        self.programs.refresh(&changed);
        self.plain_programs.retain(|source, structure| self.programs.contains(&(source.clone(), structure.clone())));
    }

    pub fn geometry(&mut self, recipe: &Recipe, origin: &Origin) -> Result<Arc<Geometry>> {
        self.meshes.get(recipe, origin, |reader| recipe.make(reader))
    }

    /// One of a geometry's meshes as a program needs it.
    pub fn variant(&mut self, mesh: &Arc<Mesh>, variant: Variant) -> Arc<Mesh> {
        self.variants.get(mesh, variant)
    }

    pub fn instances(&mut self, instances: &Instances, origin: &Origin) -> Result<Arc<InstanceTable>> {
        self.instances.get(instances, origin, |reader| InstanceTable::load(instances, reader))
    }

    pub fn texture(&mut self, request: &TextureRequest, origin: &Origin) -> Result<Arc<Texture>> {
        self.textures.get(request, origin, |reader| request.load(reader))
    }

    pub fn program(&mut self, source: ProgramSource, structure: Structure, origin: &Origin) -> Result<Arc<Compiled>> {
        let known = self.plain_programs.get(&source).cloned();
        let is_known = known.is_some();
        let key = (source, known.unwrap_or(structure));
        let (source, structure) = &key;
        let compiled =
            self.programs.get(&key, origin, |reader| source.compile(reader, structure, &self.substitutes))?;
        if !compiled.uses_structure && !is_known {
            self.plain_programs.insert(key.0, key.1);
        }
        Ok(compiled)
    }
}
