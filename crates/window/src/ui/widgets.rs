//! Rows of the panel. Each shows a value, and asks for an edit of its path when the user changes it.

use super::theme;
use crate::lab::{Edit, number, vector};
use eframe::egui::{self, DragValue, RichText, Slider, SliderClamping, Ui};
use glam::Vec3;
use shadelab_scene::{Color, Value};
use std::ops::RangeInclusive;

const LABEL_WIDTH: f32 = 78.0;

pub(super) fn heading(ui: &mut Ui, text: &str, beside: impl FnOnce(&mut Ui)) {
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(1.2).color(theme::ACCENT));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), beside);
    });
}

pub(super) fn row<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(
            egui::vec2(LABEL_WIDTH, 20.0),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_width(LABEL_WIDTH);
                ui.add(egui::Label::new(RichText::new(label).color(theme::FAINT)).truncate());
            },
        );
        ui.spacing_mut().slider_width = ui.available_width() - 64.0;
        control(ui)
    });
    row.inner
}

/// Buttons that share a row's width. Returns the one that was clicked.
pub(super) fn segments(ui: &mut Ui, names: &[&str], is_on: impl Fn(usize) -> bool) -> Option<usize> {
    let buttons = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 3.0;
        let size = egui::vec2((ui.available_width() + 3.0) / names.len() as f32 - 3.0, 22.0);
        let clicked = |&index: &usize| {
            ui.add_sized(
                size,
                egui::Button::new(RichText::new(names[index]).size(12.5)).selected(is_on(index)).truncate(),
            )
            .clicked()
        };
        (0..names.len()).filter(clicked).max()
    });
    buttons.inner
}

pub(super) fn pick_color(ui: &mut Ui, rgb: &mut Vec3) -> bool {
    // There is no gamma step, so a colour's numbers are what the screen shows.
    let mut bytes = rgb.to_array().map(shadelab_frame::to_byte);
    let changed = ui.color_edit_button_srgb(&mut bytes).changed();
    if changed {
        *rgb = bytes.map(|byte| (f32::from(byte) / 0.255).round() / 1000.0).into();
    }
    changed
}

/// The rows for the settings under one path.
pub(super) struct Form<'a> {
    pub path: String,
    pub edits: &'a mut Vec<Edit>,
}

impl Form<'_> {
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.edits.push(Edit::set(format!("{}.{key}", self.path).trim_start_matches('.'), value));
    }

    pub fn choice(&mut self, ui: &mut Ui, key: &str, words: &[&str], current: usize) {
        if let Some(index) = segments(ui, words, |index| index == current) {
            self.set(key, words[index]);
        }
    }

    pub fn flag(&mut self, ui: &mut Ui, key: &str, label: &str, mut on: bool) {
        if ui.checkbox(&mut on, label).changed() {
            self.set(key, on);
        }
    }

    pub fn slider(&mut self, ui: &mut Ui, key: &str, mut value: f32, range: RangeInclusive<f32>) {
        let label = key.rsplit('.').next().unwrap_or(key);
        let logarithmic = *range.start() > 0.0 && range.end() / range.start() >= 100.0;
        if row(ui, label, |ui| {
            ui.add(Slider::new(&mut value, range).clamping(SliderClamping::Never).logarithmic(logarithmic)).changed()
        }) {
            self.set(key, number(value));
        }
    }

    pub fn vector(&mut self, ui: &mut Ui, key: &str, mut value: Vec3, speed: f32) {
        let drags = |ui: &mut Ui| {
            let size = egui::vec2((ui.available_width() - 10.0) / 3.0, 20.0);
            (0..3)
                .filter(|&axis| {
                    ui.add_sized(size, DragValue::new(&mut value[axis]).speed(speed).max_decimals(3).min_decimals(0))
                        .changed()
                })
                .count()
        };
        if row(ui, key, drags) > 0 {
            self.set(key, vector(value));
        }
    }

    /// A picker, and a slider for how bright the colour is.
    pub fn color(&mut self, ui: &mut Ui, key: &str, Color(mut rgb): Color) {
        let changed = row(ui, key.rsplit('.').next().unwrap_or(key), |ui| {
            let picked = pick_color(ui, &mut rgb);
            let mut level = rgb.max_element();
            ui.spacing_mut().slider_width = ui.available_width();
            let slid = ui
                .add(Slider::new(&mut level, 0.001..=1.0).clamping(SliderClamping::Never).show_value(false))
                .changed();
            if slid {
                rgb = if rgb.max_element() > 0.0 { rgb / rgb.max_element() } else { Vec3::ONE } * level;
            }
            picked || slid
        });
        if changed {
            self.set(key, vector(rgb));
        }
    }
}
