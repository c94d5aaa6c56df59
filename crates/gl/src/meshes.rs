//! Vertices and instances on the driver.

use crate::driver::device_error;
use crate::made::Made;
use glow::HasContext;
use rustc_hash::FxHashMap;
use shadelab_base::Result;
use shadelab_frame::{AttributeSource, Channel, Column, Draw, Mesh};
use shadelab_glsl::Attribute;
use shadelab_glsl::spirv::Scalar;
use std::collections::hash_map::Entry;

#[derive(Default)]
pub(crate) struct Meshes {
    meshes: Made<Mesh, Buffers>,
    /// Each column of instances as floats, and as integers.
    float_columns: Made<Column, glow::Buffer>,
    integer_columns: Made<Column, glow::Buffer>,
}

struct Buffers {
    array: glow::VertexArray,
    indices: glow::Buffer,
    /// The channels that have been asked for, as integers or not.
    channels: FxHashMap<(Channel, bool), Values>,
    /// The channel that the vertex array is known to read at a location.
    pointers: FxHashMap<u32, (Channel, Scalar)>,
}

#[derive(Clone, Copy)]
struct Values {
    buffer: glow::Buffer,
    /// Numbers in each value.
    width: usize,
}

fn upload(gl: &glow::Context, target: u32, words: &[u32]) -> Result<glow::Buffer> {
    // SAFETY: see the crate's first lines.
    unsafe {
        let buffer = gl.create_buffer().map_err(device_error)?;
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytemuck::cast_slice(words), glow::STATIC_DRAW);
        Ok(buffer)
    }
}

/// Makes an attribute read a buffer. A matrix takes a location for each column.
fn point(gl: &glow::Context, attribute: &Attribute, first: u32, values: Values, per_instance: bool) {
    let rows = (values.width / attribute.kind.columns) as i32;
    let stride = 4 * values.width as i32;
    // SAFETY: see the crate's first lines. A draw's buffers are as long as its indices and instances reach.
    unsafe {
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(values.buffer));
        for column in 0..attribute.kind.columns as i32 {
            let location = first + column as u32;
            let offset = 4 * rows * column;
            match attribute.kind.scalar {
                Scalar::Int => gl.vertex_attrib_pointer_i32(location, rows, glow::INT, stride, offset),
                Scalar::Uint => gl.vertex_attrib_pointer_i32(location, rows, glow::UNSIGNED_INT, stride, offset),
                _ => gl.vertex_attrib_pointer_f32(location, rows, glow::FLOAT, false, stride, offset),
            }
            gl.vertex_attrib_divisor(location, per_instance.into());
            gl.enable_vertex_attrib_array(location);
        }
    }
}

fn set_constant(gl: &glow::Context, attribute: &Attribute, first: u32, [x, y, z, w]: [f32; 4]) {
    for location in (first..).take(attribute.kind.columns) {
        // SAFETY: see the crate's first lines.
        unsafe {
            gl.disable_vertex_attrib_array(location);
            match attribute.kind.scalar {
                Scalar::Int => gl.vertex_attrib_4_i32(location, x as i32, y as i32, z as i32, w as i32),
                Scalar::Uint => gl.vertex_attrib_4_u32(location, x as u32, y as u32, z as u32, w as u32),
                _ => gl.vertex_attrib_4_f32(location, x, y, z, w),
            }
        }
    }
}

impl Buffers {
    fn new(gl: &glow::Context, mesh: &Mesh) -> Result<Self> {
        // SAFETY: see the crate's first lines.
        unsafe {
            let array = gl.create_vertex_array().map_err(device_error)?;
            gl.bind_vertex_array(Some(array));
            let indices = upload(gl, glow::ELEMENT_ARRAY_BUFFER, &mesh.indices)?;
            Ok(Self { array, indices, channels: FxHashMap::default(), pointers: FxHashMap::default() })
        }
    }

    fn values(&mut self, gl: &glow::Context, mesh: &Mesh, channel: Channel, as_integers: bool) -> Result<Values> {
        Ok(match self.channels.entry((channel, as_integers)) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let (words, width) = mesh.words(channel, as_integers);
                *entry.insert(Values { buffer: upload(gl, glow::ARRAY_BUFFER, &words)?, width })
            }
        })
    }
}

impl Meshes {
    /// Binds a draw's mesh and instances, for a program that has its attributes at those `locations`.
    pub fn bind(&mut self, gl: &glow::Context, draw: &Draw, locations: &[Option<u32>]) -> Result<()> {
        let buffers = self.meshes.get(&draw.mesh, |mesh| Buffers::new(gl, mesh))?;
        // SAFETY: see the crate's first lines.
        unsafe { gl.bind_vertex_array(Some(buffers.array)) };
        for ((attribute, source), location) in
            draw.program.interface.attributes.iter().zip(&*draw.attributes).zip(locations)
        {
            let Some(location) = *location else { continue };
            if let (&AttributeSource::Mesh(channel), 1) = (source, attribute.kind.columns) {
                let pointer = (channel, attribute.kind.scalar);
                if buffers.pointers.insert(location, pointer) == Some(pointer) {
                    continue;
                }
            } else {
                for location in (location..).take(attribute.kind.columns) {
                    buffers.pointers.remove(&location);
                }
            }
            let as_integers = attribute.is_integer();
            match source {
                AttributeSource::Constant(value) => set_constant(gl, attribute, location, *value),
                AttributeSource::Mesh(channel) => {
                    point(gl, attribute, location, buffers.values(gl, &draw.mesh, *channel, as_integers)?, false)
                }
                AttributeSource::Instances(column) => {
                    let columns = if as_integers { &mut self.integer_columns } else { &mut self.float_columns };
                    let buffer = columns.get(column, |it| upload(gl, glow::ARRAY_BUFFER, it.words(as_integers)))?;
                    point(gl, attribute, location, Values { buffer: *buffer, width: column.width }, true);
                }
            }
        }
        Ok(())
    }

    pub fn delete_orphans(&mut self, gl: &glow::Context) {
        // SAFETY: see the crate's first lines.
        unsafe {
            for buffers in self.meshes.orphans() {
                gl.delete_vertex_array(buffers.array);
                gl.delete_buffer(buffers.indices);
                for values in buffers.channels.values() {
                    gl.delete_buffer(values.buffer);
                }
            }
            for buffer in self.float_columns.orphans().chain(self.integer_columns.orphans()) {
                gl.delete_buffer(buffer);
            }
        }
    }
}
