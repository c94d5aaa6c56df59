//! Finds the setting that a path leads to, and reads it.

use super::{Setting, Value};
use crate::{Light, Object, Scene, Settings, Uniform};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, Result, unknown};
use std::cell::OnceCell;

/// The part of a scene that a path starts in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Owner {
    Settings,
    Light(usize),
    Object(usize),
    /// The uniform of that name: an object's own, or else the scene's.
    Uniform(Option<usize>, String),
}

impl Owner {
    /// The path of the table that its faults are under.
    pub fn path(&self) -> String {
        match self {
            Self::Settings => String::new(),
            Self::Light(index) => format!("light.{index}"),
            Self::Object(index) => format!("object.{index}"),
            Self::Uniform(Some(index), _) => format!("object.{index}.uniforms"),
            Self::Uniform(None, _) => "uniforms".into(),
        }
    }
}

/// An owner, and a path's keys from there.
type Resolved<'p> = (Owner, Vec<&'p str>);

/// Each way to cut a path into a name and the rest. A name may hold dots itself.
fn cuts(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.match_indices('.').map(|(dot, _)| (&path[..dot], &path[dot + 1..])).chain([(path, "")])
}

/// A uniform's name may hold dots too, so all of the path is taken, but for a key of a slider or texture.
fn uniform(object: Option<usize>, path: &str) -> Resolved<'_> {
    match path.rsplit_once('.') {
        Some((name, key @ ("value" | "min" | "max" | "bind" | "texture" | "filter" | "wrap"))) => {
            (Owner::Uniform(object, name.into()), vec![key])
        }
        _ => (Owner::Uniform(object, path.into()), Vec::new()),
    }
}

fn within(owner: Owner, rest: &str) -> Resolved<'_> {
    match (&owner, rest.strip_prefix("uniforms.")) {
        (Owner::Object(index), Some(name)) => uniform(Some(*index), name),
        _ => (owner, rest.split('.').filter(|_| !rest.is_empty()).collect()),
    }
}

/// Resolves paths in one scene. It indexes the scene's names when it first needs them, so keep it for many paths.
pub(crate) struct Resolver<'a> {
    scene: &'a Scene,
    named: OnceCell<FxHashMap<&'a str, Vec<Owner>>>,
    /// The uniform that each bare name stands for: the scene's, or else that of the first object that has one.
    uniforms: OnceCell<FxHashMap<&'a str, &'a Uniform>>,
}

impl<'a> Resolver<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, named: OnceCell::new(), uniforms: OnceCell::new() }
    }

    fn names(&self) -> impl Iterator<Item = (&'a str, Owner)> {
        let lights = self.scene.lights.iter().enumerate().map(|(index, light)| (&light.name, Owner::Light(index)));
        let objects = self.scene.objects.iter().enumerate().map(|(index, object)| (&object.name, Owner::Object(index)));
        lights.chain(objects).filter_map(|(name, owner)| Some((name.as_deref()?, owner)))
    }

    fn named(&self, name: &str) -> &[Owner] {
        let named = self.named.get_or_init(|| {
            let mut named = FxHashMap::<_, Vec<_>>::default();
            for (name, owner) in self.names() {
                named.entry(name).or_default().push(owner);
            }
            named
        });
        named.get(name).map_or(&[], Vec::as_slice)
    }

    /// The uniform that an object would get, or that a bare name stands for.
    pub fn uniform(&self, object: Option<usize>, name: &str) -> Option<&'a Uniform> {
        if let Some(index) = object {
            return self.scene.objects[index].uniforms.get(name).or(self.scene.uniforms.get(name));
        }
        let uniforms = self.uniforms.get_or_init(|| {
            let last_object_first = self.scene.objects.iter().rev().flat_map(|object| object.uniforms.iter());
            last_object_first.chain(self.scene.uniforms.iter()).collect()
        });
        uniforms.get(name).copied()
    }

    pub fn resolve<'p>(&self, path: &'p str) -> Result<Resolved<'p>> {
        let scene = self.scene;
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        let (second, inner) = rest.split_once('.').unwrap_or((rest, ""));
        match (first, second.parse::<usize>()) {
            ("uniforms", _) if !rest.is_empty() => Ok(uniform(None, rest)),
            ("camera" | "terms", _) => Ok(within(Owner::Settings, path)),
            ("light", Ok(index)) if index < scene.lights.len() => Ok(within(Owner::Light(index), inner)),
            ("object", Ok(index)) if index < scene.objects.len() => Ok(within(Owner::Object(index), inner)),
            ("light" | "object", Ok(_)) => {
                let count = if first == "light" { scene.lights.len() } else { scene.objects.len() };
                Err(Error::input(format!("there is no `{first}.{second}`: the scene has {count}, counted from 0")))
            }
            _ if Settings::KEYS.contains(&path) => Ok(within(Owner::Settings, path)),
            _ if self.uniform(None, path).is_some() => Ok(uniform(None, path)),
            _ => self.resolve_name(path, first),
        }
    }

    /// As [`Self::resolve`], but in `lamp = { bind = "lamp" }` the uniform does not hide the light.
    pub fn resolve_binding<'p>(&self, path: &'p str) -> Result<Resolved<'p>> {
        match (self.named(path), self.uniform(None, path)) {
            ([only], Some(Uniform::Bind(_))) => Ok(within(only.clone(), "")),
            _ => self.resolve(path),
        }
    }

    fn resolve_name<'p>(&self, path: &'p str, first: &str) -> Result<Resolved<'p>> {
        let mut named = cuts(path).flat_map(|(name, rest)| self.named(name).iter().map(move |owner| (owner, rest)));
        match (named.next(), named.next()) {
            (Some((owner, rest)), None) => Ok(within(owner.clone(), rest)),
            (Some(_), Some(_)) => {
                Err(Error::input(format!("several things are named `{first}`; say `light.N` or `object.N`")))
            }
            _ if cuts(path).any(|(name, _)| self.uniform(None, name).is_some()) => Ok(uniform(None, path)),
            _ => {
                let names = self.names().map(|(name, _)| name).chain(Settings::KEYS.iter().copied());
                let known = names.chain(self.scene.uniform_names()).chain(["uniforms", "light", "object"]);
                Err(Error::input(unknown("setting", first, known)))
            }
        }
    }

    /// The values that a path can have, if they are few.
    pub fn choices(&self, path: &str) -> Result<Vec<Value>> {
        let (owner, keys) = self.resolve(path)?;
        let is_flag = |uniform: &Uniform| uniform.plain_value().is_some_and(|value| value.is_bool());
        let choices = match &owner {
            Owner::Settings => Settings::choices(&keys),
            Owner::Light(_) => Light::choices(&keys),
            Owner::Object(_) => Object::choices(&keys),
            Owner::Uniform(object, name) if self.uniform(*object, name).is_some_and(is_flag) => bool::choices(&[]),
            Owner::Uniform(..) => Ok(Vec::new()),
        };
        choices.map_err(|fault| self.scene.error_in(&owner.path(), fault))
    }

    /// The value at a path; none if it is left out.
    pub fn get(&self, path: &str) -> Result<Option<Value>> {
        self.choices(path)?;
        let (owner, keys) = self.resolve(path)?;
        let whole = match owner {
            Owner::Settings => self.scene.settings.value(),
            Owner::Light(index) => self.scene.lights[index].value(),
            Owner::Object(index) => self.scene.objects[index].value(),
            Owner::Uniform(object, name) if keys.is_empty() => {
                self.uniform(object, &name).and_then(Uniform::plain_value)
            }
            Owner::Uniform(object, name) => self.uniform(object, &name).and_then(Uniform::value),
        };
        Ok(keys.iter().fold(whole, |value, key| value?.get(key).cloned()))
    }
}
