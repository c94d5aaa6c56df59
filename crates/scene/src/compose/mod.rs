//! A scene at a time, as a frame.

mod audit;
mod known;
mod placed;
mod plan;
mod quantity;
mod samplers;
mod translucent;
mod uniforms;
mod view;

pub use audit::Audit;
use placed::Placed;
pub(crate) use plan::Plan;
use quantity::Quantity;
pub use view::View;

use crate::assets::{Compiled, Outline, Recipe, Structure};
use crate::settings::Resolver;
use crate::{Assets, Color, Diffuse, GlmanPass, Light, Material, Object, Scale, Scene, Shading, Shape};
use glam::{Mat4, Vec3, Vec4};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, Result, limits};
use shadelab_frame::{Channel, Draw, Feed, Frame, Mesh, Pass, Topology};
use std::sync::Arc;

/// The frame that shows a scene at a time, in seconds.
pub fn compose(scene: &Scene, assets: &mut Assets, time: f64) -> Result<Frame> {
    Composer::new(scene, assets, time, None)?.frame()
}

/// Where a mesh is drawn in the picture.
pub struct Placement {
    pub mesh: Arc<Mesh>,
    pub world_from_model: Mat4,
}

/// A frame, with what it takes to draw over it.
pub struct Composition {
    pub frame: Frame,
    pub placements: Vec<Placement>,
    pub view: View,
    pub clip_from_world: Mat4,
}

impl Composition {
    pub fn of(scene: &Scene, assets: &mut Assets, time: f64) -> Result<Self> {
        let mut composer = Composer::new(scene, assets, time, None)?;
        let (frame, mut moment) = (composer.frame()?, composer.moment);
        moment.aim(frame.size);
        Ok(Self {
            frame,
            placements: composer.placements,
            view: moment.view,
            clip_from_world: moment.clip_from_view * moment.view_from_world,
        })
    }
}

/// What is the same for all the draws of a pass.
struct Moment<'a> {
    scene: &'a Scene,
    resolver: Resolver<'a>,
    time: f64,
    view: View,
    size: [u32; 2],
    view_from_world: Mat4,
    clip_from_view: Mat4,
    lights_on: Vec<&'a Light>,
}

impl Moment<'_> {
    fn view_from_model(&self, placed: &Placed) -> Mat4 {
        self.view_from_world * placed.world_from_model
    }

    /// Aims at a surface of that size.
    fn aim(&mut self, size: [u32; 2]) {
        self.size = size;
        self.clip_from_view = self.view.clip_from_view(size[0] as f32 / size[1] as f32);
        // As in glman, turning the view turns the projection, so that lighting in eye space stays put.
        if let Some(glman) =
            self.scene.glman.as_ref().filter(|glman| glman.view_from_world != self.view.view_from_world())
        {
            self.clip_from_view *= self.view.view_from_world() * glman.view_from_world.inverse();
        }
    }
}

struct Composer<'a> {
    moment: Moment<'a>,
    assets: &'a mut Assets,
    structure: Structure,
    /// Each program's shared uniforms in this pass, by its address.
    shared: FxHashMap<usize, uniforms::Shared<'a>>,
    /// Translucent draws, which wait for the end of the pass.
    translucent: Vec<(Draw, Mat4)>,
    placements: Vec<Placement>,
    triangles: usize,
    audit: Option<Audit>,
}

/// The index that a marker has in place of an object's.
const MARKER: usize = usize::MAX;

/// A light's marker as an object.
fn marker(light: &Light) -> Option<Object> {
    let side = light.marker.filter(|&side| light.on && side > 0.0)?;
    let mut material = Material::default();
    material.colors.diffuse = Diffuse::Color(light.diffuse);
    let placed = Object {
        position: light.position,
        orbit: light.orbit.clone(),
        scale: Scale(Vec3::splat(side)),
        ..Object::default()
    };
    Some(Object { shape: Some(Shape::Cube), shading: Some(Shading::Unlit), material, ..placed })
}

impl<'a> Composer<'a> {
    fn new(scene: &'a Scene, assets: &'a mut Assets, time: f64, audit: Option<Audit>) -> Result<Self> {
        let mut shapes = scene.objects.iter().enumerate().scan(0, |sum, (index, object)| {
            *sum += Recipe::of(object, Shading::Phong).estimate();
            Some((index, *sum))
        });
        shapes.try_for_each(|(index, sum)| {
            limits::SCENE_TRIANGLES.check(sum).map_err(|error| error.at(scene.place(&format!("object.{index}"))))
        })?;
        let view = View::of(scene, assets)?;
        let view_from_world = scene.glman.as_ref().map_or(view.view_from_world(), |glman| glman.view_from_world);
        let lights_on = scene.lights.iter().filter(|light| light.on).collect();
        let moment = Moment {
            scene,
            resolver: Resolver::new(scene),
            time,
            view,
            size: scene.settings.size,
            view_from_world,
            clip_from_view: Mat4::IDENTITY,
            lights_on,
        };
        Ok(Self {
            moment,
            assets,
            structure: Structure::of(scene),
            shared: FxHashMap::default(),
            translucent: Vec::new(),
            placements: Vec::new(),
            triangles: 0,
            audit,
        })
    }

    fn frame(&mut self) -> Result<Frame> {
        let (scene, only) = (self.moment.scene, [GlmanPass::default()]);
        let (passes, targets) =
            scene.glman.as_ref().map_or((&only[..], Vec::new()), |glman| (&glman.passes, glman.targets.clone()));
        let mut frame =
            Frame { size: scene.settings.size, samples: scene.settings.samples, targets, passes: Vec::new() };
        let Color(background) = scene.settings.background;
        for (number, pass) in passes.iter().enumerate() {
            let outputs =
                if pass.targets.is_empty() { vec![None] } else { pass.targets.iter().copied().map(Some).collect() };
            self.moment.aim(frame.surface(outputs[0]).0);
            let draws = self.pass(number)?;
            for ((target, draws), output) in
                outputs.iter().copied().zip(std::iter::repeat_n(draws, outputs.len())).zip(0..)
            {
                let is_first = frame.passes.iter().all(|earlier| earlier.target != target);
                let first_color = if target.is_some() && !pass.clears { Vec4::ZERO } else { background.extend(1.0) };
                let clear = (pass.clears || is_first).then(|| pass.background.unwrap_or(first_color).to_array());
                frame.passes.push(Pass { target, output, clear, draws });
            }
        }
        Ok(frame)
    }

    fn pass(&mut self, number: usize) -> Result<Vec<Draw>> {
        let (scene, time, mut draws) = (self.moment.scene, self.moment.time, Vec::new());
        self.shared.clear();
        // Markers come first, so that what blends is blended over them.
        for (index, marker) in scene
            .lights
            .iter()
            .enumerate()
            .filter_map(|(index, light)| Some((index, marker(light).filter(|_| number == 0)?)))
        {
            self.object(&Placed::new(&marker, MARKER, time), scene.light_name(index).into(), &mut draws)?;
        }
        for (index, object) in scene
            .objects
            .iter()
            .enumerate()
            .filter(|(_, object)| object.glman.as_ref().map_or(0, |state| state.pass) == number)
        {
            let drawn = self.object(&Placed::new(object, index, time), scene.object_name(index).into(), &mut draws);
            drawn.map_err(|error| error.at(scene.place(&format!("object.{index}"))))?;
        }
        draws.extend(translucent::back_to_front(&std::mem::take(&mut self.translucent)));
        Ok(draws)
    }

    fn object(&mut self, placed: &Placed, name: Arc<str>, draws: &mut Vec<Draw>) -> Result<()> {
        let (scene, object) = (self.moment.scene, placed.object);

        let shading = object.shading.unwrap_or(scene.settings.shading);
        let mut recipe = Recipe::of(object, shading);
        let geometry = self
            .assets
            .geometry(&recipe, &scene.origin)
            .map_err(|error| error.at(scene.geometry_place(placed.index)))?;
        for (part, (mesh, own)) in geometry.parts.iter().enumerate() {
            let placed = placed.with_part(mesh, own.as_ref());
            let structure = self.structure.with(placed.surface(mesh, shading));
            let compiled = self.assets.program(
                &object.shader,
                structure,
                &scene.origin,
                scene.glman.as_ref().is_some_and(|glman| glman.gstap),
            );
            let compiled =
                compiled.map_err(|error| error.at(scene.place(&format!("object.{}.shader", placed.index))))?;
            let mut mesh = mesh.clone();
            let is_off_screen = scene
                .glman
                .as_ref()
                .zip(object.glman.as_ref())
                .is_some_and(|(glman, state)| !glman.passes[state.pass].targets.is_empty());
            if placed.index != MARKER && !is_off_screen {
                self.placements.push(Placement { mesh: mesh.clone(), world_from_model: placed.world_from_model });
            }
            if let Some(outline) = outline_for(compiled.plan.takes, mesh.topology)? {
                recipe.outline = outline;
                mesh = self.assets.geometry(&recipe, &scene.origin)?.parts[part].0.clone();
            }
            self.triangles += mesh.primitives();
            limits::SCENE_TRIANGLES.check(self.triangles)?;
            let draw = self.draw(&compiled, &placed, mesh, name.clone())?;
            if placed.translucent {
                self.translucent.push((draw, self.moment.view_from_model(&placed)))
            } else {
                draws.push(draw)
            }
        }
        Ok(())
    }

    fn draw(&mut self, compiled: &Arc<Compiled>, placed: &Placed, mesh: Arc<Mesh>, name: Arc<str>) -> Result<Draw> {
        let (moment, state) = (&self.moment, placed.object.glman.as_deref());
        self.audit.as_mut().map_or(Ok(()), |audit| audit.add(moment, compiled, placed, &mesh))?;
        let shared = match self.shared.get(&(Arc::as_ptr(compiled) as usize)) {
            Some(shared) => shared,
            None => self.shared.entry(Arc::as_ptr(compiled) as usize).or_insert(moment.shared(compiled, placed)?),
        };
        let feed = |channel: &Option<Channel>| match (*channel, state) {
            (Some(Channel::Color), Some(state)) => Feed::Constant(state.color.to_array()),
            (Some(channel), _) if mesh.has(channel) => Feed::Mesh(channel),
            (Some(Channel::Color | Channel::NormalColor), _) => Feed::Constant([1.0; 4]),
            (Some(Channel::Normal), _) => Feed::Constant([0.0, 0.0, 1.0, 1.0]),
            _ => Feed::Constant([0.0, 0.0, 0.0, 1.0]),
        };
        Ok(Draw {
            name,
            program: compiled.program.clone(),
            attributes: compiled.plan.channels.iter().map(feed).collect(),
            uniforms: moment.object_blocks(compiled, placed, shared)?,
            textures: compiled
                .program
                .interface
                .samplers
                .iter()
                .map(|sampler| moment.texture(sampler, placed, self.assets))
                .collect::<Result<_>>()?,
            blend: placed.object.blend || placed.translucent,
            line_width: state.map_or(1.0, |state| state.line_width),
            point_size: state.map_or((moment.size[1] as f32 / 200.0).max(1.0), |state| state.point_size),
            mesh,
        })
    }
}

/// What has to be made of a mesh for a program that `takes` other primitives than it `has`.
fn outline_for(takes: Option<Topology>, has: Topology) -> Result<Option<Outline>> {
    Ok(match (takes, has) {
        (Some(Topology::Patches(_)), Topology::Patches(_)) => None,
        (Some(Topology::Patches(_)), _) => Some(Outline::Patches),
        (_, Topology::Patches(_)) => return Err(Error::input("patches need a tessellation evaluation shader")),
        (None, _) => None,
        (Some(takes), _) if takes == has => None,
        (Some(Topology::Points), _) => Some(Outline::Points),
        (Some(Topology::Lines), Topology::Triangles) => Some(Outline::Wire),
        (Some(Topology::TrianglesAdjacency), Topology::Triangles) => Some(Outline::Adjacency),
        (Some(Topology::Triangles), Topology::TrianglesAdjacency) => Some(Outline::Solid),
        (Some(takes), _) => {
            return Err(Error::input(format!(
                "the geometry shader takes {takes:?}, but this shape is made of {has:?}"
            )));
        }
    })
}
