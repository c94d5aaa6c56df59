//! The draws of one run of a pass.

use crate::audit::Audit;
use crate::placed::Placed;
use crate::plan::{Plan, Plans};
use crate::targets::Targets;
use crate::uniforms::{Shared, Writer};
use crate::world::Moment;
use crate::{attributes, fullscreen, translucent};
use glam::{Mat4, Vec3};
use rustc_hash::FxHashMap;
use shadelab_assets::{Assets, InstanceTable, ProgramSource, Recipe, Structure, Surface, Variant};
use shadelab_base::{Error, Result, limits};
use shadelab_frame::{AttributeSource, Blend, Channel, Draw, Frame, Mesh, State, Test};
use shadelab_scene::{Diffuse, Light, Material, MeshSource, Object, Scale, Shader, Shading, Shape};
use std::collections::hash_map::Entry;
use std::sync::{Arc, LazyLock};

/// One triangle that covers the whole of clip space.
static FULLSCREEN: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let positions = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(3.0, -1.0, 0.0), Vec3::new(-1.0, 3.0, 0.0)];
    Arc::new(Mesh { indices: vec![0, 1, 2], positions, ..Mesh::default() })
});

/// Where a mesh is drawn in the picture.
pub struct Placement {
    pub mesh: Arc<Mesh>,
    pub world_from_model: Mat4,
}

/// Makes the draws of one frame.
pub(crate) struct Drawer<'a> {
    assets: &'a mut Assets,
    plans: &'a mut Plans,
    structure: Structure,
    audit: Option<&'a mut Audit>,
    pub placements: Vec<Placement>,
    /// The draws in all runs so far.
    count: usize,
}

/// The draws of one run so far.
struct Batch<'a> {
    moment: &'a Moment<'a>,
    targets: &'a Targets<'a>,
    draws: Vec<Draw>,
    /// Translucent draws with their matrices into eye space, which wait for the end.
    translucent: Vec<(Draw, Mat4)>,
    /// Each program's shared uniforms, by the address of its plan.
    shared: FxHashMap<usize, Shared<'a>>,
    triangles: usize,
}

/// What one draw is made of.
struct Parts<'p, 'a> {
    name: Arc<str>,
    placed: &'p Placed<'a>,
    shader: Option<&'p Shader>,
    plan: Arc<Plan>,
    mesh: &'p Arc<Mesh>,
    instances: Option<&'p InstanceTable>,
    state: State,
}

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

/// The state of an object in a pass.
fn state_of(moment: &Moment, placed: &Placed) -> State {
    let mut state = State::default();
    if !matches!(placed.object.mesh, Some(MeshSource::Typed(_))) {
        // A cloud of points looks as dense at any size.
        state.point_size = (moment.run.size[1] as f32 / 200.0).max(1.0);
    }
    state = placed.object.state.over(moment.pass.state.over(state));
    if placed.translucent {
        state.blend[0].get_or_insert(Blend::OVER);
    }
    state
}

impl<'d> Drawer<'d> {
    pub fn new(
        assets: &'d mut Assets,
        plans: &'d mut Plans,
        structure: Structure,
        audit: Option<&'d mut Audit>,
    ) -> Self {
        Self { assets, plans, structure, audit, placements: Vec::new(), count: 0 }
    }

    pub fn draws(&mut self, moment: &Moment, targets: &Targets) -> Result<Vec<Draw>> {
        let world = moment.world;
        let pass = moment.pass;
        let nothing = Object::default();
        let has_markers = pass.objects.is_none() && pass.shader.is_none() && pass.fullscreen.is_none();
        let lights = world.lights.iter().enumerate().filter(|_| has_markers);
        let markers = Vec::from_iter(lights.filter_map(|(index, light)| Some((index, marker(light)?))));
        let mut batch = Batch {
            moment,
            targets,
            draws: Vec::new(),
            translucent: Vec::new(),
            shared: FxHashMap::default(),
            triangles: 0,
        };
        if let Some(file) = &pass.fullscreen {
            self.add_fullscreen(&mut batch, file, &Placed::new(&nothing, None, world.time))?;
            return Ok(batch.draws);
        }
        // Markers come first, so that what blends is blended over them.
        for (index, marker) in &markers {
            self.add_object(&mut batch, &Placed::new(marker, None, world.time), world.scene.light_name(*index).into())?;
        }
        let indices = match &pass.objects {
            Some(names) => names.iter().map(|name| world.resolver.objects(name)).collect::<Result<Vec<_>>>()?.concat(),
            None => Vec::from_iter(0..world.scene.objects.len()),
        };
        for index in indices {
            let placed = Placed::new(&world.scene.objects[index], Some(index), world.time);
            let added = self.add_object(&mut batch, &placed, world.scene.object_name(index).into());
            added.map_err(|error| error.at(world.scene.place(&format!("object.{index}"))))?;
        }
        batch.draws.extend(translucent::back_to_front(&batch.translucent));
        Ok(batch.draws)
    }

    fn plan(&mut self, moment: &Moment, source: ProgramSource, surface: Surface) -> Result<Arc<Plan>> {
        self.plans.get(&self.assets.program(source, self.structure.with(surface), &moment.world.scene.origin)?)
    }

    fn add_fullscreen<'a>(&mut self, batch: &mut Batch<'a>, file: &str, placed: &Placed<'a>) -> Result<()> {
        let moment = batch.moment;
        let scene = moment.world.scene;
        let plan =
            self.plan(moment, ProgramSource::Fullscreen(fullscreen::source(moment, file, placed)), Surface::default());
        let plan = plan.map_err(|error| error.at(scene.place(&format!("pass.{}.fullscreen", moment.pass_index))))?;
        let state = moment.pass.state.over(State { depth_test: Test::Always, depth_write: false, ..State::default() });
        let name = scene.pass_name(moment.pass_index).into();
        let parts = Parts { name, placed, shader: None, plan, mesh: &FULLSCREEN, instances: None, state };
        let draw = self.draw(batch, parts)?;
        batch.draws.push(Draw { is_fullscreen: state.cull != shadelab_frame::Cull::Front, ..draw });
        Ok(())
    }

    fn add_object<'a>(&mut self, batch: &mut Batch<'a>, placed: &Placed<'a>, name: Arc<str>) -> Result<()> {
        let moment = batch.moment;
        let scene = moment.world.scene;
        let object = placed.object;
        let shading = object.shading.unwrap_or(scene.settings.shading);
        let geometry = self.assets.geometry(&Recipe::of(object, shading), &scene.origin);
        let geometry = geometry.map_err(|error| error.at(placed.index.map(|index| scene.geometry_place(index))))?;
        let instances = object.instances.as_ref().map(|instances| self.assets.instances(instances, &scene.origin));
        let instances = instances.transpose().map_err(|error| error.at(scene.place(&placed.path("instances"))))?;
        let shader = moment.pass.shader.as_ref().or(object.shader.as_ref());
        let shader_path = || match moment.pass.shader {
            Some(_) => format!("pass.{}.shader", moment.pass_index),
            None => placed.path("shader"),
        };
        let is_on_screen = moment.run.colors.iter().flatten().any(|color| color.target == Frame::SCREEN);
        for (mesh, material) in &geometry.parts {
            let placed = placed.with_part(mesh, material.as_ref());
            let state = state_of(moment, &placed);
            let shown = self.assets.variant(mesh, Variant { draw_as: object.draw_as, ..Variant::default() });
            let surface = placed.surface(&shown, shading, state.blend[0].is_some());
            let plan = self.plan(moment, ProgramSource::Stages(shader.cloned().unwrap_or_default()), surface);
            let plan = plan.map_err(|error| error.at(scene.place(&shader_path())))?;
            if placed.index.is_some() && is_on_screen && moment.pass.camera.is_none() && instances.is_none() {
                self.placements.push(Placement { mesh: shown, world_from_model: placed.world_from_model });
            }
            let parts = Parts {
                name: name.clone(),
                placed: &placed,
                shader,
                plan,
                mesh,
                instances: instances.as_deref(),
                state,
            };
            let draw = self.draw(batch, parts)?;
            if placed.translucent {
                batch.translucent.push((draw, placed.view_from_model(moment)));
            } else {
                batch.draws.push(draw);
            }
        }
        Ok(())
    }

    /// The mesh with the primitives and the channels that its program takes.
    fn mesh_for(&mut self, parts: &Parts, wanted: &[Option<AttributeSource>]) -> Result<Arc<Mesh>> {
        let reads = |channel: Channel| wanted.contains(&Some(AttributeSource::Mesh(channel)));
        let own = parts.placed.object.draw_as;
        let has = self.assets.variant(parts.mesh, Variant { draw_as: own, ..Variant::default() }).topology;
        let variant = Variant {
            normals: reads(Channel::Normal) || reads(Channel::NormalColor),
            tangents: reads(Channel::Tangent) || reads(Channel::Bitangent),
            draw_as: parts.plan.needs(has)?.unwrap_or(own),
        };
        Ok(self.assets.variant(parts.mesh, variant))
    }

    fn draw<'a>(&mut self, batch: &mut Batch<'a>, parts: Parts<'_, 'a>) -> Result<Draw> {
        let Parts { placed, shader, ref plan, instances, state, .. } = parts;
        let interface = &plan.program.interface;
        let wanted = attributes::wanted(&interface.attributes, &plan.meanings, shader, parts.mesh, instances)?;
        let mesh = self.mesh_for(&parts, &wanted)?;
        let count = instances.map_or(1, |table| table.count);
        self.count += 1;
        batch.triangles += mesh.primitives() * count as usize;
        limits::DRAWS.check(self.count)?;
        limits::SCENE_TRIANGLES.check(batch.triangles)?;
        let depth = batch.moment.run.depth.map(|depth| &batch.targets.all[depth.target]);
        if let Some(depth) = depth.filter(|depth| depth.levels > 1 && state.stencil.is_some()) {
            return Err(Error::input(format!("`{}` has levels, and so no stencil bits", depth.name)));
        }
        let writer =
            Writer { moment: batch.moment, plan, placed, is_lenient: shader.is_some_and(|shader| shader.lenient) };
        if let Some(audit) = &mut self.audit {
            audit.add(&writer, &mesh, instances)?;
        }
        let shared = match batch.shared.entry(Arc::as_ptr(plan) as usize) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(writer.shared()?),
        };
        let textures = interface.samplers.iter().map(|sampler| writer.texture(sampler, batch.targets, self.assets));
        let mut uniforms = writer.blocks(shared)?;
        let textures = textures.collect::<Result<Vec<_>>>()?;
        writer.write_texture_sizes(&textures, batch.targets, &mut uniforms)?;
        Ok(Draw {
            name: parts.name.clone(),
            instances: count,
            program: plan.program.clone(),
            attributes: attributes::sources(wanted, &mesh, placed.object),
            uniforms,
            textures,
            state,
            is_fullscreen: false,
            mesh,
        })
    }
}
