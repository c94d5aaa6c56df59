//! Where the lights and cameras are at one time.

use crate::targets::{Run, Targets};
use crate::timeline::{frame_at, time_of};
use crate::view::{FAR, Matrices, NEAR, View};
use glam::Vec3;
use shadelab_assets::Assets;
use shadelab_base::Result;
use shadelab_scene::{Camera, Each, Light, LightType, Owner, Pass, PassCamera, Resolver, Scene};
use std::borrow::Cow;

/// What is the same for a whole frame.
pub(crate) struct World<'a> {
    pub scene: &'a Scene,
    pub resolver: Resolver<'a>,
    pub time: f64,
    pub frame_number: u64,
    /// The scene's, or the one that it has without any.
    pub passes: Cow<'a, [Pass]>,
    /// The scene's own camera.
    pub view: View,
    /// The camera of each pass, and the size of what it draws into.
    cameras: Vec<(View, [u32; 2])>,
    /// With those that follow the camera in their places.
    pub lights: Cow<'a, [Light]>,
    lights_on: Vec<usize>,
}

/// What is the same for all the draws of one run of a pass.
pub(crate) struct Moment<'a> {
    pub world: &'a World<'a>,
    pub pass_index: usize,
    pub pass: &'a Pass,
    pub run: &'a Run,
    pub view: View,
    pub matrices: Matrices,
}

fn aspect([width, height]: [u32; 2]) -> f32 {
    width as f32 / height as f32
}

impl<'a> World<'a> {
    pub fn new(scene: &'a Scene, time: f64, targets: &Targets, assets: &mut Assets) -> Result<Self> {
        let view = View::of(&scene.settings.camera, scene.settings.size, scene, assets)?;
        let mut lights = Cow::Borrowed(&scene.lights[..]);
        for index in (0..lights.len()).filter(|&index| scene.lights[index].follow.is_some()) {
            let light = &mut lights.to_mut()[index];
            light.position = view.position;
            light.direction = view.direction();
            light.orbit = None;
            light.marker = None;
        }
        let mut world = Self {
            scene,
            resolver: Resolver::new(scene),
            time: if scene.has_history() { time_of(frame_at(time)) } else { time },
            frame_number: frame_at(time),
            passes: if scene.passes.is_empty() { vec![Pass::default()].into() } else { scene.passes[..].into() },
            view,
            cameras: Vec::new(),
            lights_on: (0..lights.len()).filter(|&index| lights[index].on).collect(),
            lights,
        };
        for pass in world.passes.iter() {
            let size = targets.leading(pass).size;
            let view = match &pass.camera {
                Some(own) => View::of(&world.placed_camera(own, pass)?, size, scene, assets)?,
                None => view,
            };
            world.cameras.push((view, size));
        }
        Ok(world)
    }

    fn position_of(&self, name: &str) -> Result<(Vec3, Option<&Light>)> {
        Ok(match self.resolver.light_or_object(name)? {
            Owner::Light(index) => (self.lights[index].position_at(self.time), Some(&self.lights[index])),
            Owner::Object(index) => (self.scene.objects[index].position_at(self.time), None),
            _ => unreachable!("it is one or the other"),
        })
    }

    /// A pass's camera with the positions of what it follows.
    fn placed_camera(&self, own: &PassCamera, pass: &Pass) -> Result<Camera> {
        let mut camera = own.camera.clone();
        if let Some(name) = &own.target_of {
            camera.target = Some(self.position_of(name)?.0);
        }
        if let Some(name) = &own.position_of {
            let (position, light) = self.position_of(name)?;
            camera.position = Some(position);
            match light.map(|light| (light.r#type, light.direction.normalize_or_zero())) {
                Some((LightType::Spot, direction)) => camera.target = camera.target.or(Some(position + direction)),
                // The sun is nowhere, so the camera stands back until its target is half way from near to far.
                Some((LightType::Directional, direction)) if position == Vec3::ZERO => {
                    let distance = camera.near.unwrap_or(NEAR).midpoint(camera.far.unwrap_or(FAR));
                    camera.position = Some(camera.target.unwrap_or_default() - direction * distance);
                }
                _ => {}
            }
        }
        if pass.each.contains(&Each::Face) {
            camera.position.get_or_insert_default();
        }
        Ok(camera)
    }

    /// The light at an index among those that are on.
    pub fn light_on(&self, index: usize) -> Option<&Light> {
        self.lights_on.get(index).map(|&index| &self.lights[index])
    }

    /// A pass's camera, whichever face it may be drawing.
    pub fn camera(&self, pass: usize) -> (View, Matrices) {
        let (view, size) = self.cameras[pass];
        (view, view.matrices(aspect(size)))
    }

    pub fn moment<'b>(&'b self, pass_index: usize, run: &'b Run) -> Moment<'b> {
        let (view, size) = self.cameras[pass_index];
        let view = run.face.map_or(view, |face| view.face(face as usize));
        Moment {
            world: self,
            pass_index,
            pass: &self.passes[pass_index],
            run,
            view,
            matrices: view.matrices(aspect(size)),
        }
    }
}
