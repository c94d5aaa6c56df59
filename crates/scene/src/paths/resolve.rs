//! Finds the setting that a path leads to, and reads it.

use crate::value::{Setting, Value};
use crate::{DrawState, Light, Object, Pass, Scene, Settings, Target, Uniform, Uniforms};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, Result, unknown};
use std::cell::OnceCell;

/// What has a table of uniforms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Scene,
    Object(usize),
    Pass(usize),
}

/// The part of a scene that a path starts in.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Settings,
    Light(usize),
    Object(usize),
    Pass(usize),
    Target(String),
    /// The uniform of that name. Where the scene has none, those of all passes and objects.
    Uniform(Holder, String),
}

impl Holder {
    /// The path of its table.
    pub fn path(self) -> String {
        match self {
            Self::Scene => "uniforms".into(),
            Self::Object(index) => format!("object.{index}.uniforms"),
            Self::Pass(index) => format!("pass.{index}.uniforms"),
        }
    }
}

impl Owner {
    /// The path of the table that its faults are under.
    pub(super) fn path(&self) -> String {
        match self {
            Self::Settings => String::new(),
            Self::Light(index) => format!("light.{index}"),
            Self::Object(index) => format!("object.{index}"),
            Self::Pass(index) => format!("pass.{index}"),
            Self::Target(name) => format!("target.{name}"),
            Self::Uniform(holder, _) => holder.path(),
        }
    }
}

impl Scene {
    /// Each table of uniforms: the scene's, the passes' and the objects'.
    pub fn uniform_tables(&self) -> impl DoubleEndedIterator<Item = (Holder, &Uniforms)> {
        let passes = self.passes.iter().enumerate().map(|(index, pass)| (Holder::Pass(index), &pass.uniforms));
        let objects = self.objects.iter().enumerate().map(|(index, object)| (Holder::Object(index), &object.uniforms));
        [(Holder::Scene, &self.uniforms)].into_iter().chain(passes).chain(objects)
    }

    /// The names of the uniforms that anything in it gives a value.
    pub fn uniform_names(&self) -> impl Iterator<Item = &str> {
        self.uniform_tables().flat_map(|(_, uniforms)| uniforms.names())
    }
}

/// An owner, and a path's keys from there.
pub(super) type Resolved<'p> = (Owner, Vec<&'p str>);

/// Each way to cut a path into a name and the rest. A name may hold dots itself.
fn cuts(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.match_indices('.').map(|(dot, _)| (&path[..dot], &path[dot + 1..])).chain([(path, "")])
}

/// Resolves paths in one scene. It indexes the scene's names when it first needs them, so keep it for many paths.
pub struct Resolver<'a> {
    scene: &'a Scene,
    named: OnceCell<FxHashMap<String, Vec<Owner>>>,
    /// Whose uniform each bare name stands for: the scene's, or else the first that has the name.
    uniforms: OnceCell<FxHashMap<String, Holder>>,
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

    /// All that a path can start with.
    pub fn first_words(&self) -> impl Iterator<Item = &'a str> {
        let passes = self.scene.passes.iter().filter_map(|pass| pass.name.as_deref());
        let names = self.names().map(|(name, _)| name).chain(passes).chain(Settings::KEYS.iter().copied());
        names.chain(self.scene.uniform_names()).chain(["uniforms", "light", "object", "pass", "target"])
    }

    /// The lights and objects that have a name.
    fn named(&self, name: &str) -> &[Owner] {
        let named = self.named.get_or_init(|| {
            let mut named = FxHashMap::<_, Vec<_>>::default();
            for (name, owner) in self.names() {
                named.entry(name.to_owned()).or_default().push(owner);
            }
            named
        });
        named.get(name).map_or(&[], Vec::as_slice)
    }

    /// The objects that have a name, or the one at a path like `object.2`.
    pub fn objects(&self, name: &str) -> Result<Vec<usize>> {
        let index = |owner: &Owner| if let Owner::Object(index) = owner { Some(*index) } else { None };
        let mut found = Vec::from_iter(self.named(name).iter().filter_map(index));
        if found.is_empty() {
            found.extend(self.whole(name).as_ref().and_then(index));
        }
        let known = self.scene.objects.iter().filter_map(|object| object.name.as_deref());
        if found.is_empty() { Err(Error::input(unknown("object", name, known))) } else { Ok(found) }
    }

    /// The light or object that has a name, or is at a path like `light.2`.
    pub fn light_or_object(&self, name: &str) -> Result<Owner> {
        let found = self.named(name).first().cloned().or_else(|| self.whole(name));
        found
            .filter(|owner| matches!(owner, Owner::Light(_) | Owner::Object(_)))
            .ok_or_else(|| Error::input(unknown("light or object", name, self.names().map(|(name, _)| name))))
    }

    fn whole(&self, path: &str) -> Option<Owner> {
        self.resolve(path).ok().filter(|(_, keys)| keys.is_empty()).map(|(owner, _)| owner)
    }

    /// The pass whose name a path starts with, and the rest of the path.
    pub fn pass<'p>(&self, path: &'p str) -> Option<(usize, &'p str)> {
        let position = |name| self.scene.passes.iter().position(|pass| pass.name.as_deref() == Some(name));
        cuts(path).find_map(|(name, rest)| Some((position(name)?, rest)))
    }

    /// The uniform that an object or a pass would get, or that a bare name stands for.
    pub fn uniform(&self, holder: Holder, name: &str) -> Option<&'a Uniform> {
        let index = || {
            let tables = self.scene.uniform_tables().rev();
            tables.flat_map(|(holder, uniforms)| uniforms.names().map(move |name| (name.to_owned(), holder))).collect()
        };
        let holder = if holder == Holder::Scene { *self.uniforms.get_or_init(index).get(name)? } else { holder };
        let own = match holder {
            Holder::Object(index) => &self.scene.objects[index].uniforms,
            Holder::Pass(index) => &self.scene.passes[index].uniforms,
            Holder::Scene => &self.scene.uniforms,
        };
        own.get(name).or(self.scene.uniforms.get(name))
    }

    /// A uniform's name may hold dots too, so all of the path is taken, but for a key of a slider or texture.
    fn in_uniforms<'p>(&self, holder: Holder, path: &'p str) -> Resolved<'p> {
        let is_key = |&(name, key): &(&str, &str)| {
            ["value", "min", "max", "bind", "texture"].contains(&key)
                || self.uniform(holder, name).is_some_and(|uniform| uniform.keys().contains(&key))
        };
        match path.rsplit_once('.').filter(is_key) {
            Some((name, key)) => (Owner::Uniform(holder, name.into()), vec![key]),
            None => (Owner::Uniform(holder, path.into()), Vec::new()),
        }
    }

    fn within<'p>(&self, owner: Owner, rest: &'p str) -> Resolved<'p> {
        match (&owner, rest.strip_prefix("uniforms.")) {
            (&Owner::Object(index), Some(name)) => self.in_uniforms(Holder::Object(index), name),
            (&Owner::Pass(index), Some(name)) => self.in_uniforms(Holder::Pass(index), name),
            _ => (owner, rest.split('.').filter(|_| !rest.is_empty()).collect()),
        }
    }

    pub fn resolve<'p>(&self, path: &'p str) -> Result<Resolved<'p>> {
        let scene = self.scene;
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        let (second, inner) = rest.split_once('.').unwrap_or((rest, ""));
        let numbered = |index: usize, count: usize, owner: Owner| match index < count {
            true => Ok(self.within(owner, inner)),
            false => Err(Error::input(format!("there is no `{first}.{index}`: the scene has {count}, counted from 0"))),
        };
        let target = || cuts(rest).find(|(name, _)| scene.targets.contains_key(*name));
        match (first, second.parse::<usize>()) {
            ("uniforms", _) if !rest.is_empty() => Ok(self.in_uniforms(Holder::Scene, rest)),
            ("camera" | "terms", _) => Ok(self.within(Owner::Settings, path)),
            ("light", Ok(index)) => numbered(index, scene.lights.len(), Owner::Light(index)),
            ("object", Ok(index)) => numbered(index, scene.objects.len(), Owner::Object(index)),
            ("pass", Ok(index)) => numbered(index, scene.passes.len(), Owner::Pass(index)),
            ("target", _) if let Some((name, rest)) = target() => Ok(self.within(Owner::Target(name.into()), rest)),
            _ if Settings::KEYS.contains(&path) => Ok(self.within(Owner::Settings, path)),
            _ if self.uniform(Holder::Scene, path).is_some() => Ok(self.in_uniforms(Holder::Scene, path)),
            _ => self.resolve_name(path, first, second),
        }
    }

    /// As [`Self::resolve`], but in `lamp = { bind = "lamp" }` the uniform does not hide the light.
    pub fn resolve_binding<'p>(&self, path: &'p str) -> Result<Resolved<'p>> {
        match (self.named(path), self.uniform(Holder::Scene, path)) {
            ([only], Some(Uniform::Bind(_))) => Ok((only.clone(), Vec::new())),
            _ => self.resolve(path),
        }
    }

    fn resolve_name<'p>(&self, path: &'p str, first: &str, second: &str) -> Result<Resolved<'p>> {
        let mut named = cuts(path).flat_map(|(name, rest)| self.named(name).iter().map(move |owner| (owner, rest)));
        match (named.next(), named.next()) {
            (Some((owner, rest)), None) => Ok(self.within(owner.clone(), rest)),
            (Some(_), Some(_)) => {
                Err(Error::input(format!("several things are named `{first}`; say `light.N` or `object.N`")))
            }
            _ if let Some((index, rest)) = self.pass(path) => Ok(self.within(Owner::Pass(index), rest)),
            _ if cuts(path).any(|(name, _)| self.uniform(Holder::Scene, name).is_some()) => {
                Ok(self.in_uniforms(Holder::Scene, path))
            }
            _ if first == "target" => Err(Error::input(unknown("target", second, self.scene.targets.keys()))),
            _ => Err(Error::input(unknown("setting", first, self.first_words()))),
        }
    }

    /// The values that a path can have, if they are few.
    pub fn choices(&self, path: &str) -> Result<Vec<Value>> {
        let (owner, keys) = self.resolve(path)?;
        let choices = match &owner {
            Owner::Settings => Settings::choices(&keys),
            Owner::Light(_) => Light::choices(&keys),
            Owner::Object(_) => Object::choices(&keys),
            Owner::Pass(_) => Pass::choices(&keys),
            Owner::Target(_) => Target::choices(&keys),
            Owner::Uniform(holder, name) => match self.uniform(*holder, name) {
                Some(Uniform::Texture(_)) => Ok(crate::Texture::choices(&keys).unwrap_or_default()),
                Some(uniform) if uniform.plain_value().is_some_and(|value| value.is_bool()) => bool::choices(&[]),
                _ => Ok(Vec::new()),
            },
        };
        choices.map_err(|fault| self.scene.error_in(&owner.path(), fault))
    }

    /// The value at a path; none if it is left out.
    pub fn get(&self, path: &str) -> Result<Option<Value>> {
        self.choices(path)?;
        let (owner, keys) = self.resolve(path)?;
        let has_state = matches!(owner, Owner::Object(_) | Owner::Pass(_)) && !keys.is_empty();
        let whole = match owner {
            Owner::Settings => self.scene.settings.value(),
            Owner::Light(index) => self.scene.lights[index].value(),
            Owner::Object(index) => self.scene.objects[index].value(),
            Owner::Pass(index) => self.scene.passes[index].value(),
            Owner::Target(name) => self.scene.targets[&name].value(),
            Owner::Uniform(holder, name) if keys.is_empty() => {
                self.uniform(holder, &name).and_then(Uniform::plain_value)
            }
            Owner::Uniform(holder, name) => self.uniform(holder, &name).and_then(Uniform::value),
        };
        let inside = |whole: Option<Value>| keys.iter().try_fold(whole.as_ref()?, |value, key| value.get(key)).cloned();
        Ok(inside(whole).or_else(|| inside(DrawState::defaults().value().filter(|_| has_state))))
    }
}
