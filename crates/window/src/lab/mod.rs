//! All that the window knows, and all that input does to it. Nothing here needs a window.
//!
//! The scene on screen is the file's scene plus a list of the user's edits. When the file changes, the
//! edits are made again on the new scene, which is how the camera and the sliders stay. An edit of a value that
//! has changed in the file is dropped instead: the latest edit wins, wherever it was made.

mod camera;
mod keys;
mod saving;
#[cfg(test)]
mod saving_tests;
#[cfg(test)]
mod tests;

pub(crate) use camera::Gesture;
pub(crate) use saving::Saved;

use glam::Vec3;
use shadelab_base::Result;
use shadelab_compose::View;
use shadelab_scene::{Light, Motion, Object, Scene, Value};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// One change that the user made.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// Several settings that only make sense together.
    Set(Vec<(String, Value)>),
    AddLight(Box<Light>),
    AddObject(Box<Object>),
    /// The light or object at that path.
    Remove(String),
}

impl Edit {
    pub fn set(path: impl Into<String>, value: impl Into<Value>) -> Self {
        Self::Set(vec![(path.into(), value.into())])
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        (if let Self::Set(changes) = self { &changes[..] } else { &[] }).iter().map(|(path, _)| path.as_str())
    }

    /// Whether it only changes where from and when the scene is seen.
    fn is_of_view(&self) -> bool {
        matches!(self, Self::Set(_)) && self.paths().all(|path| path.starts_with("camera."))
    }

    fn apply(&self, scene: &mut Scene) -> Result<()> {
        match self {
            Self::Set(changes) => scene.set_all(changes),
            Self::AddLight(light) => scene.add_light(*light.clone()),
            Self::AddObject(object) => scene.add_object(*object.clone()),
            Self::Remove(path) => scene.remove(path),
        }
    }
}

/// A number as a setting, without the noise in its last digits.
pub(crate) fn number(number: f32) -> Value {
    shadelab_scene::parse_value(&number.to_string())
}

pub(crate) fn vector(vector: Vec3) -> Value {
    vector.to_array().map(number).to_vec().into()
}

/// A path from the command line, where a uniform that the scene does not mention may go by its bare name.
fn full_path(scene: &Scene, path: &str) -> String {
    if scene.get(path).is_ok() { path.to_owned() } else { format!("uniforms.{path}") }
}

pub(crate) struct Lab {
    pub scene: Scene,
    /// The scene as its file has it.
    base: Scene,
    /// The settings from the command line, and the edits since.
    given: Vec<(String, Value)>,
    edits: Vec<Edit>,
    /// The files that the scene names, as of its last audit.
    pub named_files: BTreeSet<PathBuf>,
    pub paused: bool,
    /// The camera of the last frame, with what the scene leaves out filled in.
    pub view: Option<View>,
    /// Counts the changes that need a new picture.
    pub revision: u64,
}

impl Lab {
    pub fn new(scene: Scene, given: Vec<(String, Value)>) -> Self {
        let mut lab = Self {
            scene: scene.clone(),
            base: scene,
            given,
            edits: Vec::new(),
            named_files: BTreeSet::new(),
            paused: false,
            view: None,
            revision: 0,
        };
        lab.replay();
        lab
    }

    /// Makes the scene anew from its file's. An edit that no longer applies is passed over, but kept.
    fn replay(&mut self) {
        self.scene = Scene { live: self.scene.live.clone(), ..self.base.clone() };
        drop(self.given_to(&self.base).apply(&mut self.scene));
        for edit in &self.edits {
            drop(edit.apply(&mut self.scene));
        }
        self.revision += 1;
    }

    /// The settings from the command line as an edit of a file's scene.
    fn given_to(&self, base: &Scene) -> Edit {
        Edit::Set(self.given.iter().map(|(path, value)| (full_path(base, path), value.clone())).collect())
    }

    /// Takes the scene that its file holds now.
    pub fn reload(&mut self, base: Scene) {
        let differs = |old: &Scene, new: &Scene, path: &str| old.get(path).ok() != new.get(path).ok();
        let time = if differs(&self.base, &base, "time") { base.settings.time } else { self.time() };
        // Each edit is judged after those before it, which may have added, removed or renumbered things.
        let mut old = self.base.clone();
        let mut new = base.clone();
        drop(self.given_to(&self.base).apply(&mut old));
        self.given.retain(|(path, _)| !differs(&self.base, &base, &full_path(&base, path)));
        drop(self.given_to(&base).apply(&mut new));
        self.edits.retain(|edit| {
            // What the file no longer has, it may have again after the next save.
            let is_stale = edit.paths().any(|path| new.get(path).is_ok() && differs(&old, &new, path));
            drop(edit.apply(&mut old));
            if !is_stale {
                drop(edit.apply(&mut new));
            }
            !is_stale
        });
        self.base = base;
        self.replay();
        self.scene.settings.time = time;
    }

    fn replay_at_this_time(&mut self) {
        let time = self.time();
        self.replay();
        self.scene.settings.time = time;
    }

    pub fn time(&self) -> f64 {
        self.scene.settings.time
    }

    pub fn seek(&mut self, time: f64) {
        self.scene.settings.time = time;
        self.revision += 1;
    }

    pub fn has_unsaved_changes(&self) -> bool {
        !self.edits.iter().all(Edit::is_of_view)
    }

    /// Makes an edit. After an error nothing has changed.
    pub fn edit(&mut self, mut edit: Edit) -> Result<()> {
        let before = self.scene.clone();
        edit.apply(&mut self.scene)?;
        // A spin or an orbit whose speed changes goes on from where it is.
        if let Edit::Set(changes) = &mut edit {
            let motions =
                changes.iter().filter_map(|(path, _)| path.strip_suffix(".on").or(path.strip_suffix(".period")));
            let phases = Vec::from_iter(motions.filter_map(|motion| {
                let old = before.motion(motion)?;
                let new = self.scene.motion(motion)?;
                Some((
                    format!("{motion}.phase"),
                    (new.phase + old.degrees(self.time()) - new.degrees(self.time())).rem_euclid(360.0).into(),
                ))
            }));
            self.scene.set_all(&phases)?;
            changes.extend(phases);
        }
        // A later value for the same paths takes the earlier one's place, unless numbers have shifted between.
        let since = self.edits.iter().rposition(|edit| !matches!(edit, Edit::Set(_))).map_or(0, |index| index + 1);
        let same = |old: &mut Edit| old.paths().all(|path| edit.paths().any(|new| new == path));
        self.edits.extract_if(since.., same).for_each(drop);
        self.edits.push(edit);
        self.revision += 1;
        Ok(())
    }

    /// Moves a light so that it is at `position` now, wherever its orbit has carried it.
    pub fn move_light(&mut self, index: usize, position: Vec3) -> Result<()> {
        let orbit = &self.scene.lights[index].orbit;
        let center = orbit.as_ref().map_or(Vec3::ZERO, |orbit| orbit.center);
        let start = center + Motion::turn(orbit, self.time()).transpose() * (position - center);
        self.edit(Edit::set(
            format!("{}.position", self.scene.light_path(index)),
            vector((start * 1000.0).round() / 1000.0),
        ))
    }
}
