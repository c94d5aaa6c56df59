//! Adding, removing and naming a scene's lights and objects.

use super::{Owner, Resolver};
use crate::{Light, Motion, Object, Scene, Uniform};
use shadelab_base::{Error, Result};

impl Scene {
    /// A path to a light: its name if that leads to it, since a name outlasts changes to the list.
    pub fn light_path(&self, index: usize) -> String {
        self.path_to(Owner::Light(index), self.light_name(index)).unwrap_or_else(|| format!("light.{index}"))
    }

    /// A path to an object, as [`Self::light_path`].
    pub fn object_path(&self, index: usize) -> String {
        self.path_to(Owner::Object(index), self.object_name(index)).unwrap_or_else(|| format!("object.{index}"))
    }

    /// A path to a pass, as [`Self::light_path`].
    pub fn pass_path(&self, index: usize) -> String {
        self.path_to(Owner::Pass(index), self.pass_name(index)).unwrap_or_else(|| format!("pass.{index}"))
    }

    fn path_to(&self, owner: Owner, name: String) -> Option<String> {
        self.resolve(&name).is_ok_and(|(found, keys)| found == owner && keys.is_empty()).then_some(name)
    }

    /// The line to blame when an object's mesh cannot be made.
    pub fn geometry_place(&self, index: usize) -> shadelab_base::Place {
        let has_file = self.objects.get(index).is_some_and(|object| object.mesh.is_some());
        self.place(&format!("object.{index}.{}", if has_file { "mesh" } else { "segments" }))
    }

    /// The spin or orbit at a path, if there is one.
    pub fn motion(&self, path: &str) -> Option<&Motion> {
        let (owner, keys) = self.resolve(path).ok()?;
        match (owner, &keys[..]) {
            (Owner::Light(index), ["orbit"]) => self.lights[index].orbit.as_ref(),
            (Owner::Object(index), ["orbit"]) => self.objects[index].orbit.as_ref(),
            (Owner::Object(index), ["spin"]) => self.objects[index].spin.as_ref(),
            _ => None,
        }
    }

    pub fn add_light(&mut self, light: Light) -> Result<()> {
        self.change(|scene| {
            scene.lights.push(light);
            Ok(())
        })
    }

    pub fn add_object(&mut self, object: Object) -> Result<()> {
        self.change(|scene| {
            scene.objects.push(object);
            Ok(())
        })
    }

    /// Removes the light or object at a path, and the keys that worked it. One that a uniform follows stays.
    pub fn remove(&mut self, path: &str) -> Result<()> {
        let owner = self.resolve(path)?.0;
        if let Some(name) = self.uniform_bound_to(&owner) {
            return Err(Error::input(format!("`{path}` cannot be removed, since the uniform `{name}` is bound to it")));
        }
        self.change(|scene| {
            match owner {
                Owner::Light(index) => drop(scene.lights.remove(index)),
                Owner::Object(index) => scene.remove_object(index),
                _ => return Err(Error::input(format!("`{path}` is not a light or an object"))),
            }
            Ok(())
        })?;
        let mut keys = std::mem::take(&mut self.keys);
        keys.retain(|(_, action)| action.check(self).is_ok());
        self.keys = keys;
        Ok(())
    }

    fn uniform_bound_to(&self, owner: &Owner) -> Option<&str> {
        let resolver = Resolver::new(self);
        let leads_there = |path: &str| resolver.resolve_binding(path).is_ok_and(|(found, _)| found == *owner);
        let mut uniforms = self.uniform_tables().flat_map(|(_, uniforms)| uniforms.iter());
        uniforms
            .find(|(_, uniform)| matches!(uniform, Uniform::Bind(it) if leads_there(&it.bind)))
            .map(|(name, _)| name)
    }

    /// Takes an object out of the scene, and out of the passes that list it.
    fn remove_object(&mut self, index: usize) {
        let name = self.objects.remove(index).name.filter(|name| Resolver::new(self).objects(name).is_err());
        let number = |listed: &str| listed.strip_prefix("object.")?.parse::<usize>().ok();
        for list in self.passes.iter_mut().filter_map(|pass| pass.objects.as_mut()) {
            list.retain(|listed| Some(listed) != name.as_ref() && number(listed) != Some(index));
            for listed in list {
                if let Some(later) = number(listed).filter(|&number| number > index) {
                    *listed = format!("object.{}", later - 1);
                }
            }
        }
    }
}
