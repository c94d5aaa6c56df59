//! The files that a scene names, whether or not drawing it reads them.

use super::{Format, Instances, MeshSource, Scene, Shader};
use crate::embedded;
use shadelab_base::files;
use std::collections::BTreeSet;
use std::path::PathBuf;

impl Scene {
    /// The names of the meshes, maps, textures and shaders in its settings.
    pub fn file_names_mut(&mut self) -> Vec<&mut String> {
        let mut names = Vec::from_iter(self.uniforms.files_mut());
        let mut units = Vec::from_iter(&mut self.settings.texture_units);
        let mut shaders = Vec::new();
        for object in &mut self.objects {
            if let Some(MeshSource::File(name)) = &mut object.mesh {
                names.push(name);
            }
            if let Some(Instances::File(name)) = &mut object.instances {
                names.push(name);
            }
            names.extend(&mut object.material.colors.diffuse_map);
            names.extend(&mut object.material.colors.specular_map);
            names.extend(object.uniforms.files_mut());
            units.extend(&mut object.texture_units);
            shaders.extend(&mut object.shader);
        }
        for pass in &mut self.passes {
            names.extend(&mut pass.fullscreen);
            names.extend(&mut pass.common);
            names.extend(pass.uniforms.files_mut());
            shaders.extend(&mut pass.shader);
        }
        names.extend(units.into_iter().flat_map(|unit| unit.texture.files_mut()));
        names.extend(shaders.into_iter().flat_map(Shader::files_mut).flatten());
        names
    }

    /// Those names, and the texts that its keys can put in their place.
    pub fn mentioned_names(&mut self) -> Vec<String> {
        let mut names = BTreeSet::from_iter(self.file_names_mut().into_iter().map(|name| name.clone()));
        let mut values = Vec::from_iter(self.keys.iter().flat_map(|(_, action)| &action.values));
        while let Some(value) = values.pop() {
            names.extend(value.as_str().map(String::from));
            values.extend(value.as_array().into_iter().flatten());
            values.extend(value.as_table().into_iter().flat_map(toml::Table::values));
        }
        names.into_iter().collect()
    }

    /// Its own file, and all that it names or named before it was changed.
    pub fn named_files(&self) -> BTreeSet<PathBuf> {
        let now = self.clone().mentioned_names();
        let names = BTreeSet::from_iter(now.iter().chain(&*self.origin.mentioned));
        let is_built_in = |name: &str| {
            name.starts_with(embedded::LIBRARY)
                || (self.origin.format == Format::Lesson && embedded::lesson_file(name).is_ok())
        };
        let on_disk = names.into_iter().filter(|name| !is_built_in(name));
        let paths = on_disk.map(|name| files::locate(self.origin.folder(), name));
        paths.chain(self.origin.file()).collect()
    }
}
