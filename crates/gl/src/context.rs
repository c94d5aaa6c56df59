//! An OpenGL context without anything on screen: through EGL on Linux, and a hidden window elsewhere.

use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
pub(crate) use platform::Context;
use std::ffi::{CStr, c_void};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The newest core context that `create` gives. Most drivers answer a request for 3.3 with their newest, but some
/// with exactly 3.3, which has no tessellation.
fn newest_context<T, E>(mut create: impl FnMut(ContextAttributesBuilder) -> Result<T, E>) -> Result<T, E> {
    let mut attempt = |major, minor| {
        let api = ContextApi::OpenGl(Some(Version::new(major, minor)));
        create(ContextAttributesBuilder::new().with_context_api(api).with_profile(GlProfile::Core))
    };
    (0..=6).rev().find_map(|minor| attempt(4, minor).ok()).map_or_else(|| attempt(3, 3), Ok)
}

impl Context {
    /// The address of an OpenGL function, or null.
    pub fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

#[cfg(target_os = "linux")]
mod platform {
    use super::*;
    use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};

    pub(crate) struct Context {
        pub(super) context: PossiblyCurrentContext,
    }

    impl Context {
        /// A current context on the first device that gives one, real GPUs first.
        pub fn new() -> Fallible<Self> {
            let mut devices =
                Vec::from_iter(Device::query_devices().map_err(|_| "EGL, or a driver for it, is not installed")?);
            devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
            let first = Self::on(devices.first().ok_or("EGL has no devices")?);
            first.or_else(|error| devices[1..].iter().find_map(|device| Self::on(device).ok()).ok_or(error))
        }

        fn on(device: &Device) -> Fallible<Self> {
            let template = ConfigTemplateBuilder::new()
                .with_surface_type(ConfigSurfaceTypes::empty())
                .with_api(Api::OPENGL)
                .build();
            // SAFETY: no raw display or window handle is passed.
            unsafe {
                let display = Display::with_device(device, None)?;
                let config = display.find_configs(template)?.next().ok_or("the device has no OpenGL")?;
                let context = newest_context(|wanted| display.create_context(&config, &wanted.build(None)))?;
                Ok(Self { context: context.make_current_surfaceless()? })
            }
        }

        pub fn make_current(&self) -> Fallible<()> {
            Ok(self.context.make_current_surfaceless()?)
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use super::*;
    use glutin::context::PossiblyCurrentContext;
    use glutin::surface::{Surface, WindowSurface};
    use glutin_winit::{DisplayBuilder, GlWindow};
    use winit::raw_window_handle::HasWindowHandle;
    use winit::{event_loop::EventLoop, window::Window};

    pub(crate) struct Context {
        pub(super) context: PossiblyCurrentContext,
        surface: Surface<WindowSurface>,
        _window: Window,
    }

    thread_local! {
        /// winit allows a process one event loop, on its main thread, and panics elsewhere.
        static EVENTS: Result<EventLoop<()>, String> = match std::thread::current().name() {
            Some("main") => EventLoop::new().map_err(|error| error.to_string()),
            _ => Err("on this system OpenGL starts only on the main thread".into()),
        };
    }

    impl Context {
        pub fn new() -> Fallible<Self> {
            let builder =
                DisplayBuilder::new().with_window_attributes(Some(Window::default_attributes().with_visible(false)));
            let (window, config) = EVENTS.with(|events| {
                let events = events.as_ref().map_err(String::clone)?;
                builder.build(events, Default::default(), |mut configs| {
                    configs.next().expect("glutin found a configuration")
                })
            })?;
            let window = window.ok_or("no window could be made")?;
            let display = config.display();
            // SAFETY: the window outlives the surface and the context.
            unsafe {
                let handle = window.window_handle()?.as_raw();
                let context = newest_context(|wanted| display.create_context(&config, &wanted.build(Some(handle))))?;
                let surface =
                    display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?)?;
                Ok(Self { context: context.make_current(&surface)?, surface, _window: window })
            }
        }

        pub fn make_current(&self) -> Fallible<()> {
            Ok(self.context.make_current(&self.surface)?)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_version_is_asked_for_first_and_3_3_last() {
        let mut asked = Vec::new();
        let refused = newest_context(|wanted| {
            asked.push(format!("{wanted:?}"));
            Err::<(), ()>(())
        });
        assert!(refused.is_err() && asked.len() == 8);
        assert!(asked[0].contains("major: 4, minor: 6") && asked[7].contains("major: 3, minor: 3"), "{asked:?}");
    }
}
