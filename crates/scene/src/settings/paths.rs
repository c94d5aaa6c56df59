//! Changes a setting by its path, and knows which line of the file it came from.

use super::{Fault, Outcome, Owner, Resolver, Setting, Value};
use crate::{Scene, Uniform};
use shadelab_base::{Error, Result};

impl Scene {
    /// The part of the scene that a path starts in, and its keys from there.
    pub(crate) fn resolve<'a>(&self, path: &'a str) -> Result<(Owner, Vec<&'a str>)> {
        Resolver::new(self).resolve(path)
    }

    /// The uniforms of all objects, and then the scene's.
    pub(crate) fn all_uniforms(&self) -> impl Iterator<Item = (&str, &Uniform)> {
        self.objects.iter().flat_map(|object| object.uniforms.iter()).chain(self.uniforms.iter())
    }

    /// The names of the uniforms that the scene or any object gives a value.
    pub fn uniform_names(&self) -> impl Iterator<Item = &str> {
        self.all_uniforms().map(|(name, _)| name)
    }

    /// The values that a path can have, if they are few.
    pub fn choices(&self, path: &str) -> Result<Vec<Value>> {
        Resolver::new(self).choices(path)
    }

    /// The value at a path; none if it is left out.
    pub fn get(&self, path: &str) -> Result<Option<Value>> {
        Resolver::new(self).get(path)
    }

    /// Changes one setting. After an error the scene is as it was.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.set_all(&[(path.to_owned(), value.into())])
    }

    /// Changes settings in order. Only the result has to make sense; after an error the scene is as it was.
    pub fn set_all(&mut self, changes: &[(String, Value)]) -> Result<()> {
        self.change(|scene| changes.iter().try_for_each(|(path, value)| scene.assign(path, value)))
    }

    /// Makes a change, if all of it can be made and the result makes sense.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut changed = self.clone();
        change(&mut changed)?;
        changed.validate().map_err(|fault| changed.error_in("", fault))?;
        *self = changed;
        Ok(())
    }

    pub(super) fn assign(&mut self, path: &str, value: &Value) -> Result<()> {
        let (owner, keys) = self.resolve(path)?;
        let nest = |value, key: &&str| Value::Table(toml::Table::from_iter([(key.to_string(), value)]));
        let nested = keys.iter().rev().fold(value.clone(), nest);
        let assigned: Outcome = match &owner {
            Owner::Settings => self.settings.assign(&nested),
            Owner::Light(index) => self.lights[*index].assign(&nested),
            Owner::Object(index) => {
                let object = &mut self.objects[*index];
                // One of these takes the other's place.
                (object.shape, object.mesh) = if matches!(keys[..], ["shape" | "mesh"]) {
                    (None, None)
                } else {
                    (object.shape, object.mesh.take())
                };
                object.assign(&nested)
            }
            Owner::Uniform(Some(index), name) => self.objects[*index].uniforms.assign(&nest(nested, &name.as_str())),
            Owner::Uniform(None, name) => {
                // A name that only objects have means all of theirs.
                let own = self.uniforms.get(name).is_none() && self.uniform_names().any(|known| known == name);
                let nested = nest(nested, &name.as_str());
                let mut holders = self
                    .objects
                    .iter_mut()
                    .map(|object| &mut object.uniforms)
                    .filter(|uniforms| uniforms.get(name).is_some());
                if own {
                    holders.try_for_each(|uniforms| uniforms.assign(&nested))
                } else {
                    self.uniforms.assign(&nested)
                }
            }
        };
        let holder = owner.path();
        let last = if let Owner::Uniform(_, name) = &owner { name.clone() } else { keys.join(".") };
        let in_file = self.path_in_file(format!("{holder}.{last}").trim_matches('.'));
        if !self.origin.overridden.contains(&in_file) {
            self.origin.overridden.push(in_file);
        }
        assigned.map_err(|fault| self.error_in(&holder, fault))
    }

    /// A fault under `holder` as an error that calls lights and objects by their names.
    pub(crate) fn error_in(&self, holder: &str, fault: Fault) -> Error {
        let fault = if holder.is_empty() { fault } else { fault.under(holder) };
        fault.error(&match self.numbered(&fault.path) {
            Some((Owner::Light(index), rest)) => self.light_name(index) + rest,
            Some((Owner::Object(index), rest)) => self.object_name(index) + rest,
            _ => fault.path.clone(),
        })
    }

    /// The light or object that a path like `light.2.on` starts with, and the rest from its dot.
    fn numbered<'a>(&self, path: &'a str) -> Option<(Owner, &'a str)> {
        let (kind, rest) = path.split_once('.')?;
        let (number, rest) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
        match (kind, number.parse().ok()?) {
            ("light", index) if index < self.lights.len() => Some((Owner::Light(index), rest)),
            ("object", index) if index < self.objects.len() => Some((Owner::Object(index), rest)),
            _ => None,
        }
    }

    fn path_in_file(&self, path: &str) -> String {
        match self.numbered(path) {
            Some((Owner::Light(index), rest)) => {
                format!("light.{}{rest}", self.lights[index].in_file.unwrap_or(usize::MAX))
            }
            Some((Owner::Object(index), rest)) => {
                format!("object.{}{rest}", self.objects[index].in_file.unwrap_or(usize::MAX))
            }
            _ => path.to_owned(),
        }
    }

    /// The line of the setting at a path like `object.2.mesh`.
    pub fn place(&self, path: &str) -> shadelab_base::Place {
        self.origin.place(&self.path_in_file(path))
    }
}
