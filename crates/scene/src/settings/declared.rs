//! Setting a uniform that the scene does not mention, which takes its shaders to know of.

use super::{Owner, Value};
use crate::{Assets, Audit, Scene};
use shadelab_base::{Error, Result, nearest, unknown};

impl Scene {
    /// As [`Self::set_all`], but a uniform that is new to the scene is checked against the shaders, and may
    /// go by its bare name too.
    pub fn set_declared(&mut self, changes: &[(String, Value)], assets: &mut Assets) -> Result<()> {
        let mut resolved = Vec::new();
        for (path, value) in changes {
            let declared = |assets| Audit::of(self, assets).map(|audit| audit.declared);
            let path = match self.resolve(path) {
                Ok((Owner::Uniform(_, name), _)) if !self.uniform_names().any(|known| known == name) => {
                    match declared(assets) {
                        Ok(names)
                            if !names.contains(&name) && !changes.iter().any(|(path, _)| path.contains("shader")) =>
                        {
                            return Err(Error::input(unknown("uniform", &name, &names)));
                        }
                        _ => path.clone(),
                    }
                }
                Ok(_) => path.clone(),
                Err(error) => match declared(assets) {
                    Ok(names) if names.contains(path) => format!("uniforms.{path}"),
                    Ok(names)
                        if error.message().starts_with("unknown")
                            && !error.message().contains("did you mean")
                            && nearest(path, names.iter().filter(|name| !name.starts_with("u_"))).is_some() =>
                    {
                        return Err(Error::input(unknown("setting", path, &names)));
                    }
                    _ => path.clone(),
                },
            };
            resolved.push((path, value.clone()));
        }
        self.set_all(&resolved)
    }
}
