//! An OpenGL context without anything on screen: through EGL on Linux, and a hidden window elsewhere.

use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;
pub(crate) use platform::Context;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Drivers give their newest version that is compatible with the one asked for.
fn core_profile() -> ContextAttributesBuilder {
    ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Core)
}

/// # Safety
/// A context of the display is current.
unsafe fn load(display: &impl GlDisplay) -> glow::Context {
    // SAFETY: as the caller promises; the display knows its own functions.
    unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) }
}

#[cfg(target_os = "linux")]
mod platform {
    use super::*;
    use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};

    pub(crate) struct Context(PossiblyCurrentContext);

    impl Context {
        /// A current context on the first device that gives one, real GPUs first.
        pub fn new() -> Fallible<(Self, glow::Context)> {
            let mut devices =
                Vec::from_iter(Device::query_devices().map_err(|_| "EGL, or a driver for it, is not installed")?);
            devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
            let first = Self::on(devices.first().ok_or("EGL has no devices")?);
            first.or_else(|error| devices[1..].iter().find_map(|device| Self::on(device).ok()).ok_or(error))
        }

        fn on(device: &Device) -> Fallible<(Self, glow::Context)> {
            let template = ConfigTemplateBuilder::new()
                .with_surface_type(ConfigSurfaceTypes::empty())
                .with_api(Api::OPENGL)
                .build();
            // SAFETY: no raw display or window handle is passed, and the context is current when it is loaded.
            unsafe {
                let display = Display::with_device(device, None)?;
                let config = display.find_configs(template)?.next().ok_or("the device has no OpenGL")?;
                let context =
                    display.create_context(&config, &core_profile().build(None))?.make_current_surfaceless()?;
                Ok((Self(context), load(&display)))
            }
        }

        pub fn make_current(&self) -> Fallible<()> {
            Ok(self.0.make_current_surfaceless()?)
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use super::*;
    use glutin::context::PossiblyCurrentContext;
    use glutin::display::GetGlDisplay;
    use glutin::surface::{Surface, WindowSurface};
    use glutin_winit::{DisplayBuilder, GlWindow};
    use winit::raw_window_handle::HasWindowHandle;
    use winit::{event_loop::EventLoop, window::Window};

    pub(crate) struct Context {
        context: PossiblyCurrentContext,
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
        pub fn new() -> Fallible<(Self, glow::Context)> {
            let builder =
                DisplayBuilder::new().with_window_attributes(Some(Window::default_attributes().with_visible(false)));
            let (window, config) = EVENTS.with(|events| {
                let events = events.as_ref().map_err(String::clone)?;
                builder.build(events, Default::default(), |mut configs| {
                    configs.next().expect("glutin found a configuration")
                })
            })?;
            let (window, display) = (window.ok_or("no window could be made")?, config.display());
            // SAFETY: the window outlives the surface and the context, and the context is current when it is loaded.
            unsafe {
                let context =
                    display.create_context(&config, &core_profile().build(Some(window.window_handle()?.as_raw())))?;
                let surface =
                    display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?)?;
                Ok((Self { context: context.make_current(&surface)?, surface, _window: window }, load(&display)))
            }
        }

        pub fn make_current(&self) -> Fallible<()> {
            Ok(self.context.make_current(&self.surface)?)
        }
    }
}
