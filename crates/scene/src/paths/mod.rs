//! Changes a setting by its path, and knows which line of the file it came from.

mod action;
mod lists;
mod resolve;
mod validate;
mod validate_passes;

pub use resolve::{Holder, Owner, Resolver};

use crate::Scene;
use crate::value::{Fault, Outcome, Setting, Value, entry};
use shadelab_base::{Error, Result};

impl Scene {
    /// The part of the scene that a path starts in, and its keys from there.
    pub fn resolve<'a>(&self, path: &'a str) -> Result<(Owner, Vec<&'a str>)> {
        Resolver::new(self).resolve(path)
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
    fn change(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut changed = self.clone();
        change(&mut changed)?;
        changed.validate().map_err(|fault| changed.error_in("", fault))?;
        *self = changed;
        Ok(())
    }

    fn assign(&mut self, path: &str, value: &Value) -> Result<()> {
        let (owner, keys) = self.resolve(path)?;
        let nested = keys.iter().rev().fold(value.clone(), |value, key| entry(key, value));
        let assigned = match &owner {
            Owner::Settings => self.settings.assign(&nested),
            Owner::Light(index) => self.lights[*index].assign(&nested),
            Owner::Object(index) => {
                let object = &mut self.objects[*index];
                // One of these takes the other's place.
                if matches!(keys[..], ["shape" | "mesh"]) {
                    object.shape = None;
                    object.mesh = None;
                }
                object.assign(&nested)
            }
            Owner::Pass(index) => self.passes[*index].assign(&nested),
            Owner::Target(name) => {
                let target = &mut self.targets[name];
                if matches!(keys[..], ["size" | "scale"]) {
                    target.size = None;
                    target.scale = None;
                }
                target.assign(&nested)
            }
            Owner::Uniform(holder, name) => self.assign_uniform(*holder, name, &entry(name, nested)),
        };
        let holder = owner.path();
        let last = if let Owner::Uniform(_, name) = &owner { name.clone() } else { keys.join(".") };
        let in_file = self.path_in_file(format!("{holder}.{last}").trim_matches('.'));
        if !self.origin.overridden.contains(&in_file) {
            self.origin.overridden.push(in_file);
        }
        assigned.map_err(|fault| self.error_in(&holder, fault))
    }

    fn assign_uniform(&mut self, holder: Holder, name: &str, table: &Value) -> Outcome {
        match holder {
            Holder::Object(index) => self.objects[index].uniforms.assign(table),
            Holder::Pass(index) => self.passes[index].uniforms.assign(table),
            // A name that only passes and objects have means all of theirs.
            Holder::Scene if self.uniforms.get(name).is_none() && self.uniform_names().any(|known| known == name) => {
                let passes = self.passes.iter_mut().map(|pass| &mut pass.uniforms);
                let tables = passes.chain(self.objects.iter_mut().map(|object| &mut object.uniforms));
                tables.filter(|uniforms| uniforms.get(name).is_some()).try_for_each(|uniforms| uniforms.assign(table))
            }
            Holder::Scene => self.uniforms.assign(table),
        }
    }

    /// A fault under `holder` as an error that calls lights, objects and passes by their names.
    pub fn error_in(&self, holder: &str, fault: Fault) -> Error {
        let fault = if holder.is_empty() { fault } else { fault.under(holder) };
        fault.error(&match self.numbered(&fault.path) {
            Some((Owner::Light(index), rest)) => self.light_name(index) + rest,
            Some((Owner::Object(index), rest)) => self.object_name(index) + rest,
            Some((Owner::Pass(index), rest)) => self.pass_name(index) + rest,
            _ => fault.path.clone(),
        })
    }

    /// The light, object or pass that a path like `light.2.on` starts with, and the rest from its dot.
    fn numbered<'a>(&self, path: &'a str) -> Option<(Owner, &'a str)> {
        let (kind, rest) = path.split_once('.')?;
        let (number, rest) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
        match (kind, number.parse().ok()?) {
            ("light", index) if index < self.lights.len() => Some((Owner::Light(index), rest)),
            ("object", index) if index < self.objects.len() => Some((Owner::Object(index), rest)),
            ("pass", index) if index < self.passes.len() => Some((Owner::Pass(index), rest)),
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
