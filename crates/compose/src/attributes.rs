//! Feeds a vertex shader's attributes, by their names.

use shadelab_assets::InstanceTable;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_frame::{AttributeSource, Channel, Column, Mesh};
use shadelab_glsl::Attribute;
use shadelab_scene::{self as scene, Object, Shader};
use std::sync::Arc;

/// What an attribute's name says of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    Channel(Channel),
    /// One of the old attributes that no mesh has, such as a fog coordinate.
    Nothing,
    Unknown,
}

fn guess(name: &str) -> Option<Channel> {
    let name = name.to_lowercase();
    let last_word = name.rsplit('_').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
    let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match () {
        () if says(&["bitangent", "binormal"]) => Some(Channel::Bitangent),
        () if says(&["tangent"]) => Some(Channel::Tangent),
        () if says(&["norm", "nrm"]) => Some(Channel::Normal),
        () if says(&["col", "rgb"]) => Some(Channel::Color),
        () if name.replace("vertex", "").contains("tex")
            || says(&["uv"])
            || ["st", "ast", "vst", "tc"].contains(&last_word) =>
        {
            Some(Channel::Uv)
        }
        () if says(&["pos", "vert"]) => Some(Channel::Position),
        () => None,
    }
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        if name.starts_with("gl_") && !["gl_Vertex", "gl_Normal", "gl_Color", "gl_MultiTexCoord0"].contains(&name) {
            return Self::Nothing;
        }
        guess(name).map_or(Self::Unknown, Self::Channel)
    }
}

fn channel_of(attribute: scene::Attribute) -> Channel {
    match attribute {
        scene::Attribute::Position => Channel::Position,
        scene::Attribute::Normal => Channel::Normal,
        scene::Attribute::Color => Channel::Color,
        scene::Attribute::Uv => Channel::Uv,
        scene::Attribute::Tangent => Channel::Tangent,
        scene::Attribute::Bitangent => Channel::Bitangent,
        scene::Attribute::NormalColor => Channel::NormalColor,
    }
}

fn check_width(attribute: &Attribute, column: &Column) -> Result<()> {
    let kind = attribute.kind;
    let fits = if kind.columns > 1 { column.width == kind.size() } else { column.width <= 4 };
    if fits {
        return Ok(());
    }
    let Attribute { name, place, .. } = attribute;
    Err(Error::input(format!("`{name}` is a {kind} at {place}, but is given {} number(s) each", column.width)))
}

fn unexplained(attribute: &Attribute) -> Error {
    let name = &attribute.name;
    let message = format!(
        "the name `{name}` does not say what this attribute is; give it values in `mesh` or `instances`, or tell it in \
         the scene's `shader` table, as in `attributes = {{ {name} = \"color\" }}` (the choices are {})",
        scene::Attribute::WORDS.join(", ")
    );
    Error::new(ErrorKind::Shader, message).at(attribute.place.clone())
}

/// Where each attribute's values would come from, if the mesh had every channel. None for one that gets nothing.
pub(crate) fn wanted(
    attributes: &[Attribute],
    meanings: &[Meaning],
    shader: Option<&Shader>,
    mesh: &Mesh,
    instances: Option<&InstanceTable>,
) -> Result<Vec<Option<AttributeSource>>> {
    let mut sources = Vec::with_capacity(attributes.len());
    let mut unknown = Vec::new();
    for (index, (attribute, meaning)) in attributes.iter().zip(meanings).enumerate() {
        let is_named = |column: &Column| column.name == attribute.name;
        let told = shader.and_then(|shader| shader.attributes.get(&attribute.name));
        sources.push(match told.map_or(*meaning, |&told| Meaning::Channel(channel_of(told))) {
            _ if let Some(column) = instances.and_then(|table| table.columns.iter().find(|it| is_named(it))) => {
                check_width(attribute, column)?;
                Some(AttributeSource::Instances(column.clone()))
            }
            _ if let Some(column) = mesh.named.iter().position(is_named) => {
                check_width(attribute, &mesh.named[column])?;
                Some(AttributeSource::Mesh(Channel::Named(column)))
            }
            _ if attribute.kind.columns > 1 => {
                let message =
                    format!("nothing gives the matrix `{}` its values; list them in `instances`", attribute.name);
                return Err(Error::new(ErrorKind::Shader, message).at(attribute.place.clone()));
            }
            Meaning::Channel(channel) => Some(AttributeSource::Mesh(channel)),
            Meaning::Nothing => None,
            Meaning::Unknown => {
                unknown.push(index);
                None
            }
        });
    }
    let position = Some(AttributeSource::Mesh(Channel::Position));
    match unknown[..] {
        [only] if !sources.contains(&position) => sources[only] = position,
        [.., last] if !shader.is_some_and(|shader| shader.lenient) => return Err(unexplained(&attributes[last])),
        _ => {}
    }
    Ok(sources)
}

/// The sources, with constants for what the mesh lacks.
pub(crate) fn sources(wanted: Vec<Option<AttributeSource>>, mesh: &Mesh, object: &Object) -> Arc<[AttributeSource]> {
    let source = |wanted| match wanted {
        Some(AttributeSource::Mesh(Channel::Color)) if let Some(color) = object.vertex_color => {
            AttributeSource::Constant(color.0)
        }
        Some(AttributeSource::Mesh(channel)) if !mesh.has(channel) => AttributeSource::Constant(match channel {
            Channel::Color | Channel::NormalColor => [1.0; 4],
            Channel::Normal => [0.0, 0.0, 1.0, 1.0],
            _ => [0.0, 0.0, 0.0, 1.0],
        }),
        Some(source) => source,
        None => AttributeSource::Constant([0.0, 0.0, 0.0, 1.0]),
    };
    wanted.into_iter().map(source).collect()
}
