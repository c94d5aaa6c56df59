//! The files that a scene names, whether or not drawing it reads them.

use crate::{Assets, Format, Scene, embedded};
use shadelab_base::files;
use std::collections::BTreeSet;
use std::path::PathBuf;

impl Scene {
    /// The names of the meshes, maps, textures and shaders in its settings.
    pub(crate) fn file_names_mut(&mut self) -> Vec<&mut String> {
        let mut names = Vec::from_iter(self.uniforms.files_mut());
        for object in &mut self.objects {
            let colors = &mut object.material.colors;
            names.extend([&mut object.mesh, &mut colors.diffuse_map, &mut colors.specular_map].into_iter().flatten());
            names.extend(object.shader.iter_mut().flat_map(|shader| shader.files_mut()).flatten());
            names.extend(object.uniforms.files_mut());
        }
        names
    }

    /// Those names, and the texts that its keys can put in their place.
    pub(crate) fn mentioned_names(&mut self) -> Vec<String> {
        let mut names = BTreeSet::from_iter(self.file_names_mut().into_iter().map(|name| name.clone()));
        let mut values = Vec::from_iter(self.keys.iter().flat_map(|(_, action)| &action.values));
        while let Some(value) = values.pop() {
            names.extend(value.as_str().map(String::from));
            values.extend(value.as_array().into_iter().flatten());
            values.extend(value.as_table().into_iter().flat_map(toml::Table::values));
        }
        names.into_iter().collect()
    }

    /// Its own file, all that it names or named before it was changed, and all that `assets` found named in those.
    pub fn named_files(&self, assets: &Assets) -> BTreeSet<PathBuf> {
        let now = self.clone().mentioned_names();
        let names = BTreeSet::from_iter(now.iter().chain(&*self.origin.mentioned));
        let is_built_in = |name: &str| self.origin.format == Format::Lesson && embedded::lesson_file(name).is_ok();
        let on_disk = names.into_iter().filter(|name| !is_built_in(name));
        let paths = on_disk.map(|name| files::locate(self.origin.folder(), name));
        paths.chain(self.origin.file()).chain(assets.files()).collect()
    }
}
