//! OpenGL's functions, and what this driver can do.

use glow::HasContext;
use shadelab_base::{Error, ErrorKind, Result};
use std::ffi::{CStr, c_void};

/// A driver holds at most one error of each kind. A context that is lost repeats its error for ever.
const KINDS_OF_ERROR: usize = 8;

type PointSize = unsafe extern "system" fn(f32);
type TexImage3DMultisample = unsafe extern "system" fn(u32, i32, u32, i32, i32, i32, u8);

pub(crate) struct Driver {
    gl: glow::Context,
    /// The functions that glow leaves out.
    pub point_size: PointSize,
    pub tex_image_3d_multisample: TexImage3DMultisample,
    /// Its name and version.
    pub device: String,
    /// The widest line that it draws, in pixels.
    pub widest_line: f32,
}

impl std::ops::Deref for Driver {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.gl
    }
}

pub(crate) fn device_error(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Device, message)
}

impl Driver {
    /// # Safety
    /// As for [`crate::Renderer::new`].
    pub unsafe fn new(load: &dyn Fn(&CStr) -> *const c_void) -> Result<Self> {
        // SAFETY: as the caller promises.
        let gl = unsafe { glow::Context::from_loader_function_cstr(load) };
        // SAFETY: as the caller promises. Every version has this function.
        let [name, version] = [glow::RENDERER, glow::VERSION].map(|key| unsafe { gl.get_parameter_string(key) });
        let glow::Version { major, minor, is_embedded, .. } = *gl.version();
        if is_embedded || (major, minor) < (3, 3) {
            return Err(device_error(format!(
                "the gl back end needs OpenGL 3.3, but {name} has {version}; the cpu back end needs none"
            )));
        }
        let mut line_widths = [1.0; 2];
        // SAFETY: as the caller promises. A range is two numbers.
        unsafe {
            if gl.get_parameter_i32(glow::CONTEXT_FLAGS) as u32 & glow::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0 {
                gl.get_parameter_f32_slice(glow::ALIASED_LINE_WIDTH_RANGE, &mut line_widths);
            }
        }
        let find = |name: &CStr| {
            let missing = || device_error(format!("the OpenGL driver has no {}", name.to_string_lossy()));
            Some(load(name)).filter(|address| !address.is_null()).ok_or_else(missing)
        };
        // SAFETY: these are the functions' signatures in the specification, and neither address is null.
        unsafe {
            Ok(Self {
                gl,
                point_size: std::mem::transmute::<*const c_void, PointSize>(find(c"glPointSize")?),
                tex_image_3d_multisample: std::mem::transmute::<*const c_void, TexImage3DMultisample>(find(
                    c"glTexImage3DMultisample",
                )?),
                device: format!("gl, {name}, {version}"),
                widest_line: line_widths[1],
            })
        }
    }

    pub fn switch(&self, capability: u32, on: bool) {
        // SAFETY: see the crate's first lines.
        unsafe { if on { self.enable(capability) } else { self.disable(capability) } }
    }

    /// An error stays until it is asked for, and whoever shares the context may have left some.
    pub fn forget_errors(&self) {
        for _ in 0..KINDS_OF_ERROR {
            if self.check().is_ok() {
                break;
            }
        }
    }

    pub fn check(&self) -> Result<()> {
        // SAFETY: see the crate's first lines.
        match unsafe { self.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(device_error("the OpenGL driver is out of memory")),
            code => Err(device_error(format!("the OpenGL driver refused to draw, with error {code:#06x}"))),
        }
    }
}
