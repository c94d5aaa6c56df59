//! Resolves depth to the mean of its samples. A blit would take any one of them.

use crate::driver::device_error;
use glow::HasContext;
use shadelab_base::Result;

const VERTEX: &str = "#version 330 core
    void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

const FRAGMENT: &str = "#version 330 core
    uniform sampler2DMS single;
    uniform sampler2DMSArray layers;
    uniform int layer;
    void main() {
        ivec2 at = ivec2(gl_FragCoord.xy);
        float sum = 0.0;
        for (int i = 0; i < 4; i++)
            sum += layer < 0 ? texelFetch(single, at, i).r : texelFetch(layers, ivec3(at, layer), i).r;
        gl_FragDepth = sum / 4.0;
    }";

pub(crate) struct DepthMean {
    program: glow::Program,
    no_vertices: glow::VertexArray,
}

impl DepthMean {
    pub fn new(gl: &glow::Context) -> Result<Self> {
        // SAFETY: see the crate's first lines.
        unsafe {
            let program = gl.create_program().map_err(device_error)?;
            for (stage, text) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, FRAGMENT)] {
                let shader = gl.create_shader(stage).map_err(device_error)?;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            gl.use_program(Some(program));
            gl.uniform_1_i32(gl.get_uniform_location(program, "layers").as_ref(), 1);
            Ok(Self { program, no_vertices: gl.create_vertex_array().map_err(device_error)? })
        }
    }

    /// Fills the bound framebuffer from a multisample texture, or from one of its layers.
    pub fn draw(&self, gl: &glow::Context, samples: glow::Texture, layer: Option<u32>, [width, height]: [u32; 2]) {
        // SAFETY: see the crate's first lines. The shader reads no vertices.
        unsafe {
            gl.use_program(Some(self.program));
            let index = layer.map_or(-1, |layer| layer as i32);
            gl.uniform_1_i32(gl.get_uniform_location(self.program, "layer").as_ref(), index);
            gl.active_texture(glow::TEXTURE0 + u32::from(layer.is_some()));
            let binding =
                if layer.is_some() { glow::TEXTURE_2D_MULTISAMPLE_ARRAY } else { glow::TEXTURE_2D_MULTISAMPLE };
            gl.bind_texture(binding, Some(samples));
            gl.bind_vertex_array(Some(self.no_vertices));
            gl.viewport(0, 0, width as i32, height as i32);
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(glow::ALWAYS);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.disable(glow::DEPTH_TEST);
        }
    }
}
