//! One draw call, with all that it reads.

use crate::mesh::{Channel, Column, Mesh};
use crate::state::State;
use crate::texture::{Sampling, Texture};
use shadelab_glsl::Program;
use std::sync::Arc;

/// One mesh through one program.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The scene's name for what is drawn.
    pub name: Arc<str>,
    pub mesh: Arc<Mesh>,
    pub instances: u32,
    pub program: Arc<Program>,
    /// The source of each of the program's attributes.
    pub attributes: Arc<[AttributeSource]>,
    /// The words of each of the program's uniform blocks.
    pub uniforms: Vec<Arc<[u32]>>,
    /// The texture of each of the program's samplers.
    pub textures: Vec<Binding>,
    pub state: State,
    /// Whether it is known to cover every sample of its pass's targets.
    pub is_fullscreen: bool,
}

impl Draw {
    /// One instance with the default state, the shader's own values for its uniforms, and no textures.
    pub fn new(name: &str, mesh: Arc<Mesh>, program: Arc<Program>, attributes: Arc<[AttributeSource]>) -> Self {
        Self {
            name: name.into(),
            mesh,
            instances: 1,
            uniforms: program.interface.blocks.iter().map(|block| block.defaults.as_slice().into()).collect(),
            program,
            attributes,
            textures: Vec::new(),
            state: State::default(),
            is_fullscreen: false,
        }
    }

    /// The targets that its samplers read.
    pub fn sampled_targets(&self) -> impl Iterator<Item = usize> {
        self.textures.iter().filter_map(|binding| match binding.source {
            TextureSource::Target(target) => Some(target),
            TextureSource::Loaded(_) => None,
        })
    }
}

/// Two draws are equal if they are known to draw the same. Meshes, programs and textures count by their identity.
impl PartialEq for Draw {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh)
            && Arc::ptr_eq(&self.program, &other.program)
            && self.instances == other.instances
            && self.attributes == other.attributes
            && self.uniforms == other.uniforms
            && self.textures == other.textures
            && self.state == other.state
    }
}

/// Where an attribute's values come from.
#[derive(Clone, Debug)]
pub enum AttributeSource {
    /// The mesh, which has that channel.
    Mesh(Channel),
    /// A value for each instance.
    Instances(Arc<Column>),
    Constant([f32; 4]),
}

impl PartialEq for AttributeSource {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Mesh(a), Self::Mesh(b)) => a == b,
            (Self::Instances(a), Self::Instances(b)) => Arc::ptr_eq(a, b),
            (Self::Constant(a), Self::Constant(b)) => a == b,
            _ => false,
        }
    }
}

/// What a sampler reads, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub source: TextureSource,
    pub sampling: Sampling,
}

#[derive(Clone, Debug)]
pub enum TextureSource {
    Loaded(Arc<Texture>),
    /// What that target of the frame held when the pass began.
    Target(usize),
}

impl PartialEq for TextureSource {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Loaded(a), Self::Loaded(b)) => Arc::ptr_eq(a, b),
            (Self::Target(a), Self::Target(b)) => a == b,
            _ => false,
        }
    }
}
