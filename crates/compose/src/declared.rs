//! Setting a uniform that the scene does not mention, which takes its shaders to know of.

use crate::Composer;
use shadelab_base::{Error, Result, nearest, unknown};
use shadelab_scene::{Owner, Resolver, Scene, Value};

impl Composer {
    /// As [`Scene::set_all`], but a uniform that is new to the scene is checked against the shaders, and may
    /// go by its bare name too.
    pub fn set(&mut self, scene: &mut Scene, changes: &[(String, Value)]) -> Result<()> {
        let changes_shaders = |(path, _): &(String, Value)| {
            let is_of_pass = scene.resolve(path).is_ok_and(|(owner, _)| matches!(owner, Owner::Pass(_)));
            is_of_pass || path.contains("shader")
        };
        let keeps_shaders = !changes.iter().any(changes_shaders);
        let mut resolved = Vec::new();
        for (path, value) in changes {
            resolved.push((self.full_path(scene, path, keeps_shaders)?, value.clone()));
        }
        scene.set_all(&resolved)
    }

    fn full_path(&mut self, scene: &Scene, path: &str, keeps_shaders: bool) -> Result<String> {
        let resolver = Resolver::new(scene);
        let mut declared = || self.audit(scene).map(|audit| audit.declared);
        match resolver.resolve(path) {
            Ok((Owner::Uniform(_, name), _)) if keeps_shaders && !scene.uniform_names().any(|known| known == name) => {
                match declared() {
                    Ok(names) if !names.contains(&name) => Err(Error::input(unknown("uniform", &name, &names))),
                    _ => Ok(path.into()),
                }
            }
            Err(_) if let Ok(names) = declared() => {
                let first = path.split('.').next().unwrap_or_default();
                let is_near_a_setting = nearest(first, resolver.first_words()).is_some();
                let is_near_a_uniform = nearest(path, names.iter().filter(|name| !name.starts_with("u_"))).is_some();
                if names.contains(path) || names.contains(path.rsplit_once('.').map_or(path, |(name, _)| name)) {
                    Ok(format!("uniforms.{path}"))
                } else if is_near_a_uniform && !is_near_a_setting {
                    Err(Error::input(unknown("setting", path, &names)))
                } else {
                    Ok(path.into())
                }
            }
            _ => Ok(path.into()),
        }
    }
}
