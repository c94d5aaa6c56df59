//! The window: a lighting lab.
//!
//! ```text
//! ui (egui) -> lab (all state; no window, so tests drive it) -> engine (a thread: loads, composes, draws)
//! ```
//!
//! The thread that takes input never loads a file or runs the `cpu` back end, so neither can freeze it.

mod engine;
mod guides;
mod inspect;
mod lab;
mod pace;
mod ui;
mod watch;

use eframe::egui;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_scene::{Scene, Value};

/// How the window starts.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Settings that stay on top of the file's, as if the user had made them.
    pub changes: Vec<(String, Value)>,
    /// The picture's size.
    pub size: Option<[u32; 2]>,
    /// Whether to draw with the `cpu` back end. Left out, it depends on the driver and the scene.
    pub on_cpu: Option<bool>,
}

/// Opens the window on a scene, and returns when it is closed.
pub fn run(scene: Scene, options: Options) -> Result<()> {
    let usual = if scene.is_flat() { [1024.0, 576.0] } else { [980.0, 760.0] };
    let [width, height] = options.size.map_or(usual, |size| size.map(|side| side as f32));
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("shadelab")
        .with_inner_size([width + ui::PANEL_WIDTH, height])
        .with_min_inner_size([480.0, 240.0]);
    let native = eframe::NativeOptions {
        viewport,
        dithering: false,
        // The default menu's Quit ends the program without a word. Without the menu, Cmd+Q reaches egui, which
        // asks to close the window as its button does.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    let opened =
        eframe::run_native("shadelab", native, Box::new(|context| Ok(Box::new(ui::App::new(context, scene, options)))));
    opened.map_err(|cause| {
        // winit's own message begins with a path into its source.
        let cause = cause.to_string();
        let cause = cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
        Error::new(
            ErrorKind::Device,
            format!(
                "no window can be opened ({cause}); without a display, `shadelab render` writes the picture to a file"
            ),
        )
    })
}
