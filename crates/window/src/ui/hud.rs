//! The text that floats over the picture: the title, the keys, errors and notices.

use super::{App, theme};
use eframe::egui::{self, Align2, Color32, Rect, RichText, Ui, vec2};
use shadelab_base::{Error, printable};
use std::time::Duration;

const NOTICE_LASTS: Duration = Duration::from_secs(4);
/// A frame that takes longer than this says that it is on its way.
const PATIENCE: Duration = Duration::from_millis(400);

fn float(ui: &Ui, rect: Rect, anchor: Align2, frame: egui::Frame, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(("hud", anchor)))
        .pivot(anchor)
        .fixed_pos(anchor.pos_in_rect(&rect.shrink(14.0)));
    area.interactable(false).fade_in(false).show(ui.ctx(), |ui| {
        ui.set_max_width((rect.width() - 60.0).clamp(100.0, 680.0));
        frame.show(ui, contents);
    });
}

pub(super) fn error_text(ui: &mut Ui, error: &Error) {
    if let Some(place) = error.place() {
        ui.label(RichText::new(place.to_string()).color(theme::TROUBLE));
    }
    ui.label(RichText::new(printable(error.message())).size(15.0));
    if let Some((line, place)) = error.place().and_then(|place| Some((place.line?, place))) {
        ui.label(RichText::new(format!("{line} │ {}", printable(&place.text))).monospace().color(theme::ACCENT));
    }
}

fn key_list(ui: &mut Ui, keys: Vec<[String; 3]>) {
    egui::Grid::new("keys").spacing(vec2(10.0, 3.0)).min_col_width(0.0).min_row_height(0.0).show(ui, |ui| {
        for [key, what, state] in keys {
            ui.label(RichText::new(key).monospace().color(theme::ACCENT));
            ui.label(RichText::new(what).size(12.5));
            ui.label(RichText::new(state).size(12.5).color(theme::FAINT));
            ui.end_row();
        }
    });
}

impl App {
    pub(super) fn hud(&mut self, ui: &Ui, rect: Rect) {
        let scene = &self.lab.scene;
        let context = ui.ctx();
        let title =
            Some(scene.settings.title.clone()).filter(|title| !title.is_empty()).unwrap_or_else(|| scene.origin.stem());
        let hint = match (self.viewport.captured, self.lab.flies()) {
            _ if scene.is_flat() && self.audit.uses_mouse => "This shader follows a drag  ·  Debug explains a pixel",
            _ if scene.is_flat() => "Click a pixel to ask why",
            (true, _) => "Esc releases the mouse  ·  the wheel zooms",
            (_, true) => "Click to look around  ·  the wheel zooms",
            _ => "Drag to orbit  ·  right-drag to pan  ·  click a pixel to ask why",
        };
        match self.broken_file.as_ref().or(self.broken_frame.as_ref()) {
            Some(error) => float(ui, rect, Align2::CENTER_TOP, theme::card().stroke((1.0, theme::TROUBLE)), |ui| {
                error_text(ui, error)
            }),
            None => float(ui, rect, Align2::LEFT_TOP, theme::card(), |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(RichText::new(printable(&title)).size(17.0).color(Color32::WHITE));
                ui.label(RichText::new(hint).small().color(theme::FAINT));
            }),
        }
        // A shader that reads the keyboard gets every key.
        if !self.audit.uses_keyboard {
            float(ui, rect, Align2::LEFT_BOTTOM, theme::card(), |ui| key_list(ui, self.lab.key_list()));
        }
        self.notice.take_if(|(_, since)| since.elapsed() >= NOTICE_LASTS);
        let is_slow = self.waiting_since.is_some_and(|since| since.elapsed() >= PATIENCE);
        let working = (is_slow || (self.lab.paused && self.is_catching_up())).then_some("Working…");
        if let Some(text) = self.notice.as_ref().map(|(text, _)| text.as_str()).or(working) {
            float(ui, rect, Align2::RIGHT_BOTTOM, theme::card(), |ui| drop(ui.label(text)));
        }
        if self.notice.is_some() || self.waiting_since.is_some() {
            context.request_repaint_after(PATIENCE);
        }
    }
}
