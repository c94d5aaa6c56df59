//! The overlays that need the depth buffer: wireframe and vertex normals, as more draws in the frame.

use glam::Mat4;
use rustc_hash::FxHashMap;
use shadelab_compose::Placement;
use shadelab_frame::{Attachment, AttributeSource, Blend, Channel, Draw, Frame, Mesh, Pass, Topology};
use shadelab_glsl::Program;
use std::sync::{Arc, LazyLock, Weak};

/// A normal's line runs from a vertex with w = 1 to one with w = 2.
const VERTEX: &str = "
    uniform mat4 clip_from_world, world_from_model;
    uniform float reach;
    in vec4 position, color;
    in vec3 normal;
    out vec4 shown;
    void main() {
        vec3 world = (world_from_model * vec4(position.xyz, 1.0)).xyz;
        if (position.w > 1.5) world += normalize(transpose(inverse(mat3(world_from_model))) * normal) * reach;
        gl_Position = clip_from_world * vec4(world, 1.0);
        // Slightly towards the eye, so that a line wins over its own triangle.
        gl_Position.z -= (gl_Position.w - gl_Position.z) * (gl_Position.w == 1.0 ? 1e-5 : 0.004);
        shown = color;
    }";
const FRAGMENT: &str = "in vec4 shown; out vec4 color; void main() { color = shown; }";

static PROGRAM: LazyLock<Arc<Program>> =
    LazyLock::new(|| Arc::new(Program::from_texts(VERTEX, FRAGMENT).expect("our own shader compiles")));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Guide {
    Wireframe,
    Normals,
}

/// The lines that have been made from each mesh, by its address.
#[derive(Default)]
pub(crate) struct Guides(FxHashMap<(usize, Guide), (Weak<Mesh>, Arc<Mesh>)>);

fn normal_lines(mesh: &Mesh) -> Mesh {
    let twice = Vec::from_iter((0..mesh.normals.len() as u32).flat_map(|vertex| [vertex; 2]));
    Mesh {
        topology: Topology::Lines,
        weights: [1.0, 2.0].repeat(mesh.normals.len()),
        ..mesh.remade(&twice, (0..twice.len() as u32).collect())
    }
}

impl Guides {
    /// Adds a guide to the picture. Normals are `reach` long.
    pub fn add(
        &mut self,
        guide: Guide,
        frame: &mut Frame,
        placements: &[Placement],
        clip_from_world: Mat4,
        reach: f32,
    ) {
        self.0.retain(|_, (mesh, _)| mesh.strong_count() > 0);
        let mut draws = Vec::new();
        for placement in placements.iter().filter(|placement| placement.mesh.topology == Topology::Triangles) {
            let mesh = &placement.mesh;
            let make = || {
                let lines = if guide == Guide::Normals { normal_lines(mesh) } else { shadelab_models::wireframe(mesh) };
                (Arc::downgrade(mesh), Arc::new(lines))
            };
            let (_, lines) = self.0.entry((Arc::as_ptr(mesh) as usize, guide)).or_insert_with(make);
            draws.push(draw(guide, lines, placement, clip_from_world, reach));
        }
        let colors = vec![Some(Attachment::whole(Frame::SCREEN, None))];
        let depth = Some(Attachment::whole(Frame::SCREEN_DEPTH, None));
        frame.passes.push(Pass { name: "guide".into(), colors, depth, draws, ..Pass::default() });
    }
}

fn draw(guide: Guide, lines: &Arc<Mesh>, placement: &Placement, clip_from_world: Mat4, reach: f32) -> Draw {
    let interface = &PROGRAM.interface;
    let color = if guide == Guide::Normals { [0.35, 0.8, 1.0, 1.0] } else { [1.0, 1.0, 1.0, 0.55] };
    let source = |name: &str| match name {
        "position" => AttributeSource::Mesh(Channel::Position),
        "normal" if lines.has(Channel::Normal) => AttributeSource::Mesh(Channel::Normal),
        _ => AttributeSource::Constant(color),
    };
    let attributes = interface.attributes.iter().map(|attribute| source(&attribute.name)).collect();
    let mut draw = Draw::new("guide", lines.clone(), PROGRAM.clone(), attributes);
    draw.state.blend[0] = Some(Blend::OVER);
    for uniform in &interface.uniforms {
        let numbers = match uniform.name.as_str() {
            "clip_from_world" => clip_from_world.to_cols_array(),
            "world_from_model" => placement.world_from_model.to_cols_array(),
            // Many normals would hide the mesh if they were as long as a few.
            _ => [reach * (1000.0 / placement.mesh.positions.len() as f32).sqrt().clamp(0.3, 1.0); 16],
        };
        uniform.write(Arc::make_mut(&mut draw.uniforms[uniform.block]), numbers.map(f64::from));
    }
    draw
}
