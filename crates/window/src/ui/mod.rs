//! The egui side: it shows the lab, and turns input into the lab's edits.

mod debugger;
mod dialogs;
mod hud;
mod items;
mod live;
mod order;
mod overlays;
mod panel;
mod passes;
mod screen;
mod theme;
mod uniforms;
mod viewport;
mod widgets;

use crate::Options;
use crate::engine::{Engine, Reply};
use crate::inspect::{Inspect, Inspection};
use crate::lab::{Edit, Lab};
use crate::pace::Pace;
use dialogs::{Dialog, Next};
use eframe::egui::{self, Event, Key, Modifiers, ViewportCommand};
use order::Ordered;
use passes::Source;
use screen::Screen;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_compose::{Audit, FRAMES_PER_SECOND, frame_at};
use shadelab_scene::Scene;
use std::time::{Duration, Instant};

pub(crate) const PANEL_WIDTH: f32 = 312.0;
/// Animation asks for no more frames than this allows, where no display holds it back.
const SHORTEST_FRAME: Duration = Duration::from_millis(8);

/// What a split view can set side by side: its name, the setting, and its values left and right.
const SPLITS: [(&str, &str, [&str; 2]); 2] =
    [("Gouraud | Phong", "shading", ["gouraud", "phong"]), ("Phong | Blinn", "highlight", ["phong", "blinn"])];

/// What is shown besides the scene.
#[derive(Clone, Copy, Default, PartialEq)]
struct Aids {
    normals: bool,
    wireframe: bool,
    axes: bool,
    cones: bool,
    /// An index into [`SPLITS`].
    split: Option<usize>,
}

pub(crate) struct App {
    lab: Lab,
    engine: Engine,
    screen: Screen,
    aids: Aids,
    inspect: Inspect,
    inspection: Inspection,
    /// The target that is shown in place of the picture.
    target: Option<String>,
    /// Whether the panel shows the debugger, and for which light.
    debugging: bool,
    chosen_light: usize,
    viewport: viewport::Viewport,
    dialog: Option<Dialog>,
    audit: Audit,
    warnings: Vec<Error>,
    /// Why the scene's file does not read, and why its last frame did not draw.
    broken_file: Option<Error>,
    broken_frame: Option<Error>,
    /// A passing message, and when it came.
    notice: Option<(String, Instant)>,
    /// What the last frame was asked for with, and whether it has come.
    ordered: Option<Ordered>,
    waiting_since: Option<Instant>,
    pace: Pace,
    needs_audit: bool,
    last_tick: Option<Instant>,
    title: String,
    may_close: bool,
}

/// A key by the name that `[keys]` gives it.
fn key_name(key: Key) -> String {
    let symbol = if key == Key::Minus { "-" } else { key.symbol_or_name() };
    if symbol.is_ascii() { symbol } else { key.name() }.to_lowercase()
}

impl App {
    pub fn new(context: &eframe::CreationContext, scene: Scene, options: Options) -> Self {
        theme::apply(&context.egui_ctx);
        let waker = context.egui_ctx.clone();
        Self {
            lab: Lab::new(scene, options.changes),
            engine: Engine::start(move || waker.request_repaint()),
            screen: Screen::new(context, options.on_cpu),
            aids: Aids::default(),
            inspect: Inspect::default(),
            inspection: Inspection::default(),
            target: None,
            debugging: false,
            chosen_light: 0,
            viewport: viewport::Viewport::default(),
            dialog: None,
            audit: Audit::default(),
            warnings: Vec::new(),
            broken_file: None,
            broken_frame: None,
            notice: None,
            ordered: None,
            waiting_since: None,
            pace: Pace::default(),
            needs_audit: true,
            last_tick: None,
            title: String::new(),
            may_close: false,
        }
    }

    fn notify(&mut self, message: impl std::fmt::Display) {
        self.notice = Some((message.to_string(), Instant::now()));
    }

    fn report(&mut self, outcome: Result<()>) {
        outcome.unwrap_or_else(|error| self.notify(error));
    }

    fn edit(&mut self, edit: Edit) {
        self.needs_audit |= !matches!(edit, Edit::Set(_)) || edit.paths().any(|path| path.ends_with(".on"));
        let outcome = self.lab.edit(edit);
        self.report(outcome);
    }

    fn source(&self) -> Option<Source> {
        self.inspect.pass.clone().map(Source::Pass).or(self.target.clone().map(Source::Target))
    }

    /// A pinned pixel and a shown variable belong to what was shown before.
    fn show_source(&mut self, source: Option<Source>) {
        self.inspect = Inspect { check: self.inspect.check, ..Inspect::default() };
        self.target = None;
        match source {
            Some(Source::Pass(name)) => self.inspect.pass = Some(name),
            Some(Source::Target(name)) => self.target = Some(name),
            None => {}
        }
    }

    fn receive(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        while let Ok(reply) = self.engine.replies.try_recv() {
            match reply {
                Reply::Opened(Err(error)) => self.dialog = Some(Dialog::Failed(error)),
                Reply::Reloaded(Err(error)) => self.broken_file = Some(error),
                Reply::Opened(Ok(scene)) => {
                    self.lab = Lab::new(*scene, Vec::new());
                    self.audit = Audit::default();
                    self.ordered = None;
                    self.pace = Pace::default();
                    self.inspect = Inspect::default();
                    self.target = None;
                    self.loaded();
                }
                Reply::Reloaded(Ok(scene)) => {
                    self.lab.reload(*scene);
                    self.loaded();
                }
                Reply::Interrupted => self.waiting_since = None,
                Reply::Shown(shown) => {
                    self.waiting_since = None;
                    let drawn = shown.and_then(|mut shown| {
                        self.lab.view = Some(shown.view);
                        self.inspection = std::mem::take(&mut shown.inspection);
                        if let Some(audited) = shown.audit.take() {
                            self.audit = audited.audit;
                            self.warnings = audited.warnings;
                            self.lab.named_files = audited.named_files;
                        }
                        let seconds = self.screen.show(*shown, context, frame)?;
                        if let Some(ordered) = &self.ordered {
                            self.pace.note(&self.lab.scene, self.viewport.pixels, ordered.portion, seconds);
                        }
                        Ok(())
                    });
                    if let (Err(error), true) = (&drawn, self.inspect.is_on())
                        && error.kind() != ErrorKind::Shader
                    {
                        // The debugger's own trouble, such as a variable that is gone, must not hide the picture.
                        self.notify(error.message());
                        self.inspect = Inspect::default();
                    } else if drawn.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsupported)
                        && self.screen.try_other_backend()
                    {
                        self.ordered = None;
                        self.needs_audit = true;
                    } else {
                        self.needs_audit |= drawn.is_err();
                        self.broken_frame = drawn.err();
                    }
                }
            }
        }
    }

    fn loaded(&mut self) {
        self.broken_file = None;
        self.needs_audit = true;
        self.screen.choose_backend();
    }

    fn take_keys(&mut self, context: &egui::Context) {
        if self.dialog.is_some() || context.text_edit_focused() {
            return;
        }
        if self.audit.uses_keyboard {
            self.feed_keys(context);
        }
        let mut pressed = Vec::new();
        let (save_as, save, screenshot) = context.input_mut(|input| {
            input.events.retain(|event| match event {
                Event::Key { key, pressed: true, repeat, modifiers, .. }
                    if !modifiers.command && !modifiers.alt && self.lab.takes(&key_name(*key)) =>
                {
                    pressed.extend((!repeat).then(|| key_name(*key)));
                    false
                }
                _ => true,
            });
            let shifted = input.consume_key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
            (shifted, input.consume_key(Modifiers::COMMAND, Key::S), input.consume_key(Modifiers::COMMAND, Key::P))
        });
        for key in pressed {
            let outcome = self.lab.press(&key);
            self.report(outcome);
        }
        if save || save_as {
            self.start_saving(save_as, Next::Stay, context);
        } else if screenshot {
            self.screenshot();
        }
    }

    fn screenshot(&mut self) {
        let Some(image) = self.screen.image(self.viewport.divider) else { return };
        let saved = self.lab.new_screenshot().and_then(|file| file.write(&image).map(|()| file));
        match saved {
            Ok(file) => self.notify(format!("Saved {}", file.path().display())),
            Err(error) => self.notify(error),
        }
    }

    /// Whether the frames that lead up to the clock's are still being drawn.
    fn is_catching_up(&self) -> bool {
        let is_behind = |last: &Ordered| frame_at(last.portion.time) < frame_at(self.lab.time());
        self.lab.scene.has_history() && self.ordered.as_ref().is_some_and(is_behind)
    }

    /// Lets time pass: for the scene, if anything in it moves, and for the keys that are held.
    fn tick(&mut self, context: &egui::Context) {
        let now = Instant::now();
        let last = self.last_tick;
        if last.is_some_and(|last| now - last < SHORTEST_FRAME) {
            return context.request_repaint_after(SHORTEST_FRAME * 3);
        }
        // After a stall, such as a minimised window, the scene goes on from where it was.
        let seconds = last.map_or(0.0, |last| (now - last).as_secs_f64().min(0.5));
        let typing = self.dialog.is_some() || context.text_edit_focused();
        let flying = context.input(|input| {
            !typing
                && !input.modifiers.command
                && self.lab.hold(|name| input.keys_down.iter().any(|&key| key_name(key) == name), seconds as f32)
        });
        let playing =
            !self.lab.paused && self.broken_frame.is_none() && (self.audit.uses_time || self.lab.scene.has_motion());
        // With history no frame can be skipped, so a slow scene plays slowly.
        if playing && !self.lab.scene.has_history() {
            self.lab.seek(self.lab.time() + seconds);
        } else if playing && self.waiting_since.is_none() && !self.is_catching_up() {
            self.lab.seek(self.lab.time() + seconds.min(1.0 / FRAMES_PER_SECOND));
        }
        self.last_tick = (playing || flying).then_some(now);
        if flying || playing {
            context.request_repaint_after(SHORTEST_FRAME * 4);
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if context.input(|input| input.viewport().close_requested())
            && self.lab.has_unsaved_changes()
            && !self.may_close
        {
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false)] {
                context.send_viewport_cmd(command);
            }
            self.leave(Next::Quit, context);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.receive(&context, frame);
        self.take_keys(&context);
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.leave(Next::Open(path), &context);
        }
        self.tick(&context);
        egui::Panel::right("panel")
            .exact_size(PANEL_WIDTH)
            .resizable(false)
            .frame(theme::panel())
            .show(ui, |ui| self.panel(ui));
        egui::CentralPanel::no_frame().show(ui, |ui| self.picture(ui));
        if self.debugging {
            self.debugger_sheet(&context);
        }
        self.show_dialog(&context);
        self.order(&context);
        let title = format!(
            "{}{} - shadelab",
            self.lab.scene.origin.stem(),
            if self.lab.has_unsaved_changes() { "*" } else { "" }
        );
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
