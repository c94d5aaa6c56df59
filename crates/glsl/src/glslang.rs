//! A safe face for glslang's C interface. The `glslang` crate has one, but cannot keep line numbers.

use crate::Stage;
use crate::complaint::Complaint;
use glslang_sys as sys;
use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;
use std::sync::Once;

/// Expands macros and conditionals. Every line keeps its number.
pub(crate) fn preprocess(stage: Stage, source: &str) -> Result<String, Complaint> {
    with_shader(stage, source, |shader, _| {
        // SAFETY: the shader is alive, and owns the string that it returns.
        Ok(unsafe { owned(sys::glslang_shader_get_preprocessed_code(shader)) })
    })
}

/// Compiles one stage to SPIR-V with names and lines.
pub(crate) fn compile(stage: Stage, source: &str) -> Result<Vec<u32>, Complaint> {
    with_shader(stage, source, |shader, input| {
        // SAFETY: the shader and its input outlive this block. The program is deleted once, after its last
        // use, and its words are copied out first. All zeros are valid options: false, and no strings.
        unsafe {
            if sys::glslang_shader_parse(shader, input) == 0 {
                return Err(Complaint::new(&owned(sys::glslang_shader_get_info_log(shader))));
            }
            let program = sys::glslang_program_create();
            sys::glslang_program_add_shader(program, shader);
            let result = if sys::glslang_program_link(program, input.messages.0) == 0 {
                Err(Complaint::new(&owned(sys::glslang_program_get_info_log(program))))
            } else {
                let mut options = sys::glslang_spv_options_t {
                    generate_debug_info: true,
                    disable_optimizer: true,
                    ..std::mem::zeroed()
                };
                sys::glslang_program_set_source_file(program, input.stage, c"shader".as_ptr());
                sys::glslang_program_SPIRV_generate_with_options(program, input.stage, &mut options);
                let mut words = vec![0; sys::glslang_program_SPIRV_get_size(program)];
                sys::glslang_program_SPIRV_get(program, words.as_mut_ptr());
                Ok(words)
            };
            sys::glslang_program_delete(program);
            result
        }
    })
}

/// Preprocesses `source`, and lends the shader to `work`.
fn with_shader<T>(
    stage: Stage,
    source: &str,
    work: impl FnOnce(*mut sys::glslang_shader_t, &sys::glslang_input_t) -> Result<T, Complaint>,
) -> Result<T, Complaint> {
    static START: Once = Once::new();
    // SAFETY: it takes no arguments, and runs once, before any other call.
    START.call_once(|| _ = unsafe { sys::glslang_initialize_process() });
    let mut messages = sys::glslang_messages_t::SUPPRESS_WARNINGS;
    let mut source = source.to_owned();
    // Where `dialect::indirect` has put instructions in place of calls, the functions are uncalled and have to stay.
    if source.contains("spirv_instruction(set") {
        messages |= sys::glslang_messages_t::KEEP_UNCALLED;
        source = source.replacen('\n', "\n#extension GL_EXT_spirv_intrinsics : require\n#line 2\n", 1);
    }
    let code = CString::new(source).expect("joining a source blanks out its NULs");
    let resources = resources();
    let input = sys::glslang_input_t {
        language: sys::glslang_source_t::GLSL,
        stage: match stage {
            Stage::Vertex => sys::glslang_stage_t::Vertex,
            Stage::TessControl => sys::glslang_stage_t::TesselationControl,
            Stage::TessEvaluation => sys::glslang_stage_t::TesselationEvaluation,
            Stage::Geometry => sys::glslang_stage_t::Geometry,
            Stage::Fragment => sys::glslang_stage_t::Fragment,
        },
        client: sys::glslang_client_t::OpenGL,
        client_version: sys::glslang_target_client_version_t::OpenGL450,
        target_language: sys::glslang_target_language_t::SPIRV,
        target_language_version: sys::glslang_target_language_version_t::SPIRV1_0,
        code: code.as_ptr(),
        default_version: 330,
        default_profile: sys::glslang_profile_t::Core,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages,
        resource: &resources,
        callbacks: sys::glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: null_mut(),
    };
    let options = sys::glslang_shader_options_t::AUTO_MAP_BINDINGS | sys::glslang_shader_options_t::AUTO_MAP_LOCATIONS;
    // SAFETY: `input`, `code` and `resources` outlive the shader, which is deleted once, after its last use.
    unsafe {
        let shader = sys::glslang_shader_create(&input);
        sys::glslang_shader_set_options(shader, options.0);
        let result = match sys::glslang_shader_preprocess(shader, &input) {
            0 => Err(Complaint::new(&owned(sys::glslang_shader_get_info_log(shader)))),
            _ => work(shader, &input),
        };
        sys::glslang_shader_delete(shader);
        result
    }
}

/// # Safety
/// `text` points to a C string.
unsafe fn owned(text: *const c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// The limits that shaders see as `gl_Max...`: those of a desktop GPU.
fn resources() -> sys::glslang_resource_t {
    sys::glslang_resource_t {
        max_vertex_attribs: 16,
        max_vertex_uniform_components: 4096,
        max_fragment_uniform_components: 4096,
        max_varying_floats: 128,
        max_varying_components: 128,
        max_texture_image_units: 32,
        max_vertex_texture_image_units: 32,
        max_combined_texture_image_units: 96,
        max_draw_buffers: 8,
        min_program_texel_offset: -8,
        max_program_texel_offset: 7,
        max_clip_distances: 8,
        max_combined_clip_and_cull_distances: 8,
        max_geometry_output_vertices: 1024,
        max_patch_vertices: 32,
        max_tess_gen_level: 64,
        max_samples: 4,
        limits: sys::glslang_limits_t::default(),
        // SAFETY: the struct holds only integers and booleans, for which zero is valid.
        ..unsafe { std::mem::zeroed() }
    }
}
