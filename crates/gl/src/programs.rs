//! A program on the driver, and the uniforms that it holds now.

use crate::driver::device_error;
use glow::HasContext;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_glsl::spirv::Scalar;
use shadelab_glsl::{Block, DriverNeeds, DriverStage, Program, Shader, Uniform, user_name};
use std::sync::Arc;

pub(crate) struct Linked {
    pub name: glow::Program,
    /// The location of each attribute that the driver kept.
    pub attributes: Vec<Option<u32>>,
    /// The samplers that the driver kept. Each reads the unit of its position here.
    pub samplers: Vec<usize>,
    /// Where the lines' width goes, if it widens them itself.
    pub wide_line: Option<glow::UniformLocation>,
    /// For each block of loose uniforms, those that the driver kept.
    loose: Vec<Vec<(usize, glow::UniformLocation)>>,
    /// The uniform blocks that the driver kept. Each is bound at its position here.
    buffers: Vec<(usize, glow::Buffer)>,
    /// What each block was last given.
    held: Vec<Option<Arc<[u32]>>>,
}

fn compile(gl: &glow::Context, shader: &DriverStage) -> Result<glow::Shader> {
    let kind = [
        glow::VERTEX_SHADER,
        glow::TESS_CONTROL_SHADER,
        glow::TESS_EVALUATION_SHADER,
        glow::GEOMETRY_SHADER,
        glow::FRAGMENT_SHADER,
    ];
    // A context may compile more than its version promises, so the version only explains a failure.
    let glow::Version { major, minor, .. } = *gl.version();
    let too_new = (shader.source.version > major * 100 + minor * 10).then(|| {
        let message =
            format!("this shader needs GLSL {}, but the driver has OpenGL {major}.{minor}", shader.source.version);
        Error::new(ErrorKind::Unsupported, message).at(shader.source.map.place(0))
    });
    // SAFETY: see the crate's first lines.
    unsafe {
        let created = gl.create_shader(kind[shader.stage as usize]);
        let name = created.map_err(|cause| too_new.clone().unwrap_or_else(|| device_error(cause)))?;
        gl.shader_source(name, &shader.text);
        gl.compile_shader(name);
        if gl.get_shader_compile_status(name) {
            return Ok(name);
        }
        let log = gl.get_shader_info_log(name);
        gl.delete_shader(name);
        Err(too_new.unwrap_or_else(|| refused(shader.source, &log)))
    }
}

/// Drivers begin a complaint with `0:12(3)`, `0(12)` or `ERROR: 0:12`, where 12 is the line.
fn refused(shader: &Shader, log: &str) -> Error {
    let complaint = log.lines().find(|line| line.to_lowercase().contains("error")).unwrap_or(log).trim();
    let line = complaint.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).nth(1);
    Error::new(ErrorKind::Unsupported, format!("the OpenGL driver refuses this shader: {}", user_name(complaint)))
        .at(shader.map.place(line.unwrap_or(0)))
}

impl Linked {
    pub fn new(gl: &glow::Context, program: &Program, needs: DriverNeeds) -> Result<Self> {
        let interface = &program.interface;
        // SAFETY: see the crate's first lines.
        unsafe {
            let most = gl.get_parameter_i32(glow::MAX_UNIFORM_BLOCK_SIZE) as usize;
            for Block { name, defaults } in &interface.blocks {
                let bytes = defaults.len() * 4;
                if let Some(name) = name.as_ref().filter(|_| bytes > most) {
                    let message =
                        format!("the uniform block `{name}` takes {bytes} bytes, past this driver's limit of {most}");
                    return Err(Error::new(ErrorKind::Unsupported, message));
                }
            }
            let name = gl.create_program().map_err(device_error)?;
            for shader in &program.driver_stages(needs) {
                let compiled = compile(gl, shader).inspect_err(|_| gl.delete_program(name))?;
                gl.attach_shader(name, compiled);
                gl.delete_shader(compiled);
            }
            gl.link_program(name);
            if !gl.get_program_link_status(name) {
                let log = gl.get_program_info_log(name);
                gl.delete_program(name);
                return Err(refused(&program.shaders[program.shaders.len() - 1], &log));
            }
            gl.use_program(Some(name));
            let mut samplers = Vec::new();
            let mut buffers = Vec::new();
            for (index, sampler) in interface.samplers.iter().enumerate() {
                if let Some(location) = gl.get_uniform_location(name, &sampler.driver_name) {
                    gl.uniform_1_i32(Some(&location), samplers.len() as i32);
                    samplers.push(index);
                }
            }
            for (index, block) in interface.blocks.iter().enumerate() {
                if let Some(block) = block.name.as_ref().and_then(|block| gl.get_uniform_block_index(name, block)) {
                    gl.uniform_block_binding(name, block, buffers.len() as u32);
                    buffers.push((index, gl.create_buffer().map_err(device_error)?));
                }
            }
            let mut loose = vec![Vec::new(); interface.blocks.len()];
            for (index, uniform) in interface.uniforms.iter().enumerate() {
                if interface.blocks[uniform.block].name.is_none() {
                    let location = gl.get_uniform_location(name, &uniform.driver_name);
                    loose[uniform.block].extend(location.map(|location| (index, location)));
                }
            }
            Ok(Self {
                name,
                attributes: interface
                    .attributes
                    .iter()
                    .map(|attribute| gl.get_attrib_location(name, &attribute.driver_name))
                    .collect(),
                samplers,
                wide_line: gl.get_uniform_location(name, shadelab_glsl::WIDE_LINE_UNIFORM),
                loose,
                buffers,
                held: vec![None; interface.blocks.len()],
            })
        }
    }

    /// Makes it the current program.
    pub fn bind(&self, gl: &glow::Context) {
        // SAFETY: see the crate's first lines.
        unsafe {
            gl.use_program(Some(self.name));
            for ((_, buffer), binding) in self.buffers.iter().zip(0..) {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, binding, Some(*buffer));
            }
        }
    }

    /// Sends the current program the uniforms that differ from those it holds.
    pub fn update(&mut self, gl: &glow::Context, program: &Program, blocks: &[Arc<[u32]>]) {
        for ((loose, held), block) in self.loose.iter().zip(&self.held).zip(blocks) {
            if held.as_ref().is_some_and(|held| Arc::ptr_eq(held, block)) {
                continue;
            }
            for (index, location) in loose {
                let uniform = &program.interface.uniforms[*index];
                let first = uniform.words().next().unwrap_or(0);
                let words = first..first + uniform.kind.size();
                if held.as_ref().is_none_or(|held| held[words.clone()] != block[words.clone()]) {
                    send(gl, location, uniform, &block[words]);
                }
            }
        }
        let is_held = |block: usize| {
            self.held[block].as_ref().is_some_and(|held| Arc::ptr_eq(held, &blocks[block]) || *held == blocks[block])
        };
        for &(block, buffer) in self.buffers.iter().filter(|(block, _)| !is_held(*block)) {
            // SAFETY: see the crate's first lines.
            unsafe {
                gl.bind_buffer(glow::UNIFORM_BUFFER, Some(buffer));
                gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, bytemuck::cast_slice(&blocks[block]), glow::STREAM_DRAW);
            }
        }
        for (held, block) in self.held.iter_mut().zip(blocks) {
            *held = Some(block.clone());
        }
    }

    pub fn delete(&self, gl: &glow::Context) {
        // SAFETY: see the crate's first lines.
        unsafe {
            gl.delete_program(self.name);
            for &(_, buffer) in &self.buffers {
                gl.delete_buffer(buffer);
            }
        }
    }
}

fn send(gl: &glow::Context, location: &glow::UniformLocation, uniform: &Uniform, words: &[u32]) {
    let at = Some(location);
    let floats = bytemuck::cast_slice(words);
    let ints = bytemuck::cast_slice(words);
    // SAFETY: see the crate's first lines; the slice is as long as the uniform.
    unsafe {
        match (uniform.kind.scalar, uniform.kind.columns, uniform.kind.rows) {
            (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
            (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
            (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
            (Scalar::Float, 1, _) => gl.uniform_4_f32_slice(at, floats),
            (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Scalar::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Scalar::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Scalar::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Scalar::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Scalar::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Scalar::Float, ..) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Scalar::Uint, _, 1) => gl.uniform_1_u32_slice(at, words),
            (Scalar::Uint, _, 2) => gl.uniform_2_u32_slice(at, words),
            (Scalar::Uint, _, 3) => gl.uniform_3_u32_slice(at, words),
            (Scalar::Uint, ..) => gl.uniform_4_u32_slice(at, words),
            (_, _, 1) => gl.uniform_1_i32_slice(at, ints),
            (_, _, 2) => gl.uniform_2_i32_slice(at, ints),
            (_, _, 3) => gl.uniform_3_i32_slice(at, ints),
            _ => gl.uniform_4_i32_slice(at, ints),
        }
    }
}
