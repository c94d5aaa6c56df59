//! Meshes and textures on the driver, each uploaded once and kept while the original lives.

use crate::device_error;
use glow::HasContext;
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_frame::{Channel, Feed, Mesh, Sampling, Texels, Texture, Wrap};
use shadelab_glsl::spirv::SamplerKind;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

/// What was made from each shared value, by that value's address.
pub(crate) struct Made<From, To>(FxHashMap<usize, (Weak<From>, To)>);

impl<From, To> Default for Made<From, To> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<From, To> Made<From, To> {
    pub fn get(&mut self, from: &Arc<From>, make: impl FnOnce(&From) -> Result<To>) -> Result<&mut To> {
        Ok(match self.0.entry(Arc::as_ptr(from) as usize) {
            Entry::Occupied(entry) => &mut entry.into_mut().1,
            Entry::Vacant(entry) => &mut entry.insert((Arc::downgrade(from), make(from)?)).1,
        })
    }

    /// Takes out what was made from values that are gone.
    pub fn orphans(&mut self) -> impl Iterator<Item = To> {
        self.0.extract_if(|_, (from, _)| from.strong_count() == 0).map(|(_, (_, made))| made)
    }
}

pub(crate) struct Buffers {
    array: glow::VertexArray,
    indices: glow::Buffer,
    /// The channels that have been asked for, each with its numbers per vertex.
    channels: FxHashMap<Channel, (glow::Buffer, usize)>,
    /// The channel that the vertex array reads at each enabled location.
    enabled: FxHashMap<u32, Channel>,
}

/// # Safety
/// A context is current.
unsafe fn upload(gl: &glow::Context, target: u32, bytes: &[u8]) -> Result<glow::Buffer> {
    // SAFETY: as the caller promises.
    unsafe {
        let buffer = gl.create_buffer().map_err(device_error)?;
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}

impl Buffers {
    pub fn new(gl: &glow::Context, mesh: &Mesh) -> Result<Self> {
        // SAFETY: see the crate's first lines.
        unsafe {
            let array = gl.create_vertex_array().map_err(device_error)?;
            gl.bind_vertex_array(Some(array));
            let indices = upload(gl, glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.indices))?;
            Ok(Self { array, indices, channels: FxHashMap::default(), enabled: FxHashMap::default() })
        }
    }

    /// Binds the mesh, with each feed at its attribute's location.
    pub fn bind(&mut self, gl: &glow::Context, mesh: &Mesh, feeds: impl Iterator<Item = (u32, Feed)>) -> Result<()> {
        // SAFETY: see the crate's first lines. Every channel is as long as the indices reach.
        unsafe {
            gl.bind_vertex_array(Some(self.array));
            for (location, feed) in feeds {
                match feed {
                    Feed::Constant([x, y, z, w]) => {
                        self.enabled.remove(&location).inspect(|_| gl.disable_vertex_attrib_array(location));
                        gl.vertex_attrib_4_f32(location, x, y, z, w);
                    }
                    Feed::Mesh(channel) if self.enabled.insert(location, channel) != Some(channel) => {
                        if let Entry::Vacant(entry) = self.channels.entry(channel) {
                            let (numbers, width) = mesh.channel(channel);
                            entry.insert((upload(gl, glow::ARRAY_BUFFER, bytemuck::cast_slice(&numbers))?, width));
                        }
                        let (buffer, width) = self.channels[&channel];
                        gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
                        gl.vertex_attrib_pointer_f32(location, width as i32, glow::FLOAT, false, 0, 0);
                        gl.enable_vertex_attrib_array(location);
                    }
                    Feed::Mesh(_) => {}
                }
            }
        }
        Ok(())
    }

    pub fn delete(&self, gl: &glow::Context) {
        // SAFETY: see the crate's first lines.
        unsafe {
            gl.delete_vertex_array(self.array);
            self.channels
                .values()
                .map(|channel| channel.0)
                .chain([self.indices])
                .for_each(|buffer| gl.delete_buffer(buffer));
        }
    }
}

pub(crate) fn target_of(kind: SamplerKind) -> u32 {
    match kind {
        SamplerKind::Flat => glow::TEXTURE_2D,
        SamplerKind::Volume => glow::TEXTURE_3D,
        SamplerKind::Cube => glow::TEXTURE_CUBE_MAP,
    }
}

/// Makes a texture without texels and binds it, if the driver allows that size.
pub(crate) fn new_texture(
    gl: &glow::Context,
    kind: SamplerKind,
    sampling: Sampling,
    size: &[u32],
) -> Result<glow::Texture> {
    let (target, filter) = (target_of(kind), if sampling.linear { glow::LINEAR } else { glow::NEAREST });
    let between_levels = if sampling.linear { glow::LINEAR_MIPMAP_LINEAR } else { glow::NEAREST_MIPMAP_LINEAR };
    let [s, t] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat if kind != SamplerKind::Cube => glow::REPEAT,
        Wrap::Mirror if kind != SamplerKind::Cube => glow::MIRRORED_REPEAT,
        _ => glow::CLAMP_TO_EDGE,
    });
    // SAFETY: see the crate's first lines.
    unsafe {
        let most = gl.get_parameter_i32(if kind == SamplerKind::Volume {
            glow::MAX_3D_TEXTURE_SIZE
        } else {
            glow::MAX_TEXTURE_SIZE
        });
        if let Some(side) = size.iter().find(|&&side| side > most as u32) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("a side of {side} pixels is past this driver's limit of {most}"),
            ));
        }
        let name = gl.create_texture().map_err(device_error)?;
        gl.bind_texture(target, Some(name));
        let smaller = if sampling.mipmaps { between_levels } else { filter };
        for (key, value) in [
            (glow::TEXTURE_MIN_FILTER, smaller),
            (glow::TEXTURE_MAG_FILTER, filter),
            (glow::TEXTURE_WRAP_S, s),
            (glow::TEXTURE_WRAP_T, t),
            (glow::TEXTURE_WRAP_R, t),
        ] {
            gl.tex_parameter_i32(target, key, value as i32);
        }
        Ok(name)
    }
}

pub(crate) fn upload_texture(gl: &glow::Context, texture: &Texture) -> Result<glow::Texture> {
    let name = new_texture(gl, texture.kind, texture.sampling, &texture.levels[0].size)?;
    for (level, index) in texture.levels.iter().zip(0..) {
        let (bytes, format, kind): (&[u8], _, _) = match &level.texels {
            // llvmpipe rounds what it filters from bytes to a byte, and shaders magnify noise until that shows.
            Texels::Bytes(texels) if texture.kind == SamplerKind::Volume => {
                (bytemuck::cast_slice(texels), glow::RGBA16 as i32, glow::UNSIGNED_BYTE)
            }
            Texels::Bytes(texels) => (bytemuck::cast_slice(texels), glow::RGBA8 as i32, glow::UNSIGNED_BYTE),
            Texels::Floats(texels) => (bytemuck::cast_slice(texels), glow::RGBA32F as i32, glow::FLOAT),
        };
        let ([width, height, depth], data) =
            (level.size.map(|side| side as i32), |bytes| glow::PixelUnpackData::Slice(Some(bytes)));
        let first =
            if texture.kind == SamplerKind::Cube { glow::TEXTURE_CUBE_MAP_POSITIVE_X } else { glow::TEXTURE_2D };
        // SAFETY: see the crate's first lines. A level holds as many texels as its size says.
        unsafe {
            if texture.kind == SamplerKind::Volume {
                gl.tex_image_3d(
                    glow::TEXTURE_3D,
                    index,
                    format,
                    width,
                    height,
                    depth,
                    0,
                    glow::RGBA,
                    kind,
                    data(bytes),
                );
                continue;
            }
            for (layer, target) in bytes.chunks(bytes.len() / depth as usize).zip(first..) {
                gl.tex_image_2d(target, index, format, width, height, 0, glow::RGBA, kind, data(layer));
            }
        }
    }
    Ok(name)
}
