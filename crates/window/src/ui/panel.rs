//! The side panel, from top to bottom.

use super::dialogs::Next;
use super::widgets::{Form, heading, row, segments};
use super::{Aids, App, SPLITS, items, passes, theme, uniforms};
use eframe::egui::{self, RichText, Slider, SliderClamping, Ui};
use shadelab_scene::{Control, Format, Highlight, LESSONS, Scene, Shading};

fn view(ui: &mut Ui, scene: &Scene, is_lit: bool, aids: &mut Aids, form: &mut Form) {
    heading(ui, "View", |_| {});
    let switches = [&mut aids.normals, &mut aids.wireframe, &mut aids.axes, &mut aids.cones];
    let names = &["normals", "wireframe", "axes", "cones"][..3 + usize::from(is_lit)];
    if let Some(index) = segments(ui, names, |index| *switches[index]) {
        *switches[index] ^= true;
    }
    if is_lit {
        let split = segments(ui, &SPLITS.map(|split| split.0), |index| aids.split == Some(index));
        aids.split = split.map_or(aids.split, |index| (aids.split != split).then_some(index));
    }
    row(ui, "camera", |ui| form.choice(ui, "camera.control", Control::WORDS, scene.settings.camera.control as usize));
    form.color(ui, "background", scene.settings.background);
}

impl App {
    pub(super) fn panel(&mut self, ui: &mut Ui) {
        let origin = &self.lab.scene.origin;
        let context = ui.ctx().clone();
        let is_open = |index: usize| origin.format == Format::Lesson && origin.stem() == LESSONS[index];
        if let Some(lesson) = segments(ui, &LESSONS, is_open) {
            self.leave(Next::Open(LESSONS[lesson].into()), &context);
        }
        egui::Panel::bottom("transport")
            .frame(egui::Frame::new().inner_margin(egui::Margin { top: 10, ..Default::default() }))
            .show(ui, |ui| self.transport(ui));
        let mut edits = Vec::new();
        let mut source = self.source();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let scene = &self.lab.scene;
            let mut form = Form { path: String::new(), edits: &mut edits };
            let is_lit = scene.origin.format.saves_lists() && !scene.is_flat();
            uniforms::show(ui, scene, &self.audit, form.edits);
            passes::show(ui, scene, &mut source, form.edits);
            if is_lit {
                heading(ui, "Shading", |_| {});
                form.choice(ui, "shading", Shading::WORDS, scene.settings.shading as usize);
                let terms = &scene.settings.terms;
                let names = ["ambient", "diffuse", "specular"];
                let on = [terms.ambient, terms.diffuse, terms.specular];
                if let Some(term) = segments(ui, &names, |term| on[term]) {
                    form.set(&format!("terms.{}", names[term]), !on[term]);
                }
                row(ui, "highlight", |ui| {
                    form.choice(ui, "highlight", Highlight::WORDS, scene.settings.highlight as usize)
                });
                items::lights(ui, scene, self.lab.view, form.edits);
                items::objects(ui, scene, self.lab.view, form.edits);
            }
            if !scene.is_flat() {
                view(ui, scene, is_lit, &mut self.aids, &mut form);
            }
            if !self.warnings.is_empty() {
                heading(ui, "Warnings", |_| {});
                for warning in self.warnings.iter() {
                    ui.label(RichText::new(warning.to_string()).small().color(theme::FAINT));
                }
            }
        });
        if source != self.source() {
            self.show_source(source);
        }
        for edit in edits {
            self.edit(edit);
        }
    }

    fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.lab.paused ^=
                ui.add_sized([52.0, 22.0], egui::Button::new(if self.lab.paused { "Play" } else { "Pause" })).clicked();
            if ui.add_sized([26.0, 22.0], egui::Button::new("⏮")).on_hover_text("Rewind").clicked() {
                self.lab.seek(0.0);
            }
            ui.spacing_mut().slider_width = ui.available_width() - 66.0;
            // The scrubber covers the twenty seconds that the clock is in.
            let mut time = self.lab.time();
            let start = (self.lab.time() / 20.0).floor() * 20.0;
            let scrubber = Slider::new(&mut time, start..=start + 19.99)
                .clamping(SliderClamping::Never)
                .custom_formatter(|time, _| format!("{time:.1} s"));
            if ui.add(scrubber).changed() && (time as f32).is_finite() {
                self.lab.paused = true;
                self.lab.seek(time);
            }
        });
        match segments(ui, &["Save", "Save as", "Screenshot", "Debug"], |index| index == 3 && self.debugging) {
            Some(3) => (self.debugging, self.inspect) = (!self.debugging, Default::default()),
            Some(2) => self.screenshot(),
            Some(choice) => self.start_saving(choice == 1, Next::Stay, &ui.ctx().clone()),
            None => {}
        }
        let [width, height] = self.screen.size;
        let status = format!("{:.1} ms  ·  {width}×{height}  ·  {}", self.screen.milliseconds, self.screen.device());
        ui.add(egui::Label::new(RichText::new(status).small().color(theme::FAINT)).truncate());
    }
}
