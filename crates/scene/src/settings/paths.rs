//! Finds, reads and changes a setting by its path.

use super::{Fault, Outcome, Setting, Value};
use crate::{Light, Object, Scene, Settings, Uniform, Uniforms};
use shadelab_base::{Error, Result, unknown};

/// The part of a scene that a path starts in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Owner {
    Settings,
    Light(usize),
    Object(usize),
    /// The uniform of that name: an object's own, or else the scene's.
    Uniform(Option<usize>, String),
}

fn after<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(name)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

fn keys(rest: &str) -> Vec<&str> {
    rest.split('.').filter(|_| !rest.is_empty()).collect()
}

/// A uniform's name may hold dots itself, so all of the path is taken, but for a key of a slider or texture.
fn uniform(object: Option<usize>, path: &str) -> (Owner, Vec<&str>) {
    match path.rsplit_once('.') {
        Some((name, key @ ("value" | "min" | "max" | "bind" | "texture" | "filter" | "wrap"))) => {
            (Owner::Uniform(object, name.into()), vec![key])
        }
        _ => (Owner::Uniform(object, path.into()), Vec::new()),
    }
}

impl Scene {
    /// The part of the scene that a path starts in, and its keys from there.
    pub(crate) fn resolve<'a>(&self, path: &'a str) -> Result<(Owner, Vec<&'a str>)> {
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        let (second, inner) = rest.split_once('.').unwrap_or((rest, ""));
        let lights = self.lights.iter().enumerate().map(|(index, light)| (Owner::Light(index), &light.name));
        let names =
            lights.chain(self.objects.iter().enumerate().map(|(index, object)| (Owner::Object(index), &object.name)));
        let mut named = names.clone().filter_map(|(owner, name)| Some((owner, after(path, name.as_ref()?)?)));
        let (owner, rest) = match (first, second.parse::<usize>()) {
            ("uniforms", _) if !rest.is_empty() => return Ok(uniform(None, rest)),
            ("camera" | "terms", _) => (Owner::Settings, path),
            ("light", Ok(index)) if index < self.lights.len() => (Owner::Light(index), inner),
            ("object", Ok(index)) if index < self.objects.len() => (Owner::Object(index), inner),
            ("light" | "object", Ok(_)) => {
                let count = if first == "light" { self.lights.len() } else { self.objects.len() };
                return Err(Error::input(format!(
                    "there is no `{first}.{second}`: the scene has {count}, counted from 0"
                )));
            }
            _ if Settings::KEYS.contains(&path) => (Owner::Settings, path),
            _ if self.uniform_names().any(|name| name == path) => return Ok(uniform(None, path)),
            _ => match (named.next(), named.next()) {
                (Some(found), None) => found,
                (Some(_), Some(_)) => {
                    return Err(Error::input(format!(
                        "several things are named `{first}`; say `light.N` or `object.N`"
                    )));
                }
                _ if self.uniform_names().any(|name| after(path, name).is_some()) => return Ok(uniform(None, path)),
                _ => {
                    let known = names
                        .filter_map(|(_, name)| name.as_deref())
                        .chain(Settings::KEYS.iter().copied())
                        .chain(self.uniform_names());
                    return Err(Error::input(unknown("setting", first, known.chain(["uniforms", "light", "object"]))));
                }
            },
        };
        match (&owner, rest.strip_prefix("uniforms.")) {
            (Owner::Object(index), Some(name)) => Ok(uniform(Some(*index), name)),
            _ => Ok((owner, keys(rest))),
        }
    }

    /// The names of the uniforms that the scene or any object gives a value.
    pub fn uniform_names(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().flat_map(|object| &object.uniforms.0).chain(&self.uniforms.0).map(|(name, _)| name.as_str())
    }

    /// The uniform that an object would get, or that a bare name stands for.
    fn uniform(&self, object: Option<usize>, name: &str) -> Option<&Uniform> {
        match object {
            Some(index) => self.objects[index].uniforms.get(name).or(self.uniforms.get(name)),
            None => {
                self.uniforms.get(name).or_else(|| self.objects.iter().find_map(|object| object.uniforms.get(name)))
            }
        }
    }

    /// The values that a path can have, if they are few.
    pub fn choices(&self, path: &str) -> Result<Vec<Value>> {
        let (owner, keys) = self.resolve(path)?;
        let holder = owner_path(&owner);
        let choices = match owner {
            Owner::Settings => Settings::choices(&keys),
            Owner::Light(_) => Light::choices(&keys),
            Owner::Object(_) => Object::choices(&keys),
            Owner::Uniform(object, name)
                if self.uniform(object, &name).and_then(Uniform::plain_value).is_some_and(|value| value.is_bool()) =>
            {
                bool::choices(&[])
            }
            Owner::Uniform(..) => Ok(Vec::new()),
        };
        choices.map_err(|fault| self.error_in(&holder, fault))
    }

    /// The value at a path; none if it is left out.
    pub fn get(&self, path: &str) -> Result<Option<Value>> {
        self.choices(path)?;
        let (owner, keys) = self.resolve(path)?;
        let whole = match owner {
            Owner::Settings => self.settings.value(),
            Owner::Light(index) => self.lights[index].value(),
            Owner::Object(index) => self.objects[index].value(),
            Owner::Uniform(object, name) if keys.is_empty() => {
                self.uniform(object, &name).and_then(Uniform::plain_value)
            }
            Owner::Uniform(object, name) => self
                .uniform(object, &name)
                .and_then(|found| Uniforms(vec![(name.clone(), found.clone())]).value()?.get(&name).cloned()),
        };
        Ok(keys.iter().fold(whole, |value, key| value?.get(key).cloned()))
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
                let (own, nested) = (
                    self.uniforms.get(name).is_none() && self.uniform(None, name).is_some(),
                    nest(nested, &name.as_str()),
                );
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
        let holder = owner_path(&owner);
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

/// The path of the table that an owner's faults are under.
fn owner_path(owner: &Owner) -> String {
    match owner {
        Owner::Settings => String::new(),
        Owner::Light(index) => format!("light.{index}"),
        Owner::Object(index) => format!("object.{index}"),
        Owner::Uniform(Some(index), _) => format!("object.{index}.uniforms"),
        Owner::Uniform(None, _) => "uniforms".into(),
    }
}
